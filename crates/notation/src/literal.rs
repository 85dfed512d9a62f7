//! The parts of a text that nobody could guess again, and whether a rewrite still has them.

mod command;
mod formula;
mod gather;
mod kept;
mod number;
mod path;

use std::fmt;

pub(crate) use gather::{gather, is_sentence};
pub(crate) use kept::Kept;

/// Something that a rewrite must carry over.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Literal {
    /// What it is.
    pub kind: LiteralKind,
    /// How the original has it.
    pub text: String,
}

/// The sorts of [`Literal`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LiteralKind {
    /// A code span, or a line of a hint that is not a sentence.
    Code,
    /// Several lines of code, whose order and indentation matter.
    Block,
    /// A command or an option outside backticks.
    Command,
    /// An equation or a comparison. Its spacing may change.
    Formula,
    /// A file or a folder.
    Path,
    /// A URL.
    Url,
    /// A number with its comparison, sign and unit.
    Number,
    /// A word with digits in it, such as `v2.1.3` or `E0502`.
    Name,
}

impl fmt::Display for LiteralKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            LiteralKind::Code => "code",
            LiteralKind::Block => "code block",
            LiteralKind::Command => "command",
            LiteralKind::Formula => "formula",
            LiteralKind::Path => "path",
            LiteralKind::Url => "URL",
            LiteralKind::Number => "number",
            LiteralKind::Name => "name",
        })
    }
}

/// `word` without the quotes, emphasis and punctuation that a sentence puts around it.
fn bare(word: &str) -> &str {
    let mut word = word.trim_start_matches("**").trim_start_matches(['"', '\'', '“', '‘']);
    let count = |text: &str, signs: [char; 2]| text.matches(signs).count();
    let mut unopened = count(word, [')', ']']).saturating_sub(count(word, ['(', '[']));
    while let Some(last) = word.chars().next_back() {
        match last {
            ')' | ']' if unopened > 0 => unopened -= 1,
            '*' if word.ends_with("**") && !word.ends_with("/**") => word = &word[..word.len() - 1],
            '.' if word.ends_with("/...") || word == ".." => break,
            _ if ".,;:!?\"'”’。，；：".contains(last) => {}
            _ => break,
        }
        word = &word[..word.len() - last.len_utf8()];
    }
    word
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// Whether `word` is in a list that has spaces between its entries.
fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

/// Whether a sentence or a clause ends with this word.
fn ends_clause(word: &str) -> bool {
    word.ends_with(['.', ',', ';', ':', '?', '!', '。', '，']) && !word.ends_with("/...")
}
