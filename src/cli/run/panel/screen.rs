//! Taking over the terminal, and giving it back whatever happens.

use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::cursor::Show;
use ratatui::crossterm::event::{self, Event as Input};
use ratatui::crossterm::execute;
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

/// Whether the terminal is in raw mode and on its alternate screen.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    terminal: Terminal<CrosstermBackend<Frames>>,
    /// Keys, and changes of size.
    pub inputs: UnboundedReceiver<Input>,
}

impl Screen {
    /// `None` if the terminal is too simple, or tells no size.
    pub fn open() -> Option<Self> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0 && !is_dumb)?;
        give_back_on_panic();
        let (sender, inputs) = mpsc::unbounded_channel();
        let screen = Self { terminal: Terminal::new(CrosstermBackend::new(Frames::default())).ok()?, inputs };
        take().ok()?;
        // It is never joined, because a read from a terminal that has hung up may not return.
        std::thread::Builder::new().spawn(move || read_inputs(&sender)).ok()?;
        Some(screen)
    }

    /// A frame that fails is left out. If the terminal is gone for good, the hang-up signal ends the run.
    pub fn draw(&mut self, paint: impl FnOnce(&mut Buffer)) {
        let _ = self.take_again().and_then(|()| self.terminal.draw(|frame| paint(frame.buffer_mut())).map(drop));
    }

    fn take_again(&mut self) -> io::Result<()> {
        if IS_TAKEN.load(Ordering::Relaxed) {
            return Ok(());
        }
        take()?;
        // Unlike `clear`, this repaints without asking the terminal through stdout, which may be a file.
        let size = self.terminal.size()?;
        self.terminal.resize(size.into())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

fn take() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    IS_TAKEN.store(true, Ordering::Relaxed);
    execute!(io::stderr(), EnterAlternateScreen)
}

/// Restores the terminal. The next frame, if there is one, takes it again and paints all of it.
pub fn give_back() {
    if IS_TAKEN.swap(false, Ordering::Relaxed) {
        let _ = execute!(io::stderr(), LeaveAlternateScreen, Show);
        let _ = terminal::disable_raw_mode();
    }
}

/// Does what Ctrl-Z would do outside raw mode.
pub fn suspend() {
    give_back();
    #[cfg(unix)]
    let _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
}

/// The message of a panic would vanish with the alternate screen.
fn give_back_on_panic() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
    });
}

fn read_inputs(sender: &UnboundedSender<Input>) -> io::Result<()> {
    while !sender.is_closed() {
        if event::poll(Duration::from_millis(50))? && !sender.is_closed() {
            drop(sender.send(event::read()?));
        }
    }
    Ok(())
}

/// Writes each frame to stderr in one piece. It never fails, since ratatui would complain on stderr, and panic.
#[derive(Default)]
struct Frames(Vec<u8>);

impl Write for Frames {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let _ = io::stderr().write_all(&self.0);
        self.0.clear();
        Ok(())
    }
}
