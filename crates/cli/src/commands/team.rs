//! `sakshi team`: lessons, one budget and one inbox for many machines, through PostgreSQL.

mod keeping;
mod status;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use jiff::Timestamp;
use sakshi_store::{Project, Store};
use sakshi_supervisor::Policy;
use sakshi_team::{Founded, Pace, Reach, Report, Team, TeamError};
use serde_json::{Value, json};

use crate::terminal::{self, counted, wrap};
use crate::{environment, places, policy_files, storage, teamwork};

const AFTER: &str =
    "The database is named by SAKSHI_TEAM_URL, or by `url` under [team] in your own policy:
  postgresql://USER:PASSWORD@HOST:PORT/DATABASE?sslrootcert=FILE
Its owner runs `init` once. Everyone then runs `share` in each project that is to be shared.";

#[derive(clap::Args)]
#[command(after_help = AFTER)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print one line of JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make or upgrade the team's tables, and join it
    Init {
        #[command(flatten)]
        entry: Entry,
        /// Give an existing team the [budget] of your policy; a new one gets it anyway
        #[arg(long)]
        budget: bool,
    },
    /// Join the team, which brings its inbox; nothing of yours is sent until you share a project
    Join(Entry),
    /// Share this project's lessons, asks and run summaries, joining first if need be
    Share(Sharing),
    /// Show the membership, what is shared and what waits, and try the database
    Status,
    /// Sync now; hooks and commands do so by themselves
    Sync {
        #[arg(long, hide = true)]
        background: bool,
    },
    /// Leave the team; the lessons that this machine has stay
    Leave,
}

#[derive(Default, clap::Args)]
struct Entry {
    /// The database, to be kept in your own policy; `-` reads it from standard input, which keeps
    /// the password out of your shell's history
    url: Option<String>,
    /// What teammates see [default: SAKSHI_TEAM_NAME, or else your user name]
    #[arg(long)]
    name: Option<String>,
}

#[derive(clap::Args)]
struct Sharing {
    /// A folder, or the name that events give a project [default: the working directory's]
    project: Option<String>,
    /// Its name in the team [default: its Git remote]
    #[arg(long = "as", value_name = "NAME")]
    key: Option<String>,
    /// Stop sharing it; what has gone up stays there
    #[arg(long, conflicts_with = "key")]
    stop: bool,
}

/// What a subcommand has to say, to a script and to a person.
struct Told(Value, Vec<String>);

