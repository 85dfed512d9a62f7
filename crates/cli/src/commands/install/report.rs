//! What happened to one settings file, for people and for scripts.

use std::io::{self, Write};

use anstyle::Style;
use sakshi_hosts::Host;
use sakshi_hosts::install::{Change, Request, Scope, SettingsError, SettingsFile};
use serde::Serialize;
use similar::TextDiff;

use crate::places;
use crate::terminal::{self, BAD, BOLD, DIM, GOOD, paint};

pub(super) struct Report {
    pub(super) file: SettingsFile,
    pub(super) result: Result<Change, SettingsError>,
    pub(super) notes: Vec<String>,
    outcome: Outcome,
    dry_run: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Outcome {
    Installed,
    Updated,
    Unchanged,
    Removed,
    Absent,
    Refused,
}

impl Outcome {
    /// What goes before the name of the file.
    pub(super) fn words(self, dry_run: bool) -> &'static str {
        match (self, dry_run) {
            (Self::Installed, false) => "installed in",
            (Self::Installed, true) => "would install in",
            (Self::Updated, false) => "updated in",
            (Self::Updated, true) => "would update in",
            (Self::Removed, false) => "removed from",
            (Self::Removed, true) => "would remove from",
            (Self::Unchanged, _) => "already installed in",
            (Self::Absent, _) => "not installed in",
            (Self::Refused, _) => "could not change",
        }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    host: Host,
    scope: Scope,
    file: String,
    hooks: bool,
    mcp: bool,
    outcome: Outcome,
    dry_run: bool,
    diff: Option<String>,
    notes: &'a [String],
    error: Option<String>,
}

impl Report {
    pub(super) fn new(
        file: SettingsFile,
        request: Request,
        result: Result<Change, SettingsError>,
        dry_run: bool,
    ) -> Self {
        let outcome = match (&result, request) {
            (Err(_), _) => Outcome::Refused,
            (Ok(change), Request::Uninstall) if change.is_empty() => Outcome::Absent,
            (Ok(_), Request::Uninstall) => Outcome::Removed,
            (Ok(change), _) if change.is_empty() => Outcome::Unchanged,
            (Ok(change), _) if change.was_installed => Outcome::Updated,
            (Ok(_), _) => Outcome::Installed,
        };
        Self { file, result, notes: Vec::new(), outcome, dry_run }
    }

    pub(super) fn is_change(&self) -> bool {
        matches!(self.outcome, Outcome::Installed | Outcome::Updated | Outcome::Removed)
    }

    pub(super) fn as_json(&self) -> impl Serialize {
        Json {
            host: self.file.host(),
            scope: self.file.scope(),
            file: self.file.path().display().to_string(),
            hooks: self.file.has_hooks(),
            mcp: self.file.has_server(),
            outcome: self.outcome,
            dry_run: self.dry_run,
            diff: self.diff(),
            notes: &self.notes,
            error: self.result.as_ref().err().map(ToString::to_string),
        }
    }

    pub(super) fn draw(&self, out: &mut impl Write) -> io::Result<()> {
        let happened = self.outcome.words(self.dry_run);
        let mut place = places::shorten(self.file.path());
        if let Ok(target) = self.file.path().read_link() {
            place += &format!(" (a link to {})", target.display());
        }
        let host = paint(BOLD, self.file.host().name());
        let part = if self.file.has_hooks() { "" } else { ", MCP server" };
        writeln!(out, "{host}{part}: {happened} {}", terminal::clean(&place))?;
        for line in terminal::clean_lines(&self.diff().unwrap_or_default()) {
            let style = match line.chars().next() {
                Some('+') => GOOD,
                Some('-') => BAD,
                Some('@') => DIM,
                _ => Style::new(),
            };
            writeln!(out, "{}", paint(style, line))?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "  {}", terminal::clean(note)))
    }

    fn diff(&self) -> Option<String> {
        let change = self.result.as_ref().ok().filter(|_| self.dry_run && self.is_change())?;
        let path = self.file.path().to_string_lossy();
        let [(old_name, old), (new_name, new)] = [&change.before, &change.after]
            .map(|text| text.as_deref().map_or(("/dev/null", ""), |text| (&*path, text)));
        let diff = TextDiff::from_lines(old, new);
        // Settings hold API keys, so no more of the user's lines are shown than must be.
        Some(diff.unified_diff().context_radius(0).header(old_name, new_name).to_string())
    }
}
