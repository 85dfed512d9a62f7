//! One parcel, one replica and one memory, brought to agree.

use jiff::Timestamp;
use rusqlite::Connection;

use super::{Merged, Parcel, exact};
use crate::StoreError;
use crate::memory::keeping::{Keeper, complete};
use crate::memory::keys::{self, Key, Kind};
use crate::memory::place::{Place, Scope};
use crate::memory::replica::{Hand, LARGEST_BODY, LONGEST_TEXT, Replica};
use crate::memory::{Author, FORGOTTEN_HEIR, Memories, Memory, model};
use crate::team::books::{self, Book};

pub(super) struct Merge<'a> {
    pub(super) connection: &'a Connection,
    pub(super) scope: Scope,
    pub(super) here: Memories<'a>,
    pub(super) keeper: Keeper<'a>,
    pub(super) hand: Hand<'a>,
    pub(super) now: Timestamp,
    pub(super) merged: Merged,
}

impl Merge<'_> {
    pub(super) fn take(&mut self, Parcel { id, body }: &Parcel) -> Result<(), StoreError> {
        let stored = books::get(self.connection, Book::Replicas, self.scope.0, id)?;
        let is_unsent =
            books::get(self.connection, Book::UnsentMemories, self.scope.0, id)?.is_some();
        if !is_unsent && stored.as_ref() == Some(body) {
            return Ok(());
        }
        let theirs = Replica::read(body).filter(|it| self.is_keepable(id, it));
        self.merged.unreadable += u64::from(theirs.is_none() && !body.is_empty());
        let known: Option<Replica> = stored.as_deref().and_then(|it| serde_json::from_str(it).ok());
        let local = self.here.locate(id)?;
        if known.is_none() && self.stays_apart(id, local.as_ref(), theirs.as_ref())? {
            return Ok(books::remove(self.connection, Book::UnsentMemories, self.scope.0, id)?);
        }
        // The team hears that it is withdrawn, and nothing that it says changes the memory.
        let is_private = local.as_ref().is_some_and(|(_, memory)| memory.private);
        let ours = match (&local, known) {
            (_, Some(known)) if is_private => known,
            (Some((_, memory)), known) if (is_unsent || known.is_none()) && fits(memory) => {
                known.unwrap_or_default().absorb(memory, &self.hand)
            }
            (_, known) => known.unwrap_or_default(),
        };
        let joined = ours.clone().join(theirs.clone().unwrap_or_default());
        let json =
            serde_json::to_string(&joined).map_err(|it| StoreError::Other(it.to_string()))?;
        if !is_private {
            self.apply(id, local, &ours, &joined)?;
        }
        if stored.as_ref() != Some(&json) {
            books::set(self.connection, Book::Replicas, self.scope.0, id, &json)?;
        }
        if theirs.as_ref() == Some(&joined) || json.len() > LARGEST_BODY {
            books::remove(self.connection, Book::UnsentMemories, self.scope.0, id)?;
        } else {
            books::set(self.connection, Book::UnsentMemories, self.scope.0, id, exact(&json))?;
            self.merged.outgoing.push(Parcel { id: id.clone(), body: json });
        }
        self.mend_succession(id)
    }

    fn is_keepable(&self, id: &str, replica: &Replica) -> bool {
        let memory = match replica.is_forgotten() {
            true => {
                Some(Memory { id: id.to_owned(), ..Memory::new("-", Author::Teammate, self.now) })
            }
            false => Memory::of_replica(id, replica, self.now),
        };
        !id.is_empty() && memory.is_some_and(|mut memory| memory.prepare().is_ok())
    }

    /// Whether a memory that has no replica here is to get none.
    fn stays_apart(
        &mut self,
        id: &str,
        local: Option<&(Place, Memory)>,
        theirs: Option<&Replica>,
    ) -> Result<bool, StoreError> {
        match (local, theirs) {
            (Some((_, memory)), _) if memory.private || !fits(memory) => Ok(true),
            (Some((place, memory)), None) => self.yield_to_twin(*place, memory),
            (Some(_), Some(_)) => Ok(false),
            // It was forgotten here before the project was shared.
            (None, Some(theirs)) => Ok(theirs.life == 0 && self.here.was_forgotten(&[id])?),
            (None, None) => Ok(true),
        }
    }

    /// Everyone imports the same file, and each import makes ids of its own.
    fn yield_to_twin(&mut self, place: Place, memory: &Memory) -> Result<bool, StoreError> {
        let is_bare = memory.author == Author::Imported
            && model::is_generated(&memory.id)
            && (memory.history.is_empty() && memory.connected.is_empty())
            && memory.superseded_by.is_none()
            && self.here.find((Kind::Node, &memory.id), 1)?.is_empty();
        let twins = match is_bare {
            true => self.here.under((Kind::Text, &keys::digest(&memory.text)))?,
            false => Vec::new(),
        };
        let is_theirs = |it: &Memory| it.author == Author::Teammate && it.heading == memory.heading;
        let Some((at, twin)) = twins.into_iter().find(|(_, it)| is_theirs(it)) else {
            return Ok(false);
        };
        let mut adopted = Memory { author: Author::Imported, ..twin.clone() };
        adopted.confirmed |= memory.confirmed;
        adopted.tags = model::distinct(twin.tags.iter().chain(&memory.tags).cloned());
        self.keeper.indexer.replace(at, Some(&twin), Some(&adopted))?;
        self.keeper.indexer.replace(place, Some(memory), None)?;
        Ok(true)
    }

    fn apply(
        &mut self,
        id: &str,
        mut local: Option<(Place, Memory)>,
        ours: &Replica,
        joined: &Replica,
    ) -> Result<(), StoreError> {
        let mut has_changed = false;
        if let Some((place, memory)) = local.take_if(|_| joined.life > ours.life) {
            self.here.erase(&mut self.keeper.indexer, place, &memory)?;
            let since = books::json(self.connection, Book::Traces, 0, "")?.unwrap_or(self.now);
            books::set_json(self.connection, Book::Traces, 0, "", &since)?;
            has_changed = true;
        }
        match local {
            _ if joined.is_forgotten() => {
                for mark in
                    joined.marks.iter().take_while(|it| it.len() == 16).chain([&keys::digest(id)])
                {
                    Key::new(Kind::Forgotten, mark)
                        .insert(self.connection, keys::nowhere(self.scope))?;
                }
            }
            Some((place, before)) => {
                let mut after = before.clone();
                after.follow(ours, joined, self.now);
                if after != before {
                    after.prepare()?;
                    self.keeper.indexer.replace(place, Some(&before), Some(&after))?;
                    has_changed = true;
                }
            }
            None => {
                if let Some(mut memory) = Memory::of_replica(id, joined, self.now) {
                    let affect = memory.affect;
                    complete(&mut memory, self.scope)?;
                    self.keeper.add(self.scope, Memory { affect, ..memory })?;
                    has_changed = true;
                }
            }
        }
        self.merged.received += u64::from(has_changed);
        Ok(())
    }

    /// Two machines may each have superseded one memory by the other, or one by a memory that the
    /// other has forgotten. Every machine mends that in the same way, as a change of its own.
    fn mend_succession(&mut self, id: &str) -> Result<(), StoreError> {
        let (mut line, mut next) = (Vec::<(Place, Memory)>::new(), Some(id.to_owned()));
        while let Some(id) = next.filter(|id| line.iter().all(|(_, it)| it.id != *id)) {
            let Some(found) = self.here.locate(&id)? else {
                let replica: Option<Replica> =
                    books::json(self.connection, Book::Replicas, self.scope.0, &id)?;
                let is_gone = replica.is_some_and(|it| it.is_forgotten());
                let orphans =
                    if is_gone { self.here.under((Kind::Node, &id))? } else { Vec::new() };
                let orphans = orphans.iter().filter(|it| it.1.superseded_by.as_ref() == Some(&id));
                return Vec::from_iter(orphans)
                    .into_iter()
                    .try_for_each(|it| self.set_heir(it, Some(FORGOTTEN_HEIR)));
            };
            next = found.1.superseded_by.clone();
            line.push(found);
        }
        let is_circle = line.last().is_some_and(|it| it.1.superseded_by.as_deref() == Some(id));
        let last = line.iter().max_by_key(|(_, memory)| &memory.id).filter(|_| is_circle);
        last.map_or(Ok(()), |it| self.set_heir(it, None))
    }

    fn set_heir(
        &mut self,
        (place, before): &(Place, Memory),
        heir: Option<&str>,
    ) -> Result<(), StoreError> {
        let after = Memory { superseded_by: heir.map(String::from), ..before.clone() };
        Ok(self.keeper.indexer.replace(*place, Some(before), Some(&after))?)
    }
}

fn fits(memory: &Memory) -> bool {
    memory.text.len() <= LONGEST_TEXT
}
