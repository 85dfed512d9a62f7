//! The person's day and quiet hours, in their time zone.

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};
use sakshi_policy::Policy;

/// One moment of the person's day. Making it reads the time zone from the system's files.
#[derive(Debug, Clone)]
pub struct Today {
    local: Zoned,
    /// When the quiet hours end, if these are any.
    pub quiet_until: Option<Timestamp>,
}

impl Today {
    /// By the policy's time zone, or else the system's.
    pub fn at(now: Timestamp, policy: &Policy) -> Self {
        let rules = policy.budget();
        let named = rules.time_zone.as_deref().and_then(|name| TimeZone::get(name).ok());
        let local = now.to_zoned(named.unwrap_or_else(TimeZone::system));
        let quiet_until = rules.quiet_until(local.time()).map(|end| next_on_clock(&local, end));
        Self { local, quiet_until }
    }

    pub fn now(&self) -> Timestamp {
        self.local.timestamp()
    }

    pub fn date(&self) -> Date {
        self.local.date()
    }

    pub(crate) fn zone(&self) -> String {
        let name = self.local.time_zone().iana_name();
        name.map_or_else(|| self.local.strftime("UTC%:z").to_string(), String::from)
    }

    pub fn start(&self) -> Timestamp {
        self.local.start_of_day().map_or(self.now(), |start| start.timestamp())
    }

    pub fn end(&self) -> Timestamp {
        next_on_clock(&self.local, Time::midnight())
    }
}

/// Whether the person does not want to be disturbed at this moment.
pub fn is_quiet(policy: &Policy, now: Timestamp) -> bool {
    Today::at(now, policy).quiet_until.is_some()
}

/// When the clock next reaches a time. A day on which clocks change has it twice, or jumps past it.
pub fn next_on_clock(local: &Zoned, time: Time) -> Timestamp {
    let (zone, now) = (local.time_zone(), local.timestamp());
    let days = [Ok(local.date()), local.date().tomorrow()].into_iter().flatten();
    let readings = days.map(|day| zone.to_ambiguous_timestamp(day.to_datetime(time)));
    let moments = readings.flat_map(|it| [it.compatible(), it.later()]).flatten();
    moments.filter(|moment| *moment > now).min().unwrap_or(Timestamp::MAX)
}
