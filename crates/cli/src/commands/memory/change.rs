//! The subcommands that write one memory or edge.

use anyhow::bail;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sakshi_store::memory::{Affect, Author, Change, Edge, Filter, Memory, Remembered};
use serde_json::json;

use super::{Context, Target, either};
use crate::input::Input;
use crate::{places, storage, terminal};

/// A memory's text, by position or by flag.
#[derive(clap::Args)]
struct Content {
    /// The text, in plain words or the notation SSL; `-` reads standard input
    #[arg(
        required_unless_present = "content",
        conflicts_with = "content",
        allow_hyphen_values = true
    )]
    text: Option<String>,
    /// The text, as a flag
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    content: Option<String>,
}

#[derive(clap::Args)]
pub(super) struct Remember {
    #[command(flatten)]
    content: Content,
    /// Such as preference, correction or gotcha [default: the text's TYPE, or episode]
    #[arg(long = "type", visible_alias = "kind", value_name = "TYPE")]
    kind: Option<String>,
    /// Tags, with commas between them
    #[arg(long, alias = "tag", value_name = "LIST")]
    tags: Vec<String>,
    /// 0 stays on this machine, 1 goes to the team if the project is shared, 2 holds in every project [default: 1, and a private text stays private]
    #[arg(long, value_parser = clap::value_parser!(u8).range(..=2))]
    visibility: Option<u8>,
    /// In every project: the same as `--visibility 2`
    #[arg(long, conflicts_with = "visibility")]
    global: bool,
    /// The run that it comes from
    #[arg(long = "source_session", visible_alias = "source-session", value_name = "RUN")]
    source_session: Option<String>,
    /// Who says so. An agent's memory waits for `sakshi memory confirm` [default: person; in an agent's shell, agent]
    #[arg(long, value_parser = PossibleValuesParser::new(["person", "agent"]).try_map(|name| name.parse::<Author>()))]
    author: Option<Author>,
}

#[derive(clap::Args)]
pub(super) struct Update {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    content: Content,
}

#[derive(clap::Args)]
pub(super) struct Supersede {
    #[command(flatten)]
    target: Target,
    /// The id of the memory that takes its place
    #[arg(required_unless_present_any = ["by", "undo"], conflicts_with_all = ["by", "undo"])]
    heir: Option<String>,
    /// The memory that takes its place, as a flag
    #[arg(long, value_name = "HEIR", conflicts_with = "undo")]
    by: Option<String>,
    /// Bring the memory back into recall
    #[arg(long)]
    undo: bool,
}

#[derive(clap::Args)]
pub(super) struct Tag {
    #[command(flatten)]
    target: Target,
    /// Tags to add, with commas between them
    #[arg(long, value_name = "LIST", required_unless_present = "remove")]
    add: Vec<String>,
    /// Tags to remove
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    remove: Vec<String>,
}

#[derive(clap::Args)]
pub(super) struct SetAffect {
    #[command(flatten)]
    target: Target,
    /// From -1 (bad) to 1 (good)
    #[arg(long, allow_hyphen_values = true)]
    valence: f64,
    /// From 0 (routine) to 1 (urgent)
    #[arg(long, allow_hyphen_values = true)]
    arousal: f64,
}

#[derive(clap::Args)]
pub(super) struct Connect {
    /// Subject, predicate and object, in place of the flags
    #[arg(num_args = 3, value_names = ["SUBJECT", "PREDICATE", "OBJECT"], conflicts_with_all = ["subject", "predicate", "object"])]
    parts: Vec<String>,
    /// A memory's id, or any name
    #[arg(long, required_unless_present = "parts", allow_hyphen_values = true)]
    subject: Option<String>,
    /// The relation, such as uses or abstracted_from
    #[arg(long, required_unless_present = "parts")]
    predicate: Option<String>,
    /// A memory's id, or any text
    #[arg(long, required_unless_present = "parts", allow_hyphen_values = true)]
    object: Option<String>,
}

