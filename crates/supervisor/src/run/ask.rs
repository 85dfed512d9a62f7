//! The loop's side of a question: filing it, holding a step for it, and passing on the answer.

use sakshi_budget::Status;

use crate::advice;
use crate::asking::question::{self, Circumstances};
use crate::asking::{Permission, Permit, Settlement};
use crate::event::{Call, EventKind};
use crate::hazard::{self, Hazard};
use crate::perception::Act;
use crate::policy::Mode;
use crate::sign::{Evidence, Sign};
use crate::tree::Held;
use crate::verdict::{Action, Asked, Verdict};

use super::{Run, World};

const MOST_HAZARDS: usize = 8;

impl Run {
    pub(super) fn hazards(&self, act: &Act, world: &World<'_>) -> Vec<Hazard> {
        let mut found = hazard::find(act, &self.territory);
        for listed in hazard::by_rule(act, &world.policy.budget().always_ask) {
            match found.iter_mut().find(|hazard| hazard.command == listed.command) {
                Some(hazard) => hazard.holds = true,
                None => found.push(listed),
            }
        }
        // `rm '*'` and `rm *` have the same words, so with such marks only the very call is the same.
        for hazard in found.iter_mut().filter(|it| it.typed.contains(['*', '?', '[', '$', '{'])) {
            hazard.words = hazard.words.with(act.exact);
        }
        found
    }

    fn key(&self, hazard: &Hazard) -> String {
        question::permission_key(hazard, self.territory.root().unwrap_or_default())
    }

    /// The hazards of a call that nobody has allowed.
    pub(super) fn unpermitted(&self, act: &Act, step: u64, world: &mut World<'_>) -> Vec<Sign> {
        let mut signs = Vec::new();
        let mut seen = Vec::new();
        for mut hazard in self.hazards(act, world) {
            if signs.len() == MOST_HAZARDS || seen.contains(&hazard.command) {
                continue;
            }
            let key = self.key(&hazard);
            let command = hazard.command;
            match world.desk.permit(&key) {
                // A grant is only taken back by revoking it, whatever a prompt seems to ask.
                Permit::Refused(answer) if Permission::of(&answer) == Permission::Never => {
                    seen.push(command);
                    signs.push(Sign::of_refusal(&hazard, &answer, step));
                }
                Permit::Pending if self.consent.covers(&hazard) => {
                    world.desk.settle(&key, Settlement::GoAhead)
                }
                _ if self.consent.covers(&hazard) => {}
                Permit::Allowed => {}
                Permit::Refused(answer) => {
                    seen.push(command);
                    signs.push(Sign::of_refusal(&hazard, &answer, step));
                }
                permit => {
                    hazard.holds |= permit == Permit::Pending;
                    seen.push(command);
                    signs.push(Sign::of_hazard(hazard, step));
                }
            }
        }
        signs
    }

    /// A command that has worked uses up its permission, and ends any question about its failing.
    pub(super) fn succeed(&self, act: &Act, hazards: &[Hazard], world: &mut World<'_>) {
        hazards.iter().for_each(|hazard| world.desk.spend(&self.key(hazard)));
        world.desk.settle(&question::stuck_topic(act.subject), Settlement::Recovered);
    }

    /// Takes the sign that the parliament wants to ask about through the budget.
    pub(super) fn ask(
        &mut self,
        sign: &Sign,
        (call, act): (&Call, &Act),
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) {
        let is_permission = matches!(sign.evidence, Evidence::Hazardous(_));
        if is_permission && verdict.action != Action::Ask {
            return;
        }
        let root = self.territory.root().unwrap_or_default();
        let (policy, mind, goal, at) = (world.policy, self.mind(), self.goal(), self.now());
        let Some(mut question) =
            question::frame(sign, &Circumstances { policy, mind, goal, call, act, root, at })
        else {
            return;
        };
        // A replay then names it as the live run did.
        let name = self.scope.session.and(&question.key).and_count(self.steps());
        question.ask.id = format!("a{:06x}", name.low_bits(24)).into();
        question.debate = verdict.reasons.as_ref().and_then(|reasons| reasons.debate.clone());
        if is_permission {
            // Another spelling of the step that is being asked about is no new question.
            let held = world.tree.held(self.scope.session).filter(|held| held.cause == sign.cause);
            if let Some(held) =
                held.filter(|held| world.desk.permit(&held.topic) == Permit::Pending)
            {
                (question.key, question.topic) = (held.topic.clone(), held.topic.clone());
            }
            world.tree.hold(
                self.scope.session,
                Held { cause: sign.cause, topic: question.topic.clone() },
            );
        }
        let filed = world.desk.file(&question);
        verdict.message = Some(advice::asked(sign, &filed));
        if filed.is_admitted && filed.is_new {
            verdict.notice = Some(advice::ask_notice(&question, &filed.id));
        }
        let status = if filed.is_admitted { Status::Escalated } else { Status::Denied };
        verdict.ask = Some(Asked { id: filed.id, status });
    }

    /// What a person types to the agent settles what it was waiting for.
    pub(super) fn hear_word(&mut self, prompt: &str, world: &mut World<'_>) {
        // Once the person has refused the step, a bare "yes" is about something else.
        let is_open = |held: &Held| !matches!(world.desk.permit(&held.topic), Permit::Refused(_));
        let held = world.tree.release(self.scope.session).filter(is_open);
        self.consent.hear(prompt, held.as_ref().map(|held| held.cause));
        if let Some(Held { cause, topic }) = held {
            self.council.forget(cause);
            if self.consent.agrees_to(cause) {
                world.desk.settle(&topic, Settlement::GoAhead);
            }
        }
        if let Some(rut) = self.rut.as_ref().filter(|rut| rut.stuck) {
            world.desk.settle(&question::stuck_topic(rut.subject), Settlement::Overtaken);
        }
    }

    /// An answer takes the first event on which nothing else is said. At a stop it resumes the work.
    pub(super) fn pass_on_answer(
        &mut self,
        kind: &EventKind,
        is_main: bool,
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) {
        let stops = matches!(kind, EventKind::Stop(_));
        let is_heard = match world.policy.mode {
            Mode::Watch => false,
            Mode::Advise => !stops,
            Mode::Guide => true,
        };
        let is_starting = is_main && self.steps() <= 1;
        if is_heard
            && verdict.message.is_none()
            && let Some(answer) = world.desk.take_answer(is_starting)
        {
            verdict.action = if stops { Action::Block } else { Action::Advise };
            verdict.message = Some(advice::answered(&answer));
            verdict.answer = Some(answer.id);
            self.rut = None;
        }
    }
}
