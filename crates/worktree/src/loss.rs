//! Whether a change has removed uncommitted work that was someone else's.

use std::collections::{BTreeMap, HashSet};

use bstr::{BStr, ByteSlice};
use gix_hash::ObjectId;
use jiff::Timestamp;
use sakshi_model::event::tree::{Loss, LostBy};

use crate::calls::OpenCall;
use crate::database::to_json;
use crate::entry::{Content, Entry};
use crate::git::Stashed;
use crate::journal::{Author, Change, RunId};
use crate::lines::{Key, Lines, are_alike, words};
use crate::owners::{Owner, Owners};
use crate::place::shown;
use crate::recording::DroppedStash;
use crate::{Result, Worktree};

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
    pub(crate) fn victim(&self, actor: RunId, is_kept: &dyn Fn(Key) -> bool) -> Option<Author> {
        let Self { before, after, committed, owners, .. } = self;
        let is_others = |owner: &Owner| ![Author::Run(actor), Author::Unknown].contains(&owner.0);
        let others = before.beyond(committed).map(|(key, text)| (key, text, owners.of_line(key)));
        let others = Vec::from_iter(others.filter(|(.., owner)| is_others(owner)));
        let is_gone = |key: Key| !after.has(key) && !is_kept(key);
        let gone = others.iter().filter(|(key, ..)| is_gone(*key)).count();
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
            let is_like = |lines: &[HashSet<_>]| {
                gone * lines.len() <= MOST_PAIRS && lines.iter().any(|line| are_alike(&own, line))
            };
            let missing = match is_gone(key) && !is_like(&written) {
                true if is_like(&older) => telling.len().max(1),
                true if telling.is_empty() => usize::from(written.is_empty()),
                true => telling.iter().filter(|word| !present.contains(**word)).count(),
                false => 0,
            };
            let (lost, all) = batches.entry(owner).or_default();
            (*lost, *all) = (*lost + missing, *all + telling.len().max(1));
        }
        // Writing a file anew is the usual way to edit one that was never committed.
        let thirds = if committed.all.is_empty() { 4 } else { 3 };
        batches
            .into_iter()
            .filter(|(_, (lost, all))| 6 * lost > thirds * all)
            .map(|(owner, _)| owner.0)
            .max()
    }
}

/// A loss, with what is needed to take it back.
struct Found {
    loss: Loss,
    path: bstr::BString,
    before: Entry,
    after: Entry,
}

impl Worktree {
    /// Whether the file may be anybody's work at all.
    pub(crate) fn is_work(path: &[u8], committed: Option<ObjectId>) -> bool {
        let path = path.to_str_lossy();
        let is_lock = path.ends_with(".lock")
            || sakshi_text::path::file_name(&path).contains("-lock.")
            || path.ends_with("go.sum");
        !is_lock && (committed.is_some() || !sakshi_hazards::is_generated(&path))
    }

