//! Saving what can be saved of a JSON value that is cut short or broken.

use serde::de::IgnoredAny;

/// Cuts the text after its last whole object, such as a call's arguments, and closes what is open
/// there. Without such a place, nothing is left.
pub(super) fn close(text: &mut String) {
    let (_, whole) = scan(text);
    text.truncate(whole);
    let (open, _) = scan(text);
    text.extend(open.into_iter().rev().map(char::from));
}

/// The brackets that would close the text, and its length up to its last closing brace.
fn scan(text: &str) -> (Vec<u8>, usize) {
    let (mut open, mut whole) = (Vec::new(), 0);
    let (mut in_string, mut escaped) = (false, false);
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'\n' => (in_string, escaped) = (false, false),
            _ if escaped => escaped = false,
            b'"' => in_string = !in_string,
            _ if in_string => escaped = byte == b'\\',
            b'{' => open.push(b'}'),
            b'[' => open.push(b']'),
            b'}' | b']' => {
                open.pop();
                whole = if byte == b'}' { index + 1 } else { whole };
            }
            _ => {}
        }
    }
    (open, whole)
}

/// Makes the text valid or empty. If it was neither, returns its broken line, from 0, and the cause,
/// in which the text is called a `unit`.
pub(super) fn make_valid(text: &mut String, unit: &str) -> Option<(u64, String)> {
    let error = fault(text).filter(|_| !text.is_empty())?;
    let cause = sakshi_text::cause_of(&error);
    // Column 0 means that the line break itself was at fault.
    let broken = error.line().saturating_sub(1 + usize::from(error.column() == 0));
    let start: usize = text.split_inclusive('\n').take(broken).map(str::len).sum();
    let end = text[start..].find('\n').map_or(text.len(), |length| start + length);

    // A pretty-printed value is usually good again without its broken line.
    let before = text[..start].trim_end();
    let was_last = text[end..].trim_start().starts_with(['}', ']']);
    let before = before.strip_suffix(',').filter(|_| was_last).unwrap_or(before);
    let without = [before, &text[end..]].concat();
    if broken > 0 && fault(&without).is_none() {
        *text = without;
        return Some((broken as u64, format!("not JSON: {cause}")));
    }
    text.truncate(text.floor_char_boundary(start + error.column().saturating_sub(1)));
    close(text);
    if fault(text).is_some() {
        text.clear();
    }
    Some((broken as u64, format!("not JSON: {cause}; the rest of this {unit} is skipped")))
}

fn fault(text: &str) -> Option<serde_json::Error> {
    serde_json::from_str::<IgnoredAny>(text).err()
}

/// The first place at or after `wanted` that splits no escape of a string, counting from `start`.
pub(super) fn after_escapes(bytes: &[u8], start: usize, wanted: usize) -> usize {
    let mut place = start;
    while place < wanted {
        place += match &bytes[place..] {
            [b'\\', b'u', ..] => 6,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    place
}
