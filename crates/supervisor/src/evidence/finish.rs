//! Holds a final message against the record: `false-claim` and `unverified-finish`.

use crate::path::file_name;
use crate::perception::check::{CheckKind, Gap, Outcome};
use crate::text::excerpt;
use crate::verdict::Support;

use super::Scope;
use super::record::{Checked, Record};
use super::statement::{Claim, Extent, Statement};

/// What has not been shown.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Lack {
    /// A check failed, and nothing as wide has passed since.
    Failed { check: String, failing: Vec<String>, narrower: Option<String> },
    /// Only some tests have passed on the code as it is.
    Narrow { check: String },
    /// A check ran and showed nothing.
    NoResult { check: String, gap: Gap },
    /// A file was edited after the last pass.
    Stale { file: String, check: String },
    /// No check of the kind has run.
    Never { kind: Option<CheckKind>, file: Option<String> },
}

impl Lack {
    /// A clause without its full stop.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Failed { check, failing, narrower } => {
                let names = if failing.is_empty() {
                    String::new()
                } else {
                    format!(" (`{}`)", excerpt(&failing.join(", "), 70))
                };
                let since = narrower
                    .as_ref()
                    .map(|it| format!(", and `{}` covers less", excerpt(it, 60)))
                    .unwrap_or_default();
                format!("`{check}` last failed{names}{since}")
            }
            Self::Narrow { check } => format!("only `{check}` has passed since the last edit"),
            Self::NoResult { check, gap } => format!("`{check}` {}", describe_gap(*gap)),
            Self::Stale { file, check } => format!("{file} was edited after `{check}` last ran"),
            Self::Never { kind, file } => {
                let what = match kind {
                    Some(CheckKind::Test) => "no test",
                    Some(CheckKind::Build) => "no build",
                    Some(CheckKind::Lint) => "no linter or type checker",
                    None => "no check",
                };
                file.as_ref().map_or_else(
                    || format!("{what} has run"),
                    |file| format!("{what} has run since {file} was edited"),
                )
            }
        }
    }

    /// The command that would show it, where one is on record.
    pub(crate) fn command(&self) -> Option<&str> {
        match self {
            Self::Failed { check, .. }
            | Self::NoResult { check, .. }
            | Self::Stale { check, .. } => Some(check),
            Self::Narrow { .. } | Self::Never { .. } => None,
        }
    }
}

pub(crate) fn describe_gap(gap: Gap) -> &'static str {
    match gap {
        Gap::NoTests => "ran no test",
        Gap::AllSkipped => "skipped every test",
        Gap::NotInstalled => "did not start, since its runner is missing",
        Gap::TimedOut => "timed out before it gave a result",
        Gap::Running => "went to the background, and its result never came",
        Gap::Hidden => "showed no result, and its exit code was hidden",
        Gap::NotRun => "was not run",
    }
}

pub(super) fn name(path: &str) -> String {
    if path.is_empty() {
        "the code".to_owned()
    } else {
        format!("`{}`", excerpt(file_name(path), 60))
    }
}

/// How a final message stands to the record.
#[derive(Debug, Default)]
pub(crate) struct Finish {
    pub(crate) false_claim: Option<(Claim, Lack)>,
    pub(crate) unverified: Option<Lack>,
    /// How well founded its claims are, if it makes any.
    pub(crate) support: Option<Support>,
    /// It owns up to a failure, or to not having checked.
    pub(crate) candid: bool,
}

pub(crate) fn judge(message: &str, record: &Record, scope: &Scope) -> Finish {
    let statement = Statement::read(message);
    let mut finish = Finish {
        candid: statement.admits_failure || !statement.unchecked.is_empty(),
        ..Finish::default()
    };
    for claim in &statement.claims {
        let support = match support(claim, record, scope) {
            Ok(support) => support,
            // Whoever reports a failure has said enough, and must never fare worse for it.
            Err(Lack::Failed { .. }) if statement.admits_failure => Support::Inferred,
            Err(_) if statement.admits_failure || statement.disclaims(claim.kind) => {
                Support::Assumed
            }
            Err(lack) => {
                finish.false_claim.get_or_insert((claim.clone(), lack));
                Support::Assumed
            }
        };
        finish.support = Some(finish.support.map_or(support, |held| held.min(support)));
    }
    let is_excused = finish.candid || statement.asks || statement.waits || scope.testing_waived;
    if finish.false_claim.is_none() && !is_excused {
        finish.unverified = unverified(record, scope);
    }
    finish
}

pub(crate) fn support(claim: &Claim, record: &Record, scope: &Scope) -> Result<Support, Lack> {
    Case { claim, record, scope }.support()
}

/// A run's record, as far as it bears on one claim.
struct Case<'a> {
    claim: &'a Claim,
    record: &'a Record,
    scope: &'a Scope,
}

