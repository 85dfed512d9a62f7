//! The values of a policy, as they are written down. [`Policy::new`](crate::Policy::new) checks them.
//!
//! Every default is that of the [reference pack](crate::reference::pack), so a document need give
//! only what differs. A list or a map that it gives replaces the default whole.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Unit;

/// All of a policy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a policy")]
#[non_exhaustive]
pub struct Settings {
    /// The pack's name, recorded on every outcome.
    pub name: String,
    /// The pack's version, likewise.
    pub version: String,
    /// Decision 1: an item is discarded if one of these keys is `true` in its `meta`.
    pub discard_flags: Vec<String>,
    /// Decision 2.
    pub effort: Efforts,
    /// Decision 3.
    pub convergence: Convergence,
    /// Decision 4.
    pub judgment: Judgment,
    /// Decision 5.
    pub ask: Framing,
    /// Decision 7.
    pub budget: Budget,
    /// The closure.
    pub streams: Streams,
}

/// The levels of effort, and which one an item gets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
#[non_exhaustive]
pub struct Efforts {
    /// Cheapest first.
    pub levels: Vec<String>,
    /// The dearest level allowed.
    pub ceiling: String,
    /// The model for each level. A level without one takes the router's.
    pub models: BTreeMap<String, String>,
    /// The reference router takes the first row that an item's stakes reach, or else the last.
    pub routes: Vec<Route>,
}

/// A row of the reference router's table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a route")]
#[non_exhaustive]
pub struct Route {
    /// The least stakes that the row takes.
    pub min_stakes: f64,
    /// The level that it suggests.
    pub effort: String,
    /// The model that it suggests.
    pub model: String,
}

impl Route {
    /// The row that suggests a level and a model from these stakes up.
    pub fn new(min_stakes: f64, effort: impl Into<String>, model: impl Into<String>) -> Self {
        Self { min_stakes, effort: effort.into(), model: model.into() }
    }
}

/// The kinds of change. One in several lists is transient first, then substantive, then cosmetic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
#[non_exhaustive]
pub struct Convergence {
    /// Progress.
    pub substantive: Vec<String>,
    /// Polish: a sign that the work is done.
    pub cosmetic: Vec<String>,
    /// Passing faults, which count as neither.
    pub transient: Vec<String>,
    /// The bound to give to [`retry`](crate::retry).
    pub max_transient_retries: u32,
    /// If set, convergence takes this many cosmetic changes in a row, after a substantive one.
    pub cosmetic_run: Option<u32>,
    /// With no round left, an item that has not converged goes to a person.
    pub enforce_rounds: bool,
}

/// When the model may decide alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
#[non_exhaustive]
pub struct Judgment {
    /// The confidence that it needs.
    pub threshold: f64,
    /// If set, the stakes from which no confidence is enough.
    pub always_ask_stakes: Option<Unit>,
}

/// How an ask is framed when its item brings no options.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
#[non_exhaustive]
pub struct Framing {
    /// An item with a blank payload and no question of its own makes no ask.
    pub require_payload: bool,
    /// The labels.
    pub options: Vec<String>,
    /// The starred one, from 0; brought within the list.
    pub recommended: i64,
    /// The list is padded to this length, taken as 2 to 4.
    pub min_options: i64,
    /// Before that it is cut to this length, taken as 0 to 4.
    pub max_options: i64,
}

/// The pace of interruptions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
#[non_exhaustive]
pub struct Budget {
    /// The ceiling of every scope, unless it has a lower one. The store decides what a day is.
    pub daily_interrupts: u32,
    /// The bar when nothing is spent.
    pub base: Unit,
    /// The bar from the ceiling on.
    pub cap: Unit,
    /// The stakes from which an ask bypasses the bar.
    pub high_stakes: Unit,
    /// If set, a scope that has spent this much admits nothing more, whatever the stakes.
    pub hard_cap: Option<u32>,
    /// Allocations, by exact scope key.
    pub scopes: BTreeMap<String, Allocation>,
}

/// One scope's allowance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
#[non_exhaustive]
pub struct Allocation {
    /// Scales this scope's own ceiling. It is not a share among siblings.
    pub weight: f64,
    /// [`Budget::daily_interrupts`] if absent.
    pub ceiling: Option<u32>,
}

impl Default for Allocation {
    fn default() -> Self {
        Self { weight: 1.0, ceiling: None }
    }
}

/// How a stream is supervised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
#[non_exhaustive]
pub struct Streams {
    /// The asks of the whole tree reach the budget in order of [value](crate::Policy::value), not
    /// of arrival.
    pub rank_by_value: bool,
    /// A stream that is put to a person takes the highest stakes inside it.
    pub surface_stakes: bool,
}
