//! The gaze notebook that the paper examines, and two faults of the gratitude notebook.

use sakshi_inference::{Belief, Channel, Outcome, Precision};
use sakshi_report::Chart;

use super::{alike, seen};
use crate::Result;
use crate::contrast::bare_point;
use crate::findings::Findings;
use crate::legacy_rng::LegacyRng;
use crate::settings::{FRACTION, MOST_STEPS, NON_NEGATIVE, POSITIVE, Read, Settings};
use crate::sites::{REGIONS, Sites, VALENCES};

/// The outcome that has each region's own valence.
const OWN_OUTCOME: [usize; 3] = [0, 2, 1];

/// The notebook adds this inside its logarithm.
const LOG_FLOOR: f64 = 1e-10;

pub(crate) struct Design {
    sites: Sites,
    templates: [Channel; 2],
    seed: u32,
    runs: usize,
    steps: usize,
    audit_steps: usize,
    start: usize,
    precision: f64,
    ambiguity_weight: f64,
    noise: f64,
    gratitude: Gratitude,
}

struct Gratitude {
    /// For each state, its count of each outcome.
    counts: Vec<Vec<f64>>,
    prior: Belief,
    floor: f64,
    agents: usize,
    luckiness: (f64, f64),
    bin_edges: Vec<f64>,
}

/// A site, and what was seen there.
type Look = (usize, usize);

impl Design {
    pub(crate) fn read(settings: &Settings) -> Read<Self> {
        let sites = Sites::read(settings)?;
        let design = Self {
            templates: Sites::templates(settings)?,
            seed: settings.count("seed", 0..=u32::MAX as usize)? as u32,
            runs: settings.count("runs", 1..=1_000_000)?,
            steps: settings.count("steps", 1..=1_000_000)?,
            audit_steps: settings.count("audit_steps", 1..=1_000_000)?,
            start: sites.start(settings)?,
            precision: settings.number("precision", POSITIVE)?,
            ambiguity_weight: settings.number("ambiguity_weight", NON_NEGATIVE)?,
            noise: settings.number("noise", NON_NEGATIVE)?,
            sites,
            gratitude: Gratitude {
                counts: settings.columns("dirichlet_A", VALENCES, Some(2))?,
                prior: settings.belief("D", Some(2))?,
                floor: settings.number("floor", NON_NEGATIVE)?,
                agents: settings.count("agents", 2..=1_000_000)?,
                luckiness: (
                    settings.number("luckiness_low", FRACTION)?,
                    settings.number("luckiness_high", FRACTION)?,
                ),
                bin_edges: settings.numbers("bin_edges", FRACTION)?,
            },
        };
        let factors = [2, design.runs, design.steps, design.sites.count()];
        settings.bound("runs", &factors, MOST_STEPS, "scores")?;
        Ok(design)
    }

    pub(crate) fn run(&self, out: &mut Findings) -> Result<()> {
        let mut generator = LegacyRng::new(self.seed);
        let mut visits = [[0.0; 3]; 2];
        for _ in 0..self.runs {
            for (template, visits) in self.templates.iter().zip(&mut visits) {
                let looks = self.gaze(template, self.steps, &mut generator)?;
                looks.iter().for_each(|(site, _)| visits[self.sites.regions[*site]] += 1.0);
            }
        }
        let mut rows = Vec::new();
        for (group, (template, visits)) in REGIONS.iter().zip(visits).enumerate() {
            for (region, visits) in REGIONS.iter().zip(visits) {
                let value = 100.0 * visits / (self.runs * self.steps) as f64;
                out.record(format!("{template}-template.{region}-percent"), value);
                let label = format!("{template} template, {region} sites");
                rows.push(bare_point(label, value, group));
            }
        }
        let chart = Chart::ranges("Visits by region", "percent of steps", 0.0, &rows);
        let caption = "One seed, as in the notebook, so there are no intervals.";
        out.figure("Occupancy", caption, vec![chart]);

        let audited =
            self.gaze(&self.templates[0], self.audit_steps, &mut LegacyRng::new(self.seed))?;
        let foreign = audited
            .iter()
            .filter(|(site, outcome)| OWN_OUTCOME[self.sites.regions[*site]] != *outcome);
        out.record("audit.impossible-observations", foreign.count() as f64);
        self.gratitude.run(out)?;
        out.summary = format!(
            "The gaze notebook spends {}% of its steps on positive sites with one template, and {}% with the other. \
             The gratitude notebook's raw counts give a posterior of {} where normalised ones give {}.",
            out.shown("positive-template.positive-percent"),
            out.shown("negative-template.positive-percent"),
            out.shown("notebook.raw-count-posterior"),
            out.shown("notebook.normalized-posterior"),
        );
        Ok(())
    }

