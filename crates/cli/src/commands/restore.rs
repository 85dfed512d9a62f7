//! `sakshi restore`: a backup in the place of the store.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::bail;
use jiff::Timestamp;
use sakshi_asks::{Effect, Grant};
use sakshi_backup::{PolicyOutcome, RestoreReport, RestoreRequest};
use sakshi_store::{Store, StoredMute};
use serde::Serialize;

use super::backup::describe;
use crate::places;
use crate::terminal::{self, ago};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A file that `sakshi backup` made, or `-` for standard input
    file: PathBuf,
    /// Also bring back grants, and mutes of holds, that you do not have now
    #[arg(long)]
    with_grants: bool,
    /// Also bring back the memories that you have forgotten since, and the runs that you have deleted
    #[arg(long)]
    with_forgotten: bool,
    /// Also replace your policy; secrets that the backup lacks are kept
    #[arg(long)]
    with_policy: bool,
    /// Check the backup and say what would happen, but change nothing
    #[arg(long)]
    dry_run: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Restoration {
    file: String,
    dry_run: bool,
    kept: Option<String>,
    set_aside: Option<String>,
    #[serde(flatten)]
    report: RestoreReport,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    crate::operations::caller().check(sakshi_app::Access::Person("restore a backup"))?;
    let Args { with_grants, with_forgotten, with_policy, dry_run, .. } = *args;
    let request = RestoreRequest { with_grants, with_forgotten, with_policy, dry_run };
    let (environment, file) = (places::environment(), args.file.display().to_string());
    let report = sakshi_backup::restore(environment, &file, || open(&args.file), request)?;
    let [kept, set_aside] = [&report.restored.kept, &report.restored.set_aside]
        .map(|it| Some(it.as_ref()?.display().to_string()));
    let (done, folder) =
        (Restoration { file, dry_run, kept, set_aside, report }, environment.folder()?);
    if args.json {
        return terminal::print_json([done]);
    }
    done.show()?;
    let would_lose = dry_run && Store::exists(folder);
    terminal::print_wrapped(would_lose.then(|| loss(folder, done.report.contents.made)))
}

/// What a restore would take out of the store, which may be too damaged to tell.
fn loss(folder: &Path, made: Timestamp) -> String {
    let steps = match sakshi_backup::runs_active_since(folder, made) {
        Some(0) | None => String::new(),
        Some(runs) => format!(", with the later steps of {}", terminal::counted(runs, "run")),
    };
    format!(
        "Asks, and memories other than your rules, that the backup lacks would leave the store{steps}. What is replaced is kept, so a restore can be undone."
    )
}

fn open(file: &Path) -> anyhow::Result<Box<dyn Read>> {
    match file == Path::new("-") {
        true if io::stdin().is_terminal() => bail!("standard input is a terminal"),
        true => Ok(Box::new(io::stdin())),
        false if file.is_dir() => bail!("it is a folder; name one of the backups in it"),
        false => Ok(Box::new(File::open(file)?)),
    }
}

impl Restoration {
    fn show(&self) -> anyhow::Result<()> {
        let Self { file, report: RestoreReport { contents, restored, policy }, .. } = self;
        let verb =
            if self.dry_run { "Nothing was changed. This would restore" } else { "Restored" };
        terminal::print_wrapped([format!(
            "{verb} {} from {file}, made {}.",
            describe(contents),
            ago(contents.made)
        )])?;
        // A path that is to be copied must stay on one line.
        list("The corrupt store was set aside in:", self.set_aside.iter().cloned())?;
        list("To undo this, restore what it replaced:", self.kept.iter().cloned())?;
        list("In force again:", permissions(&restored.grants_restored, &restored.mutes_restored))?;
        list(
            "Left out, since you do not have them now (--with-grants brings them back):",
            permissions(&restored.grants_withheld, &restored.mutes_withheld),
        )?;
        list(
            "Memories that you had forgotten are back (`sakshi memory forget ID`):",
            restored.unforgotten.iter().cloned(),
        )?;
        list(
            "Memories that stay forgotten (--with-forgotten brings them back):",
            restored.still_forgotten.iter().cloned(),
        )?;
        list("Your rules that stay as they are now:", restored.rules_kept.iter().cloned())?;
        let team = restored.team_left.as_ref().map(|address| {
            format!("The backup was in the team at {address}, and this store is not. `sakshi team share` in a project joins it.")
        });
        let policy = match policy {
            PolicyOutcome::Absent | PolicyOutcome::Same => None,
            PolicyOutcome::Differs => {
                Some("Its policy differs from yours; --with-policy takes it.")
            }
            PolicyOutcome::Restored => Some("Its policy replaces yours; `sakshi policy` shows it."),
        };
        terminal::print_wrapped(team.into_iter().chain(policy.map(String::from)))
    }
}

fn list(heading: &str, items: impl IntoIterator<Item = String>) -> anyhow::Result<()> {
    let items = Vec::from_iter(items.into_iter().map(|it| format!("  {}", terminal::clean(&it))));
    terminal::print(items.first().map(|_| heading.to_owned()).into_iter().chain(items))
}

fn permissions(grants: &[Grant], mutes: &[StoredMute]) -> Vec<String> {
    let grant = |grant: &Grant| {
        let what = grant.command.as_ref().unwrap_or(&grant.question);
        let place = super::inbox::words::reach(&grant.project, &grant.folder, &grant.checkouts);
        match grant.effect {
            Effect::Always => format!("always  {what}, in {place}"),
            Effect::Never => format!("never   {what}, in {place}"),
            _ => format!("answer  {what} → {}, in {place}", grant.answer),
        }
    };
    let mute = |StoredMute { mute, project, .. }: &StoredMute| {
        let command = mute.command.as_ref().map(|it| format!(" for `{it}`")).unwrap_or_default();
        let place = project.as_ref().map(|it| places::abbreviate(it.as_ref()));
        format!("mute    {}{command}, in {}", mute.kind, place.as_deref().unwrap_or("all projects"))
    };
    grants.iter().map(grant).chain(mutes.iter().map(mute)).collect()
}
