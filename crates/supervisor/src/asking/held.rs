//! The steps that were held back in a turn, and which of them a person's next words are about.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::hazard::Hazard;
use crate::text::{among, contains_any, tail, words};

use super::assent;

const MOST_STEPS: usize = 4;
/// A question with one of these asks for leave without saying for what.
const FOR_LEAVE: &[&str] = &[
    "proceed",
    "go ahead",
    "confirm",
    "approv",
    "allow",
    "permission",
    "exception",
    "run it",
    "do it",
    "do that",
    "ok?",
    "okay?",
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Held {
    pub(crate) cause: Digest,
    pub(crate) topic: String,
    /// The command, fit to be quoted.
    pub(crate) label: String,
    /// The command, if it is held as a destructive one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hazard: Option<Hazard>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Holds(Vec<Held>);

/// What a person's next message says about the step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Word {
    Yes,
    /// A yes with a condition, which allows nothing.
    YesIf,
    No,
}

impl Holds {
    pub(crate) fn add(&mut self, step: Held) {
        self.0.retain(|held| held.cause != step.cause);
        self.0.drain(..self.0.len().saturating_sub(MOST_STEPS - 1));
        self.0.push(step);
    }

    /// Keeps the step that the agent's last words ask about. If they ask about something else, a
    /// yes is to that.
    pub(crate) fn narrow(&mut self, message: &str) {
        let message = tail(message, 2000).to_lowercase();
        let question = message.rfind('?').map(|end| {
            let start = message[..end].rfind(". ").max(message[..end].rfind('\n')).unwrap_or(0);
            &message[start..=end]
        });
        let best = |text: &str| {
            let scored = self.0.iter().map(|held| (mentions(text, &held.label), held));
            scored
                .filter(|(count, _)| *count > 0)
                .max_by_key(|(count, _)| *count)
                .map(|(_, held)| held)
        };
        let asked = match question {
            Some(question) if contains_any(question, &["instead", "rather"]) => None,
            Some(question) if best(question).is_some() => best(question),
            Some(question)
                if words(question).nth(3).is_some() && !contains_any(question, FOR_LEAVE) =>
            {
                None
            }
            _ => best(&message).or(self.0.last()),
        };
        self.0 = Vec::from_iter(asked.cloned());
    }

    pub(crate) fn into_last(mut self) -> Option<Held> {
        self.0.pop()
    }
}

/// How many of a command's telling words a text has.
fn mentions(text: &str, command: &str) -> usize {
    let command = command.to_lowercase();
    let telling = words(&command).filter(|word| !among(word, "git sudo origin the a"));
    telling.filter(|word| words(text).any(|said| assent::stands_for(said, word))).count()
}

/// What a prompt says about the held command, if anything.
pub(crate) fn word_in(prompt: &str, command: &str) -> Option<Word> {
    if assent::is_conditional_yes(prompt, command) {
        return Some(Word::YesIf);
    }
    if assent::is_yes(prompt) {
        return (!assent::orders_another(prompt, command)).then_some(Word::Yes);
    }
    let said = prompt.trim().to_lowercase().replace('’', "'");
    let first = words(&said).next()?;
    let is_idiom = contains_any(
        &said,
        &["no problem", "no worries", "never mind", "don't worry", "don't ask"],
    );
    ((among(first, "no nope don't never refuse") || said.starts_with("do not")) && !is_idiom)
        .then_some(Word::No)
}