    /// One run, in the notebook's order of draws.
    fn gaze(
        &self,
        template: &Channel,
        steps: usize,
        generator: &mut LegacyRng,
    ) -> Result<Vec<Look>> {
        let columns: Vec<&Belief> = self.sites.columns(template).collect();
        let score = |column: &&Belief| {
            let entropy: f64 =
                column.probabilities().iter().map(|p| -p * libm::log(p + LOG_FLOOR)).sum();
            Ok(self.ambiguity_weight * entropy - column.expectation(&self.sites.preferences)?)
        };
        let scores = columns.iter().map(score).collect::<Result<Vec<f64>>>()?;
        let (mut looks, mut site) = (Vec::with_capacity(steps), self.start);
        loop {
            looks.push((site, columns[site].draw(generator.uniform())?));
            if looks.len() == steps {
                return Ok(looks);
            }
            let noisy = scores
                .iter()
                .map(|score| -self.precision * (score + self.noise * generator.normal()));
            site =
                Belief::from_log_weights(noisy.collect::<Vec<_>>())?.draw(generator.uniform())?;
        }
    }
}

impl Gratitude {
    fn run(&self, out: &mut Findings) -> Result<()> {
        let normalised = self.channel(1.0)?;
        let raw = self.notebook_update(self.counts.iter().map(|counts| counts[0]))?;
        let mended = self.notebook_update(normalised.likelihoods(Outcome(0))?)?;
        out.record("notebook.raw-count-posterior", raw.probabilities()[0]);
        out.record("notebook.normalized-posterior", mended.probabilities()[0]);
        let update = |channel| self.prior.updated(channel, seen(0), Precision::UNIT);
        let unmoved = alike(&update(&normalised)?, &update(&self.channel(100.0)?)?);
        let claim = "once normalised, more counts do not make a state more likely";
        out.control("concentration", claim, unmoved);

        let ((low, high), last) = (self.luckiness, self.agents - 1);
        let luckiness = |at: usize| {
            if at == last { high } else { low + (high - low) * at as f64 / last as f64 }
        };
        let binned =
            |luck: &f64| self.bin_edges.windows(2).any(|bin| (bin[0]..bin[1]).contains(luck));
        let excluded = (0..self.agents).map(luckiness).filter(|luck| !binned(luck)).count();
        out.record("notebook.excluded-grid-agents", excluded as f64);
        Ok(())
    }

    /// The counts as a likelihood, after those of the first state are multiplied by `scale`.
    fn channel(&self, scale: f64) -> Result<Channel> {
        let row = |outcome: usize| [scale * self.counts[0][outcome], self.counts[1][outcome]];
        Ok(sakshi_inference::Counts::from_rows(&[0, 1, 2].map(row))?.channel().clone())
    }

    fn notebook_update(&self, weights: impl Iterator<Item = f64>) -> Result<Belief> {
        let pairs = self.prior.probabilities().iter().zip(weights);
        let joint = pairs.map(|(p, weight)| p * weight + self.floor);
        Belief::from_weights(joint.collect::<Vec<_>>())
    }
}
