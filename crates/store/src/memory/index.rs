//! The one way in and out of the memories' tables.

use std::collections::BTreeSet;

use foldhash::HashMap;
use rusqlite::{Connection, params};

use super::keys::{self, Key};
use super::place::{Place, Scope};
use super::postings::{self, Change, Posting};
use super::reading::Reading;
use super::{Memory, dates, merging, words};
use crate::json::Json;

/// Writes memories with all that leads to them. Postings wait for [`Self::finish`], so that an
/// import writes each term once.
pub(super) struct Indexer<'a> {
    connection: &'a Connection,
    pending: HashMap<(String, Scope), Vec<Change>>,
}

/// What leads to a memory. It is worked out again for removal, so a change to how keys or terms are
/// made needs a migration that indexes afresh.
#[derive(Default)]
struct Entries {
    keys: BTreeSet<Key>,
    terms: HashMap<String, Posting>,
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
            [before, after].map(|it| it.map(|it| Entries::of(place, it)).unwrap_or_default());
        for key in old.keys.difference(&new.keys) {
            key.delete(self.connection, place)?;
        }
        for key in new.keys.difference(&old.keys) {
            key.insert(self.connection, place)?;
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

impl Entries {
    fn of(place: Place, memory: &Memory) -> Self {
        let reading = Reading::of(&memory.text);
        let keys = keys::of(memory, &reading).into_iter().collect();
        let in_recall = memory.superseded_by.is_none();
        let terms = if in_recall { terms(place, memory, &reading) } else { HashMap::default() };
        Self { keys, terms }
    }
}

fn terms(place: Place, memory: &Memory, reading: &Reading) -> HashMap<String, Posting> {
    let blank = Posting { place, count: 0, in_subject: false, length: 0 };
    let mut terms = HashMap::<String, Posting>::default();
    let mut length = 0_u8;
    words::each_term(&reading.searchable(), |term, role| {
        let posting = terms.entry(term.to_owned()).or_insert(blank);
        posting.count = (posting.count + 1).min(127);
        length = length.saturating_add(u8::from(role.takes_room()));
    });
    let mut add = |term: &str, in_subject| {
        let posting = terms.entry(term.to_owned()).or_insert(Posting { count: 1, ..blank });
        posting.in_subject |= in_subject;
    };
    let labels = memory.heading.iter().chain(&memory.tags).map(String::as_str);
    for subject in labels.chain(reading.subject()) {
        words::each_term(subject, |term, _| add(term, true));
    }
    // A conversion keeps the meaning, so the old wording still finds it. A correction does not.
    // A teammate's rival text has not been corrected by anyone.
    let converted = memory.history.iter().filter(|earlier| {
        earlier.is_rival
            || earlier.conversion.is_some()
            || Reading::of(&earlier.text).version() < reading.version()
    });
    let converted = converted.map(|earlier| &earlier.text);
    let edges = memory.connected.iter().flat_map(|it| [&it.subject, &it.object]);
    for text in converted.chain(edges.filter(|end| **end != memory.id)) {
        words::each_term(text, |term, _| add(term, false));
    }
    if memory.kind != "episode" {
        words::each_term(&memory.kind, |term, _| add(term, false));
    }
    add(&dates::term(dates::day_of(memory.at)), false);
    add(postings::EVERY_MEMORY, false);
    terms.values_mut().for_each(|posting| posting.length = length);
    terms
}
