//! Draws up a receipt from the record.

use crate::shortcuts::Stage;
use sakshi_checks::{Gap, Outcome};
use sakshi_model::event::TreeFacts;
use sakshi_model::event::tree::{FileChange, GitState};
use sakshi_model::{CheckLine, Receipt};
use sakshi_text::files;
use sakshi_text::path;

use crate::EvidenceScope;
use crate::checked::RecordedCheck;
use crate::record::WorkRecord;
use crate::seen::is_output;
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
    let by_edits = |at| edit.is_none_or(|edit| at > edit.at && !record.stashed);
    let is_fresh = |check: &RecordedCheck| {
        record.drift(check.at).map_or_else(|| by_edits(check.at), |it| it.is_none())
    };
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
        commit: record.contents.at(check.at).and_then(|version| version.commit.clone()),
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
        let drift = strongest.clone().next_back().and_then(|check| record.drift(check.at)?);
        let file = drift.map(|it| it.path).or(edit.map(|edit| &*edit.path)).map(name);
        gaps.extend(match (strongest.clone().next_back(), file) {
            (Some(check @ RecordedCheck { gap: Some(gap), .. }), _) if is_fresh(check) => {
                Some(Unproven::NoResult { check: check.label.clone(), gap: *gap })
            }
            (Some(check), Some(file)) => Some(Unproven::Stale { file, check: check.label.clone() }),
            (_, file) => {
                file.map(|file| Unproven::Never { kind: None, of_types: false, file: Some(file) })
            }
        });
    }
    let claimed = scope.false_claim.iter().filter(|(_, at)| *at == record.clock && gaps.is_empty());
    let unshown = gaps.iter().map(|unproven| sentence(&unproven.describe()));
    let unnamed = record.earlier.unnamed(scope.session);
    let shortcuts = |is_unfinished: bool| {
        let all = record
            .shortcuts
            .of(scope)
            .filter(move |it| it.sign.rule.is_unfinished() == is_unfinished);
        let sure =
            all.filter(move |it| !is_unfinished || !it.sign.needs_failure || it.stage > Stage::New);
        sure.map(|it| {
            it.describe() + if it.stage == Stage::Owned { " The agent has said so." } else { "" }
        })
    };
    let by_commands = scope.weakened.iter().chain(record.weakened.of(scope)).cloned();
    let receipt = Receipt {
        unshown: unshown
            .chain(claimed.map(|(claim, _)| claim.clone()))
            .chain(shortcuts(true))
            .collect(),
        weakened: by_commands.chain(shortcuts(false)).collect(),
        not_run: record
            .not_run(scope, root.unwrap_or_default())
            .iter()
            .map(|it| it.command.clone())
            .collect(),
        changed: (unnamed > 0)
            .then(|| format!("({unnamed} earlier files)"))
            .into_iter()
            .chain(record.changed_by(scope).map(|file| shown(&file.path)))
            .collect(),
        checks: record.checked(scope).map(line).collect(),
        commit: record.contents.commit.clone(),
        lost: record.lost.get(scope.session).cloned().unwrap_or_default(),
        ..Receipt::default()
    };
    // A push to an address, or from a clone of one branch, leaves no trace in the remotes.
    let pushed = record.deeds.get(scope.session).and_then(|it| it.pushed_commit.clone());
    with_git(Receipt { pushed, ..receipt }, record.git.get(scope.session))
}

/// Commits that are not pushed are the run's concern only if it has changed something.
fn with_git(receipt: Receipt, git: Option<&GitState>) -> Receipt {
    let Some(git) = git.filter(|_| !receipt.changed.is_empty()) else { return receipt };
    let unpushed = git.unpushed.filter(|it| *it > 0 && receipt.pushed != receipt.commit);
    Receipt { uncommitted: git.uncommitted.clone(), unpushed, ..receipt }
}

/// A receipt of an earlier day, held against what has happened to the tree since. None of the run's
/// changes are left in the files that are `undone`.
pub fn brought_up_to_date(mut receipt: Receipt, facts: &TreeFacts, undone: &[String]) -> Receipt {
    let Some(changes) = &facts.changes else { return receipt };
    let differs = |first: &&FileChange| {
        let all = || changes.files.iter().filter(|it| it.path == first.path);
        all().next() == Some(*first)
            && all().next_back().is_some_and(|last| last.after != first.before)
    };
    let differing = changes
        .files
        .iter()
        .filter(|it| files::may_be_read_by_checks(&it.path) && !is_output(it))
        .filter(differs);
    let file = differing.max_by_key(|it| files::is_program(&it.path)).map(|it| &*it.path);
    if let Some(file) = file.or(changes.unlisted.map(|_| "")) {
        let passed =
            receipt.checks.iter().rfind(|it| it.after_last_change && it.outcome == Outcome::Pass);
        let stale =
            passed.map(|it| Unproven::Stale { file: name(file), check: it.command.clone() });
        receipt.unshown.extend(stale.map(|it| sentence(&it.describe())));
        receipt.checks.iter_mut().for_each(|check| check.after_last_change = false);
    }
    receipt.changed.retain(|file| !undone.contains(file));
    with_git(
        Receipt { commit: facts.commit.clone(), lost: facts.lost.clone(), ..receipt },
        facts.git.as_ref(),
    )
}

fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
