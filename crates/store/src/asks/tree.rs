//! Today's budget as a tree of scopes.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::Date;
use sakshi_budget::{Scope, Unit};
use sakshi_git::Project;
use sakshi_supervisor::Policy;
use sakshi_supervisor::policy::{Asker, BudgetRules};
use serde::Serialize;

use super::calendar::Today;
use super::{Exclusion, Waiting, ledger};
use crate::{Store, StoreError};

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
    /// In a team: its budget, which the asks of shared projects are charged to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Box<Budget>>,
    /// For a team's budget: when it was fetched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fetched: Option<Timestamp>,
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
        let (name, shares) = (project.map(Project::name), self.shares()?);
        let shared = shares.iter().find(|it| Some(&*it.project) == name).map(|it| &*it.key);
        let own = name.filter(|_| shared.is_none());
        Ok(Budget {
            exclusions: self.read(|it| ledger::exclusions(it, now))?,
            waiting: self.waiting()?,
            team: self.team_budget(shared, policy, &today)?.map(Box::new),
            ..Budget::of(&spent.into_iter().collect(), own, policy.budget(), &today)
        })
    }

    fn team_budget(
        &self,
        project: Option<&str>,
        policy: &Policy,
        today: &Today,
    ) -> Result<Option<Budget>, StoreError> {
        let Some(team) = self.overview()? else { return Ok(None) };
        let rules = policy.budget().under(&team.terms).map_err(StoreError::Refused)?;
        Ok(Some(Budget {
            day: team.day,
            time_zone: team.time_zone,
            renews: team.renews,
            quiet_until: team.quiet_until,
            exclusions: team.exclusions,
            fetched: Some(team.at),
            ..Budget::of(&team.spent, project, &rules, today)
        }))
    }
}

impl Budget {
    /// How it stands where there is no store yet.
    pub fn unspent(project: Option<&Project>, policy: &Policy, now: Timestamp) -> Self {
        Self::of(
            &BTreeMap::new(),
            project.map(Project::name),
            policy.budget(),
            &Today::at(now, policy),
        )
    }

    fn of(
        spent: &BTreeMap<String, i64>,
        project: Option<&str>,
        rules: &BudgetRules,
        today: &Today,
    ) -> Self {
        let unescape = |name: &str| name.replace("%2F", "/").replace("%25", "%");
        let mut paths: BTreeSet<Vec<_>> =
            spent.keys().map(|key| key.split('/').skip(1).map(unescape).collect()).collect();
        paths.extend([Vec::new(), project.into_iter().map(String::from).collect()]);
        let branch = |path: &Vec<String>| {
            let name = |depth: usize| path.get(depth).map(String::as_str);
            let asker = Asker { project: name(0), run: name(1), agent: name(2) };
            let (kernel, scope) = rules.for_asker(asker);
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
        let kernel = rules.kernel_policy();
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
            team: None,
            fetched: None,
        }
    }
}
