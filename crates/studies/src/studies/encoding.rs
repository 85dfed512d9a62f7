//! A scene and its encoding, learned together (equations 17 to 21).

mod episode;
mod regime;

use sakshi_inference::{Belief, Families, Family};
use sakshi_report::Table;

use self::episode::{POLICIES, Policy, Scores};
use self::regime::{REGIMES, Regime};
use super::{alike, mean, scene};
use crate::Result;
use crate::contrast::{
    self, Contrast, HOLLOW, Joint, identities_hold, in_words, joint_ends, versus,
};
use crate::findings::Findings;
use crate::settings::{FRACTION, MOST_UNITS, NON_NEGATIVE, Read, Settings};
use crate::work::Work;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Endpoint {
    AnchorLoss,
    BoundaryBrier,
}

const ENDPOINTS: [(Endpoint, &str); 2] =
    [(Endpoint::AnchorLoss, "anchor-loss"), (Endpoint::BoundaryBrier, "boundary-brier")];

const COMPARISONS: [(Policy, Policy); 7] = [
    (Policy::Integrated, Policy::VisualOnly),
    (Policy::BoundaryOnly, Policy::VisualOnly),
    (Policy::Uniform, Policy::VisualOnly),
    (Policy::Restricted, Policy::VisualOnly),
    (Policy::YokedSham, Policy::VisualOnly),
    (Policy::Integrated, Policy::Uniform),
    (Policy::Integrated, Policy::BoundaryOnly),
];

/// There are as many scenes, and encodings, as the scene study has candidates.
const MOST_CANDIDATES: usize = 6;

pub(crate) struct Design {
    scene: scene::Design,
    scene_prior: Belief,
    encodings: Families,
    seed: u64,
    replicates: usize,
    steps: usize,
    reliabilities: Vec<f64>,
    question_costs: Vec<f64>,
    joint: Joint,
}

impl Design {
    pub(crate) fn read(settings: &Settings, scene: scene::Design) -> Read<Self> {
        let size = scene.channels[0].states();
        let cause = format!("needs from 2 to {MOST_CANDIDATES} candidates in the scene study");
        settings.require((2..=MOST_CANDIDATES).contains(&size), "D_scene", &cause)?;
        let design = Self {
            scene_prior: settings.belief("D_scene", Some(size))?,
            encodings: settings.families(
                "D_encoding",
                settings.belief("D_encoding", Some(size))?,
                &scene.retained,
            )?,
            scene,
            seed: settings.seed("seed")?,
            replicates: settings.count("replicates", 2..=MOST_UNITS)?,
            steps: settings.count("steps", 1..=10_000)?,
            reliabilities: settings.numbers("reliabilities", FRACTION)?,
            question_costs: settings.numbers("question_costs", NON_NEGATIVE)?,
            joint: Joint::read(settings)?,
        };
        let paired = design.reliabilities.len() == design.question_costs.len();
        let cause = "must have one item for each of `reliabilities`";
        settings.require(paired, "question_costs", cause)?;
        let units = REGIMES.len() * size * size * design.replicates;
        settings.bound("replicates", &[units], 4 * MOST_UNITS, "agents")?;
        settings.bound_steps("replicates", &[units, POLICIES.len(), design.steps])?;
        settings.bound_draws("joint_resamples", &[units, design.joint.resamples])?;
        Ok(design)
    }

