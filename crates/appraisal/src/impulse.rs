//! What one contact stirs, before it is merged into the mind.

use crate::math::{clamp, clamp_signed};
use crate::rule::Scene;
use crate::{Factor, Factors, Graspings, Rule, Tuning};

/// The push that one contact gives a mind.
#[derive(Clone, Debug, PartialEq)]
pub struct Impulse {
    /// How hard each factor is stirred.
    pub factors: Factors,
    /// How far each grasping is moved, up or down.
    pub grasping: Graspings,
    /// A bit for each rule that fired.
    fired: u64,
    /// The stirred factors in the order of their first stir, which settles ties among tags.
    order: [Factor; Factor::ALL.len()],
    stirred: usize,
}

impl Impulse {
    /// Whether a rule fired.
    pub fn fired(&self, rule: Rule) -> bool {
        self.fired & (1 << rule as u32) != 0
    }

    /// The rules that fired, in order.
    pub fn rules(&self) -> impl Iterator<Item = Rule> + '_ {
        Rule::ALL.into_iter().filter(|rule| self.fired(*rule))
    }

    pub(crate) fn of(tuning: &Tuning, scene: &Scene<'_>, felt: f64) -> Self {
        let mut impulse = Self {
            factors: Factors::NONE,
            grasping: Graspings::NONE,
            fired: 0,
            order: [Factor::Sparsa; Factor::ALL.len()],
            stirred: 0,
        };
        scene.rules(tuning, |rule, times| impulse.fire(tuning, rule, f64::from(times), felt));
        if impulse.fired(Rule::ExpectedFailure) {
            for (factor, share) in tuning.resignation_replaces.iter() {
                impulse.factors.set(factor, impulse.factors[factor] * (1.0 - clamp(share)));
            }
        }
        impulse
    }

    /// The stirred factors, first stirred first.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = (Factor, f64)> + '_ {
        let levels = self.order[..self.stirred].iter().map(|&it| (it, self.factors[it]));
        levels.filter(|(_, level)| *level > 0.0)
    }

    fn fire(&mut self, tuning: &Tuning, rule: Rule, times: f64, felt: f64) {
        self.fired |= 1 << rule as u32;
        let effect = &tuning.rules[rule];
        for (factor, weight) in effect.factors.iter() {
            let cap = effect.factor_caps.get(factor).unwrap_or(f64::INFINITY);
            self.stir(factor, (weight * times).min(cap) * felt);
        }
        for (grasping, delta) in effect.grasping.iter() {
            let cap = effect.grasping_caps.get(grasping).unwrap_or(1.0);
            let delta = clamp_signed((delta.abs() * times).min(cap).copysign(delta));
            self.grasping.set(grasping, self.grasping[grasping] + delta);
        }
    }

    /// Levels only rise here, so a factor joins `order` at most once.
    fn stir(&mut self, factor: Factor, by: f64) {
        if by > 0.0 {
            let before = self.factors[factor];
            if before == 0.0 {
                self.order[self.stirred] = factor;
                self.stirred += 1;
            }
            self.factors.set(factor, (before + by).min(1.0));
        }
    }
}
