//! Which destructive steps wait for the user, and which the user has agreed to.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::perception::chat;

use super::Hazard;
use super::wishes::Wishes;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Consent {
    wishes: Wishes,
    /// The step that was last held back in this turn.
    awaiting: Option<Digest>,
    /// The step that the latest prompt said yes to.
    agreed: Option<Digest>,
}

impl Consent {
    /// Takes in a person's prompt, and returns the cause that it answers or overtakes.
    pub(crate) fn hear(&mut self, prompt: &str) -> Option<Digest> {
        self.wishes.hear(prompt);
        self.agreed = self.awaiting.filter(|_| chat::consents(prompt));
        self.awaiting.take()
    }

    pub(crate) fn await_answer(&mut self, cause: Digest) {
        self.awaiting = Some(cause);
    }

    pub(crate) fn agrees_to(&self, cause: Digest) -> bool {
        self.agreed == Some(cause)
    }

    pub(crate) fn covers(&self, hazard: &Hazard) -> bool {
        self.agrees_to(hazard.cause()) || self.wishes.cover(hazard)
    }
}
