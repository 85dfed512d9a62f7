//! One format for rules, and its matcher.
//!
//! A [`Rule`] is written in TOML, and [`read`] takes the sound ones from a file. A call is reduced
//! to its [`Act`]s, and a [`Rulebook`] finds the rules that they break without looking at the others.
//! Nothing here opens a file.
//!
//! ```
//! use sakshi_rules::{NoFiles, acts, read};
//!
//! let (rules, faults) = read("[[rules]]\ncommand = 'npm'\ninstead = 'pnpm'");
//! assert!(faults.is_empty());
//!
//! let commands = sakshi_shell::commands("cd web && npm install", "/shop");
//! let acts = acts::of_commands(&commands, "/shop", |_| None);
//! let broken = acts.iter().find_map(|act| rules[0].1.broken_by(act, &NoFiles));
//! assert_eq!(broken.as_deref(), Some("npm install"));
//! ```

pub mod acts;
mod book;
pub mod command;
mod content;
mod dependencies;
mod entry;
mod examples;
mod file;
mod matching;
mod paths;
mod required;
mod rule;
mod wording;

pub use acts::Act;
pub use book::{Breach, Rulebook};
pub use entry::{Entry, Origin, Source};
pub use file::{Fault, read, split};
pub use matching::{Files, NoFiles};
pub use rule::{BranchUse, Effect, Kind, Moment, Rule, Within};
