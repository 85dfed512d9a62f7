//! Destructive steps that the user has asked for in so many words.
//!
//! A prompt is cut into `clauses`; `requests` keeps those whose `phrasing` tells the agent to do
//! something or not to; `meaning` compares a request's verb and `objects` with a hazard.

mod clauses;
mod meaning;
mod objects;
mod phrasing;
mod requests;
mod verbs;

use serde::{Deserialize, Serialize};

use super::Hazard;

/// A wish lasts through the prompt that makes it and this many more, such as "go on".
const LASTS_PROMPTS: u8 = 2;
const MOST_WISHES: usize = 24;
const MOST_WORDS: usize = 48;
const LONGEST_WISH: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Stance {
    Asks,
    Forbids,
    /// It names something to be left alone.
    Spares,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Wish {
    /// Lower-case words and paths from the verb on, separated by spaces.
    words: String,
    stance: Stance,
    age: u8,
}

/// The wishes of recent prompts, oldest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Wishes(Vec<Wish>);

impl Wishes {
    pub(super) fn hear(&mut self, prompt: &str) {
        self.0.retain_mut(|wish| {
            wish.age = wish.age.saturating_add(1);
            wish.age <= LASTS_PROMPTS
        });
        self.hear_more(prompt);
    }

    pub(super) fn hear_more(&mut self, words: &str) {
        requests::read(&crate::text::lowered(words), self);
    }

    /// Whether the user's latest word on this step is to take it.
    pub(super) fn cover(&self, hazard: &Hazard) -> bool {
        let latest = self.0.iter().rfind(|wish| meaning::speaks_of(wish, hazard));
        latest.is_some_and(|wish| wish.stance == Stance::Asks)
    }

    fn add(&mut self, stance: Stance, words: &[&str]) {
        // Without a request there is nothing to take back.
        if stance == Stance::Asks || !self.0.is_empty() {
            let words = words[..words.len().min(MOST_WORDS)].join(" ");
            let words = crate::text::head(&words, LONGEST_WISH).to_owned();
            self.0.push(Wish { words, stance, age: 0 });
            self.0.drain(..self.0.len().saturating_sub(MOST_WISHES));
        }
    }

    fn withdraw(&mut self) {
        self.0.clear();
    }
}
