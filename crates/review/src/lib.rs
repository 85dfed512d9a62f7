//! Replays agents' transcripts through the loop, and says what it would have found.
//!
//! [`Sources`] turns paths into sessions. [`Review::of`] replays them in parallel and gives a
//! [`RunReview`] for each run, in memory that is bounded however long a transcript is. A run's
//! [`Timeline`] is a list of [`TimelineEntry`]s, the form in which stored runs are shown too. [`Scores`]
//! holds a review against labels. Nothing here prints or stores anything.

mod duplicates;
mod moment;
mod replay;
mod review;
mod run;
mod scoring;
mod sources;
mod timeline;

pub use moment::{MomentDetail, MomentKind, Remark, TimelineEntry};
pub use replay::LearnedNote;
pub use review::{Problem, Review, ReviewOptions};
pub use run::{Detail, RunReview, StepFinding};
pub use scoring::Scores;
pub use sources::{OpenFailure, Sources};
pub use timeline::{Row, Timeline};
