//! Whether an act breaks a rule.

use sakshi_shell::Command;
use sakshi_text::glob::fits;
use sakshi_text::path::{self, is_anchored};

use crate::command::{self, Match};
use crate::paths::any_covers;
use crate::{Act, Rule, content, dependencies};

/// The project's files as they are before a call. Paths are as an [`Act`] has them.
pub trait Files {
    /// `None` if there is no such file.
    fn text(&self, path: &str) -> Option<String>;
    fn exists(&self, path: &str) -> bool {
        self.text(path).is_some()
    }
}

/// For a replay, in which every file that is written whole counts as new.
#[derive(Debug)]
pub struct NoFiles;

impl Files for NoFiles {
    fn text(&self, _: &str) -> Option<String> {
        None
    }
}

impl Rule {
    /// The command, path, line or package of the act that breaks the rule.
    pub fn broken_by(&self, act: &Act<'_>, files: &dyn Files) -> Option<String> {
        self.broken_below("", act, files)
    }

    /// The same for a rule that governs one folder, and whose paths start there.
    pub(crate) fn broken_below(
        &self,
        top: &str,
        act: &Act<'_>,
        files: &dyn Files,
    ) -> Option<String> {
        let inner = match act.place() {
            Some(place) => Some(self.in_scope(top, place)?),
            None => None,
        };
        let is_named = |patterns: &[String]| inner.is_some_and(|it| any_covers(patterns, it));
        let is_listed = |patterns: &[String], name: &str| {
            let is_among = |patterns: &[String]| {
                patterns.iter().flat_map(|it| it.split('|')).any(|it| fits(it, name))
            };
            is_among(patterns) && !is_among(&self.unless)
        };
        match act {
            Act::Run { command, .. } => self.find(command).map(|_| command.line()),
            Act::Tool(name) => is_listed(&self.tool, name).then(|| (*name).to_owned()),
            Act::Edit(path) => is_named(&self.edit).then(|| path.clone()),
            Act::Read(path) => is_named(&self.read).then(|| path.clone()),
            Act::Commit(path) => is_named(&self.commit).then(|| path.clone()),
            Act::Branch { usage, name, command, .. } => {
                let applies = self.branch_uses().contains(usage) && is_listed(&self.branch, name);
                applies.then(|| command.line())
            }
            Act::Depend { package, manifest } => {
                let is_new = || {
                    let known =
                        files.text(manifest).and_then(|it| dependencies::named_in(manifest, &it));
                    known.is_none_or(|it| !it.contains(package))
                };
                let applies = !is_anchored(manifest) && is_listed(&self.dependency, package);
                (applies && is_new()).then(|| package.clone())
            }
            Act::Write { path, old, .. } if !self.create.is_empty() => {
                (old.is_none() && is_named(&self.create) && !files.exists(path))
                    .then(|| path.clone())
            }
            Act::Write { path, .. } if is_anchored(path) => None,
            Act::Write { path, old, new } if !self.content.is_empty() => {
                let (before, after) = versions(path, old.as_deref(), new, files);
                content::added(self, path, &before, &after).map(String::from)
            }
            Act::Write { path, old, new } => {
                (!self.dependency.is_empty() && dependencies::is_manifest(path)).then_some(())?;
                let (before, after) = versions(path, old.as_deref(), new, files);
                let [before, after] = [before, after].map(|it| dependencies::named_in(path, &it));
                after?.difference(&before?).find(|it| is_listed(&self.dependency, it)).cloned()
            }
        }
    }

    /// Where a banned command begins, unless it is asked for its help or is the right one.
    pub fn find<'a>(&self, command: &'a Command) -> Option<Match<'a>> {
        let found = self.command.iter().find_map(|it| command::find(it, command))?;
        let is_there = |pattern: &String| command::find(pattern, command);
        // `uv run python` is right although it holds `python`, and `python -m uv` is not.
        let is_right = |right: Match<'_>| right.start <= found.start;
        let is_exempt = command.only_inquires()
            || self.needs.iter().chain(&self.unless).any(|it| is_there(it).is_some())
            || self
                .instead
                .iter()
                .filter(|it| !self.is_narrower_than(it))
                .filter_map(is_there)
                .any(is_right);
        (!is_exempt).then_some(found)
    }

    /// Whether it bans one form of the right command, as in "`git add`, never `git add -A`".
    fn is_narrower_than(&self, right: &str) -> bool {
        let starts_so =
            |banned: &String| banned.strip_prefix(right).is_some_and(|it| it.starts_with(' '));
        self.command.iter().all(starts_so)
    }

    /// The path from the folder that the rule governs, if the rule holds there.
    pub fn in_scope<'a>(&self, top: &str, place: &'a str) -> Option<&'a str> {
        let inner = if top.is_empty() { place } else { path::below(place, top)? };
        let is_inside = self.paths.is_empty() || any_covers(&self.paths, inner);
        (is_inside && !any_covers(&self.except, inner)).then_some(inner)
    }
}

/// The file before and after an edit; or only the piece, where the file does not show it.
fn versions(path: &str, old: Option<&str>, new: &str, files: &dyn Files) -> (String, String) {
    let file = files.text(path).map(|it| it.replace("\r\n", "\n"));
    let (old, new) = (old.map(|it| it.replace("\r\n", "\n")), new.replace("\r\n", "\n"));
    match (file, old) {
        (file, None) => (file.unwrap_or_default(), new),
        (Some(file), Some(old)) if old.is_empty() => (file.clone(), format!("{file}\n{new}")),
        (Some(file), Some(old)) if file.contains(&old) => {
            let after = file.replacen(&old, &new, 1);
            (file, after)
        }
        (_, Some(old)) => (old, new),
    }
}
