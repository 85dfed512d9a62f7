//! Finds and reads the policy files that are in force.

use std::path::{Path, PathBuf};

use sakshi_supervisor::Policy;
use sakshi_supervisor::policy::{Layers, Mode, Trust};

use crate::input::Input;
use crate::{places, terminal};

const LARGEST_POLICY: u64 = 64 << 10;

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
        let (mut layers, complaints) = standing(&std::env::current_dir().unwrap_or_default());
        for complaint in complaints {
            match complaint {
                Complaint::Ignored(cause) => terminal::warning(&cause),
                Complaint::Broken(_, error) => return Err(error),
            }
        }
        if let Some(file) = &self.policy {
            add(&mut layers, file, Trust::User)?;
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
    // Opening a named pipe would wait for ever.
    let users = places::user_policy().filter(|file| file.is_file() || file.is_dir());
    for (file, trust) in [(users, Trust::User), (places::project_policy(folder), Trust::Repository)]
    {
        match file.map(|file| add(&mut layers, &file, trust)) {
            Some(Ok(ignored)) => complaints.extend(ignored),
            Some(Err(error)) => complaints.push(Complaint::Broken(trust, error)),
            None => {}
        }
    }
    (layers, complaints)
}

/// The default and the user's own file, whatever the working directory.
pub(crate) fn own() -> anyhow::Result<Policy> {
    let mut layers = Layers::default();
    if let Some(file) = places::user_policy().filter(|file| file.exists()) {
        add(&mut layers, &file, Trust::User)?;
    }
    Ok(layers.into_policy())
}

fn add(layers: &mut Layers, file: &Path, trust: Trust) -> anyhow::Result<Vec<Complaint>> {
    // A repository must not be able to stall the hooks with its file.
    if file.metadata().is_ok_and(|file| file.len() > LARGEST_POLICY) {
        anyhow::bail!("{} is larger than {} KB", file.display(), LARGEST_POLICY >> 10);
    }
    let mut input = Input::open(Some(file))?;
    let text = input.read_all()?;
    let ignored = layers.add_file(&input.name, &text, trust)?;
    Ok(ignored.iter().map(|part| Complaint::Ignored(part.to_string())).collect())
}
