//! Detectors of stuck runs, scored on labelled runs beside the usual baselines.
//!
//! [`Labels`] say which runs were resolved, and [`Labels::pair`] finds the run that each names.
//! [`Baselines`] and [`Noise`] follow a run's events. A [`Scorecard`] sets any number of
//! [`Contender`]s beside the baselines, with intervals. Nothing here reads a file or prints.
//!
//! ```
//! use sakshi_scoring::{PolicyRun, Contender, Scorecard, Trial};
//!
//! let trial = |resolved| Trial { resolved, steps: 10, ..Trial::default() };
//! let stuck_at = |step| PolicyRun { stuck_at: step, ..PolicyRun::default() };
//! let mine = Contender { name: "mine".into(), policy_runs: vec![stuck_at(Some(4)), stuck_at(None)] };
//!
//! let card = Scorecard::of(&[trial(false), trial(true)], &[mine], None);
//! let saved = card.groups[0].detectors[0].measures.saved.unwrap();
//! assert_eq!(saved.value, 0.6);
//! assert!(saved.low < 0.1, "one run shows little");
//! ```

mod baselines;
mod cap;
mod labels;
mod noise;
mod pairing;
mod scorecard;
mod shares;

pub use baselines::{Baselines, Flags};
pub use labels::{Label, Labels};
pub use noise::Noise;
pub use pairing::{Cause, Omission, Pairing, RunName};
pub use scorecard::{Contender, Difference, Group, Measures, PolicyRun, Score, Scorecard, Trial};
pub use shares::Share;

/// The first few of some names, each between backticks.
fn listed<'a>(names: impl IntoIterator<Item = &'a str>, most: usize) -> String {
    let mut names = names.into_iter();
    let first: Vec<_> = names.by_ref().take(most).map(quoted).collect();
    first.join(", ") + if names.next().is_some() { ", …" } else { "" }
}

fn quoted(text: &str) -> String {
    format!("`{}`", sakshi_secrets::redact_and_shorten(text, 120))
}
