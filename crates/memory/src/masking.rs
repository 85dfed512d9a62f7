//! A lesson without the error that it quotes, for other machines. What stands in its place holds
//! all that the loop makes of an error's line, so the same error still finds the lesson.

use std::borrow::Cow;
use std::fmt;

use sakshi_notation::{Granularity, Record};
use sakshi_text::{Digest, excerpt};

use crate::episode::{self, HEAD_QUOTE, predicate};

const PREFIX: &str = "error#";

/// The signature of an error's line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Masked {
    pub(crate) key: Digest,
    /// The key without the names that the line quotes.
    pub(crate) kind: Digest,
    pub(crate) is_specific: bool,
    pub(crate) quotes_names: bool,
}

impl Masked {
    fn of(line: &str) -> Self {
        Self {
            key: episode::error_key(line),
            kind: episode::unquoted_key(line),
            is_specific: episode::is_specific(line),
            quotes_names: episode::quotes_names(line),
        }
    }

    pub(crate) fn read(line: &str) -> Option<Self> {
        let mut parts = line.strip_prefix(PREFIX)?.splitn(3, '.');
        let (key, kind) = (Digest::parse(parts.next()?)?, Digest::parse(parts.next()?)?);
        let flags = parts.next()?.parse().ok().filter(|flags: &u8| *flags < 4)?;
        Some(Self { key, kind, is_specific: flags & 1 != 0, quotes_names: flags & 2 != 0 })
    }

    pub(crate) fn name(self) -> String {
        format!("error {:06x}", self.key.low_bits(24))
    }
}

impl fmt::Display for Masked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = u8::from(self.is_specific) + 2 * u8::from(self.quotes_names);
        write!(f, "{PREFIX}{}.{}.{flags}", self.key, self.kind)
    }
}

/// A lesson with a signature wherever the loop has written an error into it. Any other text, and
/// one that is masked already, stays as it is.
pub fn mask_errors(text: &str) -> Cow<'_, str> {
    if !text.contains(predicate::COMMAND) {
        return text.into();
    }
    let record = Record::parse(text);
    let errors = record.triplets().iter().filter(|it| it.predicate() == predicate::ERROR);
    let errors: Vec<_> = errors.map(|it| it.object()).collect();
    let is_procedure = record.granularity() == Some(Granularity::Procedure);
    let lines = text.split('\n').enumerate().map(|(place, line)| match errors.first() {
        Some(error) if place == 0 => mask_head(line, error),
        _ if line.trim_start().starts_with("[TRIPLET]") => mask_triplet(line),
        _ if is_procedure && place > 0 => mask_step(line),
        _ => line.to_owned(),
    });
    lines.collect::<Vec<_>>().join("\n").into()
}

/// The head is the chain of command, error and cure, unless someone has reworded it.
fn mask_head(head: &str, error: &str) -> String {
    let name = Masked::of(error).name();
    let head = head.replace(&format!("`{}`", excerpt(error, HEAD_QUOTE)), &format!("`{name}`"));
    let mut spans: Vec<_> = head.split('`').collect();
    if let [_, _, "→", quoted, rest, ..] = &mut spans[..]
        && rest.starts_with('→')
    {
        *quoted = &name;
    }
    spans.join("`")
}

fn mask_triplet(line: &str) -> String {
    let marker = format!(" {} ", predicate::ERROR);
    match line.split_once(&marker) {
        Some((subject, error)) if subject.split_whitespace().count() == 2 => {
            format!("{subject}{marker}{}", Masked::of(error.trim()))
        }
        _ => line.to_owned(),
    }
}

/// A step is an error, a colon and its cures. Only the cures have backticks.
fn mask_step(line: &str) -> String {
    let words = line.split('`').next().filter(|words| words.len() < line.len());
    let Some(colon) = words.and_then(|words| words.rfind(": ")) else { return line.to_owned() };
    let marker = if line.starts_with("[ε]") { "[ε] " } else { "" };
    format!("{marker}a known error{}", &line[colon..])
}
