//! Runs as the page follows them: all in brief, one in full, and one of its records.

use sakshi_asks::AskState;
use sakshi_model::Receipt;
use sakshi_review::{MomentDetail, TimelineEntry};
use sakshi_store::{RunSummary, Selection, StoredEvent};
use serde::Deserialize;
use serde_json::{Value, json};

use super::state::{RunState, RunStates};
use crate::receipt::JudgedReceipt;
use crate::{Access, Context, Effect, Error, Operation, Result};

const RECENT_RECORDS: usize = 60;
const RECORDS_AT_ONCE: usize = 5_000;

fn moment(record: &StoredEvent) -> TimelineEntry {
    TimelineEntry::of(record.id, record.step, &record.event, &record.verdict)
}

/// Gives little enough to be asked for every second, which differs whenever a view may.
#[derive(Deserialize)]
pub struct Pulse {}

impl Operation for Pulse {
    const NAME: &'static str = "pulse";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Value;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Some(store) = cx.existing_store()? else { return Ok(json!({"open": 0})) };
        let asks = RunStates::load(cx, &store)?.asks;
        Ok(json!({
            "open": asks.iter().filter(|ask| ask.state == AskState::Open).count(),
            "asks": asks.iter().map(|ask| &ask.id).collect::<Vec<_>>(),
            "grants": store.answers_in_force(cx.now)?.len(),
            "mutes": store.mutes()?.len(),
            "record": store.latest_record()?,
            "team": store.overview()?.map(|team| team.at),
        }))
    }
}

/// Lists every active run and the latest resting ones, those that need a person first.
#[derive(Deserialize)]
pub struct Overview {
    /// How many resting runs to list.
    most: Option<usize>,
}

impl Operation for Overview {
    const NAME: &'static str = "overview";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Value;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Some(store) = cx.existing_store()? else {
            return Ok(json!({"runs": [], "asks": [], "more": false}));
        };
        let (states, most) = (RunStates::load(cx, &store)?, self.most.unwrap_or(20));
        let mut more = false;
        let mut choose = |runs: Vec<RunSummary>| -> Result<Vec<(RunState, RunSummary)>> {
            let runs = runs.into_iter().map(|run| Ok((states.of(&run)?, run)));
            let mut runs = runs.collect::<Result<Vec<_>>>()?;
            runs.sort_by_key(|(state, _)| *state);
            let active = runs.partition_point(|(state, _)| *state != RunState::Resting);
            more |= runs.len() - active > most;
            runs.truncate(active.saturating_add(most));
            Ok(runs)
        };
        let mut runs = Vec::new();
        for (state, run) in choose(store.runs(None, usize::MAX)?)? {
            let recent = store.records(&run, Selection::Events, RECENT_RECORDS)?;
            let recent = Vec::from_iter(recent.iter().map(moment));
            runs.push(json!({"head": run, "standing": state, "recent": recent}));
        }
        let team = store.overview()?.map(|team| -> Result<Value> {
            let runs = choose(team.runs)?.into_iter();
            let runs =
                Vec::from_iter(runs.map(|(state, run)| json!({"head": run, "standing": state})));
            Ok(json!({"runs": runs, "members": team.members, "fetched": team.at}))
        });
        let team = team.transpose()?;
        Ok(json!({"runs": runs, "asks": states.asks, "more": more, "team": team}))
    }
}

/// Gives one run, with its moments after a given one.
#[derive(Deserialize)]
pub struct ShowRun {
    run: String,
    agent: Option<String>,
    #[serde(default)]
    after: u64,
}

impl Operation for ShowRun {
    const NAME: &'static str = "show_run";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Value;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let store = cx.required_store()?;
        let mut family = store.session(&self.run)?;
        family.retain(|member| member.run == self.run);
        let run = family.iter().find(|member| member.agent == self.agent);
        let run = run.ok_or_else(|| expired("run"))?;
        let records = store.records_after(run, self.after, RECORDS_AT_ONCE)?;
        let receipt = Some(crate::operations::tree::current_receipt(cx, &store, run)?)
            .filter(|it| run.agent.is_none() || *it != Receipt::default());
        Ok(json!({
            "head": run,
            "standing": RunStates::load(cx, &store)?.of(run)?,
            "family": family,
            "moments": Vec::from_iter(records.iter().map(moment)),
            "more": records.len() == RECORDS_AT_ONCE,
            "receipt": receipt.map(|it| JudgedReceipt::new(it, run.steps).for_page()),
            "has_snapshots": crate::operations::tree::place_of_run(cx, &store, run)?.is_some(),
            "mutes": store.mutes()?,
        }))
    }
}

/// Gives one stored event with all the reasons for its verdict.
#[derive(Deserialize)]
pub struct ShowRecord {
    id: u64,
}

impl Operation for ShowRecord {
    const NAME: &'static str = "show_record";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Value;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let store = cx.required_store()?;
        let (run, record) = store.record(self.id)?.ok_or_else(|| expired("record"))?;
        Ok(json!({
            "head": run,
            "moment": moment(&record),
            "detail": MomentDetail::of(&record.event, &record.verdict),
            "mutes": store.mutes()?,
        }))
    }
}

fn expired(what: &str) -> Error {
    Error::NotFound(format!("There is no such {what}. It may be past the store's retention."))
}
