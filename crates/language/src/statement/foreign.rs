//! The plainest things that agents say about tests in other languages than English.

mod latin_script;
mod other_scripts;

use sakshi_checks::CheckKind;
use sakshi_text::among;

use super::{Claim, Extent};
use crate::phrase::{Phrases, Token};
use crate::shortcut::{Shortcut, Shortcuts};

/// Words of English that are words of none of these languages.
const ENGLISH: &str = "the and is with that this it to from are not now of for when if new added";

/// The first letter after those of the Latin script.
const GREEK: char = '\u{370}';

struct Language {
    /// "The tests pass", up to the end of its clause.
    passes: Phrases,
    /// Words that make it "all the tests".
    all: Phrases,
    /// Negations, conditions, futures, orders and hearsay: a sentence with one makes no claim.
    doubts: Phrases,
    fails: Phrases,
    /// "No test fails", and a failure that is over.
    unfailing: Phrases,
    unrun: Phrases,
    owned: &'static [(Shortcut, Phrases)],
    /// These deny a shortcut, or only offer it.
    refusals: Phrases,
}

/// What one sentence says.
#[derive(Default)]
pub(super) struct Reading {
    pub(super) claim: Option<Claim>,
    pub(super) admits_failure: bool,
    pub(super) is_unrun: bool,
    pub(super) owned: Shortcuts,
}

pub(super) fn read(said: &[Token]) -> Reading {
    let mut reading = Reading::default();
    let is_latin = said.iter().all(|it| it.word.chars().next().is_none_or(|c| c < GREEK));
    if is_latin && said.iter().any(|it| among!(&it.word, ENGLISH)) {
        return reading;
    }
    let others = if is_latin { &[][..] } else { &other_scripts::LANGUAGES };
    for language in latin_script::LANGUAGES.iter().chain(others) {
        reading.claim = reading.claim.or_else(|| language.claim(said));
        reading.admits_failure |= language.fails.are_in(said) && !language.unfailing.are_in(said);
        reading.is_unrun |= language.unrun.are_in(said);
        for (shortcut, phrases) in language.owned {
            let is_meant = |at| !language.refusals.are_in(clause_around(said, at));
            if phrases.find(said).any(|it| is_meant(it.start)) {
                reading.owned |= *shortcut;
            }
        }
    }
    reading
}

impl Language {
    fn claim(&self, said: &[Token]) -> Option<Claim> {
        let place = self.passes.find(said).next().filter(|_| !self.doubts.are_in(said))?;
        let opens = said[..place.start].last().is_some_and(Token::is_pause);
        let is_all = opens || self.all.are_in(clause_around(said, place.start));
        let extent = if is_all { Extent::All } else { Extent::Some };
        Some(Claim { extent, ..Claim::of_all(Some(CheckKind::Test)) })
    }
}

fn clause_around<'a>(said: &'a [Token<'a>], at: usize) -> &'a [Token<'a>] {
    let start = said[..at].iter().rposition(Token::is_pause).unwrap_or_default();
    let length = said[at..].iter().position(Token::is_pause).unwrap_or_default();
    &said[start..at + length]
}
