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

use sakshi_store::memory::{self, Memories};
use sakshi_store::{Project, Store, StoreError};

use crate::{places, storage, terminal};

/// The most that is read as one memory or one query.
const LARGEST_INPUT: u64 = 2 << 20;

/// Ids of other tools are short numbers, one of which may start another.
const SHORTEST_START: usize = 4;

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

/// What every subcommand is told.
struct Context {
    /// `None` for all projects.
    project: Option<Project>,
    /// Whether `--realm` chose it.
    is_chosen: bool,
    json: bool,
    now: jiff::Timestamp,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let is_relative = |realm: &&str| realm.starts_with('.') || realm.ends_with('/');
    let folder =
        args.realm.as_deref().filter(is_relative).and_then(|it| std::fs::canonicalize(it).ok());
    let realm = folder.as_deref().and_then(|folder| folder.to_str()).or(args.realm.as_deref());
    let context = Context {
        project: realm.map_or_else(|| Some(places::project()), memory::project_of_realm),
        is_chosen: realm.is_some(),
        json: args.json,
        now: jiff::Timestamp::now(),
    };
    match &args.command {
        Command::Check(args) => return check::run(args, context.json),
        Command::Import(args) => return transfer::import(args, &context),
        Command::Yajna(args) => return yajna::run(args, &context),
        Command::Export(args) => transfer::export(args, &context),
        Command::Remember(args) => change::remember(args, context),
        Command::Recall(args) => recall::run(args, &context),
        Command::List(args) => show::list(args, &context),
        Command::Get(args) => show::get(args, context),
        Command::Sources(target) => show::sources(target, context),
        Command::Query(args) => show::edges(args, &context),
        Command::Confirm(target) => change::confirm(target, context),
        Command::Update(args) => change::update(args, context),
        Command::Supersede(args) => change::supersede(args, context),
        Command::Forget(target) => change::forget(target, context),
        Command::Tag(args) => change::tag(args, context),
        Command::SetAffect(args) => change::set_affect(args, context),
        Command::Connect(args) => change::connect(args, &context),
    }?;
    Ok(ExitCode::SUCCESS)
}

impl Context {
    fn project(&self) -> Option<&Project> {
        self.project.as_ref()
    }

    /// In an agent's shell, the one project whose memories it may write; otherwise `None`.
    fn agents_project(&self) -> anyhow::Result<Option<&Project>> {
        if self.project().map(Project::name) != Some(places::project().name()) {
            places::require_person("change the memories of another project, or of all")?;
        }
        Ok(self.project().filter(|_| places::is_agents_shell()))
    }

    /// Without a store there are no memories, and none is made.
    fn read<T: Default>(
        &self,
        query: impl FnOnce(&Memories<'_>) -> Result<T, StoreError>,
    ) -> anyhow::Result<T> {
        let Some(store) = storage::open_existing()? else { return Ok(T::default()) };
        Ok(query(&store.memories(self.project())?)?)
    }

    /// Opens the store and finds a memory, moving to its realm if need be.
    fn find(&mut self, target: &Target) -> anyhow::Result<(Store, memory::Memory)> {
        let given = either(&target.id, &target.id_flag);
        let missing = || StoreError::NoMemory(given.to_owned());
        let store = storage::open_existing()?.ok_or_else(missing)?;
        let id = self.resolve(&store, given)?;
        if !self.is_chosen && store.memories(self.project())?.get(id)?.is_none() {
            self.project = Some(store.named_realm_with(id)?.ok_or_else(missing)?);
        }
        let memory = store.memories(self.project())?.require(id)?;
        Ok((store, memory))
    }

    /// [`Self::find`], or else by the start of an id. What changes a memory takes the whole id.
    fn find_to_read(&mut self, target: &Target) -> anyhow::Result<(Store, memory::Memory)> {
        let start = either(&target.id, &target.id_flag).trim_start_matches('#');
        let missing = match self.find(target) {
            Err(error)
                if start.len() >= SHORTEST_START
                    && matches!(error.downcast_ref(), Some(StoreError::NoMemory(_))) =>
            {
                error
            }
            found => return found,
        };
        let mut all = self.read(|memories| memories.list(&memory::Filter::default()))?;
        all.retain(|memory| memory.id.starts_with(start));
        match (all.pop(), all.pop()) {
            (Some(only), None) => Ok((storage::open()?, only)),
            (Some(one), Some(other)) => {
                anyhow::bail!("`{start}` could be {} or {}; give more of the id", other.id, one.id)
            }
            (None, _) => Err(missing),
        }
    }

    /// Such as "~/shop" or "all projects".
    fn place(&self) -> String {
        let place = self.project().map(|project| places::abbreviate(project.name().as_ref()));
        place.unwrap_or_else(|| "all projects".to_owned())
    }

    /// Ids are printed after a `#`, which may be copied with them.
    fn resolve<'a>(&self, store: &Store, given: &'a str) -> anyhow::Result<&'a str> {
        let is_exact = store.memories(self.project())?.get(given)?.is_some();
        Ok(given.strip_prefix('#').filter(|_| !is_exact).unwrap_or(given))
    }

    /// Prints the JSON or the sentence.
    fn answer(&self, json: serde_json::Value, sentence: &str) -> anyhow::Result<()> {
        match self.json {
            true => terminal::print_json([json])?,
            false => terminal::print(&[terminal::clean(sentence)])?,
        }
        Ok(())
    }
}

/// The one of two forms of an argument that the parser has required.
fn either<'a>(positional: &'a Option<String>, flag: &'a Option<String>) -> &'a str {
    positional.as_deref().or(flag.as_deref()).unwrap_or_default()
}

/// Someone else's text with its lines and tabs, and no other control character.
fn safe_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| line.split('\t').map(terminal::clean).collect::<Vec<_>>().join("\t"))
}
