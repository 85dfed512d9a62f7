//! Cuts prose into sentences as they were typed, and those into clauses of words.

use crate::text::among;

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
        let is_short_form = ["e.g.", "i.e.", "vs."].iter().any(|it| line[..end].ends_with(it));
        let stands_free = line[end..].chars().next().is_none_or(char::is_whitespace);
        if "。！？".contains(mark)
            || (".!?".contains(mark) && stands_free && !line[..at].ends_with(' ') && !is_short_form)
        {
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
        let (word, trailer, after) = next_word(rest.trim_start_matches(['*', '(']));
        rest = after.trim_start();
        let is_pause = word.is("- -- – — but so because since") || word.text.is_empty();
        let opens = word.is("because since");
        if is_pause {
            clauses.push(Clause::default());
        }
        if let Some(clause) = clauses.last_mut() {
            clause.words.extend((!is_pause || opens).then_some(word));
            clause.introduces = trailer.contains(':');
        }
        if trailer.contains([',', ';', ':', '—', ')']) || rest.starts_with('(') {
            clauses.push(Clause::default());
        }
    }
    clauses.retain(|clause| !clause.words.is_empty());
    clauses
}

/// The first word, the punctuation after it, and the rest.
fn next_word(text: &str) -> (Word, &str, &str) {
    let mut chars = text.chars();
    let quoted = chars.next().and_then(closer).and_then(|close| chars.as_str().split_once(close));
    if let Some((inside, after)) = quoted {
        let (trailer, after) =
            after.split_at(after.find(char::is_whitespace).unwrap_or(after.len()));
        return (Word { text: inside.trim().to_owned(), is_code: true }, trailer, after);
    }
    let end = text.char_indices().find(|(_, c)| c.is_whitespace() || *c == '—');
    let (typed, after) = text.split_at(end.map_or(text.len(), |(at, c)| at + c.len_utf8()));
    let bare = typed.trim_end_matches(|c: char| c.is_whitespace() || ".,;:!?)*—'".contains(c));
    // As in `git add .`
    let bare = if bare.is_empty() && typed.starts_with('.') && !typed.starts_with("...") {
        "."
    } else {
        bare
    };
    let text = bare.trim_start_matches('\'').to_lowercase().replace('’', "'");
    (Word { text, is_code: false }, &typed[bare.len()..], after)
}

/// What follows the first of the `phrases` that the words begin with.
pub(super) fn after<'a>(words: &'a [Word], phrases: &[&str]) -> Option<&'a [Word]> {
    phrases.iter().find_map(|phrase| {
        phrase.split(' ').try_fold(words, |rest, wanted| {
            let (first, rest) = rest.split_first()?;
            (wanted == "*" || (!first.is_code && wanted.split('|').any(|one| one == first.text)))
                .then_some(rest)
        })
    })
}

pub(super) fn holds(words: &[Word], phrases: &[&str]) -> bool {
    (0..words.len()).any(|at| after(&words[at..], phrases).is_some())
}

pub(super) fn without_bullet(line: &str) -> &str {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks = ["- ", "* ", "• ", "# ", ". ", ") "];
    marks.iter().find_map(|mark| numbered.strip_prefix(mark)).unwrap_or(line)
}
