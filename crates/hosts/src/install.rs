//! Puts sakshi's hooks and its MCP server into the hosts' settings, and takes them out.
//!
//! A [`SettingsFile`] is one host's file in one [`Scope`]. It can [`preview`](SettingsFile::preview)
//! or [`apply`](SettingsFile::apply) a [`Request`], and leaves every byte that is not ours as it
//! was. [`inspect`] tells what is installed and what would keep it from running.
//!
//! ```
//! use sakshi_hosts::install::{Launcher, Request, SettingsFile};
//!
//! let project = tempfile::tempdir()?;
//! let file = SettingsFile::of_project("codex".parse()?, project.path());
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

mod file;
mod inspection;
mod problem;

use std::path::{Path, PathBuf};
use std::time::Duration;

use sakshi_settings::{Editor, FoundHook, FoundHooks, HookList, WindowsShell, is_on_path};

use crate::hook::LONGEST_WAIT;
use crate::hook::protocol::Point;
use crate::host::{Environment, Host};

pub use sakshi_settings::{Change, Launcher, Registration, Request, SettingsError, StatusLine};

pub(crate) use self::file::nearest_setting;
pub use self::file::{Scope, SettingsFile};
pub use self::inspection::{Inspection, Installation, Plugin, inspect, inspect_servers};
pub use self::problem::Problem;

/// Far more than a hook needs, and short enough that one that hangs does not hold up the agent.
const TIMEOUT: Duration = Duration::from_secs(5);
/// The stop hook may wait for a person, and must still have time to reply.
const STOP_TIMEOUT: Duration = LONGEST_WAIT.saturating_add(Duration::from_secs(30));

/// How we get into a host's settings, and what can keep us from running there. `files` are all that
/// the host reads hooks from, each overriding those before it. A check passes over any of them that
/// cannot be read, since that is reported anyway.
pub(crate) struct Setup {
    /// The user's folder for this host.
    pub(crate) user_folder: fn(&Environment) -> Option<PathBuf>,
    /// The file for MCP servers that goes with the file `hooks`, and may be the same.
    pub(crate) server_file:
        fn(hooks: &SettingsFile, &Environment, project: &Path) -> Option<PathBuf>,
    pub(crate) editor: fn(&SettingsFile) -> Box<dyn Editor>,
    pub(crate) windows_shell: WindowsShell,
    /// What the host cannot read in a file that we can edit, such as "comments".
    pub(crate) unreadable_part: fn(&FoundHooks, has_mark: bool) -> Option<&'static str>,
    pub(crate) trust_problems: TrustCheck,
    /// The settings that keep our hooks from running.
    pub(crate) switch_problems: fn(files: &[SettingsFile], &[Launcher]) -> Vec<Problem>,
    /// Our plugin, if the host has one and it is on.
    pub(crate) plugin: fn(files: &[SettingsFile]) -> Option<Plugin>,
    /// What `doctor` says whatever the settings are: a note, or a problem.
    pub(crate) caveat: fn(&Environment) -> Option<Result<&'static str, Problem>>,
    /// What the user must be told on this occasion.
    pub(crate) note: fn(Occasion) -> Option<String>,
}

/// What keeps a host from trusting our hooks in `file`, by the records beside the `user`'s file.
type TrustCheck = fn(
    file: &SettingsFile,
    hooks: &[FoundHook],
    user: &SettingsFile,
    project: &Path,
) -> Result<Vec<Problem>, SettingsError>;

/// A change after which a host may need something of its user.
#[derive(Debug, Clone, Copy)]
pub enum Occasion<'a> {
    HooksChanged {
        file: &'a SettingsFile,
        /// What the user is told of anyway. After a dry run it is not known.
        problems: Option<&'a [Problem]>,
    },
    /// Our server was written into a project's file that holds no hooks.
    ProjectServerChanged,
    /// Taking our hooks out has moved the user's own.
    OtherHooksMoved,
}

impl Host {
    pub(crate) fn setup(self) -> &'static Setup {
        &self.adapter().setup
    }

    /// Whether it has a settings folder, or a program in one of the folders of `search_path`.
    pub fn is_present(self, environment: &Environment, search_path: &[PathBuf]) -> bool {
        (self.setup().user_folder)(environment).is_some_and(|folder| folder.is_dir())
            || is_on_path(self.id(), search_path)
    }

    /// The command that is registered for each of its events.
    pub fn hook_command(self, launcher: &Launcher) -> String {
        launcher.hook_command(self.id(), self.setup().windows_shell)
    }

    pub fn note(self, occasion: Occasion) -> Option<String> {
        (self.setup().note)(occasion)
    }

    /// A way to run it unsupervised that its settings do not show: a note on that, or a problem if
    /// the environment turns it on.
    pub fn caveat(self, environment: &Environment) -> Option<Result<&'static str, Problem>> {
        (self.setup().caveat)(environment)
    }

    /// Its hooks for an editor, with their time-outs as multiples of `unit`.
    pub(crate) fn hook_list(self, unit: Duration, status_line: Option<&'static str>) -> HookList {
        let events = self.protocol().hooks.iter().map(|hook| {
            let timeout = if hook.point == Point::Stop { STOP_TIMEOUT } else { TIMEOUT };
            (hook.name, (timeout.as_millis() / unit.as_millis()) as u64)
        });
        HookList {
            host: self.id(),
            shell: self.setup().windows_shell,
            events: events.collect(),
            status_line,
        }
    }
}
