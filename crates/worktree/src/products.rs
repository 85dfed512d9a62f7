//! Tells what tools put out from what people write.

use bstr::{BStr, ByteSlice};
use gix_hash::ObjectId;
use sakshi_text::{among, contains_any, path};

use crate::author::RunId;
use crate::entry::Entry;
use crate::{Result, Worktree};

/// Tools make such files too, but seldom change one that is there.
const KEPT_BY_HAND: &str = "css scss sass less html yaml yml ini cfg conf txt";
/// A generator leaves its mark in the first lines of a file.
const MARKED_LINES: usize = 8;
const WARNINGS: &[&str] =
    &["do not edit", "don't edit", "do not modify", "not be edited", "will be lost", "overwritten"];
/// What compilers put beside a source file, and the extensions of such sources.
const COMPILED: [(&str, &str); 3] =
    [("js mjs cjs", "ts tsx mts cts coffee"), ("ts", "ts tsx"), ("c cpp h", "pyx y l")];

/// Whether the file is source code or a document, which programs seldom put out.
pub(crate) fn is_written_by_hand(file: &[u8]) -> bool {
    let file = file.to_str_lossy();
    let is_document = among(path::extension(&file), "md rst org adoc tex ipynb sh sql");
    (is_document || sakshi_text::files::is_program(&file)) && !sakshi_hazards::is_generated(&file)
}

/// Whether a comment at its top says that a generator writes it.
fn has_generators_mark(bytes: &[u8]) -> bool {
    let lines = bytes[..bytes.len().min(1000)].lines().take(MARKED_LINES);
    let comments =
        lines.filter(|it| it.trim_ascii_start().first().is_some_and(|it| b"/#*-<;".contains(it)));
    let top =
        comments.flatten().map(|byte| char::from(byte.to_ascii_lowercase())).collect::<String>();
    top.contains("@generated") || (top.contains("generated") && contains_any(&top, WARNINGS))
}

impl Worktree {
    /// Whether the file may be anybody's work at all. A project that has a `.gitignore` says there what
    /// its tools put out, so a name alone decides only for files that it ignores, or without one.
    pub(crate) fn is_work(
        &self,
        file: &[u8],
        committed: Option<ObjectId>,
        is_ignored: bool,
    ) -> bool {
        let file = file.to_str_lossy();
        let is_lock = file.ends_with(".lock")
            || path::file_name(&file).contains("-lock.")
            || file.ends_with("go.sum");
        let goes_by_name = || is_ignored || !self.place.on_disk(b".gitignore").exists();
        let is_product = || {
            sakshi_hazards::is_leftover(&file)
                || (sakshi_hazards::is_generated(&file) && goes_by_name())
        };
        !is_lock && (committed.is_some() || !is_product())
    }

    /// Whether this version of a file says that it is generated.
    pub(crate) fn is_marked_generated(&self, file: &BStr, entry: Entry) -> bool {
        self.bytes(file, entry).is_ok_and(|it| it.is_some_and(|it| has_generators_mark(&it)))
    }

    /// Whether tests, a build or an install may well have made this change.
    pub(crate) fn may_be_product(&self, file: &BStr, before: Entry, after: Entry) -> bool {
        let name = file.to_str_lossy();
        let is_kept_by_hand = crate::scan::is_settings(file)
            || (before != Entry::Absent
                && among(path::extension(&name), KEPT_BY_HAND)
                && self.is_work(file, None, true));
        !(is_kept_by_hand || is_written_by_hand(file)) || self.is_derived(file, before, after)
    }

    /// Whether a source file that has changed is one that a build writes.
    fn is_derived(&self, file: &BStr, before: Entry, after: Entry) -> bool {
        let name = file.to_str_lossy();
        let Some((stem, extension)) = name.rsplit_once('.') else { return false };
        let sources = COMPILED.iter().filter(|(made, _)| among(extension, made));
        let sources = sources.flat_map(|(_, sources)| sources.split(' '));
        let mut sources =
            sources.map(|it| format!("{}.{it}", stem.strip_suffix(".d").unwrap_or(stem)));
        let is_declared = extension != "ts" || stem.ends_with(".d");
        (is_declared && sources.any(|it| self.place.on_disk(it.as_bytes()).exists()))
            || [after, before].into_iter().any(|it| self.is_marked_generated(file, it))
    }

    /// Whether an untracked file is a compiled program, or an earlier agent's throw-away script.
    pub(crate) fn is_disposable(
        &self,
        path: &BStr,
        entry: Entry,
        committed: Option<ObjectId>,
        actor: RunId,
    ) -> Result<bool> {
        use sakshi_text::files::{is_scratch_name, is_test};
        let name = path.to_str_lossy();
        let executes = matches!(entry, Entry::File(_, mode) if mode & 0o100 != 0)
            && path::extension(&name).is_empty();
        Ok(committed.is_none()
            && ((executes && self.lines(path, entry)?.is_binary)
                || (is_scratch_name(&name)
                    && !is_test(&name)
                    && self.is_inherited(&self.owners(path)?, actor)?)))
    }
}