    pub(crate) fn find_losses(
        &mut self,
        call: &OpenCall,
        changes: &[Change],
        dropped: &[DroppedStash],
        now: Timestamp,
    ) -> Result<()> {
        let mut found = Vec::new();
        let (arrived, keepers) =
            (std::cell::OnceCell::new(), std::cell::RefCell::new(BTreeMap::new()));
        for change in changes.iter().filter(|it| {
            !it.was_clean && it.before.content().is_some() && it.before.id() != it.after.id()
        }) {
            self.in_time()?;
            let (path, owners) = (change.path.as_bstr(), self.owners(&change.path)?);
            let is_moved = || changes.iter().any(|other| other.after.id() == change.before.id());
            if owners.are_only(Author::Run(call.run))
                || !Self::is_work(path, change.committed)
                || is_moved()
            {
                continue;
            }
            // The versions that Git keeps are read only once something seems to be lost.
            let versions = || {
                let Some(repository) = self.repository_of(path) else { return Vec::new() };
                let mut keepers = keepers.borrow_mut();
                let commits =
                    keepers.entry(repository.top.clone()).or_insert_with(|| repository.keepers());
                let blobs: HashSet<_> =
                    commits.iter().filter_map(|it| repository.in_commit(Some(*it), path)).collect();
                Vec::from_iter(blobs.into_iter().filter(|id| Some(*id) != change.committed))
            };
            if let Some((victim, how, lines)) =
                self.judge_change(change, &owners, call.run, &versions, &|| {
                    arrived.get_or_init(|| self.arrived(changes))
                })?
            {
                let is_overlapping = change.author == Author::Unknown;
                // The other agent may have taken back its own work.
                if !is_overlapping || victim == Author::Person {
                    let is_targeted = change.after.content().is_some()
                        && call.targeted.iter().any(|it| *it == path);
                    let loss = Loss {
                        is_targeted,
                        is_overlapping,
                        lines,
                        ..self.loss(path, change.before, victim, how)?
                    };
                    found.push(Found {
                        loss,
                        path: path.into(),
                        before: change.before,
                        after: change.after,
                    });
                }
            }
        }
        for stash in dropped {
            found.extend(self.lost_with_stash(stash, call.run)?);
        }
        for Found { mut loss, path, before, after } in found {
            let position = self.next_position(now);
            loss.id = position.cast_unsigned();
            let row = (position, call.run, path.as_slice(), before, after, to_json(&loss)?);
            self.run(
                "INSERT INTO losses SELECT ?1, turn, id, ?3, ?4, ?5, ?6, 0 FROM runs WHERE id = ?2",
                row,
            )?;
        }
        Ok(())
    }

