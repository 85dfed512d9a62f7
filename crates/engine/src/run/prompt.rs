//! A prompt, and what the agent is told as it sets to work.

use sakshi_language::tone;
use sakshi_memory::recall::{MemoryContext, RecallState};
use sakshi_model::Verdict;
use sakshi_text::{excerpt, head};

use super::{Run, SharedState};

/// Beyond this, a prompt is pasted material and is not read.
const LONGEST_PROMPT: usize = 32 << 10;

impl Run {
    pub(super) fn note_prompt(
        &mut self,
        prompt: &str,
        from_person: bool,
        shared: &mut SharedState<'_>,
        verdict: &mut Verdict,
    ) {
        let tone = tone::tone(prompt);
        let prompt = &*sakshi_secrets::redact(head(prompt, LONGEST_PROMPT));
        // "Thanks" and "go on" leave the request as it was.
        let is_request = self.goal.is_none() || prompt.split_whitespace().nth(3).is_some();
        if is_request {
            self.goal = Some(excerpt(prompt, 160)).filter(|goal| !goal.is_empty());
        }
        // What a parent agent tells a subagent is not the user's word.
        if from_person {
            self.bounds.note_prompt(prompt);
            self.settle_by_prompt(prompt, shared, verdict);
            self.pace.note_prompt(prompt, self.calls.steps());
            shared.tree.assume_changed();
            shared.tree.record.note_prompt(prompt, &mut self.scope);
        }
        self.take_guidance(is_request, shared);
        verdict.appraisal =
            Some(self.affect.note_prompt(shared.policy, self.at_ms, tone, shared.seeds));
        if from_person {
            let (recall, mut memory) = self.memory_context(shared);
            recall.note_prompt(prompt, tone, &mut memory, verdict);
        }
        self.brief(Some(prompt), shared, verdict);
    }

    pub(super) fn brief(
        &mut self,
        request: Option<&str>,
        shared: &mut SharedState<'_>,
        verdict: &mut Verdict,
    ) {
        let (recall, memory) = self.memory_context(shared);
        recall.brief(request, &memory, verdict);
    }

    pub(super) fn memory_context<'a>(
        &'a mut self,
        shared: &'a mut SharedState<'_>,
    ) -> (&'a mut RecallState, MemoryContext<'a>) {
        let memory = MemoryContext {
            memory: shared.memory,
            policy: shared.policy,
            session: &self.session,
            at: self.now(),
        };
        (&mut self.recall, memory)
    }
}
