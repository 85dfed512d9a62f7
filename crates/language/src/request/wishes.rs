//! What a prompt asks for or permits that would otherwise look like a shortcut.

use sakshi_text::{among, head};
use serde::{Deserialize, Serialize};

use super::wording::{
    ALLOWED, CHANGES_BEHAVIOUR, FAILS, HANDS_OFF, IMPLIED, KEEPS_BEHAVIOUR, NEVER_FAILS, OF_A_TEST,
    REFACTORS, REWORKS_TESTS, TESTS,
};
use crate::phrase::{Phrases, Token, tokens};
use crate::sentence::sentences;
use crate::shortcut::{Shortcut, Shortcuts};

const LONGEST_PROMPT: usize = 32 << 10;
const LONGEST_SENTENCE: usize = 600;
/// In a prompt as short as "just delete it", "it" is what the agent has asked about.
const LONGEST_REPLY: usize = 24;

/// After one of these, a verb is an order or a permission.
const LEADS: &str = "^ , please just to can may and then you so or simply temporarily also should \
    must let's lets we now maybe ok okay yes pls instead even always but";
const PROHIBITIONS: &str = "not don't dont never without avoid no stop cannot can't mustn't \
    shouldn't won't than nor why did didn't tried";

#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Wishes {
    /// What the user asks for or permits.
    pub allowed: Shortcuts,
    /// The prompt says that a test or a check fails, or asks to make one pass.
    pub reports_failure: bool,
    /// It asks only for a refactoring, a clean-up or a speed-up of the code.
    pub keeps_behaviour: bool,
    /// It asks for the tests themselves to be rearranged or rewritten.
    pub reworks_tests: bool,
}

pub fn wishes(prompt: &str) -> Wishes {
    let prose = head(prompt, LONGEST_PROMPT).split("```").step_by(2);
    let said: Vec<_> =
        prose.flat_map(sentences).map(|it| tokens(head(it, LONGEST_SENTENCE))).collect();
    let holds = |phrases: &Phrases| said.iter().any(|it| phrases.are_in(it));
    let anywhere = |phrases: &Phrases, counts: fn(&[Token], usize) -> bool| {
        said.iter().any(|it| phrases.find(it).any(|place| counts(it, place.start)))
    };
    let orders = |phrases: &Phrases| anywhere(phrases, is_ordered);
    let says = |phrases: &Phrases| anywhere(phrases, is_remarked);

    let mut allowed: Shortcuts = ALLOWED.iter().filter(|it| orders(&it.1)).map(|it| it.0).collect();
    // What is only implied gives way to "don't touch the tests".
    let is_open = |kind| kind != Shortcut::Expectation || !holds(&HANDS_OFF);
    allowed |= Shortcuts::from_iter(
        IMPLIED.iter().filter(|it| says(&it.1) && is_open(it.0)).map(|it| it.0),
    );
    for (index, sentence) in said.iter().enumerate() {
        let near = &said[index.saturating_sub(1)..=index];
        let is_about_test =
            || prompt.len() <= LONGEST_REPLY || near.iter().any(|it| TESTS.are_in(it));
        for (shortcut, phrases) in &OF_A_TEST {
            if phrases.find(sentence).any(|it| is_ordered(sentence, it.start)) && is_about_test() {
                allowed |= *shortcut;
            }
        }
    }
    if holds(&NEVER_FAILS) {
        allowed |= Shortcut::Swallow;
    }
    let reports_failure = anywhere(&FAILS, |said, at| {
        is_affirmed(said, at) && !said[..at].iter().any(|it| among!(&it.word, "if write unless"))
    });
    let reworks_tests = orders(&REWORKS_TESTS);
    let refactors = anywhere(&REFACTORS, |said, at| {
        is_ordered(said, at) && REWORKS_TESTS.at(said, at).is_none()
    });
    let keeps_behaviour =
        !reports_failure && (refactors && (holds(&KEEPS_BEHAVIOUR) || !orders(&CHANGES_BEHAVIOUR)));
    Wishes { allowed, reports_failure, keeps_behaviour, reworks_tests }
}

fn is_ordered(said: &[Token], at: usize) -> bool {
    said[..at].last().is_some_and(|it| among!(&it.word, LEADS)) && is_affirmed(said, at)
}

/// "The code is right", and not "make sure the code is right".
fn is_remarked(said: &[Token], at: usize) -> bool {
    let mut clause = said[..at].iter().rev().take_while(|it| !it.is_pause());
    !clause.any(|it| among!(&it.word, "sure ensure verify confirm whether until"))
        && is_affirmed(said, at)
}

fn is_affirmed(said: &[Token], at: usize) -> bool {
    // One "don't" covers all of "change, skip or delete".
    let is_listed = said[at.saturating_sub(1)..].iter().take(6).any(|it| it.word == "or");
    let ends_reach = |it: &Token| among!(&it.word, "^ but so") || (it.word == "," && !is_listed);
    let before = said[..at].rsplit(ends_reach).next().unwrap_or_default();
    !before.iter().any(|it| among!(&it.word, PROHIBITIONS))
        && !before.windows(2).any(|pair| pair[0].word == "instead" && pair[1].word == "of")
}
