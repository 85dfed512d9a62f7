//! Decoding and shortening the strings of a record.

use std::borrow::Cow;

/// A longer text loses its middle. Hosts cut what a model reads or writes far below this.
const LONGEST_TEXT: usize = 1 << 20;
const KEPT_AT_EACH_END: usize = LONGEST_TEXT / 4;
/// The length of `\uXXXX`.
const LONGEST_ESCAPE: usize = 6;
/// A longer id or path is no id or path, and every event would hold a copy.
const LONGEST_NAME: usize = 4 << 10;

/// The text, if it is fit to be an id or a path.
pub fn name(text: Option<&str>) -> Option<String> {
    text.filter(|text| (1..=LONGEST_NAME).contains(&text.len())).map(str::to_owned)
}

/// The text, or its head and tail if it is too long.
pub fn clip(text: String) -> String {
    shortened(&text).unwrap_or(text)
}

/// A JSON string's content, clipped before it is decoded so that a huge one is never copied.
pub(super) fn decode(written: &str) -> Cow<'_, str> {
    match shortened(written) {
        Some(short) => unescape(&short).into_owned().into(),
        None => unescape(written),
    }
}

/// JSON with its huge strings clipped, so that each level of it is cheap to read again.
pub fn clip_all(json: &str) -> Cow<'_, str> {
    if json.len() <= LONGEST_TEXT {
        return json.into();
    }
    let bytes = json.as_bytes();
    let mut quotes = memchr::memchr_iter(b'"', bytes).filter(|&quote| {
        let slashes = bytes[..quote].iter().rev().take_while(|&&byte| byte == b'\\');
        slashes.count() % 2 == 0
    });
    let (mut clipped, mut copied) = (String::new(), 0);
    while let Some((open, close)) = quotes.next().zip(quotes.next()) {
        if let Some(short) = shortened(&json[open + 1..close]) {
            clipped.extend([&json[copied..=open], &short]);
            copied = close;
        }
    }
    if copied == 0 { json.into() } else { (clipped + &json[copied..]).into() }
}

fn shortened(text: &str) -> Option<String> {
    if text.len() <= LONGEST_TEXT {
        return None;
    }
    // Splitting no escape and adding no line break keeps JSON inside the string valid.
    let cut_near = |place: usize| {
        let is_clear = |&cut: &usize| !text.as_bytes()[cut - LONGEST_ESCAPE..cut].contains(&b'\\');
        let mut cuts = (place..place + 1024).filter(|&cut| text.is_char_boundary(cut));
        // Where escapes are dense, cut before the last one. A backslash can escape a backslash.
        let before_escape = || {
            let head = &text[..text.floor_char_boundary(place)];
            let Some(slash) = head.rfind('\\') else { return head.len() };
            slash - (slash - head[..slash].trim_end_matches('\\').len()) % 2
        };
        cuts.find(is_clear).unwrap_or_else(before_escape)
    };
    let (head, tail) = (cut_near(KEPT_AT_EACH_END), cut_near(text.len() - KEPT_AT_EACH_END));
    Some(sakshi_shell::cut_out(text, head, tail))
}

/// Decodes the backslash escapes of JSON, and those that JavaScript adds.
///
/// `serde_json` refuses half a surrogate pair, which hosts write when they cut text in an emoji.
pub fn unescape(written: &str) -> Cow<'_, str> {
    if !written.contains('\\') {
        return Cow::Borrowed(written);
    }
    let mut text = String::with_capacity(written.len());
    let mut rest = written;
    while let Some(slash) = memchr::memchr(b'\\', rest.as_bytes()) {
        text.push_str(&rest[..slash]);
        let mut after = rest[slash + 1..].chars();
        let escape = after.next();
        rest = after.as_str();
        text.push(match escape {
            None | Some('\n') => continue,
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            Some('b') => '\u{8}',
            Some('f') => '\u{c}',
            Some('x') => take_hex(&mut rest, 2).and_then(char::from_u32).unwrap_or('x'),
            Some('u') => take_unicode(&mut rest).unwrap_or(char::REPLACEMENT_CHARACTER),
            Some(itself) => itself,
        });
    }
    text.push_str(rest);
    Cow::Owned(text)
}

fn take_hex(rest: &mut &str, digits: usize) -> Option<u32> {
    let (hex, after) = rest.split_at_checked(digits)?;
    let number = u32::from_str_radix(hex, 16).ok()?;
    *rest = after;
    Some(number)
}

fn take_unicode(rest: &mut &str) -> Option<char> {
    let first = take_hex(rest, 4)?;
    if !(0xD800..0xDC00).contains(&first) {
        return char::from_u32(first);
    }
    let mut after = rest.strip_prefix("\\u")?;
    let second = take_hex(&mut after, 4).filter(|unit| (0xDC00..0xE000).contains(unit))?;
    *rest = after;
    char::from_u32(0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00))
}
