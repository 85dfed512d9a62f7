//! OpenHands' records: events, alone or in a list; an evaluation's run; the log of a model call.

mod completion;
mod events;
mod pieces;
mod sdk;

pub(crate) use self::pieces::{Piece, join_pieces};
use crate::format::{Dialect, Format};
use crate::json::{Json, Members};
use crate::trajectory::{self, Recorder, opens_with};

pub(crate) const DIALECT: Dialect = Dialect {
    format: Format::OpenHands,
    id: "openhands",
    name: "OpenHands",
    recognises: |record| is_event(record) || is_run(record) || completion::is_log(record),
    document_list: None,
    reader: |_| trajectory::reader(Format::OpenHands, read),
    subagent_folders: |_, _| Vec::new(),
};

const EVENT_LISTS: [&str; 4] = ["history", "events", "trajectory", "items"];

fn is_event(record: &Members) -> bool {
    events::is_event(record) || sdk::is_event(record)
}

/// An instance that failed before its first event is a run too, with no steps.
fn is_run(record: &Members) -> bool {
    let has_key = |key: &str| record.iter().any(|(name, _)| name == key);
    EVENT_LISTS.iter().any(|key| opens_with(record.get(key), is_event))
        || ["instance_id", "test_result", "history"].into_iter().all(has_key)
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
    recorder.ledger.start(None);
}

fn read_event(event: &Members, recorder: &mut Recorder) {
    recorder.set_time(event.get("timestamp"));
    if sdk::is_event(event) {
        sdk::read(event, recorder);
    } else {
        events::read(event, recorder);
    }
}
