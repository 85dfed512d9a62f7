//! A shared project's memories, and the team's replicas of them.

mod merge;

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, params};
use sakshi_recall::index::{KeyKind, digest};
use sakshi_recall::replica::{Editor, Replica};
use sakshi_recall::{Memory, Scope};

use super::Memories;
use super::keeping::Appender;
use crate::json::Json;
use crate::team::rows::Section;
use crate::team::{Membership, Share};
use crate::{Result, Store, Writer};
use merge::Merge;

const SCRUB_DELAY: SignedDuration = SignedDuration::from_hours(24);

/// A memory on its way to the team or from it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EncodedReplica {
    /// The memory's id, which is the same on every machine.
    pub id: String,
    /// Its replica, as JSON. Empty for one that the team does not have.
    pub body: String,
}

/// What came of a [merge](Writer::merge).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Merged {
    /// How many memories it has added, changed or removed here.
    pub received: u64,
    /// How many incoming replicas were no memory, and were passed over.
    pub unreadable: u64,
    /// Those of which this store knows more than the incoming replica did.
    pub outgoing: Vec<EncodedReplica>,
}

/// Every write of a memory comes by here.
pub(super) fn note_change(connection: &Connection, scope: Scope, id: &str) -> rusqlite::Result<()> {
    let insert = "INSERT OR REPLACE INTO team SELECT ?, project, ?, '' FROM team WHERE book = ? AND project = ?";
    let row = params![Section::UnsentMemories, id, Section::Shared, scope.0];
    connection.prepare_cached(insert)?.execute(row).map(drop)
}

/// Leaves nothing in its replica but that it is forgotten. A teammate may have learned the same
/// lesson, so one that has never gone up gets a replica too.
pub(super) fn note_forgotten(
    connection: &Connection,
    scope: Scope,
    memory: &Memory,
) -> rusqlite::Result<()> {
    let known: Option<Replica> = Section::Replicas.json(connection, scope.0, &memory.id)?;
    // Not even the digests of a private memory's texts go up.
    if memory.private {
        return Ok(());
    }
    let is_shared = Section::Shared.text(connection, scope.0, "")?.is_some();
    let Some(replica) = known.or_else(|| is_shared.then(Replica::default)) else { return Ok(()) };
    Section::Replicas.set(connection, scope.0, &memory.id, Json(&replica.forgotten(memory)))
}

/// Has the team drop a memory that has become private, if it has ever been offered.
pub(super) fn withdraw(connection: &Connection, scope: Scope, id: &str) -> rusqlite::Result<()> {
    let known: Option<Replica> = Section::Replicas.json(connection, scope.0, id)?;
    known.map_or(Ok(()), |it| Section::Replicas.set(connection, scope.0, id, Json(&it.withdrawn())))
}

pub(crate) fn offer_all(connection: &Connection, project: i64) -> rusqlite::Result<()> {
    let insert = "INSERT OR REPLACE INTO team
        SELECT ?1, scope, key, '' FROM memory_keys WHERE scope = ?2 AND kind = ?3
        UNION SELECT ?1, project, key, '' FROM team WHERE book = ?4 AND project = ?2";
    let row = params![Section::UnsentMemories, project, KeyKind::Id as i64, Section::Replicas];
    connection.execute(insert, row).map(drop)
}

impl Store {
    /// At most `most` ids of memories that have changed here, in order from after one.
    pub fn unsent_memories(&self, share: &Share, after: &str, most: u32) -> Result<Vec<String>> {
        self.read(|it| Section::UnsentMemories.keys(it, share.id, after, most))
    }

    /// Rewrites the file, as [`Self::forget`] does, if a merge has forgotten anything. That takes
    /// as long as the file is large, so a large one waits for a day, and is then
    /// rewritten once for all that its team has forgotten.
    pub fn scrub_merged(&mut self, now: Timestamp) -> Result<()> {
        let since: Option<Timestamp> = self.read(|it| Section::Traces.json(it, 0, ""))?;
        let Some(since) = since else { return Ok(()) };
        self.erase_quotes()?;
        if self.is_small()? || now.duration_since(since).abs() >= SCRUB_DELAY {
            self.scrub()?;
            self.write(|writer| Ok(Section::Traces.remove(writer.connection, 0, "")?))?;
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
        let (connection, scope) = (self.connection, Scope(share.id));
        // The share may have ended while the incoming replicas were on their way.
        if Section::Shared.text(connection, share.id, "")?.as_ref() != Some(&share.key) {
            return Ok(Merged::default());
        }
        let id = digest(&format!("{} {}", membership.member, share.id));
        let mut merge = Merge {
            connection,
            scope,
            here: Memories::within(connection, vec![scope]),
            appender: Appender::new(self),
            editor: Editor { id, name: &membership.name },
            now,
            merged: Merged::default(),
        };
        replicas.iter().try_for_each(|encoded| merge.take(encoded))?;
        merge.appender.indexer.finish()?;
        Ok(merge.merged)
    }

    /// Notes that the team has these. One that has changed again stays unsent.
    pub fn memories_sent(&mut self, share: &Share, replicas: &[EncodedReplica]) -> Result<()> {
        let delete = "DELETE FROM team WHERE (book, project, key, value) = (?, ?, ?, ?)";
        let mut delete = self.connection.prepare_cached(delete)?;
        for EncodedReplica { id, body } in replicas {
            delete.execute(params![Section::UnsentMemories, share.id, id, exact(body)])?;
        }
        Ok(())
    }
}

fn exact(body: &str) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(body.as_bytes()))
}
