//! Reads files of agents' records as streams of events. It knows no agent's format.
//!
//! [`Formats`] is a list of formats. It opens a file as a [`Transcript`], which may be compressed
//! with gzip or Zstandard, and groups files into [`Session`]s, which merge a main transcript with
//! those of its subagents.
//!
//! The public modules are for writing a [`Format`]: its [`Reader`](format::Reader) takes one
//! [`json`] record at a time and tells an [`EventBuilder`](builder::EventBuilder) what it finds.
//! A step is then exactly one `Call` event, and its result a later `Tool` event with the same id.
//! A background job has two results: `Ending::Running`, and then how it ended.

pub mod author;
pub mod bounded;
pub mod builder;
pub mod calls;
pub mod folders;
pub mod format;
pub mod json;
pub mod lines;
pub mod markup;
pub mod output;
pub mod pieces;
pub mod tail;
pub mod usage;

mod archive;
mod compression;
mod counting;
mod event_lines;
mod file;
mod session;

pub use archive::Archive;
pub use builder::{Item, Warning};
pub use event_lines::{EVENT_LINES, EventLine};
pub use file::{OpenError, Transcript};
pub use format::{Format, Formats};
pub use session::{Layout, Session, SessionFile, SessionPaths};
