//! The policy that a command runs under: the files in force, and the flags over them.

use std::path::PathBuf;

use sakshi_live::policy::{LARGEST_POLICY, PolicyProblem, cautious};
use sakshi_policy::{Layers, Mode, Policy, Trust};
use sakshi_terminal as terminal;

use crate::input;
use crate::places;

/// The flags of every command that runs the loop.
#[derive(clap::Args)]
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
    /// The default, then the user's file, the repository's, `--policy` and `--mode`. A fault is an
    /// error only in the file that the flag names.
    pub(crate) fn load(&self) -> anyhow::Result<Layers> {
        let (mut layers, complaints) = here();
        warn(&complaints);
        if let Some(file) = &self.policy {
            let (name, text) = input::read(Some(file), LARGEST_POLICY)?;
            let ignored = layers.add_file(&name, &text, Trust::User)?;
            ignored.iter().for_each(|part| terminal::warning(&part.to_string()));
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

    /// That policy, with the paths that agents must leave alone.
    pub(crate) fn load_guarded(&self) -> anyhow::Result<Policy> {
        Ok(self.load()?.into_policy().guarding(places::environment().protected.clone()))
    }
}

/// The default, the user's file and that of the repository in the working directory.
pub(crate) fn here() -> (Layers, Vec<PolicyProblem>) {
    places::environment().layers_at(&places::environment().working_folder)
}

/// Where to change a setting, as a sentence.
pub(crate) fn how_to_set(what: &str) -> String {
    let file = places::user_policy().map(|file| places::abbreviate(&file));
    format!("Set {what} in {}.", file.as_deref().unwrap_or("your policy.toml"))
}

/// The default and the sound parts of the user's own file, whatever the working directory.
pub(crate) fn own() -> Policy {
    places::environment().own_policy()
}

/// The same for a person at a terminal, who is warned of each fault.
pub(crate) fn own_with_warnings() -> Policy {
    let (layers, complaints) = places::environment().own_layers();
    warn(&complaints);
    cautious(layers.into_policy(), &complaints)
}

pub(crate) fn warn_of_faults() {
    warn(&here().1);
}

fn warn(complaints: &[PolicyProblem]) {
    for PolicyProblem::Ignored(cause) | PolicyProblem::Broken(_, cause) in complaints {
        terminal::warning(cause);
    }
}
