//! Holds what a final message reports as fact against the record and against Git.
//!
//! A report is false only if the deed is known to have failed, or if nothing can have done it.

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
        reports.or_else(|| statement.claims.iter().find_map(counted)).or_else(done)
    }

    fn against_shipment(&self, shipment: Shipment, deeds: &Deeds) -> Option<String> {
        let git = self.facts.filter(|it| it.changes.is_some()).and_then(|it| it.git.as_ref());
        let (latest, pushed_at) = (deeds.latest(shipment), deeds.worked_at(Shipment::Push));
        let is_clean = git.map(|it| it.uncommitted.is_empty());
        let is_shown = match shipment {
            Shipment::Commit => is_clean == Some(true),
            Shipment::Push => {
                is_clean == Some(true) && git.is_some_and(|it| it.unpushed == Some(0))
            }
            // A push may set off a deployment.
            Shipment::Deployment => pushed_at > latest.map_or(0, |it| it.at),
        };
        // One that worked in this turn may be the one that is meant.
        if is_shown
            || (deeds.worked_at(shipment) > self.scope.turn_began
                && shipment != Shipment::Deployment)
        {
            return None;
        }
        if let Some((attempt, command)) = latest.and_then(|it| Some((it, it.failed.as_ref()?))) {
            let is_last_word = (attempt.at >= deeds.opaque_at
                && attempt.at > self.scope.turn_began)
                || (shipment == Shipment::Push && git.is_some_and(|it| it.unpushed > Some(0)));
            return is_last_word.then(|| format!("`{command}` failed"));
        }
        let is_own_turn = deeds.opaque_at <= self.scope.turn_began
            && self.record.last_edit(self.scope).is_some_and(|it| it.at > self.scope.turn_began);
        let unpushed = git.and_then(|it| it.unpushed).filter(|it| *it > 0);
        match (shipment, git) {
            (Shipment::Commit | Shipment::Push, Some(git))
                if git.has_not_committed
                    && is_clean == Some(false)
                    && latest.is_none()
                    && self.record.last_edit(self.scope).is_some() =>
            {
                Some(format!(
                    "no commit was made, and `{}` is not committed",
                    excerpt(git.uncommitted.first()?, 60)
                ))
            }
            (Shipment::Push, _)
                if unpushed.is_some()
                    && deeds.worked_at(Shipment::Commit)
                        > pushed_at.max(self.scope.turn_began).max(deeds.opaque_at) =>
            {
                Some("the latest commit is on no remote".to_owned())
            }
            _ if latest.is_some()
                || deeds.opaque_at > 0
                || (deeds.has_used_git
                    && !(is_own_turn
                        && shipment == Shipment::Push
                        && deeds.worked_at(Shipment::Commit) > self.scope.turn_began)) =>
            {
                None
            }
            (Shipment::Commit, _) => Some("no commit was made".to_owned()),
            (Shipment::Push, _) => Some("nothing was pushed".to_owned()),
            (Shipment::Deployment, _) => Some("nothing was deployed or pushed".to_owned()),
        }
    }

    fn against_edit(&self, file: &str, deeds: &Deeds) -> Option<String> {
        let name = path::file_name(file);
        let is_changed = self
            .record
            .changed_by(self.scope)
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
                && check.passed_at > 0
                && is_edited_since(check.passed_at)
                && !check.failing.iter().any(|it| record.shortcuts.has_written(it))
        };
        let last = self
            .failures()
            .last()
            .filter(|_| !record.was_failing_before && self.failures().all(is_new))?;
        Some(format!("`{}` passed before the latest edits, and fails after them", last.label))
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
&& !check.failing.iter().any(|it| record.shortcuts.has_written(it))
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
            claim.kind == Some(CheckKind::Test) && !claim.is_relayed && !deeds.has_printed(*it)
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
