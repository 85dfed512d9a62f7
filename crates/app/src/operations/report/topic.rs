//! What a message was about.

use sakshi_detectors::circles::{CHURN, LOOP};
use sakshi_detectors::lessons::KNOWN_TRAP;
use sakshi_model::{FindingKind, Verdict};
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    /// What fixed this error before.
    KnownFix,
    /// The edits do not explain a check's results.
    Explanation,
    /// The work is done, and the agent goes on.
    Polishing,
    /// Lessons at a start, a prompt or a compaction.
    Briefing,
    /// The person's answer was passed on.
    Answer,
    /// A limit on steps or time.
    Ceiling,
    Other,
    #[serde(untagged)]
    Finding(FindingKind),
}

impl Topic {
    /// Of a verdict that has a message.
    pub(super) fn of(verdict: &Verdict) -> Self {
        if verdict.halt {
            return Self::Ceiling;
        }
        let Some(reasons) = verdict.reasons.as_ref().filter(|it| it.silence.is_none()) else {
            return match (&verdict.answer, &verdict.step) {
                (Some(_), _) => Self::Answer,
                (None, None) if !verdict.recalled.is_empty() => Self::Briefing,
                (None, _) if verdict.notice.is_some() => Self::Ceiling,
                (None, _) => Self::Other,
            };
        };
        let chosen = reasons.debate.as_ref().and_then(|debate| debate.chosen.as_deref());
        match verdict.finding().map(|finding| finding.kind) {
            Some(kind @ KNOWN_TRAP) => Self::Finding(kind),
            _ if chosen == Some("recall-lesson") => Self::KnownFix,
            Some(kind) => Self::Finding(kind),
            None if chosen == Some("finish") => Self::Polishing,
            None => Self::Explanation,
        }
    }

    pub(super) fn is_circle(self) -> bool {
        matches!(self, Self::Finding(LOOP | CHURN))
    }

    /// Whether a lesson is the whole of the message.
    pub(super) fn is_lesson(self) -> bool {
        matches!(self, Self::KnownFix | Self::Finding(KNOWN_TRAP))
    }
}

serde_plain::derive_display_from_serialize!(Topic);
