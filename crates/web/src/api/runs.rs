//! Stored runs: all of them in brief, one in full, and one of its records.

use jiff::{SignedDuration, Timestamp};
use sakshi_store::asks::{Shelf, State, StoredAsk};
use sakshi_store::{Record, RunSummary, Selection, Store};
use sakshi_supervisor::Receipt;
use sakshi_supervisor::event::EventKind;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Answer, ById, Fault, Home, Nothing};
use crate::moment::{self, Detail, Moment};

/// No host says that a run has ended, so one that is silent for this long is taken to rest.
const WORKING_FOR: SignedDuration = SignedDuration::from_mins(10);
const STUCK_FOR: SignedDuration = SignedDuration::from_hours(24);
const RECENT_RECORDS: usize = 60;
const RECORDS_AT_ONCE: usize = 5_000;

/// In the order in which they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Standing {
    Asking,
    Halted,
    Stuck,
    Working,
    Resting,
}

impl Standing {
    fn of(run: &RunSummary, last: Option<&Record>, asks: &[StoredAsk]) -> Self {
        let silent_for = Timestamp::now().duration_since(run.updated);
        let has_stopped = last.is_none_or(|it| {
            matches!(it.event.kind, EventKind::Stop(_)) && it.verdict.message.is_none()
        });
        let is_mine = |ask: &StoredAsk| {
            ask.askers.iter().any(|it| it.run == run.run && it.agent == run.agent)
        };
        if asks.iter().any(|ask| ask.state == State::Open && is_mine(ask)) {
            Self::Asking
        } else if run.stuck && silent_for < STUCK_FOR {
            if last.is_some_and(|it| it.verdict.halt) { Self::Halted } else { Self::Stuck }
        } else if !has_stopped && silent_for < WORKING_FOR {
            Self::Working
        } else {
            Self::Resting
        }
    }

    /// For a teammate's run, of which only the summary is known.
    fn afar(run: &RunSummary, asks: &[StoredAsk]) -> Self {
        let is_mine = |ask: &StoredAsk| {
            let of_run = ask.team.as_ref().and_then(|team| team.run.as_ref());
            ask.state == State::Open
                && ask.teammate() == run.member.as_deref()
                && of_run == Some(&run.run)
        };
        match Timestamp::now().duration_since(run.updated) {
            _ if asks.iter().any(is_mine) => Self::Asking,
            silent_for if run.stuck && silent_for < STUCK_FOR => Self::Stuck,
            silent_for if silent_for < WORKING_FOR => Self::Working,
            _ => Self::Resting,
        }
    }
}

fn waiting(home: &Home, store: &Store) -> Result<Vec<StoredAsk>, Fault> {
    if store.waiting()? == Default::default() {
        return Ok(Vec::new());
    }
    Ok(store.inbox(Shelf::Waiting, &(home.policy)())?)
}

/// Little enough to be asked for every second, and different whenever a view may be.
pub(super) fn pulse(home: &Home, _: Nothing) -> Answer {
    let Some(store) = home.existing()? else { return Ok(json!({"open": 0})) };
    let asks = waiting(home, &store)?;
    Ok(json!({
        "open": asks.iter().filter(|ask| ask.state == State::Open).count(),
        "asks": asks.iter().map(|ask| &ask.id).collect::<Vec<_>>(),
        "grants": store.answers_in_force(Timestamp::now())?.len(),
        "mutes": store.mutes()?.len(),
        "record": store.latest_record()?,
        "team": store.overview()?.map(|team| team.at),
    }))
}

#[derive(Deserialize)]
pub(super) struct Latest {
    most: Option<usize>,
}

pub(super) fn now(home: &Home, Latest { most }: Latest) -> Answer {
    let Some(store) = home.existing()? else {
        return Ok(json!({"runs": [], "asks": [], "more": false}));
    };
    let (asks, most) = (waiting(home, &store)?, most.unwrap_or(20));
    let (mut listed, mut resting, mut more) = (Vec::new(), 0, false);
    for run in store.runs(None, usize::MAX)? {
        // The limit is on those at rest: no run that needs its person may fall off the list.
        let has_asked = asks.iter().flat_map(|ask| &ask.askers).any(|it| it.run == run.run);
        let is_past = !has_asked && Timestamp::now().duration_since(run.updated) > STUCK_FOR;
        if more && is_past {
            continue;
        }
        let standing = Standing::of(&run, store.records(&run, Selection::Events, 1)?.last(), &asks);
        resting += usize::from(standing == Standing::Resting);
        if standing == Standing::Resting && resting > most {
            more = true;
            continue;
        }
        let recent = store.records(&run, Selection::Events, RECENT_RECORDS)?;
        let recent: Vec<_> = recent.iter().map(Moment::stored).collect();
        listed.push((standing, json!({"head": run, "standing": standing, "recent": recent})));
    }
    listed.sort_by_key(|(standing, _)| *standing);
    let runs: Vec<_> = listed.into_iter().map(|(_, run)| run).collect();
    let team = store.overview()?.map(|team| {
        let mut runs: Vec<_> =
            team.runs.iter().map(|run| (Standing::afar(run, &asks), run)).collect();
        runs.sort_by_key(|(standing, _)| *standing);
        let active = runs.iter().filter(|(standing, _)| *standing != Standing::Resting).count();
        let shown = runs.iter().take(active.saturating_add(most));
        let shown: Vec<_> =
            shown.map(|(standing, run)| json!({"head": run, "standing": standing})).collect();
        more |= shown.len() < runs.len();
        json!({"runs": shown, "members": team.members, "fetched": team.at})
    });
    Ok(json!({"runs": runs, "asks": asks, "more": more, "team": team}))
}

#[derive(Deserialize)]
pub(super) struct Since {
    run: String,
    agent: Option<String>,
    #[serde(default)]
    after: u64,
}

pub(super) fn run(home: &Home, Since { run, agent, after }: Since) -> Answer {
    let store = home.required()?;
    let mut family = store.session(&run)?;
    family.retain(|member| member.run == run);
    let run = family.iter().find(|member| member.agent == agent);
    let run = run.ok_or_else(|| {
        Fault::missing("There is no such run. It may be past the store's retention.")
    })?;
    let records = store.records_after(run, after, RECORDS_AT_ONCE)?;
    let last = store.records(run, Selection::Events, 1)?;
    let receipt =
        Some(store.receipt(run)?).filter(|it| run.agent.is_none() || *it != Receipt::default());
    Ok(json!({
        "head": run,
        "standing": Standing::of(run, last.last(), &waiting(home, &store)?),
        "family": family,
        "moments": records.iter().map(Moment::stored).collect::<Vec<_>>(),
        "more": records.len() == RECORDS_AT_ONCE,
        "receipt": receipt.as_ref().map(moment::worded),
        "mutes": store.mutes()?,
    }))
}

pub(super) fn record(home: &Home, ById { id }: ById<u64>) -> Answer {
    let store = home.required()?;
    let gone = || Fault::missing("There is no such record. It may be past the store's retention.");
    let (run, record) = store.record(id)?.ok_or_else(gone)?;
    Ok(json!({
        "head": run,
        "moment": Moment::stored(&record),
        "detail": Detail::of(&record.event, &record.verdict),
        "mutes": store.mutes()?,
    }))
}
