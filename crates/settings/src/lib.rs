//! Edits sakshi's entries in other programs' settings, and leaves every other byte as it was.
//!
//! An [`Editor`] knows how our entries are written in one kind of file, as [`JsonEditor`] does for
//! the commonest. [`preview`] and [`apply`] carry out a [`Request`] with one, and see to the lock,
//! the atomic write and what an uninstallation must give back. Nothing here knows a host, or reads
//! the environment.

mod change;
mod disk;
mod document;
mod editor;
mod empty_places;
mod error;
mod json;
mod launcher;
mod powershell;
mod programs;
mod timer;
pub mod variables;

pub use change::{Change, apply, preview};
pub use disk::{read_text, resolved};
pub use document::read_json;
pub use editor::{
    Editor, FoundHook, FoundHooks, Registration, Request, SERVER_ARGUMENT, SERVER_NAME, StatusLine,
    Uninstalled,
};
pub use empty_places::EmptyPlaces;
pub use error::{SettingsError, TextError};
pub use json::{HookList, JsonEditor};
pub use launcher::{Launcher, LauncherError, WindowsShell};
pub use programs::{is_executable, is_on_path, stable_path};
pub use timer::Timer;
pub use variables::PROXY_VARIABLES;
