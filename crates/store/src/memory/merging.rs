//! A shared project's memories, and the team's replicas of them.

mod merge;

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, params};
use sakshi_recall::index::{KeyKind, digest};
use sakshi_recall::replica::{Replica, ReplicaEditor};
use sakshi_recall::{Memory, Scope};

use super::Memories;
use super::index::Indexer;
use crate::sql::{Json, Sql};
use crate::team::rows::{TeamSection, shared_as};
use crate::team::{Membership, Share};
use crate::{Result, Store, Writer};
use merge::ReplicaMerge;

const SCRUB_DELAY: SignedDuration = SignedDuration::from_hours(24);

/// A memory on its way to the team or from it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EncodedReplica {
    /// The memory's id, which is the same on every machine.
    pub id: String,
    /// Its replica, as JSON. Empty for one that the team does not have.
    pub body: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Merged {
    /// How many memories it has added, changed or removed here.
    pub received: u64,
    /// How many incoming replicas were no memory, and were passed over.
    pub unreadable: u64,
    /// Those of which this store knows more than the incoming replica did.
    pub outgoing: Vec<EncodedReplica>,
}

pub(super) fn note_change(db: &Connection, scope: Scope, id: &str) -> Result<()> {
    let insert = "INSERT OR REPLACE INTO team SELECT ?, project, ?, '' FROM team WHERE book = ? AND project = ?";
    let row = params![TeamSection::UnsentMemories, id, TeamSection::Shared, scope.0];
    db.run(insert, row)
}

/// Leaves nothing in its replica but that it is forgotten. A teammate may have learned the same
/// lesson, so one that has never gone up gets a replica too.
pub(super) fn note_forgotten(db: &Connection, scope: Scope, memory: &Memory) -> Result<()> {
    let known: Option<Replica> = TeamSection::Replicas.json(db, scope.0, &memory.id)?;
    // Not even the digests of a private memory's texts go up.
    if memory.private {
        return Ok(());
    }
    let is_shared = shared_as(db, scope.0)?.is_some();
    let Some(replica) = known.or_else(|| is_shared.then(Replica::default)) else { return Ok(()) };
    TeamSection::Replicas.set(db, scope.0, &memory.id, Json(&replica.forgotten(memory)))
}

/// Has the team drop a memory that has become private, if it has ever been offered.
pub(super) fn withdraw(db: &Connection, scope: Scope, id: &str) -> Result<()> {
    let known: Option<Replica> = TeamSection::Replicas.json(db, scope.0, id)?;
    known.map_or(Ok(()), |it| TeamSection::Replicas.set(db, scope.0, id, Json(&it.withdrawn())))
}

pub(crate) fn offer_all(db: &Connection, project: i64) -> Result<()> {
    let insert = "INSERT OR REPLACE INTO team
        SELECT ?1, scope, key, '' FROM memory_keys WHERE scope = ?2 AND kind = ?3
        UNION SELECT ?1, project, key, '' FROM team WHERE book = ?4 AND project = ?2";
    let row =
        params![TeamSection::UnsentMemories, project, KeyKind::Id as i64, TeamSection::Replicas];
    db.run(insert, row)
}

impl Store {
    /// At most `most` ids of memories that have changed here, in order from after one.
    pub fn unsent_memories(&self, share: &Share, after: &str, most: u32) -> Result<Vec<String>> {
        self.read(|it| TeamSection::UnsentMemories.keys(it, share.id, after, most))
    }

    /// Rewrites the file, as [`Self::forget`] does, if a merge has forgotten anything. That takes
    /// as long as the file is large, so a large one waits for a day, and is then
    /// rewritten once for all that its team has forgotten.
    pub fn scrub_merged(&mut self, now: Timestamp) -> Result<()> {
        let since: Option<Timestamp> = self.read(|it| TeamSection::Traces.json(it, 0, ""))?;
        let Some(since) = since else { return Ok(()) };
        self.erase_quotes()?;
        if self.is_small()? || now.duration_since(since).abs() >= SCRUB_DELAY {
            self.scrub()?;
            self.write(|writer| TeamSection::Traces.remove(writer.db, 0, ""))?;
        }
        Ok(())
    }
}

impl Writer<'_> {
    /// Joins each incoming replica with what this store knows of that memory.
    pub fn merge(
        &mut self,
        (membership, share): (&Membership, &Share),
        replicas: &[EncodedReplica],
        now: Timestamp,
    ) -> Result<Merged> {
        let (db, scope) = (self.db, Scope(share.id));
        // The share may have ended while the incoming replicas were on their way.
        if shared_as(db, share.id)?.as_ref() != Some(&share.key) {
            return Ok(Merged::default());
        }
        let id = digest(&format!("{} {}", membership.member, share.id));
        let editor = ReplicaEditor { id, name: &membership.name };
        let (here, merged) = (Memories::within(db, vec![scope]), Merged::default());
        Indexer::batch(db, |indexer| {
            let mut merge = ReplicaMerge { db, scope, here, indexer, editor, now, merged };
            replicas.iter().try_for_each(|encoded| merge.take(encoded))?;
            Ok(merge.merged)
        })
    }

    /// Notes that the team has these. One that has changed again stays unsent.
    pub fn memories_sent(&mut self, share: &Share, replicas: &[EncodedReplica]) -> Result<()> {
        let delete = "DELETE FROM team WHERE (book, project, key, value) = (?, ?, ?, ?)";

        for EncodedReplica { id, body } in replicas {
            self.db.run(delete, params![TeamSection::UnsentMemories, share.id, id, exact(body)])?;
        }
        Ok(())
    }
}

fn exact(body: &str) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(body.as_bytes()))
}
