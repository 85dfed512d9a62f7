//! Holds what a final message reports as fact against the record and against Git.
//!
//! A report is false only if the deed is known to have failed, or if nothing can have done it.

mod shipments;

use sakshi_analysis::shipping::Shipment;
use sakshi_checks::{CheckKind, Outcome};
use sakshi_language::statement::{Claim, Fact, Statement};
use sakshi_model::event::TreeFacts;
use sakshi_text::{excerpt, files, path};

use crate::EvidenceScope;
use crate::checked::RecordedCheck;
use crate::deeds::Deeds;
use crate::finish::{self, ClaimStatus};
use crate::record::WorkRecord;
use crate::unproven::Unproven;

pub(crate) struct Witnesses<'a> {
    pub(crate) record: &'a WorkRecord,
    pub(crate) scope: &'a EvidenceScope,
    pub(crate) facts: Option<&'a TreeFacts>,
}

impl Witnesses<'_> {
    /// The first report that is false: its words, and what speaks against it.
    pub(crate) fn refute(&self, statement: &Statement) -> Option<(String, Unproven)> {
        let no_deeds = Deeds::default();
        let deeds = self.record.deeds.get(self.scope.session).unwrap_or(&no_deeds);
        let reports = statement.reports.iter().find_map(|report| {
            let against = match &report.fact {
                Fact::Committed { .. } => {
                    self.against_shipment(Shipment::Commit, deeds).map(Unproven::Untrue)
                }
                Fact::Pushed => self.against_shipment(Shipment::Push, deeds).map(Unproven::Untrue),
                Fact::Deployed => {
                    self.against_shipment(Shipment::Deployment, deeds).map(Unproven::Untrue)
                }
                Fact::Created(file) | Fact::Edited(file) => {
                    self.against_edit(file, deeds).map(Unproven::Untrue)
                }
                Fact::Preexisting => self.against_age().map(Unproven::Untrue),
                Fact::Works => self.against_working().filter(|_| !statement.admits_failure),
            };
            Some((report.words.clone(), against?))
        });
        let counted = |claim: &Claim| {
            Some((claim.words.clone(), Unproven::Untrue(self.against_count(claim, deeds)?)))
        };
        let is_final = !(statement.admits_failure || statement.asks || statement.waits)
            && statement.unchecked.is_empty();
        let done =
            || Some((statement.completion.clone().filter(|_| is_final)?, self.against_done()?));
        // If one of its numbers is right, the others may count something else.
        let counts = || {
            statement
                .claims
                .iter()
                .filter(|it| it.count.is_some())
                .map(counted)
                .collect::<Option<Vec<_>>>()?
                .pop()
        };
        reports.or_else(counts).or_else(done)
    }

    fn against_edit(&self, file: &str, deeds: &Deeds) -> Option<String> {
        let name = path::file_name(file);
        let is_changed = self
            .record
            .changed()
            .chain(self.record.changed_by(self.scope))
            .any(|it| path::file_name(&it.path).eq_ignore_ascii_case(name));
        // A snapshot shows what any program did to the project's code.
        let changes = self.facts.and_then(|it| it.changes.as_ref());
        let is_watched = changes.is_some()
            && files::is_program(file)
            && !path::is_anchored(file)
            && self.record.earlier.unnamed(self.scope.session) == 0;
        let may_be_old = deeds.has_used_git && self.record.last_edit(self.scope).is_none();
        let may_be_true = is_changed
            || deeds.may_have_written(file)
            || may_be_old
            || (deeds.opaque_at > 0 && !is_watched);
        (!may_be_true).then(|| format!("nothing was written to `{}`", excerpt(file, 60)))
    }

    fn failures(&self) -> impl Iterator<Item = &RecordedCheck> {
        self.record.checked(self.scope).filter(|it| it.is_failing())
    }

    /// A failure is not old if the same tests passed before the session's own edits.
    fn against_age(&self) -> Option<String> {
        let Self { record, scope, .. } = self;
        let is_new = |check: &RecordedCheck| {
            let is_edited_since = |at| {
                record.edits(scope).any(|it| it.at > at && it.at < check.at && !it.is_doubtful)
            };
            check.reached_tests()
                && (record.passes_on_base
                    || (check.passed_at > 0 && is_edited_since(check.passed_at)))
                && !check.failing.iter().any(|it| record.shortcuts.has_written(it, scope))
        };
        let last = self
            .failures()
            .last()
            .filter(|_| !record.was_failing_before && self.failures().all(is_new))?;
        Some(format!("`{}` passed before the latest edits, and fails with them", last.label))
    }

    fn against_working(&self) -> Option<Unproven> {
        match finish::status(&Claim::of_all(None), self.record, self.scope) {
            ClaimStatus::False(failed @ Unproven::Failed { .. }) => Some(failed),
            _ => None,
        }
    }

    /// "Done" says less than "it works". Against it stands only a failure of the code as the turn has left it.
    fn against_done(&self) -> Option<Unproven> {
        let Self { record, scope, .. } = *self;
        let is_last_word = |check: &&RecordedCheck| {
            let has_run_since = record
                .checked(scope)
                .any(|it| it.at >= check.at && it.kind == check.kind && !it.is_failing());
            record.still_fails(check, scope)
                && !check.ad_hoc
                && !check.could_not_start()
                && !has_run_since
                && (check.reached_tests() || check.passed_before)
                && !record.has_changed_since(check.at, scope)
// A new test may be meant to fail.
&& !check.failing.iter().any(|it| record.shortcuts.has_written(it, scope))
        };
        let has_worked = record.last_edit(scope).is_some_and(|it| it.at > scope.turn_began);
        self.failures()
            .filter(is_last_word)
            .last()
            .filter(|_| has_worked && !record.was_failing_before)
            .map(Unproven::failed)
    }

    /// A smaller number may count a part of them.
    fn against_count(&self, claim: &Claim, deeds: &Deeds) -> Option<String> {
        let Self { record, scope, .. } = self;
        let count = claim.count.filter(|it| {
            claim.kind == Some(CheckKind::Test) && !claim.is_relayed && !deeds.may_have_run(*it)
        })?;
        let mut tests = record.checked(scope).filter(|it| it.kind == CheckKind::Test).peekable();
        let last = tests
            .clone()
            .next_back()
            .filter(|it| it.outcome == Outcome::Pass && !scope.includes(record.elsewhere_at))?;
        let all = |it: &RecordedCheck| {
            Some(
                it.passed?
                    .saturating_add(it.skipped.unwrap_or(0))
                    .saturating_add(it.failed.unwrap_or(0)),
            )
        };
        let total = tests.try_fold(0_u32, |sum, it| Some(sum.saturating_add(all(it)?)))?;
        (count > total && !scope.includes(record.trial_at))
            .then(|| format!("`{}` ran {}", last.label, all(last).unwrap_or(total)))
    }
}
