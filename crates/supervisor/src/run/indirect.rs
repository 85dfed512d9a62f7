//! What the user says in other ways than by typing a prompt.

use crate::text::head;

use super::{Run, World};

/// Beyond this, a text is not read.
const LONGEST_TEXT: usize = 32 << 10;

impl Run {
    /// The text that a slash command stands for belongs to the prompt that named the command.
    pub(super) fn hear_slash_command(&mut self, text: &str, from_person: bool) {
        if from_person {
            self.consent.hear_more(&crate::redact(head(text, LONGEST_TEXT)));
        }
    }

    /// A command that the user ran, with its output. It may have changed the tree.
    pub(super) fn hear_user_shell(&mut self, _shown: &str, world: &mut World<'_>) {
        world.tree.unsettle();
    }
}
