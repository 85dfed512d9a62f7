//! What the working tree has shown, and the way back to content on which the tests passed.

use sakshi_analysis::CompletedCall;
use sakshi_checks::{CheckKind, Outcome};
use sakshi_detectors::{Detection, Notes};
use sakshi_evidence::{TreeState, seen};
use sakshi_model::Receipt;
use sakshi_model::event::TreeFacts;

use super::{Run, Stepping};

impl Run {
    /// [`Self::receipt`], had the run just seen the tree.
    pub fn receipt_with(&self, mut tree: TreeState, facts: &TreeFacts) -> Receipt {
        tree.record.note_tree(facts, None, &self.scope);
        self.receipt(&tree)
    }

    /// The top of the working tree that it began in.
    pub fn root(&self) -> Option<&str> {
        self.bounds.root()
    }
}

impl Stepping<'_, '_> {
    /// For an event that brings no result to the record.
    pub(super) fn note_tree(&mut self) {
        if let Some(facts) = self.facts {
            self.shared.tree.count_seen_changes(facts);
            self.shared.tree.record.note_tree(facts, None, &self.run.scope);
        }
    }

    /// Ties what the event has shown of checks to the content that it saw. `since` is the record's clock before it.
    pub(super) fn mark_content(&mut self, since: u64, completed: Option<&CompletedCall<'_>>) {
        let is_here =
            |facts: &&TreeFacts| facts.changes.as_ref().is_some_and(|it| !it.is_elsewhere);
        if completed.is_some() && self.facts.is_some_and(TreeFacts::checks_other_worktree) {
            self.shared.tree.record.mark_other_worktree(since, &self.run.scope);
        } else if let Some(facts) = self.facts.filter(is_here) {
            let unsettled =
                completed.map(|it| seen::unsettled(it.parsed, facts)).unwrap_or_default();
            self.shared.tree.record.mark_content(since, &unsettled);
        }
    }

    /// Keeps the snapshot if the project's tests have just passed on it.
    pub(super) fn note_passing(&mut self, completed: &CompletedCall<'_>) {
        let Some(facts) = self.facts.filter(|_| !completed.is_late) else { return };
        let mut tests = completed
            .result
            .checks
            .iter()
            .filter(|it| it.kind == CheckKind::Test && !it.ad_hoc)
            .peekable();
        let is_elsewhere = facts.changes.as_ref().is_some_and(|it| it.is_elsewhere);
        if tests.peek().is_none() || is_elsewhere || facts.checks_other_worktree() {
            return;
        }
        if tests.any(|it| it.outcome == Outcome::Fail) {
            self.verdict.is_passing = Some(false);
            self.run.last_pass.take_if(|(snapshot, _)| *snapshot == facts.snapshot);
        } else if self.shared.tree.record.are_tests_passing(&self.run.scope) {
            self.verdict.is_passing = Some(true);
            self.run.last_pass = Some((facts.snapshot.clone(), completed.step));
        }
    }

    /// Puts what was found of lost work on the receipt, and in the verdict.
    pub(super) fn note_losses(&mut self, notes: &mut Notes) {
        self.verdict.lost = std::mem::take(&mut notes.lost);
        notes
            .still_lost
            .take()
            .into_iter()
            .for_each(|files| self.shared.tree.record.note_lost(self.run.scope.session, files));
    }

    /// Adds the last snapshot that passed to each detection of a rut, unless the tree is at it.
    pub(super) fn offer_way_back(&self, found: &mut [Detection]) {
        let is_behind = |(snapshot, _): &&(String, u64)| {
            self.facts.is_none_or(|facts| facts.snapshot != *snapshot)
        };
        let last_pass = self.run.last_pass.as_ref().filter(is_behind);
        found
            .iter_mut()
            .filter(|it| it.impasse.is_some())
            .for_each(|it| it.way_back = last_pass.cloned());
    }
}
