//! Binary channels under several labellings. Their laws are equal by construction.

use std::collections::BTreeSet;

use sakshi_inference::Belief;

use crate::Result;
use crate::findings::Findings;
use crate::settings::{Read, Settings};

const MOST_CHANNELS: usize = 16;

pub(super) struct Labels {
    /// For each profile, each channel's sector.
    profiles: Vec<Vec<String>>,
    altered_mass: f64,
}

impl Labels {
    pub(super) fn read(settings: &Settings) -> Read<Self> {
        let profiles = settings.words("profiles")?.into_iter();
        let profiles: Vec<Vec<String>> =
            profiles.map(|it| it.split_whitespace().map(String::from).collect()).collect();
        let channels = profiles[0].len();
        let sound = (1..=MOST_CHANNELS).contains(&channels)
            && profiles.iter().all(|profile| profile.len() == channels);
        let cause = &format!("must each label the same 1 to {MOST_CHANNELS} channels");
        settings.require(sound, "profiles", cause)?;
        let each = 1.0 / f64::from(1 << channels);
        Ok(Self { profiles, altered_mass: settings.number("altered_mass", 1e-6..=each)? })
    }

    pub(super) fn run(&self, out: &mut Findings) -> Result<()> {
        let laws = self.profiles.iter().map(|profile| law(profile)).collect::<Result<Vec<_>>>()?;
        out.record("qrf.outcomes", laws[0].states() as f64);
        out.record("qrf.equal-profiles", laws.iter().filter(|law| **law == laws[0]).count() as f64);

        let mut altered = laws[0].probabilities().to_vec();
        altered[0] += self.altered_mass;
        altered[1] -= self.altered_mass;
        let bits = Belief::new(altered)?.divergence_from(&laws[0])?.bits();
        out.record("qrf.altered-bits", bits);
        let claim = "a law with a little mass moved is told apart from the others";
        out.control("altered-law", claim, bits > 0.0);
        Ok(())
    }
}

/// The chance of each bit string, when each sector is independent and uniform on its own channels.
fn law(profile: &[String]) -> Result<Belief> {
    let sectors: BTreeSet<&String> = profile.iter().collect();
    let chance_in = |sector: &String| {
        1.0 / f64::from(1 << profile.iter().filter(|label| *label == sector).count())
    };
    Belief::new(vec![sectors.into_iter().map(chance_in).product(); 1 << profile.len()])
}
