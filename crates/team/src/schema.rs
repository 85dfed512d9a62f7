//! The database's tables, as migrations that are only ever added to.

use sakshi_policy::Policy;

use crate::database::{Database, get};
use crate::{Result, TeamError};

const MIGRATIONS: &[&str] = &[include_str!("../migrations/001-team.sql")];
const VERSION: i64 = MIGRATIONS.len() as i64;
/// Any number would do. It spells "sakshi".
const LOCK: i64 = 0x7361_6b73_6869;
/// The first major version with `xid8`.
const OLDEST_SERVER: i64 = 13;

/// What `init` has found and done.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Migrated {
    /// The schema's version before; 0 if there was none.
    pub found: i64,
    pub version: i64,
    /// Whether the user's budget has become the team's.
    #[serde(rename = "budget_set")]
    pub has_set_budget: bool,
}

/// Read on its own, since every other column may change.
fn version(database: &Database) -> Result<i64> {
    match get(&database.row("SELECT version::int8 FROM sakshi.team", &[])?, "version")? {
        found if found > VERSION => Err(TeamError::Newer { found, known: VERSION }),
        found => Ok(found),
    }
}

pub(crate) fn check(database: &Database) -> Result<()> {
    match version(database)? {
        VERSION => Ok(()),
        found => Err(TeamError::Older { found, known: VERSION }),
    }
}

/// Brings the tables up to date in one transaction, and gives a team without a budget the user's.
pub(crate) fn migrate(database: &Database, policy: &Policy, sets_budget: bool) -> Result<Migrated> {
    database.transaction(|| {
        database.script(&format!("SELECT pg_advisory_xact_lock({LOCK})"))?;
        let facts = database.row(
            "SELECT current_setting('server_version_num')::int8 / 10000 AS release,
                current_setting('server_encoding') = 'UTF8' AS is_utf8,
                EXISTS (SELECT FROM pg_namespace WHERE nspname = 'sakshi') AS has_schema,
                EXISTS (SELECT FROM pg_tables WHERE (schemaname, tablename) = ('sakshi', 'team')) AS has_team",
            &[],
        )?;
        if get::<i64>(&facts, "release")? < OLDEST_SERVER {
            return Err(TeamError::Database(format!("it must be PostgreSQL {OLDEST_SERVER} or later")));
        }
        if !get::<bool>(&facts, "is_utf8")? {
            let cause = "it is not in UTF-8; make one with `createdb -E UTF8 -T template0`";
            return Err(TeamError::Database(cause.to_owned()));
        }
        if !get::<bool>(&facts, "has_schema")? {
            database.script("CREATE SCHEMA sakshi")?;
        }
        let found = if get(&facts, "has_team")? { version(database)? } else { 0 };
        for migration in MIGRATIONS.iter().skip(found.try_into().unwrap_or(0)) {
            database.script(migration)?;
        }
        if found < VERSION {
            database.run("UPDATE sakshi.team SET version = $1", &[&VERSION])?;
        }
        let has_set_budget = sets_budget || found == 0;
        if has_set_budget {
            set_budget(database, policy)?;
        }
        Ok(Migrated { found, version: VERSION, has_set_budget })
    })
}

fn set_budget(database: &Database, policy: &Policy) -> Result<()> {
    let (rules, system) = (policy.budget(), jiff::tz::TimeZone::system());
    let zone = rules.time_zone.as_deref().or(system.iana_name()).unwrap_or("UTC");
    // A zone that the server does not know fails here, and not at every sync.
    let update = "UPDATE sakshi.team SET budget = $1, time_zone = $2 WHERE now() AT TIME ZONE $2 IS NOT NULL";
    database.run(update, &[&serde_json::json!(rules.terms()).to_string(), &zone])
}
