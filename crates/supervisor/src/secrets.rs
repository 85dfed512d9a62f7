//! Takes secrets out of text before any of it is kept.
//!
//! One pass over the words, without regular expressions: compiling those would cost a hook more
//! than all its other work.

mod named;
mod shapes;
#[cfg(test)]
mod tests;
mod words;

use std::borrow::Cow;

use crate::digest::Digest;
use crate::text::{head, tail, without_escapes};
use words::{Words, is_word_byte};

const PLACEHOLDER: &str = "REDACTED_";
/// How far past a cut the text is still searched, so that no secret is cut before it is seen.
const MARGIN: usize = 8 << 10;

/// Replaces each secret with `REDACTED_` and three hex digits of its hash. They are too few to
/// give the secret away, and enough to tell a retry with another password from a repeat.
pub fn redact(text: &str) -> Cow<'_, str> {
    // Colour codes part a name from its value, and hide the start of a token.
    if let Cow::Owned(plain) = without_escapes(text) {
        let redacted = redact(&plain);
        return if redacted == plain { text.into() } else { redacted.into_owned().into() };
    }
    let mut redacted = String::new();
    let (mut words, mut at, mut copied) = (Words::of(text), 0, 0);
    while let Some(word) = words.next_from(at) {
        at = word.end;
        if !shapes::may_start(text.as_bytes(), &word)
            && !named::may_name(&text.as_bytes()[word.clone()])
        {
            continue;
        }
        let found = shapes::find(text, &word).or_else(|| named::find(text, &word));
        let Some(secret) = found.map(|found| found.start.max(copied)..found.end) else { continue };
        if let Some(value) = text.get(secret.clone()).filter(|value| !value.is_empty()) {
            if !value.starts_with(PLACEHOLDER) {
                redacted.push_str(&text[copied..secret.start]);
                redacted.push_str(&format!("{PLACEHOLDER}{:03x}", Digest::of(value).low_bits(12)));
                copied = secret.end;
            }
            at = at.max(secret.end);
        }
    }
    if copied == 0 { text.into() } else { (redacted + &text[copied..]).into() }
}

/// Redacts the text and keeps about `edge` bytes of each end.
pub fn redact_and_shorten(text: &str, edge: usize) -> String {
    if text.len() <= 2 * edge {
        return redact(text).into_owned();
    }
    let (start, end) = (redact(head(text, edge + MARGIN)), redact(tail(text, edge + MARGIN)));
    format!(
        "{}\n[... {} chars cut ...]\n{}",
        head(&start, edge),
        text.len() - 2 * edge,
        tail(&end, edge)
    )
}

/// Where the bytes that pass the test end. The test must treat all bytes above ASCII alike.
fn run_end(text: &str, start: usize, passes: impl Fn(u8) -> bool) -> usize {
    start + text.as_bytes()[start..].iter().take_while(|byte| passes(**byte)).count()
}
