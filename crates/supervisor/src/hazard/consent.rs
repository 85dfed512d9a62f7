//! Which destructive steps the user has agreed to, in the agent's own chat.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::text::{head, tail};

use super::wishes::Wishes;
use super::{Hazard, offers};

const LONGEST_MESSAGE: usize = 32 << 10;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Consent {
    wishes: Wishes,
    /// The step that the latest prompt said yes to.
    agreed: Option<Digest>,
    /// What the agent's last message offered to do.
    #[serde(skip_serializing_if = "Wishes::is_empty")]
    offer: Wishes,
}

impl Consent {
    /// Takes in a person's prompt, which `accepts` the agent's offer if it is a yes to that.
    pub(crate) fn hear(&mut self, prompt: &str, accepts: bool) {
        let offer = std::mem::take(&mut self.offer);
        self.agreed = None;
        self.wishes.grow_older();
        // This is what Codex sends when its user approves a plan.
        if accepts || head(prompt, 18).eq_ignore_ascii_case("implement the plan") {
            self.wishes.extend(offer.for_this_turn());
        }
        self.wishes.hear(prompt);
    }

    /// Takes in the text of a slash command. What the user typed with the command goes before it.
    pub(crate) fn hear_command_text(&mut self, text: &str) {
        self.wishes.underlay(Wishes::of_document(text));
    }

    pub(crate) fn hear_plan(&mut self, plan: &str) {
        self.wishes.extend(Wishes::of_document(plan));
    }

    /// Takes in an answer to the host's question tool, with what its option said of itself.
    pub(crate) fn hear_answer(
        &mut self,
        question: &str,
        is_yes: bool,
        description: &str,
        words: &str,
    ) {
        let offered = offers::offered(question);
        // "Delete" is a yes to "Shall I delete the folder?".
        let first = |text: &str| text.split_whitespace().next().map(str::to_lowercase);
        let repeats_verb = words
            .split_whitespace()
            .skip(1)
            .all(|word| crate::text::among(word, "it them all now"))
            && offered.lines().next_back().and_then(first) == first(words);
        if is_yes || repeats_verb {
            self.wishes.extend(Wishes::of_document(&offered));
        }
        self.wishes.extend(Wishes::of_document(&offers::described(description)));
        self.wishes.hear(words);
    }

    /// Takes in the message with which the agent ends its turn.
    pub(crate) fn note_offer(&mut self, message: &str) {
        let message = tail(message, LONGEST_MESSAGE);
        self.offer = match message.split_once("<proposed_plan>") {
            Some((_, plan)) => Wishes::of_document(&crate::redact(plan)),
            None if !message.contains('?') => Wishes::default(),
            None => Wishes::of_document(&offers::offered(&crate::redact(message))),
        };
    }

    /// The words of the agent's offer.
    pub(crate) fn offered(&self) -> String {
        self.offer.words()
    }

    pub(crate) fn agree_to(&mut self, cause: Digest) {
        self.agreed = Some(cause);
    }

    pub(crate) fn agrees_to(&self, cause: Digest) -> bool {
        self.agreed == Some(cause)
    }

    pub(crate) fn covers(&self, hazard: &Hazard) -> bool {
        self.agrees_to(Digest::of(&hazard.key)) || (!hazard.holds && self.wishes.cover(hazard))
    }

    /// The latest prompt answers about this one command, so it is no request for all of its kind.
    pub(crate) fn confine_to(&mut self, hazard: &Hazard) {
        self.wishes.drop_latest(hazard);
    }

    /// The command has run, which uses up a yes to it.
    pub(crate) fn spend(&mut self, hazard: &Hazard) {
        self.agreed.take_if(|agreed| *agreed == Digest::of(&hazard.key));
    }
}
