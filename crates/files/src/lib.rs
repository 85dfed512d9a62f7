//! The plain files beside the store. They keep working when the database does not.
//!
//! The [`Spool`] holds events that could not be stored in time, the [`FaultLog`] what went wrong,
//! and [`Notices`] what the user has yet to be told of that. If the store's folder cannot be
//! written, all three go to its [`overflow_folder`]. Every file is [`private`] to its user.

mod faults;
mod notices;
mod overflow;
pub mod private;
mod spool;

pub use faults::{Fault, FaultKind, FaultLog};
pub use notices::Notices;
pub use overflow::overflow_folder;
pub use spool::{Priority, Spool, SpoolFile};
