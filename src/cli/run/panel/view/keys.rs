//! What each key does.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use rhaiflow::backend::AgentId;
use unicode_width::UnicodeWidthStr;

use super::page::Page;
use super::tree::Row;
use super::{Footer, Order, Role, View};

impl View {
    pub fn press(&mut self, key: KeyEvent) -> Option<Order> {
        let footer = std::mem::take(&mut self.footer);
        let order = match (key.code, footer) {
            (code, _) if key.modifiers.contains(KeyModifiers::CONTROL) => self.control_key(code),
            (KeyCode::Char('y'), Footer::Confirm(_, order)) => Some(order),
            (KeyCode::Char(place @ ('p' | 'u')), Footer::WhereToSave) => {
                Some(Order::Save { user: place == 'u', replace: false })
            }
            (_, Footer::Confirm(..) | Footer::WhereToSave) => None,
            (KeyCode::Char(letter @ ('p' | 'x' | 'r' | 's' | 'q')), _) => self.command(letter),
            (code, _) => {
                self.navigate(code);
                None
            }
        };
        self.is_stopping |= order == Some(Order::Stop);
        order
    }

    fn control_key(&self, code: KeyCode) -> Option<Order> {
        match code {
            KeyCode::Char('c') if self.role == Role::Watcher => Some(Order::Leave),
            KeyCode::Char('c') => Some(Order::Stop),
            KeyCode::Char('l') => Some(Order::Redraw),
            KeyCode::Char('z') => Some(Order::Suspend),
            _ => None,
        }
    }

    fn command(&mut self, letter: char) -> Option<Order> {
        let agent = self.selected_agent().map(|id| (id, &self.board.agents[id.0]));
        match (letter, self.role, agent) {
            ('s', ..) => self.footer = Footer::WhereToSave,
            ('q', Role::Watcher, _) => return Some(Order::Leave),
            (_, Role::Watcher, _) => self.tell("Only the process that drives this run can steer it."),
            ('p', ..) => return Some(if self.board.is_paused { Order::Unpause } else { Order::Pause }),
            ('x', _, Some((id, agent))) if !agent.has_ended => return Some(Order::Skip(id)),
            ('x', _, Some(_)) => self.tell("This agent has ended. To stop the run, press q."),
            ('r', _, Some((id, agent))) if agent.is_running() => return Some(Order::Restart(id)),
            ('r', ..) => self.tell("Select a running agent to restart it."),
            _ => self.footer = Footer::Confirm("Stop the run and all its agents?".to_owned(), Order::Stop),
        }
        None
    }

    fn selected_agent(&self) -> Option<AgentId> {
        match (&self.page, self.tree.selected) {
            (Some(page), _) => page.agent,
            (None, Row::Agent(agent)) => Some(agent),
            (None, _) => None,
        }
    }

    fn navigate(&mut self, code: KeyCode) {
        let height = self.page.as_ref().map_or(self.tree.height, |page| page.height);
        let screenful = height.saturating_sub(1).max(1) as isize;
        let distance = match code {
            KeyCode::Up | KeyCode::Char('k') => -1,
            KeyCode::Down | KeyCode::Char('j') => 1,
            KeyCode::PageUp => -screenful,
            KeyCode::PageDown => screenful,
            KeyCode::Home if self.page.is_none() => return self.tree.select_first(&self.board),
            KeyCode::Home => isize::MIN,
            KeyCode::End => isize::MAX,
            _ => return self.open_or_close(code),
        };
        match &mut self.page {
            Some(page) => page.scroll(distance),
            None => self.tree.step(&self.board, distance),
        }
    }

    fn open_or_close(&mut self, code: KeyCode) {
        let tree = &mut self.tree;
        match (code, tree.selected) {
            (KeyCode::Esc | KeyCode::Left, _) if self.page.is_some() => self.page = None,
            _ if self.page.is_some() => {}
            (KeyCode::Esc, _) => tree.selected = Row::Run,
            (KeyCode::Enter | KeyCode::Right, Row::Run) => self.page = Some(Page::of(None)),
            (KeyCode::Enter | KeyCode::Right, Row::Agent(agent)) => self.page = Some(Page::of(Some(agent))),
            (KeyCode::Enter, Row::Phase(phase)) => tree.fold(phase, !tree.is_folded(phase)),
            (KeyCode::Left | KeyCode::Right, Row::Phase(phase)) => tree.fold(phase, code == KeyCode::Left),
            (KeyCode::Left, Row::Agent(agent)) => tree.selected = Row::Phase(self.board.agents[agent.0].phase),
            _ => {}
        }
    }

    /// The keys that do something now. Those for moving are the first to go in a narrow window.
    pub(super) fn key_hints(&self, width: usize) -> String {
        let mut hints = match (&self.page, self.tree.selected) {
            (Some(_), _) => vec!["↑↓ scroll", "Esc back"],
            (None, Row::Run) => vec!["↑↓ select", "Enter log"],
            (None, Row::Phase(_)) => vec!["↑↓ select", "Enter fold", "Esc back"],
            (None, Row::Agent(_)) => vec!["↑↓ select", "Enter open", "Esc back"],
        };
        if self.role == Role::Driver {
            hints.push(if self.board.is_paused { "p continue" } else { "p pause" });
            match self.selected_agent().map(|agent| &self.board.agents[agent.0]) {
                Some(agent) if agent.is_running() => hints.extend(["x stop agent", "r restart"]),
                Some(agent) if agent.has_ended => {}
                Some(_) => hints.push("x stop agent"),
                None => hints.push("x stop run"),
            }
        }
        hints.push("s save");
        hints.extend((self.role == Role::Watcher).then_some("q leave"));
        let mut lines = (0..hints.len()).map(|dropped| format!("  {}", hints[dropped..].join("  ")));
        lines.find(|line| line.width() <= width).unwrap_or_default()
    }
}
