//! Brings the team's replica, this store's replica and the memory itself to agree.

use jiff::Timestamp;
use rusqlite::Connection;
use sakshi_recall::index::{KeyKind, digest};
use sakshi_recall::replica::{LARGEST_BODY, Replica, ReplicaEditor};
use sakshi_recall::{
    Author, FORGOTTEN_SUCCESSOR, Memory, MemoryRow, Scope, distinct, is_generated,
};

use super::{EncodedReplica, Merged, exact};
use crate::memory::index::Indexer;
use crate::memory::{Memories, keys};
use crate::sql::Json;
use crate::team::rows::TeamSection;
use crate::{Result, StoreError};

pub(super) struct ReplicaMerge<'a, 'db> {
    pub(super) db: &'a Connection,
    pub(super) scope: Scope,
    pub(super) here: Memories<'a>,
    pub(super) indexer: &'a mut Indexer<'db>,
    pub(super) editor: ReplicaEditor<'a>,
    pub(super) now: Timestamp,
    pub(super) merged: Merged,
}

impl ReplicaMerge<'_, '_> {
    pub(super) fn take(&mut self, EncodedReplica { id, body }: &EncodedReplica) -> Result<()> {
        let stored = TeamSection::Replicas.text(self.db, self.scope.0, id)?;
        let is_unsent = TeamSection::UnsentMemories.text(self.db, self.scope.0, id)?.is_some();
        if !is_unsent && stored.as_ref() == Some(body) {
            return Ok(());
        }
        let theirs = Replica::read(body).filter(|it| it.is_keepable(id, self.now));
        self.merged.unreadable += u64::from(theirs.is_none() && !body.is_empty());
        let known: Option<Replica> = stored.as_deref().and_then(|it| serde_json::from_str(it).ok());
        let local = self.here.locate(id)?;
        if known.is_none() && self.stays_apart(id, local.as_ref(), theirs.as_ref())? {
            return TeamSection::UnsentMemories.remove(self.db, self.scope.0, id);
        }
        // The team hears that it is withdrawn, and nothing that it says changes the memory.
        let is_private = local.as_ref().is_some_and(|(_, memory)| memory.private);
        let ours = match (&local, known) {
            (_, Some(known)) if is_private => known,
            (Some((_, memory)), known)
                if (is_unsent || known.is_none()) && memory.fits_a_replica() =>
            {
                known.unwrap_or_default().absorb(memory, &self.editor)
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
            TeamSection::Replicas.set(self.db, self.scope.0, id, &json)?;
        }
        if theirs.as_ref() == Some(&joined) || json.len() > LARGEST_BODY {
            TeamSection::UnsentMemories.remove(self.db, self.scope.0, id)?;
        } else {
            TeamSection::UnsentMemories.set(self.db, self.scope.0, id, exact(&json))?;
            self.merged.outgoing.push(EncodedReplica { id: id.clone(), body: json });
        }
        self.mend_succession(id)
    }

    /// Whether a memory that has no replica here is to get none.
    fn stays_apart(
        &mut self,
        id: &str,
        local: Option<&(MemoryRow, Memory)>,
        theirs: Option<&Replica>,
    ) -> Result<bool> {
        match (local, theirs) {
            (Some((_, memory)), _) if memory.private || !memory.fits_a_replica() => Ok(true),
            (Some((place, memory)), None) => self.yield_to_twin(*place, memory),
            (Some(_), Some(_)) => Ok(false),
            // It was forgotten here before the project was shared.
            (None, Some(theirs)) => Ok(theirs.life == 0 && self.here.was_forgotten(&[id])?),
            (None, None) => Ok(true),
        }
    }

    /// Everyone imports the same file, and each import makes ids of its own.
    fn yield_to_twin(&mut self, place: MemoryRow, memory: &Memory) -> Result<bool> {
        let is_bare = memory.author == Author::Imported
            && is_generated(&memory.id)
            && (memory.history.is_empty() && memory.connected.is_empty())
            && memory.superseded_by.is_none()
            && self.here.find((KeyKind::Node, &memory.id), 1)?.is_empty();
        let twins = match is_bare {
            true => self.here.under((KeyKind::Text, &digest(&memory.text)))?,
            false => Vec::new(),
        };
        let is_theirs = |it: &Memory| it.author == Author::Teammate && it.heading == memory.heading;
        let Some((at, twin)) = twins.into_iter().find(|(_, it)| is_theirs(it)) else {
            return Ok(false);
        };
        let mut adopted = Memory { author: Author::Imported, ..twin.clone() };
        adopted.confirmed |= memory.confirmed;
        adopted.tags = distinct(twin.tags.iter().chain(&memory.tags).cloned());
        self.indexer.replace(at, Some(&twin), Some(&adopted))?;
        self.indexer.replace(place, Some(memory), None)?;
        Ok(true)
    }

    fn apply(
        &mut self,
        id: &str,
        mut local: Option<(MemoryRow, Memory)>,
        ours: &Replica,
        joined: &Replica,
    ) -> Result<()> {
        let mut has_changed = false;
        if let Some((place, memory)) = local.take_if(|_| joined.life > ours.life) {
            self.here.erase(self.indexer, place, &memory)?;
            let since = TeamSection::Traces.json(self.db, 0, "")?.unwrap_or(self.now);
            TeamSection::Traces.set(self.db, 0, "", Json(&since))?;
            has_changed = true;
        }
        match local {
            _ if joined.is_forgotten() => {
                for mark in joined.marks.iter().take_while(|it| it.len() == 16).chain([&digest(id)])
                {
                    keys::note_forgotten(self.db, self.scope, mark)?;
                }
            }
            Some((place, before)) => {
                let mut after = before.clone();
                after.follow(ours, joined, self.now);
                if after != before {
                    after.prepare()?;
                    self.indexer.replace(place, Some(&before), Some(&after))?;
                    has_changed = true;
                }
            }
            None => {
                if let Some(mut memory) = Memory::of_replica(id, joined, self.now) {
                    let affect = memory.affect;
                    memory.complete(false)?;
                    self.indexer.append(self.scope, Memory { affect, ..memory })?;
                    has_changed = true;
                }
            }
        }
        self.merged.received += u64::from(has_changed);
        Ok(())
    }

    /// Two machines may each have superseded one memory by the other, or one by a memory that the
    /// other has forgotten. Every machine mends that in the same way, as a change of its own.
    fn mend_succession(&mut self, id: &str) -> Result<()> {
        let (mut line, mut next) = (Vec::<(MemoryRow, Memory)>::new(), Some(id.to_owned()));
        while let Some(id) = next.filter(|id| line.iter().all(|(_, it)| it.id != *id)) {
            let Some(found) = self.here.locate(&id)? else {
                let replica: Option<Replica> =
                    TeamSection::Replicas.json(self.db, self.scope.0, &id)?;
                let is_gone = replica.is_some_and(|it| it.is_forgotten());
                let mut orphans =
                    if is_gone { self.here.under((KeyKind::Node, &id))? } else { Vec::new() };
                orphans.retain(|(_, it)| it.superseded_by.as_ref() == Some(&id));
                return orphans
                    .iter()
                    .try_for_each(|it| self.set_successor(it, Some(FORGOTTEN_SUCCESSOR)));
            };
            next = found.1.superseded_by.clone();
            line.push(found);
        }
        let is_circle = line.last().is_some_and(|it| it.1.superseded_by.as_deref() == Some(id));
        let last = line.iter().max_by_key(|(_, memory)| &memory.id).filter(|_| is_circle);
        last.map_or(Ok(()), |it| self.set_successor(it, None))
    }

    fn set_successor(
        &mut self,
        (place, before): &(MemoryRow, Memory),
        successor: Option<&str>,
    ) -> Result<()> {
        let after = Memory { superseded_by: successor.map(String::from), ..before.clone() };
        self.indexer.replace(*place, Some(before), Some(&after))
    }
}
