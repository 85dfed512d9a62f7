//! A prompt, and what the agent is told as it sets to work.

use crate::asking::Settlement;
use crate::memory::mindful::{Mindful, Recollection};
use crate::perception::chat;
use crate::text::{excerpt, head};
use crate::verdict::Verdict;

use super::{Run, World};

/// Beyond this, a prompt is pasted material and is not read.
const LONGEST_PROMPT: usize = 32 << 10;

impl Run {
    pub(super) fn hear(
        &mut self,
        prompt: &str,
        from_person: bool,
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) {
        let tone = chat::tone(prompt);
        let prompt = &*crate::redact(head(prompt, LONGEST_PROMPT));
        // "Thanks" and "go on" leave the request as it was.
        if self.goal.is_none() || prompt.split_whitespace().nth(3).is_some() {
            self.circles.hear_request();
            self.goal = Some(excerpt(prompt, 160)).filter(|goal| !goal.is_empty());
        }
        // What a parent agent tells a subagent is not the user's word.
        if from_person {
            self.territory.hear(prompt);
            self.hear_word(prompt, world, verdict);
            self.pace.hear(prompt, self.ledger.steps());
            world.tree.unsettle();
            self.scope.hear(prompt, &mut world.tree.record);
        }
        self.end_stall(Settlement::Overtaken, world);
        self.rut = None;
        verdict.appraisal = Some(self.affect.hear(world.policy, self.at_ms, tone, world.seeds));
        if from_person {
            let (mindful, mut recollection) = self.recollect(world);
            mindful.hear(prompt, tone, &mut recollection, verdict);
        }
        self.brief(Some(prompt), world, verdict);
    }

    pub(super) fn brief(
        &mut self,
        request: Option<&str>,
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) {
        let (mindful, recollection) = self.recollect(world);
        mindful.brief(request, &recollection, verdict);
    }

    pub(super) fn recollect<'a>(
        &'a mut self,
        world: &'a mut World<'_>,
    ) -> (&'a mut Mindful, Recollection<'a>) {
        let recollection = Recollection {
            memory: world.memory,
            policy: world.policy,
            session: &self.session,
            at: self.now(),
        };
        (&mut self.mindful, recollection)
    }
}
