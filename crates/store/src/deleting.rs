//! Deleting a run, so that its words are gone from the disk.

use rusqlite::{Connection, params};
use sakshi_evidence::TreeState;
use sakshi_model::event::{Event, EventKind};
use sakshi_policy::Policy;
use xxhash_rust::xxh3::xxh3_128;

use crate::queries::runs_where;
use crate::sql::{self, Json, Sql};
use crate::{Result, RunSummary, Store, StoreError, asks, salvage, seeds, team};

/// The value of `book` in the ledger that has a digest for each deleted run, so that no restore brings it back.
const DELETED: &str = "deleted";

impl Store {
    /// Deletes a session and its subagents with their events, questions and notifications, and rewrites
    /// the file. Memories and kept answers stay. Returns the number of events.
    pub fn delete_session(&mut self, session: &str, policy: &Policy) -> Result<u64> {
        let events = self.write(|writer| {
            let runs = runs_where(writer.db, "session = ?", [session])?;
            runs.iter().map(|run| delete(writer.db, run, policy)).sum()
        })?;
        self.scrub().map_err(|error| {
            StoreError::Refused(format!(
                "`{session}` is deleted, but traces stay in the file until the next deletion: {error}"
            ))
        })?;
        Ok(events)
    }
}

/// The runs that have been deleted from a store.
pub(crate) struct PreservedDeletions(Vec<String>);

impl PreservedDeletions {
    pub(crate) fn of(db: &Connection) -> Result<Self> {
        db.all("SELECT key FROM ledger WHERE book = ?", [DELETED], sql::value).map(Self)
    }

    /// Deletes them from a backup's rows too.
    pub(crate) fn reapply(&self, db: &Connection, policy: &Policy) -> Result<()> {
        if !self.0.is_empty() {
            for run in runs_where(db, "1", [])?.iter().filter(|it| self.0.contains(&mark(it))) {
                delete(db, run, policy)?;
            }
        }
        self.0.iter().try_for_each(|mark| note(db, mark))
    }
}

/// A session that goes on after its deletion starts a new run, which has another mark.
fn mark(run: &RunSummary) -> String {
    let name = serde_json::json!([run.run, run.agent, run.started]).to_string();
    format!("{:032x}", xxh3_128(name.as_bytes()))
}

fn note(db: &Connection, mark: &str) -> Result<()> {
    db.run("INSERT OR IGNORE INTO ledger VALUES (?, ?, 0)", [DELETED, mark])
}

fn delete(db: &Connection, run: &RunSummary, policy: &Policy) -> Result<u64> {
    let select = "DELETE FROM runs WHERE id = ? RETURNING project, tree, coalesce(state, '')";
    let (project, tree, state): (i64, i64, String) = db.one(select, [run.id], sql::tuple)?;
    let state = run.read_state(&state);

    let mut events = db.prepare("DELETE FROM events WHERE run = ? RETURNING event")?;
    let (mut count, mut commands) = (0, String::new());
    for event in events.query_map([run.id], |row| row.get::<_, Json<Event>>(0))? {
        count += 1;
        let Ok(Json(event)) = event else { continue };
        let EventKind::Tool(call, _) = &event.kind else { continue };
        commands.extend([&call.input, "\n"]);
        // A seed is named after a command or a file, and quotes its last error.
        let situation = state.situation(&event, policy).unwrap_or_default();
        // A file that is edited often has a second seed.
        for (from, to) in [("self:", "edit:"), ("edit:", "self:")] {
            seeds::delete(db, project, &situation.replacen(from, to, 1))?;
        }
    }

    let select = "SELECT state FROM trees WHERE id = ?1 AND id IN (SELECT tree FROM runs)";
    match db.first(select, [tree], sql::value::<String>)? {
        Some(json) => {
            let mut others = db.prepare(
                "SELECT 1 FROM events WHERE run IN (SELECT id FROM runs WHERE tree = ?)
                AND instr(event ->> 'input', ?)",
            )?;
            let mut shared: TreeState = salvage::or_default(&json);
            state.remove_from(&mut shared, &mut |check| {
                check.split_whitespace().all(|word| commands.contains(word.trim_end_matches('…')))
                    && !others.exists(params![tree, check]).unwrap_or(false)
            });
            db.execute("UPDATE trees SET state = ? WHERE id = ?", params![Json(shared), tree])?
        }
        None => db.execute("DELETE FROM trees WHERE id = ?", [tree])?,
    };

    asks::team::discard_those_of(db, &run.run)?;
    let notifications = "DELETE FROM outbox WHERE subject = 'halted:' || ?1 OR instr(subject, 'waiting:' || ?1 || ':') = 1
        OR (subject LIKE 'ask:%' AND substr(subject, 5) NOT IN (SELECT id FROM asks))";
    db.execute(notifications, [&run.run])?;
    let spending =
        "DELETE FROM ledger WHERE book LIKE 'spent %' AND instr(key || '/', '/' || ? || '/')";
    db.execute(spending, [&run.run])?;
    team::runs::note_deleted(db, run)?;
    note(db, &mark(run))?;
    Ok(count)
}
