//! Takes one faculty out of the loop, to measure what it adds.

use serde::Serialize;

/// One of the five parts of the loop, with what is left when it is taken out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Faculty {
    /// Without it, each debate is held on a blank mind that only its own findings have stirred.
    Appraisal,
    /// Without it, no check is read: exit codes are believed, and so are claims.
    Evidence,
    /// Without it, nothing is learned or recalled.
    Memory,
    /// Without it, there is no vote: each finding draws the strongest move that is open to it.
    Parliament,
    /// Without it, every question interrupts, no fault is waited out and no work converges.
    Budget,
}

impl Faculty {
    pub const ALL: [Self; 5] =
        [Self::Appraisal, Self::Evidence, Self::Memory, Self::Parliament, Self::Budget];
}

serde_plain::derive_display_from_serialize!(Faculty);
