//! What a ceremony did, for people and for scripts.

use sakshi_app::ceremony::{Conversion, Preview, Unconverted, Undone};
use sakshi_recall::ceremony::Tally;

use super::Args;
use crate::terminal::{self, BAD, BOLD, GOOD, clean, clean_lines, paint};

const MOST_LISTED: usize = 10;

pub(super) fn print(done: &Conversion, args: &Args, json: bool) -> anyhow::Result<()> {
    if json {
        return terminal::print_json([done]);
    }
    let mut paragraphs: Vec<_> = done.rewrites.iter().map(preview).collect();
    paragraphs.push(done.tally.to_string());
    paragraphs.extend(size(&done.tally));
    paragraphs.extend((!done.left.is_empty()).then(|| remaining(done)));
    if args.converter.with.is_none() && !done.left.is_empty() {
        paragraphs.push("A model can do these: sakshi memory yajna --with 'claude -p'".into());
    }
    paragraphs.extend(args.dry_run.then(|| "This was a dry run: nothing was stored.".into()));
    terminal::print([paragraphs.join("\n\n")])
}

fn size(tally: &Tally) -> Option<String> {
    let Tally { characters_before: before, characters_after: after, mended, .. } = *tally;
    let change = before.abs_diff(after);
    let share = (change * 100).checked_div(before)?;
    let fate = if after > before { "added" } else { "saved" };
    let mended = match mended {
        0 => String::new(),
        count => format!("\n\"Already v0.4\" includes {count} whose faults were mended."),
    };
    Some(format!("Size: {before} → {after} characters, {change} {fate} ({share}%).{mended}"))
}

fn remaining(done: &Conversion) -> String {
    let line = |Unconverted { id, reasons }: &Unconverted| {
        clean(&format!("- #{id}: {}", reasons.join("; ")))
    };
    let mut lines = vec!["Remaining, as they were:".to_owned()];
    lines.extend(done.left.iter().take(MOST_LISTED).map(line));
    let more = done.left.len().saturating_sub(MOST_LISTED);
    lines.extend((more > 0).then(|| format!("- and {more} more, which --json lists")));
    lines.join("\n")
}

fn preview(Preview { id, before, after }: &Preview) -> String {
    let mut lines = vec![paint(BOLD, clean(&format!("#{id}")))];
    for (sign, style, text) in [('-', BAD, before), ('+', GOOD, after)] {
        lines.extend(clean_lines(text).map(|line| paint(style, format!("{sign} {line}"))));
    }
    lines.join("\n")
}

pub(super) fn print_undone(done: &Undone, args: &Args, json: bool) -> anyhow::Result<()> {
    if json {
        return terminal::print_json([done]);
    }
    let verb = if args.dry_run { "Would restore" } else { "Restored" };
    let mut lines = vec![match done.restored.len() {
        0 => "There is no conversion to undo.".to_owned(),
        1 => format!("{verb} 1 memory."),
        count => format!("{verb} {count} memories."),
    }];
    let edited = |id| clean(&format!("#{id} was edited after its conversion, and stays as it is."));
    lines.extend(done.edited.iter().map(edited));
    terminal::print(&lines)
}