impl Content {
    fn read(&self) -> anyhow::Result<String> {
        match self.text.as_deref() {
            Some("-") => {
                Ok(Input::open(None)?.read_verbatim(super::LARGEST_INPUT)?.trim_end().to_owned())
            }
            Some(flag) if flag.starts_with("--") && !flag.contains(char::is_whitespace) => {
                bail!("there is no flag `{flag}`; if that is the text, give it with --content")
            }
            _ => Ok(either(&self.text, &self.content).to_owned()),
        }
    }
}

/// Changes a memory, and returns it as it was and as it is.
fn revise(
    target: &Target,
    context: &mut Context,
    changes: impl IntoIterator<Item = Change>,
) -> anyhow::Result<(Memory, Memory)> {
    let (mut store, before) = context.find(target)?;
    let after = match context.agents_project()? {
        Some(project) => {
            store.scribe(project, context.now).revise(&before.id, Vec::from_iter(changes))?
        }
        None => {
            store.change(|it| it.revise(context.project(), &before.id, changes, context.now))?
        }
    };
    Ok((before, after))
}

fn note_redaction(given: &str, kept: &Memory) {
    if sakshi_supervisor::redact(given) != given && kept.text != given {
        terminal::note("what looked like a secret was stored as REDACTED");
    }
}

pub(super) fn remember(args: &Remember, context: Context) -> anyhow::Result<()> {
    let text = args.content.read()?;
    let is_global = args.visibility == Some(2) || args.global;
    if is_global || args.author == Some(Author::Person) {
        places::require_person("keep a memory as their own, or for all projects")?;
    }
    let agents_project = context.agents_project()?;
    let is_agents = agents_project.is_some();
    let author = args.author.unwrap_or(if is_agents { Author::Agent } else { Author::Person });
    let mut memory = Memory::new(&text, author, context.now);
    memory.kind = args.kind.clone().unwrap_or_default();
    memory.tags.clone_from(&args.tags);
    memory.source.clone_from(&args.source_session);
    (memory.private, memory.global) = (args.visibility == Some(0), is_global);
    let mut store = storage::open()?;
    let outcome = match agents_project {
        Some(project) => store.scribe(project, context.now).remember(memory)?,
        None => store.change(|it| it.remember(context.project(), memory))?,
    };
    let memory = outcome.kept()?;
    match (args.visibility, memory.private) {
        (Some(0), false) => {
            bail!("that text is `{}`, which only the user can make private", memory.id)
        }
        (Some(1), true) if author == Author::Agent => {
            bail!("that text is `{}`, which is private, and only the user can share it", memory.id)
        }
        (Some(1), true) => {
            let shared = [Change::Private(false)];
            store.change(|it| it.revise(context.project(), &memory.id, shared, context.now))?;
        }
        (None, true) => terminal::note("this text is private, and stays on this machine"),
        _ => {}
    }
    note_redaction(&text, memory);
    if is_agents && !memory.confirmed {
        terminal::note(&format!(
            "this is an agent's shell, so it is advice until the user runs `sakshi memory confirm {}`",
            memory.id
        ));
    }
    if context.is_chosen && !context.json && !memory.global {
        terminal::note(&format!(
            "it is kept in the realm `{}`, and recalled only there",
            context.place()
        ));
    }
    let merged = !matches!(outcome, Remembered::Stored(_));
    let again = if merged { format!(" (seen {} times)", memory.seen) } else { String::new() };
    let realm = memory.realm(context.project());
    context.answer(
        json!({"id": memory.id, "type": memory.kind, "realm": realm, "merged": merged}),
        &format!("Stored memory #{}{again}", memory.id),
    )
}

pub(super) fn update(args: &Update, mut context: Context) -> anyhow::Result<()> {
    let text = args.content.read()?;
    let (_, memory) = revise(&args.target, &mut context, [Change::Text(text.clone())])?;
    note_redaction(&text, &memory);
    if memory.text.lines().count() < text.lines().count() {
        terminal::note("the lines that still stated the earlier rule were left out");
    }
    let id = memory.id;
    context.answer(json!({"old_id": id, "new_id": id}), &format!("Updated → #{id}"))
}

