//! Running a statement and reading its rows.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;

/// Enough for all that one transaction repeats.
pub(crate) const CACHED_STATEMENTS: usize = 64;

/// Reads one row: [`value`], [`json`], [`tuple()`], or any function like them.
pub(crate) trait ReadRow<T>: FnMut(&Row<'_>) -> rusqlite::Result<T> {}
impl<T, F: FnMut(&Row<'_>) -> rusqlite::Result<T>> ReadRow<T> for F {}

/// Each statement is compiled once for a connection.
pub(crate) trait Sql {
    fn run(&self, sql: &str, values: impl Params) -> Result<()>;
    fn all<T>(&self, sql: &str, values: impl Params, read: impl ReadRow<T>) -> Result<Vec<T>>;
    fn first<T>(&self, sql: &str, values: impl Params, read: impl ReadRow<T>) -> Result<Option<T>>;
    /// The first row, where it is an error if there is none.
    fn one<T>(&self, sql: &str, values: impl Params, read: impl ReadRow<T>) -> Result<T> {
        Ok(self.first(sql, values, read)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }
}

impl Sql for Connection {
    fn run(&self, sql: &str, values: impl Params) -> Result<()> {
        Ok(self.prepare_cached(sql)?.execute(values).map(drop)?)
    }

    fn all<T>(&self, sql: &str, values: impl Params, read: impl ReadRow<T>) -> Result<Vec<T>> {
        Ok(self.prepare_cached(sql)?.query_map(values, read)?.collect::<Result<_, _>>()?)
    }

    fn first<T>(&self, sql: &str, values: impl Params, read: impl ReadRow<T>) -> Result<Option<T>> {
        Ok(self.prepare_cached(sql)?.query_row(values, read).optional()?)
    }
}

/// The first column.
pub(crate) fn value<T: FromSql>(row: &Row<'_>) -> rusqlite::Result<T> {
    row.get(0)
}

/// The first column, parsed as JSON.
pub(crate) fn json<T: DeserializeOwned>(row: &Row<'_>) -> rusqlite::Result<T> {
    row.get(0).map(|Json(value)| value)
}

/// A column's bytes, without a copy.
pub(crate) fn blob<'a>(row: &'a Row<'_>, column: usize) -> rusqlite::Result<&'a [u8]> {
    Ok(row.get_ref(column)?.as_blob()?)
}

/// All columns.
pub(crate) fn tuple<T>(row: &Row<'_>) -> rusqlite::Result<T>
where
    T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>,
{
    row.try_into()
}

/// A value that is kept as JSON text in a column.
pub(crate) struct Json<T>(pub(crate) T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign<'_>) -> rusqlite::Result<()> {
        let failure =
            |error: serde_json::Error| rusqlite::Error::ToSqlConversionFailure(error.into());
        column.assign_transient_text(serde_json::to_string(&self.0).map_err(failure)?)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?)
            .map(Self)
            .map_err(|error| FromSqlError::Other(error.into()))
    }
}
