//! What a ceremony did, for people and for scripts.

use std::fmt::Display;
use std::io;

use sakshi_store::memory::ceremony::{Rewrite, Tally, Task};
use serde::Serialize;

use crate::commands::memory::safe_lines;
use crate::terminal::{self, BAD, BOLD, GOOD, clean, paint};

const MOST_LISTED: usize = 10;

#[derive(Default, Serialize)]
pub(super) struct Report {
    #[serde(flatten)]
    pub(super) tally: Tally,
    pub(super) dry_run: bool,
    /// Only in a dry run.
    rewrites: Vec<Preview>,
    left: Vec<Left>,
    /// The converter's first.
    pub(super) failure: Option<String>,
}

#[derive(Serialize)]
struct Preview {
    id: String,
    before: String,
    after: String,
}

#[derive(Serialize)]
struct Left {
    id: String,
    reasons: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Undone {
    pub(super) restored: Vec<String>,
    pub(super) edited: Vec<String>,
    dry_run: bool,
}

impl Report {
    pub(super) fn new(dry_run: bool) -> Self {
        Self { dry_run, ..Self::default() }
    }

    pub(super) fn convert(&mut self, task: &Task, rewrite: &Rewrite) {
        self.tally.convert(task, rewrite);
        self.rewrites.extend(self.dry_run.then(|| Preview {
            id: task.id().to_owned(),
            before: task.text().to_owned(),
            after: rewrite.text().to_owned(),
        }));
    }

    pub(super) fn leave(&mut self, task: &Task, reasons: &[impl Display]) {
        let reasons = reasons.iter().map(ToString::to_string).collect();
        self.left.push(Left { id: task.id().to_owned(), reasons });
    }

    pub(super) fn print(&self, json: bool, had_converter: bool) -> io::Result<()> {
        if json {
            return terminal::print_json([self]);
        }
        let mut paragraphs: Vec<_> = self.rewrites.iter().map(Preview::draw).collect();
        paragraphs.push(self.tally.to_string());
        paragraphs.extend(self.size());
        paragraphs.extend((!self.left.is_empty()).then(|| self.remaining()));
        if !had_converter && !self.left.is_empty() {
            paragraphs.push("A model can do these: sakshi memory yajna --with 'claude -p'".into());
        }
        paragraphs.extend(self.dry_run.then(|| "This was a dry run: nothing was stored.".into()));
        terminal::print(&[paragraphs.join("\n\n")])
    }

    fn size(&self) -> Option<String> {
        let Tally { characters_before: before, characters_after: after, mended, .. } = self.tally;
        let change = before.abs_diff(after);
        let share = (change * 100).checked_div(before)?;
        let fate = if after > before { "added" } else { "saved" };
        let mended = match mended {
            0 => String::new(),
            count => format!("\n\"Already v0.4\" includes {count} whose faults were mended."),
        };
        Some(format!("Size: {before} → {after} characters, {change} {fate} ({share}%).{mended}"))
    }

    fn remaining(&self) -> String {
        let line = |Left { id, reasons }: &Left| clean(&format!("- #{id}: {}", reasons.join("; ")));
        let mut lines = vec!["Remaining, as they were:".to_owned()];
        lines.extend(self.left.iter().take(MOST_LISTED).map(line));
        let more = self.left.len().saturating_sub(MOST_LISTED);
        lines.extend((more > 0).then(|| format!("- and {more} more, which --json lists")));
        lines.join("\n")
    }
}

impl Preview {
    fn draw(&self) -> String {
        let mut lines = vec![paint(BOLD, clean(&format!("#{}", self.id)))];
        for (sign, style, text) in [('-', BAD, &self.before), ('+', GOOD, &self.after)] {
            lines.extend(safe_lines(text).map(|line| paint(style, format!("{sign} {line}"))));
        }
        lines.join("\n")
    }
}

impl Undone {
    pub(super) fn new(dry_run: bool) -> Self {
        Self { restored: Vec::new(), edited: Vec::new(), dry_run }
    }

    pub(super) fn print(&self, json: bool) -> io::Result<()> {
        if json {
            return terminal::print_json([self]);
        }
        let verb = if self.dry_run { "Would restore" } else { "Restored" };
        let mut lines = vec![match self.restored.len() {
            0 => "There is no conversion to undo.".to_owned(),
            1 => format!("{verb} 1 memory."),
            count => format!("{verb} {count} memories."),
        }];
        let edited =
            |id| clean(&format!("#{id} was edited after its conversion, and stays as it is."));
        lines.extend(self.edited.iter().map(edited));
        terminal::print(&lines)
    }
}
