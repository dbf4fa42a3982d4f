//! The live view of a run on a terminal, and what its keys do to the run.

mod screen;
mod view;

use std::io;
use std::time::{Duration, Instant};

use ratatui::crossterm::event::{Event as Input, KeyEventKind};
use rhaiflow::catalog::{self, SaveError};
use rhaiflow::runtime::{Control, Event, EventKind, Workflow};

use self::screen::Screen;
use self::view::{Order, Role, View};
use crate::cli::common::output::has_color;
use crate::cli::save::Place;

/// The time between two frames, however many events there are. A key is answered at once.
const FRAME: Duration = Duration::from_millis(100);

/// Holds the terminal until it is dropped.
pub struct Panel {
    screen: Screen,
    view: View,
    workflow: Workflow,
    /// `None` if another process drives the run.
    control: Option<Control>,
    began: Instant,
}

impl Panel {
    /// `None` if the terminal cannot show a panel. The run was launched at `began`.
    pub fn open(workflow: &Workflow, control: Option<Control>, began: Instant) -> Option<Self> {
        let role = if control.is_some() { Role::Driver } else { Role::Watcher };
        let view = View::new(role, has_color(&io::stderr()));
        Some(Self { screen: Screen::open()?, view, workflow: workflow.clone(), control, began })
    }

    /// Adds a line to the log that is no event of the run.
    pub fn notice(&mut self, message: String) {
        self.view.apply(Event { at_ms: 0, kind: EventKind::Notice { message } });
    }

    /// Shows the events of `next`, which must be cancel safe, until they end or a watcher leaves.
    pub async fn follow(mut self, mut next: impl AsyncFnMut() -> Option<Event>) {
        let mut frames = tokio::time::interval(FRAME);
        loop {
            tokio::select! {
                biased;
                Some(input) = self.screen.inputs.recv() => {
                    let order = match input {
                        Input::Key(key) if key.kind != KeyEventKind::Release => self.view.press(key),
                        _ => None,
                    };
                    match order {
                        Some(Order::Leave) => return,
                        Some(order) => self.carry_out(order),
                        None => {}
                    }
                }
                _ = frames.tick() => {}
                event = next() => {
                    let Some(event) = event else { return };
                    self.view.apply(event);
                    continue;
                }
            }
            // A key that is held down must not queue up frames.
            if self.screen.inputs.is_empty() {
                let now_ms = self.began.elapsed().as_millis() as u64;
                self.screen.draw(|buffer| self.view.draw(buffer, now_ms));
                frames.reset();
            }
        }
    }

    fn carry_out(&mut self, order: Order) {
        match (order, &self.control) {
            (Order::Pause, Some(control)) => control.pause(),
            (Order::Unpause, Some(control)) => control.unpause(),
            (Order::Skip(agent), Some(control)) => control.skip(agent),
            (Order::Restart(agent), Some(control)) => control.restart(agent),
            (Order::Stop, Some(control)) => control.stop(),
            (Order::Save { user, replace }, _) => self.save(user, replace),
            (Order::Redraw, _) => screen::give_back(),
            (Order::Suspend, _) => screen::suspend(),
            _ => {}
        }
    }

    fn save(&mut self, user: bool, replace: bool) {
        let saved = Place { user }.folder().map(|folder| catalog::save(&self.workflow, &folder, replace));
        match saved {
            Ok(Ok(path)) => self.view.tell(format!("Saved as {}", path.display())),
            Ok(Err(SaveError::Exists(path))) if !replace => self.view.ask_to_replace(user, &path),
            Ok(Err(error)) => self.view.tell(format!("Not saved: {error}")),
            Err(error) => self.view.tell(format!("Not saved: {error}")),
        }
    }
}
