//! What the guard needs of the store, kept where it can be had without the store.
//!
//! Every transaction that changes a rule rewrites a small file beside the database. A stand-in
//! for the store, and a store that is made anew, start with what the file holds.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Params, params_from_iter};
use sakshi_files::private;
use sakshi_recall::index::{CONFIRMED_BIT, KeyKind};

use crate::Result;
use crate::sql::{self, Sql};

pub const FILE: &str = "guard-rules";

/// The tables that hold rules, and which of their rows. The file outlives releases, so a later one
/// may add tables and columns, and an earlier one passes them over.
const RULES: [(&str, &str); 6] = [
    ("grants", "true"),
    ("mutes", "true"),
    ("asks", "until > unixepoch() * 1000 OR id IN (SELECT terms ->> 'ask' FROM grants)"),
    ("memories", "place IN (SELECT place FROM bans)"),
    ("memory_keys", "(scope, kind, key, rank, place) IN (SELECT * FROM bans)"),
    (
        "projects",
        "id IN (SELECT project FROM grants UNION SELECT project FROM mutes
            UNION SELECT project FROM asks UNION SELECT scope FROM bans)",
    ),
];

type Row = BTreeMap<String, serde_json::Value>;
pub(crate) type Rows = BTreeMap<String, Vec<Row>>;

/// Keeps the file in step with one connection.
#[derive(Debug)]
pub(crate) struct RulesFile {
    path: PathBuf,
    /// Statements are cached, so once one that changes rules is prepared, any transaction may run it.
    may_change: Arc<AtomicBool>,
}

impl RulesFile {
    pub(crate) fn watch(db: &mut Connection, folder: &Path) -> Result<Self> {
        let may_change = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&may_change);
        db.authorizer(Some(move |context: AuthContext<'_>| {
            if let AuthAction::Insert { table_name }
            | AuthAction::Update { table_name, .. }
            | AuthAction::Delete { table_name } = context.action
                && matches!(table_name, "grants" | "mutes" | "asks" | "memories" | "memory_keys")
            {
                flag.store(true, Ordering::Relaxed);
            }
            Authorization::Allow
        }))?;
        Ok(Self { path: folder.join(FILE), may_change })
    }

    /// Call it before the commit: the write lock keeps the versions in order, and a rule that
    /// cannot be written here is not acknowledged.
    pub(crate) fn update(&self, db: &Connection) -> Result<()> {
        let is_there = || fs::metadata(&self.path).is_ok_and(|file| file.len() > 0);
        if !self.may_change.load(Ordering::Relaxed) && is_there() {
            return Ok(());
        }
        let json = serde_json::to_vec(&rules(db)?).map_err(std::io::Error::from)?;
        if fs::read(&self.path).ok().as_ref() != Some(&json) {
            private::replace(&self.path, &json)?;
        }
        Ok(())
    }
}

pub(crate) fn saved_rules(folder: &Path) -> Option<Rows> {
    serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()
}

pub(crate) fn rules(db: &Connection) -> Result<Rows> {
    select(db, &format!("WITH bans AS ({})", confirmed_cues()), &RULES, [])
}

pub(crate) fn select(
    db: &Connection,
    with: &str,
    tables: &[(&str, &str)],
    values: impl Params + Copy,
) -> Result<Rows> {
    let rows_of = |(table, condition): &(&str, &str)| {
        let mut select = db.prepare(&format!("{with} SELECT * FROM {table} WHERE {condition}"))?;
        let columns = Vec::from_iter(select.column_names().map(String::from));
        let named = |row: &rusqlite::Row<'_>| {
            let cell = |(at, name): (usize, &String)| Ok((name.clone(), as_json(row.get_ref(at)?)));
            columns.iter().enumerate().map(cell).collect::<rusqlite::Result<Row>>()
        };
        let rows = select.query_map(values, named)?.collect::<Result<_, _>>()?;
        Ok(((*table).to_owned(), rows))
    };
    tables.iter().map(rows_of).collect()
}

fn as_json(value: ValueRef<'_>) -> serde_json::Value {
    match value {
        ValueRef::Integer(number) => number.into(),
        ValueRef::Text(text) => sakshi_text::decode(text).text.into(),
        _ => serde_json::Value::Null,
    }
}

/// Only the tables and columns that this release has.
pub(crate) fn insert(db: &Connection, rows: &Rows) -> Result<()> {
    for (table, rows) in rows {
        let mut known: Vec<String> =
            db.all("SELECT name FROM pragma_table_info(?)", [table], sql::value)?;
        known.retain(|name| rows.first().is_some_and(|row| row.contains_key(name)));
        if known.is_empty() {
            continue;
        }
        let (names, marks) = (known.join("], ["), vec!["?"; known.len()].join(", "));
        let mut insert =
            db.prepare(&format!("INSERT OR IGNORE INTO [{table}] ([{names}]) VALUES ({marks})"))?;
        for row in rows {
            let value = |name| match row.get(name) {
                Some(serde_json::Value::String(text)) => Value::from(text.clone()),
                cell => cell.and_then(serde_json::Value::as_i64).into(),
            };
            insert.execute(params_from_iter(known.iter().map(value)))?;
        }
    }
    Ok(())
}

/// A query for the cues of confirmed memories, which are the ones that can hold a call back.
fn confirmed_cues() -> String {
    format!(
        "SELECT scope, kind, key, rank, place FROM memory_keys
        WHERE scope IN (SELECT 0 UNION SELECT id FROM projects) AND kind = {} AND rank >> {CONFIRMED_BIT}",
        KeyKind::Cue as i64
    )
}
