//! Lines of text from a stream of bytes.

use super::fault::Fault;

/// No line of a program, and no response of an API, is longer than this.
pub(super) const MOST_BYTES: usize = 64 << 20;

/// Cuts chunks into lines.
#[derive(Default)]
pub(super) struct Lines {
    buffer: Vec<u8>,
    /// Where the next line begins.
    start: usize,
    /// There is no line end between `start` and here.
    searched: usize,
}

impl Lines {
    pub(super) fn push(&mut self, chunk: &[u8]) -> Result<(), Fault> {
        self.buffer.drain(..self.start);
        (self.searched, self.start) = (self.searched - self.start, 0);
        if self.buffer.len() + chunk.len() > MOST_BYTES {
            return Err(Fault::fatal(format!("a line of the response is longer than {} MiB", MOST_BYTES >> 20)));
        }
        self.buffer.extend_from_slice(chunk);
        Ok(())
    }

    /// The next whole line, without its end.
    pub(super) fn pop(&mut self) -> Option<String> {
        let end = memchr::memchr(b'\n', &self.buffer[self.searched..]).map(|offset| self.searched + offset);
        self.searched = end.map_or(self.buffer.len(), |end| end + 1);
        let line = String::from_utf8_lossy(&self.buffer[self.start..end?]);
        self.start = self.searched;
        Some(line.trim_start_matches('\u{feff}').trim_end_matches('\r').to_owned())
    }
}
