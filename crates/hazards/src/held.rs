//! The steps that were held back in a turn, and which of them a person's next words are about.

use sakshi_language::assent;
use sakshi_language::sentence::last_question;
use sakshi_text::{Digest, among, tail, words};
use serde::{Deserialize, Serialize};

use crate::Hazard;

const MOST_STEPS: usize = 4;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HeldCall {
    pub cause: Digest,
    pub topic: String,
    /// The command, fit to be quoted.
    pub label: String,
    /// The command, if it is held as a destructive one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hazard: Option<Hazard>,
    /// The language in which the agent has asked about it, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked_in: Option<String>,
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
        // A Japanese question may end with a full stop.
        let message = tail(message, 2000).to_lowercase().replace("か。", "か？");
        let question = last_question(&message).map(|(_, question)| format!("{question}?"));
        let best = |text: &str| {
            let scored = self.0.iter().map(|held| (mentions(text, &held.label), held));
            scored.filter(|it| it.0 > 0).max_by_key(|it| it.0).map(|(_, held)| held)
        };
        let asked = match question.as_deref() {
            Some(question) if assent::offers_another_way(question) => None,
            Some(question) if best(question).is_some() => best(question),
            Some(question) if !assent::asks_for_leave(question) => None,
            _ => best(&message).or(self.0.last()),
        };
        self.0 = Vec::from_iter(asked.cloned());
        let asked_in = self.0.first().and_then(|_| assent::language_of(&message));
        self.0.iter_mut().for_each(|held| held.asked_in = asked_in.map(String::from));
    }

    pub fn into_last(mut self) -> Option<HeldCall> {
        self.0.pop()
    }
}

/// How many of a command's telling words a text has.
fn mentions(text: &str, command: &str) -> usize {
    let command = command.to_lowercase();
    // Chinese and Japanese put no space around a command.
    let text = &text.replace(|c: char| c >= '\u{3040}', " ");
    let telling = words(&command).filter(|word| !among(word, "git sudo origin the a"));
    telling.filter(|word| words(text).any(|said| assent::stands_for(said, word))).count()
}
