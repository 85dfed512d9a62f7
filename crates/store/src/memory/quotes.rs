//! Takes a forgotten memory's words out of the records of runs.
//!
//! Finding them reads every event, so it is not part of the transaction that forgets. That leaves a
//! note of the words, which outlives a kill, and [`Store::erase_quotes`] follows it up.

use rusqlite::{Connection, OptionalExtension, params};
use sakshi_supervisor::memory::quotable;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Memory;
use super::keys::{self, Key, Kind};
use super::place::Scope;
use crate::json::Json;
use crate::team::runs::offer_again;
use crate::{Store, StoreError};

const ERASED: &str = "[forgotten]";
/// Rows to a transaction, so that hooks get their turn.
const BATCH: usize = 64;
/// The start of a phrase before a `…` is a quotation of it from this many letters on.
const SHORTEST_START: usize = 8;
/// What a call is recognised by. Changing it would change what an answer covers.
const IDENTIFYING: [&str; 3] = ["command", "key", "topic"];

#[derive(Serialize, Deserialize)]
struct Quotes {
    id: String,
    /// The project whose runs may quote it, or 0 for all.
    project: i64,
    phrases: Vec<String>,
}

/// Notes that a memory's words are to be erased.
pub(super) fn note(connection: &Connection, scope: Scope, memory: &Memory) -> rusqlite::Result<()> {
    let texts = memory.history.iter().map(|it| &it.text).chain([&memory.text]);
    let phrases = super::model::distinct(texts.flat_map(|text| quotable(text)));
    let quotes = Quotes { id: memory.id.clone(), project: scope.0, phrases };
    quotes.key().insert(connection, keys::nowhere(Scope::GLOBAL)).map(drop)
}

