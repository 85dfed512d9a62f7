//! What the person is sent about asks.

use jiff::Timestamp;
use rusqlite::Connection;
use sakshi_supervisor::Policy;

use super::entry::Entry;
use crate::outbox::{Letter, LetterKind};
use crate::{StoreError, Writer};

const MOST_LISTED: usize = 5;

fn subject(entry: &Entry) -> String {
    format!("ask:{}", entry.id())
}

pub(super) fn announce(
    connection: &Connection,
    entry: &Entry,
    policy: &Policy,
    now: Timestamp,
) -> Result<(), StoreError> {
    let ask = &entry.ask;
    let letter = Letter::new(LetterKind::Ask, &subject(entry), &ask.question(), now)
        .with_project(&entry.project_name)
        .with_body(&ask.payload)
        .with_ask(entry.id(), ask.options.to_vec(), ask.recommended);
    Writer::new(connection).post(letter, policy).map(drop)
}

pub(super) fn cancel(connection: &Connection, entry: &Entry) -> Result<(), StoreError> {
    Writer::new(connection).cancel_letters(&subject(entry)).map(drop)
}

pub(super) fn digest(
    connection: &Connection,
    deferred: &[Entry],
    day: &str,
    policy: &Policy,
    now: Timestamp,
) -> Result<(), StoreError> {
    let title = match deferred.len() {
        1 => "1 question waits in your inbox".to_owned(),
        count => format!("{count} questions wait in your inbox"),
    };
    let line = |entry: &Entry| format!("{}  {}\n", entry.id(), entry.ask.question());
    let lines: String = deferred.iter().take(MOST_LISTED).map(line).collect();
    let letter = Letter::new(LetterKind::Digest, &format!("digest:{day}"), &title, now)
        .with_body(&format!("{lines}`sakshi inbox` shows all."));
    Writer::new(connection).post(letter, policy).map(drop)
}
