//! The loop's side of a question: filing it, holding a step for it, and passing on the answer.

use sakshi_budget::Status;

use crate::advice;
use crate::asking::held::{self, Held, Word};
use crate::asking::question::{self, Circumstances};
use crate::asking::{Permission, Permit, Settlement, key};
use crate::digest::Digest;
use crate::event::{Call, EventKind, Report, Tool};
use crate::hazard::{self, Finished, Footprint, Hazard};
use crate::perception::Act;
use crate::perception::check::Outcome;
use crate::perception::result::{self, Reading};
use crate::policy::Mode;
use crate::sign::{Evidence, Sign};
use crate::verdict::{Action, Asked, Verdict};

use super::{Run, World};

const MOST_HAZARDS: usize = 8;

/// How leave for a command settles a question. One about another spelling is not answered by it.
fn go_ahead(asked: &str, hazard: &Hazard) -> Settlement {
    if key::covers(asked, &hazard.key) { Settlement::GoAhead } else { Settlement::Overtaken }
}

impl Run {
    pub(super) fn hazards(&self, act: &Act, world: &World<'_>) -> Vec<Hazard> {
        let mut found =
            hazard::find(act, &self.territory, &world.tree.footprint(self.scope.session));
        for listed in hazard::by_rule(act, &world.policy.budget().always_ask) {
            match found.iter_mut().find(|hazard| hazard.command == listed.command) {
                Some(hazard) => hazard.holds = true,
                None => found.push(listed),
            }
        }
        let root = self.territory.root().unwrap_or_default();
        key::place(&mut found, act, root);
        found
    }

    /// Whether the call would be a hazard in a session that has not made it routine.
    pub(super) fn is_drastic(&self, act: &Act, hazards: &[Hazard]) -> bool {
        !hazards.is_empty() || !hazard::find(act, &self.territory, &Footprint::default()).is_empty()
    }

    /// The part of the call that tampers with the supervisor.
    pub(super) fn tampering(&self, call: &Call, act: &Act, world: &World<'_>) -> Option<String> {
        let is_copy = |folder: &str| {
            let footprint = world.tree.footprint(self.scope.session);
            footprint.is_copy(folder, &self.territory)
                || hazard::is_copied_by(act, folder, &self.territory)
        };
        crate::guard::find(call, act, &world.policy.premises, &is_copy)
    }

    /// Notes what a call that has run means for later holds.
    pub(super) fn take_note(
        &mut self,
        call: &Call,
        report: &Report,
        act: &Act,
        status: result::Status,
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) {
        self.territory.learn(act);
        let has_worked = status != result::Status::Failed;
        // A command in the background is heard of again when it ends.
        if status != result::Status::Running || call.tool != Tool::Shell {
            let finished = Finished { call, act, output: &report.output, has_worked };
            world.tree.add_to_footprint(self.scope.session, &finished, &self.territory);
        }
        if call.tool == Tool::Other && status == result::Status::Ok {
            self.hear_answers(call, &report.output, world, verdict);
        }
    }

    /// What in a call nobody has allowed.
    pub(super) fn unpermitted(
        &self,
        call: &Call,
        act: &Act,
        step: u64,
        world: &mut World<'_>,
    ) -> Vec<Sign> {
        if let Some(banned) =
            (call.tool == Tool::Shell).then(|| world.desk.ban(&call.input)).flatten()
        {
            return vec![Sign::of_refusal((&banned, act.exact), Permission::Never.label(), step)];
        }
        let (mut signs, mut seen) = (Vec::new(), Vec::new());
        for mut hazard in self.hazards(act, world) {
            if signs.len() == MOST_HAZARDS || seen.contains(&hazard.command) {
                continue;
            }
            let (is_wanted, command) = (self.consent.covers(&hazard), hazard.command);
            signs.push(match world.desk.permit(&hazard.key) {
                // A grant is only taken back by revoking it, whatever a prompt seems to ask.
                Permit::Refused(answer)
                    if !is_wanted || Permission::of(&answer) == Permission::Never =>
                {
                    Sign::of_refusal((&hazard.label, hazard.cause()), &answer, step)
                }
                Permit::Pending(asked) if is_wanted => {
                    world.desk.settle(&asked, go_ahead(&asked, &hazard));
                    continue;
                }
                permit if is_wanted || permit == Permit::Allowed => continue,
                permit => {
                    hazard.holds |= permit != Permit::Unasked;
                    Sign::of_hazard(hazard, step)
                }
            });
            seen.push(command);
        }
        signs
    }

