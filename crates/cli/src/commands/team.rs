//! `sakshi team`: lessons, one budget and one inbox for many machines, through PostgreSQL.

mod status;

use std::io::{BufRead, Read};

use anyhow::{Context, bail, ensure};
use sakshi_git::Project;
use sakshi_live::membership::TeamClient;
use sakshi_policy::Policy;
use sakshi_team::{Joined, Migrated, SyncReport};
use serde_json::{Value, json};

use crate::terminal::{self, counted};
use crate::{places, policy_files};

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
        joining: JoinArgs,
        /// Give an existing team the [budget] of your policy; a new one gets it anyway
        #[arg(long)]
        budget: bool,
    },
    /// Join the team, which brings its inbox; nothing of yours is sent until you share a project
    Join(JoinArgs),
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

#[derive(clap::Args)]
struct JoinArgs {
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
struct Output(Value, Vec<String>);

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let mut team = TeamClient::new(
        places::environment(),
        policy_files::own_with_warnings(),
        places::member_name(),
    )?;
    let Output(json, sentences) = match &args.command {
        Command::Init { joining, budget } => join(&mut team, joining, Some(*budget))?,
        Command::Join(joining) => join(&mut team, joining, None)?,
        Command::Share(sharing) => share(&team, sharing)?,
        Command::Status => return status::run(&team, args.json),
        Command::Sync { background: true } => {
            team.sync_while_needed();
            return Ok(());
        }
        Command::Sync { background: false } => {
            let report = team.sync()?;
            Output(json!(report), describe_sync(&report))
        }
        Command::Leave => leave(&team)?,
    };
    if args.json { terminal::print_json([json]) } else { terminal::print_wrapped(sentences) }
}

/// `init` is given if the tables are to be made first, and says whether to set the budget.
fn join(
    team: &mut TeamClient<'_>,
    joining: &JoinArgs,
    init: Option<bool>,
) -> anyhow::Result<Output> {
    let url = joining.url.as_deref().map(read_url).transpose()?;
    let migrated = init.map(|budget| team.init(url.as_deref(), budget)).transpose()?;
    let (joined, shares) = team.join(url.as_deref(), joining.name.as_deref())?;
    let mut sentences =
        Vec::from_iter(migrated.iter().flat_map(|it| describe_init(it, &team.policy)));
    sentences.extend(describe_join(&joined));
    if url.is_some() {
        let file = places::shorten(places::environment().user_policy_file()?);
        sentences.push(format!("The URL is kept in {file}, which only you can read."));
    }
    if shares.is_empty() {
        sentences.push("Nothing is shared yet. Run `sakshi team share` in a project.".to_owned());
    }
    let mut json = json!({"address": joined.membership.address, "name": joined.membership.name});
    migrated.iter().for_each(|migrated| json["schema"] = json!(migrated));
    Ok(Output(json, sentences))
}

fn read_url(argument: &str) -> anyhow::Result<String> {
    const LONGEST_URL: usize = 16 << 10;
    if argument != "-" {
        return Ok(argument.to_owned());
    }
    let stdin = sakshi_text::decoding_reader(std::io::stdin()).take(LONGEST_URL as u64 + 1);
    let mut line = String::new();
    std::io::BufReader::new(stdin).read_line(&mut line).context("cannot read the URL")?;
    ensure!(line.len() <= LONGEST_URL, "the URL is longer than {} KiB", LONGEST_URL >> 10);
    Ok(line.trim().to_owned())
}

fn share(team: &TeamClient<'_>, sharing: &Sharing) -> anyhow::Result<Output> {
    let project = sharing.project()?;
    let name = places::abbreviate(project.name().as_ref());
    if sharing.stop {
        ensure!(
            team.unshare(&project)?,
            "{name} is not shared; `sakshi team status` lists what is"
        );
        let words = format!("{name} is no longer shared. What has gone up stays with the team.");
        return Ok(Output(json!({"project": project.name()}), vec![words]));
    }
    let (joined, share, report) = team.share(&project, sharing.key.as_deref())?;
    let mut sentences = Vec::from_iter(joined.iter().flat_map(describe_join));
    sentences.push(format!("{name} is shared as {}.", share.key));
    sentences.extend(describe_sync(&report));
    Ok(Output(json!({"project": share.project, "key": share.key, "sync": report}), sentences))
}

fn leave(team: &TeamClient<'_>) -> anyhow::Result<Output> {
    let (address, unsent) = team.leave()?;
    let mut sentences = vec![format!(
        "Left the team at {address}. Your teammates' lessons stay here, and yours stay there."
    )];
    sentences.extend(status::waiting(unsent).map(|it| format!("{it} had not gone up.")));
    Ok(Output(json!({"address": address, "unsent": unsent}), sentences))
}

fn describe_init(
    &Migrated { found, version, has_set_budget, .. }: &Migrated,
    policy: &Policy,
) -> Vec<String> {
    let tables = match found {
        0 => "Made the team's tables.".to_owned(),
        _ if found == version => "The team's tables are up to date.".to_owned(),
        _ => format!("Upgraded the team's tables from version {found} to {version}."),
    };
    let daily = counted(policy.budget().terms().daily_interrupts.into(), "interruption");
    let budget = format!("The team's budget is that of your policy: {daily} a day.");
    [tables].into_iter().chain(has_set_budget.then_some(budget)).collect()
}

fn describe_join(Joined { membership, has_left_another, .. }: &Joined) -> Vec<String> {
    let left = "This is another team, so the old one is left and its shares have ended.".to_owned();
    let joined = format!("Joined the team at {} as {}.", membership.address, membership.name);
    has_left_another.then_some(left).into_iter().chain([joined]).collect()
}

impl Sharing {
    fn project(&self) -> anyhow::Result<Project> {
        let Some(name) = &self.project else { return Ok(places::project()) };
        if std::path::Path::new(name).is_dir() {
            return Ok(Project::at(&std::fs::canonicalize(name)?));
        }
        if name.contains(['/', '\\']) && !self.stop {
            bail!("there is no folder {}", sakshi_secrets::redact(name));
        }
        sakshi_recall::project_of_realm(name).context("global memories never leave this machine")
    }
}

fn describe_sync(report: &SyncReport) -> Vec<String> {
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
    let mut sentences = Vec::from_iter(report.has_started_over.then_some(anew));
    sentences.push(format!("Sent {sent}; received {received}."));
    sentences.extend((report.unreadable > 0).then_some(unreadable));
    sentences
}
