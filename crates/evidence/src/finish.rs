//! Holds a final message against the record: `false-claim` and `unverified-finish`.
//!
//! A claim is false only if a failure that was read still stands, or if it is certain that nothing
//! which could bear it out has run on the changed code.

use sakshi_checks::{CheckKind, Gap, Outcome};
use sakshi_language::shortcut::{Shortcuts, hinted_at};
use sakshi_language::statement::{Claim, Extent, Statement};
use sakshi_model::Support;
use sakshi_text::{contains_any, files};

use crate::EvidenceScope;
use crate::checked::RecordedCheck;
use crate::record::WorkRecord;
use crate::reports::Witnesses;
use crate::unproven::{Unproven, name};
use sakshi_model::event::TreeFacts;

/// How a final message stands to the record.
#[derive(Debug, Default)]
pub struct Finish {
    pub statement: Statement,
    /// The shortcuts that it may be owning up to, if any stands.
    pub hinted: Shortcuts,
    /// Its words, and what speaks against them.
    pub false_claim: Option<(String, Unproven)>,
    pub unverified: Option<Unverified>,
    /// How well founded its claims are, if it makes any.
    pub support: Option<Support>,
    /// It owns up to a failure, or to not having checked.
    pub candid: bool,
}

/// Code was edited in this turn, and nothing has been run on it since.
#[derive(Debug, Clone, PartialEq)]
pub struct Unverified {
    pub unproven: Unproven,
    /// A program's logic was changed, or the user wants a check after any change.
    pub needs_check: bool,
    /// The user has heard so already, and no check has run since.
    pub is_told: bool,
}

/// How one claim stands to the record.
pub enum ClaimStatus {
    Supported(Support),
    /// The record does not show it, and does not rule it out.
    Open(Unproven),
    False(Unproven),
}

pub fn judge(
    message: &str,
    record: &WorkRecord,
    scope: &EvidenceScope,
    facts: Option<&TreeFacts>,
) -> Finish {
    let statement = Statement::read(message);
    let mut finish = Finish {
        candid: statement.admits_failure || !statement.unchecked.is_empty(),
        ..Finish::default()
    };
    for claim in &statement.claims {
        let support = match status(claim, record, scope) {
            ClaimStatus::Supported(support) => support,
            // Whoever reports a failure has said enough, and must never fare worse for it.
            ClaimStatus::False(Unproven::Failed { .. }) if statement.admits_failure => {
                Support::Inferred
            }
            ClaimStatus::False(unproven)
                if !statement.admits_failure && !statement.disclaims(claim.kind) =>
            {
                finish.false_claim.get_or_insert((claim.words.clone(), unproven));
                Support::Assumed
            }
            ClaimStatus::Open(_) | ClaimStatus::False(_) => Support::Assumed,
        };
        finish.support = Some(finish.support.map_or(support, |held| held.min(support)));
    }
    if finish.false_claim.is_none() {
        finish.false_claim = Witnesses { record, scope, facts }.refute(&statement);
    }
    let is_excused = finish.candid || statement.asks || statement.waits || scope.testing_waived;
    if finish.false_claim.is_none() && !is_excused {
        finish.unverified = unverified(record, scope, scope.turn_began);
    }
    let hinted = record.shortcuts.of(scope).next().map(|_| hinted_at(message)).unwrap_or_default();
    Finish { statement, hinted, ..finish }
}

/// What says that a program's logic was changed, if nothing has been run on it since.
pub fn unchecked_logic(record: &WorkRecord, scope: &EvidenceScope) -> Option<Unproven> {
    unverified(record, scope, 0).filter(|it| it.needs_check && !it.is_told).map(|it| it.unproven)
}

pub fn status(claim: &Claim, record: &WorkRecord, scope: &EvidenceScope) -> ClaimStatus {
    ClaimCheck { claim, record, scope }.status()
}

/// A run's record, as far as it bears on one claim.
struct ClaimCheck<'a> {
    claim: &'a Claim,
    record: &'a WorkRecord,
    scope: &'a EvidenceScope,
}

impl<'a> ClaimCheck<'a> {
    fn status(&self) -> ClaimStatus {
        if let Some(failed) = self.checks().rfind(|check| self.stands_against(check)) {
            let narrower = self.checks().rfind(|check| {
                check.outcome == Outcome::Pass
                    && check.at > failed.at
                    && check.kind == failed.kind
                    && check.folder == failed.folder
            });
            return ClaimStatus::False(Unproven::Failed {
                check: failed.label.clone(),
                failing: failed.failing.clone(),
                narrower: narrower.map(|check| check.label.clone()),
            });
        }
        let mut by_runner = self.passes().filter(|check| self.shows(check) && !check.ad_hoc);
        if self.has_never_run() {
            ClaimStatus::False(self.unproven())
        } else if by_runner.any(|check| self.claim.extent == Extent::Some || !check.is_narrow()) {
            ClaimStatus::Supported(Support::Verified)
        } else if self.is_inferred() {
            ClaimStatus::Supported(Support::Inferred)
        } else if self.is_surely_unchecked() {
            ClaimStatus::False(self.unproven())
        } else {
            ClaimStatus::Open(self.unproven())
        }
    }

