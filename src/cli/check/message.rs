//! A finding as plain text.

use rhaiflow::diagnostic::{Diagnostic, printable};

/// The message with the hint on a second line, for readers that show no excerpt.
pub fn full_message(found: &Diagnostic) -> String {
    let hint = found.hint.as_ref().map(|hint| format!("\nhelp: {}", printable(hint)));
    format!("{}{}", printable(&found.message), hint.unwrap_or_default())
}
