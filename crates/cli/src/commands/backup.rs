//! `sakshi backup`: the store, its spool and the user's policy in one file.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use jiff::Timestamp;
use sakshi_backup::{Contents, NewBackup};
use serde::Serialize;

use crate::places;
use crate::terminal::{self, counted};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file to write, a folder for it, or `-` for standard output
    /// [default: sakshi-TIME.tar.gz here]
    file: Option<PathBuf>,
    /// Replace FILE if it is an earlier backup
    #[arg(long)]
    force: bool,
    /// Keep your policy's team URL, and its addresses, tokens and command for notices
    #[arg(long)]
    with_secrets: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct BackupReport {
    file: String,
    bytes: u64,
    #[serde(flatten)]
    contents: Contents,
    policy: bool,
    secrets_left_out: Vec<String>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let (backup, now) =
        (NewBackup::of(places::environment(), args.with_secrets)?, Timestamp::now());
    if args.file.as_deref() == Some(Path::new("-")) {
        if args.json || io::stdout().is_terminal() {
            bail!("`-` writes the backup itself, so it needs a pipe or a file, and no --json");
        }
        backup.write(io::stdout().lock(), now).context("no backup was made")?;
        return Ok(());
    }
    let path = destination(args, now)?;
    let file = path.display().to_string();
    let (contents, bytes) = backup
        .save(&path, args.force, now)
        .with_context(|| format!("no backup was made in {file}"))?;
    if is_in_work_tree(&path) {
        terminal::warning(&format!(
            "{file} lies in a git work tree, and holds the prompts and commands of all your projects; do not commit it"
        ));
    }
    let (policy, secrets_left_out) = (backup.policy.is_some(), backup.secrets_left_out);
    let made = BackupReport { file, bytes, contents, policy, secrets_left_out };
    if args.json { terminal::print_json([made]) } else { terminal::print_wrapped(made.sentences()) }
}

fn is_in_work_tree(file: &Path) -> bool {
    file.canonicalize().is_ok_and(|file| file.ancestors().any(|it| it.join(".git").exists()))
}

fn destination(args: &Args, now: Timestamp) -> anyhow::Result<PathBuf> {
    let path = args.file.clone().unwrap_or_default();
    if args.file.is_none() || path.is_dir() {
        let stem = format!("sakshi-{}", now.strftime("%Y%m%d-%H%M%S"));
        let later = (2..u32::MAX).map(|number| format!("{stem}_{number}"));
        let paths = [stem.clone()].into_iter().chain(later);
        let mut paths = paths.map(|stem| path.join(format!("{stem}.tar.gz")));
        return paths.find(|path| path.symlink_metadata().is_err()).context("no name is free");
    }
    let name = path.display();
    if name.to_string().ends_with(std::path::is_separator) {
        bail!("there is no folder {name}");
    }
    if path.symlink_metadata().is_ok() {
        if !(path.is_file() && File::open(&path).is_ok_and(sakshi_backup::is_backup)) {
            bail!("{name} exists and is no backup, so it is left alone; choose another name");
        }
        if !args.force {
            bail!("{name} exists; choose another name, or replace it with --force");
        }
    }
    Ok(path)
}

impl BackupReport {
    fn sentences(&self) -> Vec<String> {
        let Self { file, bytes, contents, policy, secrets_left_out } = self;
        let (held, megabytes) = (describe(contents), (*bytes as f64 / 1e6).max(0.1));
        let policy = match &secrets_left_out[..] {
            _ if !policy => None,
            [] => Some("Your policy is in it.".to_owned()),
            keys => Some(format!(
                "Your policy is in it, without {}; --with-secrets keeps those.",
                keys.join(", ")
            )),
        };
        let first = format!("Backed up {held} to {file} ({megabytes:.1} MB).");
        [first].into_iter().chain(policy).collect()
    }
}

/// Such as "2 runs, 40 events, 1 memory and 3 asks".
pub(super) fn describe(contents: &Contents) -> String {
    let memories = match contents.stored.memories {
        1 => "1 memory".to_owned(),
        count => format!("{count} memories"),
    };
    let events = counted(contents.stored.events + contents.spooled, "event");
    let (runs, asks) = (counted(contents.stored.runs, "run"), counted(contents.stored.asks, "ask"));
    format!("{runs}, {events}, {memories} and {asks}")
}
