//! One policy in one window.

use sakshi_inference::{Belief, Family, Information, Precision, Prospect, softmax_policy};

use super::Design;
use crate::Result;
use crate::sites::REGIONS;
use crate::stream::Stream;
use crate::studies::{kept_support, seen};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Policy {
    RestrictedUtility,
    OpenUtility,
    OpenInquiry,
    RestrictedInquiry,
    Sham,
    UniformOpen,
}

pub(super) const POLICIES: [Policy; 6] = [
    Policy::RestrictedUtility,
    Policy::OpenUtility,
    Policy::OpenInquiry,
    Policy::RestrictedInquiry,
    Policy::Sham,
    Policy::UniformOpen,
];

impl Policy {
    pub(super) fn key(self) -> &'static str {
        [
            "restricted-utility",
            "open-utility",
            "open-inquiry",
            "restricted-inquiry",
            "sham",
            "uniform-open",
        ][self as usize]
    }

    fn family(self) -> Family {
        match self {
            Self::RestrictedUtility | Self::RestrictedInquiry | Self::Sham => Family::Restricted,
            Self::OpenUtility | Self::OpenInquiry | Self::UniformOpen => Family::Open,
        }
    }

    fn inquires(self) -> bool {
        matches!(self, Self::OpenInquiry | Self::RestrictedInquiry)
    }
}

/// What a window holds for every policy.
pub(super) struct Draws {
    truth: usize,
    actions: Vec<f64>,
    /// By step, then region.
    outcomes: Vec<f64>,
}

pub(super) struct Episode {
    /// The risk before each look.
    pub(super) risks: Vec<f64>,
    /// The start, and then each site chosen.
    pub(super) path: Vec<usize>,
    pub(super) kept_support: bool,
}

impl Design {
    pub(super) fn draws(&self, context: usize, replicate: usize, window: usize) -> Draws {
        let mut stream = Stream::new(self.seed, &[context, replicate, window]);
        let actions = stream.uniforms(self.steps);
        let outcomes = stream.uniforms(self.steps * REGIONS.len());
        Draws { truth: self.schedules[context][window], actions, outcomes }
    }

    pub(super) fn episode(&self, policy: Policy, draws: &Draws) -> Result<Episode> {
        let prior = self.families.prior(policy.family());
        let truth = |region: usize| &self.channels[region].columns()[draws.truth];
        let anywhere = Belief::uniform(self.sites.count())?;
        let (mut belief, mut site) = (prior.clone(), self.start);
        let (mut risks, mut path, mut prospects) =
            (Vec::with_capacity(self.steps), vec![site], Vec::new());
        for (action, outcomes) in draws.actions.iter().zip(draws.outcomes.chunks(REGIONS.len())) {
            let [positive, negative, neutral] = &self.channels;
            let expected =
                [positive.predict(&belief)?, negative.predict(&belief)?, neutral.predict(&belief)?];
            let risk = |region: usize| Ok(truth(region).cross_entropy(&expected[region])?.nats());
            risks.push(self.sites.mean(risk)?);
            site = if policy == Policy::UniformOpen {
                anywhere.draw(*action)?
            } else {
                let gain = |region: usize| match policy.inquires() {
                    true => self.channels[region].information_gain(&belief),
                    false => Ok(Information::default()),
                };
                prospects.clear();
                let utility = |region: usize| expected[region].expectation(&self.sites.preferences);
                self.add_sites(site, |at| Ok((utility(at)?, gain(at)?)), &mut prospects)?;
                softmax_policy(&prospects, self.information_weight, self.precision)?
                    .draw(*action)?
            };
            let region = self.sites.regions[site];
            let observation = seen(truth(region).draw(outcomes[region])?);
            belief = belief.updated(&self.channels[region], observation, Precision::UNIT)?;
            path.push(site);
        }
        Ok(Episode { risks, path, kept_support: kept_support(prior, &belief) })
    }

    /// Adds a prospect for each site, from the utility and the gain of a look in each region.
    pub(crate) fn add_sites(
        &self,
        from: usize,
        worth: impl Fn(usize) -> Result<(f64, Information)>,
        prospects: &mut Vec<Prospect>,
    ) -> Result<()> {
        let regions = [worth(0)?, worth(1)?, worth(2)?];
        let prospect = |(region, cost): (&usize, &f64)| Prospect {
            utility: regions[*region].0,
            gain: regions[*region].1,
            cost: *cost,
        };
        prospects.extend(self.sites.regions.iter().zip(&self.moves[from]).map(prospect));
        Ok(())
    }
}
