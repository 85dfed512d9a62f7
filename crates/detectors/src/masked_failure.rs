//! `masked-failure`: the exit code was 0, and the output shows that the command failed.

use sakshi_analysis::CompletedCall;
use sakshi_checks::Outcome;
use sakshi_model::FindingKind;
use sakshi_policy::Trigger;
use sakshi_text::excerpt;
use serde::{Deserialize, Serialize};

use crate::detection::{VERIFY, quoted};
use crate::{Context, Detection, Detector, Kind};

pub const MASKED_FAILURE: FindingKind = FindingKind::named("masked-failure");
const ADVICE: &str = "Treat it as a failure. Read the output and not only the exit code; behind a pipe, `set -o pipefail` keeps the code.";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct MaskedFailure;

impl Detector for MaskedFailure {
    const KINDS: &[Kind] = &[Kind::new(
        MASKED_FAILURE,
        "A hidden failure",
        "The exit code was 0, and the output shows a failure",
    )];

    fn after_result(
        &mut self,
        &CompletedCall { parsed, result, .. }: &CompletedCall<'_>,
        cx: &mut Context<'_>,
    ) {
        // A failure on the base is what the agent was looking for.
        let is_masked = result.masked && result.empty_check().is_none() && !cx.notes.on_base;
        let Some(error) = result.error.as_ref().filter(|_| is_masked) else { return };
        let failed = result.checks.iter().find(|check| check.outcome == Outcome::Fail);
        let call = excerpt(failed.map_or(&parsed.label, |check| &check.label), 120);
        let detail =
            format!("`{call}` failed, though the call exited with 0.{}", quoted(&error.headline));
        let cause = parsed.subject.and("masked");
        let found = Detection::new(MASKED_FAILURE, Trigger::Unshown, cause, detail, VERIFY);
        cx.report(Detection { is_news: false, ..found }.advising(ADVICE));
    }
}
