//! Where an agent looks when it is handed a template.

use sakshi_inference::{Belief, Channel, Precision, Prospect, softmax_policy};
use sakshi_report::Chart;

use super::{alike, certain, mirrored, mirrored_states};
use crate::Result;
use crate::contrast::bare_point;
use crate::findings::Findings;
use crate::settings::{Read, Settings};
use crate::sites::{REGIONS, Sites};

pub(crate) struct Design {
    sites: Sites,
    templates: [Channel; 2],
    precision: Precision,
}

impl Design {
    pub(crate) fn read(settings: &Settings) -> Read<Self> {
        Ok(Self {
            sites: Sites::read(settings)?,
            templates: Sites::templates(settings)?,
            precision: settings.precision("precision")?,
        })
    }

    pub(crate) fn run(&self, out: &mut Findings) -> Result<()> {
        let (mut rows, mut nothing_to_learn, mut relabels) = (Vec::new(), true, true);
        for (group, (profile, template)) in REGIONS.iter().zip(&self.templates).enumerate() {
            let columns: Vec<_> = self.sites.columns(template).map(Belief::probabilities).collect();
            let likelihood = Channel::from_columns(&columns)?;
            let (prospects, policy) = self.plan(&likelihood)?;
            nothing_to_learn &= prospects.iter().all(|prospect| prospect.gain.nats() < 1e-12);
            relabels &= alike(&mirrored(&self.plan(&mirrored_states(&likelihood)?)?.1)?, &policy);
            for (region, value) in REGIONS.iter().zip(self.sites.by_region(policy.probabilities()))
            {
                out.record(format!("{profile}-profile.{region}-mass"), value);
                let label = format!("{profile} template, {region} sites");
                rows.push(bare_point(label, value, group));
            }
        }
        let claim = "a site that is certain has no expected information";
        out.control("no-gain", claim, nothing_to_learn);
        out.control("label-permutation", "renumbering the sites renumbers the policy", relabels);
        let chart = Chart::ranges("Policy by region", "chance of looking there", 0.0, &rows);
        out.figure("Selection probabilities", "These are exact: nothing is sampled.", vec![chart]);
        out.summary = format!(
            "The chance of looking at a positive site is {} with the positive template, and {} with the negative.",
            out.shown("positive-profile.positive-mass"),
            out.shown("negative-profile.positive-mass"),
        );
        Ok(())
    }

    /// One step ahead, where each action leads to its own site.
    fn plan(&self, likelihood: &Channel) -> Result<(Vec<Prospect>, Belief)> {
        let prospect = |site| {
            let next = certain(site, likelihood.states())?;
            let utility = likelihood.predict(&next)?.expectation(&self.sites.preferences)?;
            Ok(Prospect { utility, gain: likelihood.information_gain(&next)?, cost: 0.0 })
        };
        let prospects = (0..likelihood.states()).map(prospect).collect::<Result<Vec<_>>>()?;
        let policy = softmax_policy(&prospects, 1.0, self.precision)?;
        Ok((prospects, policy))
    }
}