impl Store {
    /// Erases the words of every memory that has been forgotten since this was last done.
    pub(crate) fn erase_quotes(&mut self) -> Result<(), StoreError> {
        let select = "SELECT key FROM memory_keys WHERE scope = 0 AND kind = ?";
        let noted: Vec<Json<Quotes>> = self.read(|connection| {
            connection
                .prepare(select)?
                .query_map([Kind::Quotes as i64], |row| row.get(0))?
                .collect()
        })?;
        for Json(quotes) in noted {
            for table in [Table::Events, Table::Runs, Table::Asks, Table::Outbox] {
                for rows in self.read(|connection| quotes.rows(connection, table))?.chunks(BATCH) {
                    self.change(|writer| {
                        Ok(rows
                            .iter()
                            .try_for_each(|row| quotes.erase_row(writer.connection, table, *row))?)
                    })?;
                }
            }
            self.read(|it| quotes.key().delete(it, keys::nowhere(Scope::GLOBAL)))?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Table {
    Events,
    Runs,
    Asks,
    Outbox,
}

impl Table {
    /// Its name, its columns of JSON, and the expression for a row's project.
    fn layout(self) -> (&'static str, &'static [&'static str], &'static str) {
        match self {
            Self::Events => {
                ("events", &["event", "verdict"], "(SELECT project FROM runs WHERE runs.id = run)")
            }
            Self::Runs => ("runs", &["state", "memo"], "project"),
            Self::Asks => ("asks", &["entry", "debate"], "project"),
            Self::Outbox => ("outbox", &["letter"], "?1"),
        }
    }
}

impl Quotes {
    fn key(&self) -> Key {
        Key::new(Kind::Quotes, serde_json::json!(self).to_string())
    }

    /// The rows that name the memory or quote it.
    fn rows(&self, connection: &Connection, table: Table) -> rusqlite::Result<Vec<i64>> {
        let (name, columns, project) = table.layout();
        let (text, id) =
            (columns.join(", "), serde_json::json!(self.id.to_lowercase()).to_string());
        let select = format!("SELECT rowid, concat({text}) FROM {name} WHERE ?1 IN (0, {project})");
        let clues = Vec::from_iter(self.phrases.iter().map(|phrase| clue(phrase)));
        let mut select = connection.prepare(&select)?;
        let (mut rows, mut found) = (select.query([self.project])?, Vec::new());
        while let Some(row) = rows.next()? {
            let text = row.get_ref(1)?.as_str()?.to_lowercase();
            let quotes = || {
                let mut likely = self.phrases.iter().zip(&clues).filter(|it| text.contains(it.1));
                // In JSON the end of a line is written with a letter.
                likely.any(|(phrase, _)| erase(&text.replace("\\n", " "), phrase).is_some())
            };
            if (table == Table::Events && text.contains(&id)) || quotes() {
                found.push(row.get(0)?);
            }
        }
        Ok(found)
    }

    fn erase_row(&self, connection: &Connection, table: Table, row: i64) -> rusqlite::Result<()> {
        let (name, columns, _) = table.layout();
        let mut has_quoted = false;
        for column in columns {
            let select =
                format!("SELECT {column} FROM {name} WHERE rowid = ? AND json_valid({column})");
            let value = connection.query_row(&select, [row], |row| row.get(0)).optional()?;
            let Some(Json(mut value)) = value else { continue };
            if self.erase_in(&mut value) {
                has_quoted |= *column == "event";
                let update = format!("UPDATE {name} SET {column} = ? WHERE rowid = ?");
                connection.execute(&update, params![Json(value), row])?;
            }
        }
        if table == Table::Events {
            self.erase_messages(connection, row)?;
        }
        match table {
            // It taught the same rule in other words, and which of them those were is not known.
            Table::Events if !has_quoted => self.erase_prompt(connection, row),
            Table::Runs => {
                let update =
                    "UPDATE runs SET goal = state ->> 'goal' WHERE id = ? AND json_valid(state)";
                connection.execute(update, [row])?;
                offer_again(connection, row)
            }
            _ => Ok(()),
        }
    }

    /// What was said to agents tells it in other words. The record of the event stays.
    fn erase_messages(&self, connection: &Connection, event: i64) -> rusqlite::Result<()> {
        let update = "UPDATE events SET verdict = json_set(json_remove(verdict, '$.reasons', '$.notice'), '$.message',
                iif(verdict ->> 'message' IS NULL, NULL, '[sakshi] (It quoted a memory that has been forgotten.)'))
            WHERE id = ? AND ? IN
                (SELECT value FROM json_each(verdict, '$.recalled') UNION SELECT value FROM json_each(verdict, '$.learned'))";
        connection.execute(update, params![event, self.id]).map(drop)
    }

    fn erase_prompt(&self, connection: &Connection, event: i64) -> rusqlite::Result<()> {
        let select =
            "SELECT run, event ->> 'text' FROM events WHERE id = ? AND event ->> 'kind' = 'prompt'
            AND ? IN (SELECT value FROM json_each(verdict, '$.learned'))";
        let found = connection.query_row(select, params![event, self.id], |row| row.try_into());
        let Some((run, prompt)): Option<(i64, String)> = found.optional()? else { return Ok(()) };
        // A second pass, after a kill, finds the words gone.
        if prompt.contains(ERASED) {
            return Ok(());
        }
        let update = "UPDATE events SET event = json_set(event, '$.text', ?) WHERE id = ?";
        connection.execute(update, params![ERASED, event])?;
        let whole = Self { id: self.id.clone(), project: self.project, phrases: vec![prompt] };
        whole.erase_row(connection, Table::Runs, run)
    }

    /// Whether anything was erased.
    fn erase_in(&self, value: &mut Value) -> bool {
        let any = |changed, value| self.erase_in(value) | changed;
        match value {
            Value::String(text) => self.phrases.iter().fold(false, |changed, phrase| {
                erase(text, phrase).map(|rest| *text = rest).is_some() | changed
            }),
            Value::Array(items) => items.iter_mut().fold(false, any),
            Value::Object(keys) => {
                let free = keys.iter_mut().filter(|(key, _)| !IDENTIFYING.contains(&key.as_str()));
                free.map(|(_, value)| value).fold(false, any)
            }
            _ => false,
        }
    }
}

/// Letters that every quotation has in a row, even one that is cut short.
fn clue(phrase: &str) -> String {
    let start = String::from_iter(phrase.to_lowercase().chars().take(SHORTEST_START));
    let words = start.split(|it: char| !it.is_alphanumeric());
    words.max_by_key(|word| word.len()).unwrap_or_default().to_owned()
}

/// The text without the phrase, if it has it. Only letters and digits are compared, since a
/// quotation may have other spaces and quotation marks.
fn erase(text: &str, phrase: &str) -> Option<String> {
    let letters = |text: &str| -> Vec<(usize, char)> {
        text.char_indices().filter(|(_, it)| it.is_alphanumeric()).collect()
    };
    let (have, wanted) = (letters(text), letters(phrase));
    let (mut rest, mut copied, mut next) = (String::new(), 0, 0);
    while let Some(&(start, _)) = have.get(next) {
        let pairs = have[next..].iter().zip(&wanted);
        let same = pairs.take_while(|(a, b)| a.1.to_lowercase().eq(b.1.to_lowercase())).count();
        let (last, letter) = have[next + same.saturating_sub(1)];
        let end = last + letter.len_utf8();
        let gap = &text[end..have.get(next + same.max(1)).map_or(text.len(), |it| it.0)];
        let is_within_word = text[..start].ends_with(|it: char| it.is_ascii_alphanumeric())
            || text[end..].starts_with(|it: char| it.is_ascii_alphanumeric());
        let is_cut = same >= SHORTEST_START && gap.contains('…');
        if same > 0 && !is_within_word && (same == wanted.len() || is_cut) {
            rest.extend([&text[copied..start], ERASED]);
            (copied, next) = (end, next + same);
        } else {
            next += 1;
        }
    }
    (copied > 0).then(|| rest + &text[copied..])
}

#[cfg(test)]
mod tests {
    use super::erase;

    #[test]
    fn a_phrase_goes_however_it_is_spaced_quoted_or_cut() {
        for (text, phrase, rest) in [
            ("Fix it. never  run 'make'.", "Never run `make`.", Some("Fix it. [forgotten]'.")),
            ("Fix it. Never run the zeb…", "Never run the zebra", Some("Fix it. [forgotten]…")),
            ("修复。以后不要用npm。", "以后不要用npm", Some("修复。[forgotten]。")),
            ("Never run makefile", "Never run make", None),
            ("Never run the tests", "Never run the zebra", None),
            ("text", "…", None),
        ] {
            assert_eq!(erase(text, phrase).as_deref(), rest, "{text}");
        }
    }
}
