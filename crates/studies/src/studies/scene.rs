//! Active scene sampling (equations 14 to 16).

mod episode;

use sakshi_inference::{Channel, Families, Precision};
use sakshi_report::{Chart, Series, Site, Table};

use self::episode::{Episode, POLICIES, Policy};
use super::mean;
use super::practice::CONTEXTS;
use crate::Result;
use crate::contrast::{
    self, Contrast, HOLLOW, Joint, Pointwise, identities_hold, in_words, joint_ends, versus,
};
use crate::findings::Findings;
use crate::settings::{MOST_UNITS, NON_NEGATIVE, POSITIVE, Read, Settings};
use crate::sites::{self, Sites, VALENCES};
use crate::stream::Stream;
use crate::work::Work;

const ENDPOINTS: [&str; 3] = ["scene-risk", "positive-occupancy", "movement"];

const COMPARISONS: [(Policy, Policy); 7] = [
    (Policy::OpenUtility, Policy::RestrictedUtility),
    (Policy::OpenInquiry, Policy::RestrictedUtility),
    (Policy::RestrictedInquiry, Policy::RestrictedUtility),
    (Policy::Sham, Policy::RestrictedUtility),
    (Policy::UniformOpen, Policy::RestrictedUtility),
    (Policy::OpenInquiry, Policy::OpenUtility),
    (Policy::OpenInquiry, Policy::UniformOpen),
];

/// How many agents the pictured trajectories average.
const PICTURED: usize = 64;

pub(crate) struct Design {
    pub(super) sites: Sites,
    places: Vec<Site>,
    /// For each region, valence by candidate.
    pub(super) channels: [Channel; 3],
    pub(super) retained: Vec<usize>,
    families: Families,
    /// The cost of moving from each site to each.
    pub(super) moves: Vec<Vec<f64>>,
    pub(super) start: usize,
    pub(super) precision: Precision,
    pub(super) information_weight: f64,
    seed: u64,
    replicates: usize,
    steps: usize,
    /// For each context, the true candidate in each window.
    schedules: [Vec<usize>; 2],
    intervals: Pointwise,
    joint: Joint,
}

/// One replicate's means over its windows.
struct Unit {
    /// By policy, then endpoint.
    endpoints: [[f64; 3]; 6],
    kept_support: bool,
}

impl Design {
    pub(crate) fn read(settings: &Settings) -> Read<Self> {
        let (sites, prior) = (Sites::read(settings)?, settings.belief("D", None)?);
        let (places, candidates) = (sites.places(settings)?, prior.states());
        let channel = |name| settings.channel(name, VALENCES, candidates);
        let price =
            settings.number("movement_cost", NON_NEGATIVE)? / settings.number("side", POSITIVE)?;
        let cost = |from: &Site, to: &Site| {
            price * libm::hypot(from.place.0 - to.place.0, from.place.1 - to.place.1)
        };
        let retained = settings.retained(candidates)?;
        let design = Self {
            channels: [channel("A_positive")?, channel("A_negative")?, channel("A_neutral")?],
            families: settings.families("D", prior, &retained)?,
            retained,
            moves: places
                .iter()
                .map(|from| places.iter().map(|to| cost(from, to)).collect())
                .collect(),
            start: sites.start(settings)?,
            precision: settings.precision("precision")?,
            information_weight: settings.number("information_weight", NON_NEGATIVE)?,
            seed: settings.seed("seed")?,
            replicates: settings.count("replicates", 2..=MOST_UNITS / 2)?,
            steps: settings.count("steps", 1..=10_000)?,
            schedules: [
                settings.indices(CONTEXTS[0], candidates)?,
                settings.indices(CONTEXTS[1], candidates)?,
            ],
            intervals: Pointwise::read(settings)?,
            joint: Joint::read(settings)?,
            places,
            sites,
        };
        let windows = design.schedules.concat().len();
        let factors = [design.replicates, windows, POLICIES.len(), design.steps];
        settings.bound_steps("replicates", &factors)?;
        settings.bound_draws("resamples", &[42, design.replicates, design.intervals.resamples])?;
        Ok(design)
    }

