//! Takes a forgotten memory's words out of the records of runs.
//!
//! Finding them reads every event, so it is not part of the transaction that forgets. That leaves a
//! note of the words, which outlives a kill, and [`Store::erase_quotes`] follows it up.

use rusqlite::{Connection, params};
use sakshi_memory::quotable;
use sakshi_recall::index::{Key, KeyKind};
use sakshi_recall::quotations::{ERASED, clue, erase, erase_in};
use sakshi_recall::{Memory, Scope, distinct};
use serde::{Deserialize, Serialize};

use super::keys;
use crate::sql::{self, Json, Sql};
use crate::team::runs::offer_again;
use crate::{Result, Store};

/// Rows to a transaction, so that hooks get their turn.
const BATCH: usize = 64;

/// A table's name, its columns of JSON, and the expression for a row's project.
type Table = (&'static str, &'static [&'static str], &'static str);

const EVENTS: Table =
    ("events", &["event", "verdict"], "(SELECT project FROM runs WHERE runs.id = run)");
const RUNS: Table = ("runs", &["state", "memo"], "project");
const TABLES: [Table; 4] =
    [EVENTS, RUNS, ("asks", &["entry", "debate"], "project"), ("outbox", &["letter"], "?1")];

#[derive(Serialize, Deserialize)]
struct Quotes {
    id: String,
    /// The project whose runs may quote it, or 0 for all.
    project: i64,
    phrases: Vec<String>,
}

/// Notes that a memory's words are to be erased.
pub(super) fn note(db: &Connection, scope: Scope, memory: &Memory) -> Result<()> {
    let phrases = distinct(memory.texts().flat_map(|text| quotable(text)));
    let quotes = Quotes { id: memory.id.clone(), project: scope.0, phrases };
    keys::insert(db, &quotes.key(), Scope::GLOBAL.nowhere()).map(drop)
}

impl Store {
    /// Erases the words of every memory that has been forgotten since this was last done.
    pub(crate) fn erase_quotes(&mut self) -> Result<()> {
        for (Json(quotes), _) in
            self.read(|it| keys::all::<Json<Quotes>>(it, Scope::GLOBAL, KeyKind::Quotes))?
        {
            for table in TABLES {
                for rows in self.read(|db| quotes.rows(db, table))?.chunks(BATCH) {
                    self.change(|it| {
                        rows.iter().try_for_each(|row| quotes.erase_row(it.db, table, *row))
                    })?;
                }
            }
            self.read(|it| keys::delete(it, &quotes.key(), Scope::GLOBAL.nowhere()))?;
        }
        Ok(())
    }
}

impl Quotes {
    fn key(&self) -> Key {
        Key::new(KeyKind::Quotes, serde_json::json!(self).to_string())
    }

    /// The rows that name the memory or quote it.
    fn rows(&self, db: &Connection, table: Table) -> Result<Vec<i64>> {
        let (name, columns, project) = table;
        let (text, id) =
            (columns.join(", "), serde_json::json!(self.id.to_lowercase()).to_string());
        let select = format!("SELECT rowid, concat({text}) FROM {name} WHERE ?1 IN (0, {project})");
        let clues = Vec::from_iter(self.phrases.iter().map(|phrase| clue(phrase)));
        let mut select = db.prepare(&select)?;
        let (mut rows, mut found) = (select.query([self.project])?, Vec::new());
        while let Some(row) = rows.next()? {
            let text = row.get::<_, String>(1)?.to_lowercase();
            let quotes = || {
                let mut likely = self.phrases.iter().zip(&clues).filter(|it| text.contains(it.1));
                // In JSON the end of a line is written with a letter.
                likely.any(|(phrase, _)| erase(&text.replace("\\n", " "), phrase).is_some())
            };
            if (table == EVENTS && text.contains(&id)) || quotes() {
                found.push(row.get(0)?);
            }
        }
        Ok(found)
    }

    fn erase_row(&self, db: &Connection, table: Table, row: i64) -> Result<()> {
        let (name, columns, _) = table;
        let mut has_quoted = false;
        for column in columns {
            let select =
                format!("SELECT {column} FROM {name} WHERE rowid = ? AND json_valid({column})");
            let Some(mut value) = db.first(&select, [row], sql::json)? else { continue };
            if erase_in(&mut value, &self.phrases) {
                has_quoted |= *column == "event";
                let update = format!("UPDATE {name} SET {column} = ? WHERE rowid = ?");
                db.execute(&update, params![Json(value), row])?;
            }
        }
        if table == EVENTS {
            self.erase_messages(db, row)?;
        }
        match table {
            // It taught the same rule in other words, and which of them those were is not known.
            EVENTS if !has_quoted => self.erase_prompt(db, row),
            RUNS => {
                let update =
                    "UPDATE runs SET goal = state ->> 'goal' WHERE id = ? AND json_valid(state)";
                db.execute(update, [row])?;
                offer_again(db, row)
            }
            _ => Ok(()),
        }
    }

    /// What was said to agents tells it in other words. The record of the event stays.
    fn erase_messages(&self, db: &Connection, event: i64) -> Result<()> {
        let update = "UPDATE events SET verdict = json_set(json_remove(verdict, '$.reasons', '$.notice'), '$.message',
                iif(verdict ->> 'message' IS NULL, NULL, '[sakshi] (It quoted a memory that has been forgotten.)'))
            WHERE id = ? AND ? IN
                (SELECT value FROM json_each(verdict, '$.recalled') UNION SELECT value FROM json_each(verdict, '$.learned'))";
        db.run(update, params![event, self.id])
    }

    fn erase_prompt(&self, db: &Connection, event: i64) -> Result<()> {
        let select =
            "SELECT run, event ->> 'text' FROM events WHERE id = ? AND event ->> 'kind' = 'prompt'
            AND ? IN (SELECT value FROM json_each(verdict, '$.learned'))";
        let found = db.first(select, (event, &self.id), sql::tuple)?;
        let Some((run, prompt)): Option<(i64, String)> = found else { return Ok(()) };
        // A second pass, after a kill, finds the words gone.
        if prompt.contains(ERASED) {
            return Ok(());
        }
        let update = "UPDATE events SET event = json_set(event, '$.text', ?) WHERE id = ?";
        db.execute(update, params![ERASED, event])?;
        let whole = Self { id: self.id.clone(), project: self.project, phrases: vec![prompt] };
        whole.erase_row(db, RUNS, run)
    }
}
