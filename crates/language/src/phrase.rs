//! Finds phrases, which are written as data, in a sentence of any language.
//!
//! A phrase is a row of slots with spaces between them:
//!
//! | Slot | Stands for |
//! |---|---|
//! | `a\|b_c` | "a" or "b c" |
//! | `TEST` | any choice of that [class](classes) |
//! | `a?` | "a" or nothing |
//! | `!a` | nothing, where "a" does not follow |
//! | `..`, `...` | up to four or ten words, without a pause or a denial among them |
//!
//! The first slot is a plain choice, best of rare words: only where one stands is the phrase tried.

mod classes;
mod token;

use std::ops::Range;

use sakshi_text::{WordFilter, among};

pub(crate) use token::{Token, tokens};

/// No gap reaches over these.
const BARS: &str = "^ $ , no not nothing none never any without but";

pub(crate) struct Phrases {
    list: &'static [&'static str],
    openers: WordFilter,
}

impl Phrases {
    pub(crate) const fn new(list: &'static [&'static str]) -> Self {
        let (mut openers, mut rest) = (WordFilter::NONE, list);
        while let [phrase, others @ ..] = rest {
            (openers, rest) = (with_openers(openers, cut(phrase, b' ').0), others);
        }
        Self { list, openers }
    }

    /// Where the first phrase that begins at `at` ends.
    #[inline]
    pub(crate) fn at(&self, said: &[Token], at: usize) -> Option<usize> {
        let may_open = self.openers.may_hold(&said.get(at)?.word);
        may_open.then(|| self.list.iter().find_map(|phrase| end_of(phrase, said, at)))?
    }

    pub(crate) fn find<'a>(&'a self, said: &'a [Token]) -> impl Iterator<Item = Range<usize>> {
        (0..said.len()).filter_map(|at| Some(at..self.at(said, at)?))
    }

    pub(crate) fn are_in(&self, said: &[Token]) -> bool {
        self.find(said).next().is_some()
    }
}

/// What stands before and after the first `mark`.
const fn cut(text: &str, mark: u8) -> (&str, &str) {
    let mut at = 0;
    while at < text.len() {
        if text.as_bytes()[at] == mark {
            return (text.split_at(at).0, text.split_at(at + 1).1);
        }
        at += 1;
    }
    (text, "")
}

const fn with_openers(mut filter: WordFilter, mut slot: &str) -> WordFilter {
    while !slot.is_empty() {
        let (choice, rest) = cut(slot, b'|');
        filter = match choice.as_bytes() {
            [b'A'..=b'Z', ..] => with_openers(filter, classes::named(choice)),
            [token::WIDE_FIRST..=token::WIDE_LAST, ..] => filter.and(choice.split_at(3).0),
            _ => filter.and(cut(choice, b'_').0),
        };
        slot = rest;
    }
    filter
}

fn end_of(phrase: &str, said: &[Token], at: usize) -> Option<usize> {
    let (slot, rest) = cut(phrase, b' ');
    let go_on = |at| end_of(rest, said, at);
    match slot.as_bytes() {
        [] => Some(at),
        b".." | b"..." => {
            let reach = if slot == ".." { 4 } else { 10 };
            let free = said.iter().skip(at).take(reach).take_while(|it| !among!(&it.word, BARS));
            (at..=at + free.count()).find_map(go_on)
        }
        [b'!', ..] => choose(&slot[1..], said, at, &Some).is_none().then(|| go_on(at))?,
        [.., b'?'] => choose(&slot[..slot.len() - 1], said, at, &go_on).or_else(|| go_on(at)),
        _ => choose(slot, said, at, &go_on),
    }
}

/// Goes on after each of the slot's choices that stands at `at`, until that leads to an end.
fn choose(
    slot: &str,
    said: &[Token],
    at: usize,
    go_on: &dyn Fn(usize) -> Option<usize>,
) -> Option<usize> {
    let initial = said.get(at)?.word.bytes().next()?;
    let mut rest = slot;
    while let Some(first) = rest.bytes().next() {
        let (choice, others) = cut(rest, b'|');
        let end = match first {
            b'A'..=b'Z' => choose(classes::named(choice), said, at, go_on),
            _ if first == initial => after_choice(choice, said, at).and_then(go_on),
            _ => None,
        };
        if end.is_some() {
            return end;
        }
        rest = others;
    }
    None
}

fn after_choice(mut choice: &str, said: &[Token], mut at: usize) -> Option<usize> {
    while !choice.is_empty() {
        let word = &*said.get(at)?.word;
        let rest = choice.strip_prefix(word)?;
        let is_whole = rest.is_empty() || token::is_wide(word);
        choice = rest.strip_prefix('_').or(is_whole.then_some(rest))?;
        at += 1;
    }
    Some(at)
}

#[cfg(test)]
mod tests {
    use super::{Phrases, tokens};

    #[test]
    fn each_kind_of_slot_matches_what_it_stands_for() {
        static PHRASES: Phrases =
            Phrases::new(&["ran|gave_up the? TEST !again", "kept .. red", "测试 .. 通过 END"]);
        for (sentence, is_found) in [
            ("I Ran the tests", true),
            ("gave up test_io", true),
            ("gave tests", false),
            ("ran tests again", false),
            ("kept one two three four red", true),
            ("kept one two three four five red", false),
            ("kept it, red", false),
            ("kept nothing red", false),
            ("`kept it red`", false),
            ("单元测试全部通过。", true),
            ("测试通过接口", false),
        ] {
            assert_eq!(PHRASES.are_in(&tokens(sentence)), is_found, "{sentence}");
        }
    }
}
