//! Lines and slices of a text, by their byte offsets.

use std::ops::Range;

use sakshi_text::{head, tail};

pub const PLACEHOLDER: &str = "REDACTED_";

/// How far past a cut the text is still searched, so that no secret is cut before it is seen.
pub(crate) const MARGIN: usize = 8 << 10;

/// Where the bytes that pass the test end. The test must treat all bytes above ASCII alike.
pub(crate) fn run_end(text: &str, start: usize, passes: impl Fn(u8) -> bool) -> usize {
    start + text.as_bytes()[start..].iter().take_while(|byte| passes(**byte)).count()
}

/// Where a slice of the text lies in it.
pub fn place_of(text: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr().saturating_sub(text.as_ptr().addr());
    start..start + slice.len()
}

/// The rest of the line from here, up to a bound.
pub(crate) fn line_after(text: &str, at: usize) -> &str {
    let rest = head(&text[at..], MARGIN);
    &rest[..memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len())]
}

/// The line up to here, up to a bound.
pub(crate) fn line_before(text: &str, at: usize) -> &str {
    let start = tail(&text[..at], 300);
    &start[memchr::memrchr(b'\n', start.as_bytes()).map_or(0, |end| end + 1)..]
}

/// What precedes the suffix, which may be in any case.
#[inline]
pub(crate) fn before_suffix<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    if text.as_bytes().last()? | 0x20 != suffix.as_bytes().last()? | 0x20 {
        return None;
    }
    let (rest, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(rest)
}
