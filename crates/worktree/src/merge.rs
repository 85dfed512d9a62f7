//! Takes a change out of a file that may have been changed again since.

use std::collections::BTreeMap;

use bstr::{BStr, BString};

use crate::author::{Author, RunId};
use crate::entry::{Content, Entry};
use crate::journal::Change;
use crate::lines::is_binary;
use crate::{Result, Worktree};

/// Comparing two long texts that have little in common takes minutes.
pub(crate) const LARGEST_COMPARED: u32 = 1 << 20;

/// Changes of one run to one file, with nobody else's between them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stretch {
    pub(crate) before: Entry,
    pub(crate) after: Entry,
    pub(crate) is_ignored: bool,
}

/// The run's stretches in each file, oldest first.
pub(crate) fn stretches(changes: &[Change], run: RunId) -> BTreeMap<BString, Vec<Stretch>> {
    let mut all: BTreeMap<BString, Vec<Stretch>> = BTreeMap::new();
    for it in changes.iter().filter(|it| it.author == Author::Run(run) && it.call.is_none()) {
        let stretches = all.entry(it.path.clone()).or_default();
        let before = stretches
            .pop_if(|last| is_same(last.after, it.before))
            .map_or(it.before, |last| last.before);
        if !is_same(before, it.after) {
            stretches.push(Stretch { before, after: it.after, is_ignored: it.is_ignored });
        }
    }
    all.retain(|_, stretches| !stretches.is_empty());
    all
}

pub(crate) fn is_same(one: Entry, other: Entry) -> bool {
    one == other || (one.is_folder() && other.is_folder())
}

impl Worktree {
    /// `present` without the change from `before` to `after`, or `None` if the two cannot be told
    /// apart. A merged text is added to the blobs.
    pub(crate) fn take_back(
        &self,
        path: &BStr,
        (before, after): (Entry, Entry),
        present: Entry,
    ) -> Result<Option<Entry>> {
        if is_same(present, after) {
            return Ok(Some(before));
        } else if is_same(present, before) {
            return Ok(Some(present));
        }
        let (Entry::File(old, old_mode), Entry::File(new, new_mode), Entry::File(now, mode)) =
            (before, after, present)
        else {
            return Ok(None);
        };
        let mode = if mode == new_mode { old_mode } else { mode };
        if now == new || now == old || old == new {
            return Ok(Some(Entry::File(if now == new { old } else { now }, mode)));
        }
        let text = |entry: Entry| {
            Ok::<_, crate::Error>(
                self.bytes(path, entry)?
                    .filter(|it| !is_binary(it) && it.len() <= LARGEST_COMPARED as usize),
            )
        };
        let (Some(base), Some(ours), Some(theirs)) = (text(after)?, text(present)?, text(before)?)
        else {
            return Ok(None);
        };
        let Some(merged) = merge(&base, &ours, &theirs) else { return Ok(None) };
        let Some(content) = Content::of(&merged, self.hash_at(path)) else { return Ok(None) };
        self.keep(content, &merged, Some(now))?;
        Ok(Some(Entry::File(content, mode)))
    }
}

/// A span of the base's lines, and the lines that take its place.
type Hunk = (std::ops::Range<usize>, Vec<u8>);

fn hunks(base: &[u8], changed: &[u8]) -> Vec<Hunk> {
    let patch = diffy::DiffOptions::new().set_context_len(0).create_patch_bytes(base, changed);
    let hunk = |hunk: &diffy::Hunk<'_, [u8]>| {
        let range = hunk.old_range();
        // A patch counts from 1, and names the line before an insertion.
        let start = range.start() - usize::from(!range.is_empty());
        let added = hunk.lines().iter().filter_map(|line| {
            if let diffy::Line::Insert(text) = line { Some(*text) } else { None }
        });
        (start..start + range.len(), added.flatten().copied().collect())
    };
    patch.hunks().iter().map(hunk).collect()
}

/// Both sides' changes, unless they are to the same lines. Git would also refuse changes to lines
/// that only touch, which is what two people who append to one file make.
fn merge(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    let lines = Vec::from_iter(base.split_inclusive(|byte| *byte == b'\n'));
    let mut all = [hunks(base, ours), hunks(base, theirs)].concat();
    all.sort_by_key(|(span, _)| (span.start, span.end));
    all.dedup();
    let (mut merged, mut done) = (Vec::<&[u8]>::new(), 0);
    for (span, added) in &all {
        merged.extend(lines.get(done..span.start)?);
        merged.extend((!added.is_empty()).then_some(added.as_slice()));
        done = span.end;
    }
    merged.extend(lines.get(done..)?);
    let (_, whole) = merged.split_last().unwrap_or((&&b""[..], &[]));
    // A last line without its end would run into one that was put after it.
    whole.iter().all(|line| line.ends_with(b"\n")).then(|| merged.concat())
}

#[cfg(test)]
mod tests {
    fn merge(base: &str, ours: &str, theirs: &str) -> Option<String> {
        super::merge(base.as_bytes(), ours.as_bytes(), theirs.as_bytes())
            .map(|it| String::from_utf8(it).unwrap())
    }

    #[test]
    fn changes_to_neighbouring_lines_merge_and_those_to_one_line_do_not() {
        assert_eq!(merge("a\nagent\n", "a\nagent\nuser\n", "a\n").unwrap(), "a\nuser\n");
        assert_eq!(merge("a\nb\n", "user\na\nb\n", "x\nb\n").unwrap(), "user\nx\nb\n");
        assert_eq!(merge("a\nb\nc\n", "a\nB\nc\n", "A\nb\nc\n").unwrap(), "A\nB\nc\n");
        assert_eq!(merge("a\nb\n", "a\nuser\n", "a\nold\n"), None);
        assert_eq!(merge("a\nb\nc\n", "a\nb\nuser\nc\n", "a\n"), None);
        assert_eq!(merge("a\nb\n", "a\nb\nuser\n", "a\nb"), None);
    }
}
