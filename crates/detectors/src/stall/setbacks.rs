//! The count of setbacks, in points and in words.

use sakshi_policy::StallRules;
use serde::{Deserialize, Serialize};

/// Edits alone are work, however many: with the default weights they stay below advice.
const MOST_EDITS: u32 = 20;

/// Length counts for nothing until this many calls have failed.
const FAILURES_FOR_LENGTH: u32 = 2;

/// What has gone wrong since a check last passed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Setbacks {
    /// Errors that came back after edits.
    pub(super) old_errors: u32,
    /// Reruns that printed what they had before the code was reworked.
    pub(super) same_outputs: u32,
    /// Versions of the code whose first run failed, and not in a new way.
    pub(super) failed_tries: u32,
    /// The source file that was edited most, and how often.
    pub(super) file: String,
    pub(super) edits: u32,
    /// Calls that failed, other than looks.
    pub(super) failures: u32,
    pub(super) has_edited: bool,
    pub(super) tests_fail: bool,
    /// They count from a result that was better than those before it.
    pub(super) has_advanced: bool,
    /// Calls other than waits, and those among them that only looked.
    pub(super) steps: u32,
    pub(super) looks: u32,
}

impl Setbacks {
    pub(super) fn points(&self, rules: &StallRules) -> u32 {
        let counted = [
            (self.old_errors, rules.old_error),
            (self.same_outputs, rules.same_output),
            (self.failed_tries, rules.failed_try),
            (self.edits.min(MOST_EDITS), rules.edit),
        ];
        let points = counted.into_iter().map(|(count, worth)| count.saturating_mul(worth));
        points.fold(self.points_for_length(rules), u32::saturating_add)
    }

    /// Next to nothing for a run of ordinary length, and then steeply more, up to `stuck`.
    fn points_for_length(&self, rules: &StallRules) -> u32 {
        if self.failures < FAILURES_FOR_LENGTH || rules.long_run == 0 {
            return 0;
        }
        // Looking on and on after edits is being lost. Without edits it is a search or a review.
        let looks = f64::from(self.looks) * if self.has_edited { 1.0 } else { -1.0 };
        let share = (f64::from(self.steps) + looks) / f64::from(rules.long_run);
        (share.min(1.0).powi(4) * f64::from(rules.stuck)) as u32
    }

    pub(super) fn describe(&self) -> String {
        let Self { old_errors, same_outputs, failed_tries, file, edits, failures, steps, .. } =
            self;
        let times = |count: u32| match count {
            1 => "once".to_owned(),
            2 => "twice".to_owned(),
            _ => format!("{count} times"),
        };
        let mut facts: Vec<_> = [
            (*edits > 2).then(|| format!("`{file}` was edited {edits} times")),
            (*old_errors > 0).then(|| format!("an earlier error came back {}", times(*old_errors))),
            (*same_outputs > 0).then(|| {
                format!("edits left a command's output as it was {}", times(*same_outputs))
            }),
            (*failed_tries > 1).then(|| format!("{failed_tries} versions of the code failed")),
        ]
        .into_iter()
        .flatten()
        .collect();
        if facts.len() < 2 && *failures > 1 {
            facts.push(format!("{failures} calls failed"));
        }
        let lead = match self.tests_fail {
            _ if self.has_advanced => format!("No result has improved in {steps} steps"),
            true => format!("The tests have not passed in {steps} steps"),
            false => format!("No test suite, build or lint has passed in {steps} steps"),
        };
        match &facts[..] {
            [] => format!("{lead}."),
            [only] => format!("{lead}, in which {only}."),
            [one, other] => format!("{lead}, in which {one} and {other}."),
            [first @ .., last] => format!("{lead}, in which {}, and {last}.", first.join(", ")),
        }
    }
}
