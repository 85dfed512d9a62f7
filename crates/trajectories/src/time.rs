//! Times as benchmarks write them.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use sakshi_transcript::json::Json;

/// A time in RFC 3339, in the same without a zone, which is taken for UTC, or since 1970.
pub(crate) fn time(json: Json) -> Option<Timestamp> {
    let zoneless = || TimeZone::UTC.to_timestamp(json.tag().parse().ok()?).ok();
    let since_1970 = || {
        let count: f64 = json.raw().parse().ok()?;
        // So many seconds would be thousands of years from now.
        let milliseconds = if count > 1e11 { count } else { count * 1e3 };
        Timestamp::from_millisecond(milliseconds as i64).ok()
    };
    json.time().or_else(zoneless).or_else(since_1970)
}

/// A bare time of day, as Forge writes it, on the day of `earlier` or the next.
pub(crate) fn time_of_day(json: Json, earlier: Timestamp) -> Option<Timestamp> {
    let earlier = TimeZone::UTC.to_datetime(earlier);
    let same_day = earlier.date().to_datetime(json.tag().parse().ok()?);
    let is_next_day = earlier.duration_since(same_day).as_hours() >= 12;
    TimeZone::UTC.to_timestamp(if is_next_day { same_day.tomorrow().ok()? } else { same_day }).ok()
}
