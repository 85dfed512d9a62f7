//! A sentence as words, code spans and marks.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use sakshi_text::{among, lowered};

/// The rest of a longer sentence is not read, and stands as one unknown word.
const MOST_WORDS: usize = 120;
/// The usual names of folders. A slash after one of these is in a path. After another word it means "or".
pub(crate) const FOLDERS: &str = "generated gen target migrations src lib app apps docs test tests build dist packages config public db \
    scripts internal vendor pkg cmd crates assets data prisma supabase components api origin";
const CONTRACTIONS: &str = "don't dont shouldn't mustn't can't cannot aren't isn't doesn't won't";
const IRREGULAR: [(&str, &str); 7] = [
    ("use", "using used"),
    ("make", "making made"),
    ("move", "moving moved"),
    ("writ", "written"),
    ("rewrit", "rewritten"),
    ("do", "doing"),
    ("go", "going goes"),
];

/// A word's stem, which its other forms share.
pub(crate) type Key = u64;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Word<'a> {
    /// As it was typed, without its backticks or quotes.
    pub text: &'a str,
    pub key: Key,
    /// It stood between backticks or quotes, and so is no part of the grammar.
    pub is_code: bool,
    pub is_quoted: bool,
}

impl<'a> Word<'a> {
    pub(crate) fn plain(text: &'a str) -> Self {
        Self { text, key: key(text), is_code: false, is_quoted: false }
    }

    /// Whether it is one of these words in just this form, in any case.
    pub(crate) fn is(&self, list: &str) -> bool {
        let has_capital = || self.text.bytes().any(|it| it.is_ascii_uppercase());
        !self.is_code
            && if has_capital() { among(&lowered(self.text), list) } else { among(self.text, list) }
    }

    pub(crate) fn ends_with(&self, ending: &str) -> bool {
        let start = self.text.len().saturating_sub(ending.len());
        self.text.get(start..).is_some_and(|it| it.eq_ignore_ascii_case(ending))
    }
}

/// Whether the first of the words is one of the list.
pub(crate) fn starts(words: &[Word<'_>], list: &str) -> bool {
    words.first().is_some_and(|it| it.is(list))
}

pub(crate) fn has(words: &[Word<'_>], list: &str) -> bool {
    words.iter().any(|it| it.is(list))
}

pub(crate) fn key(word: &str) -> Key {
    let mut buffer = [0; 32];
    let word = word.trim_end_matches("()").as_bytes();
    let Some(lower) = buffer.get_mut(..word.len()) else { return 0 };
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    FixedState::default().hash_one(stem(std::str::from_utf8(lower).unwrap_or_default()))
}

fn stem(word: &str) -> &str {
    if among!(word, "using used making made moving moved written rewritten doing going goes") {
        return IRREGULAR.iter().find(|it| among(word, it.1)).map_or(word, |it| it.0);
    }
    fn cut<'w>(word: &'w str, endings: &[&str], least: usize) -> &'w str {
        let mut stems = endings.iter().filter_map(|it| word.strip_suffix(it));
        stems.find(|it| it.len() >= least).unwrap_or(word)
    }
    let word = if word.ends_with("ss") { word } else { cut(word, &["s"], 2) };
    let word = cut(cut(cut(word, &["ing", "ed"], 3), &["e"], 4), &["i", "y"], 4);
    match word.as_bytes() {
        [_, _, .., a, b] if a == b && b.is_ascii_alphabetic() => &word[..word.len() - 1],
        _ => word,
    }
}

pub(crate) fn of(sentence: &str) -> Vec<Word<'_>> {
    let (mut words, mut rest) = (Vec::new(), sentence.trim_start());
    while let Some(first) = rest.chars().next().filter(|_| words.len() < MOST_WORDS) {
        let after = &rest[first.len_utf8()..];
        let span = matches!(first, '`' | '"' | '\'').then(|| after.split_once(first)).flatten();
        rest = if let Some((text, after)) = span {
            let text = text.trim();
            words.push(Word { text, key: key(text), is_code: true, is_quoted: first != '`' });
            after.strip_prefix("'s").or(after.strip_prefix('s')).unwrap_or(after)
        } else if first.is_alphanumeric() || (".-@/~_*#!<".contains(first) && is_glued(rest)) {
            let end = word_end(rest).max(first.len_utf8());
            push_plain(&mut words, &rest[..end]);
            &rest[end..]
        } else {
            let is_operand = first == '.' && sentence[..sentence.len() - rest.len()].ends_with(' ');
            words.extend(if is_operand { Some(".") } else { mark(first) }.map(Word::plain));
            after
        }
        .trim_start();
    }
    words.extend((!rest.is_empty()).then(|| Word::plain("if")));
    words
}

fn is_glued(text: &str) -> bool {
    let mut rest = text.chars().skip(1).take(3).skip_while(|c| "-./*".contains(*c));
    rest.next().is_some_and(char::is_alphanumeric)
}

fn word_end(text: &str) -> usize {
    let is_end = |c: char| " `\",;()[]".contains(c) || (!c.is_ascii() && !c.is_alphanumeric());
    let end = text.find(is_end).unwrap_or(text.len());
    if text[end..].starts_with("()") {
        return end + 2;
    }
    let word = text[..end].trim_end_matches(['.', ':', '!', '?', '\'']);
    if word.ends_with("/*") || word.ends_with("/**") { word } else { word.trim_end_matches('*') }
        .len()
}

fn push_plain<'a>(words: &mut Vec<Word<'a>>, text: &'a str) {
    let is_word = |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_alphabetic());
    let mut parts = text.split('/');
    if text.ends_with(['t', 'T']) && Word::plain(text).is(CONTRACTIONS) {
        let stem = text.trim_end_matches(['n', 'N', '\'', 't', 'T']);
        let verb = ["can", "must"].into_iter().find(|it| it[..1].eq_ignore_ascii_case(&text[..1]));
        words.extend([verb.unwrap_or(stem), "not"].map(Word::plain));
    } else if parts.clone().all(is_word) && parts.next().is_some_and(|it| !among!(it, FOLDERS)) {
        words.extend(text.split('/').flat_map(|it| ["/", it]).skip(1).map(Word::plain));
    } else {
        words.push(Word::plain(text));
    }
}

fn mark(c: char) -> Option<&'static str> {
    Some(match c {
        ',' => ",",
        ';' => ";",
        ':' => ":",
        '(' => "(",
        ')' => ")",
        '/' => "/",
        '?' => "?",
        '&' | '+' => "and",
        '-' | '—' | '–' | '→' | '|' | '=' => "—",
        '❌' | '🚫' | '⛔' | '✗' | '✘' | '✖' | '🛑' | '👎' => "❌",
        '✅' | '✓' | '✔' | '👍' => "✅",
        _ => return None,
    })
}
