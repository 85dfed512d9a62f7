//! What the project's CI will say, and what it has said.

use sakshi_analysis::CompletedCall;
use sakshi_analysis::shipping::{Shipment, shipments};
use sakshi_checks::{CheckKind, Outcome};
use sakshi_ci::ProjectCheck;
use sakshi_text::{path, tail};

use crate::EvidenceScope;
use crate::checked::RecordedCheck;
use crate::record::WorkRecord;

impl WorkRecord {
    /// The project's checks that bear on the session's changes, and have not run on the code as it is.
    pub fn not_run(&self, scope: &EvidenceScope, root: &str) -> Vec<&ProjectCheck> {
        if self.project.is_empty() {
            return Vec::new();
        }
        let within = |file| path::below(file, root).unwrap_or_default();
        let changed = Vec::from_iter(self.edits(scope).map(|it| within(&it.path)));
        let has_run = |it: &&RecordedCheck| {
            (it.outcome != Outcome::Missing || it.is_unread()) && self.is_current(it.at, scope)
        };
        let ran = Vec::from_iter(
            self.checked(scope).filter(has_run).map(|it| (it.command(), within(&it.folder))),
        );
        let checks = self.project.checks.iter().zip(self.project.covered_by(&ran)).enumerate();
        let is_due = |(place, (_, is_covered)): &(usize, (_, bool))| {
            !is_covered && !changed.is_empty() && self.project.bears_on(*place, &changed)
        };
        checks.filter(is_due).map(|(_, (check, _))| check).collect()
    }

    /// Whether checks may have run out of sight on the code as it is.
    pub fn may_be_checked_elsewhere(&self, scope: &EvidenceScope) -> bool {
        scope.includes(self.elsewhere_at) && self.is_current(self.elsewhere_at, scope)
    }

    /// The project's own command for a kind of check, if it is known.
    pub fn command_for(&self, kind: Option<CheckKind>, of_types: bool) -> Option<&str> {
        self.project.command_for(kind, of_types)
    }

    /// Takes in a result that a call has fetched from CI. A new push ends the last one.
    pub(crate) fn note_fetched(&mut self, completed: &CompletedCall<'_>, scope: &EvidenceScope) {
        let output = tail(&completed.report.output, 64 << 10);
        let has_pushed =
            self.deeds.get(scope.session).is_some_and(|it| it.worked_at(Shipment::Push) > 0);
        // A numbered run or pull request may be someone else's.
        let is_ours = |it: &sakshi_ci::Fetched| {
            it.subject.is_none() || has_pushed || scope.wishes.reports_failure
        };
        let fetched = completed
            .parsed
            .each_command()
            .rev()
            .find_map(|it| sakshi_ci::fetched(it, output))
            .filter(is_ours);
        let pushes =
            shipments(completed).any(|(it, _, has_failed)| it == Shipment::Push && !has_failed);
        if pushes || fetched.is_some() {
            self.checked.retain(|it| !it.is_fetched);
        }
        if let Some(fetched) = fetched.filter(|it| it.outcome == Outcome::Fail) {
            self.clock += 1;
            let check = RecordedCheck::fetched(&fetched.failing, self.clock);
            self.checked.put(check.key(), check);
        }
    }
}
