//! Settings that have been checked, with what every item would otherwise work out again.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::ask::{FEWEST_OPTIONS, MOST_OPTIONS};
use crate::settings::{Allocation, Budget, Efforts, Framing};
use crate::{Invalid, Settings};

/// [`Settings`] that are known to be usable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Settings", into = "Settings")]
pub struct Policy {
    pub(crate) settings: Settings,
    /// The levels up to the ceiling, cheapest first, each with its model. It is never empty.
    pub(crate) levels: Vec<(String, Option<String>)>,
    pub(crate) options: Vec<String>,
    pub(crate) recommended: usize,
    /// The local ceilings of the scopes that have an allocation.
    pub(crate) ceilings: HashMap<String, u32>,
}

impl Policy {
    /// Checks the settings. An error's key is a path within them.
    pub fn new(settings: Settings) -> Result<Self, Invalid> {
        check_efforts(&settings.effort).map_err(|invalid| invalid.under("effort"))?;
        check_budget(&settings.budget).map_err(|invalid| invalid.under("budget"))?;
        at_least_one("convergence.cosmetic_run", settings.convergence.cosmetic_run)?;
        finite("judgment.threshold", settings.judgment.threshold)?;
        Ok(Self::prepare(settings))
    }

    /// The values that it was made from.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn prepare(settings: Settings) -> Self {
        let Settings { effort, ask, budget, .. } = &settings;
        let below = effort.levels.iter().take_while(|level| **level != effort.ceiling);
        let with_model = |level: &String| (level.clone(), effort.models.get(level).cloned());
        let levels = below.chain([&effort.ceiling]).map(with_model).collect();
        let options = options(ask);
        let recommended = within(ask.recommended, 0, options.len() - 1);
        let local = |it| local_ceiling(it, budget.daily_interrupts);
        let ceilings = budget.scopes.iter().map(|(key, it)| (key.clone(), local(it))).collect();
        Self { settings, levels, options, recommended, ceilings }
    }
}

impl TryFrom<Settings> for Policy {
    type Error = Invalid;

    fn try_from(settings: Settings) -> Result<Self, Invalid> {
        Self::new(settings)
    }
}

impl From<Policy> for Settings {
    fn from(policy: Policy) -> Self {
        policy.settings
    }
}

fn options(framing: &Framing) -> Vec<String> {
    let most = within(framing.max_options, 0, MOST_OPTIONS);
    let fewest = within(framing.min_options, FEWEST_OPTIONS, MOST_OPTIONS);
    let mut options: Vec<_> = framing.options.iter().take(most).cloned().collect();
    options.extend((options.len() + 1..=fewest).map(|position| format!("Option {position}")));
    options
}

fn within(value: i64, least: usize, most: usize) -> usize {
    value.clamp(least as i64, most as i64) as usize
}

fn local_ceiling(allocation: &Allocation, daily: u32) -> u32 {
    let weighted = allocation.weight * f64::from(allocation.ceiling.unwrap_or(daily));
    // The cast rounds down, and saturates.
    ((weighted + 0.5) as u32).min(daily).max(1)
}

fn check_efforts(efforts: &Efforts) -> Result<(), Invalid> {
    let Efforts { levels, ceiling, routes, .. } = efforts;
    if levels.is_empty() {
        return Err(Invalid::new("levels", "there must be at least one level"));
    }
    if !levels.contains(ceiling) {
        let problem = format!("{ceiling:?} is not one of the levels {levels:?}");
        return Err(Invalid::new("ceiling", problem));
    }
    if routes.is_empty() {
        return Err(Invalid::new("routes", "there must be at least one route"));
    }
    let mut rows = routes.iter().enumerate();
    rows.try_for_each(|(row, route)| finite(&format!("routes[{row}].min_stakes"), route.min_stakes))
}

fn check_budget(budget: &Budget) -> Result<(), Invalid> {
    let Budget { base, cap, .. } = budget;
    at_least_one("daily_interrupts", Some(budget.daily_interrupts))?;
    if cap < base {
        return Err(Invalid::new("cap", format!("{cap} is below the base, {base}")));
    }
    for (scope, Allocation { weight, ceiling }) in &budget.scopes {
        if !(weight.is_finite() && *weight > 0.0) {
            let problem = format!("{weight} is not a number above 0");
            return Err(Invalid::new(format!("scopes.{scope}.weight"), problem));
        }
        at_least_one(&format!("scopes.{scope}.ceiling"), *ceiling)?;
    }
    Ok(())
}

fn at_least_one(key: &str, value: Option<u32>) -> Result<(), Invalid> {
    if value == Some(0) { Err(Invalid::new(key, "it must be 1 or more")) } else { Ok(()) }
}

fn finite(key: &str, value: f64) -> Result<(), Invalid> {
    if value.is_finite() {
        return Ok(());
    }
    Err(Invalid::new(key, format!("{value} is not a finite number")))
}
