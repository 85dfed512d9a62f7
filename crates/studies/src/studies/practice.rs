//! Inquiry as a costly practice (equations 1 to 8).

mod episode;
mod oracle;

use sakshi_inference::{Appetite, Belief, Channel, Comparison, Evidence, Families, Family};
use sakshi_report::{Chart, Series, Table};

use self::episode::{CONDITIONS, Condition, Life, Window};
use super::{alike, mean, mirrored, mirrored_states};
use crate::Result;
use crate::contrast::{Contrast, HOLLOW, Pointwise, identities_hold, in_words, versus};
use crate::findings::Findings;
use crate::settings::{FRACTION, MOST_STEPS, MOST_UNITS, NON_NEGATIVE, Read, Settings};
use crate::stream::Stream;
use crate::work::Work;

pub(crate) const CONTEXTS: [&str; 2] = ["stationary", "reversal"];

pub(crate) struct Design {
    seed: u64,
    replicates: usize,
    candidates: Channel,
    retained: Vec<usize>,
    families: Families,
    /// For each context, the chance of outcome 0 in each window.
    schedules: [Vec<f64>; 2],
    calibration_trials: usize,
    assessment_trials: usize,
    appetite: Appetite,
    access: f64,
    oracle_rates: Vec<f64>,
    intervals: Pointwise,
}

/// All that follows from one count of outcome 0 among the calibration trials.
struct Fit {
    comparison: Comparison,
    restricted: Belief,
    open: Belief,
}

impl Fit {
    fn new(candidates: &Channel, families: &Families, count: usize, trials: usize) -> Result<Self> {
        let evidence = Evidence::from_counts(candidates, &[count as u32, (trials - count) as u32])?;
        let forecast = |family| candidates.predict(&evidence.posterior(families.prior(family))?);
        Ok(Self {
            comparison: families.compare(&evidence)?,
            restricted: forecast(Family::Restricted)?,
            open: forecast(Family::Open)?,
        })
    }

    fn forecast(&self, family: Family) -> &Belief {
        if family == Family::Open { &self.open } else { &self.restricted }
    }
}

impl Design {
    pub(crate) fn read(settings: &Settings) -> Read<Self> {
        let prior = settings.belief("D", None)?;
        let (candidates, retained) =
            (settings.channel("A", 2, prior.states())?, settings.retained(prior.states())?);
        let chances = candidates.columns().iter().flat_map(Belief::probabilities);
        let interior = chances.into_iter().all(|chance| *chance >= 1e-6);
        settings.require(interior, "A", "must give each outcome a chance of at least 0.000001")?;
        let design = Self {
            seed: settings.seed("seed")?,
            replicates: settings.count("replicates", 2..=MOST_UNITS / 2)?,
            families: settings.families("D", prior, &retained)?,
            candidates,
            retained,
            schedules: [
                settings.numbers(CONTEXTS[0], FRACTION)?,
                settings.numbers(CONTEXTS[1], FRACTION)?,
            ],
            calibration_trials: settings.count("calibration_trials", 1..=500)?,
            assessment_trials: settings.count("assessment_trials", 1..=1_000_000)?,
            appetite: Appetite {
                precision: settings.precision("action_precision")?,
                preference: settings.number("preference", NON_NEGATIVE)?,
                cost: settings.number("cost", NON_NEGATIVE)?,
                gain_weight: settings.number("gain_weight", NON_NEGATIVE)?,
            },
            access: settings.number("access", FRACTION)?,
            oracle_rates: settings.numbers("oracle_rates", FRACTION)?,
            intervals: Pointwise::read(settings)?,
        };
        let (windows, trials) =
            (design.schedules.concat().len(), design.calibration_trials + design.assessment_trials);
        settings.bound("replicates", &[design.replicates, windows], 20 * MOST_UNITS, "windows")?;
        let factors = [design.replicates, windows, trials];
        settings.bound("replicates", &factors, 20 * MOST_STEPS, "trials")?;
        settings.bound_draws("resamples", &[8, design.replicates, design.intervals.resamples])?;
        Ok(design)
    }

