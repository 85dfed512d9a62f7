//! Whether one ask may interrupt (decision 7 of the budget), on any store of counters.

use jiff::Timestamp;
use sakshi_budget::{Ask, Occasion, Reason, Store as BudgetStore};
use sakshi_policy::{Asker, BudgetRules};

use crate::Ruling;

#[derive(Debug)]
pub struct BudgetRequest<'a> {
    pub ask: &'a Ask<'a>,
    /// Whose scope is charged.
    pub asker: Asker<'a>,
    /// It is admitted exactly while its scope is under its ceiling.
    pub is_unscored: bool,
}

impl BudgetRequest<'_> {
    /// An admitted ask is charged. The caller holds a transaction in which the counters stand still.
    pub fn judge<S: BudgetStore>(
        &self,
        rules: &BudgetRules,
        (at, is_quiet): (Timestamp, bool),
        counters: &mut S,
    ) -> Result<Ruling, S::Error> {
        let (kernel, scope) = rules.for_asker(self.asker);
        let (mut ask, mut is_full) = (self.ask.clone(), false);
        if self.is_unscored {
            // No confidence would do where the bar is flat, so the ceilings decide.
            for key in scope.chain() {
                let ceiling = kernel.gauge(&key.to_owned().into(), |_| 0).effective;
                is_full |= counters.spent(key)? >= ceiling.into();
            }
            ask.confidence = kernel.settings().budget.cap;
        }
        // Quiet is the kernel's way to turn an ask down whatever its scores.
        let occasion = Occasion::default().with_scope(scope).with_quiet(is_quiet || is_full);
        let admission = kernel.admit(&ask, &occasion, counters)?;
        let is_overdrawn = admission.reason == Reason::Quiet && !is_quiet;
        let reason = if is_overdrawn { Reason::BelowBar } else { admission.reason };
        Ok(Ruling { at, reason, bar: admission.bar })
    }
}
