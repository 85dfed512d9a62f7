//! The subcommands that only read: `list`, `get`, `sources` and `query`.

use jiff::Timestamp;
use sakshi_app::memory::{FoundMemory, GetMemory, ListEdges, ListMemories, ListSources};
use sakshi_notation::{Record, Version};
use sakshi_recall::{Audience, Author, Edge, Memory};
use sakshi_store::memory::MemoryFilter;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::{Common, Target};
use crate::operations::call;
use crate::terminal::{self, DIM, cell, clean, clean_lines, clip, paint};

#[derive(clap::Args)]
pub(super) struct List {
    /// Only this version of SSL, from v0.1 (prose) to v0.4
    #[arg(long, value_parser = version)]
    version: Option<Version>,
    /// Only with this tag
    #[arg(long)]
    tag: Option<String>,
    /// Only of this type, such as preference
    #[arg(long = "type", visible_alias = "kind", value_name = "TYPE")]
    kind: Option<String>,
    /// Only those that you have not confirmed
    #[arg(long)]
    unconfirmed: bool,
    /// Superseded ones too
    #[arg(long)]
    all: bool,
    /// Only the last N
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(clap::Args)]
pub(super) struct Get {
    #[command(flatten)]
    target: Target,
    /// Also its origin, its links and its earlier texts
    #[arg(long)]
    long: bool,
}

#[derive(clap::Args)]
pub(super) struct Edges {
    /// The links from this id or name, and those to it
    #[arg(required_unless_present_any = ["subject", "object"], conflicts_with_all = ["subject", "object"])]
    name: Option<String>,
    /// The links from this id or name
    #[arg(long, allow_hyphen_values = true)]
    subject: Option<String>,
    /// The links to this id or name
    #[arg(long, allow_hyphen_values = true)]
    object: Option<String>,
    /// Only this relation
    #[arg(long)]
    predicate: Option<String>,
}

fn version(name: &str) -> Result<Version, &'static str> {
    let all = [Version::V1, Version::V2, Version::V3, Version::V4];
    let is_named = |version: &Version| [version.as_str(), &version.as_str()[1..]].contains(&name);
    all.into_iter().find(is_named).ok_or("the versions are v0.1, v0.2, v0.3 and v0.4")
}

pub(super) fn day(at: Timestamp) -> String {
    at.strftime("%F").to_string()
}

