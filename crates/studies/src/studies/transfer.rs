//! Learned channels carried into a scene (equations 13 and 16).

use sakshi_inference::{Belief, Channel, Information, Precision, Prospect, softmax_policy};
use sakshi_report::{Chart, Figure, Site, number};

use super::recall::{Cohort, Condition, Frozen, Unit, coin};
use crate::Result;
use crate::contrast::{Contrast, HOLLOW, Pointwise, identities_hold, in_words, versus};
use crate::findings::Findings;
use crate::settings::{FRACTION, NON_NEGATIVE, Read, Settings};
use crate::sites::{self, REGIONS, Sites, VALENCES};
use crate::stream::Stream;
use crate::work::Work;

const ENDPOINTS: [&str; 2] = ["positive-probability", "scene-risk"];

#[derive(Clone, Copy)]
enum Bridge {
    Likelihood,
    Readout,
}

const BRIDGES: [(Bridge, &str); 2] =
    [(Bridge::Likelihood, "likelihood"), (Bridge::Readout, "readout")];

pub(crate) struct Design {
    seed: u64,
    sites: Sites,
    places: Vec<Site>,
    embedding: Channel,
    /// For each site, the two templates' columns there.
    mixtures: Vec<Channel>,
    world: Channel,
    precision: Precision,
    ambiguity_weight: f64,
    start: usize,
    path_length: usize,
    example_luckiness: f64,
    intervals: Pointwise,
}

/// The contrasts, which the scene study's joint region also covers.
pub(crate) struct Transfers {
    design: Design,
    pub(crate) contrasts: Vec<Contrast>,
    paths: Figure,
}

impl Design {
    pub(crate) fn read(settings: &Settings) -> Read<Self> {
        let sites = Sites::read(settings)?;
        let [positive, negative] = Sites::templates(settings)?;
        let pairs = sites.columns(&positive).zip(sites.columns(&negative));
        let mixtures =
            pairs.map(|(a, b)| Channel::from_columns(&[a.probabilities(), b.probabilities()]));
        Ok(Self {
            seed: settings.seed("seed")?,
            places: sites.places(settings)?,
            embedding: settings.channel("E", 2, sites.count())?,
            mixtures: settings.accepted("A_positive", mixtures.collect())?,
            world: settings.channel("A_world", VALENCES, REGIONS.len())?,
            precision: settings.precision("precision")?,
            ambiguity_weight: settings.number("ambiguity_weight", NON_NEGATIVE)?,
            start: sites.start(settings)?,
            path_length: settings.count("path_length", 1..=10_000)?,
            example_luckiness: settings.number("example_luckiness", FRACTION)?,
            intervals: Pointwise::read(settings)?,
            sites,
        })
    }

    pub(crate) fn carry(self, cohort: &Cohort, work: Work) -> Result<Transfers> {
        let units =
            work.each("bridges", cohort.units.len(), |at| self.endpoints(&cohort.units[at]))?;
        let mut contrasts = Vec::new();
        for (bridge, (_, bridge_key)) in BRIDGES.into_iter().enumerate() {
            for (first, second) in Condition::COMPARISONS {
                for (endpoint, endpoint_key) in ENDPOINTS.into_iter().enumerate() {
                    let names = (
                        format!("{bridge_key}.{endpoint_key}.{}-{}", first.key(), second.key()),
                        format!("Over the {bridge_key} bridge: {}", in_words(endpoint_key)),
                        versus(first.key(), second.key()),
                    );
                    let exact = Condition::identity((first, second));
                    let difference = |unit: &[[[f64; 2]; 4]; 2]| {
                        unit[bridge][first as usize][endpoint]
                            - unit[bridge][second as usize][endpoint]
                    };
                    let size = cohort.design.replicates;
                    contrasts.push(Contrast::new(names, &units, size, exact, difference)?);
                }
            }
        }
        Ok(Transfers { contrasts, paths: self.paths(cohort)?, design: self })
    }

