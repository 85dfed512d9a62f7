//! Any string as one term of a body.

use crate::annotation::Marker;
use crate::code;
use crate::head::sentence_end;
use crate::line::flattened;

/// One term for a [`Draft`](crate::Draft). A string converts to [`Phrase::words`].
///
/// A phrase is put on one line. What the notation would misread goes between backticks, unchanged.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Phrase {
    text: String,
    is_code: bool,
    negated: bool,
    uncertain: bool,
}

impl Phrase {
    /// Ordinary words, which may hold code spans. The full stop that ends a sentence is dropped.
    pub fn words(text: &str) -> Phrase {
        let mut phrase = Phrase { is_code: false, ..Phrase::code(text) };
        let sentence = phrase.text.strip_suffix(['.', '。']);
        if sentence.is_some_and(|rest| {
            rest.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '`' | ')'))
        }) {
            phrase.text.pop();
        }
        phrase
    }

    /// A command, an error line or the like, which always goes between backticks.
    pub fn code(text: &str) -> Phrase {
        Phrase { text: flattened(text), is_code: true, negated: false, uncertain: false }
    }

    /// Marks it with `!`.
    #[must_use]
    pub fn negated(self) -> Phrase {
        Phrase { negated: true, ..self }
    }

    /// Marks it with `?`.
    #[must_use]
    pub fn uncertain(self) -> Phrase {
        Phrase { uncertain: true, ..self }
    }

    /// The term, or `None` if the phrase is blank.
    pub(crate) fn written(&self) -> Option<String> {
        let plain = !self.is_code && is_plain(&self.text);
        let text = if plain { self.text.clone() } else { code::quoted(&self.text) };
        let not = if self.negated { "!" } else { "" };
        let maybe = if self.uncertain { "?" } else { "" };
        (!self.text.is_empty()).then(|| format!("{not}{text}{maybe}"))
    }

    /// The same, where it follows `>`: before a digit that sign would be a comparison.
    pub(crate) fn written_as_alternative(&self) -> Option<String> {
        let is_code = self.is_code || self.text.starts_with(|c: char| c.is_ascii_digit());
        Phrase { is_code, ..self.clone() }.written()
    }
}

/// Whether `text` reads as one term, whatever operator is put on either side of it.
fn is_plain(text: &str) -> bool {
    const EDGES: [char; 5] = ['-', '=', '&', '!', '?'];
    let masked = code::masked(text);
    let annotates =
        |word: &str| word.starts_with('@') || word == "src:" || Marker::of(word).is_some();
    !(masked.contains(['`', '→', '|', '+', '<', '>', '{', '}'])
        || masked.contains("\\rightarrow")
        || masked.starts_with(EDGES)
        || masked.ends_with(EDGES)
        || sentence_end(&masked).is_some()
        || masked.split_whitespace().any(annotates))
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Phrase {
        Phrase::words(text)
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Phrase {
        Phrase::words(&text)
    }
}

impl From<&String> for Phrase {
    fn from(text: &String) -> Phrase {
        Phrase::words(text)
    }
}
