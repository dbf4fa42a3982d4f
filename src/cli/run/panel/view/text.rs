//! Fitting anyone's text into cells. Control characters become escapes here, so none reaches the terminal.

use ratatui::style::Style;
use ratatui::text::Span;
use rhaiflow::diagnostic::printable;
use unicode_width::UnicodeWidthStr;

/// More characters than any real letter with its accents, or emoji, has for each of its columns.
const CHARACTERS_A_COLUMN: usize = 8;

/// The first `characters` of `text`.
fn start(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

fn shown(line: &str) -> Span<'static> {
    Span::raw(printable(&line.replace('\t', "    ")).into_owned())
}

/// `text` on one line of at most `width` columns, which ends in `…` if there is more.
pub fn fit(text: &str, width: usize) -> String {
    let whole = shown(start(text, (width + 1) * CHARACTERS_A_COLUMN));
    if whole.width() <= width {
        return whole.content.into_owned();
    }
    let mut used = 0;
    let fitting = whole.styled_graphemes(Style::new()).map(|grapheme| grapheme.symbol).take_while(|symbol| {
        used += symbol.width();
        used < width
    });
    fitting.chain((width > 0).then_some("…")).collect()
}

/// `text` in lines of at most `width` columns, broken after spaces where it has any.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines().map(shown) {
        let (mut line, mut used) = (String::new(), 0);
        for symbol in paragraph.styled_graphemes(Style::new()).map(|grapheme| grapheme.symbol) {
            while used + symbol.width() > width && symbol != " " && !line.is_empty() {
                let rest = line.split_off(line.rfind(' ').map_or(line.len(), |space| space + 1));
                used = rest.width();
                lines.push(std::mem::replace(&mut line, rest));
            }
            line.push_str(symbol);
            used += symbol.width();
        }
        lines.push(line);
    }
    lines
}
