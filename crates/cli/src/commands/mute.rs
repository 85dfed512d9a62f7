//! `sakshi mute` and `sakshi unmute`.

mod kinds;

use std::io::{self, IsTerminal};

use anyhow::bail;
use clap::builder::NonEmptyStringValueParser;
use sakshi_app::mutes::{ListMutes, SetMute};
use sakshi_detectors::breach::switches_off;
use sakshi_git::Project;
use sakshi_model::{FindingKind, Mute};

use crate::operations::call;
use crate::places;
use crate::terminal::{self, clean};

#[derive(clap::Args)]
#[command(after_help = kinds::meanings())]
pub(crate) struct Args {
    #[command(flatten)]
    target: Target,
    /// List the mutes as lines of JSON
    #[arg(long, conflicts_with = "kind")]
    json: bool,
    /// At a terminal, do not ask before muting a kind that holds calls back
    #[arg(long, requires = "kind")]
    yes: bool,
}

#[derive(clap::Args)]
pub(crate) struct Target {
    /// The kind of finding. Without one, the mutes are listed
    #[arg(value_parser = kinds::Parser)]
    kind: Option<FindingKind>,
    /// Only for commands that start with these words. Words that are a destructive command by
    /// themselves mute only that command
    #[arg(long, value_name = "WORDS", requires = "kind", value_parser = NonEmptyStringValueParser::new())]
    command: Option<String>,
    /// In every project, and not only in this folder's
    #[arg(long, requires = "kind")]
    everywhere: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let Some(kind) = args.target.kind else { return list(args.json) };
    let (mute, project) = args.target.read(kind)?;
    let what = describe(&mute, project.as_ref().map(Project::name));
    let freed = sakshi_detectors::holds_calls(kind).map(|calls| match &mute.command {
        Some(_) if mute.exact => (calls, " if they are exactly that command"),
        Some(_) => (calls, " if they start with those words"),
        None => (calls, ""),
    });
    if let Some((calls, scope)) = freed.filter(|_| !args.yes && io::stdin().is_terminal()) {
        terminal::note(&format!(
            "{calls} would run without being held back{scope}. Mute {what}? [y/N]"
        ));
        let reply = io::stdin().lines().next().transpose()?.unwrap_or_default();
        if !["y", "yes"].contains(&reply.trim().to_lowercase().as_str()) {
            bail!("nothing is muted");
        }
    }
    call(SetMute { mute: &mute, project: project.as_ref(), muted: true })?;
    if let Some((calls, scope)) = freed {
        terminal::warning(&format!("{calls} now run without being held back{scope}"));
    }
    let undo = unmute_command(&mute, args.target.everywhere);
    terminal::print([format!("Muted {what}. It is still recorded.\nTo take this back: {undo}")])
}

pub(crate) fn unmute(target: &Target) -> anyhow::Result<()> {
    let Some(kind) = target.kind else { return list(false) };
    let (mute, project) = target.read(kind)?;
    let what = describe(&mute, project.as_ref().map(Project::name));
    if !call(SetMute { mute: &mute, project: project.as_ref(), muted: false })? {
        bail!("there is no mute of {what}; `sakshi mute` lists them");
    }
    terminal::print([format!("Unmuted {what}.")])
}

impl Target {
    fn read(&self, kind: FindingKind) -> anyhow::Result<(Mute, Option<Project>)> {
        let mute = sakshi_detectors::muting::mute(kind, self.command.as_deref());
        if mute.command.as_deref() == Some("") {
            bail!("--command needs the first words of a command");
        }
        Ok((mute, (!self.everywhere).then(places::project)))
    }
}

fn list(json: bool) -> anyhow::Result<()> {
    let mutes = call(ListMutes)?;
    if json {
        terminal::print_json(&mutes)
    } else if mutes.is_empty() {
        terminal::print(["Nothing is muted."])
    } else {
        terminal::print(mutes.iter().map(|it| describe(&it.mute, it.project.as_deref())))
    }
}

/// The command that takes a mute back.
pub(super) fn unmute_command(mute: &Mute, everywhere: bool) -> String {
    let quoted = |words: &String| format!(" --command='{}'", words.replace('\'', r"'\''"));
    if let Some(id) = mute
        .command
        .as_ref()
        .and_then(|it| it.strip_prefix("rule "))
        .filter(|id| switches_off(mute, id))
    {
        return clean(&format!("sakshi rules on {id}"));
    }
    let command = mute.command.as_ref().map(quoted).unwrap_or_default();
    let reach = if everywhere { " --everywhere" } else { "" };
    clean(&format!("sakshi unmute {}{command}{reach}", mute.kind))
}

pub(super) fn describe(mute: &Mute, project: Option<&str>) -> String {
    let exactly = if mute.exact { "exactly " } else { "" };
    let command =
        mute.command.as_ref().map(|it| format!(" for {exactly}`{it}`")).unwrap_or_default();
    let only = mute.only.iter().filter(|it| !it.place.is_empty());
    let only: String = only.map(|it| format!(" (only {})", it.place)).collect();
    clean(&format!("{}{command} in {}{only}", mute.kind, project.unwrap_or("every project")))
}
