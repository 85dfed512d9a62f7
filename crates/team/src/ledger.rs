//! The budget's counters and exclusions: its [store seam](sakshi_budget::Store) on PostgreSQL.

use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use sakshi_asks::EXCLUSION_LIFETIME;
use sakshi_budget::{Admission, Scope, Store as BudgetStore, Tier};

use crate::database::{Database, get};
use crate::settings::{from_millis, millis};
use crate::{Result, TeamError};

/// One day's counters, within a transaction that holds the lock on their outermost scope.
pub(crate) struct Counters<'a> {
    database: &'a Database,
    day: String,
    /// What has been read. Nobody else can change it meanwhile.
    counts: BTreeMap<String, u64>,
    excluded: Option<Vec<String>>,
}

impl<'a> Counters<'a> {
    /// Runs `work` in one transaction, in which no other can charge any scope under `outermost`.
    pub(crate) fn hold<T>(
        database: &'a Database,
        (day, outermost): (Date, &str),
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut counters = Self::unheld(database, day);
        database.transaction(|| {
            let lock = "INSERT INTO sakshi.spent VALUES ($1, $2, 0)
                ON CONFLICT (day, scope) DO UPDATE SET count = spent.count WHERE false";
            database.run(lock, &[&counters.day, &outermost])?;
            work(&mut counters)
        })
    }

    fn unheld(database: &'a Database, day: Date) -> Self {
        Self { database, day: day.to_string(), counts: BTreeMap::new(), excluded: None }
    }

    /// Reads the counters of these chains in one round trip.
    pub(crate) fn load(&mut self, scopes: &[Scope]) -> Result<()> {
        let keys = scopes.iter().flat_map(Scope::chain);
        let keys: Vec<_> = keys.filter(|key| !self.counts.contains_key(*key)).collect();
        if keys.is_empty() {
            return Ok(());
        }
        let select = "SELECT scope, count FROM sakshi.spent WHERE day = $1 AND scope = ANY ($2)";
        let rows = self.database.rows(select, &[&self.day, &keys])?;
        self.counts.extend(keys.into_iter().map(|key| (key.to_owned(), 0)));
        for row in rows {
            self.counts
                .insert(get(&row, "scope")?, get::<i64>(&row, "count")?.max(0).cast_unsigned());
        }
        Ok(())
    }

    pub(crate) fn charge(&mut self, scope: &Scope) -> Result<()> {
        let charge = "INSERT INTO sakshi.spent SELECT $1, unnest($2), 1
            ON CONFLICT (day, scope) DO UPDATE SET count = spent.count + 1";
        self.database.run(charge, &[&self.day, &Vec::from_iter(scope.chain())])?;
        for key in scope.chain() {
            self.counts.entry(key.to_owned()).and_modify(|count| *count += 1);
        }
        Ok(())
    }
}

/// The sources that are excluded now, each with its end in the database's milliseconds.
pub(crate) fn exclusions(database: &Database) -> Result<Vec<(String, Option<i64>)>> {
    let select = format!(
        "SELECT source, {} AS ends FROM sakshi.exclusions
        WHERE until IS NULL OR until > now() ORDER BY source LIMIT 1000",
        millis("until")
    );
    let rows = database.rows(&select, &[])?;
    rows.iter().map(|row| Ok((get(row, "source")?, get(row, "ends")?))).collect()
}

/// For a time, or for good. A permanent exclusion never becomes a transient one.
pub(crate) fn exclude(
    database: &Database,
    source: &str,
    span: Option<SignedDuration>,
) -> Result<()> {
    let insert = format!(
        "INSERT INTO sakshi.exclusions VALUES ($1, {}) ON CONFLICT (source)
        DO UPDATE SET until = excluded.until WHERE exclusions.until IS NOT NULL",
        from_millis(&format!("({} + $2)", millis("now()")))
    );
    let longest = Timestamp::MAX.as_millisecond() / 2;
    let span = span.map(|it| it.as_millis().try_into().unwrap_or(longest).min(longest));
    database.run(&insert, &[&source, &span])
}

/// False if the source had no transient exclusion.
pub(crate) fn retract(database: &Database, source: &str) -> Result<bool> {
    let delete =
        "DELETE FROM sakshi.exclusions WHERE source = $1 AND until > now() RETURNING source";
    Ok(!database.rows(delete, &[&source])?.is_empty())
}

impl BudgetStore for Counters<'_> {
    type Error = TeamError;

    fn spent(&mut self, scope: &str) -> Result<u64> {
        self.load(&[Scope::new(scope)])?;
        Ok(self.counts.get(scope).copied().unwrap_or(0))
    }

    fn is_excluded(&mut self, source: &str) -> Result<bool> {
        if self.excluded.is_none() {
            self.excluded = Some(exclusions(self.database)?.into_iter().map(|it| it.0).collect());
        }
        Ok(self.excluded.iter().flatten().any(|excluded| excluded == source))
    }

    fn exclude(&mut self, source: &str, tier: Tier) -> Result<()> {
        self.excluded = None;
        exclude(self.database, source, (tier == Tier::Transient).then_some(EXCLUSION_LIFETIME))
    }

    fn retract(&mut self, source: &str) -> Result<()> {
        self.excluded = None;
        retract(self.database, source).map(drop)
    }

    fn check_and_charge(
        &mut self,
        source: &str,
        scope: &Scope,
        decide: impl Fn(bool, &[u64]) -> Admission,
    ) -> Result<Admission> {
        self.load(std::slice::from_ref(scope))?;
        let spent = scope.chain().map(|key| self.spent(key)).collect::<Result<Vec<_>, _>>()?;
        let admission = decide(self.is_excluded(source)?, &spent);
        if admission.is_admitted() {
            self.charge(scope)?;
        }
        Ok(admission)
    }
}

/// A team's database as the kernel's [seam](sakshi_budget::Store), on the team's day at the time
/// of connecting. Each call is a transaction, and a transient exclusion lasts for 24 hours.
pub struct TeamBudget {
    pub(crate) database: Database,
    pub(crate) day: Date,
}

impl TeamBudget {
    fn counters(&self) -> Counters<'_> {
        Counters::unheld(&self.database, self.day)
    }
}

impl BudgetStore for TeamBudget {
    type Error = TeamError;

    fn spent(&mut self, scope: &str) -> Result<u64> {
        self.counters().spent(scope)
    }

    fn is_excluded(&mut self, source: &str) -> Result<bool> {
        self.counters().is_excluded(source)
    }

    fn exclude(&mut self, source: &str, tier: Tier) -> Result<()> {
        self.counters().exclude(source, tier)
    }

    fn retract(&mut self, source: &str) -> Result<()> {
        self.counters().retract(source)
    }

    fn check_and_charge(
        &mut self,
        source: &str,
        scope: &Scope,
        decide: impl Fn(bool, &[u64]) -> Admission,
    ) -> Result<Admission> {
        let outermost = scope.chain().next().unwrap_or_default();
        Counters::hold(&self.database, (self.day, outermost), |it| {
            it.check_and_charge(source, scope, decide)
        })
    }
}
