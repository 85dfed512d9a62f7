//! `empty-check`: a check ran no test, or its result never came.

use sakshi_analysis::CompletedCall;
use sakshi_checks::Gap;
use sakshi_evidence::unproven::describe_gap;
use sakshi_model::FindingKind;
use sakshi_policy::Trigger;
use serde::{Deserialize, Serialize};

use crate::detection::VERIFY;
use crate::{Context, Detection, Detector, Kind};

pub const EMPTY_CHECK: FindingKind = FindingKind::named("empty-check");

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct EmptyCheck;

impl Detector for EmptyCheck {
    const KINDS: &[Kind] = &[Kind::new(
        EMPTY_CHECK,
        "A check showed nothing",
        "A check ran no test, or its result never came",
    )];

    fn after_result(&mut self, completed: &CompletedCall<'_>, cx: &mut Context<'_>) {
        let Some((check, gap)) = completed.result.empty_check() else { return };
        let detail = format!("`{}` {}, so it has shown nothing.", check.label, describe_gap(gap));
        let cause = completed.parsed.subject.and("empty");
        let found = Detection::new(EMPTY_CHECK, Trigger::Unshown, cause, detail, VERIFY);
        cx.report(Detection { is_news: false, ..found }.advising(advice(gap)));
    }
}

fn advice(gap: Gap) -> &'static str {
    match gap {
        Gap::NoTests | Gap::AllSkipped => {
            "That is not a pass. Check the path, the filter and the skip conditions until the tests that matter really run."
        }
        Gap::NotInstalled => {
            "That is not a pass. Find out how this project runs its tests, or install the runner."
        }
        Gap::TimedOut => {
            "That is not a pass. Run fewer tests at a time, or run it in the background and wait for its end."
        }
        Gap::Hidden | Gap::Running | Gap::NotRun => {
            "That is not a pass. Run it so that its summary or its exit code is shown."
        }
    }
}
