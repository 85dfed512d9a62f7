//! Reads the rows that have changed, a page at a time, and misses none.
//!
//! Transactions commit in another order than they begin, so no single number says how far a table
//! has been read. A snapshot does: it names the first transaction that had not begun, and those
//! that were still open. The next read takes exactly the rows of both kinds.

use serde::{Deserialize, Serialize};
use tokio_postgres::Row;

use crate::Result;
use crate::database::{Database, Parameter, get};

pub(crate) const PAGE: u32 = 200;

/// A table with the columns `changed` and `id`, and an index that ends in them.
pub(crate) struct Feed<'a> {
    /// The `SELECT` and `FROM` of its query.
    pub(crate) select: &'a str,
    /// For a table that is read by project.
    pub(crate) project: Option<&'a str>,
}

/// How far a feed has been read. It can be kept between any two pages.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// All that this snapshot shows has been read.
    read: Option<String>,
    /// The snapshot that is being read up to, and the last row so far.
    reading: Option<(String, (u64, String))>,
}

impl Cursor {
    /// One that cannot be read starts from nothing, which is always safe.
    pub(crate) fn of(bookmark: Option<String>) -> Self {
        bookmark.and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default()
    }

    pub(crate) fn bookmark(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

/// The first transaction that a snapshot does not show, and the earlier ones that it does not.
fn unseen(snapshot: &str) -> Option<(u64, Vec<&str>)> {
    let (first, open) = snapshot.split_once(':')?.1.split_once(':')?;
    Some((first.parse().ok()?, open.split(',').filter(|it| !it.is_empty()).collect()))
}

impl Feed<'_> {
    /// Hands each page to `take`, with the cursor to keep in the same transaction. With nothing
    /// new it is never called, so an idle member writes nothing anywhere.
    pub(crate) fn read(
        &self,
        database: &Database,
        mut cursor: Cursor,
        mut take: impl FnMut(&[Row], &Cursor) -> Result<()>,
    ) -> Result<()> {
        // One that was cut short is finished first, and does not show what has come since.
        let mut is_behind = cursor.reading.is_some();
        loop {
            database.check_deadline()?;
            let is_under_way = cursor.reading.is_some();
            let (goal, after) = match cursor.reading.take() {
                Some(reading) => reading,
                None => {
                    let row = database.row("SELECT pg_current_snapshot()::text AS now", &[])?;
                    (get(&row, "now")?, (0, String::new()))
                }
            };
            let rows = self.page(database, cursor.read.as_deref(), &goal, after)?;
            match rows.last().filter(|_| rows.len() == PAGE as usize) {
                Some(last) => {
                    let changed = get::<String>(last, "place")?.parse().unwrap_or(u64::MAX);
                    cursor.reading = Some((goal, (changed, get(last, "id")?)));
                }
                None => cursor.read = Some(goal),
            }
            if is_under_way || !rows.is_empty() {
                take(&rows, &cursor)?;
            }
            if cursor.reading.is_none() && !std::mem::take(&mut is_behind) {
                return Ok(());
            }
        }
    }

    fn page(
        &self,
        database: &Database,
        read: Option<&str>,
        goal: &str,
        after: (u64, String),
    ) -> Result<Vec<Row>> {
        let unseen = read.and_then(unseen);
        // A first read takes every row: one from a dump has the number of another server's transaction.
        let is_first = unseen.is_none();
        let (first, open) = unseen.unwrap_or_default();
        let later = after.clone().max((first, String::new()));
        let (after_changed, later_changed) = (after.0.to_string(), later.0.to_string());
        let mut values: Vec<&dyn Parameter> =
            vec![&is_first, &goal, &open, &after_changed, &after.1, &later_changed, &later.1];
        values.extend(self.project.as_ref().map(|it| it as &dyn Parameter));
        let part = |condition: &str| {
            format!(
                "({} WHERE {condition} AND ($1 OR pg_visible_in_snapshot(changed, $2::pg_snapshot)) {}
                ORDER BY changed, id LIMIT {PAGE})",
                self.select,
                if self.project.is_some() { "AND project = $8" } else { "" },
            )
        };
        let query = format!(
            "SELECT changed::text AS place, * FROM ({} UNION ALL {}) AS page ORDER BY changed, id LIMIT {PAGE}",
            part(
                "cardinality($3) > 0 AND changed = ANY ($3::xid8[]) AND (changed, id) > ($4::xid8, $5)"
            ),
            part("(changed, id) > ($6::xid8, $7)"),
        );
        database.rows(&query, &values)
    }
}
