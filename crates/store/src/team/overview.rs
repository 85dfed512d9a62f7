//! The team's budget and runs, kept as they were last fetched.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use sakshi_asks::Exclusion;
use sakshi_git::{Project, forges};
use sakshi_policy::TeamTerms;
use sakshi_secrets::untrusted::{self, label};
use serde::{Deserialize, Serialize};

use crate::sql::Json;
use crate::team::rows::TeamSection;
use crate::{Result, RunSummary, Store, Writer};

const LARGEST_RUN: usize = 8 << 10;

/// How the whole team stands. Its times are by this machine's clock.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Overview {
    /// When it was fetched.
    pub at: Timestamp,
    pub day: Date,
    pub time_zone: String,
    /// When its counters start again.
    pub renews: Timestamp,
    /// When its quiet hours end, if these are any.
    pub quiet_until: Option<Timestamp>,
    pub terms: TeamTerms,
    /// The day's interruptions in each scope.
    pub spent: BTreeMap<String, i64>,
    pub exclusions: Vec<Exclusion>,
    /// How many machines have synced lately.
    pub members: u32,
    /// The latest runs of the other machines, the most recently active first.
    pub runs: Vec<RunSummary>,
}

impl Overview {
    /// Adds a [report](super::RunReport) of another machine, unless it cannot be read.
    pub fn add_run(&mut self, member: &str, updated: Timestamp, body: &str) {
        let Some(run) = untrusted::read::<RunSummary>(body, LARGEST_RUN) else { return };
        // The member's clock may be wrong, but not about how long the run took.
        let started = updated.checked_sub(run.updated.duration_since(run.started));
        let (started, project) = (started.unwrap_or(updated), run.project.clone());
        let member = Some(label(member));
        self.runs.push(RunSummary { member, started, updated, ..run.labelled(&project) });
    }
}

impl Store {
    pub fn overview(&self) -> Result<Option<Overview>> {
        self.read(|it| TeamSection::Overview.json(it, 0, ""))
    }

    /// The other machines' runs as they were last fetched: in one shared project, or in all.
    pub fn team_runs(&self, project: Option<&Project>) -> Result<Vec<RunSummary>> {
        let mut runs = self.overview()?.map(|team| team.runs).unwrap_or_default();
        if let Some(project) = project {
            let share = self.shares()?.into_iter().find(|share| share.project == project.name());
            runs.retain(|run| {
                share.as_ref().is_some_and(|share| share.key == forges::common_name(&run.project))
            });
        }
        Ok(runs)
    }
}

impl Writer<'_> {
    /// Keeps what has been fetched, in place of the last.
    pub fn keep_overview(&mut self, overview: &Overview) -> Result<()> {
        TeamSection::Overview.set(self.db, 0, "", Json(overview))
    }
}