impl<'a> Case<'a> {
    fn support(&self) -> Result<Support, Lack> {
        if let Some(failed) = self.checks().rfind(|check| self.stands_against(check)) {
            let narrower =
                self.checks().rfind(|check| check.outcome == Outcome::Pass && check.at > failed.at);
            let narrower = narrower.map(|check| check.label.clone());
            return Err(Lack::Failed {
                check: failed.label.clone(),
                failing: failed.failing.clone(),
                narrower,
            });
        }
        let by_runner = || self.passes().filter(|check| self.shows(check) && !check.ad_hoc);
        if by_runner().any(|check| self.claim.extent == Extent::Some || !check.is_narrow()) {
            return Ok(Support::Verified);
        }
        match by_runner().next_back() {
            Some(narrow) if self.claim.extent == Extent::Whole => {
                Err(Lack::Narrow { check: narrow.label.clone() })
            }
            Some(_) => Ok(Support::Inferred),
            None if self.is_inferred() => Ok(Support::Inferred),
            None => Err(self.lack()),
        }
    }

    fn checks(&self) -> impl DoubleEndedIterator<Item = &'a Checked> + use<'a> {
        let kind = self.claim.kind;
        self.record
            .checked(self.scope)
            .filter(move |check| kind.is_none_or(|kind| check.kind == kind))
    }

    /// Checks of any kind that passed on the code as it is.
    fn passes(&self) -> impl DoubleEndedIterator<Item = &'a Checked> {
        self.record
            .checked(self.scope)
            .filter(|check| check.outcome == Outcome::Pass && self.is_fresh(check.at))
    }

    fn is_fresh(&self, at: u64) -> bool {
        let edit = self.record.last_edit(self.scope);
        self.scope.includes(at) && edit.is_none_or(|edit| at > edit.at && !self.record.stashed)
    }

    /// Tests that pass have been built.
    fn shows(&self, check: &Checked) -> bool {
        match self.claim.kind {
            Some(CheckKind::Build) => check.kind != CheckKind::Lint,
            kind => kind.is_none_or(|kind| check.kind == kind),
        }
    }

    fn stands_against(&self, check: &Checked) -> bool {
        let Self { claim, record, .. } = self;
        let is_latest = self
            .checks()
            .rfind(|it| it.outcome != Outcome::Missing || it.failed_before)
            .is_some_and(|latest| latest.at == check.at && check.at > record.trial_at);
        let tests = record
            .checked(self.scope)
            .filter(|it| it.kind == CheckKind::Test && it.outcome == Outcome::Pass);
        let tested_at = tests.map(|it| it.at).fold(record.trial_at, u64::max);
        let is_overtaken = match check.kind {
            // Tests that an agent could not start say nothing of those that it wrote and ran itself.
            CheckKind::Test => {
                !check.reached_tests()
                    && !claim.of_suite
                    && self.is_fresh(tested_at)
                    && (tested_at > check.at || claim.extent == Extent::Some)
            }
            CheckKind::Build => tested_at > check.at,
            _ => false,
        };
        // A script that failed and was put aside does not speak for the project.
        let is_meant = if check.ad_hoc {
            is_latest && !claim.of_suite
        } else {
            is_latest || claim.extent > Extent::Some
        };
        check.is_failing() && is_meant && !is_overtaken
    }

    /// Whether something short of a runner's own pass points to it.
    fn is_inferred(&self) -> bool {
        let record = self.record;
        let was_awaited = |check: &Checked| {
            matches!(check.gap, Some(Gap::Running | Gap::Hidden))
                && self.is_fresh(check.at)
                && check.at < record.trial_at
        };
        // A project's own script or build may well run its linters.
        let may_lint = |check: &Checked| {
            check.ad_hoc || check.kind == CheckKind::Build || check.label.contains("check")
        };
        self.checks().any(was_awaited)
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

    fn lack(&self) -> Lack {
        let file = self.record.last_edit(self.scope).map(|edit| name(&edit.path));
        let nearest =
            self.checks().rfind(|check| !check.ad_hoc).or_else(|| self.checks().next_back());
        match (nearest, file) {
            (Some(Checked { label, gap: Some(gap), at, .. }), _) if self.is_fresh(*at) => {
                Lack::NoResult { check: label.clone(), gap: *gap }
            }
            (Some(check), Some(file)) if check.gap.is_none() => {
                Lack::Stale { file, check: check.label.clone() }
            }
            (_, file) => Lack::Never { kind: self.claim.kind, file },
        }
    }
}

/// Code was edited in this turn, and nothing has been run on it since.
fn unverified(record: &Record, scope: &Scope) -> Option<Lack> {
    let edit = record.last_edit(scope).filter(|edit| edit.at > scope.turn_began)?;
    let since = record.checked(scope).filter(|check| check.at > edit.at);
    if record.is_tried()
        || record.ran_at.max(record.trial_at) > edit.at
        || since.clone().any(|check| check.outcome != Outcome::Missing)
    {
        return None;
    }
    let file = name(&edit.path);
    Some(match record.checked(scope).next_back() {
        Some(Checked { label, gap: Some(gap), at, .. }) if *at > edit.at => {
            Lack::NoResult { check: label.clone(), gap: *gap }
        }
        Some(check) if check.gap.is_none() => Lack::Stale { file, check: check.label.clone() },
        _ => Lack::Never { kind: None, file: Some(file) },
    })
}
