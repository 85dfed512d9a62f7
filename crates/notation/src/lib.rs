//! SSL v0.4, a dense notation for things worth remembering.
//!
//! [`Record::parse`] reads any text and never fails. The [`Record`] knows its [`Version`], its
//! [`Problem`]s and its fields, shows its [`Body`] as a structure with [`Edge`]s, and renders itself
//! in [`English`]. [`split`] cuts a stream into records, and a [`Draft`] writes a valid record from
//! any strings. Older records reach v0.4 through [`upgrade`], or through a model that is given
//! [`REWRITE_GUIDE`] and whose answer must pass [`check_rewrite`].
//!
//! ```
//! use sakshi_notation::{Affect, Draft, Kind, Known, Record, Version, check_rewrite, upgrade};
//!
//! let lesson = Draft::choice(Kind::Preference, "js", "pnpm")
//!     .with_alternative("npm")
//!     .with_reason("lockfile")
//!     .with_affect(Affect::clamped(0.2, 0.4))
//!     .build()?;
//! assert_eq!(lesson.text(), "[PREFERENCE] [js] pnpm>npm|lockfile G:0 A:+0.2,0.4");
//! assert_eq!(lesson.english().short(), "Prefer pnpm over npm (lockfile).");
//!
//! let old = Record::parse("[GOTCHA] [db] long-transaction→lock-wait A:-0.4,0.6");
//! assert_eq!(old.version(), Version::V3);
//! let new = upgrade(&old, &Known::default())?;
//! assert_eq!(new.triplets()[0].to_string(), "long-transaction causes lock-wait");
//!
//! let note = Record::parse("Give up on the mirror after 3 tries.");
//! let wrong = Record::parse("[net] 30 tries→give up G:0 A:0,0.1\n[TRIPLET] mirror has retry_limit");
//! let violations = check_rewrite(&note, &wrong, &[]);
//! assert_eq!(violations[0].to_string(), "the number `3` is lost or changed; copy it as it stands");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate does no I/O, and its time is linear in the length of any input.
#![warn(missing_docs)]

mod annotation;
mod body;
mod code;
mod draft;
mod edge;
mod english;
mod fields;
mod head;
mod kind;
mod line;
mod literal;
mod operator;
mod phrase;
mod print;
mod problem;
mod record;
mod report;
mod rewrite;
mod search;
mod skip;
mod split;
mod statement;
mod upgrade;
mod validate;

pub use annotation::{Affect, Flag, Granularity, name};
pub use body::{Body, Chain, Link, Term};
pub use draft::{Draft, DraftError};
pub use edge::{Edge, Relation};
pub use english::English;
pub use kind::{Kind, Tier, Version};
pub use literal::{Literal, LiteralKind};
pub use phrase::Phrase;
pub use problem::{Problem, Rule};
pub use record::Record;
pub use report::Report;
pub use rewrite::{REWRITE_GUIDE, Violation, check_rewrite};
pub use skip::{Skip, is_bare_error};
pub use split::split;
pub use statement::{Cite, Triplet};
pub use upgrade::{Known, UpgradeError, upgrade};
