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
//! | `...` | up to ten words, without a pause or a denial among them |
//! | `..` | up to four such words, which all belong to the name of one thing |
//!
//! The first slot is a plain choice, best of rare words: only where one stands is the phrase tried.

mod classes;
pub(crate) mod slot;
mod token;

use std::ops::Range;

use sakshi_text::among;

use slot::{Bits, Kind, Slot, cut};
pub(crate) use token::{Token, tokens};

/// In tokens.
const LONGEST_PHRASE: usize = 24;
/// No gap reaches over these.
const BARS: &str = "^ $ , no not nothing none never any without but so because";
/// These end the name of a thing, and so a short gap.
const JOINTS: &str =
    "to and for from in with by until while when if after before which then make makes";

macro_rules! phrases {
    ($($phrase:literal),* $(,)?) => {{
        use $crate::phrase::{Phrases, slot};
        const LIST: &[&str] = &[$($phrase),*];
        Phrases::new(LIST, &const { slot::all::<{ slot::count(LIST) }>(LIST) })
    }};
}
pub(crate) use phrases;

/// Made by [`phrases`].
pub(crate) struct Phrases {
    list: &'static [&'static str],
    slots: &'static [Slot],
    openers: Bits<32>,
}

impl Phrases {
    pub(crate) const fn new(list: &'static [&'static str], slots: &'static [Slot]) -> Self {
        let (mut openers, mut rest) = (Bits::NONE, list);
        while let [phrase, others @ ..] = rest {
            (openers, rest) = (openers.and(cut(phrase, b' ').0), others);
        }
        Self { list, slots, openers }
    }

    pub(crate) fn find<'a>(&'a self, said: &'a [Token]) -> impl Iterator<Item = Range<usize>> {
        let likely = said.iter().enumerate().filter(|(_, it)| self.openers.may_hold(it.key));
        likely.filter_map(|(at, _)| Some(at..self.at(said, at)?))
    }

    pub(crate) fn are_in(&self, said: &[Token]) -> bool {
        self.find(said).next().is_some()
    }

    /// Where the first phrase that begins at `at` ends.
    pub(crate) fn at(&self, said: &[Token], at: usize) -> Option<usize> {
        let (key, mut rest) = (said.get(at)?.key, self.slots);
        self.list.iter().find_map(|phrase| {
            let slots = rest.split_off(..usize::from(rest.first()?.in_phrase))?;
            let is_likely =
                slots[0].words.may_hold(key) && may_follow(&slots[1..], &said[at + 1..]);
            is_likely.then(|| end_of(phrase, slots, said, at))?
        })
    }
}

/// Whether the needed slots find likely words in their order. This spares most searches.
fn may_follow(slots: &[Slot], said: &[Token]) -> bool {
    let mut near = said.iter().take(LONGEST_PHRASE);
    let mut needed = slots.iter().filter(|slot| matches!(slot.kind, Kind::Needed));
    needed.all(|slot| near.any(|it| slot.words.may_hold(it.key)))
}

fn end_of(phrase: &str, slots: &[Slot], said: &[Token], at: usize) -> Option<usize> {
    let Some((slot, rest)) = slots.split_first() else { return Some(at) };
    let go_on = |at| end_of(phrase, rest, said, at);
    let take = |go_on: &dyn Fn(usize) -> Option<usize>| {
        said.get(at).filter(|it| slot.words.may_hold(it.key))?;
        choose(&phrase[slot.choices.0.into()..slot.choices.1.into()], said, at, go_on)
    };
    let skip = |reach: usize, is_bar: fn(&str) -> bool| {
        let free = said.iter().skip(at).take(reach).take_while(|it| !is_bar(&it.word));
        (at..=at + free.count()).find_map(go_on)
    };
    match slot.kind {
        Kind::Needed => take(&go_on),
        Kind::Optional => take(&go_on).or_else(|| go_on(at)),
        Kind::Barred => take(&Some).is_none().then(|| go_on(at))?,
        Kind::ShortGap => skip(4, |word| among!(word, BARS) || among!(word, JOINTS)),
        Kind::LongGap => skip(10, |word| among!(word, BARS)),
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
    let mut start = 0;
    slot.as_bytes().split(|byte| *byte == b'|').find_map(|bytes| {
        let place = start..start + bytes.len();
        start = place.end + 1;
        match *bytes.first()? {
            b'A'..=b'Z' => choose(classes::named(&slot[place]), said, at, go_on),
            first if first == initial => after_choice(&slot[place], said, at).and_then(go_on),
            _ => None,
        }
    })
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
            phrases!["ran|gave_up the? TEST !again", "kept .. red", "测试 .. 通过 END"];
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
