//! A choice made by a vote among an agent's inner voices, with the whole of its explanation.
//!
//! A [`Debate`] holds a goal, the [`Voice`]s of a psyche (its components and its beliefs) and the
//! [`Action`]s that could serve the goal. Each voice argues about each action:
//!
//! ```text
//! argument = strength × relevance(archetype) × valence × affinity(action, archetype)
//! ```
//!
//! [`Debate::decide`] adds the arguments up and returns a [`Decision`]: a [`Tally`] for each action,
//! the winner and its margin, the [`Dissent`], and the [`Flip`], which is the least that one voice
//! would have to change for the vote to go another way. A [veto](Voice::with_veto) and a
//! [`Commitment`] to the action under way apply only when asked for.
//!
//! ```
//! use sakshi_parliament::{Action, Debate, Voice};
//!
//! let decision = Debate::new()
//!     .with_goal("Get home")
//!     .with_voice(Voice::new("Haste", "speed", 1.0, 0.5))
//!     .with_voice(Voice::belief("The woods are haunted", "woods", -1.0, 1.0))
//!     .with_action(Action::new("Shortcut").with_affinity("speed", 1.0).with_affinity("woods", 1.0))
//!     .with_action(Action::new("Road").with_affinity("speed", 0.5))
//!     .decide()?;
//!
//! assert_eq!(decision.chosen.as_deref(), Some("Road"));
//! assert_eq!(decision.margin, Some(0.75));
//! assert_eq!(decision.dissenters[0].voice, "Haste");
//!
//! let flip = decision.flip.expect("less fear would take the shortcut");
//! assert_eq!((flip.voice.as_str(), flip.to), ("The woods are haunted", 0.25));
//! # Ok::<(), sakshi_parliament::InvalidDebate>(())
//! ```
#![warn(missing_docs)]

mod chamber;
mod debate;
mod decision;
mod flip;
mod validate;

pub use debate::{Action, Commitment, Debate, Voice, VoiceKind, archetype_key};
pub use decision::{Argument, Decision, Dissent, Flip, Tally};
pub use validate::InvalidDebate;
