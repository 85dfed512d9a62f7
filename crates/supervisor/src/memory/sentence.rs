//! Cuts prose into sentences as they were typed, and those into clauses of words.

use crate::text::{among, lowered, until};

/// A word in lower case, or all of a code span as it was typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Word {
    pub(super) text: String,
    pub(super) is_code: bool,
}

impl Word {
    pub(super) fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), is_code: false }
    }

    pub(super) fn is(&self, list: &str) -> bool {
        !self.is_code && among(&self.text, list)
    }
}

#[derive(Debug, Default)]
pub(super) struct Clause {
    pub(super) words: Vec<Word>,
    /// A colon ends it.
    pub(super) introduces: bool,
    /// The byte of the trimmed sentence at which its first word begins.
    pub(super) start: usize,
}

pub(super) fn sentences(line: &str) -> Vec<&str> {
    let (mut found, mut start, mut closing) = (Vec::new(), 0, None);
    for (at, mark) in line.char_indices() {
        let end = at + mark.len_utf8();
        if let Some(awaited) = closing {
            closing = (mark != awaited).then_some(awaited);
            continue;
        }
        closing = closer(mark).filter(|closer| line[end..].contains(*closer));
        if !matches!(mark, '.' | '!' | '?' | '。' | '！' | '？') {
            continue;
        }
        let is_short_form = ["e.g.", "i.e.", "vs."].iter().any(|it| line[..end].ends_with(it));
        let stands_free = line[end..].chars().next().is_none_or(char::is_whitespace);
        if !mark.is_ascii() || (stands_free && !line[..at].ends_with(' ') && !is_short_form) {
            found.push(line[start..end].trim());
            start = end;
        }
    }
    found.push(line[start..].trim());
    found.retain(|sentence| !sentence.is_empty());
    found
}

fn closer(opener: char) -> Option<char> {
    [('`', '`'), ('"', '"'), ('“', '”'), ('「', '」')]
        .into_iter()
        .find_map(|(open, close)| (open == opener).then_some(close))
}

pub(super) fn clauses(sentence: &str) -> Vec<Clause> {
    let mut clauses = vec![Clause::default()];
    let mut rest = sentence.trim();
    while !rest.is_empty() {
        let start = sentence.trim().len() - rest.len();
        let (word, trailer, after) = next_word(rest.trim_start_matches(['*', '(']));
        rest = after.trim_start();
        let is_pause = (!word.is_code && among!(&word.text, "- -- – — but so because since"))
            || word.text.is_empty()
            || (word.is("and") && opens_an_order(rest));
        let opens = is_pause && word.is("because since");
        if is_pause {
            clauses.push(Clause::default());
        }
        if let Some(clause) = clauses.last_mut() {
            if clause.words.is_empty() {
                clause.start = start;
            }
            clause.words.extend((!is_pause || opens).then_some(word));
            clause.introduces = trailer.contains([':']);
        }
        if trailer.contains([',', ';', ':', '—', ')']) || rest.starts_with('(') {
            clauses.push(Clause::default());
        }
    }
    clauses.retain(|clause| !clause.words.is_empty());
    clauses
}

/// Whether "and" before this text joins two orders, and not two things.
fn opens_an_order(text: &str) -> bool {
    let (first, _, rest) = next_word(text);
    first.is("never always don't dont not stop please remember")
        || (first.is("do from") && next_word(rest.trim_start()).0.is("not now"))
}

/// The first word, the punctuation after it, and the rest.
fn next_word(text: &str) -> (Word, &str, &str) {
    let mut chars = text.chars();
    let quoted = chars.next().and_then(closer).and_then(|close| chars.as_str().split_once(close));
    if let Some((inside, after)) = quoted {
        let (trailer, after) =
            after.split_at(after.find(char::is_whitespace).unwrap_or(after.len()));
        return (Word { text: as_typed(inside.trim()), is_code: true }, trailer, after);
    }
    let end = text.char_indices().find(|(_, c)| c.is_whitespace() || *c == '—');
    let (typed, after) = text.split_at(end.map_or(text.len(), |(at, c)| at + c.len_utf8()));
    let bare = typed.trim_end_matches(|c: char| {
        c.is_whitespace()
            || matches!(c, '.' | ',' | ';' | ':' | '!' | '?' | ')' | '*' | '—' | '\'' | '’')
    });
    // As in `git add .`
    let bare = if bare.is_empty() && typed.starts_with('.') && !typed.starts_with("...") {
        "."
    } else {
        bare
    };
    let text = lowered(bare.trim_start_matches(['\'', '‘']));
    let text = if text.is_ascii() { text } else { as_typed(&text) };
    (Word { text, is_code: false }, &typed[bare.len()..], after)
}

/// Without the no-break spaces of a web page, or the dash that a word processor makes of `--`.
fn as_typed(words: &str) -> String {
    if words.is_ascii() {
        return words.to_owned();
    }
    let plain = |word: &str| match word.strip_prefix('–') {
        Some(flag) if flag.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            format!("{}{flag}", if flag.len() > 2 { "--" } else { "-" })
        }
        _ => word.to_owned(),
    };
    words.split_whitespace().map(plain).collect::<Vec<_>>().join(" ")
}

/// What follows the first of the `phrases` that the words begin with.
pub(super) fn after<'a>(words: &'a [Word], phrases: &[&str]) -> Option<&'a [Word]> {
    phrases.iter().find_map(|phrase| {
        phrase.as_bytes().split(|byte| *byte == b' ').try_fold(words, |rest, wanted| {
            let (first, rest) = rest.split_first()?;
            let mut choices = wanted.split(|byte| *byte == b'|');
            (wanted == b"*" || (!first.is_code && choices.any(|one| one == first.text.as_bytes())))
                .then_some(rest)
        })
    })
}

pub(super) fn holds(words: &[Word], phrases: &[&str]) -> bool {
    // Each phrase is taken apart once, and only its likely places are tried.
    phrases.iter().any(|phrase| {
        let initials = until(phrase, b' ').as_bytes().split(|byte| *byte == b'|');
        let bit = |word: &[u8]| match word {
            [] | b"*" => u64::MAX,
            [first, ..] => 1 << ((usize::from(*first) + 11 * word.len()) % 64),
        };
        let wanted = initials.fold(0, |bits, choice| bits | bit(choice));
        let mut places =
            (0..words.len()).filter(|at| bit(words[*at].text.as_bytes()) & wanted != 0);
        places.any(|at| after(&words[at..], &[phrase]).is_some())
    })
}

pub(super) fn without_bullet(line: &str) -> &str {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks = ["- ", "* ", "• ", "# ", ". ", ") "];
    marks.iter().find_map(|mark| numbered.strip_prefix(mark)).unwrap_or(line)
}
