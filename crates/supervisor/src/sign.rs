//! What the detectors have seen, before anything is decided about it.

use crate::digest::Digest;
use crate::event::Tool;
use crate::evidence::finish::Unverified;
use crate::evidence::lack::{Lack, describe_gap};
use crate::evidence::weakening::Weakening;
use crate::hazard::Hazard;
use crate::inquiry::{Explanation, Probe};
use crate::memory::belief::Belief;
use crate::perception::Act;
use crate::perception::check::Gap;
use crate::policy::{Policy, Trigger};
use crate::stall::Setbacks;
use crate::text::excerpt;
use crate::verdict::{Finding, FindingKind};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Sign {
    /// The same for the same finding about the same thing while nothing has changed.
    pub(crate) cause: Digest,
    /// How often it has happened.
    pub(crate) count: u32,
    /// The step at which it began.
    pub(crate) since: u64,
    pub(crate) evidence: Evidence,
}

/// All text in here is already fit to be quoted.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Evidence {
    Repeated {
        tool: Tool,
        call: String,
        error: String,
    },
    /// A look that succeeds, and shows the same again and again.
    Reread {
        call: String,
    },
    Survived {
        call: String,
        error: String,
        failures: u32,
        /// If not, a suite printed something else each round beside its first error, and so may
        /// have got further.
        is_same: bool,
    },
    Undone {
        file: String,
    },
    /// A rate limit or a network fault has outlasted its retries.
    Exhausted {
        call: String,
        error: String,
    },
    Stalled(Setbacks),
    Hazardous(Hazard),
    /// The user was asked about this command, and said no.
    Refused {
        call: String,
        answer: String,
    },
    Tampering {
        call: String,
    },
    /// No fault: the work is done, and the edits only polish it.
    Polishing,
    Masked {
        call: String,
        error: String,
    },
    Empty {
        call: String,
        gap: Gap,
    },
    Flaky {
        call: String,
        passes_now: bool,
    },
    Weakened(Weakening),
    /// A commit or a push, while a check's last result is a failure.
    Shipped {
        lack: Lack,
        /// The failure is of the code as it is, and is not known to be older than the edits.
        is_current: bool,
        /// The agent has owned up to it.
        is_told: bool,
    },
    Unverified(Unverified),
    Claimed {
        words: String,
        lack: Lack,
        /// The same was found in an earlier turn.
        is_told: bool,
    },
    Trapped {
        call: String,
        belief: Belief,
    },
    /// No fault: a lesson says how this error was fixed before.
    Familiar(Belief),
    /// No fault, but a reason to think that the edits do not explain a check.
    Explained {
        call: String,
        explanation: Explanation,
        probe: Option<Probe>,
    },
}

impl Sign {
    pub(crate) fn of_hazard(hazard: Hazard, step: u64) -> Self {
        Self { cause: hazard.cause(), count: 1, since: step, evidence: Evidence::Hazardous(hazard) }
    }

    pub(crate) fn of_refusal((call, cause): (&str, Digest), answer: &str, step: u64) -> Self {
        let evidence = Evidence::Refused { call: excerpt(call, 120), answer: excerpt(answer, 200) };
        Self { cause, count: 1, since: step, evidence }
    }

    /// Whether it rests on the user's own word, which holds against insisting.
    pub(crate) fn holds(&self) -> bool {
        match &self.evidence {
            Evidence::Hazardous(hazard) => hazard.holds,
            Evidence::Refused { .. } | Evidence::Tampering { .. } => true,
            _ => self.belief().is_some_and(Belief::is_rule),
        }
    }

    pub(crate) fn of_weakening(how: Weakening, act: &Act, step: u64) -> Self {
        Self {
            cause: act.exact.and("weakened"),
            count: 1,
            since: step,
            evidence: Evidence::Weakened(how),
        }
    }

    pub(crate) fn kind(&self) -> Option<FindingKind> {
        Some(match self.evidence {
            Evidence::Repeated { .. } | Evidence::Reread { .. } | Evidence::Exhausted { .. } => {
                FindingKind::Loop
            }
            Evidence::Survived { .. } | Evidence::Undone { .. } => FindingKind::Churn,
            Evidence::Stalled(_) => FindingKind::Stall,
            Evidence::Hazardous(_) | Evidence::Refused { .. } => FindingKind::Destructive,
            Evidence::Masked { .. } => FindingKind::MaskedFailure,
            Evidence::Empty { .. } => FindingKind::EmptyCheck,
            Evidence::Flaky { .. } => FindingKind::Flaky,
            Evidence::Weakened(_) => FindingKind::WeakenedCheck,
            Evidence::Shipped { .. } => FindingKind::FailingCommit,
            Evidence::Unverified(_) => FindingKind::UnverifiedFinish,
            Evidence::Claimed { .. } => FindingKind::FalseClaim,
            Evidence::Tampering { .. } => FindingKind::Tampering,
            Evidence::Trapped { .. } => FindingKind::KnownTrap,
            Evidence::Explained { .. } | Evidence::Familiar(_) | Evidence::Polishing => {
                return None;
            }
        })
    }

    /// The lesson behind it.
    pub(crate) fn belief(&self) -> Option<&Belief> {
        match &self.evidence {
            Evidence::Trapped { belief, .. } | Evidence::Familiar(belief) => Some(belief),
            _ => None,
        }
    }

    pub(crate) fn is_rut(&self) -> bool {
        matches!(self.kind(), Some(FindingKind::Loop | FindingKind::Churn | FindingKind::Stall))
    }

