//! Repeats that did not happen cannot be seen. They can only be estimated from a reference.

use sakshi_inference::intervals::{Confidence, Sample, Status};
use serde::Serialize;

/// The fewest episodes, advised and watched, that an estimate is made from.
pub const FEWEST_EPISODES: usize = 5;

const REFERENCE: &str = "your own stored runs in which sakshi only watched";

/// A loop or churn, from the point at which advice was given or would have been.
pub(super) struct Episode {
    pub(super) was_advised: bool,
    pub(super) repeats: u32,
}

/// The advised episodes, or the watched ones.
#[derive(Default, Serialize)]
pub struct EpisodeCounts {
    pub episodes: usize,
    /// How often their failures came again.
    pub repeats: u64,
}

/// How many repeats of a failing call advice may have avoided.
#[derive(Default, Serialize)]
pub struct Estimate {
    /// What the advised episodes are compared with, in words.
    pub reference: &'static str,
    pub advised: EpisodeCounts,
    pub watched: EpisodeCounts,
    /// The repeats that the advised episodes would have had at the watched rate, less those they had.
    pub repeats_avoided: Option<f64>,
    /// Welch's, at 95%. There is none if all episodes on each side went alike.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    pub(super) fn of(episodes: &[Episode]) -> Self {
        let repeats = |advised| {
            episodes.iter().filter(move |it| it.was_advised == advised).map(|it| it.repeats)
        };
        let [advised, watched] = [true, false].map(|advised| EpisodeCounts {
            episodes: repeats(advised).count(),
            repeats: repeats(advised).map(u64::from).sum(),
        });
        // Two strata, weighted so that their pooled mean is the estimate.
        let (all, ratio) =
            (episodes.len() as f64, advised.episodes as f64 / watched.episodes as f64);
        let stratum = |advised, weight| repeats(advised).map(|it| f64::from(it) * weight).collect();
        let sample = (advised.episodes.min(watched.episodes) >= FEWEST_EPISODES)
            .then(|| Sample::new(vec![stratum(false, all * ratio), stratum(true, -all)]).ok())
            .flatten();
        let interval = sample.as_ref().filter(|sample| sample.status() == Status::Estimated);
        let interval = interval.map(|it| it.welch(Confidence::USUAL)).map(|it| [it.low, it.high]);
        let repeats_avoided =
            sample.map(|_| watched.repeats as f64 * ratio - advised.repeats as f64);
        Self { reference: REFERENCE, advised, watched, repeats_avoided, interval }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_welchs_for_two_samples() {
        let side = |was_advised, all: &[u32]| {
            Vec::from_iter(all.iter().map(|&repeats| Episode { was_advised, repeats }))
        };
        let mut episodes = side(false, &[2, 4, 6, 8, 10]);
        episodes.extend(side(true, &[1; 10]));
        // The means differ by 5, with a standard error of √2 on 4 degrees of freedom.
        let reach = 10.0 * 2.776_445 * 2_f64.sqrt();
        let estimate = Estimate::of(&episodes);
        let [low, high] = estimate.interval.unwrap();
        assert_eq!(estimate.repeats_avoided, Some(50.0));
        assert!((low - 50.0 + reach).abs() + (high - 50.0 - reach).abs() < 1e-3, "{low} {high}");
        assert_eq!(Estimate::of(&episodes[1..]).repeats_avoided, None);
    }
}
