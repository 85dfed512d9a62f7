//! Decision 7: the graduated bar over the scope tree.

use serde::{Deserialize, Serialize};

use crate::{Ask, Occasion, Policy, Scope, Status, Store, Unit};

/// An ask that meets the bar in decimals must not miss it in binary.
const ROUNDING: f64 = 1e-9;

/// What decision 7 made of an ask.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Admission {
    /// Why it was admitted or denied.
    pub reason: Reason,
    /// The bar before this ask was charged; absent for an excluded source.
    pub bar: Option<Unit>,
}

/// The rows of decision 7. The first that applies is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// Denied: the source is excluded, in either tier.
    Excluded,
    /// Denied: the scope or an ancestor has reached the hard cap.
    HardCap,
    /// Denied: the caller says that now is a quiet time.
    Quiet,
    /// Admitted: the stakes bypass the bar.
    HighStakes,
    /// Admitted: the ask's confidence reaches the bar.
    ClearedBar,
    /// Denied: it does not.
    BelowBar,
}

impl Reason {
    /// Whether this row lets the ask through.
    #[inline]
    pub fn admits(self) -> bool {
        matches!(self, Self::HighStakes | Self::ClearedBar)
    }
}

impl Admission {
    /// Whether the person is interrupted, and the chain charged.
    #[inline]
    pub fn is_admitted(self) -> bool {
        self.reason.admits()
    }

    /// [`Status::Escalated`] or [`Status::Denied`].
    #[inline]
    pub fn status(self) -> Status {
        if self.is_admitted() { Status::Escalated } else { Status::Denied }
    }
}

/// How one scope stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Gauge {
    /// Its counter.
    pub spent: u64,
    /// Its own ceiling, weighted.
    pub local: u32,
    /// The least local ceiling in its chain.
    pub effective: u32,
    /// From the base to the cap, as `spent` goes from 0 to `effective`.
    pub ramp: Unit,
    /// The highest ramp in its chain: what the next ask must reach.
    pub bar: Unit,
}

impl Policy {
    /// Decision 7 on its own. An admitted ask is charged to the whole chain, in the store's one
    /// transaction; delivering it is left to the caller.
    #[inline]
    pub fn admit<S: Store>(
        &self,
        ask: &Ask<'_>,
        occasion: &Occasion,
        store: &mut S,
    ) -> Result<Admission, S::Error> {
        let budget = &self.settings.budget;
        store.check_and_charge(&ask.source, &occasion.scope, |excluded, spent| {
            if excluded {
                return Admission { reason: Reason::Excluded, bar: None };
            }
            let bar = self.read(occasion.scope.chain().zip(spent.iter().copied())).bar;
            let is_reached = |cap| spent.iter().any(|count| *count >= u64::from(cap));
            let reason = if budget.hard_cap.is_some_and(is_reached) {
                Reason::HardCap
            } else if occasion.quiet {
                Reason::Quiet
            } else if ask.stakes >= budget.high_stakes {
                Reason::HighStakes
            } else if ask.confidence.get() >= bar.get() - ROUNDING {
                Reason::ClearedBar
            } else {
                Reason::BelowBar
            };
            Admission { reason, bar: Some(bar) }
        })
    }

    /// How a scope stands, given the counter for each key of its chain.
    pub fn gauge(&self, scope: &Scope, mut spent: impl FnMut(&str) -> u64) -> Gauge {
        self.read(scope.chain().map(|key| (key, spent(key))))
    }

    /// A key to sort asks by; the greatest deserves the budget most. High stakes come first, then
    /// the ask's confidence, then its stakes.
    pub fn value(&self, ask: &Ask<'_>) -> impl Ord + use<> {
        (ask.stakes >= self.settings.budget.high_stakes, ask.confidence, ask.stakes)
    }

    #[inline]
    fn read<'k>(&self, chain: impl Iterator<Item = (&'k str, u64)>) -> Gauge {
        let budget = &self.settings.budget;
        let (daily, base, cap) = (budget.daily_interrupts, budget.base, budget.cap);
        let unspent = Gauge { spent: 0, local: daily, effective: daily, ramp: base, bar: base };
        chain.fold(unspent, |parent, (key, spent)| {
            let local = self.ceilings.get(key).copied().unwrap_or(daily);
            let effective = local.min(parent.effective);
            let used = (spent as f64 / f64::from(effective)).min(1.0);
            let ramp = Unit::clamped(base.get() + (cap.get() - base.get()) * used);
            Gauge { spent, local, effective, ramp, bar: ramp.max(parent.bar) }
        })
    }
}
