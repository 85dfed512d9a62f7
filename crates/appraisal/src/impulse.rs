//! What one contact stirs, before it is merged into the mind.
//!
//! This is the hot path. Outcomes are hard for a processor to predict, so its loops choose between
//! values where they might have branched.

pub(crate) mod firing;

use crate::impulse::firing::Conditions;
use crate::math::{at_most, clamp, clamp_signed};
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
    /// A bit for each factor that was stirred.
    stirred: u64,
    /// The first `marked` are the stirred factors that can tag a seed, first stirred first.
    marks: [Factor; Factor::ALL.len()],
    marked: usize,
}

impl Impulse {
    pub(crate) const NONE: Self = Self {
        factors: Factors::NONE,
        grasping: Graspings::NONE,
        fired: 0,
        stirred: 0,
        marks: [Factor::Sparsa; Factor::ALL.len()],
        marked: 0,
    };

    /// Whether a rule fired.
    pub fn fired(&self, rule: Rule) -> bool {
        self.fired & (1 << rule as u32) != 0
    }

    /// The rules that fired, in order.
    pub fn rules(&self) -> impl Iterator<Item = Rule> + '_ {
        Rule::ALL.into_iter().filter(|rule| self.fired(*rule))
    }

    /// Fires every rule that holds. It fills `self` because an impulse is costly to move.
    pub(crate) fn gather(&mut self, tuning: &Tuning, conditions: &Conditions<'_>, felt: f64) {
        conditions.rules(
            tuning,
            #[inline(always)]
            |rule, times| self.fire(tuning, rule, f64::from(times), felt),
        );
        if self.fired(Rule::ExpectedFailure) {
            for (factor, share) in tuning.resignation_replaces.iter() {
                self.factors.set(factor, self.factors[factor] * (1.0 - clamp(share)));
            }
        }
    }

    pub(crate) fn stirred(&self) -> impl Iterator<Item = Factor> + use<> {
        let mut left = self.stirred;
        std::iter::from_fn(move || {
            let factor = Factor::ALL.get(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(*factor)
        })
    }

    /// The three most stirred of the factors that can tag a seed. The first stirred wins a tie.
    pub(crate) fn strongest(&self) -> impl Iterator<Item = Factor> + '_ {
        // Levels are not negative, so they sort as their bits do.
        let mut podium = [0_u128; 3];
        for (place, &factor) in self.marks[..self.marked].iter().enumerate() {
            let mut key =
                u128::from(self.factors[factor].to_bits()) << 8 | u128::from(!(place as u8));
            for held in &mut podium {
                (*held, key) = (key.max(*held), key.min(*held));
            }
        }
        let stirred = podium.into_iter().take_while(|key| key >> 8 > 0);
        stirred.map(|key| self.marks[usize::from(!(key as u8))])
    }

    /// Inlined so that each rule's loops are predicted on their own.
    #[inline(always)]
    fn fire(&mut self, tuning: &Tuning, rule: Rule, times: f64, felt: f64) {
        self.fired |= 1 << rule as u32;
        let effect = &tuning.rules[rule];
        for (factor, weight) in effect.factors.iter() {
            let cap = effect.factor_caps.get(factor).unwrap_or(f64::INFINITY);
            self.stir(factor, at_most(weight * times, cap) * felt);
        }
        for (grasping, delta) in effect.grasping.iter() {
            let cap = effect.grasping_caps.get(grasping).unwrap_or(1.0);
            let delta = clamp_signed((delta.abs() * times).min(cap).copysign(delta));
            self.grasping.set(grasping, self.grasping[grasping] + delta);
        }
    }

    /// Levels only rise here, so a factor is marked at most once and `marks` never fills up.
    #[inline(always)]
    fn stir(&mut self, factor: Factor, by: f64) {
        if by > 0.0 {
            let before = self.factors[factor];
            self.stirred |= 1 << factor as u32;
            self.marks[self.marked] = factor;
            self.marked += usize::from((before == 0.0) & factor.can_tag());
            self.factors.set(factor, at_most(before + by, 1.0));
        }
    }
}
