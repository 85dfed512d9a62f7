//! Finds and reads the policy files that are in force.

use std::path::{Path, PathBuf};

use sakshi_supervisor::policy::{Layers, Mode, Trust};

use crate::input::Input;
use crate::{places, terminal};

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
    /// The default, then the user's file, the repository's, `--policy` and `--mode`.
    pub(crate) fn load(&self) -> anyhow::Result<Layers> {
        let here = std::env::current_dir().unwrap_or_default();
        let files = [
            (places::user_policy().filter(|file| file.exists()), Trust::User),
            (places::project_policy(&here), Trust::Repository),
            (self.policy.clone(), Trust::User),
        ];
        let mut layers = Layers::default();
        for (file, trust) in files {
            if let Some(file) = file {
                add(&mut layers, &file, trust)?;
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

fn add(layers: &mut Layers, file: &Path, trust: Trust) -> anyhow::Result<()> {
    let mut input = Input::open(Some(file))?;
    let text = input.read_all()?;
    for ignored in layers.add_file(&input.name, &text, trust)? {
        terminal::warning(&ignored.to_string());
    }
    Ok(())
}
