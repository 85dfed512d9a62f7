//! Whether someone's lines survive a change: in the same file, or in another that the run has written.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};

use bstr::{BStr, BString, ByteSlice};

use crate::author::{Author, RunId};
use crate::lines::{Key, Lines, likeness, words};
use crate::owners::{Owner, Owners};
use crate::{Result, Worktree};

/// Moved lines are looked for in this many files.
const MOST_DESTINATIONS: usize = 40;
/// Beyond this many pairs, lines are not compared one by one.
const MOST_PAIRS: usize = 200_000;

/// One file going from one version to another.
pub(crate) struct Replacement<'a> {
    pub(crate) before: &'a Lines,
    pub(crate) after: &'a Lines,
    pub(crate) committed: &'a Lines,
    pub(crate) owners: &'a Owners,
    /// Only the very same lines count as surviving, and any one that does not is a loss.
    pub(crate) is_strict: bool,
}

impl Replacement<'_> {
    /// The owner of work that does not survive. `is_kept` says that a line is safe somewhere else.
    ///
    /// A line survives in an edited form, or if its telling words do, as after a formatter. Work is
    /// lost if most of what one owner wrote at one go does neither.
    pub(crate) fn victim(
        &self,
        actor: RunId,
        is_kept: &dyn Fn(Key, &[u8]) -> bool,
    ) -> Option<Author> {
        let Self { before, after, committed, owners, .. } = self;
        let is_others = |owner: &Owner| ![Author::Run(actor), Author::Unknown].contains(&owner.0);
        let others = before.beyond(committed).map(|(key, text)| (key, text, owners.of_line(key)));
        let others = Vec::from_iter(others.filter(|(.., owner)| is_others(owner)));
        let gone = others.iter().filter(|(key, text, _)| !after.has(*key) && !is_kept(*key, text));
        let gone: HashSet<_> = gone.map(|(key, ..)| *key).collect();
        let (is_gone, gone) = (|key| gone.contains(&key), gone.len());
        if gone == 0 || self.is_strict || after.all.is_empty() {
            // A file that was moved may have been edited on its way.
            let is_lost = gone > 0 && (self.is_strict || 2 * gone > others.len());
            return others
                .iter()
                .filter(|(key, ..)| is_lost && is_gone(*key))
                .map(|it| it.2.0)
                .max();
        }
        // Going back to an older line is no successor to a newer one.
        let (mut written, mut older) = (Vec::new(), Vec::new());
        for (key, text) in after.beyond(before) {
            let is_older = committed.has(key) || owners.is_listed(key);
            if is_older { &mut older } else { &mut written }.push(HashSet::from_iter(words(text)));
        }
        let (present, common) = (after.words(), committed.words());
        let mut batches: BTreeMap<Owner, (usize, usize)> = BTreeMap::new();
        for (key, text, owner) in others {
            let own = HashSet::from_iter(words(text));
            let telling = Vec::from_iter(own.iter().filter(|word| !common.contains(*word)));
            let nearest = |lines: &[HashSet<_>]| {
                let lines =
                    lines.iter().take_while(|_| is_gone(key) && gone * lines.len() <= MOST_PAIRS);
                lines.filter_map(|line| likeness(&own, line)).max()
            };
            let missing = match (nearest(&written), nearest(&older)) {
                (successor, forerunner) if forerunner > successor => telling.len().max(1),
                (successor, _) if successor.is_some() || !is_gone(key) => 0,
                _ if telling.is_empty() => usize::from(written.is_empty()),
                _ => telling.iter().filter(|word| !present.contains(**word)).count(),
            };
            let (lost, all) = batches.entry(owner).or_default();
            (*lost, *all) = (*lost + missing, *all + telling.len().max(1));
        }
        // Writing a file anew is the usual way to edit one that was never committed.
        let sixths = if committed.all.is_empty() { 4 } else { 3 };
        batches
            .into_iter()
            .filter(|(_, (lost, all))| 6 * lost > sixths * all)
            .map(|(owner, _)| owner.0)
            .max()
    }
}

/// The lines that a run has added to files in its present turn, and so may have moved there.
#[derive(Default)]
pub(crate) struct Destinations {
    files: Vec<(BString, Lines)>,
    compared: Cell<usize>,
}

impl Destinations {
    /// Whether a file that `counts` has the line, as it was or edited.
    pub(crate) fn keep(&self, key: Key, text: &[u8], counts: impl Fn(&BStr) -> bool) -> bool {
        let mut files =
            self.files.iter().filter(|(path, _)| counts(path.as_bstr())).map(|(_, lines)| lines);
        let own = HashSet::from_iter(words(text));
        let is_alike = |line: &Vec<u8>| likeness(&own, &words(line).collect()).is_some();
        let has_time =
            |_: &&Vec<u8>| self.compared.replace(self.compared.get() + 1) < MOST_PAIRS / 4;
        files.clone().any(|lines| lines.has(key))
            || (own.len() > 2
                && files.any(|lines| lines.all.values().take_while(has_time).any(is_alike)))
    }

    /// Whether a file that `counts` is this one in another language, as `a.ts` is for `a.js`.
    pub(crate) fn translate(
        &self,
        path: &BStr,
        lines: &Lines,
        counts: impl Fn(&BStr) -> bool,
    ) -> bool {
        let stem = |path: &BStr| path.rsplit_once_str(".").map(|(stem, _)| stem.to_vec());
        let own = lines.words();
        self.files.iter().any(|(other, lines)| {
            counts(other.as_bstr())
                && stem(path).is_some_and(|it| Some(it) == stem(other.as_bstr()))
                && 3 * own.intersection(&lines.words()).count() > 2 * own.len()
        })
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &(BString, Lines)> {
        self.files.iter()
    }
}

impl Worktree {
    pub(crate) fn destinations(&self, run: RunId) -> Result<Destinations> {
        let since = self.run_with_id(run)?.map_or(i64::MAX, |run| run.turn.max(run.began));
        let mut files = BTreeMap::new();
        for it in self.changes_after(since)?.into_iter().filter(|it| it.author == Author::Run(run))
        {
            let (position, _, after) =
                files.entry(it.path).or_insert((it.position, it.before, it.after));
            (*position, *after) = (it.position, it.after);
        }
        let mut files =
            Vec::from_iter(files.into_iter().filter(|(_, (.., after))| after.content().is_some()));
        files.sort_by_key(|(_, (position, ..))| -position);
        let mut found = Destinations::default();
        for (path, (_, before, _)) in files.into_iter().take(MOST_DESTINATIONS) {
            self.in_time()?;
            let (before, mut added) = (
                self.lines(path.as_bstr(), before)?,
                self.lines(path.as_bstr(), self.entry_at(path.as_bstr())?.entry)?,
            );
            added.all.retain(|key, _| !before.has(*key));
            found.files.push((path, added));
        }
        Ok(found)
    }
}