    fn judge_change<'a>(
        &self,
        change: &Change,
        owners: &Owners,
        actor: RunId,
        versions: &dyn Fn() -> Vec<ObjectId>,
        arrived: &dyn Fn() -> &'a HashSet<Key>,
    ) -> Result<Option<(Author, LostBy, usize)>> {
        let path = change.path.as_bstr();
        let (before, after) = (&self.lines(path, change.before)?, &self.lines(path, change.after)?);
        let committed = &self.lines_in_git(path, change.committed);
        let is_deleted = change.after.content().is_none();
        let is_reverted = !is_deleted && self.is_blob(path, change.after, change.committed)?;
        // A database or a picture changes whole, also when nothing of it is lost.
        if before.is_binary
            && !is_deleted
            && !is_reverted
            && !after.all.is_empty()
            && change.committed.is_none()
        {
            return Ok(None);
        }
        let is_strict = is_reverted || (crate::scan::is_settings(path) && !is_deleted);
        let replacement = Replacement { before, after, committed, owners, is_strict };
        // Lines that someone only took out or put in order leave no line of their own.
        let has_no_lines =
            before.beyond(committed).all(|(key, _)| owners.of_line(key).0 == Author::Run(actor));
        let editor = owners
            .editors
            .iter()
            .copied()
            .filter(|it| ![Author::Run(actor), Author::Unknown].contains(it))
            .max();
        let editor = editor.filter(|_| {
            has_no_lines && (is_reverted || (is_deleted && change.committed.is_some()))
        });
        if editor.is_none() && replacement.victim(actor, &|_| false).is_none() {
            return Ok(None);
        }
        let versions = versions();
        if versions.iter().any(|id| self.is_blob(path, change.before, Some(*id)).unwrap_or(false)) {
            return Ok(None);
        }
        let versions =
            Vec::from_iter(versions.into_iter().map(|id| self.lines_in_git(path, Some(id))));
        let is_kept = |key| versions.iter().any(|lines| lines.has(key)) || arrived().contains(&key);
        let how = match () {
            () if is_deleted => LostBy::Deletion,
            () if is_reverted => LostBy::Reversion,
            () if change.committed.is_none() && !change.is_ignored => LostBy::Rewriting,
            () => LostBy::Overwriting,
        };
        let gone = before
            .beyond(after)
            .filter(|(key, _)| owners.of_line(*key).0 != Author::Run(actor))
            .count();
        let lines = gone.saturating_sub(after.beyond(before).count());
        Ok(editor
            .or_else(|| replacement.victim(actor, &is_kept))
            .map(|victim| (victim, how, lines)))
    }

    /// The lines that the changes have added, in any file.
    fn arrived(&self, changes: &[Change]) -> HashSet<Key> {
        let mut keys = HashSet::new();
        for it in changes
            .iter()
            .filter(|it| it.after.content().is_some())
            .take_while(|_| self.in_time().is_ok())
        {
            let [before, after] = [it.before, it.after]
                .map(|entry| self.lines(it.path.as_bstr(), entry).unwrap_or_default());
            keys.extend(after.beyond(&before).map(|(key, _)| key));
        }
        keys
    }

    fn loss(&self, path: &BStr, before: Entry, victim: Author, how: LostBy) -> Result<Loss> {
        let agent = if let Author::Run(id) = victim { self.run_with_id(id)? } else { None };
        Ok(Loss {
            id: 0,
            path: shown(path),
            how,
            agent: agent.filter(|run| run.is_at_work(self.state.position)).map(|run| run.name),
            lines: 0,
            is_targeted: false,
            is_overlapping: false,
            is_unsaved: self.bytes(path, before)?.is_none(),
        })
    }

    /// The owner of work that only this stash holds of a file.
    pub(crate) fn only_in_stash(
        &self,
        file: &Stashed,
        maker: Author,
        actor: RunId,
        others: &[ObjectId],
    ) -> Result<Option<Author>> {
        let path = file.path.as_bstr();
        let present = self.entry_at(path)?.entry;
        if present.id() == Some(file.id) || !Self::is_work(path, file.committed) {
            return Ok(None);
        }
        let owners =
            &if maker == Author::Run(actor) { self.owners(path)? } else { Owners::of(maker) };
        let (before, committed) =
            (&self.lines_in_git(path, Some(file.id)), &self.lines_in_git(path, file.committed));
        // Git keeps the stash after a conflict, since the work is not yet back.
        let after =
            &Some(self.lines(path, present)?).filter(|it| !it.has_conflict).unwrap_or_default();
        let in_other = |commit: &ObjectId| self.repository_of(path)?.in_commit(Some(*commit), path);
        let versions = Vec::from_iter(
            HashSet::<_>::from_iter(others.iter().filter_map(in_other))
                .into_iter()
                .map(|id| self.lines_in_git(path, Some(id))),
        );
        let replacement = Replacement { before, after, committed, owners, is_strict: false };
        Ok(replacement.victim(actor, &|key| versions.iter().any(|lines| lines.has(key))))
    }

    fn lost_with_stash(&self, stash: &DroppedStash, actor: RunId) -> Result<Vec<Found>> {
        let Some(repository) = self.repository_of(stash.top.as_bstr()) else {
            return Ok(Vec::new());
        };
        let (keepers, mut found) = (repository.keepers(), Vec::new());
        for file in repository.stashed(stash.id) {
            self.in_time()?;
            let Some(victim) = self.only_in_stash(&file, stash.maker, actor, &keepers)? else {
                continue;
            };
            // Git's copies have no name any more, and go with the next `git gc`.
            let save = |id: Option<ObjectId>| -> Result<Entry> {
                let Some((id, bytes)) = id.and_then(|id| Some((id, repository.blob(id)?))) else {
                    return Ok(Entry::Absent);
                };
                let content = Content { id, size: bytes.len() as u32 };
                self.keep(content, &bytes, None)?;
                Ok(match file.mode {
                    mode if mode.is_link() => Entry::Link(content),
                    mode => Entry::File(content, if mode.is_executable() { 0o755 } else { 0o644 }),
                })
            };
            let (before, after) = (save(Some(file.id))?, save(file.committed)?);
            let loss = self.loss(file.path.as_bstr(), before, victim, LostBy::DroppedStash)?;
            found.push(Found { loss, path: file.path, before, after });
        }
        Ok(found)
    }
}
