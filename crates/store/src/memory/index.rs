//! The one way in and out of the memories' tables.

use foldhash::HashMap;
use rusqlite::Connection;
use sakshi_recall::index::{IndexEntries, KeyKind, PostingChange};
use sakshi_recall::{Memory, MemoryRow, Scope};

use super::{keys, merging, postings, readings, view};
use crate::Result;
use crate::asks::proposals;
use crate::sql::Sql;
use crate::team::random_id;

/// Writes memories with their keys and postings.
pub(super) struct Indexer<'a> {
    db: &'a Connection,
    /// Postings wait for the end of the batch, so that an import writes each term once.
    pending: HashMap<(String, Scope), Vec<PostingChange>>,
    /// The memory that was last appended to each scope.
    last: HashMap<Scope, (MemoryRow, Memory)>,
}

impl<'a> Indexer<'a> {
    /// Runs `work`, and then writes the postings that it has changed.
    pub(super) fn batch<T>(
        db: &'a Connection,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut indexer = Self { db, pending: HashMap::default(), last: HashMap::default() };
        let result = work(&mut indexer)?;
        let mut pending: Vec<_> = indexer.pending.into_iter().collect();
        pending.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for ((term, _), mut changes) in pending {
            postings::apply(db, &term, &mut changes)?;
        }
        Ok(result)
    }

    /// Stores a new memory after the last of its scope, with a generated id if it has none.
    pub(super) fn append(&mut self, scope: Scope, mut memory: Memory) -> Result<&Memory> {
        if memory.id.is_empty() {
            memory.id = Memory::id_from(random_id());
        }
        let latest = "place BETWEEN ? AND ? ORDER BY place DESC LIMIT 1";
        let last = match self.last.remove(&scope) {
            Some(last) => Some(last),
            None => view::select(self.db, latest, scope.places().into_inner())?.pop(),
        };
        let place = scope.place_after(last.as_ref(), &memory);
        self.replace(place, None, Some(&memory))?;
        Ok(&self.last.entry(scope).or_insert((place, memory)).1)
    }

    /// Every write and every removal of a memory comes through here.
    pub(super) fn replace(
        &mut self,
        place: MemoryRow,
        before: Option<&Memory>,
        after: Option<&Memory>,
    ) -> Result<()> {
        let db = self.db;
        let [old, new] =
            [before, after].map(|it| it.map(|it| IndexEntries::of(place, it)).unwrap_or_default());
        let has_cues = new.keys.iter().any(|key| key.kind == KeyKind::Cue);
        match after {
            Some(memory) => readings::save(db, place, memory, has_cues)?,
            None => db.run("DELETE FROM memories WHERE place = ?", [place.0])?,
        }
        if let Some(memory) = after.or(before) {
            merging::note_change(self.db, place.scope(), &memory.id)?;
        }
        if let (Some(Memory { private: false, .. }), Some(Memory { private: true, id, .. })) =
            (before, after)
        {
            merging::withdraw(self.db, place.scope(), id)?;
        }
        if before.is_some_and(|before| after.is_none_or(|after| after.text != before.text)) {
            db.run("DELETE FROM vectors WHERE place = ?", [place.0])?;
        }
        match (before, after) {
            (Some(gone), None) => {
                proposals::erase(db, place.scope(), &gone.id)?;
                keys::delete_cues(db, place)?;
            }
            (Some(was), Some(is))
                if !was.confirmed
                    && (is.confirmed || is.text != was.text || is.superseded_by.is_some()) =>
            {
                proposals::withdraw(db, place.scope(), &was.id)?;
            }
            _ => {}
        }
        for key in old.keys.difference(&new.keys) {
            keys::delete(self.db, key, place)?;
        }
        for key in new.keys.difference(&old.keys) {
            keys::insert(self.db, key, place)?;
        }
        let mut change = |term, posting| {
            self.pending.entry((term, place.scope())).or_default().push((place, posting));
        };
        for term in old.terms.keys().filter(|term| !new.terms.contains_key(*term)) {
            change(term.clone(), None);
        }
        for (term, posting) in new.terms {
            if old.terms.get(&term) != Some(&posting) {
                change(term, Some(posting));
            }
        }
        Ok(())
    }
}

/// Changes one memory, as a batch of its own.
pub(super) fn update(
    db: &Connection,
    place: MemoryRow,
    before: &Memory,
    after: &Memory,
) -> Result<()> {
    Indexer::batch(db, |indexer| indexer.replace(place, Some(before), Some(after)))
}

/// Indexes memories whose rows were put in as they are.
pub(crate) fn index_all(db: &Connection) -> Result<()> {
    let all = view::select(db, "true", [])?;
    Indexer::batch(db, |indexer| {
        all.iter().try_for_each(|(place, memory)| indexer.replace(*place, None, Some(memory)))
    })
}
