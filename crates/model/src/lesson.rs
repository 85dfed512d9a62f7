//! What a run has taught.

use jiff::Timestamp;
use serde::Serialize;

/// Something that a run has taught.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct NewLesson {
    /// The same wherever the same thing is learned, so that duplicates merge.
    pub id: String,
    /// Valid SSL v0.4.
    pub text: String,
    pub kind: LessonKind,
    /// Whether the user meant it for all of their projects.
    pub is_global: bool,
    /// The run that taught it, as an SSL name.
    pub run: String,
    pub at: Timestamp,
}

/// The sorts of thing that are learned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LessonKind {
    /// A standing order of the user's.
    Preference,
    /// A failure and its fix.
    Episode,
    /// What recurring episodes have in common.
    Claim,
    /// What to do about one command, from its claims.
    Procedure,
}

serde_plain::derive_display_from_serialize!(LessonKind);
