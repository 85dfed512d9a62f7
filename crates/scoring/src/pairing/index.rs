//! Every name that a run answers to.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::RunName;
use crate::labels::Label;

/// A file's name is cut at no more dots than this.
const MOST_PIECES: usize = 12;

/// The sorts of name, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NameKind {
    EndOfPath,
    Id,
    /// What stands between dots, as `task-1` does in `model.task-1.traj.json`.
    PartOfName,
    Folder,
}

pub(super) struct Index<'a> {
    runs: &'a [RunName<'a>],
    names: HashMap<(NameKind, String), Vec<usize>>,
    /// For each end of a path, the labels' paths that have it.
    labelled: HashMap<String, HashSet<&'a str>>,
}

impl<'a> Index<'a> {
    pub(super) fn new(runs: &'a [RunName<'a>], labels: &'a [Label]) -> Self {
        let mut index = Self { runs, names: HashMap::new(), labelled: HashMap::new() };
        for (at, run) in runs.iter().enumerate() {
            for name in names(run) {
                let known = index.names.entry(name).or_default();
                if known.last() != Some(&at) {
                    known.push(at);
                }
            }
        }
        for label in labels {
            for end in ends(&components(&label.name)) {
                index.labelled.entry(end).or_default().insert(&label.name);
            }
        }
        index
    }

    pub(super) fn candidates(&self, label: &Label) -> Vec<usize> {
        let path = components(&label.name);
        let find = |sort, name: String| self.names.get(&(sort, name));
        let whole = [NameKind::EndOfPath, NameKind::Id, NameKind::PartOfName, NameKind::Folder]
            .into_iter()
            .find_map(|sort| find(sort, path.join("/")));
        // The files may have moved. A shorter end will do if no other label could mean it.
        let moved = || {
            let (end, runs) =
                ends(&path).find_map(|end| Some((end.clone(), find(NameKind::EndOfPath, end)?)))?;
            (self.labelled.get(&end)?.len() == 1).then_some(runs)
        };
        let found = whole.or_else(moved).map_or(&[][..], Vec::as_slice);
        // Where a file's one run has no id, a `run` column can only be counting attempts.
        let is_meant = |at: &usize| match (label.run.as_deref(), self.runs[*at].run) {
            (Some(wanted), Some(id)) => wanted == id,
            (Some(_), None) => found.len() == 1,
            (None, _) => true,
        };
        found.iter().copied().filter(is_meant).collect()
    }
}

fn names(run: &RunName<'_>) -> Vec<(NameKind, String)> {
    let path = components(run.file);
    let mut names: Vec<_> = ends(&path).map(|end| (NameKind::EndOfPath, end)).collect();
    let Some((file, folders)) = path.split_last().filter(|_| !run.is_subagent) else {
        return names;
    };
    names.extend(run.run.map(|id| (NameKind::Id, components(id).join("/"))));
    let pieces: Vec<&str> = file.splitn(MOST_PIECES, '.').collect();
    // The last piece of several is only an extension.
    for end in 1..pieces.len().max(2) {
        names.extend((0..end).map(|start| (NameKind::PartOfName, pieces[start..end].join("."))));
    }
    for depth in 1..=folders.len() {
        names.extend(ends(&folders[..depth]).map(|end| (NameKind::Folder, end)));
    }
    names
}

/// A path's names as any system writes them, whether or not the file has been compressed since.
fn components(path: &str) -> Vec<String> {
    let names =
        path.strip_suffix(".gz").or(path.strip_suffix(".zst")).unwrap_or(path).split(['/', '\\']);
    let names = names.filter(|name| !matches!(*name, "" | "." | ".."));
    names.map(|name| name.nfkc().collect()).collect()
}

/// The longest first.
fn ends(path: &[String]) -> impl Iterator<Item = String> {
    (0..path.len()).map(|start| path[start..].join("/"))
}
