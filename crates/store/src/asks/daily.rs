//! The budget of one day, for a caller that holds no transaction.

use jiff::Timestamp;
use sakshi_asks::Today;
use sakshi_budget::{Admission, Scope, Store as BudgetStore, Tier};
use sakshi_policy::Policy;

use super::ledger::Counters;
use crate::{Result, Store, StoreError};

/// A store as the kernel's [seam](sakshi_budget::Store), on one of the person's days. Each call is
/// a transaction, and a transient exclusion lasts for 24 hours.
#[derive(Debug)]
pub struct DailyBudget {
    store: Store,
    today: Today,
}

impl DailyBudget {
    /// The budget of the day that `now` is in, by the policy's time zone or else the system's.
    pub fn new(store: Store, policy: &Policy, now: Timestamp) -> Self {
        Self { store, today: Today::at(now, policy) }
    }

    fn with<T>(&mut self, work: impl FnOnce(Counters<'_>) -> Result<T>) -> Result<T> {
        self.store.write(|writer| work(Counters::new(writer.db, &self.today)))
    }
}

impl BudgetStore for DailyBudget {
    type Error = StoreError;

    fn spent(&mut self, scope: &str) -> Result<u64> {
        self.with(|mut counters| counters.spent(scope))
    }

    fn is_excluded(&mut self, source: &str) -> Result<bool> {
        self.with(|mut counters| counters.is_excluded(source))
    }

    fn exclude(&mut self, source: &str, tier: Tier) -> Result<()> {
        self.with(|mut counters| counters.exclude(source, tier))
    }

    fn retract(&mut self, source: &str) -> Result<()> {
        self.with(|mut counters| counters.retract(source))
    }

    fn check_and_charge(
        &mut self,
        source: &str,
        scope: &Scope,
        decide: impl Fn(bool, &[u64]) -> Admission,
    ) -> Result<Admission> {
        self.with(|mut counters| counters.check_and_charge(source, scope, decide))
    }
}
