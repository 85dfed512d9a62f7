//! Today's budget as a tree of scopes.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use sakshi_budget::{Scope, Unit};
use sakshi_git::Project;
use sakshi_policy::{Asker, BudgetRules, Policy};
use serde::{Deserialize, Serialize};

use crate::Today;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Budget {
    /// The date in the user's time zone.
    pub day: Date,
    pub time_zone: String,
    /// When the counters start again.
    pub renews: Timestamp,
    /// When the quiet hours end, if these are any.
    pub quiet_until: Option<Timestamp>,
    /// The stakes from which the bar does not apply.
    pub high_stakes: Unit,
    /// The most interruptions in a day, whatever the stakes.
    pub hard_cap: Option<u32>,
    /// The root, with each scope before those within it.
    pub scopes: Vec<ScopeBudget>,
    pub exclusions: Vec<Exclusion>,
    pub waiting: Waiting,
    /// In a team: its budget, which the asks of shared projects are charged to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Box<Budget>>,
    /// For a team's budget: when it was fetched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fetched: Option<Timestamp>,
}

/// How long a transient exclusion lasts when it is given no end.
pub const EXCLUSION_LIFETIME: SignedDuration = SignedDuration::from_hours(24);

/// A source whose asks are deferred, whatever their stakes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exclusion {
    pub source: String,
    /// When it lapses; `None` in the permanent tier.
    pub until: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Waiting {
    /// Those that the person was interrupted for.
    pub open: u32,
    pub deferred: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum BudgetLevel {
    Root,
    Project,
    Run,
    Subagent,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ScopeBudget {
    pub scope: Scope,
    pub level: BudgetLevel,
    /// The name of its project, run or subagent.
    pub name: String,
    /// Today's interruptions.
    pub spent: u64,
    /// The least of its own ceiling and those above it.
    pub ceiling: u32,
    /// What its next ask must reach.
    pub bar: Unit,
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

    /// How it stands after this spending, with no exclusion, no waiting ask and no team.
    pub fn of(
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
            ScopeBudget {
                scope,
                level: [
                    BudgetLevel::Root,
                    BudgetLevel::Project,
                    BudgetLevel::Run,
                    BudgetLevel::Subagent,
                ][path.len().min(3)],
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