    pub(crate) fn run(&self, work: Work, out: &mut Findings) -> Result<()> {
        let columns = [
            "Regime",
            "Encoding",
            "Policy",
            "Anchor loss",
            "Boundary Brier",
            "Questions",
            "Cost",
            "Appearance loss",
        ];
        let note = "The last three are means over steps: the share that were questions, their cost, and the excess loss on the appearance.";
        let mut levels = Table::new("Levels", &columns).noted(note);
        let (mut blocks, mut kept_support) = (Vec::new(), true);
        for (index, name) in REGIMES.into_iter().enumerate() {
            let regime = Regime::new(self, index)?;
            for encoding in 0..self.size() {
                let unit = |at| regime.unit(at / self.replicates, encoding, at % self.replicates);
                let stage = format!("{name}, encoding {encoding}");
                let units = work.each(&stage, self.size() * self.replicates, unit)?;
                kept_support &= units.iter().flatten().all(|scores| scores.kept_support);
                for policy in POLICIES {
                    let level = |at: usize| {
                        mean(units.iter().map(|unit| unit[policy as usize].levels()[at])).into()
                    };
                    let names = [name.into(), encoding.into(), in_words(policy.key()).into()];
                    levels.push(names.into_iter().chain((0..5).map(level)));
                }
                blocks.push(self.block(&regime, encoding, &units)?);
            }
        }
        blocks
            .iter()
            .flatten()
            .for_each(|contrast| out.record(&contrast.key, contrast.sample.mean()));
        let region =
            self.joint.report(&blocks.iter().map(Vec::as_slice).collect::<Vec<_>>(), work, out)?;
        out.tables.push(levels);

        let held = blocks.iter().all(|block| identities_hold(block));
        out.control("identities", "every contrast named exact in advance is so in every agent, the yoked sham's among them", held);
        let claim = "no observation gives an excluded encoding any probability";
        out.control("zero-support", claim, kept_support);
        let diagnostic: Vec<Contrast> = blocks.into_iter().take(self.size()).flatten().collect();
        let charts = contrast::charts(&diagnostic, |at| joint_ends(&region, &diagnostic[at]));
        let caption = format!(
            "The diagnostic regime, with bounds that hold together for both regimes. Lower is better. {HOLLOW}"
        );
        out.figure("Contrasts", caption, charts);
        let last = self.size() - 1;
        out.summary = format!(
            "Against looking alone, looking and asking changes the loss on the reference scene by {} nats under encoding {last}. \
             Asking alone changes it by {}, and both together under the restricted prior by {}.",
            out.shown(&format!("diagnostic.h{last}.anchor-loss.integrated.vs.visual-only")),
            out.shown(&format!("diagnostic.h{last}.anchor-loss.boundary-only.vs.visual-only")),
            out.shown(&format!("diagnostic.h{last}.anchor-loss.restricted.vs.visual-only")),
        );
        Ok(())
    }

    fn size(&self) -> usize {
        self.scene_prior.states()
    }

    /// The contrasts of one regime and true encoding, whose strata are the true scenes.
    fn block(
        &self,
        regime: &Regime,
        encoding: usize,
        units: &[Vec<Scores>],
    ) -> Result<Vec<Contrast>> {
        let (mut block, name) = (Vec::new(), REGIMES[regime.index]);
        for (first, second) in COMPARISONS {
            for (endpoint, key) in ENDPOINTS {
                let names = (
                    format!("{name}.h{encoding}.{key}.{}.vs.{}", first.key(), second.key()),
                    format!("Encoding {encoding}, {name}: {}", in_words(key)),
                    versus(first.key(), second.key()),
                );
                let exact = self.identity(regime, encoding, (first, second), endpoint)?;
                block.push(Contrast::new(names, units, self.replicates, exact, |unit| {
                    let score = |policy: Policy| unit[policy as usize].levels()[endpoint as usize];
                    score(first) - score(second)
                })?);
            }
        }
        Ok(block)
    }

    /// The constant that the mechanism fixes a contrast at, named before any agent is looked at.
    fn identity(
        &self,
        regime: &Regime,
        encoding: usize,
        (first, second): (Policy, Policy),
        endpoint: Endpoint,
    ) -> Result<Option<f64>> {
        if !regime.is_diagnostic() {
            // Labels have no law of their own, so every agent keeps its prior on the encoding.
            let brier =
                |policy: Policy| episode::brier(self.encodings.prior(policy.family()), encoding);
            return Ok((endpoint == Endpoint::BoundaryBrier).then(|| brier(first) - brier(second)));
        }
        // With flat priors, looks alone and questions alone each leave the scene unknown.
        let flat = Belief::uniform(self.size())?;
        let symmetric =
            alike(&self.scene_prior, &flat) && alike(self.encodings.prior(Family::Open), &flat);
        let blind = first == Policy::YokedSham
            || (first == Policy::BoundaryOnly && endpoint == Endpoint::AnchorLoss);
        Ok((symmetric && blind).then_some(0.0))
    }
}
