//! Where things live on this computer. All reading of the environment for that is here.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use sakshi_git::Project;
use sakshi_live::{Environment, TEAM_URL};
use sakshi_policy::{Protected, RulePlaces};
use sakshi_settings::{PROXY_VARIABLES, Timer};
use sakshi_terminal as terminal;

/// This process's environment, read once.
pub(crate) fn environment() -> &'static Environment {
    static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
        // Gemini CLI passes an unset variable on as empty, and a desktop takes that for its bus's address.
        const BUS: &str = "DBUS_SESSION_BUS_ADDRESS";
        let has_blank_bus = env::var_os(BUS).is_some_and(|address| address.is_empty());
        let proxy = |name: &&str| Some(((*name).to_owned(), text(name)?));
        let hosts = sakshi_hosts::Environment::read(env::home_dir(), |name| env::var_os(name));
        Environment {
            data_folder: data_folder(),
            user_policy: user_policy(),
            working_folder: env::current_dir().unwrap_or_default(),
            config_home: folder("XDG_CONFIG_HOME"),
            protected: protected(&hosts),
            hosts,
            team_url: text(TEAM_URL),
            proxies: PROXY_VARIABLES.iter().filter_map(proxy).collect(),
            withheld_variables: has_blank_bus.then_some(BUS).into_iter().collect(),
            is_off: is_off(),
            is_agents_shell,
            program: env::current_exe,
            warn: terminal::warning,
        }
    });
    &ENVIRONMENT
}

fn folder(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Where the store, the spool and the fault log live.
pub(crate) fn data() -> anyhow::Result<PathBuf> {
    environment().folder().map(Path::to_owned)
}

fn data_folder() -> Option<PathBuf> {
    let (variable, below_home) = match env::consts::OS {
        "windows" => ("LOCALAPPDATA", "AppData/Local"),
        "macos" => ("XDG_DATA_HOME", "Library/Application Support"),
        _ => ("XDG_DATA_HOME", ".local/share"),
    };
    folder("SAKSHI_HOME").or_else(|| platform(variable, below_home))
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

fn text(variable: &str) -> Option<String> {
    folder(variable).map(|value| value.to_string_lossy().into_owned())
}

/// The folders of `PATH`.
pub(crate) fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

/// What a team is to call this machine, unless it is told.
pub(crate) fn member_name() -> Option<String> {
    ["SAKSHI_TEAM_NAME", "USER", "USERNAME"].into_iter().find_map(text)
}

/// The project of the working directory.
pub(crate) fn project() -> Project {
    environment().project()
}

/// Whether `SAKSHI_OFF` has turned the supervisor off.
pub(crate) fn is_off() -> bool {
    env::var_os("SAKSHI_OFF").is_some_and(|value| !["", "0", "false"].iter().any(|no| value == *no))
}

/// Whether a host has marked this shell as one that it runs for its agent.
pub(crate) fn is_agents_shell() -> bool {
    use std::io::{IsTerminal, stderr, stdin};
    environment().hosts.is_agents_shell(|| stdin().is_terminal() || stderr().is_terminal())
}

/// The user's own policy file, whether or not it exists.
pub(crate) fn user_policy() -> Option<PathBuf> {
    let variable = if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" };
    Some(folder("SAKSHI_HOME").or_else(|| platform(variable, ".config"))?.join("policy.toml"))
}

/// What agents must leave alone.
fn protected(hosts: &sakshi_hosts::Environment) -> Protected {
    let text = |path: &Path| path.to_string_lossy().replace('\\', "/");
    let absolute = |path: PathBuf| std::path::absolute(path).ok().as_deref().map(text);

    let policy_folder = user_policy().and_then(|file| Some(file.parent()?.to_owned()));
    let data = data_folder();
    let overflow = data.as_deref().and_then(sakshi_files::overflow_folder);
    let program = env::args_os().next().map(PathBuf::from).filter(|program| program.is_absolute());
    let rules = RulePlaces {
        user_files: hosts.user_rule_files(),
        cache: data.as_ref().map(|it| it.join("rules")),
        program: env::current_exe().ok(),
    };
    let folders = [data, overflow, policy_folder].into_iter().flatten();
    Protected {
        home: hosts.home().map(text),
        folders: folders.filter_map(absolute).collect(),
        files: hosts.user_hook_files().into_iter().chain(program).filter_map(absolute).collect(),
        rules,
        ..sakshi_app::protected()
    }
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

pub(crate) fn shorten(path: &Path) -> String {
    environment().shorten(path)
}

pub(crate) fn abbreviate(path: &Path) -> String {
    environment().abbreviate(path)
}
