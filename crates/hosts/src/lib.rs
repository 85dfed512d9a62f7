//! The coding agents that sakshi sits in: their live [hooks](hook), their transcripts, and our
//! [installation](install) in their settings.
//!
//! All that is particular to a [`Host`] is in its folder under `src/host`. The rest of the crate
//! names none. [`formats`] reads the hosts' transcripts, benchmarks' trajectories and event lines,
//! and tells which a file is from its content.
//!
//! ```
//! use sakshi_hosts::{EVENT_LINES, Item};
//! use sakshi_model::event::EventKind;
//!
//! let line = r#"{"kind":"call","tool":"shell","input":"make"}"#;
//! let transcript = sakshi_hosts::formats().read(line.as_bytes())?;
//! assert_eq!(transcript.format, EVENT_LINES);
//!
//! let mut steps = 0;
//! for item in transcript {
//!     match item {
//!         Item::Event(event) => steps += u32::from(matches!(event.kind, EventKind::Call(_))),
//!         Item::Warning(warning) => eprintln!("{warning}"),
//!     }
//! }
//! assert_eq!(steps, 1);
//! # Ok::<(), sakshi_hosts::OpenError>(())
//! ```

pub mod hook;
mod host;
pub mod install;
mod schedule;
mod transcripts;

pub use host::{Environment, Host, McpClient, Profile, UnknownHost};
pub use sakshi_transcript::{
    Archive, EVENT_LINES, EventLine, Format, Item, Layout, OpenError, Session, SessionFile,
    SessionPaths, Transcript, Warning, lines,
};
pub use transcripts::{ATIF, RecentTranscript, RecentTranscripts, formats};
