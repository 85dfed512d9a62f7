//! Paired recall (equations 9 to 11 and 22 to 26): the design, and the cohort that it simulates.

mod agent;
mod analysis;
mod exposure;
mod sensitivity;

use sakshi_inference::{Belief, Channel, CounterfactualValue, Learning, Precision};

use self::agent::{Agent, AgentModel};
use self::exposure::Exposure;
use crate::Result;
use crate::contrast::Pointwise;
use crate::settings::{FRACTION, MOST_UNITS, NON_NEGATIVE, POSITIVE, Read, Settings};
use crate::sites::VALENCES;
use crate::work::Work;

pub(crate) use self::agent::Frozen;

const POSITIVE_EVENT: usize = 0;
const NEUTRAL_EVENT: usize = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Condition {
    None,
    Positive,
    Random,
    Absence,
}

impl Condition {
    pub(crate) const ALL: [Self; 4] = [Self::None, Self::Positive, Self::Random, Self::Absence];

    pub(crate) const COMPARISONS: [(Self, Self); 4] = [
        (Self::Positive, Self::None),
        (Self::Random, Self::None),
        (Self::Absence, Self::None),
        (Self::Positive, Self::Random),
    ];

    pub(crate) fn key(self) -> &'static str {
        ["none", "positive", "random", "absence"][self as usize]
    }

    /// The constant that a comparison must be: valuing an absence never touches a belief.
    pub(crate) fn identity(comparison: (Self, Self)) -> Option<f64> {
        (comparison == (Self::Absence, Self::None)).then_some(0.0)
    }
}

pub(crate) struct Design {
    seed: u64,
    pub(crate) replicates: usize,
    pub(crate) luckiness: Vec<f64>,
    world: Channel,
    mind: AgentModel,
    /// The news in each mode: well, then poor.
    news: [Channel; 2],
    baseline_days: usize,
    intervention_days: usize,
    steps_per_day: usize,
    recall_count: usize,
    recall_precision: Precision,
    concentration: f64,
    evaluation_trials: usize,
    task_trials: usize,
    task_priors: (f64, f64),
    hazard: f64,
    harm_cost: f64,
    grid: sensitivity::Grid,
    interval_seed: u64,
    intervals: Pointwise,
    sign_flips: usize,
}

/// One agent before the intervention, and its four copies after it.
pub(crate) struct Unit {
    pub(crate) pre: Frozen,
    /// In the order of [`Condition::ALL`], as are `days` and `replayed`.
    pub(crate) post: Vec<Frozen>,
    /// Each day's mean belief that things go well.
    days: Vec<Vec<f64>>,
    replayed: Vec<usize>,
    absence_value: f64,
}

/// Every unit, world after world.
pub(crate) struct Cohort {
    pub(crate) design: Design,
    pub(crate) units: Vec<Unit>,
}

impl Design {
    pub(crate) fn read(settings: &Settings) -> Read<Self> {
        let world = settings.channel("A", VALENCES, 2)?;
        let learning = Learning::new(
            settings.number("learning_rate", POSITIVE)?,
            settings.number("retention", FRACTION)?,
        );
        let design = Self {
            seed: settings.seed("seed")?,
            replicates: settings.count("replicates", 2..=MOST_UNITS)?,
            luckiness: settings.numbers("luckiness", FRACTION)?,
            mind: AgentModel {
                shape: world.clone(),
                transition: settings.channel("B", 2, 2)?,
                prior: settings.belief("D", Some(2))?,
                learning: settings.accepted("retention", learning)?,
            },
            world,
            news: [settings.channel("A_well", 2, 2)?, settings.channel("A_poor", 2, 2)?],
            baseline_days: settings.count("baseline_days", 0..=365)?,
            intervention_days: settings.count("intervention_days", 1..=365)?,
            steps_per_day: settings.count("steps_per_day", 1..=1000)?,
            recall_count: settings.count("recall_count", 0..=1000)?,
            recall_precision: settings.precision("recall_precision")?,
            concentration: settings.number("concentration", POSITIVE)?,
            evaluation_trials: settings.count("evaluation_trials", 1..=100_000)?,
            task_trials: settings.count("task_trials", 1..=10_000)?,
            task_priors: (
                settings.number("task_prior_low", FRACTION)?,
                settings.number("task_prior_high", FRACTION)?,
            ),
            hazard: settings.number("hazard", FRACTION)?,
            harm_cost: settings.number("harm_cost", NON_NEGATIVE)?,
            grid: sensitivity::Grid::read(settings)?,
            interval_seed: settings.seed("interval_seed")?,
            intervals: Pointwise::read(settings)?,
            sign_flips: settings.draws("sign_flips")?,
        };
        let (worlds, days) = (design.luckiness.len(), design.days());
        let units = worlds * design.replicates;
        let steps = 4 * days * design.steps_per_day + design.evaluation_trials + design.task_trials;
        settings.bound("replicates", &[units], MOST_UNITS, "agents")?;
        settings.bound("replicates", &[units, days], 40 * MOST_UNITS, "agent-days")?;
        settings.bound_steps("replicates", &[units, steps])?;
        settings.bound_draws(
            "resamples",
            &[8, units, design.intervals.resamples + design.sign_flips],
        )?;
        design.grid.bound(settings, worlds, steps)?;
        Ok(design)
    }

    pub(crate) fn simulate(self, work: Work) -> Result<Cohort> {
        let unit = |at| {
            let exposure = Exposure::draw(&self, at / self.replicates, at % self.replicates)?;
            self.unit(&exposure, &self.mind)
        };
        let units = work.each("agents", self.luckiness.len() * self.replicates, unit)?;
        Ok(Cohort { design: self, units })
    }

    fn days(&self) -> usize {
        self.baseline_days + self.intervention_days
    }

    fn unit(&self, exposure: &Exposure, mind: &AgentModel) -> Result<Unit> {
        let baseline = Agent::trained(self, mind, self.concentration, exposure)?;
        let intervention = &exposure.training[self.baseline_days * self.steps_per_day..];
        let uneventful = intervention.iter().filter(|outcome| **outcome == NEUTRAL_EVENT).count();
        let worth = CounterfactualValue::new(self.hazard, self.harm_cost, 0.0)?.get();
        let mut unit = Unit {
            pre: baseline.frozen(exposure)?,
            post: Vec::with_capacity(Condition::ALL.len()),
            days: Vec::new(),
            replayed: Vec::new(),
            absence_value: worth * uneventful as f64 / intervention.len() as f64,
        };
        for condition in Condition::ALL {
            let agent = baseline.after(condition, self.recall_precision, exposure)?;
            unit.post.push(agent.frozen(exposure)?);
            unit.replayed.push(agent.replayed);
            unit.days.push(agent.days);
        }
        Ok(unit)
    }
}

/// Two outcomes, the first with this chance.
pub(crate) fn coin(chance: f64) -> Result<Belief> {
    Belief::new([chance, 1.0 - chance])
}
