//! What can go wrong with a team, in words that say what to do. None holds a password.

use std::error::Error as _;
use std::time::Duration;

use sakshi_secrets::redact;
use sakshi_store::StoreError;
use sakshi_text::excerpt;
use tokio_postgres::error::SqlState;

pub type Result<T, E = TeamError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum TeamError {
    #[error("no database is set; set SAKSHI_TEAM_URL, or `url` under [team] in your own policy")]
    NoUrl,
    #[error("the team's URL {0}")]
    Url(String),
    #[error("the team's database at {address} cannot be reached: {cause}")]
    Unreachable { address: String, cause: String },
    #[error(
        "the team's database at {address} refused the login: {cause}; check the user and the password in the URL"
    )]
    Login { address: String, cause: String },
    /// The server did not prove who it is, and was told nothing.
    #[error("there is no secure connection to {address}: {cause}; {remedy}")]
    Tls { address: String, cause: String, remedy: &'static str },
    #[error("the database at {0} holds no team; its owner makes one with `sakshi team init`")]
    NoTeam(String),
    #[error(
        "the team's database has a newer schema: it is at version {found}, and this sakshi knows {known}; upgrade sakshi"
    )]
    Newer { found: i64, known: i64 },
    #[error(
        "the team's database has an older schema: it is at version {found}, and this sakshi needs {known}; its owner upgrades it with `sakshi team init`"
    )]
    Older { found: i64, known: i64 },
    #[error("this database role may not do that: {0}")]
    Forbidden(String),
    #[error("this machine is in no team; `sakshi team join` joins one")]
    NotMember,
    #[error(
        "this machine joined the team at {joined}, and {named} holds another; `sakshi team join` leaves the first and joins that"
    )]
    Elsewhere { joined: String, named: String },
    /// The time for one sync is up, or another has taken too long. What was done is kept.
    #[error("the sync has run out of time; the next goes on from here")]
    OutOfTime,
    #[error("the team's database has failed: {0}")]
    Database(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl TeamError {
    pub(crate) fn silent(address: &str, waited: Duration) -> Self {
        let cause = format!("it did not answer within {} s", waited.as_secs_f64().round());
        Self::Unreachable { address: address.to_owned(), cause }
    }

    pub(crate) fn of(error: &tokio_postgres::Error, address: &str) -> Self {
        let address = address.to_owned();
        let said = error.as_db_error().map(|it| it.message().to_owned());
        let words = said.or_else(|| error.source().map(ToString::to_string));
        let cause = excerpt(&redact(&words.unwrap_or_else(|| error.to_string())), 300);
        // The client tells its own kinds of error apart only in words.
        let is = |kind: &str| error.to_string().contains(kind);
        match error.code() {
            Some(&SqlState::UNDEFINED_TABLE | &SqlState::INVALID_SCHEMA_NAME) => {
                Self::NoTeam(address)
            }
            Some(&SqlState::INSUFFICIENT_PRIVILEGE) => Self::Forbidden(cause),
            Some(code) if code.code().starts_with("28") => Self::Login { address, cause },
            // Connections, resources, and an operator's or a time-out's intervention.
            Some(code) if ["08", "53", "57"].iter().any(|class| code.code().starts_with(class)) => {
                Self::Unreachable { address, cause }
            }
            Some(_) => Self::Database(cause),
            None if is("TLS") && cause.contains("does not support") => {
                let remedy = "turn TLS on there, or ask for plain text with sslmode=disable";
                Self::Tls { address, cause, remedy }
            }
            None if is("TLS") => {
                let remedy = "sslrootcert=FILE names a private authority or a self-signed certificate, and sslmode=verify-ca checks no host name";
                Self::Tls { address, cause, remedy }
            }
            None if is("authentication") || cause.contains("password") => {
                Self::Login { address, cause }
            }
            None if is("serializing") || is("column") => Self::Database(cause),
            None => Self::Unreachable { address, cause },
        }
    }
}

impl From<std::io::Error> for TeamError {
    fn from(error: std::io::Error) -> Self {
        Self::Store(error.into())
    }
}
