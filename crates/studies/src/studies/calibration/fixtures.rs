//! Laws whose mean is known.

use rand_distr::{Distribution, Exp1, Open01, StandardNormal, StudentT};
use rand_pcg::Pcg64;
use sakshi_inference::intervals::Sample;

use crate::Result;
use crate::settings::{FRACTION, MOST_ITEMS, POSITIVE, Read, Settings};

#[derive(Clone, Copy)]
enum Law {
    Gaussian {
        mean: f64,
    },
    /// Gaussian, with this correlation between the columns of a unit.
    Correlated(f64),
    /// Student's law, and the factor that gives it a variance of 1.
    HeavyTail(StudentT<f64>, f64),
    Exponential,
    Bernoulli(f64),
}

pub(super) struct Fixture {
    pub(super) key: &'static str,
    law: Law,
    /// Each stratum's scale.
    scales: Vec<f64>,
    columns: usize,
}

const NULL: Law = Law::Gaussian { mean: 0.0 };

impl Fixture {
    /// The Bernoulli fixture comes last.
    pub(super) fn single(settings: &Settings, bernoulli_rate: f64) -> Read<Vec<Self>> {
        let freedom = settings.number("tail_freedom", 2.1..=1e6)?;
        let student =
            StudentT::new(freedom).map_err(|cause| settings.refusal("tail_freedom", cause))?;
        let shift = settings.number("shift", -1e6..=1e6)?;
        let fixture = |key, law, scales| Self { key, law, scales, columns: 1 };
        Ok(vec![
            fixture("gaussian-null", NULL, vec![1.0]),
            fixture("gaussian-shift", Law::Gaussian { mean: shift }, vec![1.0]),
            fixture("heavy-tail", Law::HeavyTail(student, (1.0 - 2.0 / freedom).sqrt()), vec![1.0]),
            fixture("exponential", Law::Exponential, vec![1.0]),
            fixture("variance-strata", NULL, settings.numbers("deviations", POSITIVE)?),
            fixture("bernoulli", Law::Bernoulli(bernoulli_rate), vec![1.0]),
        ])
    }

    pub(super) fn joint(settings: &Settings) -> Read<Vec<Self>> {
        let columns = settings.count("columns", 1..=MOST_ITEMS / 4)?;
        let correlation = settings.number("correlation", FRACTION)?;
        let deviations = settings.numbers("joint_deviations", POSITIVE)?;
        let rare_rate = settings.number("rare_rate", FRACTION)?;
        let fixture = |key, law, scales| Self { key, law, scales, columns };
        Ok(vec![
            fixture("independent-gaussian", NULL, vec![1.0]),
            fixture("correlated-gaussian", Law::Correlated(correlation), vec![1.0]),
            fixture("heterogeneous-gaussian", NULL, deviations),
            fixture("centered-exponential", Law::Exponential, vec![1.0]),
            fixture("rare-bernoulli", Law::Bernoulli(rare_rate), vec![1.0]),
        ])
    }

    pub(super) fn strata(&self) -> usize {
        self.scales.len()
    }

    pub(super) fn mean(&self) -> f64 {
        if let Law::Gaussian { mean } = self.law { mean } else { 0.0 }
    }

    /// One experiment: a sample for each column.
    pub(super) fn draw(&self, units: usize, generator: &mut Pcg64) -> Result<Vec<Sample>> {
        let normal = |generator: &mut Pcg64| -> f64 { StandardNormal.sample(generator) };
        let mut columns = vec![Vec::new(); self.columns];
        for scale in &self.scales {
            let shared = if matches!(self.law, Law::Correlated(_)) { units } else { 0 };
            let shared: Vec<f64> = (0..shared).map(|_| normal(generator)).collect();
            for strata in &mut columns {
                let centred = |unit: usize| match self.law {
                    Law::Gaussian { .. } => normal(generator),
                    Law::Correlated(share) => {
                        share.sqrt() * shared[unit] + (1.0 - share).sqrt() * normal(generator)
                    }
                    Law::HeavyTail(student, factor) => factor * student.sample(generator),
                    Law::Exponential => Distribution::<f64>::sample(&Exp1, generator) - 1.0,
                    Law::Bernoulli(rate) => {
                        f64::from(Distribution::<f64>::sample(&Open01, generator) < rate) - rate
                    }
                };
                strata.push(
                    (0..units).map(centred).map(|value| self.mean() + scale * value).collect(),
                );
            }
        }
        columns.into_iter().map(Sample::new).collect()
    }
}
