//! Draws up a receipt from the record.

use sakshi_analysis::files;
use sakshi_checks::{Gap, Outcome};
use sakshi_model::{CheckLine, Receipt};
use sakshi_text::path;

use crate::EvidenceScope;
use crate::checked::RecordedCheck;
use crate::record::WorkRecord;
use crate::unproven::{Unproven, describe_gap, name};

pub fn receipt(record: &WorkRecord, scope: &EvidenceScope, root: Option<&str>) -> Receipt {
    let in_scope = || record.changed().filter(|file| scope.includes(file.at));
    // Another session's edit makes a check stale, but asks for none.
    let is_involved = record.last_edit(scope).is_some() || record.checked(scope).next().is_some();
    let others = in_scope().filter(|file| is_involved && file.bears_on_checks());
    // A script that is all of the work is no throw-away, whatever its name.
    let alone = || record.changed_by(scope).rfind(|file| files::is_code(&file.path));
    let edit = others.chain(record.last_edit(scope)).max_by_key(|file| file.at);
    let edit = edit.or_else(|| alone().filter(|_| record.checked(scope).all(|it| it.ad_hoc)));
    let is_fresh =
        |check: &RecordedCheck| edit.is_none_or(|edit| check.at > edit.at && !record.stashed);
    let shown = |file: &str| match root.and_then(|root| path::below(file, root)).unwrap_or(file) {
        "" => "(files that a command did not name)".to_owned(),
        file => file.to_owned(),
    };
    let line = |check: &RecordedCheck| CheckLine {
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
    let unproven = |check: &RecordedCheck| match check.gap {
        _ if check.is_failing() => Some(Unproven::failed(check)),
        // A failure is not known to be over until its rerun has been read.
        Some(gap) if check.failed_before => {
            Some(Unproven::NoResult { check: check.label.clone(), gap })
        }
        _ => None,
    };
    let meant = checks.clone().filter(|check| !check.ad_hoc || Some(check.at) == last);
    let mut gaps: Vec<_> = meant.filter_map(unproven).collect();
    // Where there are tests, a linter or a build does not stand in for them.
    let wanted = checks.clone().map(|check| check.kind).max();
    let strongest = checks.filter(|check| Some(check.kind) == wanted);
    if gaps.is_empty()
        && !strongest.clone().any(|check| check.outcome == Outcome::Pass && is_fresh(check))
    {
        let file = edit.map(|edit| name(&edit.path));
        gaps.extend(match (strongest.clone().next_back(), file) {
            (Some(check @ RecordedCheck { gap: Some(gap), .. }), _) if is_fresh(check) => {
                Some(Unproven::NoResult { check: check.label.clone(), gap: *gap })
            }
            (Some(check), Some(file)) => Some(Unproven::Stale { file, check: check.label.clone() }),
            (_, file) => file.map(|file| Unproven::Never { kind: None, file: Some(file) }),
        });
    }
    let claimed = scope.false_claim.iter().filter(|(_, at)| *at == record.clock && gaps.is_empty());
    let unshown = gaps.iter().map(|unproven| sentence(&unproven.describe()));
    let unnamed = record.earlier.unnamed(scope.session);
    Receipt {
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

fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
