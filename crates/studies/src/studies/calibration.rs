//! How often the interval procedures are right, on samples with a known mean (equations 25 to 28).

mod fixtures;

use rand_pcg::rand_core::Rng;
use sakshi_inference::intervals::{
    Bounds, Confidence, FastDraws, JointPlan, Sample, Status, binomial_chance, clopper_pearson,
};
use sakshi_report::{Chart, Range, Table, number};

use self::fixtures::Fixture;
use crate::Result;
use crate::contrast::in_words;
use crate::findings::Findings;
use crate::settings::{FRACTION, Read, Settings};
use crate::stream::Stream;
use crate::work::Work;

const SINGLE_RATES: [&str; 5] = [
    "percentile-coverage",
    "analytic-t-coverage",
    "bootstrap-t-coverage",
    "bootstrap-t-availability",
    "rejection",
];
const JOINT_RATES: [&str; 3] = ["joint-coverage", "pointwise-family-coverage", "availability"];

pub(crate) struct Design {
    seed: u64,
    experiments: usize,
    units: usize,
    confidence: Confidence,
    resamples: usize,
    sign_flips: usize,
    plan: JointPlan,
    bernoulli_rate: f64,
    single: Vec<Fixture>,
    joint: Vec<Fixture>,
}

/// For each fixture, how many experiments had each outcome.
type Counts = Vec<Vec<usize>>;

impl Design {
    pub(crate) fn read(settings: &Settings) -> Read<Self> {
        let (confidence, resamples) =
            (settings.confidence("confidence")?, settings.resamples("resamples")?);
        let bernoulli_rate = settings.number("bernoulli_rate", FRACTION)?;
        let design = Self {
            seed: settings.seed("seed")?,
            experiments: settings.count("experiments", 1..=1_000_000)?,
            units: settings.count("units", 2..=2_000)?,
            confidence,
            resamples,
            sign_flips: settings.draws("sign_flips")?,
            plan: settings
                .accepted("resamples", JointPlan::new(confidence, resamples, confidence))?,
            bernoulli_rate,
            single: Fixture::single(settings, bernoulli_rate)?,
            joint: Fixture::joint(settings)?,
        };
        let strata: usize = design.single.iter().chain(&design.joint).map(Fixture::strata).sum();
        let factors =
            [design.experiments, strata, design.units, design.resamples + design.sign_flips + 100];
        settings.bound_draws("experiments", &factors)?;
        Ok(design)
    }

    pub(crate) fn run(&self, work: Work, out: &mut Findings) -> Result<()> {
        let single = self.count(0, &self.single, work, Self::single_experiment)?;
        let joint = self.count(1, &self.joint, work, Self::joint_experiment)?;
        self.report("single", &self.single, &SINGLE_RATES, &single, out)?;
        self.report("joint", &self.joint, &JOINT_RATES, &joint, out)?;
        for (fixture, counts) in self.single.iter().zip(&single) {
            out.record(
                format!("single.{}.conditional-coverage", fixture.key),
                counts[2] as f64 / counts[3] as f64,
            );
        }

        let exact = self.exact_availability()?;
        out.record("bernoulli.exact-availability", exact);
        let available = single.last().map_or(0, |bernoulli| bernoulli[3]);
        let agrees =
            clopper_pearson(available, self.experiments, Confidence::new(0.9999)?)?.contains(exact);
        let claim =
            "bootstrap t is available as often as equation 27 says, within simulation error";
        out.control("availability", claim, agrees);

        let nominal = self.confidence.get();
        let methods = [(0, "percentile"), (1, "analytic"), (2, "bootstrap t")];
        // On the same axis, the failures would hide every other difference.
        let (near, far): (Vec<_>, Vec<_>) = self
            .rows(&self.single, &single, &methods)?
            .into_iter()
            .partition(|row| nominal - row.value < 0.2);
        let families = self.rows(&self.joint, &joint, &[(0, "joint"), (1, "each alone")])?;
        let mut nulls = self.rows(&self.single, &single, &[(4, "sign flip")])?;
        let mut means = self.single.iter().map(Fixture::mean);
        nulls.retain(|_| means.next() == Some(0.0));
        let panels = [
            ("One interval holds the mean", nominal, near),
            ("The same, where it falls far short", nominal, far),
            ("All of a family's intervals hold their means", nominal, families),
            ("The test rejects a mean of 0 that is true", 1.0 - nominal, nulls),
        ];
        let panels = panels.iter().filter(|(.., rows)| !rows.is_empty());
        let charts = panels
            .map(|(title, line, rows)| Chart::ranges(title, "share of experiments", *line, rows));
        let caption = "The dashed line is the nominal rate, and the whiskers are exact binomial \
            intervals. An unavailable interval counts as a miss.";
        out.figure("Coverage", caption, charts.collect());
        out.summary = format!(
            "At a nominal {}, the analytic interval covers {} of Gaussian samples and {} of skewed ones. \
             On sparse passes and failures, bootstrap t is available for only {}.",
            number(nominal),
            out.shown("single.gaussian-null.analytic-t-coverage"),
            out.shown("single.exponential.analytic-t-coverage"),
            out.shown("single.bernoulli.bootstrap-t-availability"),
        );
        Ok(())
    }