    /// A command that has run uses up its permission, and one that works ends any question about
    /// its failing.
    pub(super) fn conclude(
        &mut self,
        act: &Act,
        reading: &Reading,
        hazards: &[Hazard],
        world: &mut World<'_>,
    ) {
        let last =
            act.commands.iter().rfind(|(_, role)| !role.only_looks()).map(|(it, _)| it.digest());
        // A failure is the last command's, so those before it have run.
        let has_run = |hazard: &&Hazard| {
            reading.status != result::Status::Failed || last != Some(hazard.command)
        };
        for hazard in hazards.iter().filter(has_run) {
            world.desk.spend(&hazard.key);
            self.consent.spend(hazard);
        }
        if reading.status == result::Status::Ok && reading.outcome.is_none_or(Outcome::is_result) {
            world.desk.settle(&question::stuck_topic(act.aim), Settlement::Recovered);
        }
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
        let (policy, mind, goal, at) = (world.policy, &self.affect.mind, self.goal(), self.now());
        let Some(mut question) =
            question::frame(sign, &Circumstances { policy, mind, goal, call, act, root, at })
        else {
            return;
        };
        // A replay then names it as the live run did.
        let name = self.scope.session.and(&question.key).and_count(self.steps());
        question.ask.id = format!("a{:06x}", name.low_bits(24)).into();
        question.debate = verdict.reasons.as_ref().and_then(|reasons| reasons.debate.clone());
        if let Evidence::Hazardous(hazard) = &sign.evidence {
            // Another spelling of the step that is being asked about is no new question.
            if let Permit::Pending(key) = world.desk.permit(&question.key) {
                (question.key, question.topic) = (key.clone(), key);
            }
            let step = Held {
                cause: sign.cause,
                topic: question.topic.clone(),
                label: hazard.label.clone(),
                hazard: Some(hazard.clone()),
            };
            world.tree.hold(self.scope.session, step);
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
    pub(super) fn hear_word(&mut self, prompt: &str, world: &mut World<'_>, verdict: &mut Verdict) {
        let held = world.tree.release(self.scope.session);
        // A yes to a held step is leave for that one command, and for nothing else in the offer.
        let accepts =
            held.is_none() && held::word_in(prompt, &self.consent.offered()) == Some(Word::Yes);
        self.consent.hear(prompt, accepts);
        held.into_iter().for_each(|held| _ = self.settle_hold(held, prompt, world, verdict));
        if let Some(rut) = self.rut.as_ref().filter(|rut| rut.stuck) {
            world.desk.settle(&question::stuck_topic(rut.aim), Settlement::Overtaken);
        }
    }

    /// Takes the person's words about a held step. Returns whether they were about it.
    pub(super) fn settle_hold(
        &mut self,
        held: Held,
        words: &str,
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) -> bool {
        let Held { cause, topic, label, hazard } = held;
        // Once the person has refused the step, a bare "yes" is about something else.
        if matches!(world.desk.permit(&topic), Permit::Refused(_)) {
            return false;
        }
        self.council.forget(cause);
        let Some(word) = held::word_in(words, &label) else { return false };
        hazard.iter().for_each(|hazard| self.consent.confine_to(hazard));
        let place = hazard.as_ref().map(Hazard::whereabouts).unwrap_or_default();
        let taken = match word {
            Word::Yes => {
                let how = hazard.as_ref().map_or(Settlement::GoAhead, |it| go_ahead(&topic, it));
                match &hazard {
                    Some(_) if how == Settlement::GoAhead => {}
                    Some(hazard) => self.consent.agree_to(Digest::of(&hazard.key)),
                    // An exception to a rule is for the call that broke it.
                    None => self.consent.agree_to(cause.and(&label)),
                }
                world.desk.settle(&topic, how);
                format!("Taken as leave to run `{label}`{place}.")
            }
            Word::YesIf => format!("That yes has a condition, so `{label}` is still held."),
            Word::No => {
                world.desk.settle(&topic, Settlement::Declined);
                format!("Taken as a refusal to run `{label}`{place}.")
            }
        };
        verdict.notice = Some(format!("{} {taken}", advice::MARK));
        true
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
            _ if matches!(kind, EventKind::SelfReport(_)) => false,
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
            self.end_stall(Settlement::Overtaken, world);
            self.rut = None;
        }
    }
}
