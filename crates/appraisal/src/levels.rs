//! A number for every factor, and one for every grasping, without allocation.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Index;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Factor, Grasping, math};

/// A level from 0 to 1 for each factor. It is stored as a map of those above 0.
#[derive(Clone, PartialEq)]
pub struct Factors([f64; Factor::ALL.len()]);

impl Factors {
    pub(crate) const NONE: Self = Self([0.0; Factor::ALL.len()]);

    /// The factors above 0, in the catalogue's order.
    pub fn iter(&self) -> impl Iterator<Item = (Factor, f64)> + '_ {
        Factor::ALL.into_iter().zip(self.0.iter().copied()).filter(|(_, level)| *level > 0.0)
    }

    /// Up to `most` of the highest, highest first. The universal factors are left out: every
    /// contact stirs them, so they would always lead and tell nothing.
    pub fn leading(&self, most: usize) -> Vec<(Factor, f64)> {
        let telling = |(factor, _): &(Factor, f64)| factor.category() != crate::Category::Universal;
        let mut leading = Vec::with_capacity(Factor::ALL.len() / 2);
        leading.extend(self.iter().filter(telling));
        leading.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        leading.truncate(most);
        leading
    }

    pub(crate) fn set(&mut self, factor: Factor, level: f64) {
        self.0[factor as usize] = level;
    }

    /// Raises a factor towards 1, unless it would still be under the floor.
    pub(crate) fn raise(&mut self, factor: Factor, by: f64, floor: f64) {
        let raised = math::saturate(self[factor], by);
        self.set(factor, if raised >= floor { raised } else { self[factor] });
    }

    /// Touches all 51 without a branch, which is faster than visiting only the active ones.
    pub(crate) fn fade(&mut self, kept: f64, floor: f64) {
        for level in &mut self.0 {
            let faded = *level * kept;
            *level = if faded < floor { 0.0 } else { faded };
        }
    }
}

impl Index<Factor> for Factors {
    type Output = f64;

    fn index(&self, factor: Factor) -> &f64 {
        &self.0[factor as usize]
    }
}

impl fmt::Debug for Factors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl Serialize for Factors {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Binary formats need the length first, which a filtered iterator cannot give.
        serializer.collect_map(self.iter().collect::<Vec<_>>())
    }
}

impl<'de> Deserialize<'de> for Factors {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut factors = Self::NONE;
        for (factor, level) in BTreeMap::deserialize(deserializer)? {
            factors.set(factor, math::within(0.0, level)?);
        }
        Ok(factors)
    }
}

/// A number for each grasping: its level in a mind, or its change in an impulse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Graspings([f64; Grasping::ALL.len()]);

impl Graspings {
    pub(crate) const NONE: Self = Self([0.0; Grasping::ALL.len()]);

    /// All four, in the catalogue's order.
    pub fn iter(&self) -> impl Iterator<Item = (Grasping, f64)> + use<> {
        Grasping::ALL.into_iter().zip(self.0)
    }

    pub(crate) fn set(&mut self, grasping: Grasping, level: f64) {
        self.0[grasping as usize] = level;
    }

    /// Moves a level within [0, 1].
    pub(crate) fn shift(&mut self, grasping: Grasping, by: f64) {
        self.set(grasping, math::clamp(self[grasping] + by));
    }

    pub(crate) fn fade(&mut self, kept: f64) {
        self.0 = self.0.map(|level| level * kept);
    }

    /// Reads a mind's levels, which unlike an impulse's changes cannot be negative.
    pub(crate) fn stored<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut graspings = Self::NONE;
        for (grasping, level) in BTreeMap::deserialize(deserializer)? {
            graspings.set(grasping, math::within(0.0, level)?);
        }
        Ok(graspings)
    }
}

impl Index<Grasping> for Graspings {
    type Output = f64;

    fn index(&self, grasping: Grasping) -> &f64 {
        &self.0[grasping as usize]
    }
}

impl Serialize for Graspings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