struct Place {
    folder: PathBuf,
    policy: Policy,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut place = Place { folder: places::data()?, policy: policy_files::own_aloud() };
    if place.policy.team().url.is_none()
        && policy_files::is_users_broken(&policy_files::own_layers().1)
    {
        anyhow::bail!(
            "the part of your policy that is in force names no team; correct the rest first"
        );
    }
    let Told(json, sentences) = match &args.command {
        Command::Init { entry, budget } => place.enter(entry, Some(*budget))?,
        Command::Join(entry) => place.enter(entry, None)?,
        Command::Share(sharing) => place.share(sharing)?,
        Command::Status => return status::run(&place.folder, &place.policy, args.json),
        Command::Sync { background: true } => {
            teamwork::in_background(&place.folder, &place.policy);
            return Ok(ExitCode::SUCCESS);
        }
        Command::Sync { background: false } => {
            let mut store = storage::open_existing()?.ok_or(TeamError::NotMember)?;
            let report = place.sync(&mut store)?;
            environment::save_team_url()?;
            Told(json!(report), tell_sync(&report))
        }
        Command::Leave => place.leave()?,
    };
    if args.json {
        terminal::print_json([json])?;
    } else {
        terminal::print(&Vec::from_iter(
            sentences.iter().flat_map(|it| wrap(it, terminal::width())),
        ))?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Place {
    fn team(&self) -> Team<'_> {
        Team::new(&self.folder, &self.policy)
    }

    fn sync(&self, store: &mut Store) -> anyhow::Result<Report> {
        let report = self.team().sync(store, Reach::Everything);
        crate::courier::summon(store, &self.policy);
        Ok(report?)
    }

    /// `init` is given if the tables are to be made first, and says whether to set the budget.
    fn enter(&mut self, entry: &Entry, init: Option<bool>) -> anyhow::Result<Told> {
        let url = entry.url.as_deref().map(keeping::read).transpose()?;
        if let Some(url) = &url {
            let (mut layers, _) = policy_files::own_layers();
            layers.set_team_url(url.clone(), "the command line");
            self.policy = layers.into_policy();
        }
        let founded = init.map(|budget| self.team().init(budget)).transpose()?;
        let mut sentences = founded.iter().flat_map(|it| self.tell_founding(it)).collect();
        let mut store = storage::open()?;
        let mut told = self.join(&mut store, entry, &mut sentences)?;
        sentences.extend(url.as_deref().map(keeping::keep).transpose()?);
        self.sync(&mut store)?;
        if store.shares()?.is_empty() {
            sentences
                .push("Nothing is shared yet. Run `sakshi team share` in a project.".to_owned());
        }
        founded.iter().for_each(|founded| told["schema"] = json!(founded));
        Ok(Told(told, sentences))
    }

    fn tell_founding(
        &self,
        &Founded { found, version, has_set_budget, .. }: &Founded,
    ) -> Vec<String> {
        let tables = match found {
            0 => "Made the team's tables.".to_owned(),
            _ if found == version => "The team's tables are up to date.".to_owned(),
            _ => format!("Upgraded the team's tables from version {found} to {version}."),
        };
        let daily = counted(self.policy.budget().terms().daily_interrupts.into(), "interruption");
        let budget = format!("The team's budget is that of your policy: {daily} a day.");
        [tables].into_iter().chain(has_set_budget.then_some(budget)).collect()
    }

    fn join(
        &self,
        store: &mut Store,
        entry: &Entry,
        said: &mut Vec<String>,
    ) -> anyhow::Result<Value> {
        let is_new = store.membership()?.is_none();
        let name = entry.name.clone().or_else(|| places::member_name().filter(|_| is_new));
        let joined = self.team().join(store, name.as_deref())?;
        match entry.url {
            Some(_) => environment::forget_team_url()?,
            None => environment::save_team_url()?,
        }
        environment::save_proxies()?;
        let (address, name) = (&joined.membership.address, &joined.membership.name);
        if joined.has_left_another {
            said.push(
                "This is another team, so the old one is left and its shares have ended.".into(),
            );
        }
        said.push(format!("Joined the team at {address} as {name}."));
        Ok(json!({"address": address, "name": name}))
    }

    fn share(&self, sharing: &Sharing) -> anyhow::Result<Told> {
        let project = sharing.project()?;
        let name = places::abbreviate(project.name().as_ref());
        if sharing.stop {
            let stop = |mut it: Store| {
                it.change(|it| it.unshare(&project, &self.policy, Timestamp::now()))
            };
            if storage::open_existing()?.map(stop).transpose()? != Some(true) {
                bail!("{name} is not shared; `sakshi team status` lists what is");
            }
            let words =
                format!("{name} is no longer shared. What has gone up stays with the team.");
            return Ok(Told(json!({"project": project.name()}), vec![words]));
        }
        self.team().protection()?;
        let (mut store, mut sentences) = (storage::open()?, Vec::new());
        let known = store.shares()?.into_iter().find(|it| it.project == project.name());
        let key = sharing.key.clone().or(known.map(|it| it.key)).or_else(|| project.team_key());
        let key = key.with_context(|| {
            format!("{name} has no Git remote by which its clones would be known; name it with --as NAME")
        })?;
        if store.membership()?.is_none() {
            self.join(&mut store, &Entry::default(), &mut sentences)?;
        }
        let share = store.change(|writer| writer.share(&project, &key))?;
        let later = || format!("{name} is shared, and goes up with the next sync that works");
        let report = self.sync(&mut store).with_context(later)?;
        environment::save_team_url()?;
        sentences.push(format!("{name} is shared as {key}."));
        sentences.extend(tell_sync(&report));
        Ok(Told(json!({"project": share.project, "key": share.key, "sync": report}), sentences))
    }

    fn leave(&self) -> anyhow::Result<Told> {
        let mut store = storage::open_existing()?.ok_or(TeamError::NotMember)?;
        let address = store.membership()?.ok_or(TeamError::NotMember)?.address;
        let unsent = store.unsent()?;
        store.change(|writer| writer.leave(&self.policy, Timestamp::now()))?;
        Pace::of(&self.folder).stop();
        environment::forget_team_url()?;
        let mut sentences = vec![format!(
            "Left the team at {address}. Your teammates' lessons stay here, and yours stay there."
        )];
        sentences.extend(status::waiting(unsent).map(|it| format!("{it} had not gone up.")));
        Ok(Told(json!({"address": address, "unsent": unsent}), sentences))
    }
}

impl Sharing {
    fn project(&self) -> anyhow::Result<Project> {
        let Some(name) = &self.project else { return Ok(places::project()) };
        if std::path::Path::new(name).is_dir() {
            return Ok(Project::at(&std::fs::canonicalize(name)?));
        }
        if name.contains(['/', '\\']) && !self.stop {
            bail!("there is no folder {}", sakshi_supervisor::redact(name));
        }
        sakshi_store::memory::project_of_realm(name)
            .context("global memories never leave this machine")
    }
}

fn tell_sync(report: &Report) -> Vec<String> {
    let list = |counts: &[(u64, &str)]| {
        let some = counts.iter().filter(|(count, _)| *count > 0);
        let some: Vec<_> = some.map(|(count, noun)| counted(*count, noun)).collect();
        if some.is_empty() { "nothing".to_owned() } else { some.join(", ") }
    };
    let sent = list(&[
        (report.memories_sent, "lesson"),
        (report.asks_sent, "ask"),
        (report.runs_sent, "run"),
    ]);
    let received = list(&[(report.memories_received, "lesson"), (report.asks_received, "ask")]);
    let anew = "The database was restored or made anew, so everything was compared.".to_owned();
    let unreadable =
        format!("Passed over {} that held no lesson.", counted(report.unreadable, "row"));
    [
        report.has_started_over.then_some(anew),
        Some(format!("Sent {sent}; received {received}.")),
        (report.unreadable > 0).then_some(unreadable),
    ]
    .into_iter()
    .flatten()
    .collect()
}
