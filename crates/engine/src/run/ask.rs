//! The loop's side of a question: filing it, holding a step for it, and passing on the answer.

use sakshi_analysis::ParsedCall;
use sakshi_budget::Status;
use sakshi_detectors::Detection;
use sakshi_hazards::Hazard;
use sakshi_hazards::held::HeldCall;
use sakshi_language::assent::{self, Assent};
use sakshi_model::event::{Call, EventKind};
use sakshi_model::question::key::stuck_topic;
use sakshi_model::question::{Permit, Settlement};
use sakshi_model::{Action, AskRef};
use sakshi_policy::Mode;
use sakshi_text::Digest;

use super::Stepping;
use crate::questions::{self, QuestionContext};
use crate::wording;

impl Stepping<'_, '_> {
    /// Takes the detection that the parliament wants to ask about through the budget.
    pub(super) fn ask(&mut self, detection: &Detection, (call, parsed): (&Call, &ParsedCall)) {
        if detection.hazard.is_some() && self.verdict.action != Action::Ask {
            return;
        }
        let root = self.run.bounds.root().unwrap_or_default();
        let (policy, mind, goal, at) =
            (self.shared.policy, &self.run.affect.mind, self.run.goal(), self.run.now());
        let Some(mut question) = questions::frame(
            detection,
            &QuestionContext { policy, mind, goal, call, parsed, root, at },
        ) else {
            return;
        };
        // The id is derived and not random, so that a replay gets the same one.
        let name = self.run.scope.session.and(&question.key).and_count(self.run.steps());
        question.ask.id = format!("a{:06x}", name.low_bits(24)).into();
        question.debate = self.verdict.reasons.as_ref().and_then(|reasons| reasons.debate.clone());
        if let Some(hazard) = &detection.hazard {
            // Another spelling of the step that is being asked about is no new question.
            if let Permit::Pending(key) = self.shared.questions.permit(&question.key) {
                (question.key, question.topic) = (key.clone(), key);
            }
            let step = HeldCall {
                cause: detection.cause,
                topic: question.topic.clone(),
                label: hazard.label.clone(),
                hazard: Some(hazard.clone()),
                asked_in: None,
            };
            self.shared.tree.hold(self.run.scope.session, step);
        }
        let filed = self.shared.questions.file(&question);
        self.verdict.message = Some(wording::asked(detection, &filed));
        if filed.is_admitted && filed.is_new {
            self.verdict.notice = Some(wording::ask_notice(&question, &filed.id));
        }
        let status = if filed.is_admitted { Status::Escalated } else { Status::Denied };
        self.verdict.ask = Some(AskRef { id: filed.id, status });
    }

    /// What a person types to the agent settles what it was waiting for.
    pub(super) fn settle_by_prompt(&mut self, prompt: &str) {
        let held = self.shared.tree.release(self.run.scope.session);
        // A yes to a held step approves that one command, and nothing else in the offer.
        let offered = self.run.consent.offered();
        let accepts = held.is_none()
            && assent::assent_after(assent::language_of(&offered), prompt, &offered)
                == Some(Assent::Yes);
        self.run.consent.note_prompt(prompt, accepts);
        held.into_iter().for_each(|held| _ = self.settle_hold(held, prompt));
        if let Some(rut) = self.run.rut.as_ref().filter(|rut| rut.stuck) {
            self.shared.questions.settle(&stuck_topic(rut.aim), Settlement::Overtaken);
        }
    }

    /// Takes the person's words about a held step. Returns whether they were about it.
    pub(super) fn settle_hold(&mut self, held: HeldCall, words: &str) -> bool {
        let HeldCall { cause, topic, label, hazard, asked_in } = held;
        // Once the person has refused the step, a bare "yes" is about something else.
        if matches!(self.shared.questions.permit(&topic), Permit::Refused(_)) {
            return false;
        }
        self.run.votes.forget(cause);
        let word = assent::assent_after(asked_in.as_deref(), words, &label);
        let Some(word) = word else { return false };
        hazard.iter().for_each(|hazard| self.run.consent.confine_to(hazard));
        let place = hazard.as_ref().map(Hazard::whereabouts).unwrap_or_default();
        let taken = match word {
            Assent::Yes => {
                let how = hazard.as_ref().map_or(Settlement::GoAhead, |it| it.go_ahead(&topic));
                match &hazard {
                    Some(_) if how == Settlement::GoAhead => {}
                    Some(hazard) => self.run.consent.agree_to(Digest::of(&hazard.key)),
                    // An exception to a rule is for the call that broke it.
                    None => self.run.consent.agree_to(cause.and(&label)),
                }
                self.shared.questions.settle(&topic, how);
                format!("Taken as leave to run `{label}`{place}.")
            }
            Assent::YesIf => format!("That yes has a condition, so `{label}` is still held."),
            Assent::No => {
                self.shared.questions.settle(&topic, Settlement::Declined);
                format!("Taken as a refusal to run `{label}`{place}.")
            }
        };
        self.verdict.notice = Some(format!("{} {taken}", sakshi_model::MARK));
        true
    }

    /// An answer takes the first event on which nothing else is said. At a stop it resumes the work.
    pub(super) fn pass_on_answer(&mut self, kind: &EventKind, is_main: bool) {
        let stops = matches!(kind, EventKind::Stop(_));
        let is_heard = match self.shared.policy.mode {
            _ if matches!(kind, EventKind::SelfReport(_)) => false,
            Mode::Watch => false,
            Mode::Advise => !stops,
            Mode::Guide => true,
        };
        let is_starting = is_main && self.run.steps() <= 1;
        if is_heard
            && self.verdict.message.is_none()
            && let Some(answer) = self.shared.questions.take_answer(is_starting)
        {
            self.verdict.action = if stops { Action::Block } else { Action::Advise };
            self.verdict.message = Some(wording::answered(&answer));
            self.verdict.answer = Some(answer.id);
            self.take_guidance(false);
        }
    }
}
