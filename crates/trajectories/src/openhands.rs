//! OpenHands' records: events, alone or in a list; an evaluation's run; the log of a model call.

mod completion;
mod events;
mod sdk;

use sakshi_transcript::format::{Format, Kind};
use sakshi_transcript::json::{Json, Members};
use sakshi_transcript::pieces::Piece;

use crate::agent::Catalog;
use crate::recorder::Recorder;
use crate::runs;
use crate::time::time;

pub(crate) const fn format<C: Catalog>() -> Format {
    Format {
        id: "openhands",
        name: "OpenHands",
        recognises: |record| is_event(record) || is_run(record) || completion::is_log(record),
        reader: |_| runs::reader::<C>(format::<C>(), read),
        kind: Kind::Trajectory { piece: Some(piece::<C>) },
    }
}

const EVENT_LISTS: [&str; 4] = ["history", "events", "trajectory", "items"];

fn is_event(record: &Members) -> bool {
    events::is_event(record) || sdk::is_event(record)
}

/// An instance that failed before its first event is a run too, with no steps.
fn is_run(record: &Members) -> bool {
    let has_key = |key: &str| record.iter().any(|(name, _)| name == key);
    EVENT_LISTS.iter().any(|key| record.get(key).opens_with(is_event))
        || ["instance_id", "test_result", "history"].into_iter().all(has_key)
}

/// Version 0 numbers its events, and the SDK only dates them.
fn piece<C: Catalog>(record: &Members) -> Option<Piece> {
    if is_event(record) {
        let at = time(record.get("timestamp"));
        return Some(Piece::Event { number: record.get("id").integer(), at });
    }
    completion::is_log(record).then(|| Piece::Log(completion::outline(record, C::agents())))
}

fn read(record: &Members, recorder: &mut Recorder) {
    if is_event(record) {
        return read_event(record, recorder);
    }
    if completion::is_log(record) {
        return completion::read(record, recorder);
    }
    recorder.begin_run(record.first_of(&["instance_id", "conversation_id"]).string());
    let list = EVENT_LISTS.iter().map(|key| record.get(key)).find(|list| list.is_list());
    // Early evaluations list pairs of an action and its observation.
    for event in recorder.items(list.unwrap_or_default()).into_iter().flat_map(Json::items) {
        read_event(&event.members(), recorder);
    }
    recorder.builder.start(None);
}

fn read_event(event: &Members, recorder: &mut Recorder) {
    recorder.set_time(event.get("timestamp"));
    if sdk::is_event(event) {
        sdk::read(event, recorder);
    } else {
        events::read(event, recorder);
    }
}
