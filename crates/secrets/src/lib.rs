//! Takes secrets out of text before any of it is kept.
//!
//! One pass over the words, without regular expressions: compiling those would cost a hook more
//! than all its other work. The rules are the tables in `rules`, and each has a sample.

mod columns;
mod commands;
pub mod files;
mod named;
mod names;
mod rules;
mod shapes;
mod sieve;
mod spans;
#[cfg(test)]
mod tests;
pub mod untrusted;
mod value;
mod words;

pub use spans::{PLACEHOLDER, place_of};
use std::borrow::Cow;
use std::ops::Range;

use sakshi_text::{Digest, head, tail, without_escapes};

use spans::{MARGIN, before_suffix, line_after, line_before, run_end};
use words::{Words, is_word_byte};

pub use value::is_unique;

/// Replaces each secret with `REDACTED_` and three hex digits of its hash. They are too few to
/// give the secret away, and enough to tell a retry with another password from a repeat.
pub fn redact(text: &str) -> Cow<'_, str> {
    // Colour codes part a name from its value, and hide the start of a token.
    if let Cow::Owned(plain) = without_escapes(text) {
        let redacted = redact(&plain);
        return if redacted == plain { text.into() } else { redacted.into_owned().into() };
    }
    replace(text, find(text))
}

/// Where the secrets are. The places may overlap, and come in any order.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut at, mut found) = (Words::of(text), 0, Vec::new());
    // A rule that reads on for many lines does not read them again for a later word.
    let (mut quoted_until, mut listed_until) = (0, 0);
    while let Some(word) = words.next_from(at) {
        at = word.end;
        let kinds = sieve::kinds(text.as_bytes(), &word);
        if kinds == 0 {
            continue;
        }
        let may = |kind| Some(&word).filter(|_| kinds & kind != 0);
        if may(sieve::FILE).is_some() && word.start >= quoted_until {
            quoted_until = files::find_quoted(text, &word, &mut found).unwrap_or(0);
        }
        let secret = may(sieve::SHAPE)
            .and_then(|word| shapes::find(text, word))
            .or_else(|| commands::find(text, may(sieve::COMMAND)?))
            .or_else(|| named::find(text, may(sieve::NAME)?));
        if let Some(word) = may(sieve::NAME).filter(|_| secret.is_none()) {
            columns::find(text, word, &mut found);
        }
        if let Some(secret) = secret {
            // Words that lie between a name and a distant value are still to be read.
            if secret.start <= word.end + 8 || &text[word] == "-----BEGIN" {
                at = at.max(secret.end);
            }
            found.push(secret);
        } else if may(sieve::LIST).is_some() && word.start >= listed_until {
            listed_until = named::find_listed(text, &word, &mut found).unwrap_or(0);
        }
    }
    found
}

/// The text with a placeholder at each of the places.
pub fn replace(text: &str, mut places: Vec<Range<usize>>) -> Cow<'_, str> {
    places.sort_unstable_by_key(|place| (place.start, usize::MAX - place.end));
    let (mut redacted, mut copied) = (String::new(), 0);
    for place in places {
        let start = place.start.max(copied);
        let value = text.get(start..place.end).unwrap_or_default();
        let is_done = value.starts_with(PLACEHOLDER) && value.len() <= PLACEHOLDER.len() + 3;
        if !value.is_empty() && !is_done {
            redacted.push_str(&text[copied..start]);
            redacted.push_str(&format!("{PLACEHOLDER}{:03x}", Digest::of(value).low_bits(12)));
            copied = place.end;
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
    let cut = text.len() - 2 * edge;
    format!("{}\n[... {cut} chars cut ...]\n{}", head(&start, edge), tail(&end, edge))
}