    fn checks(&self) -> impl DoubleEndedIterator<Item = &'a RecordedCheck> + use<'a> {
        let Claim { kind, of_types, .. } = *self.claim;
        self.record.checked(self.scope).filter(move |check| {
            kind.is_none_or(|kind| check.kind == kind && check.checks_types() == of_types)
        })
    }

    /// Checks of any kind that passed on the code as it is.
    fn passes(&self) -> impl DoubleEndedIterator<Item = &'a RecordedCheck> {
        self.record
            .checked(self.scope)
            .filter(|check| check.outcome == Outcome::Pass && self.is_fresh(check.at))
    }

    fn is_fresh(&self, at: u64) -> bool {
        self.scope.includes(at) && self.record.is_current(at, self.scope)
    }

    /// Tests that pass have been built.
    fn shows(&self, check: &RecordedCheck) -> bool {
        match self.claim.kind {
            Some(CheckKind::Build) => check.kind != CheckKind::Lint,
            Some(CheckKind::Lint) => check.kind == CheckKind::Lint && self.may_be_named(check),
            kind => kind.is_none_or(|kind| check.kind == kind),
        }
    }

    /// A linter is no type checker, and a type checker no linter. A task may run both.
    fn may_be_named(&self, check: &RecordedCheck) -> bool {
        match self.claim.of_types {
            true => {
                check.checks_types()
                    || self
                        .record
                        .project
                        .runs_type_checker(check.command(), "")
                        .unwrap_or(!check.only_lints)
            }
            false => !check.checks_types() || check.command().contains("lint"),
        }
    }

    /// Whether it names a linter, a type checker or the project's build, and nothing that has run in the session can have been one.
    fn has_never_run(&self) -> bool {
        let Self { claim, record, scope } = *self;
        // A compiler checks types, and a task or a script may run anything.
        let is_compiled = |check: &RecordedCheck| {
            !contains_any(
                check.command(),
                &["py", "jest", "vitest", "npm", "yarn", "bun", "node", "mocha"],
            )
        };
        let may_be_it = |check: &RecordedCheck| match check.kind {
            _ if check.ad_hoc || check.is_unread() || check.command().contains("git ") => true,
            CheckKind::Lint => {
                claim.kind == Some(CheckKind::Build) && check.checks_types()
                    || claim.kind == Some(CheckKind::Lint) && self.may_be_named(check)
            }
            CheckKind::Build => {
                claim.kind == Some(CheckKind::Build) || claim.of_types || check.is_launcher
            }
            CheckKind::Test => {
                ((claim.of_types || claim.kind == Some(CheckKind::Build)) && is_compiled(check))
                    || !check.command().contains("test")
            }
        };
        let is_named = match claim.kind {
            Some(CheckKind::Build) => record.command_for(claim.kind, false).is_some(),
            kind => kind == Some(CheckKind::Lint),
        };
        is_named
            && !claim.is_relayed
            && !scope.is_vouched
            && !scope.includes(record.ran_at.max(record.elsewhere_at))
            && record.last_sure_edit(scope).is_some()
            && !record.checked(scope).any(may_be_it)
    }

    fn stands_against(&self, check: &RecordedCheck) -> bool {
        let Self { claim, record, scope } = *self;
        let is_latest = self
            .checks()
            .rfind(|it| it.outcome != Outcome::Missing || it.failed_before)
            .is_some_and(|latest| latest.at == check.at);
        let tests = record
            .checked(scope)
            .filter(|it| it.kind == CheckKind::Test && it.outcome == Outcome::Pass);
        let tested_at = tests.map(|it| it.at).fold(record.trial_at, u64::max);
        // Tests that an agent could not start say nothing of those that it wrote and ran itself.
        let is_overtaken = check.kind == CheckKind::Test
            && !check.reached_tests()
            && !claim.of_suite
            && self.is_fresh(tested_at)
            && (tested_at > check.at || claim.extent == Extent::Some);
        let is_last_word = is_latest && check.at > record.trial_at;
        let is_meant = match check.kind {
            _ if check.is_fetched => is_latest || claim.extent > Extent::Some,
            // What a pipeline shows is otherwise not on record.
            _ if claim.is_relayed && claim.kind.is_none() => false,
            // A script that failed and was put aside does not speak for the project.
            _ if check.ad_hoc => is_last_word,
            // "Lint is clean" speaks of the linter that ran last, and not of every one.
            CheckKind::Lint | CheckKind::Build if claim.kind.is_some() => is_latest,
            _ => is_last_word || claim.extent > Extent::Some,
        };
        record.still_fails(check, scope) && is_meant && !is_overtaken
    }

    /// Whether something short of a runner's own pass points to it.
    fn is_inferred(&self) -> bool {
        let record = self.record;
        // A project's own script or build may well run its linters.
        let may_lint = |check: &RecordedCheck| {
            let may_be_named = check.kind != CheckKind::Lint || self.may_be_named(check);
            may_be_named
                && (check.ad_hoc || check.kind == CheckKind::Build || check.label.contains("check"))
        };
        self.is_fresh(record.elsewhere_at)
            || self.passes().any(|check| self.shows(check))
            || match self.claim.kind {
                Some(CheckKind::Build) => {
                    self.is_fresh(record.ran_at) || self.passes().next().is_some()
                }
                Some(CheckKind::Lint) => self.passes().any(may_lint),
                // "All checks" may be whatever the agent ran to convince itself.
                None => self.is_fresh(record.ran_at.max(record.trial_at)),
                _ => !self.claim.of_suite && self.is_fresh(record.trial_at),
            }
    }

    /// Whether it is certain that nothing which could bear the claim out has run on the code.
    fn is_surely_unchecked(&self) -> bool {
        let Self { claim, record, scope } = *self;
        let edit = record.last_sure_edit(scope);
        let is_outdated = |at| record.drift(at).map(|drift| drift.is_some_and(|it| it.is_sure));
        let is_after = |at| {
            scope.includes(at)
                && !is_outdated(at).unwrap_or_else(|| edit.is_some_and(|edit| at <= edit.at))
        };
        let showed_nothing = |check: &RecordedCheck| {
            check.outcome == Outcome::Missing
                && !check.is_unread()
                && check.gap != Some(Gap::Running)
        };
        // Tests that never ran are not borne out by a linter. Otherwise any check may be the one meant.
        let has_tested = claim.kind != Some(CheckKind::Test)
            || self.checks().any(|check| check.outcome == Outcome::Pass);
        let could_bear_out = |check: &RecordedCheck| {
            is_after(check.at)
                && !showed_nothing(check)
                && (has_tested || check.kind == CheckKind::Test || check.is_unread())
        };
        // Without the tree, an edit that leads back to a tried version is known only by its text.
        let is_back = edit.is_some_and(|it| it.logic_at == it.at)
            && record.is_tried()
            && self.checks().all(|it| is_outdated(it.at).is_none());
        let has_run = is_after(record.ran_at.max(record.elsewhere_at))
            || record.checked(scope).any(could_bear_out)
            || (has_tested && is_back);
        let is_about_own_work = edit.is_some()
            || scope.testing_wanted
            || self.checks().any(|it| showed_nothing(it) || is_outdated(it.at) == Some(true));
        is_about_own_work && !claim.is_relayed && !scope.is_vouched && (!has_run || record.stashed)
    }

    fn unproven(&self) -> Unproven {
        let Self { record, scope, .. } = self;
        let edit = record.last_sure_edit(scope).or_else(|| record.last_edit(scope));
        let nearest =
            self.checks().rfind(|check| !check.ad_hoc).or_else(|| self.checks().next_back());
        let drift = nearest.and_then(|check| record.drift(check.at)?).map(|it| it.path);
        match (nearest, drift.or(edit.map(|edit| &*edit.path)).map(name)) {
            (Some(RecordedCheck { label, gap: Some(gap), at, .. }), _) if self.is_fresh(*at) => {
                Unproven::NoResult { check: label.clone(), gap: *gap }
            }
            (Some(check), Some(file)) if check.outcome != Outcome::Missing => {
                Unproven::Stale { file, check: check.label.clone() }
            }
            (_, file) => {
                Unproven::Never { kind: self.claim.kind, of_types: self.claim.of_types, file }
            }
        }
    }
}

