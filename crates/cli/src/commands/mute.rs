//! `sakshi mute` and `sakshi unmute`.

mod kinds;

use std::process::ExitCode;

use anyhow::bail;
use clap::builder::NonEmptyStringValueParser;
use sakshi_supervisor::{FindingKind, Mute};

use crate::terminal::{self, clean};
use crate::{places, storage};

#[derive(clap::Args)]
#[command(after_help = kinds::MEANINGS)]
pub(crate) struct Args {
    #[command(flatten)]
    target: Target,
    /// List the mutes as lines of JSON
    #[arg(long, conflicts_with = "kind")]
    json: bool,
}

#[derive(clap::Args)]
pub(crate) struct Target {
    /// The kind of finding. Without one, the mutes are listed
    #[arg(value_parser = kinds::Parser)]
    kind: Option<FindingKind>,
    /// Only for commands that start with these words
    #[arg(long, value_name = "WORDS", requires = "kind", value_parser = NonEmptyStringValueParser::new())]
    command: Option<String>,
    /// In every project, and not only in this folder's
    #[arg(long, requires = "kind")]
    everywhere: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    change(&args.target, args.json, true)
}

pub(crate) fn take_back(target: &Target) -> anyhow::Result<ExitCode> {
    change(target, false, false)
}

fn change(target: &Target, json: bool, muting: bool) -> anyhow::Result<ExitCode> {
    let Some(kind) = target.kind else { return list(json) };
    let mute = Mute::new(kind, target.command.as_deref());
    if mute.command.as_deref() == Some("") {
        bail!("--command needs the first words of a command");
    }
    let project = (!target.everywhere).then(places::project);
    let what = describe(&mute, project.as_ref().map(|project| project.name()));
    let mut store = storage::open()?;
    let told = if muting {
        store.write(|writer| writer.mute(project.as_ref(), &mute))?;
        if let Some(calls) = kind.unguarded() {
            let scope = if mute.command.is_some() { " if they start with those words" } else { "" };
            terminal::warning(&format!("{calls} now run without being held back{scope}"));
        }
        format!(
            "Muted {what}. It is still recorded.\nTo take this back: {}",
            undoing(&mute, target.everywhere)
        )
    } else if store.write(|writer| writer.unmute(project.as_ref(), &mute))? {
        format!("Unmuted {what}.")
    } else {
        bail!("there is no mute of {what}; `sakshi mute` lists them");
    };
    terminal::print(&[told])?;
    Ok(ExitCode::SUCCESS)
}

fn list(json: bool) -> anyhow::Result<ExitCode> {
    let mutes =
        storage::open_existing()?.map(|store| store.mutes()).transpose()?.unwrap_or_default();
    if json {
        terminal::print_json(&mutes)?;
    } else if mutes.is_empty() {
        terminal::print(&["Nothing is muted.".to_owned()])?;
    } else {
        terminal::print(
            &mutes.iter().map(|it| describe(&it.mute, it.project.as_deref())).collect::<Vec<_>>(),
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The command that takes a mute back.
pub(super) fn undoing(mute: &Mute, everywhere: bool) -> String {
    let quoted = |words: &String| format!(" --command='{}'", words.replace('\'', r"'\''"));
    let command = mute.command.as_ref().map(quoted).unwrap_or_default();
    let reach = if everywhere { " --everywhere" } else { "" };
    clean(&format!("sakshi unmute {}{command}{reach}", mute.kind))
}

pub(super) fn describe(mute: &Mute, project: Option<&str>) -> String {
    let command = mute.command.as_ref().map(|words| format!(" for `{words}`")).unwrap_or_default();
    clean(&format!("{}{command} in {}", mute.kind, project.unwrap_or("every project")))
}
