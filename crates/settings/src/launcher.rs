//! The shell commands that start sakshi: writing them, and knowing them again.

use std::path::{Path, PathBuf};

use crate::powershell;

const HOME_ASSIGNMENT: &str = "SAKSHI_HOME=";
/// A host may take an exit code as a refusal, so a missing binary would block every prompt.
const NEVER_FAIL: &str = " || true";
const STATUS_ARGUMENTS: &str = " status --line";

/// How a host starts sakshi.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Launcher {
    binary: String,
    sakshi_home: Option<String>,
}

/// What a host runs its hooks in on Windows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WindowsShell {
    /// A POSIX shell, as elsewhere.
    Posix,
    PowerShell,
    /// One for which no command is written.
    Unsupported,
}

/// A path that cannot go into a hook's command.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum LauncherError {
    /// Hooks run in many folders, so the path must be absolute.
    #[error("{0:?} is not an absolute path")]
    Relative(PathBuf),
    /// Settings are text, so the path must be too.
    #[error("{0:?} cannot be written into a settings file: it is not printable UTF-8")]
    NotText(PathBuf),
    /// The name is how our hooks are told from the user's.
    #[error("{0:?} could not be told from other hooks later; give it a name that starts `sakshi`")]
    Renamed(PathBuf),
}

impl Launcher {
    /// Starts `binary`. A `sakshi_home` is set in the command itself, since a host that is started
    /// from an editor or another shell would not inherit it.
    pub fn new(binary: &Path, sakshi_home: Option<&Path>) -> Result<Self, LauncherError> {
        if !is_our_name(binary) {
            return Err(LauncherError::Renamed(binary.to_owned()));
        }
        Ok(Self { binary: as_text(binary)?, sakshi_home: sakshi_home.map(as_text).transpose()? })
    }

    /// The program. In a hook that someone typed, it may be a bare `sakshi`.
    pub fn binary(&self) -> &Path {
        Path::new(&self.binary)
    }

    /// The `SAKSHI_HOME` that the command sets.
    pub fn sakshi_home(&self) -> Option<&Path> {
        self.sakshi_home.as_deref().map(Path::new)
    }

    /// The command that is registered for each event of the host with this id.
    pub fn hook_command(&self, host: &str, shell: WindowsShell) -> String {
        if cfg!(windows) && shell == WindowsShell::PowerShell {
            return powershell::command(&self.binary, self.sakshi_home.as_deref(), host);
        }
        format!("{} hook {host}{NEVER_FAIL}", self.spelled(quote))
    }

    pub(crate) fn status_command(&self) -> String {
        self.spelled(quote) + STATUS_ARGUMENTS
    }

    pub(crate) fn of_hook(command: &str, host: &str) -> Option<Self> {
        if let Some((binary, home)) = powershell::parse(command, host) {
            return Self::of_server(&binary, home.as_deref());
        }
        let bare = command.strip_suffix(NEVER_FAIL).unwrap_or(command);
        Self::parse(bare.strip_suffix(host)?.strip_suffix(" hook ")?)
    }

    pub(crate) fn of_status_line(command: &str) -> Option<Self> {
        Self::parse(command.strip_suffix(STATUS_ARGUMENTS)?)
    }

    pub(crate) fn of_server(binary: &str, sakshi_home: Option<&str>) -> Option<Self> {
        let launcher = Self { binary: binary.into(), sakshi_home: sakshi_home.map(String::from) };
        launcher.is_ours().then_some(launcher)
    }

    /// The program and its `SAKSHI_HOME`, for a host that starts it without a shell.
    pub fn parts(&self) -> (&str, Option<&str>) {
        (&self.binary, self.sakshi_home.as_deref())
    }

    fn is_ours(&self) -> bool {
        (self.binary().is_absolute() || self.binary == "sakshi") && is_our_name(self.binary())
    }

    fn parse(start: &str) -> Option<Self> {
        let (sakshi_home, binary) = match shlex::split(start)?.as_slice() {
            [binary] => (None, binary.clone()),
            [home, binary] => (Some(home.strip_prefix(HOME_ASSIGNMENT)?.into()), binary.clone()),
            _ => return None,
        };
        let launcher = Self { binary, sakshi_home };
        // Spelling it again rules out pipes, substitutions and whatever else a user has built.
        let styles: [fn(&str) -> String; 3] =
            [quote, |word| format!("'{word}'"), |word| format!("\"{word}\"")];
        let is_plain = styles.into_iter().any(|style| launcher.spelled(style) == start);
        (is_plain && launcher.is_ours()).then_some(launcher)
    }

    fn spelled(&self, quote: fn(&str) -> String) -> String {
        match &self.sakshi_home {
            Some(home) => format!("{HOME_ASSIGNMENT}{} {}", quote(home), quote(&self.binary)),
            None => quote(&self.binary),
        }
    }
}

/// A download may be called `sakshi-0.2-linux`; `sakshi-wrapper.sh` is somebody's script.
fn is_our_name(binary: &Path) -> bool {
    let name = binary.file_name().unwrap_or_default().to_string_lossy();
    let scripts = [".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".ts", ".rb", ".pl"];
    name.starts_with("sakshi") && !scripts.iter().any(|ending| name.ends_with(ending))
}

fn as_text(path: &Path) -> Result<String, LauncherError> {
    match path.to_str().filter(|text| !text.contains(char::is_control)) {
        None => Err(LauncherError::NotText(path.to_owned())),
        Some(_) if !path.is_absolute() => Err(LauncherError::Relative(path.to_owned())),
        Some(text) => Ok(text.to_owned()),
    }
}

fn quote(word: &str) -> String {
    if word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-+@:".contains(c)) {
        return word.to_owned();
    }
    // A host may expand `$NAME` before any shell sees the quotes, so a `$` must end its string.
    format!("'{}'", word.replace('\'', r"'\''").replace('$', "$''"))
}
