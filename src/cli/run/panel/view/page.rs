//! One agent in full, or the run's log.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use rhaiflow::backend::AgentId;

use super::board::{Agent, Board};
use super::table::Table;
use super::{ACTIVE, BAD, FAINT, PLAIN, STRONG, indented, log_style, put, take_rows, text};
use crate::cli::run::summary;

const MARGIN: u16 = 2;

#[derive(Default)]
pub struct Page {
    /// `None` for the log.
    pub agent: Option<AgentId>,
    /// The first line in sight.
    top: usize,
    /// How many lines were in sight in the last frame.
    pub height: usize,
    prompt: Lines,
    /// Laid out apart from the prompt, which can be long and never changes.
    rest: Lines,
    revision: Option<u64>,
}

/// Text that is wrapped to a width.
#[derive(Default)]
struct Lines {
    width: usize,
    lines: Vec<(String, Style)>,
}

impl Page {
    pub fn of(agent: Option<AgentId>) -> Self {
        Self { agent, ..Self::default() }
    }

    pub fn scroll(&mut self, lines_down: isize) {
        self.top = self.top.min(self.last_top()).saturating_add_signed(lines_down);
    }

    fn length(&self) -> usize {
        self.prompt.lines.len() + self.rest.lines.len()
    }

    fn last_top(&self) -> usize {
        self.length().saturating_sub(self.height)
    }

    pub fn draw(&mut self, buffer: &mut Buffer, mut area: Rect, board: &Board) {
        let agent = self.agent.map(|agent| &board.agents[agent.0]);
        if let Some(agent) = agent {
            let table = Table::new(board, area.width);
            table.draw_headings(buffer, take_rows(&mut area, 1));
            table.draw_agent(buffer, take_rows(&mut area, 1), agent);
        }
        let area = indented(area, MARGIN);
        self.lay_out(board, agent, area.width.into());
        self.height = area.height.into();
        // A page that was scrolled past its end stays there as it grows.
        let top = self.top.min(self.last_top());
        for (row, (line, style)) in area.rows().zip(self.prompt.lines.iter().chain(&self.rest.lines).skip(top)) {
            put(buffer, row, line.trim_end(), *style);
        }
        let gutter = |y| Rect::new(0, y, MARGIN.min(area.x), area.height.min(1));
        if top > 0 {
            put(buffer, gutter(area.top()), "↑", FAINT);
        }
        if top < self.last_top() {
            put(buffer, gutter(area.bottom().saturating_sub(1)), "↓", FAINT);
        }
    }

    fn lay_out(&mut self, board: &Board, agent: Option<&Agent>, width: usize) {
        let revision = Some(agent.map_or(board.log_revision, |agent| agent.revision));
        let is_new = self.revision.is_none() || self.rest.width != width;
        if let Some(agent) = agent.filter(|_| is_new) {
            self.prompt = Lines { width, lines: Vec::new() };
            self.prompt.section("Prompt", Some(&agent.call.prompt), PLAIN);
        }
        if is_new || self.revision != revision {
            (self.rest, self.revision) = (Lines { width, lines: Vec::new() }, revision);
            match agent {
                Some(agent) => self.rest.work_of(agent),
                None => self.rest.log_of(board),
            }
        }
    }
}

impl Lines {
    fn log_of(&mut self, board: &Board) {
        self.add(&board.description, FAINT);
        self.section("Log", Some(if board.log.is_empty() { "Nothing yet." } else { "" }), FAINT);
        board.log.iter().for_each(|line| self.add(&line.text, log_style(line)));
    }

    fn work_of(&mut self, agent: &Agent) {
        let call = &agent.call;
        self.section("Recent tool calls", (!agent.tools.is_empty()).then_some(""), PLAIN);
        for tool in &agent.tools {
            let (mark, style, output) = match &tool.output {
                None => ("●", ACTIVE, ""),
                Some(Ok(output)) => ("✓", PLAIN, output.as_str()),
                Some(Err(output)) => ("✗", BAD, output.as_str()),
            };
            self.lines.push((format!("{mark} {} {}", tool.name, tool.input), style));
            self.lines.extend(output.trim().lines().next().map(|first| (format!("  {first}"), FAINT)));
        }
        self.section(&format!("Why attempt {}", call.attempts), agent.retry_reason.as_ref(), PLAIN);
        self.section("Last message", agent.last_message.as_ref().filter(|_| call.result.is_none()), PLAIN);
        let result = call.result.as_ref().map(|value| value.as_str().map_or_else(|| format!("{value:#}"), Into::into));
        self.section("Result", result, PLAIN);
        self.section("No result", call.reason.as_ref(), BAD);
        for worktree in &call.worktrees {
            self.section("Worktree", Some(format!("{} ({})", worktree.path.display(), worktree.branch)), PLAIN);
        }
        self.section("Usage", summary::tokens(&call.usage), PLAIN);
    }

    fn section(&mut self, title: &str, text: Option<impl AsRef<str>>, style: Style) {
        if let Some(text) = text {
            self.lines.extend([(String::new(), PLAIN), (title.to_owned(), STRONG)]);
            self.add(text.as_ref(), style);
        }
    }

    fn add(&mut self, text: &str, style: Style) {
        self.lines.extend(text::wrap(text, self.width).into_iter().map(|line| (line, style)));
    }
}
