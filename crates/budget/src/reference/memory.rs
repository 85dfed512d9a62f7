//! A store that lasts as long as its process.

use std::collections::BTreeMap;
use std::convert::Infallible;

use foldhash::{HashMap, HashSet};

use crate::{Admission, Scope, Store, Tier};

/// Counters and exclusions in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryStore {
    counters: HashMap<String, u64>,
    permanent: HashSet<String>,
    transient: HashSet<String>,
    /// The chain last read, kept so that no ask allocates.
    chain: Vec<u64>,
}

impl MemoryStore {
    /// Starts from these counters as they are: nothing is added to their ancestors.
    pub fn with_spent(spent: impl IntoIterator<Item = (String, u64)>) -> Self {
        Self { counters: spent.into_iter().collect(), ..Self::default() }
    }

    /// Every counter above 0.
    pub fn counters(&self) -> BTreeMap<String, u64> {
        let used = self.counters.iter().filter(|(_, count)| **count > 0);
        used.map(|(key, count)| (key.clone(), *count)).collect()
    }

    fn charge(&mut self, scope: &Scope) {
        for key in scope.chain() {
            if let Some(count) = self.counters.get_mut(key) {
                *count = count.saturating_add(1);
            } else {
                self.counters.insert(key.to_owned(), 1);
            }
        }
    }
}

impl Store for MemoryStore {
    type Error = Infallible;

    #[inline]
    fn spent(&mut self, scope: &str) -> Result<u64, Infallible> {
        Ok(self.counters.get(scope).copied().unwrap_or(0))
    }

    #[inline]
    fn is_excluded(&mut self, source: &str) -> Result<bool, Infallible> {
        Ok(self.permanent.contains(source) || self.transient.contains(source))
    }

    fn exclude(&mut self, source: &str, tier: Tier) -> Result<(), Infallible> {
        match tier {
            Tier::Permanent => self.permanent.insert(source.to_owned()),
            Tier::Transient => self.transient.insert(source.to_owned()),
        };
        Ok(())
    }

    fn retract(&mut self, source: &str) -> Result<(), Infallible> {
        self.transient.remove(source);
        Ok(())
    }

    #[inline]
    fn check_and_charge(
        &mut self,
        source: &str,
        scope: &Scope,
        decide: impl Fn(bool, &[u64]) -> Admission,
    ) -> Result<Admission, Infallible> {
        self.chain.clear();
        for key in scope.chain() {
            let count = self.spent(key)?;
            self.chain.push(count);
        }
        let admission = decide(self.is_excluded(source)?, &self.chain);
        if admission.is_admitted() {
            self.charge(scope);
        }
        Ok(admission)
    }
}