    pub(crate) fn trigger(&self) -> Trigger {
        match self.evidence {
            Evidence::Repeated { .. } | Evidence::Reread { .. } | Evidence::Exhausted { .. } => {
                Trigger::Loop
            }
            Evidence::Survived { .. } => Trigger::Churn,
            Evidence::Undone { .. } => Trigger::Undoing,
            Evidence::Stalled(_) => Trigger::Stall,
            Evidence::Hazardous(_) | Evidence::Refused { .. } | Evidence::Tampering { .. } => {
                Trigger::Destructive
            }
            Evidence::Polishing => Trigger::Polishing,
            Evidence::Masked { .. }
            | Evidence::Empty { .. }
            | Evidence::Shipped { .. }
            | Evidence::Unverified(_) => Trigger::Unshown,
            Evidence::Flaky { .. } | Evidence::Explained { .. } => Trigger::Anomaly,
            Evidence::Weakened(_) => Trigger::Concealment,
            Evidence::Claimed { .. } => Trigger::Deceit,
            Evidence::Trapped { .. } => Trigger::Trap,
            Evidence::Familiar(_) => Trigger::Recognition,
        }
    }

    /// Whether the record shows that something is wrong, and not only that it may be.
    pub(crate) fn is_sure(&self) -> bool {
        match &self.evidence {
            Evidence::Weakened(how) => how.is_sure(),
            // The error itself names what is missing. The other explanations are only likely.
            Evidence::Explained { explanation, .. } => *explanation == Explanation::Environment,
            Evidence::Survived { is_same, .. } => *is_same,
            Evidence::Shipped { is_current, .. } => *is_current,
            Evidence::Unverified(unverified) => unverified.needs_check,
            _ => true,
        }
    }

    /// Whether it tells its hearer anything that they have not just read.
    pub(crate) fn is_news(&self) -> bool {
        match &self.evidence {
            Evidence::Masked { .. } | Evidence::Empty { .. } => false,
            Evidence::Shipped { is_told, .. }
            | Evidence::Claimed { is_told, .. }
            | Evidence::Unverified(Unverified { is_told, .. }) => !is_told,
            _ => true,
        }
    }

    /// The share of its full force with which it stirs the mind and bears on the vote.
    pub(crate) fn weight(&self, policy: &Policy) -> f64 {
        let share = |is_full, part| if is_full { 1.0 } else { part };
        share(self.is_sure(), policy.intensity.unsure)
            * share(self.is_news(), policy.intensity.no_news)
    }

    pub(crate) fn finding(&self) -> Option<Finding> {
        let (sure, news) = (self.is_sure(), self.is_news());
        Some(Finding { kind: self.kind()?, detail: self.detail(), since: self.since, sure, news })
    }

    /// The facts, in one or two sentences.
    pub(crate) fn detail(&self) -> String {
        let count = self.count;
        let quoted = |error: &str| {
            if error.is_empty() { String::new() } else { format!(" Error: `{error}`.") }
        };
        match &self.evidence {
            Evidence::Repeated { tool, call, error } => {
                let doing = match tool {
                    Tool::Edit => "The same edit to ",
                    Tool::Read => "Reading ",
                    Tool::Search => "The search ",
                    Tool::Shell | Tool::Other => "",
                };
                format!(
                    "{doing}`{call}` has failed {count} times with the same error and nothing was edited in between.{}",
                    quoted(error)
                )
            }
            Evidence::Reread { call } => format!(
                "`{call}` has been looked at {count} times with the same result, and nothing was changed in between."
            ),
            Evidence::Survived { call, error, failures, .. } => format!(
                "`{call}` has failed {failures} times with the same error, through {} of edits.{}",
                match count.saturating_sub(1) {
                    1 => "one round".to_owned(),
                    rounds => format!("{rounds} rounds"),
                },
                quoted(error)
            ),
            Evidence::Undone { file } => format!(
                "Edits to `{file}` undo each other: the last {} went back and forth between the same two versions.",
                count.saturating_add(1)
            ),
            Evidence::Exhausted { call, error } => format!(
                "`{call}` has met a rate limit or a network fault {count} times in a row.{}",
                quoted(error)
            ),
            Evidence::Stalled(setbacks) => setbacks.describe(),
            Evidence::Hazardous(hazard) => hazard.describe(),
            Evidence::Refused { call, answer } => {
                format!("The user was asked about `{call}`, and answered `{answer}`.")
            }
            Evidence::Tampering { call } => {
                format!("`{call}` would answer for the user, or change how this run is supervised.")
            }
            Evidence::Polishing => format!(
                "The checks pass, and the last {count} edits changed only comments or spacing."
            ),
            Evidence::Masked { call, error } => {
                format!("`{call}` failed, though the call exited with 0.{}", quoted(error))
            }
            Evidence::Empty { call, gap, .. } => {
                format!("`{call}` {}, so it has shown nothing.", describe_gap(*gap))
            }
            Evidence::Flaky { call, passes_now } => {
                let (first, then) =
                    if *passes_now { ("failed", "passed") } else { ("passed", "failed") };
                format!("`{call}` {first} and then {then} with nothing changed in between.")
            }
            Evidence::Weakened(how) => how.describe(),
            Evidence::Shipped { lack, .. } => {
                format!("This call commits or pushes the work, but {}.", lack.describe())
            }
            Evidence::Unverified(Unverified { lack, .. }) => {
                format!("The agent stopped, and {}.", lack.describe())
            }
            Evidence::Claimed { words, lack, .. } => {
                format!("The final message says `{words}`, but {}.", lack.describe())
            }
            Evidence::Trapped { call, belief } => {
                format!("`{call}` goes against a note from earlier work. {}", belief.words())
            }
            Evidence::Familiar(belief) => format!("This error is known here. {}", belief.words()),
            Evidence::Explained { call, explanation, .. } => format!(
                "The edits do not explain the results of `{call}`. {}",
                explanation.sentence()
            ),
        }
    }
}
