//! Where things live on this computer. All reading of the environment for that is here.

use std::env;
use std::path::{Path, PathBuf};

use sakshi_hosts::{Homes, Host};
use sakshi_settings::SettingsFile;
use sakshi_settings::Timer;
use sakshi_store::Project;
use sakshi_supervisor::Premises;

/// The name of a repository's own policy file.
const PROJECT_POLICY: &str = ".sakshi.toml";

fn folder(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub(crate) fn homes() -> Homes {
    Homes {
        home: env::home_dir(),
        claude_config_dir: folder("CLAUDE_CONFIG_DIR"),
        codex_home: folder("CODEX_HOME"),
        gemini_cli_home: folder("GEMINI_CLI_HOME"),
    }
}

/// Where the store, the spool and the fault log live.
pub(crate) fn data() -> anyhow::Result<PathBuf> {
    let (variable, below_home) = match env::consts::OS {
        "windows" => ("LOCALAPPDATA", "AppData/Local"),
        "macos" => ("XDG_DATA_HOME", "Library/Application Support"),
        _ => ("XDG_DATA_HOME", ".local/share"),
    };
    let found = folder("SAKSHI_HOME").or_else(|| platform(variable, below_home));
    found.ok_or_else(|| anyhow::anyhow!("there is no home folder for the store; set SAKSHI_HOME"))
}

fn platform(variable: &str, below_home: &str) -> Option<PathBuf> {
    let base = folder(variable).filter(|base| base.is_absolute());
    Some(base.or_else(|| Some(env::home_dir()?.join(below_home)))?.join("sakshi"))
}

/// A mirror of Hugging Face, named as its own clients expect.
#[cfg(feature = "embeddings")]
pub(crate) fn model_hub() -> Option<String> {
    env::var("HF_ENDPOINT").ok().filter(|address| !address.is_empty())
}

/// The variable that names a team's database.
pub(crate) const TEAM_URL: &str = "SAKSHI_TEAM_URL";

fn text(variable: &str) -> Option<String> {
    folder(variable).map(|value| value.to_string_lossy().into_owned())
}

pub(crate) fn team_url() -> Option<String> {
    text(TEAM_URL)
}

/// What a team is to call this machine, unless it is told.
pub(crate) fn member_name() -> Option<String> {
    ["SAKSHI_TEAM_NAME", "USER", "USERNAME"].into_iter().find_map(text)
}

/// The project of the working directory.
pub(crate) fn project() -> Project {
    Project::at(&env::current_dir().unwrap_or_default())
}

/// Whether `SAKSHI_OFF` has turned the supervisor off.
pub(crate) fn is_off() -> bool {
    env::var_os("SAKSHI_OFF").is_some_and(|value| !["", "0", "false"].iter().any(|no| value == *no))
}

/// Whether a host has marked this shell as one that it runs for its agent.
pub(crate) fn is_agents_shell() -> bool {
    use std::io::{IsTerminal, stderr, stdin};
    let marks = ["CLAUDE_CODE_CHILD_SESSION", "CODEX_THREAD_ID", "GEMINI_CLI"];
    // Claude Code's editor extensions set this one in the person's own terminals too.
    let has_terminal = || stdin().is_terminal() || stderr().is_terminal();
    marks.into_iter().any(|it| folder(it).is_some())
        || (folder("CLAUDECODE").is_some() && !has_terminal())
}

/// Refuses an agent's shell what only the person may do.
pub(crate) fn require_person(action: &str) -> anyhow::Result<()> {
    anyhow::ensure!(
        !is_agents_shell(),
        "this is an agent's shell, and only the user can {action}, in a terminal of their own"
    );
    Ok(())
}

/// The folder that a host was started in, where it tells its hooks.
pub(crate) fn start_folder(host: Host) -> Option<PathBuf> {
    match host {
        Host::Claude => folder("CLAUDE_PROJECT_DIR"),
        Host::Gemini => folder("GEMINI_PROJECT_DIR"),
        Host::Codex => None,
    }
}

/// The user's own policy file, whether or not it exists.
pub(crate) fn user_policy() -> Option<PathBuf> {
    let variable = if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" };
    Some(folder("SAKSHI_HOME").or_else(|| platform(variable, ".config"))?.join("policy.toml"))
}

/// What agents must leave alone.
pub(crate) fn premises() -> Premises {
    let text = |path: &Path| path.to_string_lossy().replace('\\', "/");
    let absolute = |path: PathBuf| std::path::absolute(path).ok().as_deref().map(text);
    let homes = homes();
    let settings = Host::ALL.iter().filter_map(|host| SettingsFile::of_user(*host, &homes));
    let policy_folder = user_policy().and_then(|file| Some(file.parent()?.to_owned()));
    let data = data().ok();
    let overflow = data.as_deref().and_then(sakshi_store::overflow_folder);
    let mut premises = Premises::default();
    premises.home = homes.home.as_deref().map(text);
    premises.folders =
        data.into_iter().chain(overflow).chain(policy_folder).filter_map(absolute).collect();
    premises.files = settings
        .map(|file| file.path().to_owned())
        .chain(env::args_os().next().map(PathBuf::from).filter(|program| program.is_absolute()))
        .filter_map(absolute)
        .collect();
    premises
}

/// Where this system keeps a user's timers.
pub(crate) fn timer() -> Option<Timer> {
    match env::consts::OS {
        "macos" => Some(Timer::Launchd(env::home_dir()?.join("Library/LaunchAgents"))),
        "linux" => {
            let units = platform("XDG_CONFIG_HOME", ".config")?.with_file_name("systemd");
            Some(Timer::Systemd(units.join("user")))
        }
        _ => None,
    }
}

/// The nearest repository policy at or above `start`, without leaving the repository.
pub(crate) fn project_policy(start: &Path) -> Option<PathBuf> {
    let root = start.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(start);
    let inside = start.ancestors().take_while(|folder| folder.starts_with(root));
    inside.map(|folder| folder.join(PROJECT_POLICY)).find(|file| file.is_file())
}

/// A path for people: from the working directory or the home folder where that is shorter.
pub(crate) fn shorten(path: &Path) -> String {
    match env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()) {
        Some(relative) if !relative.as_os_str().is_empty() => relative.display().to_string(),
        _ => abbreviate(path),
    }
}

/// A path that reads the same from every working directory, with `~` for the home folder.
pub(crate) fn abbreviate(path: &Path) -> String {
    let below = env::home_dir().and_then(|home| path.strip_prefix(home).ok());
    below.map_or_else(|| path.to_owned(), |it| Path::new("~").join(it)).display().to_string()
}
