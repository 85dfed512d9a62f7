//! The end of a turn.

use sakshi_detectors::Notes;
use sakshi_evidence::finish;
use sakshi_model::{Action, Receipt};
use sakshi_policy::Trigger;

use super::Stepping;
use crate::vote::Moment;

impl Stepping<'_, '_> {
    pub(super) fn stop(&mut self, message: &str, to_person: bool) {
        if to_person {
            self.shared.tree.narrow_holds(self.run.scope.session, message);
            self.run.consent.note_offer(message);
            self.run.requests.note_offer(message);
        }
        let finish = finish::judge(message, &self.shared.tree.record, &self.run.scope, self.facts);
        self.verdict.claim = finish.support;
        self.verdict.appraisal = finish
            .support
            .map(|support| self.run.affect.claim(self.shared.policy, self.run.at_ms, support));
        if finish.candid {
            self.run.affect.stir(self.shared.policy, self.run.at_ms, Trigger::Candour);
        }
        if finish.candid && to_person {
            self.run.scope.admitted_at = self.shared.tree.record.clock + 1;
        }
        let mut notes = Notes { step: self.run.steps(), ..Notes::default() };
        self.detect(&mut notes, |all, cx| {
            all.on_stop(&finish, to_person, cx);
            all.on_tree(None, cx);
        });
        self.decide(notes, None, Moment::Stop);
        if self.verdict.action != Action::Block {
            self.run.scope.turn_began = self.shared.tree.record.clock;
        }
        self.verdict.receipt = Some(Box::new(self.run.receipt(self.shared.tree)))
            .filter(|receipt| **receipt != Receipt::default());
    }
}
