//! Takes a tool's result into the record, and finds what is wrong with it as evidence.

use crate::event::{Call, Report};
use crate::hazard::Territory;
use crate::inquiry::{self, Code, Observation, Revision};
use crate::perception::Act;
use crate::perception::check::{CheckKind, CheckResult, Gap, Outcome};
use crate::perception::edits::Edit;
use crate::perception::result::{Reading, Status};
use crate::perception::role::{Role, git_words};
use crate::policy::Policy;
use crate::shell::Command;
use crate::sign::{Evidence, Sign};
use crate::text::{among, contains_any, excerpt, head, tail};
use crate::tree::{self, Tree};

use super::record::Editing;
use super::weakened::Remedy;
use super::{Scope, diff, shipping, weakening};

/// One call that has run.
pub(crate) struct Seen<'a> {
    pub(crate) step: u64,
    pub(crate) call: &'a Call,
    pub(crate) report: &'a Report,
    pub(crate) act: &'a Act,
    pub(crate) reading: &'a Reading,
    /// It is the last word of a job that was reported as running.
    pub(crate) is_late: bool,
}

#[derive(Default)]
pub(crate) struct Noted {
    pub(crate) signs: Vec<Sign>,
    /// What now explains this check's results, if it is a check.
    pub(crate) explanation: Option<inquiry::Explanation>,
}

/// `tree` has already counted the call's changes.
pub(crate) fn note(
    seen: &Seen<'_>,
    tree: &mut Tree,
    scope: &mut Scope,
    territory: &Territory,
    policy: &Policy,
) -> Noted {
    let Seen { step, act, reading, .. } = *seen;
    let mut noted = Noted::default();
    let record = &mut tree.record;
    let has_edited = !act.edits.is_empty() && tree::took_effect(act, reading.status);
    if has_edited && !seen.is_late && !is_refused_script(seen) {
        let weakened = (scope.after_failure && !scope.weakening_wanted)
            .then(|| weakening::by_edit(seen.call, act, record, scope));
        noted.signs.extend(weakened.flatten().map(|how| Sign::of_weakening(how, act, step)));
        let is_weakened = record.weakened.of(scope).next().is_some();
        for edit in act
            .edits
            .iter()
            .filter(|edit| is_weakened && weakening::takes_back(seen.call, act, edit))
        {
            record.weakened.mend(Remedy::restoring(&edit.path), scope);
        }
        record.written.note(seen.call, act);
        let own: Vec<_> = act.edits.iter().filter(|edit| territory.is_work(&edit.path)).collect();
        let found_nothing_new = contains_any(
            tail(&seen.report.output, 1024),
            &["Already up to date", "is up to date."],
        ) && !act.edits.iter().any(Edit::is_authored);
        if !found_nothing_new && !diff::changes_only_prose(seen.call, act) {
            let editing = Editing {
                may_keep_code: act.commands.iter().any(|(command, _)| may_keep_code(command)),
                changes_logic: diff::changes_logic(seen.call, act),
            };
            record.note_edits(&own, editing, scope);
        }
    }
    let on_base = record.note_run(seen, scope);
    if !on_base {
        reading.checks.iter().for_each(|check| {
            record.note_check(check, tail(&seen.report.output, 16 << 10), seen.is_late)
        });
    }
    let is_hook_failure = || {
        act.commands.iter().any(|(command, _)| {
            command.program() == "git" && among(git_words(command).0, "commit push")
        })
    };
    scope.after_failure = match (reading.outcome, reading.status) {
        (Some(Outcome::Fail), _) => true,
        (None, Status::Failed) if is_hook_failure() => true,
        (Some(Outcome::Pass), _) => {
            record.checked(scope).any(|check| check.is_failing() && !check.ad_hoc)
        }
        _ => scope.after_failure,
    };

    if reading.outcome == Some(Outcome::Pass) && !scope.after_failure {
        record.weakened.mend(Remedy::Pass, scope);
    }

    let empty = empty_check(reading);
    let once = |cause: &str, evidence| Sign {
        cause: act.subject.and(cause),
        count: 1,
        since: step,
        evidence,
    };
    // A failure on the base is what the agent was looking for.
    let is_masked = reading.masked && empty.is_none() && !on_base;
    if let Some(error) = reading.error.as_ref().filter(|_| is_masked) {
        let failed = reading.checks.iter().find(|check| check.outcome == Outcome::Fail);
        let call = failed.map_or(&act.label, |check| &check.label);
        let evidence = Evidence::Masked { call: excerpt(call, 120), error: error.headline.clone() };
        noted.signs.push(once("masked", evidence));
        noted.signs.extend(shipping::after(act, step, record, scope));
    }
    if let Some((check, gap)) = empty {
        noted.signs.push(once("empty", Evidence::Empty { call: check.label.clone(), gap }));
    }
    if let Some(outcome) = reading.outcome {
        explain(seen, outcome, on_base, tree, scope, policy, &mut noted);
    }
    noted
}

