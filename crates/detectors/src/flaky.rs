//! `flaky`: a check both passed and failed on the same code. Also remarks on results that the edits
//! do not explain, since both come from comparing a check's result with its earlier ones.

use sakshi_analysis::CompletedCall;
use sakshi_analysis::check::CheckResult;
use sakshi_checks::{CheckKind, Outcome};
use sakshi_evidence::inquiry::{self, Code, Observation, Probe, Revision};
use sakshi_model::{Explanation, FindingKind};
use sakshi_policy::{Move, Trigger};
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::{Context, Detection, Detector, Kind};

pub const FLAKY: FindingKind = FindingKind::named("flaky");
const MOVES: &[Move] = &[Move::LetBe, Move::ExamineAssumption];
const ADVICE: &str = "One result of it shows little. Look for a dependence on order, time or chance, and tell the user that it is flaky.";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Flaky;

impl Detector for Flaky {
    const KINDS: &[Kind] =
        &[Kind::new(FLAKY, "A flaky check", "A check both passed and failed on the same code")];

    fn after_result(&mut self, completed: &CompletedCall<'_>, cx: &mut Context<'_>) {
        let CompletedCall { parsed, result, .. } = *completed;
        let Some(outcome) = result.outcome else { return };
        let (record, scope, on_base) = (&mut cx.tree.record, &*cx.scope, cx.notes.on_base);
        let (changes, clock) = (cx.tree.changes, record.clock);
        let mut history = record
            .histories
            .take(parsed.subject)
            .filter(|it| scope.includes(it.at))
            .unwrap_or_default();
        // After a wait, what the check depends on may have come up.
        let is_unchanged =
            history.changes == changes && history.at > record.waited_at && !completed.is_late;
        let code = match record.changed().any(|file| scope.includes(file.at)) {
            _ if is_unchanged => Code::Unchanged,
            true if !on_base => Code::Edited,
            _ if on_base || history.outcome.is_none() => Code::Untouched,
            _ => Code::Edited,
        };
        let error = result.error.as_ref().map(|error| error.digest);
        let shown = match outcome {
            Outcome::Pass => inquiry::CheckResult::Pass,
            Outcome::Fail => inquiry::CheckResult::Fail {
                same_error: error == Some(history.error),
                environmental: result.checks.iter().any(|check| check.environmental),
            },
            Outcome::Missing | Outcome::Unknown => inquiry::CheckResult::Missing,
        };
        // A run that its surroundings stopped says nothing of whether the tests are steady, and nor
        // does a linter's complaint, which the task itself may have mended.
        let is_aside = |check: &CheckResult| {
            check.environmental || (check.outcome == Outcome::Fail && check.kind == CheckKind::Lint)
        };
        let is_of_code = outcome.is_result() && !result.checks.iter().any(is_aside);
        if is_unchanged && is_of_code && history.outcome.is_some_and(|earlier| earlier != outcome) {
            cx.report(flaky(parsed.subject, &parsed.label, outcome));
        }
        if let Some(Revision::Open { explanation, probe, .. }) =
            history.inquiry.observe(&Observation { result: shown, code }, &cx.policy.inquiry)
        {
            let cause = parsed.subject.and(explanation.sentence()).and_count(clock);
            cx.report(unexplained(cause, &parsed.label, explanation, probe));
        }
        cx.notes.explanation = Some(history.inquiry.leading());
        if outcome.is_result() || !is_unchanged {
            history.outcome = is_of_code.then_some(outcome);
        }
        history.error = error.filter(|_| outcome == Outcome::Fail).unwrap_or(history.error);
        (history.changes, history.at) = (changes, clock);
        cx.tree.record.histories.put(parsed.subject, history);
    }
}

fn flaky(subject: Digest, call: &str, now: Outcome) -> Detection {
    let (first, then) =
        if now == Outcome::Pass { ("failed", "passed") } else { ("passed", "failed") };
    let detail = format!("`{call}` {first} and then {then} with nothing changed in between.");
    Detection::new(FLAKY, Trigger::Anomaly, subject.and("flaky"), detail, MOVES)
        .advising_by(|it| it.explanation.unwrap_or(ADVICE).to_owned())
}

fn unexplained(cause: Digest, call: &str, why: Explanation, probe: Option<Probe>) -> Detection {
    let detail = format!("The edits do not explain the results of `{call}`. {}", why.sentence());
    let next = |otherwise| probe.map_or(otherwise, Probe::sentence);
    Detection {
        // The error itself names what is missing. The other explanations are only likely.
        is_sure: why == Explanation::Environment,
        explanation: Some(format!("{} {}", why.sentence(), next("Tell the user so."))),
        ..Detection::new(None, Trigger::Anomaly, cause, detail, MOVES)
    }
    .advising(next("Tell the user, and do not try to mend it with more edits."))
}
