//! How one run is going.

use sakshi_appraisal::Mind;
use sakshi_asks::Waiting;
use sakshi_store::{RunSummary, Selection, Store, StoredEvent};
use serde::Serialize;

use super::session;
use crate::{Access, Context, Effect, Operation, Result};

/// How many messages without a finding are looked past.
const MOST_PASSED_OVER: usize = 256;

pub enum GetStatus<'a> {
    /// The project's latest.
    Latest,
    /// The one whose name starts so. It is an error if there is none.
    Named(&'a str),
    /// The one of exactly this name, which may not have begun.
    Session(&'a str),
}

/// A run's status, and the inbox beside it.
#[derive(Default)]
pub struct Status {
    /// `None` if there is no such run yet.
    pub run: Option<RunStatus>,
    /// The asks of all projects.
    pub asks: Waiting,
}

#[derive(Serialize)]
pub struct RunStatus {
    #[serde(flatten)]
    pub run: RunSummary,
    /// The latest record with a finding.
    pub last_finding: Option<StoredEvent>,
    /// Its mind as of now.
    pub mind: Option<Mind>,
    asks: Waiting,
}

impl Operation for GetStatus<'_> {
    const NAME: &'static str = "status";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Status;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let store = cx.existing_store()?;
        let runs = match (self, &store) {
            (Self::Named(name), _) => session(store.as_ref(), name)?,
            (Self::Session(name), Some(store)) => {
                store.session(name)?.into_iter().filter(|run| run.run == name).collect()
            }
            (Self::Latest, Some(store)) => store.runs(Some(&cx.project), 1)?,
            (_, None) => Vec::new(),
        };
        let Some(store) = store else { return Ok(Status::default()) };
        let asks = store.waiting()?;
        let Some(run) = runs.into_iter().next() else { return Ok(Status { run: None, asks }) };
        let (policy, now) = (cx.policy(), cx.now.as_millisecond());
        let last_finding = last_finding(&store, &run)?;
        let mind = store.state(&run)?.map(|state| state.mind().at(policy.tuning(), now));
        Ok(Status { run: Some(RunStatus { run, last_finding, mind, asks }), asks })
    }
}

/// Answers and briefings are stored among the findings, and are none.
fn last_finding(store: &Store, run: &RunSummary) -> Result<Option<StoredEvent>> {
    let among_last = |most| {
        let records = store.records(run, Selection::Findings, most)?;
        Ok(records.into_iter().rfind(|record| record.verdict.finding().is_some()))
    };
    among_last(1)?.map_or_else(|| among_last(MOST_PASSED_OVER), |record| Ok(Some(record)))
}
