//! The subcommands that write one memory or edge.

use anyhow::bail;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sakshi_app::Caller;
use sakshi_app::memory::{self, Forget, Forgotten, Kept, Revise, Revised};
use sakshi_recall::{Affect, Author, Change, Edge, Memory};
use serde_json::json;

use super::{Common, Target, either};
use crate::input;
use crate::operations::{call, caller};
use crate::terminal;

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
            Some("-") => Ok(input::read(None, super::LARGEST_INPUT)?.1.trim_end().to_owned()),
            Some(flag) if flag.starts_with("--") && !flag.contains(char::is_whitespace) => {
                bail!("there is no flag `{flag}`; if that is the text, give it with --content")
            }
            _ => Ok(either(&self.text, &self.content).to_owned()),
        }
    }
}

fn revise(
    target: &Target,
    common: &Common,
    changes: impl IntoIterator<Item = Change>,
) -> anyhow::Result<Revised> {
    let (realm, id) = (common.realm.clone(), target.id().to_owned());
    Ok(call(Revise { realm, id, changes: Vec::from_iter(changes), seen: None })?)
}

fn note_redaction(given: &str, kept: &Memory) {
    if sakshi_secrets::redact(given) != given && kept.text != given {
        terminal::note("what looked like a secret was stored as REDACTED");
    }
}

fn note_faults(kept: &Memory) {
    for fault in sakshi_memory::bans(&kept.text).faults {
        terminal::note(&format!("a rule in it is not enforced, {fault}"));
    }
}

pub(super) fn remember(args: &Remember, common: &Common) -> anyhow::Result<()> {
    let text = args.content.read()?;
    let Kept { memory, is_new, .. } = call(memory::Remember {
        realm: common.realm.clone(),
        text: text.clone(),
        kind: args.kind.clone().unwrap_or_default(),
        global: args.visibility == Some(2) || args.global,
        tags: args.tags.clone(),
        private: args.visibility.filter(|level| *level < 2).map(|level| level == 0),
        source: args.source_session.clone(),
        author: args.author,
        ..Default::default()
    })?;
    if args.visibility.is_none() && memory.private {
        terminal::note("this text is private, and stays on this machine");
    }
    note_redaction(&text, &memory);
    if matches!(caller(), Caller::AgentShell) && !memory.confirmed {
        terminal::note(&format!(
            "this is an agent's shell, so it is advice until the user runs `sakshi memory confirm {}`",
            memory.id
        ));
    }
    note_faults(&memory);
    if common.is_chosen() && !common.json && !memory.global {
        terminal::note(&format!(
            "it is kept in the realm `{}`, and recalled only there",
            common.place()
        ));
    }
    let merged = !is_new;
    let again = if merged { format!(" (seen {} times)", memory.seen) } else { String::new() };
    let realm = memory.realm(common.project());
    common.print(
        json!({"id": memory.id, "type": memory.kind, "realm": realm, "merged": merged}),
        &format!("Stored memory #{}{again}", memory.id),
    )
}

pub(super) fn update(args: &Update, common: &Common) -> anyhow::Result<()> {
    let text = args.content.read()?;
    let memory = revise(&args.target, common, [Change::Text(text.clone())])?.after;
    note_redaction(&text, &memory);
    note_faults(&memory);
    if memory.text.lines().count() < text.lines().count() {
        terminal::note("the lines that still stated the earlier rule were left out");
    }
    let id = memory.id;
    common.print(json!({"old_id": id, "new_id": id}), &format!("Updated → #{id}"))
}

pub(super) fn confirm(target: &Target, common: &Common) -> anyhow::Result<()> {
    let Memory { id, text, .. } = revise(target, common, [Change::Confirmed(true)])?.after;
    let (bans, text) = (sakshi_memory::bans(&text), sakshi_memory::said(&text).unwrap_or(text));
    let sentence = format!("Confirmed memory #{id}: {}", terminal::clip(&text, 200));
    common.print(json!({"id": id, "confirmed": true, "enforces": bans.enforces}), &sentence)?;
    if common.json { Ok(()) } else { terminal::print_wrapped([bans.standing(true)]) }
}

pub(super) fn supersede(args: &Supersede, common: &Common) -> anyhow::Result<()> {
    let change = Change::SupersededBy(args.heir.clone().or(args.by.clone()));
    let Revised { after: Memory { id, superseded_in, .. }, heir, .. } =
        revise(&args.target, common, [change])?;
    let sentence = match &heir {
        Some(heir) if superseded_in.values().any(|it| it == heir) => {
            format!("#{id} is superseded by #{heir} in this project, and holds in the others")
        }
        Some(heir) => format!("#{id} is superseded by #{heir}; it is kept, and leaves recall"),
        None => format!("#{id} is back in recall"),
    };
    common.print(json!({"id": id, "superseded_by": heir}), &sentence)
}

pub(super) fn forget(target: &Target, common: &Common) -> anyhow::Result<()> {
    let Forgotten { id, superseded } =
        call(Forget { realm: common.realm.clone(), id: target.id().to_owned() })?;
    for id in superseded {
        terminal::note(&format!(
            "#{id} stays superseded; `sakshi memory supersede {id} --undo` brings it back"
        ));
    }
    common.print(json!({}), &format!("Forgot memory #{id}"))
}

pub(super) fn tag(args: &Tag, common: &Common) -> anyhow::Result<()> {
    let removed = args.remove.iter().cloned().map(Change::Untag);
    let changes = removed.chain(args.add.iter().cloned().map(Change::Tag));
    let Revised { before, after, .. } = revise(&args.target, common, changes)?;
    let mut asked = args.remove.iter().map(|tag| tag.trim()).filter(|tag| !tag.is_empty());
    match asked.find(|tag| !before.tags.iter().any(|had| had == tag)) {
        Some(tag) => common.print(json!({"id": after.id, "tag": tag}), "Tag not found"),
        None => common.print(json!({"id": after.id, "tags": after.tags}), "OK"),
    }
}

pub(super) fn set_affect(args: &SetAffect, common: &Common) -> anyhow::Result<()> {
    let SetAffect { valence, arousal, .. } = *args;
    let change = Change::Affect(Some(Affect { valence, arousal }));
    let id = revise(&args.target, common, [change])?.after.id;
    common.print(
        json!({"id": id, "valence": valence, "arousal": arousal}),
        &format!("Set affect on #{id} (v={valence:.6} a={arousal:.6})"),
    )
}

pub(super) fn connect(args: &Connect, common: &Common) -> anyhow::Result<()> {
    let flags = [&args.subject, &args.predicate, &args.object].into_iter().flatten();
    let [subject, predicate, object] = args.parts.iter().chain(flags).collect::<Vec<_>>()[..]
    else {
        bail!("an edge has three parts: a subject, a predicate and an object");
    };
    let edge = call(memory::Connect(&common.realm, Edge::new(subject, predicate, object)))?;
    common
        .print(json!(edge), &format!("{} --[{}]--> {}", edge.subject, edge.predicate, edge.object))
}
