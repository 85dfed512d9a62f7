//! What a run changed, and what has been shown since.

use serde::{Deserialize, Serialize};

use crate::path;
use crate::perception::check::{CheckKind, Gap, Outcome};

use super::Scope;
use super::checked::Checked;
use super::lack::{Lack, describe_gap, name};
use super::record::Record;

/// The state of a run's evidence, from the record alone.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Receipt {
    /// The files that the session changed, the latest last. Up to 32 are remembered.
    pub changed: Vec<String>,
    /// The latest result of each check, oldest first.
    pub checks: Vec<CheckLine>,
    /// What remains to be shown, as sentences. Empty if nothing does.
    pub unshown: Vec<String>,
    /// How checks were weakened along the way. It may have been undone since.
    pub weakened: Vec<String>,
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
    /// Whether a run of so many steps has shown all that it should. One without steps has not.
    pub fn is_shown(&self, steps: u64) -> bool {
        steps > 0 && self.unshown.is_empty()
    }

    /// What to say in place of `unshown` when that is empty.
    pub fn all_clear(&self) -> &'static str {
        if self.checks.iter().any(|check| check.after_last_change && check.outcome == Outcome::Pass)
        {
            "Nothing: a check passed after the last change, and none is failing."
        } else {
            "Nothing: no code was changed."
        }
    }

    pub(crate) fn of(record: &Record, scope: &Scope, root: Option<&str>) -> Self {
        let in_scope = || record.changed().filter(|file| scope.includes(file.at));
        // Another session's edit makes a check stale, but asks for none.
        let is_involved =
            record.last_edit(scope).is_some() || record.checked(scope).next().is_some();
        let edit = in_scope().rfind(|file| is_involved && file.bears_on_checks());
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
        Self {
            unshown: unshown.chain(claimed.map(|(claim, _)| claim.clone())).collect(),
            weakened: scope.weakened.clone(),
            changed: in_scope()
                .filter(|file| file.by == scope.session)
                .map(|file| shown(&file.path))
                .collect(),
            checks: record.checked(scope).map(line).collect(),
        }
    }
}

fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
