//! What the guard needs of the store, kept where it can be had without the store.
//!
//! Every transaction that changes a rule rewrites a small file beside the database. A hook that
//! cannot write to the store judges its call on a store in memory, filled from the database if that
//! can be read and from the file if not. A store that is made anew starts with what the file holds.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, OpenFlags, Params, params_from_iter};
use sakshi_files::private;
use sakshi_supervisor::redact;

use crate::database::FILE as DATABASE;
use crate::{Store, StoreError, memory, schema};

/// The name of the file of rules in the store's folder.
pub const FILE: &str = "guard-rules";
/// Readers wait only for a process that has taken the store for itself.
const PATIENCE: Duration = Duration::from_millis(100);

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
/// A session's own rows, which know what its user has asked for and what it has made.
const SESSION: [(&str, &str); 4] = [
    ("runs", "session = ?"),
    ("trees", "id IN (SELECT tree FROM runs WHERE session = ?)"),
    ("projects", "id IN (SELECT project FROM runs WHERE session = ?)"),
    ("receipts", "?1 = ?1 ORDER BY name DESC LIMIT 64"),
];

type Row = BTreeMap<String, serde_json::Value>;
type Rows = BTreeMap<String, Vec<Row>>;

/// Keeps the file in step with one connection.
#[derive(Debug)]
pub(crate) struct RulesFile {
    path: PathBuf,
    /// Statements are cached, so once one that changes rules is prepared, any transaction may run it.
    may_change: Arc<AtomicBool>,
}

impl RulesFile {
    pub(crate) fn watch(connection: &mut Connection, folder: &Path) -> rusqlite::Result<Self> {
        let may_change = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&may_change);
        connection.authorizer(Some(move |context: AuthContext<'_>| {
            if let AuthAction::Insert { table_name }
            | AuthAction::Update { table_name, .. }
            | AuthAction::Delete { table_name } = context.action
                && matches!(table_name, "grants" | "mutes" | "asks" | "memories")
            {
                flag.store(true, Ordering::Relaxed);
            }
            Authorization::Allow
        }))?;
        Ok(Self { path: folder.join(FILE), may_change })
    }

    /// Call it before the commit: the write lock keeps the versions in order, and a rule that
    /// cannot be written here is not acknowledged.
    pub(crate) fn update(&self, connection: &Connection) -> Result<(), StoreError> {
        let is_there = || fs::metadata(&self.path).is_ok_and(|file| file.len() > 0);
        if !self.may_change.load(Ordering::Relaxed) && is_there() {
            return Ok(());
        }
        let json = serde_json::to_vec(&rules(connection)?).map_err(std::io::Error::from)?;
        if fs::read(&self.path).ok().as_ref() != Some(&json) {
            private::replace(&self.path, &json)?;
        }
        Ok(())
    }
}

/// Gives a new store the rules of the one before it. False if there was none.
pub(crate) fn inherit(connection: &Connection, folder: &Path) -> Result<bool, StoreError> {
    let Some(rows) = saved_rules(folder) else { return Ok(false) };
    insert(connection, &rows)?;
    // The new store is in no team.
    connection.execute(
        "DELETE FROM asks WHERE entry ->> 'team' IS NOT NULL
            AND id NOT IN (SELECT terms ->> 'ask' FROM grants)",
        [],
    )?;
    memory::index_all(connection)?;
    Ok(true)
}

impl Store {
    /// A store in memory with the rules of the one in `folder`, and one session's state if that can
    /// be read. Nothing that is written to it is kept.
    pub fn stand_in(folder: &Path, session: &str) -> Result<Self, StoreError> {
        let store = Self::in_memory()?;
        let session = redact(session);
        let (rules, state) = match read_database(folder, &session, None) {
            // On a full or read-only disk, the index that readers share cannot be made.
            Err(StoreError::Full | StoreError::ReadOnly(_) | StoreError::Other(_)) => {
                let unlocked = if cfg!(windows) { "win32-none" } else { "unix-none" };
                read_database(folder, &session, Some(unlocked))
            }
            read => read,
        }
        .unwrap_or_default();
        insert(&store.connection, &rules.or_else(|| saved_rules(folder)).unwrap_or_default())?;
        insert(&store.connection, &state)?;
        Ok(store)
    }

    /// For a stand-in that has missed some events, and cannot know which approvals are used up.
    pub fn drop_one_time_approvals(&mut self) -> Result<(), StoreError> {
        self.connection.execute("DELETE FROM asks WHERE allows IS NOT NULL", [])?;
        Ok(())
    }
}

/// The rules, if the format is this release's, and the session's state.
fn read_database(
    folder: &Path,
    session: &str,
    vfs: Option<&str>,
) -> Result<(Option<Rows>, Rows), StoreError> {
    let (file, flags) = (folder.join(DATABASE), OpenFlags::SQLITE_OPEN_READ_ONLY);
    let mut connection = match vfs {
        Some(vfs) => Connection::open_with_flags_and_vfs(file, flags, vfs)?,
        None => Connection::open_with_flags(file, flags)?,
    };
    connection.busy_timeout(PATIENCE)?;
    if vfs.is_some() {
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    }
    let snapshot = connection.transaction()?;
    let rules = match schema::version(&snapshot) {
        Ok(schema::VERSION) => Some(rules(&snapshot)?),
        Ok(1..) => rules(&snapshot).ok(),
        Ok(0) | Err(StoreError::Newer { .. } | StoreError::Older { .. }) => None,
        Err(error) => return Err(error),
    };
    Ok((rules, select(&snapshot, "", &SESSION, [session]).unwrap_or_default()))
}

fn saved_rules(folder: &Path) -> Option<Rows> {
    serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()
}

fn rules(connection: &Connection) -> rusqlite::Result<Rows> {
    select(connection, &format!("WITH bans AS ({})", memory::confirmed_cues()), &RULES, [])
}

fn select(
    connection: &Connection,
    with: &str,
    tables: &[(&str, &str)],
    values: impl Params + Copy,
) -> rusqlite::Result<Rows> {
    let rows_of = |(table, condition): &(&str, &str)| {
        let mut select =
            connection.prepare(&format!("{with} SELECT * FROM {table} WHERE {condition}"))?;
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
fn insert(connection: &Connection, rows: &Rows) -> rusqlite::Result<()> {
    let mut columns = connection.prepare("SELECT name FROM pragma_table_info(?)")?;
    for (table, rows) in rows {
        let mut known: Vec<String> =
            columns.query_map([table], |row| row.get(0))?.collect::<Result<_, _>>()?;
        known.retain(|name| rows.first().is_some_and(|row| row.contains_key(name)));
        if known.is_empty() {
            continue;
        }
        let (names, marks) = (known.join("], ["), vec!["?"; known.len()].join(", "));
        let mut insert = connection
            .prepare(&format!("INSERT OR IGNORE INTO [{table}] ([{names}]) VALUES ({marks})"))?;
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
