//! What holds for the whole team at one moment: its day, its budget and the database's clock.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use sakshi_policy::{BudgetRules, Policy, TeamTerms};

use crate::database::{Database, get};
use crate::{Result, TeamError, schema};

pub(crate) struct TeamSettings {
    pub(crate) team: String,
    pub(crate) terms: TeamTerms,
    pub(crate) rules: BudgetRules,
    pub(crate) time_zone: String,
    pub(crate) day: Date,
    /// By this machine's clock, as is the next.
    pub(crate) renews: Timestamp,
    pub(crate) quiet_until: Option<Timestamp>,
    pub(crate) may_answer: bool,
    pub(crate) clock: Clock,
}

/// Translates between this machine's clock and the database's, which alone decides anything.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    /// How far the database is ahead.
    lead: SignedDuration,
}

impl Clock {
    pub(crate) fn theirs(self, ours: Timestamp) -> Timestamp {
        ours.checked_add(self.lead).unwrap_or(ours)
    }

    pub(crate) fn ours(self, theirs: Timestamp) -> Timestamp {
        theirs.checked_sub(self.lead).unwrap_or(theirs)
    }

    /// From what [`millis`] gives.
    pub(crate) fn read(self, milliseconds: i64) -> Timestamp {
        self.ours(Timestamp::from_millisecond(milliseconds).unwrap_or_default())
    }

    /// For what [`from_millis`] takes. Nothing has happened in the future.
    pub(crate) fn write(self, past: Timestamp) -> i64 {
        self.theirs(past.min(Timestamp::now())).as_millisecond().max(0)
    }
}

/// SQL for a time as milliseconds since 1970.
pub(crate) fn millis(time: &str) -> String {
    format!("(extract(epoch FROM {time}) * 1000)::int8")
}

/// SQL for the time that is so many milliseconds after 1970.
pub(crate) fn from_millis(milliseconds: &str) -> String {
    format!("to_timestamp({milliseconds} / 1000.0)")
}

impl TeamSettings {
    /// The database works the day out, so that no member needs to know the team's time zone.
    pub(crate) fn read(database: &Database, policy: &Policy) -> Result<Self> {
        schema::check(database)?;
        let query = format!(
            "SELECT id, budget, time_zone, to_char(local, 'YYYY-MM-DD HH24:MI:SS') AS local,
                {} AS now, {} AS renews,
                has_any_column_privilege('sakshi.answers', 'INSERT') AS may_answer
            FROM sakshi.team, LATERAL (SELECT now() AT TIME ZONE time_zone AS local) AS here",
            millis("now()"),
            millis("(local::date + 1)::timestamp AT TIME ZONE time_zone"),
        );
        let row = database.row(&query, &[])?;
        let now = Timestamp::now();
        let theirs = Timestamp::from_millisecond(get(&row, "now")?).unwrap_or(now);
        let clock = Clock { lead: theirs.duration_since(now) };
        let bad = |cause: String| {
            let cause = sakshi_text::excerpt(&cause, 200);
            TeamError::Database(format!(
                "its budget is unusable ({cause}); `sakshi team init --budget` sets it"
            ))
        };
        let budget = get::<Option<String>>(&row, "budget")?.unwrap_or_default();
        let terms: TeamTerms = serde_json::from_str(&budget).map_err(|it| bad(it.to_string()))?;
        let rules = policy.budget().under(&terms).map_err(bad)?;
        let local: DateTime =
            get::<String>(&row, "local")?.parse().map_err(|it| bad(format!("{it}")))?;
        let zone: String = get(&row, "time_zone")?;
        let quiet_until = rules.quiet_until(local.time());
        let quiet_until = quiet_until.map(|end| clock.ours(next_in(&zone, theirs, local, end)));
        Ok(Self {
            team: sakshi_secrets::untrusted::label(&get::<String>(&row, "id")?),
            time_zone: sakshi_secrets::untrusted::label(&zone),
            day: local.date(),
            renews: clock.read(get(&row, "renews")?),
            may_answer: get(&row, "may_answer")?,
            terms,
            rules,
            quiet_until,
            clock,
        })
    }

    /// The database's time, and whether these are quiet hours.
    pub(crate) fn occasion(&self) -> (Timestamp, bool) {
        (self.clock.theirs(Timestamp::now()), self.quiet_until.is_some())
    }
}

/// When the team's clock, which shows `local` at `now`, next reaches a time. Where this machine
/// does not know the zone as the database does, that clock is taken to keep its offset.
fn next_in(zone: &str, now: Timestamp, local: DateTime, time: Time) -> Timestamp {
    let known = TimeZone::get(zone).ok().map(|zone| now.to_zoned(zone));
    match known.filter(|known| known.datetime().duration_since(local).as_mins() == 0) {
        Some(known) => sakshi_asks::next_on_clock(&known, time),
        None => {
            let seconds = time.duration_since(local.time()).as_secs().rem_euclid(86_400);
            now.checked_add(SignedDuration::from_secs(seconds)).unwrap_or(Timestamp::MAX)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Time, next_in};

    #[test]
    fn quiet_hours_end_by_the_clock_on_nights_when_it_changes() {
        for (zone, now, local, end) in [
            ("Europe/Berlin", "2026-03-28T22:00Z", "2026-03-28T23:00", "2026-03-29T05:00:00Z"),
            ("Europe/Berlin", "2026-10-24T21:00Z", "2026-10-24T23:00", "2026-10-25T06:00:00Z"),
            ("Not/Known", "2026-03-28T22:00Z", "2026-03-28T23:00", "2026-03-29T06:00:00Z"),
            ("Europe/Berlin", "2026-03-28T20:00Z", "2026-03-28T23:00", "2026-03-29T04:00:00Z"),
        ] {
            let seven = Time::constant(7, 0, 0, 0);
            let found = next_in(zone, now.parse().unwrap(), local.parse().unwrap(), seven);
            assert_eq!(found.to_string(), end, "{zone} at {now}");
        }
    }
}
