//! The pure loop of sakshi: events in, verdicts out.

mod event;

pub use event::{Call, Ending, Event, EventError, EventKind, Report, Tool};
