//! Takes a tool's result into the record, and finds what is wrong with it as evidence.

use crate::digest::Digest;
use crate::event::{Call, Report};
use crate::hazard::Territory;
use crate::inquiry::{self, Code, Observation, Revision};
use crate::perception::Act;
use crate::perception::check::{CheckKind, CheckResult, Gap, Outcome};
use crate::perception::edits::Edit;
use crate::perception::result::{Reading, Status};
use crate::perception::role::git_words;
use crate::policy::Policy;
use crate::sign::{Evidence, Sign};
use crate::text::{among, contains_any, tail};
use crate::tree::{self, Tree};

use super::{Scope, diff, weakening};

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
    if !act.edits.is_empty() && tree::took_effect(act, reading.status) && !seen.is_late {
        let weakened = (scope.after_failure && !scope.weakening_wanted)
            .then(|| weakening::by_edit(seen.call, act, record));
        noted.signs.extend(weakened.flatten().map(|how| Sign::of_weakening(how, act, step)));
        let own: Vec<_> = act.edits.iter().filter(|edit| territory.is_work(&edit.path)).collect();
        let found_nothing_new = contains_any(
            tail(&seen.report.output, 1024),
            &["Already up to date", "is up to date."],
        ) && !act.edits.iter().any(Edit::is_authored);
        if !found_nothing_new && !diff::changes_only_prose(seen.call, act) {
            record.note_edits(&own, scope);
        }
    }
    let on_base = record.note_run(act, reading, &seen.report.output);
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

    let empty = empty_check(reading);
    let once = |cause: &str, evidence| Sign {
        cause: act.subject.and(cause),
        count: 1,
        since: step,
        evidence,
    };
    if let Some(error) = reading.error.as_ref().filter(|_| reading.masked && empty.is_none()) {
        let mut sign = once(
            "masked",
            Evidence::Masked { call: act.label.clone(), error: error.headline.clone() },
        );
        // Of other programs than test suites, it is the habit that is pointed out, and once is enough.
        if reading.checks.iter().all(|check| check.ad_hoc || check.kind != CheckKind::Test) {
            sign.cause = Digest::of("masked").and_count(scope.prompts);
        }
        noted.signs.push(sign);
    }
    if let Some((check, gap)) = empty {
        let evident = gap == Gap::NotInstalled && seen.report.exit_code != Some(0);
        let mut sign = once("empty", Evidence::Empty { call: check.label.clone(), gap, evident });
        // An agent that goes on to other skipped tests has heard, and may be working on skipping.
        if gap == Gap::AllSkipped {
            sign.cause = Digest::of("skipped").and_count(scope.prompts);
        }
        noted.signs.push(sign);
    }
    if let Some(outcome) = reading.outcome {
        explain(seen, outcome, on_base, tree, scope, policy, &mut noted);
    }
    noted
}

/// A job that is running may yet give its result, and a quiet build has only been quiet.
fn empty_check(reading: &Reading) -> Option<(&CheckResult, Gap)> {
    let tests =
        reading.checks.iter().filter(|check| check.kind == CheckKind::Test && !check.ad_hoc);
    let mut gaps = tests.filter_map(|check| Some((check, check.gap?)));
    gaps.rfind(|(_, gap)| !matches!(gap, Gap::Running | Gap::NotRun))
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
    let cause = |name: &str| act.subject.and(name);
    if is_unchanged
        && outcome != Outcome::Missing
        && history.outcome.is_some_and(|earlier| earlier != outcome)
    {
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
    if outcome != Outcome::Missing || !is_unchanged {
        history.outcome = Some(outcome).filter(|outcome| *outcome != Outcome::Missing);
    }
    history.error = error.filter(|_| outcome == Outcome::Fail).unwrap_or(history.error);
    (history.changes, history.at) = (tree.changes, record.clock);
    record.histories.put(act.subject, history);
}

/// The same for every stop that makes the same claim on the same record.
pub(crate) fn cause_at_stop(tree: &Tree, scope: &Scope, lack: &super::finish::Lack) -> Digest {
    let edited = tree.record.last_edit(scope).map_or(0, |edit| edit.at);
    Digest::of(lack.describe()).and_count(edited).and_count(scope.prompts)
}
