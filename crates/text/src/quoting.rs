//! Shortening other people's text, and making it safe to show.

use std::borrow::Cow;

/// At most the first `bytes` bytes.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// At most the last `bytes` bytes.
pub fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// Whether a terminal would obey the character, or reorder the text around it.
pub fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Someone else's text as one line that cannot move the cursor or reorder what is shown.
pub fn clean(text: &str) -> String {
    let harmless = |c: char| match c {
        '\n' | '\r' | '\t' => ' ',
        c if steers(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(harmless).collect()
}

/// The same JSON, or text that quotes in JSON, with escapes for the characters that [`steers`]
/// names and JSON lets stand bare.
pub fn escaped(json: &str) -> Cow<'_, str> {
    // In UTF-8, each of them starts with one of these.
    if memchr::memchr3(0x7f, 0xc2, 0xe2, json.as_bytes()).is_none() {
        return json.into();
    }
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        match c > ' ' && steers(c) {
            true => safe.push_str(&format!("\\u{:04x}", u32::from(c))),
            false => safe.push(c),
        }
    }
    safe.into()
}

/// One line of at most `limit` characters that is safe between backticks: it cannot close the
/// quotation, start a new paragraph or steer a terminal.
pub fn excerpt(text: &str, limit: usize) -> String {
    let text = head(text.trim_start(), limit * 16);
    if is_tidy(&text.as_bytes()[..text.len().min(limit + 2)]) {
        return match text.len() <= limit {
            true => text.to_owned(),
            false => [&text[..limit.saturating_sub(1)], "…"].concat(),
        };
    }
    let text = without_escapes(text);
    let mut line = String::with_capacity(text.len().min(limit + "…".len()));
    let mut length = 0;
    for word in text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty())
    {
        let gap = (length > 0).then_some(' ');
        if length + word.len() < limit && word.bytes().all(|byte| byte.is_ascii() && byte != b'`') {
            length += usize::from(gap.is_some()) + word.len();
            line.extend(gap);
            line.push_str(word);
            continue;
        }
        for c in gap.into_iter().chain(word.chars()) {
            if length == limit {
                line.pop();
                return line + "…";
            }
            line.push(match c {
                '`' => '\'',
                c if steers(c) => char::REPLACEMENT_CHARACTER,
                c => c,
            });
            length += 1;
        }
    }
    line
}

/// Whether it is words of visible ASCII, with single spaces between them and no backtick.
fn is_tidy(text: &[u8]) -> bool {
    // Without an early exit, many bytes are tested at once.
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') & (byte != b'`');
    let pairs = text.iter().zip(text.get(1..).unwrap_or_default());
    text.iter().fold(true, |all, byte| all & is_plain(*byte))
        && pairs.fold(true, |all, (one, next)| all & ((*one != b' ') | (*next != b' ')))
        && !text.ends_with(b" ")
}

/// The text without terminal colour codes.
pub fn without_escapes(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\x1b', text.as_bytes()).is_none() {
        return text.into();
    }
    let mut pieces = text.split('\x1b');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_code = piece.strip_prefix('[').and_then(|code| {
            // A code that was cut short must not swallow the text up to the next letter.
            let last = code.trim_start_matches(|c| matches!(c, '0'..='?'));
            last.strip_prefix(|c: char| c.is_ascii_alphabetic())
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
    fn tidy_text_is_cut_like_any_other() {
        for text in ["one two three", "one two  three", "one two three "] {
            for limit in 1..16 {
                assert_eq!(
                    excerpt(text, limit),
                    excerpt("one\ttwo three", limit),
                    "{text} {limit}"
                );
            }
        }
    }

    #[test]
    fn an_excerpt_is_cut_by_characters() {
        assert_eq!(excerpt("错误错误错误", 4), "错误错…");
        assert_eq!(excerpt("four", 4), "four");
        assert_eq!(excerpt("abc😀", 4), "abc😀");
    }
}
