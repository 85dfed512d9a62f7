//! Finds and reads the policy files that are in force.

use std::path::{Path, PathBuf};

use sakshi_supervisor::Policy;
use sakshi_supervisor::policy::{Layers, Mode, Trust};

use crate::input::Input;
use crate::{environment, places, terminal};

/// A repository must not be able to stall the hooks with its file.
pub(crate) const LARGEST_POLICY: u64 = 64 << 10;

/// The flags of every command that runs the loop.
#[derive(Default, clap::Args)]
pub(crate) struct PolicyFlags {
    /// Lay this policy file over the others
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Use this mode, whatever the policy says
    #[arg(long, value_enum)]
    mode: Option<ModeFlag>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModeFlag {
    /// Never speak
    Watch,
    /// Only add context
    Advise,
    /// Also hold calls back
    Guide,
}

impl PolicyFlags {
    /// The default, then the user's file, the repository's, `--policy` and `--mode`.
    pub(crate) fn load(&self) -> anyhow::Result<Layers> {
        let (mut layers, mut complaints) = here();
        match self.policy.as_ref().map(|file| add(&mut layers, file, Trust::User)) {
            Some(Ok(more)) => complaints.extend(more),
            Some(Err(error)) => complaints.push(Complaint::Broken(Trust::User, error)),
            None => {}
        }
        for complaint in complaints {
            match complaint {
                Complaint::Ignored(cause) => terminal::warning(&cause),
                Complaint::Broken(_, error) => return Err(error),
            }
        }
        if let Some(flag) = self.mode {
            let mode = match flag {
                ModeFlag::Watch => Mode::Watch,
                ModeFlag::Advise => Mode::Advise,
                ModeFlag::Guide => Mode::Guide,
            };
            layers.set_mode(mode, "--mode");
        }
        Ok(layers)
    }
}

/// A policy file, or a part of one, that is not in force.
pub(crate) enum Complaint {
    Ignored(String),
    Broken(Trust, anyhow::Error),
}

/// The default, the user's file and that of the repository at `folder`, as far as they can be read.
pub(crate) fn standing(folder: &Path) -> (Layers, Vec<Complaint>) {
    let (mut layers, mut complaints) = (Layers::default(), Vec::new());
    let users = users_file();
    for (file, trust) in [(users, Trust::User), (places::project_policy(folder), Trust::Repository)]
    {
        match file.map(|file| add(&mut layers, &file, trust)) {
            Some(Ok(ignored)) => complaints.extend(ignored),
            Some(Err(error)) => complaints.push(Complaint::Broken(trust, error)),
            None => {}
        }
    }
    (with_environment(layers), complaints)
}

/// What is [`standing`] in the working directory.
pub(crate) fn here() -> (Layers, Vec<Complaint>) {
    standing(&std::env::current_dir().unwrap_or_default())
}

fn users_file() -> Option<PathBuf> {
    // Opening a named pipe would wait for ever.
    places::user_policy().filter(|file| file.is_file() || file.is_dir())
}

/// Where to change a setting, as a sentence.
pub(crate) fn how_to_set(what: &str) -> String {
    let file = places::user_policy().map(|file| places::abbreviate(&file));
    format!("Set {what} in {}.", file.as_deref().unwrap_or("your policy.toml"))
}

/// The default and the user's own file, whatever the working directory.
pub(crate) fn own() -> anyhow::Result<Policy> {
    own_layers().map(Layers::into_policy)
}

pub(crate) fn own_layers() -> anyhow::Result<Layers> {
    let mut layers = Layers::default();
    if let Some(file) = users_file() {
        add(&mut layers, &file, Trust::User)?;
    }
    Ok(with_environment(layers))
}

fn with_environment(mut layers: Layers) -> Layers {
    if let Some(url) = places::team_url() {
        layers.set_team_url(url, places::TEAM_URL);
    } else if layers.policy().team().url.is_none()
        && let Some(url) = environment::saved_team_url()
    {
        layers.set_team_url(url, environment::FILE);
    }
    layers
}

/// A policy file's name and text.
pub(crate) fn read(file: &Path) -> anyhow::Result<(String, String)> {
    let mut input = Input::open(Some(file))?;
    let text = input.read_up_to(LARGEST_POLICY)?;
    Ok((input.name, text))
}

fn add(layers: &mut Layers, file: &Path, trust: Trust) -> anyhow::Result<Vec<Complaint>> {
    let (name, text) = read(file)?;
    let ignored = layers.add_file(&name, &text, trust)?;
    Ok(ignored.iter().map(|part| Complaint::Ignored(part.to_string())).collect())
}
