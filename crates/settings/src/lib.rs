//! Puts sakshi's hooks and its MCP server into the settings of coding agents, and takes them out.
//!
//! This crate is internal to sakshi: any release may change its API.
//!
//! A [`SettingsFile`] is one host's file in one [`Scope`]. It can [`preview`](SettingsFile::preview)
//! or [`apply`](SettingsFile::apply) a [`Request`], and leaves every byte that is not ours as it
//! was. [`inspect`] tells what is installed and what would keep it from running. Nothing here reads
//! the environment.
//!
//! ```
//! use sakshi_hosts::Host;
//! use sakshi_settings::{Launcher, Request, SettingsFile};
//!
//! let project = tempfile::tempdir()?;
//! let file = SettingsFile::of_project(Host::Codex, project.path());
//! let launcher = Launcher::new(&project.path().join("bin/sakshi"), None)?;
//!
//! let request = Request::Install { launcher: &launcher, status_line: false, server: false };
//! let change = file.apply(request)?;
//! assert!(change.after.is_some_and(|text| text.contains("sakshi hook codex || true")));
//!
//! file.apply(Request::Uninstall)?;
//! assert!(!file.path().exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod change;
mod disk;
mod document;
mod edit;
mod entries;
mod error;
mod inspection;
mod launcher;
mod location;
mod plugin;
mod powershell;
mod problem;
mod programs;
mod server;
mod splice;
mod switches;
mod timeouts;
mod timer;
mod trust;
mod vacancies;
mod variables;

pub use change::{Change, Request};
pub use error::SettingsError;
pub use inspection::{Inspection, Installation, StatusLine, inspect};
pub use launcher::{Launcher, LauncherError};
pub use location::{Scope, SettingsFile};
pub use problem::Problem;
pub use programs::{is_on_path, is_present, stable_path};
pub use server::{Registration, inspect_servers};
pub use timer::Timer;
pub use variables::PROXY_VARIABLES;
