//! Categorical Bayes, model evidence, the value of inquiry, and intervals.
//!
//! A [`Belief`] is a distribution over hidden states, and a [`Channel`] gives the chance of each
//! outcome in each state. On those two the crate keeps apart four things that all get called
//! "nothing":
//!
//! | | Type | Moves a belief |
//! |---|---|---|
//! | We looked, and nothing happened | [`Observation::Seen`] of the outcome "no event" | yes |
//! | We have no record | [`Observation::Missing`] | no |
//! | A harm that did not come about | [`CounterfactualValue`] | no: no update accepts one |
//! | A candidate that was left out | [`Families`] | once the [`Evidence`] favours admitting it |
//!
//! [`Belief::updated`] is Bayes' rule at a [`Precision`], and [`Counts`] learns a channel.
//! [`Channel::information_gain`] says how much a look is expected to teach; [`best_prospect`],
//! [`softmax_policy`] and [`Appetite`] weigh that against its cost. A state with no probability
//! never gains any from an update, and bad input is an [`InferenceError`], never a panic.
//!
//! ```
//! use sakshi_inference::{Belief, Channel, Observation, Outcome, Precision};
//!
//! // The states are (safe, hazard), and the outcomes are (quiet, alarm).
//! let prior = Belief::new([0.6, 0.4])?;
//! let alarm = Channel::from_rows(&[[0.9, 0.2], [0.1, 0.8]])?;
//!
//! let quiet = prior.updated(&alarm, Observation::Seen(Outcome(0)), Precision::UNIT)?;
//! assert!((quiet.divergence_from(&prior)?.bits() - 0.2577).abs() < 5e-5);
//!
//! let unplugged = prior.updated(&alarm, Observation::Missing, Precision::UNIT)?;
//! assert_eq!(unplugged, prior);
//! # Ok::<(), sakshi_inference::InferenceError>(())
//! ```
//!
//! [`intervals`] says how sure one can be of a mean of paired differences. Logarithms come from
//! `libm`, not the system, so results have the same bits on every processor.
//!
//! The methods are those of *Thanks for Nothing: Gratitude, Model Revisability, and the Practice of
//! Realizing Emptiness* (D. A. Friedman, 2026, CC BY 4.0, doi:10.5281/zenodo.23402517), whose
//! equation numbers are used here.
#![warn(missing_docs)]

mod belief;
mod channel;
mod choice;
mod counterfactual;
mod counts;
mod error;
mod evidence;
mod families;
mod information;
pub mod intervals;
mod observation;

pub use belief::Belief;
pub use channel::Channel;
pub use choice::{Appetite, Prospect, best_prospect, softmax_policy};
pub use counterfactual::CounterfactualValue;
pub use counts::{Counts, Learning};
pub use error::InferenceError;
pub use evidence::Evidence;
pub use families::{Comparison, Families, Family};
pub use information::Information;
pub use observation::{Observation, Outcome, Precision};
