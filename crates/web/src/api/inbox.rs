//! Asks and their answers, the budget, and what the person has settled for good.

use jiff::Timestamp;
use sakshi_store::asks::{Reply, Shelf, State, StoredAsk};
use sakshi_store::{Selection, Store, StoreError};
use serde::Deserialize;
use serde_json::json;

use super::{Answer, ById, Home, Nothing};

const MOST_CLOSED: usize = 8;
/// How far back in a run the step that raised an ask is looked for.
const MOST_SEARCHED: usize = 200;

pub(super) fn all(home: &Home, _: Nothing) -> Answer {
    let Some(store) = home.existing()? else {
        return Ok(json!({"waiting": [], "closed": [], "budget": null, "grants": [], "mutes": []}));
    };
    let policy = (home.policy)();
    let (waiting, mut closed): (Vec<_>, Vec<_>) =
        store.inbox(Shelf::All, &policy)?.into_iter().partition(|ask| ask.state.is_waiting());
    closed.retain(|ask| ask.state != State::Handled);
    closed.truncate(MOST_CLOSED);
    Ok(json!({
        "waiting": waiting,
        "closed": closed,
        "budget": store.budget(None, &policy, Timestamp::now())?,
        "grants": store.answers_in_force(Timestamp::now())?,
        "mutes": store.mutes()?,
    }))
}

/// An ask with its debate, and the number of the record that has more to say about that.
pub(super) fn one(home: &Home, ById { id }: ById<String>) -> Answer {
    let store = home.required()?;
    let ask = store.ask(&id)?;
    Ok(json!({"record": raised_at(&store, &ask)?, "ask": ask}))
}

fn raised_at(store: &Store, ask: &StoredAsk) -> Result<Option<u64>, StoreError> {
    let Some(asker) = ask.askers.first() else { return Ok(None) };
    let runs = store.session(&asker.run)?;
    let Some(run) = runs.iter().find(|run| run.agent == asker.agent) else { return Ok(None) };
    let mut records = store.records(run, Selection::Interventions, MOST_SEARCHED)?.into_iter();
    let found = records.find(|it| it.verdict.ask.as_ref().is_some_and(|it| it.id == ask.id));
    Ok(found.map(|record| record.id))
}

#[derive(Deserialize)]
pub(super) struct Said {
    id: String,
    text: String,
    #[serde(default)]
    keep: bool,
    /// It was typed into the box for a refusal.
    #[serde(default)]
    refuses: bool,
}

pub(super) fn answer(home: &Home, said: Said) -> Answer {
    let mut reply = Reply::new(&said.text);
    (reply.keep, reply.is_refusal) = (said.keep, said.refuses);
    Ok(json!((home.answer)(&mut home.required()?, &said.id, reply)?))
}

pub(super) fn revoke(home: &Home, ById { id }: ById<String>) -> Answer {
    Ok(json!(home.required()?.change(|it| it.revoke(&id))?))
}
