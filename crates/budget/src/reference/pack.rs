//! The reference values, and a policy serving as its own pack and router.

use std::collections::BTreeMap;

use super::Unobservable;
use crate::settings::{Budget, Convergence, Efforts, Framing, Judgment, Route, Streams};
use crate::{Conditioned, Effort, Kernel, Policy, PolicyPack, Router, Settings, Unit};

/// The reference pack, `naive` 1: three interruptions a day, with a bar from 0.5 to 0.95.
pub fn pack() -> Policy {
    Policy::prepare(Settings::default())
}

/// A kernel that goes by the policy's values alone, and observes nothing out of band.
pub fn kernel(policy: &Policy) -> Kernel<'_, Policy, Policy, Unobservable> {
    Kernel::new(policy, policy, &Unobservable)
}

impl PolicyPack for Policy {
    #[inline]
    fn policy(&self) -> &Policy {
        self
    }
}

/// Routes by the table of stakes in [`Efforts::routes`].
impl Router for Policy {
    #[inline]
    fn route(&self, subject: Conditioned<'_>) -> Effort<'_> {
        let routes = &self.settings.effort.routes;
        let reached = routes.iter().find(|route| subject.item.stakes.get() >= route.min_stakes);
        let route = reached.unwrap_or_else(|| &routes[routes.len() - 1]);
        Effort { level: &route.effort, model: &route.model, rationale: "by stakes" }
    }
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: "naive".to_owned(),
            version: "1".to_owned(),
            discard_flags: words(&["out_of_scope"]),
            effort: Efforts::default(),
            convergence: Convergence::default(),
            judgment: Judgment::default(),
            ask: Framing::default(),
            budget: Budget::default(),
            streams: Streams::default(),
        }
    }
}

impl Default for Efforts {
    fn default() -> Self {
        let levels = words(&["low", "medium", "high"]);
        let models = words(&["naive-small", "naive-mid", "naive-large"]);
        let route = |(min_stakes, level): (f64, &str)| Route {
            min_stakes,
            effort: level.to_owned(),
            model: format!("naive-{level}"),
        };
        Self {
            models: levels.iter().cloned().zip(models).collect(),
            levels,
            ceiling: "high".to_owned(),
            routes: [(0.7, "high"), (0.4, "medium"), (0.0, "low")].map(route).into(),
        }
    }
}

impl Default for Convergence {
    fn default() -> Self {
        Self {
            substantive: words(&["substantive"]),
            cosmetic: words(&["cosmetic", "polish"]),
            transient: words(&["transient_failure"]),
            max_transient_retries: 2,
            cosmetic_run: None,
            enforce_rounds: false,
        }
    }
}

impl Default for Judgment {
    fn default() -> Self {
        Self { threshold: 0.6, always_ask_stakes: None }
    }
}

impl Default for Framing {
    fn default() -> Self {
        let options = ["Proceed as proposed", "Hold and revert", "Defer — need more context"];
        let options = words(&options);
        Self { require_payload: true, options, recommended: 0, min_options: 2, max_options: 4 }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            daily_interrupts: 3,
            base: Unit::clamped(0.5),
            cap: Unit::clamped(0.95),
            high_stakes: Unit::clamped(0.9),
            hard_cap: None,
            scopes: BTreeMap::new(),
        }
    }
}
