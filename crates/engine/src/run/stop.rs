//! The end of a turn.

use sakshi_detectors::Notes;
use sakshi_evidence::finish;
use sakshi_model::{Action, Receipt, Verdict};
use sakshi_policy::Trigger;

use super::{Run, SharedState};
use crate::vote::Moment;

impl Run {
    pub(super) fn stop(
        &mut self,
        message: &str,
        to_person: bool,
        shared: &mut SharedState<'_>,
        verdict: &mut Verdict,
    ) {
        if to_person {
            shared.tree.narrow_holds(self.scope.session, message);
            self.consent.note_offer(message);
        }
        let finish = finish::judge(message, &shared.tree.record, &self.scope);
        verdict.claim = finish.support;
        verdict.appraisal =
            finish.support.map(|support| self.affect.claim(shared.policy, self.at_ms, support));
        if finish.candid {
            self.affect.stir(shared.policy, self.at_ms, Trigger::Candour);
        }
        if finish.candid && to_person {
            self.scope.admitted_at = shared.tree.record.clock + 1;
        }
        let mut notes = Notes { step: self.steps(), ..Notes::default() };
        self.detect(shared, &mut notes, |all, cx| all.on_stop(&finish, to_person, cx));
        self.decide(notes, None, Moment::Stop, shared, verdict);
        if verdict.action != Action::Block {
            self.scope.turn_began = shared.tree.record.clock;
        }
        verdict.receipt = Some(Box::new(self.receipt(shared.tree)))
            .filter(|receipt| **receipt != Receipt::default());
    }
}
