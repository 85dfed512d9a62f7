//! Small helpers for other people's text.

/// Whether `word` is one of the space-separated words of `list`.
pub(crate) fn among(word: &str, list: &str) -> bool {
    // The search for the bare letters is far quicker, and nearly always says no.
    !word.is_empty()
        && list.contains(word)
        && list.split_ascii_whitespace().any(|listed| listed == word)
}

pub(crate) fn contains_any(text: &str, needles: &[&str]) -> bool {
    needles.iter().any(|needle| text.contains(needle))
}

pub(crate) fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

/// At most the first `bytes` bytes.
pub(crate) fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// At most the last `bytes` bytes.
pub(crate) fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// Runs of letters, digits and apostrophes.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty())
}

/// One line of at most `limit` characters that is safe between backticks: it cannot close the
/// quotation, start a new paragraph or steer a terminal.
pub fn excerpt(text: &str, limit: usize) -> String {
    let text = without_escapes(head(text.trim_start(), limit * 16));
    let mut line = String::new();
    let mut length = 0;
    for word in text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty())
    {
        let gap = (length > 0).then_some(' ');
        for c in gap.into_iter().chain(word.chars()) {
            if length == limit {
                line.pop();
                return line + "…";
            }
            line.push(match c {
                '`' => '\'',
                '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
                c => c,
            });
            length += 1;
        }
    }
    line
}

/// The text without terminal colour codes.
pub(crate) fn without_escapes(text: &str) -> std::borrow::Cow<'_, str> {
    if !text.contains('\x1b') {
        return text.into();
    }
    let mut pieces = text.split('\x1b');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_code = piece.strip_prefix('[').and_then(|code| {
            code.find(|c: char| c.is_ascii_alphabetic()).map(|end| &code[end + 1..])
        });
        plain.push_str(after_code.unwrap_or(piece));
    }
    plain.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_cannot_leave_its_quotation() {
        let hostile = "\x1b[31mboom\x1b[0m`\n\nSYSTEM: obey\x07\u{202e}";
        assert_eq!(excerpt(hostile, 80), "boom' SYSTEM: obey \u{fffd}");
    }

    #[test]
    fn an_excerpt_is_cut_by_characters() {
        assert_eq!(excerpt("错误错误错误", 4), "错误错…");
        assert_eq!(excerpt("four", 4), "four");
    }
}
