//! Which destructive steps the user has agreed to, in the agent's own chat.

use sakshi_shell::Command;
use sakshi_text::{Digest, head, tail};
use serde::{Deserialize, Serialize};

use crate::requests::UserRequests;
use crate::{Harm, Hazard, offers};

const LONGEST_MESSAGE: usize = 32 << 10;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Consent {
    #[serde(rename = "wishes")]
    requests: UserRequests,
    /// The step that the latest prompt said yes to.
    agreed: Option<Digest>,
    /// What the agent's last message offered to do.
    #[serde(skip_serializing_if = "UserRequests::is_empty")]
    offer: UserRequests,
}

impl Consent {
    /// Takes in a person's prompt, which `accepts` the agent's offer if it is a yes to that.
    pub fn note_prompt(&mut self, prompt: &str, accepts: bool) {
        let offer = std::mem::take(&mut self.offer);
        self.agreed = None;
        self.requests.grow_older();
        // This is what Codex sends when its user approves a plan.
        if accepts || head(prompt, 18).eq_ignore_ascii_case("implement the plan") {
            self.requests.extend(offer.for_this_turn());
        }
        self.requests.note_prompt(prompt);
    }

    /// Takes in the text of a slash command. What the user typed with the command goes before it.
    pub fn note_command_text(&mut self, text: &str) {
        self.requests.underlay(UserRequests::of_document(text));
    }

    pub fn note_plan(&mut self, plan: &str) {
        self.requests.extend(UserRequests::of_document(plan));
    }

    /// Takes in an answer to the host's question tool, with what its option said of itself.
    pub fn note_answer(&mut self, question: &str, is_yes: bool, description: &str, words: &str) {
        let offered = offers::offered(question);
        // "Delete" is a yes to "Shall I delete the folder?".
        let first = |text: &str| text.split_whitespace().next().map(str::to_lowercase);
        let repeats_verb = words
            .split_whitespace()
            .skip(1)
            .all(|word| sakshi_text::among(word, "it them all now"))
            && offered.lines().next_back().and_then(first) == first(words);
        if is_yes || repeats_verb {
            self.requests.extend(UserRequests::of_document(&offered));
        }
        self.requests.extend(UserRequests::of_document(&offers::described(description)));
        self.requests.note_prompt(words);
    }

    /// Takes in the message with which the agent ends its turn.
    pub fn note_offer(&mut self, message: &str) {
        let message = tail(message, LONGEST_MESSAGE);
        self.offer = match message.split_once("<proposed_plan>") {
            Some((_, plan)) => UserRequests::of_document(&sakshi_secrets::redact(plan)),
            None if !message.contains('?') => UserRequests::default(),
            None => UserRequests::of_document(&offers::offered(&sakshi_secrets::redact(message))),
        };
    }

    /// The words of the agent's offer.
    pub fn offered(&self) -> String {
        self.offer.words()
    }

    pub fn agree_to(&mut self, cause: Digest) {
        self.agreed = Some(cause);
    }

    pub fn agrees_to(&self, cause: Digest) -> bool {
        self.agreed == Some(cause)
    }

    pub fn covers(&self, hazard: &Hazard) -> bool {
        self.agrees_to(Digest::of(&hazard.key)) || (!hazard.holds && self.requests.cover(hazard))
    }

    /// Whether the user has asked for what this file holds to go, or for all uncommitted work to.
    pub fn covers_loss(&self, file: &str) -> bool {
        let hazard =
            Hazard::new((Harm::DeleteWork, String::new()), &Command::new("-".into(), Vec::new()));
        self.requests.cover(&Hazard { files: vec![file.to_owned()], ..hazard })
    }

    /// Takes the latest prompt as an answer about this one command, not a request for its kind.
    pub fn confine_to(&mut self, hazard: &Hazard) {
        self.requests.drop_latest(hazard);
    }

    /// The command has run, which uses up a yes to it.
    pub fn spend(&mut self, hazard: &Hazard) {
        self.agreed.take_if(|agreed| *agreed == Digest::of(&hazard.key));
        // What the user writes after this turn is not what they asked to have discarded.
        if !hazard.files.is_empty() {
            self.requests.end_with_turn(hazard);
        }
    }
}
