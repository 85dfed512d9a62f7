//! What the user says in other ways than by typing a prompt, and what others say in their name.

use sakshi_analysis::answers::{self, ToolAnswer};
use sakshi_language::assent::{self, Assent};
use sakshi_language::tone;
use sakshi_model::event::Call;
use sakshi_text::{excerpt, head};

use super::{Run, Stepping};

/// Beyond this, a text is not read.
const LONGEST_TEXT: usize = 32 << 10;

impl Run {
    /// The text that a slash command stands for belongs to the prompt that named the command.
    pub(super) fn note_slash_command(&mut self, text: &str, from_person: bool) {
        if from_person {
            let text = sakshi_secrets::redact(head(text, LONGEST_TEXT));
            self.consent.note_command_text(&text);
            self.requests.add(&text);
        }
    }

    fn adopt_goal(&mut self, text: &str) {
        self.goal =
            self.goal.take().or_else(|| Some(excerpt(text, 160)).filter(|it| !it.is_empty()));
    }
}

impl Stepping<'_, '_> {
    /// Takes in the result of the host's question tool, or the approval of a plan.
    pub(super) fn note_answers(&mut self, call: &Call, output: &str) {
        if let Some(plan) = answers::approved_plan(&call.input, output) {
            let plan = sakshi_secrets::redact(head(&plan, LONGEST_TEXT));
            self.run.consent.note_plan(&plan);
            self.run.requests.add(&plan);
            self.run.scope.note_reply(&plan);
        }
        for answer in answers::read(&call.input, output) {
            self.note_answer(&answer);
        }
    }

    fn note_answer(&mut self, answer: &ToolAnswer) {
        let words = &*sakshi_secrets::redact(&answer.words);
        let question = format!(
            "{}?",
            sakshi_secrets::redact(head(&answer.question, LONGEST_TEXT))
                .trim_end_matches(['?', '？', '؟', '。', '.', ' '])
        );
        let word = assent::assent_after(assent::language_of(&question), words, &question);
        if word == Some(Assent::Yes) {
            let offered = sakshi_hazards::offered(&question);
            self.run.scope.note_reply(&offered);
            self.run.requests.add(&offered);
        }
        self.run.scope.note_reply(words);
        self.run.requests.add(words);
        let held = self.shared.tree.release_asked(self.run.scope.session, &question);
        if !held.is_some_and(|held| self.settle_hold(held, words)) {
            let described = answer.descriptions.join("\n");
            let described =
                if word == Some(Assent::No) { "" } else { head(&described, LONGEST_TEXT) };
            self.run.consent.note_answer(
                &question,
                word == Some(Assent::Yes),
                &sakshi_secrets::redact(described),
                words,
            );
        }
        // An option's label is the agent's wording, and no lasting order.
        if answer.is_typed {
            let (recall, mut memory, verdict) = self.memory_context();
            recall.note_prompt(words, tone::tone(words), &mut memory, verdict);
        }
    }

    /// Pasted text is evidence of what a check has shown, and nobody's wish.
    pub(super) fn note_paste(&mut self, pasted: &str) {
        self.run.adopt_goal(&sakshi_secrets::redact(head(pasted, LONGEST_TEXT)));
        self.note_user_shell(pasted);
    }

    /// Another author's prompt sets the agent to work, and leaves all that the user has said,
    /// been asked or not answered as it is.
    pub(super) fn note_relayed(&mut self, text: &str) {
        let text = sakshi_secrets::redact(head(text, LONGEST_TEXT));
        self.run.adopt_goal(&text);
        // The agent was idle, so others may have changed the tree.
        self.shared.tree.assume_changed();
        self.brief(Some(&text));
    }

    /// A command that the user ran, with its output. It may have changed the tree.
    pub(super) fn note_user_shell(&mut self, shown: &str) {
        self.shared.tree.assume_changed();
        self.shared.tree.record.note_shown(&sakshi_secrets::redact(shown), false);
    }
}