pub(super) fn confirm(target: &Target, mut context: Context) -> anyhow::Result<()> {
    let (_, Memory { id, text, .. }) = revise(target, &mut context, [Change::Confirmed(true)])?;
    let sentence = format!("Confirmed memory #{id}: {}", terminal::clip(&text, 200));
    context.answer(json!({"id": id, "confirmed": true}), &sentence)
}

pub(super) fn supersede(args: &Supersede, mut context: Context) -> anyhow::Result<()> {
    let (store, _) = context.find(&args.target)?;
    let heir = args.heir.as_ref().or(args.by.as_ref());
    let heir = heir.map(|heir| context.resolve(&store, heir).map(String::from)).transpose()?;
    let (_, Memory { id, superseded_in, .. }) =
        revise(&args.target, &mut context, [Change::SupersededBy(heir.clone())])?;
    let sentence = match &heir {
        Some(heir) if superseded_in.values().any(|it| it == heir) => {
            format!("#{id} is superseded by #{heir} in this project, and holds in the others")
        }
        Some(heir) => format!("#{id} is superseded by #{heir}; it is kept, and leaves recall"),
        None => format!("#{id} is back in recall"),
    };
    context.answer(json!({"id": id, "superseded_by": heir}), &sentence)
}

pub(super) fn forget(target: &Target, mut context: Context) -> anyhow::Result<()> {
    let (mut store, Memory { id, .. }) = context.find(target)?;
    let mut outdated = store.memories(context.project())?.list(&Filter::default())?;
    outdated.retain(|memory| memory.superseded_by.as_ref() == Some(&id));
    match context.agents_project()? {
        Some(project) => store.scribe(project, context.now).forget(&id)?,
        None => store.forget(context.project(), &id)?,
    };
    for Memory { id, .. } in outdated {
        terminal::note(&format!(
            "#{id} stays superseded; `sakshi memory supersede {id} --undo` brings it back"
        ));
    }
    context.answer(json!({}), &format!("Forgot memory #{id}"))
}

pub(super) fn tag(args: &Tag, mut context: Context) -> anyhow::Result<()> {
    let removed = args.remove.iter().cloned().map(Change::Untag);
    let changes = removed.chain(args.add.iter().cloned().map(Change::Tag));
    let (before, after) = revise(&args.target, &mut context, changes)?;
    let mut asked = args.remove.iter().map(|tag| tag.trim()).filter(|tag| !tag.is_empty());
    match asked.find(|tag| !before.tags.iter().any(|had| had == tag)) {
        Some(tag) => context.answer(json!({"id": after.id, "tag": tag}), "Tag not found"),
        None => context.answer(json!({"id": after.id, "tags": after.tags}), "OK"),
    }
}

pub(super) fn set_affect(args: &SetAffect, mut context: Context) -> anyhow::Result<()> {
    let SetAffect { valence, arousal, .. } = *args;
    let change = Change::Affect(Some(Affect { valence, arousal }));
    let (_, Memory { id, .. }) = revise(&args.target, &mut context, [change])?;
    context.answer(
        json!({"id": id, "valence": valence, "arousal": arousal}),
        &format!("Set affect on #{id} (v={valence:.6} a={arousal:.6})"),
    )
}

pub(super) fn connect(args: &Connect, context: &Context) -> anyhow::Result<()> {
    let flags = [&args.subject, &args.predicate, &args.object].into_iter().flatten();
    let [subject, predicate, object] = args.parts.iter().chain(flags).collect::<Vec<_>>()[..]
    else {
        bail!("an edge has three parts: a subject, a predicate and an object");
    };
    let edge = Edge::new(subject, predicate, object);
    let mut store = storage::open()?;
    let edge = match context.agents_project()? {
        Some(project) => store.scribe(project, context.now).connect(edge)?,
        None => store.change(|it| it.connect(context.project(), edge, context.now))?,
    };
    context
        .answer(json!(edge), &format!("{} --[{}]--> {}", edge.subject, edge.predicate, edge.object))
}
