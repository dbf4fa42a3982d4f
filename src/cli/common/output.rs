//! Writing to stdout and stderr, either of which may be closed.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use serde::Serialize;

use crate::cli::exit::UsageError;

/// Writes to stdout. A reader that has had enough is no error, but a full disk is.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), UsageError> {
    let mut stdout = BufWriter::with_capacity(64 * 1024, io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(UsageError::new(format!("cannot write to stdout: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Writes one line of JSON to stdout.
pub fn print_json(value: &impl Serialize) -> Result<(), UsageError> {
    to_stdout(|stdout| stdout.write_all(&serde_json::to_vec(value)?).and_then(|()| writeln!(stdout)))
}

/// Writes a line, or several, to stderr in one piece.
pub fn say(text: impl Display) {
    // With stderr closed there is nowhere left to complain.
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// Whether what is written to `stream` may have colours.
pub fn has_color(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// `text` with its lines and tabs, and with every other control character written as an escape.
pub fn printable_lines(text: &str, indent: &str) -> String {
    let line = |line: &str| line.split('\t').map(rhaiflow::diagnostic::printable).collect::<Vec<_>>().join("\t");
    text.lines().map(line).collect::<Vec<_>>().join(&format!("\n{indent}"))
}

/// `text` as one word of a POSIX shell.
pub fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|character| character.is_alphanumeric() || "/._-".contains(character));
    if is_plain && !text.is_empty() { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
