//! Cuts prose into sentences as they were typed, and those into clauses of words.

use sakshi_text::{among, lowered, until};

/// What may stand between a sentence's closing mark and the space after it.
const AFTER_MARK: [char; 3] = [')', '*', '_'];

/// A word in lower case, or all of a code span as it was typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    pub is_code: bool,
}

impl Word {
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), is_code: false }
    }

    pub fn is(&self, list: &str) -> bool {
        !self.is_code && among(&self.text, list)
    }
}

#[derive(Debug, Default)]
pub struct Clause {
    pub words: Vec<Word>,
    /// A colon ends it.
    pub introduces: bool,
    /// The byte of the trimmed sentence at which its first word begins.
    pub start: usize,
}

/// The sentences of a text, with their closing marks. A line's end closes one too, and a mark
/// inside a quotation or a code span does not.
pub fn sentences(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for line in text.lines() {
        let (mut start, mut closing) = (0, None);
        for (at, mark) in
            line.char_indices().filter(|(_, c)| !c.is_ascii_alphanumeric() && *c != ' ')
        {
            if let Some(awaited) = closing {
                closing = (mark != awaited).then_some(awaited);
            } else if matches!(mark, '.' | '!' | '?' | '。' | '！' | '？' | '।' | '؟') {
                let rest = line[at + mark.len_utf8()..].trim_start_matches(AFTER_MARK);
                if ends_sentence(&line[..at], mark, rest) {
                    found.push(line[start..line.len() - rest.len()].trim());
                    start = line.len() - rest.len();
                }
            } else {
                closing = closer(mark).filter(|it| line[at + mark.len_utf8()..].contains(*it));
            }
        }
        found.push(line[start..].trim());
    }
    found.retain(|sentence| !sentence.is_empty());
    found
}

fn ends_sentence(before: &str, mark: char, rest: &str) -> bool {
    let stands_free = rest.chars().next().is_none_or(char::is_whitespace);
    // As in `git add .` and `cd ..`
    let is_word =
        mark == '.' && [" ", " .", "e.g", "i.e", "vs"].iter().any(|it| before.ends_with(it));
    !mark.is_ascii() || (stands_free && !is_word)
}

pub fn is_question(sentence: &str) -> bool {
    sentence.trim_end_matches(AFTER_MARK).ends_with(['?', '？', '؟'])
}

/// The text before the last question, and that question without its mark.
pub fn last_question(text: &str) -> Option<(&str, &str)> {
    let question = sentences(text).into_iter().rfind(|it| is_question(it))?;
    let before = &text[..question.as_ptr().addr() - text.as_ptr().addr()];
    Some((before, question.trim_end_matches(AFTER_MARK).trim_matches(['?', '？', ' ', '*'])))
}

fn closer(opener: char) -> Option<char> {
    match opener {
        '`' | '"' => Some(opener),
        '“' => Some('”'),
        '「' => Some('」'),
        _ => None,
    }
}

/// The words of all these clauses in one list.
pub fn all_words(clauses: &[Clause]) -> Vec<Word> {
    clauses.iter().flat_map(|clause| &clause.words).cloned().collect()
}

/// Cuts a sentence at its punctuation and at the conjunctions that start a new thought.
pub fn clauses(sentence: &str) -> Vec<Clause> {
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
    let is_dot = bare.is_empty() && typed.starts_with('.') && !typed.starts_with("...");
    let bare = if is_dot { "." } else { bare };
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

/// What follows the first of the `phrases` that the words begin with. In a phrase, `|` separates
/// the choices for one word, and `*` is any word.
pub fn after<'a>(words: &'a [Word], phrases: &[&str]) -> Option<&'a [Word]> {
    phrases.iter().find_map(|phrase| {
        phrase.as_bytes().split(|byte| *byte == b' ').try_fold(words, |rest, wanted| {
            let (first, rest) = rest.split_first()?;
            let mut choices = wanted.split(|byte| *byte == b'|');
            (wanted == b"*" || (!first.is_code && choices.any(|one| one == first.text.as_bytes())))
                .then_some(rest)
        })
    })
}

/// Whether any of the `phrases` stands anywhere in the words.
pub fn holds(words: &[Word], phrases: &[&str]) -> bool {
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

/// Whether any word is one of the space-separated words of `list`. Code spans do not count.
pub fn has_any(words: &[Word], list: &str) -> bool {
    words.iter().any(|word| word.is(list))
}

pub fn without_bullet(line: &str) -> &str {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks = ["- ", "* ", "• ", "# ", ". ", ") "];
    marks.iter().find_map(|mark| numbered.strip_prefix(mark)).unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_ends_a_sentence_only_where_a_reader_would_stop() {
        let whole =
            ["Edit a.py, e.g. with `x. y`.", "**Run git add . and cd .. now!**", "Ready?", "好。"];
        assert_eq!(sentences(&whole.join(" ")), whole);
        assert_eq!(sentences("One\n\ntwo (see x.) Three"), ["One", "two (see x.)", "Three"]);
    }

    #[test]
    fn a_link_is_no_question() {
        let text = "Done. **Shall I push?** See https://example.com/?a=1";
        assert_eq!(last_question(text), Some(("Done. ", "Shall I push")));
    }
}
