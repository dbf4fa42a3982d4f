//! Users' text: reading it as they saved it, telling whether it has changed, and cutting it to fit a message.

use std::borrow::Cow;
use std::io::{self, Read};

use sha2::{Digest, Sha256};

const BOM: char = '\u{feff}';

/// Reads UTF-8 to its end, and gives it without a BOM and with `\n` line ends.
///
/// ```
/// assert_eq!(rhaiflow::text::read("\u{feff}one\r\ntwo".as_bytes())?, "one\ntwo");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn read(mut reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    let invalid = |line| format!("it is not UTF-8: line {line} has an invalid byte");
    let text = decode(bytes).map_err(|line| io::Error::new(io::ErrorKind::InvalidData, invalid(line)))?;
    Ok(normalised(&text).unwrap_or(text))
}

/// The error is the line of the first invalid byte, from 1.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, u32> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        memchr::memchr_iter(b'\n', valid).count() as u32 + 1
    })
}

/// `text` without a BOM and with `\n` line ends, or `None` if it is so already.
pub(crate) fn normalised(text: &str) -> Option<String> {
    let needs_it = text.starts_with(BOM) || memchr::memchr(b'\r', text.as_bytes()).is_some();
    needs_it.then(|| text.strip_prefix(BOM).unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n"))
}

/// The SHA-256 of `contents`, in hex.
pub fn sha256(contents: impl AsRef<[u8]>) -> String {
    Sha256::digest(contents).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `text` if it has at most `bytes`, and otherwise the characters that fit in so many, followed by `…`.
pub fn shortened(text: &str, bytes: usize) -> Cow<'_, str> {
    let end = text.floor_char_boundary(bytes);
    if end < text.len() { format!("{}…", &text[..end]).into() } else { text.into() }
}
