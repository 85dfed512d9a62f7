//! `sakshi memory`: what is remembered, and the commands that keep it.

mod change;
mod check;
mod embeddings;
mod ignored;
mod recall;
mod show;
mod transfer;
mod yajna;

use std::process::ExitCode;

use sakshi_app::memory::Realm;
use sakshi_git::Project;
use sakshi_recall::project_of_realm;

use crate::{places, terminal};

/// The most that is read as one memory or one query.
const LARGEST_INPUT: u64 = 2 << 20;

const WORDS: &str = "Words:
  realm    The project that a memory belongs to; `brahman` is the realm of all projects
  SSL      A dense notation for memories, which has nothing to do with TLS. Plain words do as well
  yajna    The rewriting of memories into SSL
  maxrel   In the output of `recall`, the relevance of the best hit";

#[derive(clap::Args)]
#[command(after_help = WORDS)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true, display_order = 900)]
    json: bool,
    /// Another project than this folder's: a path, any name, or `brahman` for all projects
    #[arg(long, global = true, display_order = 901, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    realm: Option<String>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Keep a note, a preference or a lesson
    Remember(change::Remember),
    /// Find the memories that bear on a query
    Recall(recall::Args),
    /// List memories, by version, tag or type
    List(show::List),
    /// Print a memory's whole text; four characters of its id are enough
    Get(show::Get),
    /// Show the memories that a memory was drawn from
    #[command(visible_alias = "walk")]
    Sources(Target),
    /// Vouch for a memory that was learned or imported
    Confirm(Target),
    /// Replace a memory's text; its id and its earlier text are kept
    Update(change::Update),
    /// Take a memory out of recall in favour of another, and keep it
    Supersede(change::Supersede),
    /// Remove a memory for good, with its history
    Forget(Target),
    /// Add or remove tags
    Tag(change::Tag),
    /// Set how good or bad, and how urgent, a memory is
    #[command(name = "set_affect", visible_alias = "set-affect")]
    SetAffect(change::SetAffect),
    /// Link two memories or names by a relation
    Connect(change::Connect),
    /// List the links from a subject or to an object
    #[command(visible_alias = "query_graph", alias = "query-graph")]
    Query(show::Edges),
    /// Take in CLAUDE.md, AGENTS.md, folders of notes, SSL or JSON lines
    Import(transfer::Import),
    /// Write this project's and the global memories as JSON lines
    Export(transfer::Export),
    /// Rewrite memories in SSL v0.4, a dense notation for them
    #[command(visible_alias = "distill")]
    Yajna(yajna::Args),
    /// Check one memory against the notation SSL v0.4, and read it out in English
    Check(check::Args),
}

/// A memory's id, by position or by flag.
#[derive(clap::Args)]
struct Target {
    /// The memory's id
    #[arg(required_unless_present = "id_flag", conflicts_with = "id_flag")]
    id: Option<String>,
    /// The memory's id, as a flag
    #[arg(long = "id", value_name = "ID", allow_hyphen_values = true)]
    id_flag: Option<String>,
}

/// The flags that every subcommand has.
struct Common {
    realm: Realm,
    /// The realm's project; `None` for all projects.
    project: Option<Project>,
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let is_relative = |realm: &&str| realm.starts_with('.') || realm.ends_with('/');
    let folder =
        args.realm.as_deref().filter(is_relative).and_then(|it| std::fs::canonicalize(it).ok());
    let realm = folder.as_deref().and_then(|folder| folder.to_str()).or(args.realm.as_deref());
    let given = realm.map(project_of_realm);
    let project = given.clone().unwrap_or_else(|| Some(places::project()));
    let common =
        &Common { realm: given.map_or(Realm::Here, Realm::Given), project, json: args.json };
    match &args.command {
        Command::Check(args) => return check::run(args, common.json),
        Command::Import(args) => return transfer::import(args, common),
        Command::Yajna(args) => return yajna::run(args, common),
        Command::Export(args) => transfer::export(args, common),
        Command::Remember(args) => change::remember(args, common),
        Command::Recall(args) => recall::run(args, common),
        Command::List(args) => show::list(args, common),
        Command::Get(args) => show::get(args, common),
        Command::Sources(target) => show::sources(target, common),
        Command::Query(args) => show::edges(args, common),
        Command::Confirm(target) => change::confirm(target, common),
        Command::Update(args) => change::update(args, common),
        Command::Supersede(args) => change::supersede(args, common),
        Command::Forget(target) => change::forget(target, common),
        Command::Tag(args) => change::tag(args, common),
        Command::SetAffect(args) => change::set_affect(args, common),
        Command::Connect(args) => change::connect(args, common),
    }?;
    Ok(ExitCode::SUCCESS)
}

impl Common {
    fn project(&self) -> Option<&Project> {
        self.project.as_ref()
    }

    /// Whether `--realm` chose the project.
    fn is_chosen(&self) -> bool {
        matches!(self.realm, Realm::Given(_))
    }

    /// Such as "~/shop" or "all projects".
    fn place(&self) -> String {
        let place = self.project().map(|project| places::abbreviate(project.name().as_ref()));
        place.unwrap_or_else(|| "all projects".to_owned())
    }

    /// Prints the JSON or the sentence.
    fn print(&self, json: serde_json::Value, sentence: &str) -> anyhow::Result<()> {
        terminal::print_either(self.json, &json, sentence)
    }
}

impl Target {
    fn id(&self) -> &str {
        either(&self.id, &self.id_flag)
    }
}

/// The one of two forms of an argument that the parser has required.
fn either<'a>(positional: &'a Option<String>, flag: &'a Option<String>) -> &'a str {
    positional.as_deref().or(flag.as_deref()).unwrap_or_default()
}
