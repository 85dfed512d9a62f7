//! The statistics of one set of paired scores.

use anyhow::Result;
use sakshi_inference::intervals::{FastDraws, Interval, Sample, SignFlip, Status};
use serde::Serialize;

use crate::comparison::Method;

/// The baseline's score on a task, and the other agent's.
pub(crate) type Pair = (f64, f64);

/// How an agent's scores differ from the baseline's, on all tasks or on one group.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Effect {
    /// How many tasks both have a score for.
    pub tasks: usize,
    pub baseline_mean: f64,
    pub agent_mean: f64,
    /// The agent's mean less the baseline's.
    pub difference: f64,
    /// On how many tasks the agent scored higher, and on how many lower.
    pub higher: usize,
    pub lower: usize,
    /// Welch's interval. Each of the three is `None` when it is unavailable.
    pub welch: Option<(f64, f64)>,
    pub percentile: Option<(f64, f64)>,
    pub bootstrap_t: Option<(f64, f64)>,
    /// Why an interval is unavailable, if one is.
    pub unavailable: Option<String>,
    /// The sign-flip test's p-value, if there are at least two tasks.
    pub p: Option<f64>,
    /// The same after Holm's correction for the tests beside it.
    pub holm_p: Option<f64>,
    /// Whether the test counted every pattern of signs, and did not simulate.
    pub exact_test: bool,
    #[serde(skip)]
    pub(crate) test: Option<SignFlip>,
}

impl Effect {
    /// From pairs in strata, none of them empty.
    pub(crate) fn new(strata: &[&[Pair]], method: &Method) -> Result<Self> {
        let pairs = || strata.iter().copied().flatten();
        let tasks = pairs().count();
        let mean = |value: fn(&Pair) -> f64| pairs().map(value).sum::<f64>() / tasks as f64;
        let mut effect = Self {
            tasks,
            baseline_mean: mean(|pair| pair.0),
            agent_mean: mean(|pair| pair.1),
            difference: tidy(mean(difference), mean(|pair| difference(pair).abs())),
            higher: pairs().filter(|pair| difference(pair) > 0.0).count(),
            lower: pairs().filter(|pair| difference(pair) < 0.0).count(),

            unavailable: Some("one task has no spread to measure".to_owned()),
            ..Self::default()
        };
        if tasks > 1 {
            effect.estimate(&Sample::new(pooled(strata))?, method)?;
        }
        Ok(effect)
    }

    fn estimate(&mut self, sample: &Sample, method: &Method) -> Result<()> {
        let mut draws = FastDraws::new(method.seed);
        let test = sample
            .exact_sign_flip()
            .map_or_else(|| sample.sign_flip(method.resamples, &mut draws), Ok)?;
        (self.p, self.exact_test, self.test) = (Some(test.p()), test.is_exact(), Some(test));
        if sample.status() != Status::Estimated {
            let within = if sample.stratum_means().count() > 1 { "within each group " } else { "" };
            self.unavailable = Some(format!(
                "{within}every task changed by the same amount, so there is no spread to measure"
            ));
            return Ok(());
        }
        let resampled = sample.bootstrap(method.confidence, method.resamples, &mut draws)?;
        let ends = |Interval { low, high }| {
            (tidy(low, sample.standard_error()), tidy(high, sample.standard_error()))
        };
        self.welch = Some(ends(sample.welch(method.confidence)));
        self.percentile = Some(ends(resampled.percentile));
        self.bootstrap_t = resampled.studentised.map(ends);
        let (constant, all) = (resampled.degenerate, method.resamples);
        self.unavailable = (constant > 0).then(|| {
            format!("{constant} of {all} resamples had no spread, as happens when few tasks differ")
        });
        Ok(())
    }
}

/// Without the noise of binary fractions, or 0.6 − 0.5 and 0.8 − 0.7 would pass for a spread.
fn difference((baseline, agent): &Pair) -> f64 {
    tidy(agent - baseline, baseline.abs().max(agent.abs()))
}

/// `value` to the fourteenth digit of `size`.
fn tidy(value: f64, size: f64) -> f64 {
    match 13.0 - size.log10().floor() {
        // Only these powers of ten are exact.
        digits @ 0.0..=22.0 => {
            let scale = 10.0_f64.powi(digits as i32);
            (value * scale).round() / scale + 0.0
        }
        _ => value,
    }
}

/// The differences by stratum. One task alone has no variance, so such strata are put together, and
/// a last one alone joins the smallest. Every task weighs the same, so the mean does not move.
fn pooled(strata: &[&[Pair]]) -> Vec<Vec<f64>> {
    let differences = strata.iter().map(|pairs| pairs.iter().map(difference).collect::<Vec<_>>());
    let (mut kept, alone): (Vec<_>, Vec<_>) = differences.partition(|stratum| stratum.len() > 1);
    match (alone.concat(), kept.iter_mut().min_by_key(|stratum| stratum.len())) {
        (alone, Some(smallest)) if alone.len() < 2 => smallest.extend(alone),
        (alone, _) => kept.push(alone),
    }
    kept
}
