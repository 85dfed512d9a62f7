//! Reading today's budget.

use jiff::Timestamp;
use sakshi_asks::{Budget, Today};
use sakshi_git::Project;
use sakshi_policy::Policy;

use super::ledger;
use crate::{Result, Store, StoreError};

impl Store {
    /// The root, every scope that has spent something today, and the project that is given.
    pub fn budget(
        &self,
        project: Option<&Project>,
        policy: &Policy,
        now: Timestamp,
    ) -> Result<Budget> {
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
    ) -> Result<Option<Budget>> {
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
