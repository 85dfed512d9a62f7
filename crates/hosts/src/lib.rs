//! The transcripts and live [hooks](hook) of coding agents, as events.
//!
//! This crate is internal to sakshi: any release may change its API.
//!
//! A [`Transcript`] tells the [`Format`] of one file from its content and streams it as the
//! supervisor's events. A [`Session`] merges a main transcript with those of its subagents, which
//! [`group_sessions`] finds. [`recent_transcripts`] lists what the hosts have left on a computer.
//!
//! In a host's format a step is exactly one `Call` event, and its result is a later `Tool` event
//! with the same id. A background job has two results: `Ending::Running`, and then how it ended.
//! A benchmark's file may hold many runs, each from its own `Start`. Any file may be packed with gzip or Zstandard.
//! Event lines are passed on as written, and may have a `Tool` without a `Call`.
//!
//! ```
//! use sakshi_hosts::{Entry, Format, Transcript};
//! use sakshi_supervisor::event::EventKind;
//!
//! let line = r#"{"kind":"call","tool":"shell","input":"make"}"#;
//! let transcript = Transcript::from_reader(line.as_bytes())?;
//! assert_eq!(transcript.format(), Format::Events);
//!
//! let mut steps = 0;
//! for entry in transcript {
//!     match entry {
//!         Entry::Event(event) => steps += u32::from(matches!(event.kind, EventKind::Call(_))),
//!         Entry::Warning(warning) => eprintln!("{warning}"),
//!     }
//! }
//! assert_eq!(steps, 1);
//! # Ok::<(), sakshi_hosts::OpenError>(())
//! ```

// Each host has a module that walks its transcripts. Under it, `tools`, `results` and `prompts`
// keep no state and know no file layout, so that live hooks can give the same events.
mod claude;
mod codex;
mod events;
mod gemini;

// The formats of benchmarks, and what they share.
mod atif;
mod mini;
mod openhands;
mod output;
mod swe_agent;
mod trajectory;

mod archive;
mod author;
mod calls;
mod detect;
mod document;
mod folders;
mod format;
pub mod hook;
mod host;
mod json;
mod ledger;
mod markup;
mod meter;
mod packing;
mod recent;
mod seen;
mod session;
mod strings;
pub mod text;
mod transcript;
mod usage;

pub use archive::Archive;
pub use events::EventLine;
pub use format::Format;
pub use host::{Host, UnknownHost};
pub use recent::{Homes, Recent, RecentTranscript, recent_transcripts};
pub use session::{Layout, Session, SessionFile, SessionPaths, group_sessions};
pub use transcript::{Entry, OpenError, Transcript, Warning};
