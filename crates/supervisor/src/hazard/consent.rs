//! Which destructive steps the user has agreed to, in the agent's own chat.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;

use super::Hazard;
use super::wishes::Wishes;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Consent {
    wishes: Wishes,
    /// The step that the latest prompt said yes to.
    agreed: Option<Digest>,
}

impl Consent {
    /// Takes in a person's prompt. `agreed` is the held step that it says yes to.
    pub(crate) fn hear(&mut self, prompt: &str, agreed: Option<Digest>) {
        self.wishes.hear(prompt);
        self.agreed = agreed;
    }

    /// Takes in words of the user's that add to the latest prompt.
    pub(crate) fn hear_more(&mut self, words: &str) {
        self.wishes.hear_more(words);
    }

    pub(crate) fn agrees_to(&self, cause: Digest) -> bool {
        self.agreed == Some(cause)
    }

    pub(crate) fn covers(&self, hazard: &Hazard) -> bool {
        self.agrees_to(hazard.cause()) || (!hazard.holds && self.wishes.cover(hazard))
    }
}
