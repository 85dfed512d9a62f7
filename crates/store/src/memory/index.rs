//! The one way in and out of the memories' tables.

use foldhash::HashMap;
use rusqlite::{Connection, params};
use sakshi_recall::index::{IndexEntries, PostingChange};
use sakshi_recall::{Memory, Place, Scope};

use super::{keys, merging, postings};
use crate::json::Json;

/// Writes memories with all that leads to them. Postings wait for [`Self::finish`], so that an
/// import writes each term once.
pub(super) struct Indexer<'a> {
    connection: &'a Connection,
    pending: HashMap<(String, Scope), Vec<PostingChange>>,
}

impl<'a> Indexer<'a> {
    pub(super) fn new(connection: &'a Connection) -> Self {
        Self { connection, pending: HashMap::default() }
    }

    /// Every write and every removal of a memory comes through here.
    pub(super) fn replace(
        &mut self,
        place: Place,
        before: Option<&Memory>,
        after: Option<&Memory>,
    ) -> rusqlite::Result<()> {
        let run = |sql| self.connection.prepare_cached(sql);
        match after {
            Some(memory) => run("INSERT OR REPLACE INTO memories VALUES (?, ?)")?
                .execute(params![place.0, Json(memory)])?,
            None => run("DELETE FROM memories WHERE place = ?")?.execute([place.0])?,
        };
        if let Some(memory) = after.or(before) {
            merging::note_change(self.connection, place.scope(), &memory.id)?;
        }
        if let (Some(Memory { private: false, .. }), Some(Memory { private: true, id, .. })) =
            (before, after)
        {
            merging::withdraw(self.connection, place.scope(), id)?;
        }
        if before.is_some_and(|before| after.is_none_or(|after| after.text != before.text)) {
            run("DELETE FROM vectors WHERE place = ?")?.execute([place.0])?;
        }
        let [old, new] =
            [before, after].map(|it| it.map(|it| IndexEntries::of(place, it)).unwrap_or_default());
        for key in old.keys.difference(&new.keys) {
            keys::delete(self.connection, key, place)?;
        }
        for key in new.keys.difference(&old.keys) {
            keys::insert(self.connection, key, place)?;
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

    pub(super) fn finish(self) -> rusqlite::Result<()> {
        let mut pending: Vec<_> = self.pending.into_iter().collect();
        pending.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        pending.into_iter().try_for_each(|((term, _), mut changes)| {
            postings::apply(self.connection, &term, &mut changes)
        })
    }
}

/// Indexes memories whose rows were put in as they are.
pub(crate) fn index_all(connection: &Connection) -> rusqlite::Result<()> {
    let mut select = connection.prepare("SELECT place, memory FROM memories")?;
    let all: Vec<_> = select.query_map([], super::view::read)?.collect::<Result<_, _>>()?;
    let mut indexer = Indexer::new(connection);
    all.iter().try_for_each(|(place, memory)| indexer.replace(*place, None, Some(memory)))?;
    indexer.finish()
}
