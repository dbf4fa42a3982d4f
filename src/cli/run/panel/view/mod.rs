//! The panel without a terminal: events and keys go in, cells and orders come out.

mod board;
mod keys;
mod page;
mod table;
mod text;
mod tree;

use std::path::Path;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use rhaiflow::backend::AgentId;
use rhaiflow::runtime::Event;
use unicode_width::UnicodeWidthStr;

use self::board::{Board, LogLine, Totals};
use self::page::Page;
use self::table::Table;
use self::tree::{Row, Tree};
use crate::cli::common::units::{count, duration};

const PLAIN: Style = Style::new();
const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dim();
const SELECTED: Style = Style::new().reversed();
const GOOD: Style = Style::new().fg(Color::Green);
const BAD: Style = Style::new().fg(Color::Red);
const ACTIVE: Style = Style::new().fg(Color::Cyan);
const ALERT: Style = Style::new().fg(Color::Yellow);

const MOST_LOG_LINES: u16 = 8;

/// Who is looking.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The process that drives the run.
    Driver,
    /// Another process, which cannot steer it.
    Watcher,
}

/// What a key asks for beyond the view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Pause,
    Unpause,
    Skip(AgentId),
    Restart(AgentId),
    Stop,
    Save { user: bool, replace: bool },
    Redraw,
    Suspend,
    Leave,
}

/// What the last line holds until the next key.
#[derive(Default)]
enum Footer {
    #[default]
    Keys,
    Message(String),
    /// A question, and the order that `y` gives.
    Confirm(String, Order),
    WhereToSave,
}

pub struct View {
    role: Role,
    has_color: bool,
    board: Board,
    tree: Tree,
    /// What is open in place of the tree.
    page: Option<Page>,
    footer: Footer,
    is_stopping: bool,
}

impl View {
    pub fn new(role: Role, has_color: bool) -> Self {
        let (board, tree, footer) = Default::default();
        Self { role, has_color, board, tree, page: None, footer, is_stopping: false }
    }

    pub fn apply(&mut self, event: Event) {
        self.board.apply(event);
    }

    pub fn tell(&mut self, message: impl Into<String>) {
        self.footer = Footer::Message(message.into());
    }

    pub fn ask_to_replace(&mut self, user: bool, path: &Path) {
        let question = format!("{} holds something else. Replace it?", path.display());
        self.footer = Footer::Confirm(question, Order::Save { user, replace: true });
    }

    /// Paints all of `buffer`, as at `now_ms` on the run's clock.
    pub fn draw(&mut self, buffer: &mut Buffer, now_ms: u64) {
        self.board.now_ms = self.board.now_ms.max(now_ms);
        let mut area = buffer.area;
        self.draw_title(buffer, take_rows(&mut area, 1));
        let footer = self.footer_lines(area.width.into());
        let body_height = usize::from(area.height).saturating_sub(footer.len()) as u16;
        let mut body = take_rows(&mut area, body_height);
        let style = if matches!(self.footer, Footer::Keys) { FAINT } else { ALERT };
        area.rows().zip(&footer).for_each(|(row, line)| put(buffer, row, line.trim_end(), style));

        match &mut self.page {
            Some(page) => page.draw(buffer, body, &self.board),
            None => {
                let log = &self.board.log;
                let log_area = take_rows(&mut body, (body_height / 4).min(MOST_LOG_LINES).min(log.len() as u16));
                for (row, line) in log_area.rows().rev().zip(log.iter().rev()) {
                    put(buffer, indented(row, 2), &line.text, log_style(line));
                }
                let table = Table::new(&self.board, body.width);
                table.draw_headings(buffer, take_rows(&mut body, 1));
                self.tree.draw(buffer, body, &self.board, &table);
            }
        }
        if !self.has_color {
            buffer.content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
        }
    }

    fn draw_title(&self, buffer: &mut Buffer, row: Rect) {
        let (board, totals) = (&self.board, Totals::of(&self.board.agents));
        let (state, style) = match (self.is_stopping, board.is_paused) {
            (true, _) => ("stopping", ALERT),
            (false, true) => ("paused", ALERT),
            (false, false) => ("running", ACTIVE),
        };
        let parts = [
            Some((text::fit(&board.name, usize::from(row.width) / 2), STRONG)),
            Some((format!("{state} {}", clock(board.now_ms)), style)),
            Some((format!("{}/{} agents", totals.ended, totals.all), PLAIN)),
            (totals.failed > 0).then(|| (format!("{} failed", totals.failed), BAD)),
            Some((format!("{} tokens", count(totals.usage.total_tokens())), PLAIN)),
            totals.usage.cost_usd.map(|cost| (format!("${cost:.2}"), PLAIN)),
            Some((board.run_id.clone(), FAINT)),
        ];
        let mut rest = indented(row, 2);
        for (part, style) in parts.into_iter().flatten() {
            if part.width() > rest.width.into() {
                break;
            }
            put(buffer, rest, &part, style);
            rest = indented(rest, part.width() as u16 + 2);
        }
        if self.page.is_none() && self.tree.selected == Row::Run {
            put(buffer, row, "›", STRONG);
        }
    }

    fn footer_lines(&self, width: usize) -> Vec<String> {
        let text = match &self.footer {
            Footer::Keys => return vec![self.key_hints(width)],
            Footer::Message(message) => message.clone(),
            Footer::Confirm(question, _) => format!("{question}  y yes  n no"),
            Footer::WhereToSave => "Save the script for  p this project  u all your projects  Esc cancel".to_owned(),
        };
        text::wrap(&text, width)
    }
}

/// A time in whole seconds, so that the screen is calm.
fn clock(ms: u64) -> String {
    if ms < 60_000 { format!("{}s", ms / 1000) } else { duration(ms) }
}

fn log_style(line: &LogLine) -> Style {
    if line.is_notice { ALERT } else { PLAIN }
}

/// Cuts up to `count` rows off the top of `area`.
fn take_rows(area: &mut Rect, count: u16) -> Rect {
    let taken = Rect { height: count.min(area.height), ..*area };
    (area.y, area.height) = (taken.bottom(), area.height - taken.height);
    taken
}

fn indented(area: Rect, columns: u16) -> Rect {
    let columns = columns.min(area.width);
    Rect { x: area.x + columns, width: area.width - columns, ..area }
}

/// Writes as much of `text` as fits into the first row of `area`.
fn put(buffer: &mut Buffer, area: Rect, text: &str, style: Style) {
    if !area.is_empty() {
        buffer.set_stringn(area.x, area.y, text::fit(text, area.width.into()), area.width.into(), style);
    }
}
