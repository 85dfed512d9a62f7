//! What editors, `copy` and `cat` leave in a file that its author did not write.

use std::borrow::Cow;

use anyhow::bail;

const NO_BREAK: char = '\u{a0}';

/// The text with its lines as an editor shows them, or why it is no plain text.
pub(super) fn undo(name: &str, mut text: String) -> anyhow::Result<String> {
    if let Some(at) = text.find('\0') {
        let line = 1 + text[..at].matches('\n').count();
        bail!(
            "{name}:{line}: this is not text, or it is UTF-16, as PowerShell's `>>` writes it; \
             save the file as UTF-8"
        );
    }
    if text.starts_with("{\\rtf") {
        bail!("{name} is rich text (RTF); save it as plain text");
    }
    // `copy a+b` ends a file with Ctrl-Z, and both it and `cat` keep each part's byte-order mark.
    text.truncate(text.trim_end_matches('\x1a').len());
    let line_end = if text.contains('\n') { ("\r\r\n", "\n") } else { ("\r", "\n") };
    for (saved, meant) in [line_end, ("\n\u{feff}", "\n")] {
        if text.contains(saved) {
            text = text.replace(saved, meant);
        }
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(if text.contains(NO_BREAK) { with_plain_margins(&text) } else { text })
}

/// What is copied from a web page has no-break spaces in its indentation, and after a heading's mark.
fn with_plain_margins(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let words = line.trim_start_matches([' ', '#', NO_BREAK]);
        plain.extend([&line[..line.len() - words.len()].replace(NO_BREAK, " "), words]);
    }
    plain
}

/// Warns of the first line of a stream that has lost characters in decoding.
#[derive(Default)]
pub(crate) struct Losses {
    is_told: bool,
}

impl Losses {
    pub(crate) fn note(&mut self, name: &str, line: &sakshi_hosts::text::Line) {
        if matches!(line.text, Some(Cow::Owned(_))) && !std::mem::replace(&mut self.is_told, true) {
            crate::terminal::warning(&format!(
                "{name}:{}: the text is not UTF-8, so some characters are read as \u{fffd}",
                line.number
            ));
        }
    }
}
