//! The data that all of sakshi's parts share: events in, verdicts out, and what these hold.

pub mod event;
mod explanation;
mod finding;
mod lesson;
mod mute;
pub mod question;
mod receipt;
mod verdict;

pub use event::JudgedReport;
pub use explanation::Explanation;
pub use finding::{Finding, FindingKind, RuleBreach};
pub use lesson::{LessonKind, NewLesson};
pub use mute::{Mute, MutedCall};
pub use receipt::{CheckLine, Receipt, RunOutcome, last_failed};
pub use verdict::{
    Action, AskRef, Impact, MindSummary, Reasons, Silence, Status, Step, Support, Verdict,
    VoiceStrength, hundredths,
};

/// Every message starts with this, so that people, agents and our own readers know its source.
pub const MARK: &str = "[sakshi]";

/// The most characters in a message to an agent, other than a briefing.
pub const LONGEST_MESSAGE: usize = 600;
