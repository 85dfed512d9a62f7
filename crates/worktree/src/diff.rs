//! What one run has changed, apart from what others did.

use std::collections::BTreeSet;
use std::fmt::Write;

use bstr::{BStr, ByteSlice};
use serde::Serialize;

use crate::author::Author;
use crate::entry::Entry;
use crate::lines::is_binary;
use crate::merge::{LARGEST_COMPARED, Stretch, stretches};
use crate::place::shown;
use crate::{Result, Worktree};

#[derive(Debug, Clone, Default, Serialize)]
pub struct RunDiff {
    pub files: Vec<FileDiff>,
    /// Files that changed while the run was at work, and whose author is not known.
    pub unknown: Vec<String>,
    /// Files in which it has removed someone else's work, which is not yet back.
    pub lost: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct FileDiff {
    pub path: String,
    /// `added`, `deleted` or `changed`.
    pub change: &'static str,
    /// As Git writes them, such as `100644`.
    pub old_mode: Option<String>,
    pub new_mode: Option<String>,
    pub added: usize,
    pub removed: usize,
    /// The hunks of a unified diff.
    pub hunks: String,
    /// Why there are no hunks, if the content has changed.
    pub hidden: Option<&'static str>,
}

impl Worktree {
    /// `None` if no snapshot of the run is kept.
    pub fn diff(&mut self, run: &str) -> Result<Option<RunDiff>> {
        let Some(run) = self.run_named(run)? else { return Ok(None) };
        self.transaction(false, |tree| {
            tree.open_repositories()?;
            let changes = tree.changes_after(run.began - 1)?;
            let mut files = Vec::new();
            for (path, stretches) in stretches(&changes, run.id) {
                for stretch in tree.joined(path.as_bstr(), stretches)? {
                    if stretch.before.version() != stretch.after.version() {
                        files.push(tree.file_diff(path.as_bstr(), stretch)?);
                    }
                }
            }
            let unknown = changes.iter().filter(|it| {
                it.author == Author::Unknown && it.is_of_file() && it.position <= run.told
            });
            let unknown =
                BTreeSet::from_iter(unknown.map(|it| shown(&it.path))).into_iter().collect();
            let lost: Vec<(Vec<u8>,)> =
                tree.all("SELECT DISTINCT path FROM losses WHERE run = ? AND state = 1", [run.id])?;
            Ok(Some(RunDiff {
                files,
                unknown,
                lost: lost.iter().map(|(path,)| shown(path)).collect(),
            }))
        })
    }

    /// Moves the run's earlier changes past those that others made after them, where that can be done.
    fn joined(&self, path: &BStr, stretches: Vec<Stretch>) -> Result<Vec<Stretch>> {
        let mut joined: Vec<Stretch> = Vec::new();
        for mut next in stretches {
            if let Some(last) = joined.last()
                && let Some(before) =
                    self.take_back(path, (last.before, last.after), next.before)?
            {
                joined.pop();
                next.before = before;
            }
            joined.push(next);
        }
        Ok(joined)
    }

    fn file_diff(
        &self,
        path: &BStr,
        Stretch { before, after, is_ignored }: Stretch,
    ) -> Result<FileDiff> {
        let mode = |entry| match entry {
            Entry::File(_, mode) if mode & 0o100 != 0 => Some("100755".to_owned()),
            Entry::Link(_) => Some("120000".to_owned()),
            _ => entry.content().map(|_| "100644".to_owned()),
        };
        let change = match (before.content(), after.content()) {
            (None, _) => "added",
            (_, None) => "deleted",
            _ => "changed",
        };
        let (old_mode, new_mode) = (mode(before), mode(after));
        let mut diff = FileDiff {
            path: shown(path),
            change,
            old_mode,
            new_mode,
            added: 0,
            removed: 0,
            hunks: String::new(),
            hidden: None,
        };
        let side = |entry: Entry| {
            if entry.content().is_some() { self.bytes(path, entry) } else { Ok(Some(Vec::new())) }
        };
        let is_long = |entry: Entry| entry.content().is_some_and(|it| it.size > LARGEST_COMPARED);
        diff.hidden = Some(match () {
            () if is_ignored => "Git ignores it",
            () if sakshi_secrets::files::layout(&diff.path).is_some() => "it may hold secrets",
            () if is_long(before) || is_long(after) => "it is too large",
            () => match side(before)?.zip(side(after)?) {
                None => "Git has dropped its content",
                Some((old, new)) if is_binary(&old) || is_binary(&new) => "it is not text",
                Some((old, new)) => return Ok(with_hunks(diff, &old, &new)),
            },
        });
        Ok(diff)
    }
}

fn with_hunks(mut diff: FileDiff, old: &[u8], new: &[u8]) -> FileDiff {
    let [old, new] = [old, new].map(|bytes| sakshi_text::decode(bytes).text);
    for hunk in diffy::create_patch(&old, &new).hunks() {
        writeln!(diff.hunks, "@@ -{} +{} @@", hunk.old_range(), hunk.new_range()).ok();
        for line in hunk.lines() {
            let (mark, text) = match line {
                diffy::Line::Context(text) => (' ', text),
                diffy::Line::Delete(text) => ('-', text),
                diffy::Line::Insert(text) => ('+', text),
            };
            (diff.added, diff.removed) =
                (diff.added + usize::from(mark == '+'), diff.removed + usize::from(mark == '-'));
            let end = if text.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            write!(diff.hunks, "{mark}{text}{end}").ok();
        }
    }
    diff
}
