//! The rows of phases and agents, in as many columns as the window has room for.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use rhaiflow::backend::Usage;
use rhaiflow::runtime::Outcome;

use super::board::{Agent, Board, Totals};
use super::{ACTIVE, ALERT, BAD, FAINT, GOOD, PLAIN, STRONG, clock, indented, put};
use crate::cli::common::units::count;

const GAP: u16 = 2;

/// The cursor, the indent, the mark and a label that can still be told from others.
const NARROWEST_NAME: u16 = 22;
const WIDEST_NAME: u16 = 68;

/// An agent that is silent for this long, without a tool or a wait to excuse it, stands out.
const LONG_SILENCE_MS: u64 = 30_000;

/// State, model, tokens, time and silence.
type Cells = [(String, Style); 5];

const HEADINGS: [&str; 5] = ["State", "Model", "Tokens", "Time", "Silent"];
const FIRST_NUMERIC: usize = 2;
const BY_IMPORTANCE: [usize; 5] = [0, 3, 4, 2, 1];

pub struct Table<'a> {
    board: &'a Board,
    name_width: u16,
    /// 0 for a column that is left out.
    widths: [u16; 5],
}

impl<'a> Table<'a> {
    pub fn new(board: &'a Board, width: u16) -> Self {
        let longest_model = board.agents.iter().filter_map(Agent::model).map(str::len).max();
        let wanted = [11, longest_model.map_or(0, |length| length.clamp(5, 18) as u16), 6, 6, 6];
        let (mut name_width, mut widths) = (width, [0; 5]);
        for column in BY_IMPORTANCE {
            if wanted[column] > 0 && name_width >= NARROWEST_NAME + GAP + wanted[column] {
                widths[column] = wanted[column];
                name_width -= GAP + wanted[column];
            }
        }
        Self { board, name_width: name_width.min(WIDEST_NAME), widths }
    }

    pub fn draw_headings(&self, buffer: &mut Buffer, row: Rect) {
        self.draw_cells(buffer, row, HEADINGS.map(|heading| (heading.to_owned(), FAINT)));
        buffer.set_style(row, FAINT.underlined());
    }

    pub fn draw_phase(&self, buffer: &mut Buffer, row: Rect, phase: usize, is_folded: bool) {
        let Totals { all, running, ended, failed, usage } = Totals::of(self.board.agents_of(phase));
        let (name, style) = (Rect { width: self.name_width, ..row }, if all == 0 { FAINT } else { STRONG });
        put(buffer, indented(name, 2), if is_folded || all == 0 { "▸" } else { "▾" }, style);
        put(buffer, indented(name, 4), self.board.phase_title(phase), style);
        if all == 0 {
            return;
        }
        let progress = match failed {
            0 if ended == all => (format!("{ended}/{all}"), GOOD),
            0 => (format!("{ended}/{all}"), if running > 0 { ACTIVE } else { PLAIN }),
            _ => (format!("{ended}/{all} ✗{failed}"), BAD),
        };
        let calls = || self.board.agents_of(phase).map(|agent| &agent.call);
        let start = calls().filter_map(|call| call.started_ms).min();
        let end = calls().filter_map(|call| call.ended_ms).max().filter(|_| ended == all);
        let cells = [progress, Default::default(), tokens(&usage), self.time(start, end), Default::default()];
        self.draw_cells(buffer, row, cells.map(|(text, style)| (text, style.bold())));
    }

    pub fn draw_agent(&self, buffer: &mut Buffer, row: Rect, agent: &Agent) {
        let (call, (mark, state, style)) = (&agent.call, state(agent));
        let name = Rect { width: self.name_width, ..row };
        put(buffer, indented(name, 4), mark, style);
        put(buffer, indented(name, 6), &call.label, PLAIN);
        let model = (agent.model().unwrap_or_default().to_owned(), FAINT);
        let time = self.time(call.started_ms, call.ended_ms);
        self.draw_cells(buffer, row, [(state, style), model, tokens(&call.usage), time, self.silence(agent)]);
    }

    fn draw_cells(&self, buffer: &mut Buffer, row: Rect, cells: Cells) {
        let mut rest = indented(row, self.name_width);
        for (column, (text, style)) in cells.into_iter().enumerate().filter(|(column, _)| self.widths[*column] > 0) {
            let cell = Rect { width: self.widths[column], ..indented(rest, GAP) };
            let padding = if column < FIRST_NUMERIC { 0 } else { cell.width.saturating_sub(text.len() as u16) };
            put(buffer, indented(cell, padding), &text, style);
            rest = indented(rest, GAP + cell.width);
        }
    }

    fn time(&self, start_ms: Option<u64>, end_ms: Option<u64>) -> (String, Style) {
        let elapsed = start_ms.map(|start| end_ms.unwrap_or(self.board.now_ms).saturating_sub(start));
        (elapsed.map(clock).unwrap_or_default(), PLAIN)
    }

    fn silence(&self, agent: &Agent) -> (String, Style) {
        let silence = self.board.now_ms.saturating_sub(agent.last_sign_ms);
        let is_worrying = silence >= LONG_SILENCE_MS && occupation(agent).is_none();
        let text = if agent.is_running() && silence >= 1000 { clock(silence) } else { String::new() };
        (text, if is_worrying { ALERT } else { FAINT })
    }
}

fn tokens(usage: &Usage) -> (String, Style) {
    (Some(usage.total_tokens()).filter(|&total| total > 0).map(count).unwrap_or_default(), PLAIN)
}

/// What an agent waits for, or the tool that it uses.
fn occupation(agent: &Agent) -> Option<&String> {
    agent.waits.last().or_else(|| agent.tools.iter().rfind(|call| call.output.is_none()).map(|call| &call.name))
}

/// The mark and the word both tell the state, so that colour never has to.
fn state(agent: &Agent) -> (&'static str, String, Style) {
    let call = &agent.call;
    match call.outcome {
        _ if agent.is_running() => {
            let plain = || if call.attempts > 1 { format!("attempt {}", call.attempts) } else { "running".to_owned() };
            ("●", occupation(agent).cloned().unwrap_or_else(plain), ACTIVE)
        }
        _ if !agent.has_ended => ("○", "queued".to_owned(), FAINT),
        Outcome::Ok => ("✓", if call.cached { "reused" } else { "done" }.to_owned(), GOOD),
        Outcome::Abandoned => ("·", call.outcome.to_string(), FAINT),
        Outcome::Budget => ("✗", "no budget".to_owned(), BAD),
        outcome => ("✗", outcome.to_string(), BAD),
    }
}
