//! What the formats of benchmarks share. Their record is a JSON value that holds a whole run, in
//! any layout and order of keys, so it is held in memory: [`skim`] keeps it small.

pub(crate) mod chat;
mod mend;
mod recorder;
pub(crate) mod results;
pub(crate) mod skim;
pub(crate) mod task;
pub(crate) mod tools;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use self::recorder::Progress;
pub(crate) use self::recorder::Recorder;
use crate::format::{DIALECTS, Dialect, Format, Reader};
use crate::json::{self, Json, Members};
use crate::ledger::Ledger;

/// A file that is a bare list is read as an object that has the list under this key.
pub(crate) const BARE_LIST: &str = "[]";
/// How many items of a list are looked at to tell what it holds.
const SAMPLE: usize = 8;

/// Whether one of the first items of a list passes `test`.
pub(crate) fn opens_with(list: Json, test: impl Fn(&Members) -> bool) -> bool {
    list.is_list()
        && list
            .items()
            .iter()
            .take(SAMPLE)
            .flat_map(|item| item.items())
            .any(|it| test(&it.members()))
}

/// The dialect of a record, or of the records in a bare list.
pub(crate) fn dialect_of(record: &Members) -> Option<&'static Dialect> {
    let dialects = || DIALECTS.iter().filter(|dialect| dialect.format.is_trajectory());
    dialects()
        .find(|dialect| (dialect.recognises)(record))
        .or_else(|| dialects().find(|it| opens_with(record.get(BARE_LIST), it.recognises)))
}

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
fn time_of_day(json: Json, earlier: Timestamp) -> Option<Timestamp> {
    let earlier = TimeZone::UTC.to_datetime(earlier);
    let same_day = earlier.date().to_datetime(json.tag().parse().ok()?);
    let is_next_day = earlier.duration_since(same_day).as_hours() >= 12;
    TimeZone::UTC.to_timestamp(if is_next_day { same_day.tomorrow().ok()? } else { same_day }).ok()
}

/// The reader of a format whose records `read` understands.
pub(crate) fn reader(format: Format, read: fn(&Members, &mut Recorder)) -> Box<dyn Reader> {
    Box::new(Runs { format, read, progress: Progress::default() })
}

struct Runs {
    format: Format,
    read: fn(&Members, &mut Recorder),
    progress: Progress,
}

impl Reader for Runs {
    fn read(&mut self, record: &str, ledger: &mut Ledger) -> Result<(), String> {
        let record: Members = json::record(record)?;
        let recognises = self.format.dialect().recognises;
        let mut recorder = Recorder::new(ledger, &mut self.progress);
        if recognises(&record) {
            (self.read)(&record, &mut recorder);
        } else if let Some(other) = dialect_of(&record).filter(|it| it.format != self.format) {
            return Err(format!("skipped: a run of {} in a file of {}", other.name, self.format));
        } else {
            let items = recorder.items(record.get(BARE_LIST)).into_iter().flat_map(Json::items);
            for item in items.map(Json::members).filter(recognises) {
                (self.read)(&item, &mut recorder);
            }
        }
        Ok(())
    }
}