    /// By bridge, condition and endpoint. The baseline is shared, so it cancels from every contrast.
    fn endpoints(&self, unit: &Unit) -> Result<[[[f64; 2]; 4]; 2]> {
        let mut all = [[[0.0; 2]; 4]; 2];
        for ((bridge, _), conditions) in BRIDGES.into_iter().zip(&mut all) {
            for (model, endpoints) in unit.post.iter().zip(conditions) {
                let scene = self.bridged(bridge, model)?;
                let pairs = self.sites.columns(&self.world).zip(&scene);
                let losses = pairs.map(|(truth, guess)| Ok(truth.cross_entropy(guess)?.nats()));
                let risk = losses.sum::<Result<f64>>()? / scene.len() as f64;
                *endpoints = [self.sites.by_region(self.policy(&scene)?.probabilities())[0], risk];
            }
        }
        Ok(all)
    }

    /// What a model expects at each site.
    fn bridged(&self, bridge: Bridge, model: &Frozen) -> Result<Vec<Belief>> {
        match bridge {
            Bridge::Likelihood => {
                self.embedding.columns().iter().map(|site| model.likelihood.predict(site)).collect()
            }
            Bridge::Readout => {
                let weights = coin(model.well)?;
                self.mixtures.iter().map(|templates| templates.predict(&weights)).collect()
            }
        }
    }

    fn policy(&self, scene: &[Belief]) -> Result<Belief> {
        let prospect = |site: &Belief| {
            let utility = site.expectation(&self.sites.preferences)?;
            let cost = self.ambiguity_weight * site.entropy().nats();
            Ok(Prospect { utility, gain: Information::default(), cost })
        };
        let prospects = scene.iter().map(prospect).collect::<Result<Vec<_>>>()?;
        softmax_policy(&prospects, 0.0, self.precision)
    }

    fn paths(&self, cohort: &Cohort) -> Result<Figure> {
        let luckiness = &cohort.design.luckiness;
        let gap = |world: &usize| (luckiness[*world] - self.example_luckiness).abs();
        let world = (0..luckiness.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
        let unit = &cohort.units[world * cohort.design.replicates];
        let uniforms = Stream::new(self.seed, &[world, 0]).uniforms(self.path_length - 1);
        let after = |condition: Condition| &unit.post[condition as usize];
        let mut charts = Vec::new();
        for (bridge, key) in BRIDGES {
            for (name, model) in [
                ("before", &unit.pre),
                ("after no replay", after(Condition::None)),
                ("after positive replay", after(Condition::Positive)),
            ] {
                let policy = self.policy(&self.bridged(bridge, model)?)?;
                let looks = uniforms.iter().map(|uniform| policy.draw(*uniform));
                let path = [Ok(self.start)].into_iter().chain(looks).collect::<Result<Vec<_>>>()?;
                charts.push(Chart::scan_path(&format!("{key}: {name}"), &self.places, &path));
            }
        }
        let caption = format!(
            "The first agent at luckiness {}, with the same draws in each panel. {}",
            number(luckiness[world]),
            sites::KEY
        );
        Ok(Figure::new("Scan paths", caption, charts))
    }
}

impl Transfers {
    pub(crate) fn analyse(&self, work: Work, out: &mut Findings) -> Result<()> {
        let stream = Stream::new(self.design.seed, &[1]);
        let charts = self.design.intervals.report_in_turn(&self.contrasts, &stream, work, out)?;
        out.figure("Contrasts", format!("With analytic intervals. {HOLLOW}"), charts);
        out.figures.push(self.paths.clone());
        let claim = "valuing an absence changes neither gaze nor risk, over either bridge";
        out.control("absence-identity", claim, identities_hold(&self.contrasts));
        out.summary = format!(
            "Over the likelihood bridge, positive replay changes the chance of looking at a positive site by {}, \
             and the risk over the whole scene by {}. Over the readout bridge the changes are {} and {}.",
            out.shown("likelihood.positive-probability.positive-none"),
            out.shown("likelihood.scene-risk.positive-none"),
            out.shown("readout.positive-probability.positive-none"),
            out.shown("readout.scene-risk.positive-none"),
        );
        Ok(())
    }
}
