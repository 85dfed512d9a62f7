//! Finds and reads the policy files that are in force.

use std::io::Read;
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
    /// The default, then the user's file, the repository's, `--policy` and `--mode`. A fault is an
    /// error only in the file that the flag names.
    pub(crate) fn load(&self) -> anyhow::Result<Layers> {
        let (mut layers, complaints) = here();
        warn(&complaints);
        if let Some(file) = &self.policy {
            let (name, text) = read(file)?;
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
}

/// A policy file, or a part of one, that is not in force.
pub(crate) enum Complaint {
    Ignored(String),
    Broken(Trust, String),
}

/// The default, the user's file and that of the repository at `folder`, as far as they can be read.
pub(crate) fn standing(folder: &Path) -> (Layers, Vec<Complaint>) {
    let (mut layers, mut complaints) = (Layers::default(), Vec::new());
    let users = users_file();
    for (file, trust) in [(users, Trust::User), (places::project_policy(folder), Trust::Repository)]
    {
        complaints.extend(file.iter().flat_map(|file| add(&mut layers, file, trust)));
    }
    (with_environment(layers), complaints)
}

/// The policy by which events from `folder` are judged and stored, and the faults of its files.
pub(crate) fn for_guard(folder: &Path) -> (Policy, Vec<String>) {
    let (layers, complaints) = standing(folder);
    let policy = cautious(layers.into_policy(), &complaints).guarding(places::premises());
    let faults = complaints.into_iter().filter_map(|complaint| match complaint {
        Complaint::Broken(_, cause) => Some(cause),
        Complaint::Ignored(_) => None,
    });
    (policy, faults.collect())
}

/// The line that is not in force may be the one that asks to keep things for longer.
pub(crate) fn cautious(policy: Policy, complaints: &[Complaint]) -> Policy {
    if is_users_broken(complaints) { policy.keeping_all() } else { policy }
}

pub(crate) fn is_users_broken(complaints: &[Complaint]) -> bool {
    complaints.iter().any(|it| matches!(it, Complaint::Broken(Trust::User, _)))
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

/// The default and the sound parts of the user's own file, whatever the working directory.
pub(crate) fn own() -> Policy {
    let (layers, complaints) = own_layers();
    cautious(layers.into_policy(), &complaints)
}

/// The same for a person at a terminal, who is warned of each fault.
pub(crate) fn own_aloud() -> Policy {
    let (layers, complaints) = own_layers();
    warn(&complaints);
    cautious(layers.into_policy(), &complaints)
}

fn warn(complaints: &[Complaint]) {
    for Complaint::Ignored(cause) | Complaint::Broken(_, cause) in complaints {
        terminal::warning(cause);
    }
}

pub(crate) fn own_layers() -> (Layers, Vec<Complaint>) {
    let mut layers = Layers::default();
    let complaints = users_file().map(|file| add(&mut layers, &file, Trust::User));
    (with_environment(layers), complaints.unwrap_or_default())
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

fn add(layers: &mut Layers, file: &Path, trust: Trust) -> Vec<Complaint> {
    let mut complaints = Vec::new();
    let (name, text) = read(file).unwrap_or_else(|error| {
        complaints.push(Complaint::Broken(trust, format!("{error:#}")));
        (file.display().to_string(), readable_lines(file).unwrap_or_default())
    });
    let passed = layers.add_sound_parts(&name, &text, trust);
    complaints.extend(passed.ignored.iter().map(|it| Complaint::Ignored(it.to_string())));
    complaints.extend(passed.faults.iter().map(|it| Complaint::Broken(trust, it.to_string())));
    complaints
}

/// The whole lines within the limit, of a file that is too long or not all UTF-8.
fn readable_lines(file: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    Input::open(Some(file)).ok()?.reader.take(LARGEST_POLICY).read_to_end(&mut bytes).ok()?;
    if bytes.len() as u64 == LARGEST_POLICY {
        bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n')?);
    }
    let text = String::from_utf8(bytes)
        .unwrap_or_else(|error| encoding_rs::WINDOWS_1252.decode(error.as_bytes()).0.into_owned());
    // What is left of UTF-16 that was appended is then plain text.
    Some(text.replace('\0', ""))
}
