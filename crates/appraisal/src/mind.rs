//! The state that contacts move and time wears down.

use serde::{Deserialize, Serialize};

use crate::impulse::firing::Conditions;
use crate::math::{self, clamp};
use crate::{
    Contact, Expectation, Factor, Factors, Grasping, Graspings, Imprint, Impulse, NoAntidote,
    Outcome, Seed, Seeds, Target, Tone, Tuning, Turning,
};

/// One agent's passing state, as of [`at_ms`](Self::at_ms). Every level stays within its range,
/// whatever it is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mind {
    at_ms: i64,
    contacts: u64,
    feeling: Tone,
    factors: Factors,
    #[serde(deserialize_with = "Graspings::stored")]
    grasping: Graspings,
    streaks: Streaks,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    turnings: Vec<Turning>,
}

/// A mind's own count of like outcomes in a row, across all gates and situations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Streaks {
    /// Favorable contacts in a row.
    pub favorable: u32,
    /// Adverse contacts in a row.
    pub adverse: u32,
    /// The time of the latest contact that was counted.
    pub at_ms: i64,
}

/// How one contact landed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Appraisal {
    /// What its seed predicted.
    pub expectation: Expectation,
    /// From 0 (as predicted, or neutral) to 1 (never met, or against the prediction).
    pub surprise: f64,
    /// The share of its intensity that landed, which grows with the surprise.
    pub felt_share: f64,
    /// Its intensity times that share. Factor weights are scaled by this.
    pub felt: f64,
    /// Its own feeling. The mind adopts it only if it is stronger than the one it has.
    pub tone: Tone,
    /// What it stirred, and by which rules.
    pub impulse: Impulse,
    /// Its seed afterwards.
    pub seed: Imprint,
}

impl Appraisal {
    const BLANK: Self = Self {
        expectation: Expectation { lean: 0.0, confidence: 0.0, precedents: 0 },
        surprise: 0.0,
        felt_share: 0.0,
        felt: 0.0,
        tone: Tone::NEUTRAL,
        impulse: Impulse::NONE,
        seed: Imprint { potency: 0.0, count: 0, valence: 0.0 },
    };
}

impl Mind {
    /// A mind at rest.
    pub fn new(at_ms: i64) -> Self {
        Self {
            at_ms,
            contacts: 0,
            feeling: Tone::NEUTRAL,
            factors: Factors::NONE,
            grasping: Graspings::NONE,
            streaks: Streaks { favorable: 0, adverse: 0, at_ms },
            turnings: Vec::new(),
        }
    }

    /// Takes in a contact: decays to its time, appraises it against its seed, and perfumes the seed.
    /// A store that is then over its limit is pruned.
    #[inline]
    pub fn meet(&mut self, tuning: &Tuning, contact: &Contact, seeds: &mut Seeds) -> Appraisal {
        let mut appraisal = Appraisal::BLANK;
        self.meet_into(tuning, contact, seeds, &mut appraisal);
        appraisal
    }

    /// Raises any factor by `weight`, from 0 to 1, of the room it has left. This is how a caller
    /// reports what no rule can see, such as concealment or forgetting.
    pub fn stir(&mut self, tuning: &Tuning, at_ms: i64, factor: Factor, weight: f64) {
        self.advance(tuning, at_ms);
        self.factors.raise(factor, clamp(weight), tuning.decay.floor);
    }

    /// Moves a grasping up or down by `delta`, within [0, 1].
    pub fn shift(&mut self, tuning: &Tuning, at_ms: i64, grasping: Grasping, delta: f64) {
        self.advance(tuning, at_ms);
        self.grasping.shift(grasping, math::clamp_signed(delta));
    }

    /// Weakens a grasping or a factor, raises its antidote and logs the turning. Without a
    /// `commitment` the log holds the wisdom's [`practice`](crate::Wisdom::practice).
    /// On an error the mind is unchanged.
    pub fn turn(
        &mut self,
        tuning: &Tuning,
        at_ms: i64,
        target: impl Into<Target>,
        commitment: Option<&str>,
    ) -> Result<Turning, NoAntidote> {
        let (target, rules, floor) = (target.into(), &tuning.turning, tuning.decay.floor);
        let (antidote, wisdom) = target.cure()?;
        self.advance(tuning, at_ms);
        let before = self.level(target);
        match target {
            Target::Grasping(it) => self.grasping.set(it, before * clamp(rules.grasping_kept)),
            Target::Factor(it) => {
                let after = before * clamp(rules.factor_kept);
                self.factors.set(it, if after < floor { 0.0 } else { after });
            }
        }
        self.factors.raise(antidote, clamp(rules.antidote), floor);

        let commitment = commitment.filter(|it| !it.trim().is_empty()).unwrap_or(wisdom.practice());
        let commitment = commitment.chars().take(rules.commitment_chars).collect();
        let after = self.level(target);
        let turning = Turning { at_ms, target, before, after, antidote, wisdom, commitment };
        self.turnings.push(turning.clone());
        self.turnings.drain(..self.turnings.len().saturating_sub(rules.logged));
        Ok(turning)
    }

