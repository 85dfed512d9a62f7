//! One replicate: five agents that meet the same windows.

use sakshi_inference::{Appetite, Belief, Family};

use super::{Design, Fit};
use crate::Result;
use crate::stream::Stream;
use crate::studies::recall::coin;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Condition {
    Rigid,
    Inquiry,
    NoPreference,
    Sham,
    NoAccess,
}

pub(super) const CONDITIONS: [(Condition, &str); 5] = [
    (Condition::Rigid, "rigid"),
    (Condition::Inquiry, "inquiry"),
    (Condition::NoPreference, "no-preference"),
    (Condition::Sham, "sham"),
    (Condition::NoAccess, "no-access"),
];

impl Condition {
    pub(super) fn has_access(self) -> bool {
        matches!(self, Self::Inquiry | Self::NoPreference)
    }
}

/// What one agent did in one window.
pub(super) struct Window {
    pub(super) acted: bool,
    pub(super) had_access: bool,
    pub(super) family: Family,
    pub(super) loss: f64,
}

pub(super) type Life = Vec<Window>;

/// What a window holds for every condition.
struct Draw<'a> {
    fit: &'a Fit,
    assessment: Belief,
    action: f64,
    access: f64,
}

impl Design {
    /// A life for each of the [`CONDITIONS`].
    pub(super) fn unit(&self, context: usize, replicate: usize, fits: &[Fit]) -> Result<Vec<Life>> {
        let [mut calibration, mut assessment, mut action, mut access] =
            [0, 1, 2, 3].map(|child| Stream::child(self.seed, &[context, replicate], child));
        let draw = |rate: &f64| {
            let count = |stream: &mut Stream, trials| {
                (0..trials).filter(|_| stream.uniform() < *rate).count()
            };
            Ok(Draw {
                fit: &fits[count(&mut calibration, self.calibration_trials)],
                assessment: coin(
                    count(&mut assessment, self.assessment_trials) as f64
                        / self.assessment_trials as f64,
                )?,
                action: action.uniform(),
                access: access.uniform(),
            })
        };
        let draws = self.schedules[context].iter().map(draw).collect::<Result<Vec<_>>>()?;
        CONDITIONS.iter().map(|(condition, _)| self.live(*condition, &draws)).collect()
    }

    fn live(&self, condition: Condition, draws: &[Draw]) -> Result<Life> {
        let preference =
            if condition == Condition::NoPreference { 0.0 } else { self.appetite.preference };
        let appetite = Appetite { preference, ..self.appetite };
        let (mut family, mut gain) = (Family::Restricted, 0.0);
        let window = |draw: &Draw| {
            // The choice rests on the last gain, never on what this window would show.
            let acted =
                condition != Condition::Rigid && draw.action < appetite.chance_of_inquiry(gain)?;
            let had_access = acted && condition.has_access() && draw.access < self.access;
            if had_access {
                (family, gain) = (draw.fit.comparison.selected(), draw.fit.comparison.gain());
            }
            let loss = draw.assessment.cross_entropy(draw.fit.forecast(family))?.nats();
            Ok(Window { acted, had_access, family, loss })
        };
        draws.iter().map(window).collect()
    }
}
