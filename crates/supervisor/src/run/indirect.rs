//! What the user says in other ways than by typing a prompt, and what others say in their name.

use crate::asking::answers::{self, Answer};
use crate::asking::held::{self, Word};
use crate::event::Call;
use crate::perception::chat;
use crate::text::{excerpt, head};
use crate::verdict::Verdict;

use super::{Run, World};

/// Beyond this, a text is not read.
const LONGEST_TEXT: usize = 32 << 10;

impl Run {
    /// The text that a slash command stands for belongs to the prompt that named the command.
    pub(super) fn hear_slash_command(&mut self, text: &str, from_person: bool) {
        if from_person {
            self.consent.hear_command_text(&crate::redact(head(text, LONGEST_TEXT)));
        }
    }

    /// Takes in the result of the host's question tool, or the approval of a plan.
    pub(super) fn hear_answers(
        &mut self,
        call: &Call,
        output: &str,
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) {
        if let Some(plan) = answers::approved_plan(&call.input, output) {
            let plan = crate::redact(head(&plan, LONGEST_TEXT));
            self.consent.hear_plan(&plan);
            self.scope.hear_more(&plan);
        }
        for answer in answers::read(&call.input, output) {
            self.hear_answer(&answer, world, verdict);
        }
    }

    fn hear_answer(&mut self, answer: &Answer, world: &mut World<'_>, verdict: &mut Verdict) {
        let words = &*crate::redact(&answer.words);
        let question = format!(
            "{}?",
            crate::redact(head(&answer.question, LONGEST_TEXT)).trim_end_matches('?')
        );
        let word = held::word_in(words, &question);
        if word == Some(Word::Yes) {
            self.scope.hear_more(&crate::hazard::offered(&question));
        }
        self.scope.hear_more(words);
        let held = world.tree.release_asked(self.scope.session, &question);
        if !held.is_some_and(|held| self.settle_hold(held, words, world, verdict)) {
            let described = answer.descriptions.join("\n");
            let described =
                if word == Some(Word::No) { "" } else { head(&described, LONGEST_TEXT) };
            self.consent.hear_answer(
                &question,
                word == Some(Word::Yes),
                &crate::redact(described),
                words,
            );
        }
        // An option's label is the agent's wording, and no lasting order.
        if answer.is_typed {
            let (mindful, mut recollection) = self.recollect(world);
            mindful.hear(words, chat::tone(words), &mut recollection, verdict);
        }
    }

    /// Pasted text is evidence of what a check has shown, and nobody's wish.
    pub(super) fn hear_paste(&mut self, pasted: &str, world: &mut World<'_>) {
        self.adopt_goal(&crate::redact(head(pasted, LONGEST_TEXT)));
        self.hear_user_shell(pasted, world);
    }

    /// Another author's prompt sets the agent to work, and leaves all that the user has said,
    /// been asked or not answered as it is.
    pub(super) fn hear_relayed(
        &mut self,
        text: &str,
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) {
        let text = crate::redact(head(text, LONGEST_TEXT));
        self.adopt_goal(&text);
        // The agent was idle, so others may have changed the tree.
        world.tree.unsettle();
        self.brief(Some(&text), world, verdict);
    }

    fn adopt_goal(&mut self, text: &str) {
        self.goal =
            self.goal.take().or_else(|| Some(excerpt(text, 160)).filter(|it| !it.is_empty()));
    }

    /// A command that the user ran, with its output. It may have changed the tree.
    pub(super) fn hear_user_shell(&mut self, shown: &str, world: &mut World<'_>) {
        world.tree.unsettle();
        world.tree.record.note_prompt(&crate::redact(shown), false);
    }
}
