//! Long jobs, done in short transactions so that hooks get their turn.

use std::fs::File;
use std::time::{Duration, Instant};

use rusqlite::types::Value;
use rusqlite::{Connection, Row, params_from_iter};
use sakshi_files::private;

use crate::sql::{self, Sql};
use crate::{Result, Store, Writer};

/// A job's own tables start with this. One that was killed leaves them to the next.
pub(crate) const SCRATCH: &str = "scratch_";
/// A store with no more content than this is rewritten in one go.
const SMALL_STORE: i64 = 8 << 20;
/// How long a turn should hold the write lock.
const TURN: Duration = Duration::from_millis(40);
/// Several times as long as a waiting hook sleeps.
const SHORTEST_REST: Duration = Duration::from_millis(6);
const FIRST_SLICE: u32 = 128;
/// How long one job waits for another.
const PATIENCE: Duration = Duration::from_secs(600);

impl Store {
    /// Calls `work` in one transaction after another, until it returns false. It is told how many
    /// rows to take, which follows how long its last turn took.
    pub(crate) fn in_turns(
        &self,
        mut work: impl FnMut(&mut Writer<'_>, u32) -> Result<bool>,
    ) -> Result<()> {
        let mut rows = FIRST_SLICE;
        loop {
            let (transaction, started) = (self.begin()?, Instant::now());
            if !self.write_in(transaction, |writer| work(writer, rows))? {
                return Ok(());
            }
            let took = started.elapsed();
            rows = if took > TURN { (rows / 2).max(8) } else { (rows + rows / 2).min(1 << 13) };
            self.drain_log();
            std::thread::sleep(SHORTEST_REST.max(took / 4));
        }
    }

    /// Runs statements outside a transaction, waiting as [`Self::read`] does.
    pub(crate) fn script(&self, statements: &str) -> Result<()> {
        self.read(|db| Ok(db.execute_batch(statements)?))
    }

    /// Copies the log into the database without the write lock, so that emptying it is quick.
    fn drain_log(&self) {
        self.db.query_row("PRAGMA main.wal_checkpoint(PASSIVE)", [], |_| Ok(())).ok();
    }

    /// Only one job at a time has scratch tables.
    pub(crate) fn claim_scratch(&self) -> Result<File> {
        let path = format!("{}-job", self.db.path().unwrap_or_default());
        let claim = private::lock(path.as_ref(), Instant::now() + PATIENCE)?;
        self.drop_scratch()?;
        Ok(claim)
    }

    /// Their pages are left as they are, for [`Self::scrub`].
    pub(crate) fn drop_scratch(&self) -> Result<()> {
        self.db.pragma_update(None, "secure_delete", false)?;
        for name in self.read(|it| tables(it, true))? {
            let mut slices = self.read(|it| TableCursor::new(it, "main", &name))?;
            self.in_turns(|writer, rows| {
                slices.next(writer.db, rows, &[&format!("DELETE FROM [{name}]")])
            })?;
            self.script(&format!("DROP TABLE main.[{name}]"))?;
        }
        Ok(self.db.pragma_update(None, "secure_delete", true)?)
    }

    /// Rewrites the file and empties the log, so that nothing that was deleted is left in either.
    ///
    /// `VACUUM` holds the write lock for as long as the store is large. So in a large one each row
    /// is deleted, which zeroes its place, and put back; then the free pages are filled with zeros.
    pub(crate) fn scrub(&self) -> Result<()> {
        let _claim = self.claim_scratch()?;
        if self.is_small()? {
            self.script("VACUUM")?;
        } else {
            self.read(|it| tables(it, false))?.iter().try_for_each(|name| self.rewrite(name))?;
            self.zero_free_pages()?;
        }
        self.drain_log();
        self.empty_log()
    }

    pub(crate) fn is_small(&self) -> Result<bool> {
        let size = "SELECT (page_count - freelist_count) * page_size
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        Ok(self.read(|it| it.one(size, [], sql::value::<i64>))? <= SMALL_STORE)
    }

    fn rewrite(&self, table: &str) -> Result<()> {
        let mut slices = self.read(|it| TableCursor::new(it, "main", table))?;
        self.db.execute_batch(&format!(
            "PRAGMA temp_store = MEMORY; DROP TABLE IF EXISTS temp.slice;
            CREATE TEMP TABLE slice AS SELECT * FROM main.[{table}] WHERE false"
        ))?;
        let take = format!("INSERT INTO temp.slice SELECT * FROM main.[{table}]");
        let put_back =
            format!("INSERT INTO main.[{table}] SELECT * FROM temp.slice; DELETE FROM temp.slice");
        self.in_turns(|writer, rows| {
            let delete = format!("DELETE FROM main.[{table}]");
            let has_more = slices.next(writer.db, rows, &[&take, &delete])?;
            writer.db.execute_batch(&put_back)?;
            Ok(has_more)
        })
    }

    fn zero_free_pages(&self) -> Result<()> {
        let create = format!("CREATE TABLE {SCRATCH}zeros (id INTEGER PRIMARY KEY, zeros BLOB)");
        // A page that is still cached would be written out again as it was.
        self.script(&format!("PRAGMA shrink_memory; {create}"))?;
        // SQLite keeps 600 bytes of such a row in the table itself, and fills whole pages with the rest.
        let fill = format!(
            "INSERT INTO {SCRATCH}zeros (zeros) SELECT zeroblob(min(freelist_count, 8) * (page_size - 4) + 600)
            FROM pragma_freelist_count, pragma_page_size WHERE freelist_count > 0"
        );
        self.in_turns(|writer, rows| {
            let mut fill = writer.db.prepare(&fill)?;
            for _ in 0..rows {
                if fill.execute([])? == 0 {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        self.drop_scratch()
    }
}

/// The names of the scratch tables, or of all others.
pub(crate) fn tables(db: &Connection, scratch: bool) -> Result<Vec<String>> {
    let select = "SELECT name FROM main.sqlite_schema
        WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND (instr(name, ?) = 1) = ?";
    db.all(select, (SCRATCH, scratch), sql::value)
}

/// 0 for a table that is not there.
pub(crate) fn count_rows(db: &Connection, table: &str) -> Result<u64> {
    if !db.table_exists(None, table)? {
        return Ok(0);
    }
    db.one(&format!("SELECT count(*) FROM {table}"), [], sql::value).map(i64::unsigned_abs)
}

/// Walks through a table in the order of its primary key.
pub(crate) struct TableCursor {
    source: String,
    key: String,
    /// The key of the last row that was taken.
    last: Vec<Value>,
}

impl TableCursor {
    /// `database` is `main`, or the name of an attached one.
    pub(crate) fn new(db: &Connection, database: &str, table: &str) -> Result<Self> {
        let select = "SELECT coalesce(group_concat('[' || name || ']', ', ' ORDER BY pk), 'rowid')
            FROM pragma_table_info(?, 'main') WHERE pk";
        let key = db.query_row(select, [table], |row| row.get(0))?;
        Ok(Self { source: format!("{database}.[{table}]"), key, last: Vec::new() })
    }

    /// Runs each statement with a `WHERE` for the next rows. False if they were the last.
    pub(crate) fn next(&mut self, db: &Connection, rows: u32, statements: &[&str]) -> Result<bool> {
        let Self { source, key, last } = self;
        let bound = |sign: &str, values: &[Value]| match values.len() {
            0 => "true".to_owned(),
            count => format!("({key}) {sign} ({})", vec!["?"; count].join(", ")),
        };
        let after = bound(">", last);
        let select = format!(
            "SELECT {key} FROM {source} WHERE {after} ORDER BY {key} LIMIT 1 OFFSET {rows}"
        );
        let whole =
            |row: &Row<'_>| (0..row.as_ref().column_count()).map(|at| row.get(at)).collect();
        let end: Vec<Value> =
            db.first(&select, params_from_iter(&*last), whole)?.unwrap_or_default();
        for statement in statements {
            let sql = format!("{statement} WHERE {after} AND {}", bound("<=", &end));
            db.execute(&sql, params_from_iter(last.iter().chain(&end)))?;
        }
        *last = end;
        Ok(!last.is_empty())
    }
}
