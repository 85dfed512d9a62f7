//! `sakshi restore`: a backup in the place of the store.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use jiff::Timestamp;
use sakshi_store::asks::{Effect, Grant};
use sakshi_store::backup::{Backup, Contents, Restored, Terms};
use sakshi_store::{Store, StoredMute};
use sakshi_team::Pace;
use serde::Serialize;

use super::backup::{policy, say, tell};
use super::hook::backlog;
use crate::terminal::{self, ago};
use crate::{places, policy_files, private};

/// Longer than a background sync lives.
const PATIENCE: Duration = Duration::from_secs(120);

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

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum PolicyFate {
    /// The backup has none.
    Absent,
    Same,
    Differs,
    Restored,
}

#[derive(Serialize)]
struct Done {
    file: String,
    dry_run: bool,
    #[serde(flatten)]
    contents: Contents,
    kept: Option<String>,
    set_aside: Option<String>,
    policy: PolicyFate,
    #[serde(flatten)]
    restored: Restored,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    places::require_person("restore a backup")?;
    let name = args.file.display().to_string();
    let unchanged = || format!("cannot restore {name}, and nothing was changed");
    let folder = places::data()?;
    let backup = read(&folder, &args.file).with_context(unchanged)?;
    let present = policy::own()?;
    let new_policy = match (args.with_policy, backup.policy()) {
        (false, _) => None,
        (true, None) => bail!("{name} holds no policy; leave out --with-policy"),
        (true, Some(it)) => {
            Some(policy::from_backup(it, present.as_deref()).with_context(unchanged)?)
        }
    };
    let fate = match (backup.policy(), &present) {
        (None, _) => PolicyFate::Absent,
        _ if args.with_policy => PolicyFate::Restored,
        (Some(theirs), Some(ours)) if policy::agree(theirs, ours) => PolicyFate::Same,
        _ => PolicyFate::Differs,
    };

    let pace = Pace::of(&folder);
    let _paused = pace.pause(PATIENCE).context("a team sync is still running; try again")?;
    let in_force = policy_files::own();
    let mut terms = Terms::new(&in_force, Timestamp::now());
    (terms.with_grants, terms.is_trial) = (args.with_grants, args.dry_run);
    terms.with_forgotten = args.with_forgotten;
    terms.old_policy = present.as_deref().filter(|_| args.with_policy);
    let contents = backup.contents().clone();
    let restored = backup.restore(&terms).with_context(|| format!("cannot restore {name}"))?;
    if let Some(text) = new_policy.filter(|_| !args.dry_run) {
        let file = places::user_policy().context("there is no home folder for your policy")?;
        private::replace(&file, &text).with_context(|| {
            format!("the store is restored, but {} cannot be written", file.display())
        })?;
    }

    let [kept, set_aside] =
        [&restored.kept, &restored.set_aside].map(|it| Some(it.as_ref()?.display().to_string()));
    let done = Done {
        file: name,
        dry_run: args.dry_run,
        contents,
        kept,
        set_aside,
        policy: fate,
        restored,
    };
    if args.json {
        terminal::print_json([done])?;
    } else {
        done.show()?;
        if args.dry_run && Store::exists(&folder) {
            say(&[loss(&folder, done.contents.made)])?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// What a restore would take out of the store, which may be too damaged to tell.
fn loss(folder: &Path, made: Timestamp) -> String {
    let runs = Store::open(folder, PATIENCE).and_then(|store| store.runs(None, usize::MAX));
    let later = runs.map(|runs| runs.iter().filter(|run| run.updated > made).count() as u64);
    let steps = match later {
        Ok(0) | Err(_) => String::new(),
        Ok(runs) => format!(", with the later steps of {}", terminal::counted(runs, "run")),
    };
    format!(
        "Asks, and memories other than your rules, that the backup lacks would leave the store{steps}. What is replaced is kept, so a restore can be undone."
    )
}

/// The backup, upgraded and with its spool taken in.
fn read(folder: &Path, file: &Path) -> anyhow::Result<Backup> {
    let input: Box<dyn Read> = match file == Path::new("-") {
        true if io::stdin().is_terminal() => bail!("standard input is a terminal"),
        true => Box::new(io::stdin()),
        false if file.is_dir() => bail!("it is a folder; name one of the backups in it"),
        false => Box::new(File::open(file)?),
    };
    let backup = Backup::read(folder, input)?;
    let mut store = Store::open(backup.folder(), PATIENCE)?;
    while !backlog::take_in(&mut store, backup.folder(), Instant::now() + PATIENCE)? {}
    Ok(backup)
}

impl Done {
    fn show(&self) -> io::Result<()> {
        let Self { file, contents, restored, .. } = self;
        let verb =
            if self.dry_run { "Nothing was changed. This would restore" } else { "Restored" };
        say(&[format!("{verb} {} from {file}, made {}.", tell(contents), ago(contents.made))])?;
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
        let policy = match self.policy {
            PolicyFate::Absent | PolicyFate::Same => None,
            PolicyFate::Differs => Some("Its policy differs from yours; --with-policy takes it."),
            PolicyFate::Restored => Some("Its policy replaces yours; `sakshi policy` shows it."),
        };
        say(&Vec::from_iter(team.into_iter().chain(policy.map(String::from))))
    }
}

fn list(heading: &str, items: impl IntoIterator<Item = String>) -> io::Result<()> {
    let items = Vec::from_iter(items.into_iter().map(|it| format!("  {}", terminal::clean(&it))));
    if items.is_empty() {
        Ok(())
    } else {
        terminal::print(&[&[heading.to_owned()], &*items].concat())
    }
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
