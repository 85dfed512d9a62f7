//! What the project's CI will say, and what it has said.

use sakshi_analysis::CompletedCall;
use sakshi_analysis::shipping::{Fate, Shipment, shipments};
use sakshi_checks::{CheckKind, Outcome};
use sakshi_ci::ProjectCheck;
use sakshi_text::{files, path, tail};

use crate::EvidenceScope;
use crate::changed::ChangedFile;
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
        // A linter that was given every changed file has said all that the whole run would say of them.
        let widened = |check: &RecordedCheck| {
            let is_given = |file: &ChangedFile| {
                check.selection.iter().any(|it| {
                    let given = path::resolve(&check.folder, it);
                    file.path == given || path::below(&file.path, &given).is_some()
                })
            };
            let is_whole = check.kind == CheckKind::Lint
                && self.edits(scope).filter(|it| files::is_program(&it.path)).all(is_given);
            let words = check
                .command()
                .split(' ')
                .filter(|word| !is_whole || !check.selection.iter().any(|it| it == word));
            Vec::from_iter(words).join(" ")
        };
        let commands = Vec::from_iter(
            self.checked(scope).filter(has_run).map(|it| (widened(it), within(&it.folder))),
        );
        let ran =
            Vec::from_iter(commands.iter().map(|(command, folder)| (command.as_str(), *folder)));
        let checks = self.project.checks.iter().zip(self.project.covered_by(&ran)).enumerate();
        let is_due = |(place, (_, is_covered)): &(usize, (_, bool))| {
            !is_covered && !changed.is_empty() && self.project.bears_on(*place, &changed)
        };
        checks.filter(is_due).map(|(_, (check, _))| check).collect()
    }

    /// Whether CI runs what this check has run, so that its failure will be CI's.
    pub fn is_run_by_ci(&self, check: &RecordedCheck, root: &str) -> bool {
        let covered = self
            .project
            .covered_by(&[(check.command(), path::below(&check.folder, root).unwrap_or_default())]);
        self.project.checks.iter().zip(covered).any(|(it, is_covered)| it.in_ci && is_covered)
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
        let (pushed_at, green_at) = self
            .deeds
            .get(scope.session)
            .map_or((0, 0), |it| (it.worked_at(Shipment::Push), it.green_at));
        // A numbered run or pull request may be someone else's, or older than one that was green.
        let is_ours = |it: &sakshi_ci::Fetched| {
            it.subject.is_none()
                || it.outcome != Outcome::Fail
                || ((pushed_at > 0 || scope.wishes.reports_failure) && green_at <= pushed_at)
        };
        let fetched = completed
            .parsed
            .each_command()
            .rev()
            .find_map(|it| sakshi_ci::fetched(it, output))
            .filter(is_ours);
        let pushes =
            shipments(completed).any(|(it, _, fate)| it == Shipment::Push && fate != Fate::Failed);
        if pushes || fetched.is_some() {
            self.checked.retain(|it| !it.is_fetched);
        }
        if fetched.as_ref().is_some_and(|it| it.outcome == Outcome::Pass) {
            let at = self.clock + 1;
            self.deeds.get_mut(scope.session).into_iter().for_each(|it| it.green_at = at);
        }
        if let Some(fetched) = fetched.filter(|it| it.outcome == Outcome::Fail) {
            self.clock += 1;
            let check = RecordedCheck::fetched(&fetched.failing, self.clock);
            self.checked.put(check.key(), check);
        }
    }
}
