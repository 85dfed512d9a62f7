//! The sites of a scene, which five studies share.

use sakshi_inference::{Belief, Channel};
use sakshi_report::Site;

use crate::Result;
use crate::settings::{Read, Settings};

/// In the order of their indices, which is not that of the outcomes.
pub(crate) const REGIONS: [&str; 3] = ["positive", "negative", "neutral"];

/// Outcomes are positive, neutral or negative.
pub(crate) const VALENCES: usize = 3;

pub(crate) const KEY: &str = "Circles are positive sites, triangles negative and squares neutral. \
    A mark grows with its visits, and a hollow one had none.";

/// Each site's region, and the worth of what can be seen there.
pub(crate) struct Sites {
    pub(crate) regions: Vec<usize>,
    pub(crate) preferences: Vec<f64>,
    /// Each region's share of the sites.
    shares: [f64; 3],
}

impl Sites {
    pub(crate) fn read(settings: &Settings) -> Read<Self> {
        let numbers = settings.vector("regions", None)?;
        let are_regions = numbers.iter().all(|it| [0.0, 1.0, 2.0].contains(it));
        settings.require(are_regions, "regions", "may hold only 0, 1 and 2")?;
        let regions: Vec<usize> = numbers.iter().map(|region| *region as usize).collect();
        let share = |region| {
            regions.iter().filter(|it| **it == region).count() as f64 / regions.len() as f64
        };
        Ok(Self {
            shares: [0, 1, 2].map(share),
            regions,
            preferences: settings.vector("C", Some(VALENCES))?,
        })
    }

    /// The positive and the negative template, each valence by region.
    pub(crate) fn templates(settings: &Settings) -> Read<[Channel; 2]> {
        let template = |name| settings.channel(name, VALENCES, REGIONS.len());
        Ok([template("A_positive")?, template("A_negative")?])
    }

    pub(crate) fn start(&self, settings: &Settings) -> Read<usize> {
        settings.count("start", 0..=self.count() - 1)
    }

    pub(crate) fn places(&self, settings: &Settings) -> Read<Vec<Site>> {
        let axis = |name| settings.vector(name, Some(self.count()));
        let places = axis("x")?.into_iter().zip(axis("y")?).zip(&self.regions);
        Ok(places.map(|(place, region)| Site { place, group: *region }).collect())
    }

    pub(crate) fn count(&self) -> usize {
        self.regions.len()
    }

    /// What a template says of each site.
    pub(crate) fn columns<'a>(&self, template: &'a Channel) -> impl Iterator<Item = &'a Belief> {
        self.regions.iter().map(|region| &template.columns()[*region])
    }

    /// One number for each site, added up by region.
    pub(crate) fn by_region(&self, amounts: &[f64]) -> [f64; 3] {
        let mut sums = [0.0; 3];
        self.regions.iter().zip(amounts).for_each(|(region, amount)| sums[*region] += amount);
        sums
    }

    /// The mean over sites of a number that depends only on the region.
    pub(crate) fn mean(&self, of_region: impl Fn(usize) -> Result<f64>) -> Result<f64> {
        let present = self.shares.iter().enumerate().filter(|(_, share)| **share > 0.0);
        present.map(|(region, share)| Ok(share * of_region(region)?)).sum()
    }
}
