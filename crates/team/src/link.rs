//! One connection, on which nothing waits for longer than a time-out.

use std::cell::Cell;
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{FromSqlOwned, ToSql, Type};
use tokio_postgres::{Client, Row};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::TeamError;
use crate::address::Address;

/// A parameter that knows its type, so that a query is one round trip and prepares nothing.
pub(crate) trait Value: ToSql + Sync {
    fn kind(&self) -> Type;
}

macro_rules! values {
    ($($kind:ident: $($rust:ty),+;)+) => {$($(
        impl Value for $rust {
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

pub(crate) fn get<T: FromSqlOwned>(row: &Row, column: &str) -> Result<T, TeamError> {
    row.try_get(column).map_err(|error| TeamError::Database(format!("`{column}`: {error}")))
}

pub(crate) struct Link {
    /// Taken only to be shut down.
    runtime: Option<Runtime>,
    client: Option<Client>,
    pub(crate) address: String,
    timeout: Duration,
    /// After this no further work is begun.
    pub(crate) deadline: Option<Instant>,
    /// It has timed out, and may be in the middle of anything.
    is_lost: Cell<bool>,
}

impl Link {
    /// `greeting` is how long the connection may take, and `timeout` each query.
    pub(crate) fn open(
        address: &Address,
        greeting: Duration,
        timeout: Duration,
    ) -> Result<Self, TeamError> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let tls = MakeRustlsConnect::new(address.tls()?);
        let mut link = Self {
            runtime: Some(runtime),
            client: None,
            address: address.name.clone(),
            timeout: greeting,
            deadline: None,
            is_lost: Cell::new(false),
        };
        let last_try = Instant::now() + greeting.mul_f64(0.8);
        link.client = Some(link.wait(async {
            let (client, connection) = loop {
                match address.config.connect(tls.clone()).await {
                    // A fleet that starts at once takes turns.
                    Err(error)
                        if error.code() == Some(&SqlState::TOO_MANY_CONNECTIONS)
                            && Instant::now() < last_try =>
                    {
                        let turn = Duration::from_millis(50 + u64::from(std::process::id() % 200));
                        tokio::time::sleep(turn).await;
                    }
                    result => break result?,
                }
            };
            tokio::spawn(connection);
            Ok(client)
        })?);
        // A member that vanishes with the budget locked lets go before the others give up.
        let limit = timeout.as_millis();
        link.script(&format!(
            "SET statement_timeout = {limit}; SET idle_in_transaction_session_timeout = {};
            SET default_transaction_isolation = 'read committed'",
            limit / 2
        ))?;
        link.timeout = timeout;
        Ok(link)
    }

    fn wait<T>(
        &self,
        work: impl Future<Output = Result<T, tokio_postgres::Error>>,
    ) -> Result<T, TeamError> {
        let silent = || TeamError::silent(&self.address, self.timeout);
        let runtime = self.runtime.as_ref().filter(|_| !self.is_lost.get()).ok_or_else(silent)?;
        let result = runtime.block_on(async { tokio::time::timeout(self.timeout, work).await });
        self.is_lost.set(result.is_err());
        result.map_err(|_| silent())?.map_err(|error| TeamError::of(&error, &self.address))
    }

    fn client(&self) -> Result<&Client, TeamError> {
        self.client.as_ref().ok_or_else(|| TeamError::silent(&self.address, self.timeout))
    }

    /// Fails once the time for the whole sync is up.
    pub(crate) fn go_on(&self) -> Result<(), TeamError> {
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(TeamError::OutOfTime),
            _ => Ok(()),
        }
    }

    pub(crate) fn script(&self, statements: &str) -> Result<(), TeamError> {
        self.wait(self.client()?.batch_execute(statements))
    }

    pub(crate) fn rows(&self, query: &str, values: &[&dyn Value]) -> Result<Vec<Row>, TeamError> {
        let typed = |value: &&dyn Value| value.kind();
        let values: Vec<_> =
            values.iter().map(|it| (*it as &(dyn ToSql + Sync), typed(it))).collect();
        self.wait(self.client()?.query_typed(query, &values))
    }

    pub(crate) fn row(&self, query: &str, values: &[&dyn Value]) -> Result<Row, TeamError> {
        let missing = || TeamError::Database("a row that must be there is missing".to_owned());
        self.rows(query, values)?.pop().ok_or_else(missing)
    }

    pub(crate) fn run(&self, statement: &str, values: &[&dyn Value]) -> Result<(), TeamError> {
        self.rows(statement, values).map(drop)
    }

    pub(crate) fn transaction<T>(
        &self,
        work: impl FnOnce() -> Result<T, TeamError>,
    ) -> Result<T, TeamError> {
        self.script("BEGIN ISOLATION LEVEL READ COMMITTED")?;
        let result = work();
        let end = self.script(if result.is_ok() { "COMMIT" } else { "ROLLBACK" });
        result.and_then(|value| end.map(|()| value))
    }
}

impl Drop for Link {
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
