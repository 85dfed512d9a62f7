//! Makes a connection in the first of its mode's ways that the server accepts.

use std::time::{Duration, Instant};

use tokio_postgres::config::SslMode;
use tokio_postgres::error::SqlState;
use tokio_postgres::{Client, Error};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::address::Address;
use crate::{Protection, Result, TeamError};

/// A full server is tried again until `last_try`.
pub(crate) async fn connect(address: &Address, last_try: Instant) -> Result<(Client, Protection)> {
    let mut failures = Vec::new();
    for protection in address.tls.attempts() {
        let mut config = address.config.clone();
        let is_plain = protection == Protection::Plain;
        config.ssl_mode(if is_plain { SslMode::Disable } else { SslMode::Require });
        let tls = MakeRustlsConnect::new(address.tls.client(protection)?);
        let error = loop {
            match config.connect(tls.clone()).await {
                Ok((client, connection)) => {
                    tokio::spawn(connection);
                    return Ok((client, protection));
                }
                // A fleet that starts at once takes turns.
                Err(error)
                    if error.code() == Some(&SqlState::TOO_MANY_CONNECTIONS)
                        && Instant::now() < last_try =>
                {
                    let turn = Duration::from_millis(50 + u64::from(std::process::id() % 200));
                    tokio::time::sleep(turn).await;
                }
                Err(error) => break error,
            }
        };
        let failure = TeamError::of(&error, &address.name);
        let was_refused = error.code().is_some() || matches!(failure, TeamError::Tls { .. });
        failures.push((weight(&error, &failure), failure));
        if !was_refused {
            break;
        }
    }
    let telling = failures.into_iter().max_by_key(|(weight, _)| *weight);
    Err(telling.map_or(TeamError::NoUrl, |(_, failure)| failure))
}

/// That the server does not take one way says less than what went wrong on the other.
fn weight(error: &Error, failure: &TeamError) -> u8 {
    match (error.code(), failure) {
        (_, TeamError::Tls { cause, .. }) if cause.contains("does not support") => 0,
        (Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION), _) => 1,
        _ => 2,
    }
}