    pub(crate) fn run(&self, work: Work, out: &mut Findings) -> Result<()> {
        let fits = self.fits(&self.candidates, &self.families)?;
        let mut rates =
            Table::new("Rates", &["Context", "Condition", "Activity", "Access", "Cost"]);
        let (mut contrasts, mut charts) = (Vec::new(), Vec::new());
        for (context, name) in CONTEXTS.into_iter().enumerate() {
            let units =
                work.each(name, self.replicates, |replicate| self.unit(context, replicate, &fits))?;
            for (condition, key) in CONDITIONS.into_iter().skip(1) {
                let windows = || units.iter().flat_map(|unit| &unit[condition as usize]);
                let share = |flag: fn(&Window) -> bool| {
                    mean(windows().map(|window| f64::from(flag(window))))
                };
                let (activity, access) =
                    (share(|window| window.acted), share(|window| window.had_access));
                let values = [activity, access, activity * self.appetite.cost];
                for (rate, value) in ["activity", "access", "cost"].into_iter().zip(values) {
                    out.record(format!("{name}.{key}.{rate}"), value);
                }
                rates.push(
                    [name.into(), in_words(key).into()].into_iter().chain(values.map(Into::into)),
                );

                let names = (
                    format!("{name}.{key}.loss-difference"),
                    format!("Log loss, {name}"),
                    versus(key, "rigid"),
                );
                let loss = |unit: &Vec<Life>, of: Condition| {
                    mean(unit[of as usize].iter().map(|window| window.loss))
                };
                let exact = (!condition.has_access()).then_some(0.0);
                let difference =
                    |unit: &Vec<Life>| loss(unit, condition) - loss(unit, Condition::Rigid);
                contrasts.push(Contrast::new(names, &units, self.replicates, exact, difference)?);
            }
            if name == "reversal" {
                let is_open = |it: &Window| f64::from(it.family == Family::Open);
                charts.push(by_window(
                    "Holding the open family",
                    "share of agents",
                    &units,
                    is_open,
                ));
                charts.push(by_window("Loss on new outcomes", "nats", &units, |it| it.loss));
            }
        }
        let intervals =
            self.intervals.report_in_turn(&contrasts, &Stream::new(self.seed, &[1]), work, out)?;
        out.figure("Contrasts", format!("With analytic intervals. {HOLLOW}"), intervals);
        let caption = "The reversal context. Sham and no access are the same as rigid.";
        out.figure("Trajectories", caption, charts);
        out.tables.push(rates);
        let claim = "activity without access forecasts exactly as a rigid agent does";
        out.control("sham-and-no-access", claim, identities_hold(&contrasts));
        self.controls(&fits, out)?;
        oracle::run(self, &fits, out)?;
        out.summary = format!(
            "Inquiry changes the log loss by {} nats when the world reverses, and by {} when it does not. \
             It costs {} and {} a window.",
            out.shown("reversal.inquiry.loss-difference"),
            out.shown("stationary.inquiry.loss-difference"),
            out.shown("reversal.inquiry.cost"),
            out.shown("stationary.inquiry.cost"),
        );
        Ok(())
    }

    /// One for each count, from 0 up.
    fn fits(&self, candidates: &Channel, families: &Families) -> Result<Vec<Fit>> {
        (0..=self.calibration_trials)
            .map(|count| Fit::new(candidates, families, count, self.calibration_trials))
            .collect()
    }

    fn controls(&self, fits: &[Fit], out: &mut Findings) -> Result<()> {
        let (open, last) = (self.families.prior(Family::Open), self.candidates.states() - 1);
        let retained: Vec<usize> = self.retained.iter().map(|candidate| last - candidate).collect();
        let relabelled = self.fits(
            &mirrored_states(&self.candidates)?,
            &Families::new(mirrored(open)?, &retained)?,
        )?;
        let same =
            |(a, b): (&Fit, &Fit)| alike(&a.open, &b.open) && alike(&a.restricted, &b.restricted);
        let claim = "renumbering the candidates changes no forecast";
        out.control("label-permutation", claim, fits.iter().zip(&relabelled).all(same));

        let twins =
            Channel::from_columns(&vec![self.candidates.columns()[0].probabilities(); last + 1])?;
        let retains = |fit: &Fit| fit.comparison.selected() == Family::Restricted;
        let claim = "candidates that are all alike never lift the restriction";
        out.control("tie", claim, self.fits(&twins, &self.families)?.iter().all(retains));
        Ok(())
    }
}

fn by_window(title: &str, unit: &str, units: &[Vec<Life>], measure: fn(&Window) -> f64) -> Chart {
    let series = |(condition, key): &(Condition, &str)| {
        let level =
            |at: usize| mean(units.iter().map(|unit| measure(&unit[*condition as usize][at])));
        let points = (0..units[0][0].len()).map(|at| ((at + 1) as f64, level(at))).collect();
        Series { name: in_words(key), points }
    };
    Chart::lines(title, "window", unit, &CONDITIONS[..3].iter().map(series).collect::<Vec<_>>())
}
