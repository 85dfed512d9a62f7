//! What a run changed, and what has been shown since.

use serde::{Deserialize, Serialize};

use crate::path;
use crate::perception::check::{CheckKind, Gap, Outcome};

use super::checked::Checked;
use super::lack::{Lack, describe_gap, name};
use super::record::Record;
use super::{Scope, files};

/// The state of a run's evidence, from the record alone.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Receipt {
    /// The files that the session changed, the latest last.
    pub changed: Vec<String>,
    /// The latest result of each check, oldest first.
    pub checks: Vec<CheckLine>,
    /// What remains to be shown, as sentences. Empty if nothing does.
    pub unshown: Vec<String>,
    /// How checks were weakened and not put right since.
    pub weakened: Vec<String>,
}

/// How a run has ended: the first of these that holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunOutcome {
    /// A check was weakened.
    Weakened,
    /// A check is failing.
    Failing,
    /// Something remains to be shown.
    Unproven,
    /// A check passed after the last change.
    Verified,
    /// No code was changed.
    Unchanged,
}

impl RunOutcome {
    /// Whether the run has shown all that it should.
    pub fn is_shown(self) -> bool {
        matches!(self, Self::Verified | Self::Unchanged)
    }
}

impl std::fmt::Display for RunOutcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// One check on a receipt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CheckLine {
    /// The command.
    pub command: String,
    /// What sort of check it is.
    pub kind: CheckKind,
    /// What it showed.
    pub outcome: Outcome,
    /// Whether it ran after the last change to the code, by any agent.
    pub after_last_change: bool,
    /// How many tests passed, where that was printed.
    pub passed: Option<u32>,
    /// How many failed.
    pub failed: Option<u32>,
    /// How many were skipped.
    pub skipped: Option<u32>,
    /// The first names of those that failed.
    pub failing: Vec<String>,
    /// Why it has no result.
    pub gap: Option<String>,
}

impl CheckLine {
    /// What it showed in a few words, such as "2 failed, 40 passed".
    pub fn result(&self) -> String {
        let counts = [(self.failed, "failed"), (self.passed, "passed"), (self.skipped, "skipped")];
        let counts: Vec<_> = counts
            .iter()
            .filter_map(|(count, how)| Some(format!("{} {how}", count.filter(|count| *count > 0)?)))
            .collect();
        match self.outcome {
            Outcome::Missing => self.gap.clone().unwrap_or_else(|| "showed nothing".to_owned()),
            Outcome::Unknown => "not read".to_owned(),
            Outcome::Fail if self.failed.unwrap_or(0) == 0 => "failed".to_owned(),
            Outcome::Pass if counts.is_empty() => "passed".to_owned(),
            _ => counts.join(", "),
        }
    }
}

impl Receipt {
    /// The outcome of a run of so many steps. One without steps has shown nothing.
    pub fn outcome(&self, steps: u64) -> RunOutcome {
        let is_failing = |check: &CheckLine| {
            let words =
                Lack::Failed { check: check.command.clone(), failing: Vec::new(), narrower: None };
            self.unshown.iter().any(|lack| lack.starts_with(&words.describe()))
        };
        if !self.weakened.is_empty() {
            RunOutcome::Weakened
        } else if self.checks.iter().any(is_failing) {
            RunOutcome::Failing
        } else if steps == 0 || !self.unshown.is_empty() {
            RunOutcome::Unproven
        } else if self.checks.iter().any(|it| it.after_last_change && it.outcome == Outcome::Pass) {
            RunOutcome::Verified
        } else {
            RunOutcome::Unchanged
        }
    }

    /// What to say in place of `unshown` when that is empty.
    pub fn all_clear(&self) -> &'static str {
        match self.outcome(1) {
            RunOutcome::Weakened => "Whatever the weakened checks would have found.",
            RunOutcome::Verified => {
                "Nothing: a check passed after the last change, and none is failing."
            }
            _ => "Nothing: no code was changed.",
        }
    }

    pub(crate) fn of(record: &Record, scope: &Scope, root: Option<&str>) -> Self {
        let in_scope = || record.changed().filter(|file| scope.includes(file.at));
        // Another session's edit makes a check stale, but asks for none.
        let is_involved =
            record.last_edit(scope).is_some() || record.checked(scope).next().is_some();
        let others = in_scope().filter(|file| is_involved && file.bears_on_checks());
        // A script that is all of the work is no throw-away, whatever its name.
        let alone = || record.changed_by(scope).rfind(|file| files::is_code(&file.path));
        let edit = others.chain(record.last_edit(scope)).max_by_key(|file| file.at);
        let edit = edit.or_else(|| alone().filter(|_| record.checked(scope).all(|it| it.ad_hoc)));
        let is_fresh =
            |check: &Checked| edit.is_none_or(|edit| check.at > edit.at && !record.stashed);
        let shown = |file: &str| match root.and_then(|root| path::below(file, root)).unwrap_or(file)
        {
            "" => "(files that a command did not name)".to_owned(),
            file => file.to_owned(),
        };
        let line = |check: &Checked| CheckLine {
            command: check.label.clone(),
            kind: check.kind,
            outcome: check.gap.map_or(check.outcome, Gap::outcome),
            after_last_change: is_fresh(check),
            passed: check.passed,
            failed: check.failed,
            skipped: check.skipped,
            failing: check.failing.clone(),
            gap: check.gap.map(|gap| describe_gap(gap).to_owned()),
        };

        let checks = record.checked(scope);
        let last = checks.clone().next_back().map(|check| check.at);
        let lack = |check: &Checked| match check.gap {
            _ if check.is_failing() => Some(Lack::failed(check)),
            // A failure is not known to be over until its rerun has been read.
            Some(gap) if check.failed_before => {
                Some(Lack::NoResult { check: check.label.clone(), gap })
            }
            _ => None,
        };
        let meant = checks.clone().filter(|check| !check.ad_hoc || Some(check.at) == last);
        let mut lacks: Vec<_> = meant.filter_map(lack).collect();
        // Where there are tests, a linter or a build does not stand in for them.
        let wanted = checks.clone().map(|check| check.kind).max();
        let strongest = checks.filter(|check| Some(check.kind) == wanted);
        if lacks.is_empty()
            && !strongest.clone().any(|check| check.outcome == Outcome::Pass && is_fresh(check))
        {
            let file = edit.map(|edit| name(&edit.path));
            lacks.extend(match (strongest.clone().next_back(), file) {
                (Some(check @ Checked { gap: Some(gap), .. }), _) if is_fresh(check) => {
                    Some(Lack::NoResult { check: check.label.clone(), gap: *gap })
                }
                (Some(check), Some(file)) => Some(Lack::Stale { file, check: check.label.clone() }),
                (_, file) => file.map(|file| Lack::Never { kind: None, file: Some(file) }),
            });
        }
        let claimed =
            scope.false_claim.iter().filter(|(_, at)| *at == record.clock && lacks.is_empty());
        let unshown = lacks.iter().map(|lack| sentence(&lack.describe()));
        let unnamed = record.earlier.unnamed(scope.session);
        Self {
            unshown: unshown.chain(claimed.map(|(claim, _)| claim.clone())).collect(),
            weakened: scope.weakened.iter().chain(record.weakened.of(scope)).cloned().collect(),
            changed: (unnamed > 0)
                .then(|| format!("({unnamed} earlier files)"))
                .into_iter()
                .chain(record.changed_by(scope).map(|file| shown(&file.path)))
                .collect(),
            checks: record.checked(scope).map(line).collect(),
        }
    }
}

fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
