//! Today's budget as a tree of scopes.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::Date;
use sakshi_budget::{Scope, Unit};
use sakshi_supervisor::Policy;
use sakshi_supervisor::policy::Asker;
use serde::Serialize;

use super::calendar::Today;
use super::{Exclusion, Waiting, ledger};
use crate::{Project, Store, StoreError};

/// How the budget stands.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Budget {
    /// The person's day.
    pub day: Date,
    /// Their time zone.
    pub time_zone: String,
    /// When the counters start again.
    pub renews: Timestamp,
    /// When the quiet hours end, if these are any.
    pub quiet_until: Option<Timestamp>,
    /// The stakes from which the bar does not apply.
    pub high_stakes: Unit,
    /// The number of interruptions that nothing passes.
    pub hard_cap: Option<u32>,
    /// The root, with each scope before those within it.
    pub scopes: Vec<Branch>,
    /// The sources that may not interrupt.
    pub exclusions: Vec<Exclusion>,
    /// What is in the inbox.
    pub waiting: Waiting,
}

/// How deep a scope lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Everything.
    Root,
    /// One project.
    Project,
    /// One session.
    Run,
    /// One of its subagents.
    Subagent,
}

/// One scope.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Branch {
    /// Its key.
    pub scope: Scope,
    /// How deep it lies.
    pub level: Level,
    /// The name of its project, run or subagent.
    pub name: String,
    /// Today's interruptions.
    pub spent: u64,
    /// The least of its own ceiling and those above it.
    pub ceiling: u32,
    /// What its next ask must reach.
    pub bar: Unit,
}

impl Store {
    /// The root, every scope that has spent something today, and the project that is given.
    pub fn budget(
        &self,
        project: Option<&Project>,
        policy: &Policy,
        now: Timestamp,
    ) -> Result<Budget, StoreError> {
        let today = Today::at(now, policy);
        let spent = self.read(|it| ledger::read(it, &ledger::spending(today.date())))?;
        Ok(Budget {
            exclusions: self.read(|it| ledger::exclusions(it, now))?,
            waiting: self.waiting()?,
            ..Budget::of(&spent.into_iter().collect(), project, policy, &today)
        })
    }
}

impl Budget {
    /// How it stands where there is no store yet.
    pub fn unspent(project: Option<&Project>, policy: &Policy, now: Timestamp) -> Self {
        Self::of(&BTreeMap::new(), project, policy, &Today::at(now, policy))
    }

    fn of(
        spent: &BTreeMap<String, i64>,
        project: Option<&Project>,
        policy: &Policy,
        today: &Today,
    ) -> Self {
        let unescape = |name: &str| name.replace("%2F", "/").replace("%25", "%");
        let mut paths: BTreeSet<Vec<_>> =
            spent.keys().map(|key| key.split('/').skip(1).map(unescape).collect()).collect();
        paths.extend([Vec::new(), project.iter().map(|it| it.name.clone()).collect()]);
        let branch = |path: &Vec<String>| {
            let name = |depth: usize| path.get(depth).map(String::as_str);
            let asker = Asker { project: name(0), run: name(1), agent: name(2) };
            let (kernel, scope) = policy.budget().for_asker(asker);
            let gauge =
                kernel.gauge(&scope, |key| spent.get(key).map_or(0, |it| it.cast_unsigned()));
            Branch {
                scope,
                level: [Level::Root, Level::Project, Level::Run, Level::Subagent]
                    [path.len().min(3)],
                name: path.last().map_or("root", String::as_str).to_owned(),
                spent: gauge.spent,
                ceiling: gauge.effective,
                bar: gauge.bar,
            }
        };
        let kernel = policy.budget().kernel_policy();
        Self {
            day: today.date(),
            time_zone: today.zone(),
            renews: today.end(),
            quiet_until: today.quiet_until,
            high_stakes: kernel.settings().budget.high_stakes,
            hard_cap: kernel.settings().budget.hard_cap,
            scopes: paths.iter().map(branch).collect(),
            exclusions: Vec::new(),
            waiting: Waiting::default(),
        }
    }
}
