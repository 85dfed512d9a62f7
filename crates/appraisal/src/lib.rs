//! An affect model: how events land on a mind, given what it expected.
//!
//! The model comes from dsh-yogacara (MIT), which borrows its terms from Yogācāra psychology. It is
//! bookkeeping for a program to act on, and makes no claim that anything is felt.
//!
//! - A [`Contact`] is an event: it comes through a [`Gate`], has an [`Outcome`] and belongs to a
//!   situation.
//! - [`Seeds`] remember each situation. They supply the expectation, and so the surprise.
//! - A [`Mind`] holds what fades in minutes: a [`Tone`], 51 [`Factor`]s and four [`Grasping`]s.
//!   [`Mind::meet`] takes in a contact and returns its [`Appraisal`]. A caller that knows more can
//!   [`stir`](Mind::stir) any factor, or [`turn`](Mind::turn) one towards its antidote.
//! - [`Tuning`] holds every weight, threshold and half-life. The default is the published
//!   arithmetic; [`Tuning::mended`] corrects its known weaknesses.
//!
//! Nothing here reads a clock or a file. Minds and seeds are separate values, so that many minds
//! can share one store, and both come back from serde exactly as they went in.
//!
//! ```
//! use sakshi_appraisal::{Contact, Factor, Gate, Mind, Outcome, Seeds, Tuning};
//!
//! let tuning = Tuning::mended();
//! let (mut mind, mut seeds) = (Mind::new(0), Seeds::new());
//! let mut fail_at = |at_ms| {
//!     let contact = Contact::new(at_ms, Gate::Body, Outcome::Adverse, 0.6, "shell:make");
//!     mind.meet(&tuning, &contact, &mut seeds)
//! };
//!
//! let [first, _, _, _, fifth] = [0, 5_000, 10_000, 15_000, 20_000].map(&mut fail_at);
//!
//! // The first failure is news and stirs anger. The fifth was expected, and stirs resignation.
//! assert!(first.impulse.factors[Factor::Krodha] > 0.0);
//! assert!(fifth.felt < first.felt / 2.0);
//! assert_eq!(fifth.impulse.factors[Factor::Krodha], 0.0);
//! assert!(fifth.impulse.factors[Factor::Kausidya] > 0.0);
//! ```
#![warn(missing_docs)]

mod contact;
mod expectation;
mod factor;
mod feeling;
mod grasping;
mod impulse;
mod levels;
mod math;
mod mind;
mod recall;
#[cfg(test)]
mod reference;
mod rule;
mod seed;
mod seeds;
pub mod tuning;
mod turning;
mod vocabulary;

pub use contact::{Contact, Gate, Nature, Outcome};
pub use expectation::Expectation;
pub use factor::{Category, Factor};
pub use feeling::{Feeling, Tone};
pub use grasping::Grasping;
pub use impulse::Impulse;
pub use levels::{Factors, Graspings};
pub use mind::{Appraisal, Mind, Streaks};
pub use recall::Recalled;
pub use rule::Rule;
pub use seed::{Imprint, Seed};
pub use seeds::Seeds;
pub use tuning::{InvalidTuning, Tuning};
pub use turning::{NoAntidote, Target, Turning, Wisdom};
pub use vocabulary::UnknownId;