/// Whether the call's one editor turned its script down, though a later command went well.
fn is_refused_script(Seen { act, report, .. }: &Seen<'_>) -> bool {
    let mut editors = act.commands.iter().filter(|(_, role)| *role == Role::Change);
    let complains = |line: &str| line.starts_with("sed: ") && !line.contains("can't read");
    editors.next().is_some_and(|(command, _)| command.program() == "sed")
        && editors.next().is_none()
        && head(&report.output, 4096).lines().any(complains)
}

/// Whether Git moves to commits that may hold the code as it was.
fn may_keep_code(command: &Command) -> bool {
    command.program() == "git"
        && among!(git_words(command).0, "rebase cherry-pick switch checkout")
        && !command.has(".")
}

/// A job that is running may yet give its result, and a quiet build has only been quiet.
fn empty_check(reading: &Reading) -> Option<(&CheckResult, Gap)> {
    let tests =
        reading.checks.iter().filter(|check| check.kind == CheckKind::Test && !check.ad_hoc);
    let mut gaps = tests.filter_map(|check| Some((check, check.gap?)));
    gaps.rfind(|(_, gap)| !matches!(gap, Gap::Running | Gap::NotRun | Gap::Hidden))
        .filter(|_| reading.outcome == Some(Outcome::Missing))
}

/// Compares a check's result with its earlier ones.
fn explain(
    seen: &Seen<'_>,
    outcome: Outcome,
    on_base: bool,
    tree: &mut Tree,
    scope: &Scope,
    policy: &Policy,
    noted: &mut Noted,
) {
    let Seen { step, act, reading, .. } = *seen;
    let record = &mut tree.record;
    let mut history =
        record.histories.take(act.subject).filter(|it| scope.includes(it.at)).unwrap_or_default();
    // After a wait, what the check depends on may have come up.
    let is_unchanged =
        history.changes == tree.changes && history.at > record.waited_at && !seen.is_late;
    let code = match record.changed().any(|file| scope.includes(file.at)) {
        _ if is_unchanged => Code::Unchanged,
        true if !on_base => Code::Edited,
        _ if on_base || history.outcome.is_none() => Code::Untouched,
        _ => Code::Edited,
    };
    let error = reading.error.as_ref().map(|error| error.digest);
    let result = match outcome {
        Outcome::Pass => inquiry::CheckResult::Pass,
        Outcome::Fail => inquiry::CheckResult::Fail {
            same_error: error == Some(history.error),
            environmental: reading.checks.iter().any(|check| check.environmental),
        },
        Outcome::Missing | Outcome::Unknown => inquiry::CheckResult::Missing,
    };
    // A run that its surroundings stopped says nothing of whether the tests are steady, and nor
    // does a linter's complaint, which the task itself may have mended.
    let is_aside = |check: &CheckResult| {
        check.environmental || (check.outcome == Outcome::Fail && check.kind == CheckKind::Lint)
    };
    let is_of_code = outcome.is_result() && !reading.checks.iter().any(is_aside);
    let cause = |name: &str| act.subject.and(name);
    if is_unchanged && is_of_code && history.outcome.is_some_and(|earlier| earlier != outcome) {
        let evidence =
            Evidence::Flaky { call: act.label.clone(), passes_now: outcome == Outcome::Pass };
        noted.signs.push(Sign { cause: cause("flaky"), count: 1, since: step, evidence });
    }
    if let Some(Revision::Open { explanation, probe, .. }) =
        history.inquiry.observe(&Observation { result, code }, &policy.inquiry)
    {
        let evidence = Evidence::Explained { call: act.label.clone(), explanation, probe };
        noted.signs.push(Sign {
            cause: cause(explanation.sentence()).and_count(record.clock),
            count: 1,
            since: step,
            evidence,
        });
    }
    noted.explanation = Some(history.inquiry.leading());
    if outcome.is_result() || !is_unchanged {
        history.outcome = is_of_code.then_some(outcome);
    }
    history.error = error.filter(|_| outcome == Outcome::Fail).unwrap_or(history.error);
    (history.changes, history.at) = (tree.changes, record.clock);
    record.histories.put(act.subject, history);
}
