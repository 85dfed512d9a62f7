//! One connection, on which nothing waits for longer than a time-out.
//!
//! Behind a pooler the next transaction on a server's connection may be anyone's. So every statement
//! runs in a transaction that brings its own settings, and nothing is set for the session.

use std::cell::Cell;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use tokio::runtime::Runtime;
use tokio_postgres::types::{FromSqlOwned, ToSql, Type};
use tokio_postgres::{Client, Row};

use crate::address::Address;
use crate::{Protection, Result, TeamError, connecting};

/// A parameter that knows its type, so that a query is one round trip and prepares nothing.
pub(crate) trait Parameter: ToSql + Sync {
    fn kind(&self) -> Type;
}

macro_rules! values {
    ($($kind:ident: $($rust:ty),+;)+) => {$($(
        impl Parameter for $rust {
            fn kind(&self) -> Type {
                Type::$kind
            }
        }
    )+)+};
}

values! {
    TEXT: &str, String, Option<String>;
    INT8: i64, Option<i64>;
    BOOL: bool;
    TEXT_ARRAY: Vec<&str>, Vec<String>;
    INT8_ARRAY: Vec<i64>;
}

pub(crate) fn get<T: FromSqlOwned>(row: &Row, column: &str) -> Result<T> {
    row.try_get(column).map_err(|error| TeamError::Database(format!("`{column}`: {error}")))
}

/// A column of JSON text. `None` if it is null or cannot be parsed.
pub(crate) fn get_json<T: DeserializeOwned>(row: &Row, column: &str) -> Result<Option<T>> {
    Ok(get::<Option<String>>(row, column)?.and_then(|it| serde_json::from_str(&it).ok()))
}

pub(crate) struct Database {
    /// Taken only to be shut down.
    runtime: Option<Runtime>,
    client: Option<Client>,
    pub(crate) address: String,
    pub(crate) protection: Protection,
    timeout: Duration,
    /// After this no further work is begun.
    pub(crate) deadline: Option<Instant>,
    /// It has timed out, and may be in the middle of anything.
    is_lost: Cell<bool>,
    is_in_transaction: Cell<bool>,
}

impl Database {
    /// `greeting` is how long the connection may take, and `timeout` each query.
    pub(crate) fn open(
        address: &Address,
        connect_timeout: Duration,
        timeout: Duration,
    ) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut database = Self {
            runtime: Some(runtime),
            client: None,
            address: address.name.clone(),
            protection: Protection::Plain,
            timeout: connect_timeout,
            deadline: None,
            is_lost: Cell::new(false),
            is_in_transaction: Cell::new(false),
        };
        let last_try = Instant::now() + connect_timeout.mul_f64(0.8);
        let (client, protection) = database.wait(connecting::connect(address, last_try))??;
        (database.client, database.protection, database.timeout) =
            (Some(client), protection, timeout);
        Ok(database)
    }

    fn wait<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let silent = || TeamError::silent(&self.address, self.timeout);
        let runtime = self.runtime.as_ref().filter(|_| !self.is_lost.get()).ok_or_else(silent)?;
        let result = runtime.block_on(async { tokio::time::timeout(self.timeout, work).await });
        self.is_lost.set(result.is_err());
        result.map_err(|_| silent())
    }

    fn begin(&self) -> String {
        // A member that vanishes with the budget locked lets go before the others give up.
        let limit = self.timeout.as_millis();
        format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL statement_timeout = {limit};
            SET LOCAL idle_in_transaction_session_timeout = {}",
            limit / 2
        )
    }

    /// Runs a request in the open transaction, or else in one of its own.
    fn send<T>(
        &self,
        request: impl Future<Output = Result<T, tokio_postgres::Error>>,
    ) -> Result<T> {
        let client = self.client()?;
        let reply = self.wait(async {
            if self.is_in_transaction.get() {
                return request.await;
            }
            // Polled in this order, the three go out together and cost one round trip.
            let begin = self.begin();
            let (begun, reply, ended) = tokio::join!(
                biased;
                client.batch_execute(&begin),
                request,
                client.batch_execute("COMMIT")
            );
            begun.and(reply).and_then(|reply| ended.map(|()| reply))
        });
        reply?.map_err(|error| TeamError::of(&error, &self.address))
    }

    fn client(&self) -> Result<&Client> {
        self.client.as_ref().ok_or_else(|| TeamError::silent(&self.address, self.timeout))
    }

    /// Fails once the time for the whole sync is up.
    pub(crate) fn check_deadline(&self) -> Result<()> {
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(TeamError::OutOfTime),
            _ => Ok(()),
        }
    }

    pub(crate) fn script(&self, statements: &str) -> Result<()> {
        self.send(self.client()?.batch_execute(statements))
    }

    pub(crate) fn rows(&self, query: &str, values: &[&dyn Parameter]) -> Result<Vec<Row>> {
        let values =
            Vec::from_iter(values.iter().map(|it| (*it as &(dyn ToSql + Sync), it.kind())));
        self.send(self.client()?.query_typed(query, &values))
    }

    pub(crate) fn row(&self, query: &str, values: &[&dyn Parameter]) -> Result<Row> {
        let missing = || TeamError::Database("a row that must be there is missing".to_owned());
        self.rows(query, values)?.pop().ok_or_else(missing)
    }

    /// The column of each row that has this name.
    pub(crate) fn column<T: FromSqlOwned>(
        &self,
        name: &str,
        query: &str,
        values: &[&dyn Parameter],
    ) -> Result<Vec<T>> {
        self.rows(query, values)?.iter().map(|row| get(row, name)).collect()
    }

    pub(crate) fn run(&self, statement: &str, values: &[&dyn Parameter]) -> Result<()> {
        self.rows(statement, values).map(drop)
    }

    pub(crate) fn transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.is_in_transaction.set(true);
        let result = self.script(&self.begin()).and_then(|()| work());
        let end = self.script(if result.is_ok() { "COMMIT" } else { "ROLLBACK" });
        self.is_in_transaction.set(false);
        result.and_then(|value| end.map(|()| value))
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        drop(self.client.take());
        if let Some(runtime) = self.runtime.take() {
            // One turn says goodbye, which keeps a complaint out of the server's log.
            runtime.block_on(tokio::task::yield_now());
            // A name look-up that hangs must not be waited for.
            runtime.shutdown_background();
        }
    }
}
