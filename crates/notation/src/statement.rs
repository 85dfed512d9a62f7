//! The `[TRIPLET]` and `[CITE]` lines of a record.

use std::fmt;

use crate::code;
use crate::line::{first_word, flattened, last_word};

/// One fact as subject, predicate and object. It displays as it is written after `[TRIPLET]`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Triplet {
    subject: String,
    predicate: String,
    object: String,
    since: Option<String>,
}

impl Triplet {
    /// A triplet from any strings, or `None` if one is blank. White space in the subject and the
    /// predicate becomes `_`, and the object is put on one line.
    pub fn new(subject: &str, predicate: &str, object: &str) -> Option<Triplet> {
        let word = |text| flattened(text).split_whitespace().collect::<Vec<_>>().join("_");
        let (subject, predicate, mut object) = (word(subject), word(predicate), flattened(object));
        if date(last_word(&object).1).is_some() {
            object = code::quoted(&object);
        }
        let whole = !(subject.is_empty() || predicate.is_empty() || object.is_empty());
        whole.then_some(Triplet { subject, predicate, object, since: None })
    }

    /// The same fact, holding from a day on. `None` unless `day` has the form `YYYY-MM-DD`.
    pub fn dated(self, day: &str) -> Option<Triplet> {
        is_day(day).then(|| Triplet { since: Some(day.to_owned()), ..self })
    }

    pub(crate) fn parse(text: &str) -> Option<Triplet> {
        let (subject, rest) = first_word(text);
        let (predicate, rest) = first_word(rest);
        let (undated, last) = last_word(rest);
        let since = date(last);
        let object = if since.is_some() { undated } else { rest };
        (!object.is_empty()).then(|| Triplet {
            subject: subject.to_owned(),
            predicate: predicate.to_owned(),
            object: object.to_owned(),
            since: since.map(str::to_owned),
        })
    }

    /// One word.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// One word, with its `!` if it is negated.
    pub fn predicate(&self) -> &str {
        &self.predicate
    }

    /// The rest of the line, without the date.
    pub fn object(&self) -> &str {
        &self.object
    }

    /// Whether the triplet denies the fact.
    pub fn is_negated(&self) -> bool {
        self.predicate.starts_with('!')
    }

    /// The day from which it holds, as `YYYY-MM-DD`.
    pub fn since(&self) -> Option<&str> {
        self.since.as_deref()
    }
}

impl fmt::Display for Triplet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.subject, self.predicate, self.object)?;
        self.since.iter().try_for_each(|day| write!(f, " @{day}"))
    }
}

fn date(word: &str) -> Option<&str> {
    word.strip_prefix('@').filter(|day| is_day(day))
}

fn is_day(text: &str) -> bool {
    let fits = |(at, byte): (usize, u8)| {
        if matches!(at, 4 | 7) { byte == b'-' } else { byte.is_ascii_digit() }
    };
    text.len() == "YYYY-MM-DD".len() && text.bytes().enumerate().all(fits)
}

/// A place that bears a record out. It displays as it is written after `[CITE]`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Cite {
    place: String,
    remark: String,
}

impl Cite {
    pub(crate) fn parse(text: &str) -> Option<Cite> {
        let (place, remark) = first_word(text);
        (!place.is_empty()).then(|| Cite { place: place.to_owned(), remark: remark.to_owned() })
    }

    /// The file, without the line number.
    pub fn file(&self) -> &str {
        self.numbered().map_or(&self.place, |(file, _)| file)
    }

    /// The line in the file.
    pub fn line(&self) -> Option<u32> {
        self.numbered().map(|(_, line)| line)
    }

    /// The words after the place.
    pub fn remark(&self) -> Option<&str> {
        Some(self.remark.as_str()).filter(|remark| !remark.is_empty())
    }

    fn numbered(&self) -> Option<(&str, u32)> {
        let (file, line) = self.place.rsplit_once(':')?;
        Some((file, line.parse().ok()?))
    }
}

impl fmt::Display for Cite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.place)?;
        self.remark().iter().try_for_each(|remark| write!(f, " {remark}"))
    }
}