    /// A copy decayed to a time, for reading the mind between contacts.
    #[must_use]
    pub fn at(&self, tuning: &Tuning, at_ms: i64) -> Self {
        let mut later = self.clone();
        later.advance(tuning, at_ms);
        later
    }

    /// The time that its levels are as of.
    pub fn at_ms(&self) -> i64 {
        self.at_ms
    }

    /// How many contacts it has met.
    pub fn contacts(&self) -> u64 {
        self.contacts
    }

    /// The feeling that prevails.
    pub fn tone(&self) -> Tone {
        self.feeling
    }

    /// The level of every factor.
    pub fn factors(&self) -> &Factors {
        &self.factors
    }

    /// The level of every grasping.
    pub fn grasping(&self) -> &Graspings {
        &self.grasping
    }

    /// The level of one factor or grasping.
    pub fn level(&self, of: impl Into<Target>) -> f64 {
        match of.into() {
            Target::Factor(factor) => self.factors[factor],
            Target::Grasping(grasping) => self.grasping[grasping],
        }
    }

    /// The highest grasping. A tight grip makes the mind resist corrections.
    pub fn grip(&self) -> f64 {
        self.grasping.iter().map(|(_, level)| level).fold(0.0, f64::max)
    }

    /// Its own count of like outcomes in a row.
    pub fn streaks(&self) -> Streaks {
        self.streaks
    }

    /// The latest turnings, oldest first.
    pub fn turnings(&self) -> &[Turning] {
        &self.turnings
    }

    fn advance(&mut self, tuning: &Tuning, at_ms: i64) {
        let decay = &tuning.decay;
        if at_ms > self.at_ms {
            let half_life_ms = decay.factor_half_life_ms as f64;
            let kept = math::kept(self.at_ms, at_ms, half_life_ms);
            self.factors.fade(kept, decay.floor);
            self.feeling.fade(tuning, kept);
            self.grasping.fade(math::kept(self.at_ms, at_ms, half_life_ms * decay.grasping_slower));
            let idle_ms = u64::try_from(at_ms.saturating_sub(self.streaks.at_ms)).unwrap_or(0);
            if decay.streak_lapse_ms > 0 && idle_ms >= decay.streak_lapse_ms {
                (self.streaks.favorable, self.streaks.adverse) = (0, 0);
            }
        }
        self.at_ms = decay.clock(self.at_ms, at_ms);
    }

    /// An appraisal is large, so it is filled in where the caller will keep it.
    fn meet_into(
        &mut self,
        tuning: &Tuning,
        contact: &Contact,
        seeds: &mut Seeds,
        it: &mut Appraisal,
    ) {
        let decay = &tuning.decay;
        let gap_ms = contact.at_ms.saturating_sub(self.at_ms).max(0);
        let least_ms = i64::try_from(decay.least_gap_ms).unwrap_or(i64::MAX);
        if gap_ms < least_ms {
            let kept = math::kept(gap_ms, least_ms, decay.factor_half_life_ms as f64);
            self.factors.fade(kept, decay.floor);
        }
        self.advance(tuning, contact.at_ms);
        seeds.tend(tuning, contact, |seed| self.appraise(tuning, contact, seed, it));
    }

    fn appraise(
        &mut self,
        tuning: &Tuning,
        contact: &Contact,
        seed: &mut Seed,
        it: &mut Appraisal,
    ) {
        let kept = seed.kept_at(tuning, contact.at_ms);
        let expectation = Expectation::of(tuning, seed, kept);
        let surprise = expectation.surprise(tuning, contact.outcome);
        (it.expectation, it.surprise) = (expectation, surprise);
        let least = tuning.expectation.felt_when_expected;
        it.felt_share = clamp(least + (1.0 - least) * surprise);
        it.felt = clamp(contact.intensity) * it.felt_share;
        it.tone = Tone::of(tuning, contact.gate, contact.outcome, it.felt);

        let streak = contact.streak.unwrap_or_else(|| self.extend_streak(contact.outcome));
        let conditions = Conditions { contact, expectation, surprise, grip: self.grip(), streak };
        it.impulse.gather(tuning, &conditions, it.felt);
        self.absorb(tuning, it.tone, &it.impulse);
        it.seed = seed.perfume(tuning, contact, kept, it.tone.valence, &it.impulse);
    }

    /// Counts an outcome, and returns the length of the run it belongs to.
    fn extend_streak(&mut self, outcome: Outcome) -> u32 {
        let extend = |run: u32, of| if outcome == of { run.saturating_add(1) } else { 0 };
        let favorable = extend(self.streaks.favorable, Outcome::Favorable);
        let adverse = extend(self.streaks.adverse, Outcome::Adverse);
        self.streaks = Streaks { favorable, adverse, at_ms: self.at_ms };
        favorable.max(adverse)
    }

    fn absorb(&mut self, tuning: &Tuning, tone: Tone, impulse: &Impulse) {
        for factor in impulse.stirred() {
            self.factors.raise(factor, impulse.factors[factor], tuning.decay.floor);
        }
        for (grasping, delta) in impulse.grasping.iter() {
            self.grasping.shift(grasping, delta);
        }
        if tone.arousal > self.feeling.arousal {
            self.feeling = tone;
        }
        self.contacts = self.contacts.saturating_add(1);
    }
}