/// The text on one line, after the heading that it stood under.
pub(super) fn in_context(memory: &Memory) -> String {
    let heading = memory.heading.as_deref().and_then(|all| all.rsplit(" > ").next());
    let heading = heading.map_or_else(String::new, |heading| format!("({heading}) "));
    heading + &memory.text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn list(args: &List, common: &Common) -> anyhow::Result<()> {
    let List { version, unconfirmed, .. } = *args;
    let (tag, kind) = (args.tag.clone(), args.kind.clone());
    let filter = MemoryFilter { version, tag, kind, unconfirmed, current: !args.all };
    let all = call(ListMemories(&common.realm, filter))?;
    let shown = &all[all.len().saturating_sub(args.limit.unwrap_or(usize::MAX))..];
    if common.json {
        terminal::print_json(shown.iter().map(|it| it.report(common.project(), Timestamp::now())))
    } else if all.is_empty() {
        let hint = format!(
            "No such memories for {}. `sakshi memory remember` and `import` add some, and `--realm PATH` looks in another project.",
            common.place()
        );
        terminal::print_wrapped([hint])
    } else {
        terminal::print(table(shown))
    }
}

fn table(memories: &[Memory]) -> Vec<String> {
    let header = ["ID", "DAY", "TYPE", "STATE", "TEXT"].map(String::from);
    let row =
        |it: &Memory| [clean(&it.id), day(it.at), clip(&it.kind, 12), state(it), in_context(it)];
    let rows: Vec<_> = [header].into_iter().chain(memories.iter().map(row)).collect();
    let widths = [0, 1, 2, 3].map(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    let room = terminal::width().saturating_sub(widths.iter().sum::<usize>() + 8).max(30);
    let line = |row: &[String; 5]| {
        let cells = row.iter().zip(widths).map(|(text, width)| cell(text, width));
        cells.chain([clip(&row[4], room)]).collect::<Vec<_>>().join("  ")
    };
    let mut lines: Vec<_> = rows.iter().map(line).collect();
    lines[0] = paint(DIM, &lines[0]);
    lines
}

fn state(memory: &Memory) -> String {
    let state = match memory {
        Memory { superseded_by: Some(_), .. } => "superseded",
        // A confirmed order must not look enforced when it is not.
        Memory { confirmed: true, .. } if memory.is_rule() => {
            if sakshi_memory::bans(&memory.text).firm {
                "confirmed, enforced"
            } else {
                "confirmed, not enforced"
            }
        }
        Memory { confirmed: true, .. } => "confirmed",
        Memory { author: Author::Teammate, .. } => "teammate's",
        _ => "unconfirmed",
    };
    let reach = [(memory.global, ", global"), (memory.private, ", private")];
    reach.iter().filter(|it| it.0).fold(state.to_owned(), |state, it| state + it.1)
}

pub(super) fn get(args: &Get, common: &Common) -> anyhow::Result<()> {
    let FoundMemory { memory, project, audience } =
        call(GetMemory(&common.realm, args.target.id()))?;
    if common.json {
        let mut report = memory.report(project.as_ref(), Timestamp::now());
        report["audience"] = json!(audience);
        return terminal::print_json([report]);
    }
    let mut lines: Vec<_> = clean_lines(&memory.text).collect();
    if args.long {
        lines.push(String::new());
        let fact = |(name, value): (&str, String)| {
            format!("{} {}", paint(DIM, cell(name, 10)), clean(&value))
        };
        lines.extend(facts(&memory, audience).into_iter().map(fact));
    } else if let Some(heir) = &memory.superseded_by {
        terminal::note(&format!("this memory is superseded by #{heir}"));
    }
    for rival in memory.history.iter().filter(|it| it.is_rival && !args.long) {
        lines.extend([String::new(), paint(DIM, "Written on another machine at the same time:")]);
        lines.extend(clean_lines(&rival.text));
    }
    terminal::print(&lines)
}

fn facts(memory: &Memory, audience: Audience) -> Vec<(&'static str, String)> {
    let record = Record::parse(&memory.text);
    let mut facts = Vec::new();
    facts
        .extend((record.version() > Version::V1).then(|| ("In English", record.english().short())));
    facts.push(("Type", format!("{} ({}), {}", memory.kind, record.version(), state(memory))));
    let seen = terminal::counted(memory.seen.into(), "time");
    facts.push(("Origin", format!("{}, {}, seen {seen}", memory.author, day(memory.at))));
    facts.push(("Visible to", audience.to_string()));
    let bans = sakshi_memory::bans(&memory.text);
    if memory.superseded_by.is_none() && (memory.is_rule() || !bans.faults.is_empty()) {
        facts.push(("As a rule", bans.standing(memory.confirmed)));
    }
    let replaced = memory.superseded_in.iter();
    facts
        .extend(replaced.map(|(project, heir)| ("Superseded", format!("in {project} by #{heir}"))));
    facts.extend(memory.teammate.clone().map(|teammate| ("Teammate", teammate.name)));
    facts.extend(memory.source.clone().map(|source| ("Source", source)));
    facts.extend(memory.heading.clone().map(|heading| ("Heading", heading)));
    let affect = memory.affect.map(|it| format!("valence {}, arousal {}", it.valence, it.arousal));
    facts.extend(affect.map(|affect| ("Affect", affect)));
    facts.extend(memory.edges().iter().map(|edge| ("Edge", arrows(edge))));
    facts.extend(memory.history.iter().map(|it| match it.is_rival {
        true => ("Rival", it.text.clone()),
        false => ("Earlier", format!("until {}: {}", day(it.until), it.text)),
    }));
    facts
}

pub(super) fn sources(target: &Target, common: &Common) -> anyhow::Result<()> {
    let walk = call(ListSources(&common.realm, target.id()))?;
    if common.json {
        return terminal::print_json(&walk);
    }
    let mut lines = Vec::new();
    for step in &walk {
        let indentation = "  ".repeat(step.depth.min(12));
        let line = match &step.memory {
            Some(memory) => {
                let record = Record::parse(&memory.text);
                let level = record.granularity().map_or(&*memory.kind, |level| level.word());
                format!("{indentation}#{} [{level}] {}", memory.id, record.english().short())
            }
            None => format!("{indentation}{} (not stored here)", step.name),
        };
        lines.push(clip(&line, terminal::width()));
    }
    lines.extend((walk.len() == 1).then(|| paint(DIM, "It names no sources.")));
    terminal::print(&lines)
}

pub(super) fn edges(args: &Edges, common: &Common) -> anyhow::Result<()> {
    let [subject, object] =
        [&args.subject, &args.object].map(|end| end.as_deref().or(args.name.as_deref()));
    let predicate = args.predicate.as_deref();
    let edges = call(ListEdges { realm: &common.realm, subject, predicate, object })?;
    if common.json || edges.is_empty() {
        return common.print(json!({"triplets": edges}), "No edges.");
    }
    terminal::print(edges.iter().map(|edge| clean(&format!("  {}", arrows(edge)))))
}

fn arrows(edge: &Edge) -> String {
    format!("{} → {} → {}", edge.subject, edge.predicate, edge.object)
}
