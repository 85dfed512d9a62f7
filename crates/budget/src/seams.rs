//! The five seams at which the kernel meets the world, and the adapter that binds them.

use serde::{Deserialize, Serialize};

use crate::{Admission, Ask, Conditioned, Effort, Item, Policy, Record, Scope};

/// The source of every judgment: values, and rules that values cannot express.
pub trait PolicyPack {
    /// The values.
    fn policy(&self) -> &Policy;

    /// Stage 0's flag. By default it never fires.
    fn triggers(&self, _item: &Item) -> bool {
        false
    }

    /// Decision 1. By default it is [`Policy::is_flagged`].
    #[inline]
    fn discards(&self, subject: Conditioned<'_>) -> bool {
        self.policy().is_flagged(subject.item)
    }

    /// Decision 5's validity rules. By default an item needs a question or a payload, if the
    /// settings require one. [`Item::check`] applies whatever this says.
    #[inline]
    fn is_askable(&self, subject: Conditioned<'_>) -> bool {
        self.policy().has_substance(subject.item)
    }
}

/// Suggests how much to spend on an item. Decision 2 keeps the suggestion within the policy.
pub trait Router {
    /// It is not called for a discarded item.
    fn route(&self, subject: Conditioned<'_>) -> Effort<'_>;
}

/// What is known of items that were settled some other way.
pub trait OutOfBand {
    /// Whether such a thing can be seen at all.
    fn can_observe(&self) -> bool;

    /// The resolver. It is called only if [`OutOfBand::can_observe`], and by default accepts nothing.
    fn is_resolved(&self, _item: &Item) -> bool {
        false
    }
}

/// The two independent tiers of exclusion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    /// It is never lifted.
    Permanent,
    /// It can be retracted.
    Transient,
}

/// The counters of the current period, and the excluded sources.
///
/// The kernel has no clock: a store that is given one decides when counters start again and when a
/// transient exclusion lapses. [`check_store`](crate::check_store) tests an implementation.
pub trait Store {
    /// Why the store could not be read or written.
    type Error;

    /// A scope's counter; 0 if it has none.
    fn spent(&mut self, scope: &str) -> Result<u64, Self::Error>;

    /// Whether the source is in either tier.
    fn is_excluded(&mut self, source: &str) -> Result<bool, Self::Error>;

    /// Puts the source into a tier. Doing so twice changes nothing.
    fn exclude(&mut self, source: &str, tier: Tier) -> Result<(), Self::Error>;

    /// Takes the source out of the transient tier, if it is there.
    fn retract(&mut self, source: &str) -> Result<(), Self::Error>;

    /// In one transaction: tells `decide` whether the source is excluded and what each key of
    /// [`Scope::chain`] has spent, in that order, and adds 1 to every one of those counters if the
    /// answer [is admitted](Admission::is_admitted). After an error nothing is charged.
    ///
    /// `decide` is pure, so a transaction that has to start again may call it again.
    fn check_and_charge(
        &mut self,
        source: &str,
        scope: &Scope,
        decide: impl Fn(bool, &[u64]) -> Admission,
    ) -> Result<Admission, Self::Error>;
}

/// Carries an ask to a person, one way.
pub trait Transport {
    /// Why the ask did not leave.
    type Error;

    /// The kernel calls it once for each escalation, after the charge.
    fn deliver(&mut self, ask: &Ask<'_>) -> Result<(), Self::Error>;
}

/// Binds the kernel to an environment, in four verbs.
pub trait Adapter {
    /// Whatever can go wrong there.
    type Error;

    /// The items that the environment has produced since the last call.
    fn ingest(&mut self) -> Result<Vec<Item>, Self::Error>;

    /// Stage 0 and the seven decisions for one item. An admitted ask is delivered during the call.
    fn run_embedded(
        &mut self,
        item: &Item,
        rounds_remaining: Option<u32>,
    ) -> Result<Record, Self::Error>;

    /// Sends an ask past the budget. After an escalation that would deliver it twice.
    fn escalate_async(&mut self, ask: &Ask<'_>) -> Result<(), Self::Error>;

    /// Whether the item was settled outside; `false` where that cannot be seen.
    fn detect_resolved(&mut self, item: &Item) -> Result<bool, Self::Error>;
}