    pub(crate) fn run(&self, transfer: &[Contrast], work: Work, out: &mut Findings) -> Result<()> {
        let columns = ["Context", "Policy", "Scene risk", "Positive occupancy", "Movement"];
        let mut levels = Table::new("Levels", &columns);
        let (mut contrasts, mut kept_support) = (Vec::new(), true);
        for (context, name) in CONTEXTS.into_iter().enumerate() {
            let units =
                work.each(name, self.replicates, |replicate| self.unit(context, replicate))?;
            kept_support &= units.iter().all(|unit| unit.kept_support);
            for policy in POLICIES {
                let level = |endpoint: usize| {
                    mean(units.iter().map(|unit| unit.endpoints[policy as usize][endpoint])).into()
                };
                let label = in_words(policy.key());
                levels.push([name.into(), label.into(), level(0), level(1), level(2)]);
            }
            for (first, second) in COMPARISONS {
                for (endpoint, key) in ENDPOINTS.into_iter().enumerate() {
                    let names = (
                        format!("{name}.{key}.{}.vs.{}", first.key(), second.key()),
                        format!("In the {name} context: {}", in_words(key)),
                        versus(first.key(), second.key()),
                    );
                    let exact = (first == Policy::Sham).then_some(0.0);
                    contrasts.push(Contrast::new(names, &units, self.replicates, exact, |unit| {
                        unit.endpoints[first as usize][endpoint]
                            - unit.endpoints[second as usize][endpoint]
                    })?);
                }
            }
        }
        self.intervals.report_in_turn(&contrasts, &Stream::new(self.seed, &[2]), work, out)?;
        let (stationary, reversal) = contrasts.split_at(contrasts.len() / 2);
        let region = self.joint.report(&[transfer, stationary, reversal], work, out)?;
        let charts = contrast::charts(&contrasts, |at| joint_ends(&region, &contrasts[at]));
        let caption =
            format!("With bounds that hold together, for these and the transfer study's. {HOLLOW}");
        out.figure("Contrasts", caption, charts);
        self.pictures(out)?;
        out.tables.push(levels);
        let claim = "the sham looks and predicts exactly as restricted utility does";
        out.control("sham", claim, identities_hold(&contrasts));
        let claim = "no observation gives an excluded candidate any probability";
        out.control("zero-support", claim, kept_support);
        out.summary = format!(
            "When the scene reverses, opening the family changes the risk by {} nats, and valuing information \
             on top of that by {}. When it does not, opening the family changes the risk by {}.",
            out.shown("reversal.scene-risk.open-utility.vs.restricted-utility"),
            out.shown("reversal.scene-risk.open-inquiry.vs.open-utility"),
            out.shown("stationary.scene-risk.open-utility.vs.restricted-utility"),
        );
        Ok(())
    }

    fn unit(&self, context: usize, replicate: usize) -> Result<Unit> {
        let windows = self.schedules[context].len();
        let mut unit = Unit { endpoints: Default::default(), kept_support: true };
        for window in 0..windows {
            let draws = self.draws(context, replicate, window);
            for (policy, means) in POLICIES.into_iter().zip(&mut unit.endpoints) {
                let episode = self.episode(policy, &draws)?;
                unit.kept_support &= episode.kept_support;
                for (mean, value) in means.iter_mut().zip(self.endpoints(&episode)) {
                    *mean += value / windows as f64;
                }
            }
        }
        Ok(unit)
    }

    fn endpoints(&self, Episode { risks, path, .. }: &Episode) -> [f64; 3] {
        [
            mean(risks.iter().copied()),
            mean(path[1..].iter().map(|site| f64::from(self.sites.regions[*site] == 0))),
            mean(path.windows(2).map(|step| self.moves[step[0]][step[1]])),
        ]
    }

    /// Pictures of the middle window of the reversal context.
    fn pictures(&self, out: &mut Findings) -> Result<()> {
        let (window, agents) = (self.schedules[1].len() / 2, self.replicates.min(PICTURED));
        let (mut paths, mut series) = (Vec::new(), Vec::new());
        for policy in [Policy::RestrictedUtility, Policy::OpenInquiry, Policy::UniformOpen] {
            let episodes = (0..agents)
                .map(|replicate| self.episode(policy, &self.draws(1, replicate, window)));
            let (episodes, name) = (episodes.collect::<Result<Vec<_>>>()?, in_words(policy.key()));
            paths.push(Chart::scan_path(&name, &self.places, &episodes[0].path));
            let point = |step: usize| {
                (step as f64, mean(episodes.iter().map(|episode| episode.risks[step])))
            };
            series.push(Series { name, points: (0..self.steps).map(point).collect() });
        }
        let place = format!("window {} of the reversal context", window + 1);
        out.figure("Scan paths", format!("The first agent in {place}. {}", sites::KEY), paths);
        let chart = Chart::lines("Risk over the whole scene", "looks taken", "nats", &series);
        let caption = format!("The mean of the first {agents} agents in {place}.");
        out.figure("Trajectories", caption, vec![chart]);
        Ok(())
    }
}
