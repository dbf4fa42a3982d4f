//! The tree of phases and agents: what is selected, folded and in sight.

use std::collections::BTreeSet;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use rhaiflow::backend::AgentId;

use super::board::Board;
use super::table::Table;
use super::{SELECTED, STRONG, put};

/// What can be selected. It is no position, since rows move as agents are called.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Row {
    /// The title. While it is selected, the tree scrolls to where the work is.
    #[default]
    Run,
    Phase(usize),
    Agent(AgentId),
}

#[derive(Default)]
pub struct Tree {
    pub selected: Row,
    folded: BTreeSet<usize>,
    /// The first row in sight, as of the last frame.
    top: usize,
    /// How many rows were in sight.
    pub height: usize,
}

impl Tree {
    fn rows(&self, board: &Board) -> Vec<Row> {
        let mut rows = Vec::new();
        for (phase, agents) in board.phases.values().enumerate() {
            rows.push(Row::Phase(phase));
            if !self.folded.contains(&phase) {
                rows.extend(agents.iter().copied().map(Row::Agent));
            }
        }
        rows
    }

    /// Moves the selection down, or up and at last to the title.
    pub fn step(&mut self, board: &Board, rows_down: isize) {
        let rows = self.rows(board);
        let target = match rows.iter().position(|row| *row == self.selected) {
            Some(current) => current.checked_add_signed(rows_down),
            // From the title, the way leads into what is in sight.
            None if rows_down > 0 => Some(self.top + usize::from(self.top > 0) + rows_down.unsigned_abs() - 1),
            None => None,
        };
        self.selected = target.and_then(|target| rows.get(target).or(rows.last())).copied().unwrap_or_default();
    }

    pub fn select_first(&mut self, board: &Board) {
        self.selected = self.rows(board).first().copied().unwrap_or_default();
    }

    pub fn is_folded(&self, phase: usize) -> bool {
        self.folded.contains(&phase)
    }

    pub fn fold(&mut self, phase: usize, is_folded: bool) {
        match is_folded {
            true => self.folded.insert(phase),
            false => self.folded.remove(&phase),
        };
    }

    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect, board: &Board, table: &Table) {
        let mut rows = self.rows(board);
        self.height = area.height.into();
        self.scroll(&rows, board);
        // An agent is never shown without its phase.
        if let Some(&Row::Agent(agent)) = rows.get(self.top).filter(|_| self.height > 1) {
            rows[self.top] = Row::Phase(board.agents[agent.0].phase);
        }
        for (line, &row) in area.rows().zip(&rows[self.top..]) {
            match row {
                Row::Phase(phase) => table.draw_phase(buffer, line, phase, self.is_folded(phase)),
                Row::Agent(agent) => table.draw_agent(buffer, line, &board.agents[agent.0]),
                Row::Run => {}
            }
            if row == self.selected {
                put(buffer, line, "›", STRONG);
                buffer.set_style(line, SELECTED.fg(Color::Reset).not_dim());
            }
        }
    }

    fn scroll(&mut self, rows: &[Row], board: &Board) {
        let is_running = |row: &Row| matches!(row, Row::Agent(agent) if board.agents[agent.0].is_running());
        if let Some(selected) = rows.iter().position(|row| *row == self.selected) {
            self.top = self.top.min(selected.saturating_sub(1)).max((selected + 1).saturating_sub(self.height));
        } else if let Some((first, last)) = rows.iter().position(is_running).zip(rows.iter().rposition(is_running)) {
            // The running agents get the middle, and the first of them is in sight even if they do not all fit.
            self.top = first.saturating_sub((self.height.saturating_sub(last - first) / 2).max(1));
        }
        self.top = self.top.min(rows.len().saturating_sub(self.height));
    }
}
