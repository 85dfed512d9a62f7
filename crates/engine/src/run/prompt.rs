//! A prompt, and what the agent is told as it sets to work.

use sakshi_language::tone;
use sakshi_memory::recall::{MemoryContext, RecallState};
use sakshi_model::Verdict;
use sakshi_text::{excerpt, head};

use super::Stepping;

/// Beyond this, a prompt is pasted material and is not read.
const LONGEST_PROMPT: usize = 32 << 10;

impl Stepping<'_, '_> {
    pub(super) fn note_prompt(&mut self, prompt: &str, from_person: bool) {
        let tone = tone::tone(prompt);
        let prompt = &*sakshi_secrets::redact(head(prompt, LONGEST_PROMPT));
        // "Thanks" and "go on" leave the request as it was.
        let is_request = self.run.goal.is_none() || prompt.split_whitespace().nth(3).is_some();
        if is_request {
            self.run.goal = Some(excerpt(prompt, 160)).filter(|goal| !goal.is_empty());
        }
        // What a parent agent tells a subagent is not the user's word.
        if from_person {
            self.run.bounds.note_prompt(prompt);
            self.run.requests.note_prompt(prompt);
            self.settle_by_prompt(prompt);
            self.run.pace.note_prompt(prompt, self.run.calls.steps());
            self.shared.tree.assume_changed();
            self.shared.tree.record.note_prompt(prompt, &mut self.run.scope);
        }
        self.take_guidance(is_request);
        self.verdict.appraisal = Some(self.run.affect.note_prompt(
            self.shared.policy,
            self.run.at_ms,
            tone,
            self.shared.seeds,
        ));
        if from_person {
            let (recall, mut memory, verdict) = self.memory_context();
            recall.note_prompt(prompt, tone, &mut memory, verdict);
        }
        self.brief(Some(prompt));
    }

    pub(super) fn brief(&mut self, request: Option<&str>) {
        let (recall, memory, verdict) = self.memory_context();
        recall.brief(request, &memory, verdict);
    }

    pub(super) fn memory_context(&mut self) -> (&mut RecallState, MemoryContext<'_>, &mut Verdict) {
        let memory = MemoryContext {
            memory: self.shared.lessons,
            policy: self.shared.policy,
            session: &self.run.session,
            at: self.run.now(),
        };
        (&mut self.run.recall, memory, &mut self.verdict)
    }
}
