//! A shared project's memories, both ways.

use std::collections::HashMap;

use jiff::Timestamp;
use sakshi_store::memory::{EncodedReplica, Merged};
use sakshi_store::team::{Bookmark, Share};
use tokio_postgres::Row;

use crate::Result;
use crate::database::get;
use crate::feed::{Cursor, Feed, PAGE};
use crate::session::Session;

/// How often memories that others keep changing are tried in one sync.
const MOST_PASSES: usize = 5;

fn replicas(rows: &[Row]) -> Result<Vec<EncodedReplica>> {
    rows.iter()
        .map(|it| Ok(EncodedReplica { id: get(it, "id")?, body: get(it, "body")? }))
        .collect()
}

impl Session<'_> {
    pub(crate) fn sync_memories(&mut self, share: &Share) -> Result<()> {
        self.pull_memories(share)?;
        self.adopt_memories(share)?;
        for _ in 0..MOST_PASSES {
            if !self.push_memories(share)? {
                break;
            }
            // What has just gone up comes back once, and should not be left to the next sync.
            self.pull_memories(share)?;
        }
        Ok(())
    }

    fn pull_memories(&mut self, share: &Share) -> Result<()> {
        let feed = Feed {
            select: "SELECT changed, id, body FROM sakshi.memories",
            project: Some(&share.key),
        };
        let cursor = Cursor::of(self.store.bookmark(Bookmark::Memories(share))?);
        feed.read(self.database, cursor, |rows, cursor| {
            self.merge(share, &replicas(rows)?, Some(cursor)).map(drop)
        })
    }

    /// Moves what lies under a project's former names to its present one. The old rows are emptied,
    /// since no member may delete them and a later `forget` would not reach them.
    fn adopt_memories(&mut self, share: &Share) -> Result<()> {
        let (former, mut after) = (share.former_keys(), String::new());
        if former.is_empty() {
            return Ok(());
        }
        let select = format!(
            "SELECT id, body FROM sakshi.memories WHERE project = ANY ($1) AND body <> '' AND id > $2
            ORDER BY id FETCH FIRST {PAGE} ROWS WITH TIES"
        );
        let empty = "UPDATE sakshi.memories AS old SET body = ''
            WHERE project = ANY ($1) AND id = ANY ($2) AND body = ANY ($3)
            AND EXISTS (SELECT FROM sakshi.memories WHERE id = old.id AND project = $4)";
        loop {
            self.database.check_deadline()?;
            let replicas = replicas(&self.database.rows(&select, &[&former, &after])?)?;
            let Some(last) = replicas.last() else { return Ok(()) };
            after.clone_from(&last.id);
            self.merge(share, &replicas, None)?;
            let (mut ids, bodies): (Vec<_>, Vec<_>) =
                replicas.into_iter().map(|it| (it.id, it.body)).unzip();
            ids.dedup();
            self.exchange(share, &ids)?;
            self.database.run(empty, &[&former, &ids, &bodies, &share.key])?;
        }
    }

    /// Merges what the database has sent, and keeps `cursor` in the same transaction. Returns the
    /// replicas that are to go up.
    fn merge(
        &mut self,
        share: &Share,
        theirs: &[EncodedReplica],
        cursor: Option<&Cursor>,
    ) -> Result<Vec<EncodedReplica>> {
        let membership = self.membership.clone();
        let merged = self.commit(|writer, now| {
            if let Some(cursor) = cursor {
                writer.set_bookmark(Bookmark::Memories(share), &cursor.bookmark())?;
            }
            writer.merge((&membership, share), theirs, now)
        })?;
        Ok(self.count(merged))
    }

    fn count(&mut self, merged: Merged) -> Vec<EncodedReplica> {
        self.report.memories_received += merged.received;
        self.report.unreadable += merged.unreadable;
        merged.outgoing
    }

    /// One pass over all that is unsent. False if nothing was.
    fn push_memories(&mut self, share: &Share) -> Result<bool> {
        let mut after = String::new();
        loop {
            let mut ids = self.store.unsent_memories(share, &after, PAGE)?;
            if ids.is_empty() {
                return Ok(!after.is_empty());
            }
            self.database.check_deadline()?;
            self.exchange(share, &ids)?;
            after = ids.pop().unwrap_or_default();
        }
    }

    /// Joins each memory with the team's, and writes the result unless that has changed again.
    fn exchange(&mut self, share: &Share, ids: &Vec<String>) -> Result<()> {
        let select = "SELECT id, changed::text, body FROM sakshi.memories WHERE id = ANY ($1) AND project = $2";
        let mut known = HashMap::<String, (String, String)>::new();
        for row in self.database.rows(select, &[ids, &share.key])? {
            known.insert(get(&row, "id")?, (get(&row, "changed")?, get(&row, "body")?));
        }
        let body = |id| known.get(id).map(|(_, body)| body.clone()).unwrap_or_default();
        let theirs: Vec<_> =
            ids.iter().map(|id| EncodedReplica { id: id.clone(), body: body(id) }).collect();
        // With nothing from the database, no witness is needed.
        let mut outgoing = if known.is_empty() {
            let member = (&self.membership, share);
            let merged = self.store.change(|it| it.merge(member, &theirs, Timestamp::now()))?;
            self.count(merged)
        } else {
            self.merge(share, &theirs, None)?
        };
        if outgoing.is_empty() {
            return Ok(());
        }
        // In the order of their ids, so that two members never wait for each other.
        let upsert = r#"INSERT INTO sakshi.memories (id, project, body)
            SELECT id, $1, body FROM unnest($2, $3) AS offered (id, body) ORDER BY id COLLATE "C"
            ON CONFLICT (id, project) DO UPDATE SET body = excluded.body, changed = DEFAULT
            WHERE memories.changed::text = $4[array_position($2, excluded.id)] RETURNING id"#;
        let column = |of: fn(&EncodedReplica) -> &str| Vec::from_iter(outgoing.iter().map(of));
        let seen = outgoing.iter().map(|it| known.get(&it.id).map_or("", |(changed, _)| changed));
        let (ids, bodies, seen) =
            (column(|it| &it.id), column(|it| &it.body), Vec::from_iter(seen));
        let written: Vec<String> =
            self.database.column("id", upsert, &[&share.key, &ids, &bodies, &seen])?;
        outgoing.retain(|encoded| written.contains(&encoded.id));
        self.report.memories_sent += outgoing.len() as u64;
        self.commit(|writer, _| writer.memories_sent(share, &outgoing))
    }
}
