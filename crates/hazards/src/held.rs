//! The steps that were held back in a turn, and which of them a person's next words are about.

use sakshi_language::assent;
use sakshi_language::sentence::last_question;
use sakshi_text::{Digest, among, contains_any, tail, words};
use serde::{Deserialize, Serialize};

use crate::Hazard;

const MOST_STEPS: usize = 4;
/// A question with one of these asks for approval without saying for what.
const FOR_APPROVAL: &[&str] = &[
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
pub struct HeldCall {
    pub cause: Digest,
    pub topic: String,
    /// The command, fit to be quoted.
    pub label: String,
    /// The command, if it is held as a destructive one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hazard: Option<Hazard>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct HeldCalls(Vec<HeldCall>);

impl HeldCalls {
    pub fn add(&mut self, step: HeldCall) {
        self.0.retain(|held| held.cause != step.cause);
        self.0.drain(..self.0.len().saturating_sub(MOST_STEPS - 1));
        self.0.push(step);
    }

    /// Keeps the step that the agent's last words ask about. If they ask about something else, a
    /// yes is to that.
    pub fn narrow(&mut self, message: &str) {
        let message = tail(message, 2000).to_lowercase();
        let question = last_question(&message).map(|(_, question)| format!("{question}?"));
        let best = |text: &str| {
            let scored = self.0.iter().map(|held| (mentions(text, &held.label), held));
            scored.filter(|it| it.0 > 0).max_by_key(|it| it.0).map(|(_, held)| held)
        };
        let asked = match question.as_deref() {
            Some(question) if contains_any(question, &["instead", "rather"]) => None,
            Some(question) if best(question).is_some() => best(question),
            Some(question)
                if words(question).nth(3).is_some() && !contains_any(question, FOR_APPROVAL) =>
            {
                None
            }
            _ => best(&message).or(self.0.last()),
        };
        self.0 = Vec::from_iter(asked.cloned());
    }

    pub fn into_last(mut self) -> Option<HeldCall> {
        self.0.pop()
    }
}

/// How many of a command's telling words a text has.
fn mentions(text: &str, command: &str) -> usize {
    let command = command.to_lowercase();
    let telling = words(&command).filter(|word| !among(word, "git sudo origin the a"));
    telling.filter(|word| words(text).any(|said| assent::stands_for(said, word))).count()
}
