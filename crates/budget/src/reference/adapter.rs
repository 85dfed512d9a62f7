//! The reference transport, sources of outside resolutions, and the adapter.

use std::collections::BTreeSet;
use std::convert::Infallible;

use serde::Deserialize;

use super::MemoryStore;
use crate::{Adapter, Ask, Item, Kernel, Occasion, OutOfBand, Policy, Record, Transport};

/// A transport that only keeps a list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recorder {
    /// Oldest first.
    pub delivered: Vec<Ask<'static>>,
}

impl Transport for Recorder {
    type Error = Infallible;

    fn deliver(&mut self, ask: &Ask<'_>) -> Result<(), Infallible> {
        self.delivered.push(ask.clone().into_owned());
        Ok(())
    }
}

/// An environment in which no outside resolution can be seen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unobservable;

impl OutOfBand for Unobservable {
    #[inline]
    fn can_observe(&self) -> bool {
        false
    }
}

/// Outside resolutions as a list of ids.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
#[non_exhaustive]
pub struct Resolutions {
    /// Without this the list is not read.
    pub observable: bool,
    /// The items and streams that are settled.
    pub resolved: BTreeSet<String>,
}

impl OutOfBand for Resolutions {
    #[inline]
    fn can_observe(&self) -> bool {
        self.observable
    }

    fn is_resolved(&self, item: &Item) -> bool {
        self.resolved.contains(&item.id)
    }
}

/// The reference adapter: its whole environment is these fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InProcess {
    /// The pack and the router.
    pub policy: Policy,
    /// The items that have not been ingested yet.
    pub waiting: Vec<Item>,
    /// The counters and exclusions.
    pub store: MemoryStore,
    /// Where asks go.
    pub transport: Recorder,
    /// What was settled outside.
    pub resolutions: Resolutions,
}

impl InProcess {
    /// With nothing spent, excluded or observable.
    pub fn new(policy: Policy, waiting: Vec<Item>) -> Self {
        let (store, transport, resolutions) = Default::default();
        Self { policy, waiting, store, transport, resolutions }
    }
}

impl Adapter for InProcess {
    type Error = Infallible;

    fn ingest(&mut self) -> Result<Vec<Item>, Infallible> {
        Ok(std::mem::take(&mut self.waiting))
    }

    fn run_embedded(
        &mut self,
        item: &Item,
        rounds_remaining: Option<u32>,
    ) -> Result<Record, Infallible> {
        let Self { policy, store, transport, resolutions, .. } = self;
        let kernel = Kernel::new(&*policy, &*policy, &*resolutions);
        let occasion = Occasion { rounds_remaining, ..Occasion::default() };
        let Ok(outcome) = kernel.evaluate(kernel.condition(item), &occasion, store, transport);
        Ok(outcome.record())
    }

    fn escalate_async(&mut self, ask: &Ask<'_>) -> Result<(), Infallible> {
        self.transport.deliver(ask)
    }

    fn detect_resolved(&mut self, item: &Item) -> Result<bool, Infallible> {
        Ok(self.resolutions.can_observe() && self.resolutions.is_resolved(item))
    }
}