    fn count<const RATES: usize>(
        &self,
        kind: usize,
        fixtures: &[Fixture],
        work: Work,
        experiment: impl Fn(&Self, &[Sample], f64, &mut FastDraws) -> Result<[bool; RATES]> + Sync,
    ) -> Result<Counts> {
        let count = |(index, fixture): (usize, &Fixture)| {
            let outcomes = work.each(fixture.key, self.experiments, |at| {
                let mut stream = Stream::new(self.seed, &[kind, index, at]);
                let samples = fixture.draw(self.units, stream.generator())?;
                let mut draws = FastDraws::new(stream.generator().next_u64());
                experiment(self, &samples, fixture.mean(), &mut draws)
            })?;
            Ok((0..RATES)
                .map(|rate| outcomes.iter().filter(|outcome| outcome[rate]).count())
                .collect())
        };
        fixtures.iter().enumerate().map(count).collect()
    }

    /// In the order of [`SINGLE_RATES`].
    fn single_experiment(
        &self,
        samples: &[Sample],
        truth: f64,
        draws: &mut FastDraws,
    ) -> Result<[bool; 5]> {
        let sample = &samples[0];
        let resampled = sample.bootstrap(self.confidence, self.resamples, draws)?;
        Ok([
            resampled.percentile.contains(truth),
            sample.welch(self.confidence).contains(truth),
            resampled.studentised.is_some_and(|interval| interval.contains(truth)),
            resampled.studentised.is_some(),
            sample.sign_flip(self.sign_flips, draws)?.p() <= 1.0 - self.confidence.get(),
        ])
    }

    /// In the order of [`JOINT_RATES`].
    fn joint_experiment(
        &self,
        family: &[Sample],
        truth: f64,
        draws: &mut FastDraws,
    ) -> Result<[bool; 3]> {
        if family.iter().any(|member| member.status() == Status::Unavailable) {
            return Ok([false; 3]);
        }
        let region = self.plan.region(&[self.plan.maxima(family, draws)?])?;
        let jointly = |member| matches!(region.bounds(member), Bounds::Estimated(bounds) if bounds.contains(truth));
        Ok([
            family.iter().all(jointly),
            family.iter().all(|member| member.welch(self.confidence).contains(truth)),
            true,
        ])
    }

    /// Equation 27.
    fn exact_availability(&self) -> Result<f64> {
        let units = self.units as f64;
        let term = |passes: usize| {
            let share = passes as f64 / units;
            let constant = libm::pow(share, units) + libm::pow(1.0 - share, units);
            Ok(binomial_chance(passes, self.units, self.bernoulli_rate)?
                * libm::pow(1.0 - constant, self.resamples as f64))
        };
        (1..self.units).map(term).sum()
    }

    fn report(
        &self,
        kind: &str,
        fixtures: &[Fixture],
        rates: &[&str],
        counts: &Counts,
        out: &mut Findings,
    ) -> Result<()> {
        let columns = ["Fixture", "Rate", "Count", "Share", "Low", "High"];
        let note =
            format!("Out of {} experiments, with exact binomial intervals.", self.experiments);
        let mut table = Table::new(format!("Rates of {kind} intervals"), &columns).noted(note);
        for (fixture, counts) in fixtures.iter().zip(counts) {
            for (rate, count) in rates.iter().zip(counts) {
                let (share, (low, high)) = self.share(*count)?;
                out.record(format!("{kind}.{}.{rate}", fixture.key), share);
                let names = [fixture.key, rate].map(|key| in_words(key).into());
                let numbers = [(*count).into(), share.into(), low.into(), high.into()];
                table.push(names.into_iter().chain(numbers));
            }
        }
        out.tables.push(table);
        Ok(())
    }

    fn rows(
        &self,
        fixtures: &[Fixture],
        counts: &Counts,
        rates: &[(usize, &str)],
    ) -> Result<Vec<Range>> {
        let mut rows = Vec::new();
        for (fixture, counts) in fixtures.iter().zip(counts) {
            for (group, (rate, name)) in rates.iter().enumerate() {
                let (value, ends) = self.share(counts[*rate])?;
                let label = format!("{}: {name}", in_words(fixture.key));
                rows.push(Range { label, value, ends: Some(ends), remark: String::new(), group });
            }
        }
        Ok(rows)
    }

    fn share(&self, count: usize) -> Result<(f64, (f64, f64))> {
        let bounds = clopper_pearson(count, self.experiments, self.confidence)?;
        Ok((count as f64 / self.experiments as f64, (bounds.low, bounds.high)))
    }
}
