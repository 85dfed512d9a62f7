//! What changes do to the project's checks, and which checks the project has.

use std::fs;

use bstr::{BStr, ByteSlice};
use sakshi_audit::{Inspection, Versions};
use sakshi_ci::{Files, ProjectChecks};
use sakshi_git::git_folder::start_of;
use sakshi_text::{decode, files};

use crate::entry::Entry;
use crate::journal::Change;
use crate::lines::is_binary;
use crate::place::shown;
use crate::{Place, Result, Worktree};

/// Bounds on what one look reads.
const MOST_FILES: usize = 200;
const MOST_BYTES: u32 = 8 << 20;
const LARGEST_FILE: u32 = 1 << 20;

impl Worktree {
    /// One for each change that is wanted, as far as the bounds allow. Tests and settings go first.
    pub(crate) fn inspections(
        &self,
        changes: &[Change],
        is_wanted: impl Fn(&Change) -> bool,
    ) -> Result<Vec<Option<Inspection>>> {
        let wanted = changes.iter().enumerate().filter(|(_, it)| is_wanted(it) && !it.is_ignored);
        let mut wanted = Vec::from_iter(
            wanted
                .map(|(at, it)| (at, shown(&it.path)))
                .filter(|(_, path)| sakshi_audit::is_read(path)),
        );
        wanted.sort_by_cached_key(|(_, path)| files::is_program(path) && !files::is_test(path));
        let (mut found, mut room) = (vec![None; changes.len()], MOST_BYTES);
        for (count, (at, path)) in wanted.into_iter().enumerate() {
            let Change { before, after, .. } = changes[at];
            let size = [before, after]
                .iter()
                .filter_map(|it| it.content())
                .map(|it| it.size)
                .max()
                .unwrap_or(0);
            let fits = count < MOST_FILES && size <= LARGEST_FILE.min(room);
            room -= if fits { size } else { 0 };
            let inspection = if fits { self.inspect(&changes[at], &path)? } else { None };
            let changes_code = !files::is_test(&path);
            found[at] =
                inspection.or(Some(Inspection { path, changes_code, ..Inspection::default() }));
        }
        Ok(found)
    }

    /// `None` if a version is no text, or is not kept.
    fn inspect(&self, change: &Change, path: &str) -> Result<Option<Inspection>> {
        let side = |entry: Entry| match entry {
            Entry::File(..) => self.bytes(change.path.as_bstr(), entry).map(|it| it.map(Some)),
            _ => Ok(entry.content().is_none().then_some(None)),
        };
        let Some((old, new)) = side(change.before)?.zip(side(change.after)?) else {
            return Ok(None);
        };
        let [old, new] = [&old, &new].map(|it| it.as_deref().map(|bytes| decode(bytes).text));
        if [&old, &new].into_iter().flatten().any(|it| is_binary(it.as_bytes())) {
            return Ok(None);
        }
        let mut inspection =
            sakshi_audit::inspect(&Versions { path, old: old.as_deref(), new: new.as_deref() });
        inspection.confirm(|| self.tests_of(change.path.as_bstr()));
        Ok(Some(inspection.bounded()))
    }

    /// The texts of a source file's tests: as they are committed, or else as they are.
    fn tests_of(&self, source: &BStr) -> Vec<String> {
        let all = self.entries_from("".into()).unwrap_or_default();
        let paths = all.iter().filter(|it| !it.is_ignored).filter_map(|it| it.path.to_str().ok());
        let text = |path: &str| {
            let committed = self
                .repository_of(path.into())
                .and_then(|it| it.blob(it.committed(path.as_bytes())?));
            committed.map(|it| decode(&it).text.into_owned()).or_else(|| self.place.read(path))
        };
        sakshi_audit::tests_for(&source.to_str_lossy(), paths)
            .into_iter()
            .filter_map(text)
            .collect()
    }

    pub(crate) fn project_checks(&self) -> ProjectChecks {
        sakshi_ci::learn(&self.place)
    }
}

impl Place {
    /// A repository's files name paths, and neither those nor links may lead out of it.
    fn inside(&self, path: &str) -> Option<std::path::PathBuf> {
        fs::canonicalize(self.on_disk(path.as_bytes())).ok().filter(|it| it.starts_with(&self.root))
    }
}

impl Files for Place {
    fn read(&self, path: &str) -> Option<String> {
        Some(decode(&start_of(&self.inside(path)?, LARGEST_FILE.into())?).text.into_owned())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = self
            .inside(folder)
            .and_then(|it| fs::read_dir(it).ok())
            .into_iter()
            .flatten()
            .flatten();
        let mut names =
            Vec::from_iter(entries.take(2000).filter_map(|it| it.file_name().into_string().ok()));
        names.sort();
        names
    }
}