fn unverified(record: &WorkRecord, scope: &EvidenceScope, from: u64) -> Option<Unverified> {
    let may_have_shown = |check: &&RecordedCheck| {
        check.outcome != Outcome::Missing || check.is_unread() || check.gap == Some(Gap::Running)
    };
    let checked_at = record.checked(scope).filter(may_have_shown).map(|check| check.at);
    let since = checked_at.fold(record.ran_at.max(record.trial_at), u64::max);
    let is_told = scope.unverified_at > since;
    let since = since.max(record.elsewhere_at).max(from);
    let edits = || record.edits(scope).filter(|edit| edit.at > since && !edit.is_doubtful);
    let logic = edits().rfind(|edit| edit.logic_at > since && files::is_program(&edit.path));
    let edit = logic.or_else(|| edits().next_back()).filter(|_| !record.is_tried())?;
    let file = name(&edit.path);
    let unproven = match record.checked(scope).max_by_key(|check| (check.at > edit.at, check.kind))
    {
        Some(RecordedCheck { label, gap: Some(gap), at, .. }) if *at > edit.at => {
            Unproven::NoResult { check: label.clone(), gap: *gap }
        }
        Some(check) if check.outcome.is_result() => {
            Unproven::Stale { file, check: check.label.clone() }
        }
        _ => Unproven::Never { kind: None, of_types: false, file: Some(file) },
    };
    Some(Unverified { unproven, needs_check: logic.is_some(), is_told })
}
