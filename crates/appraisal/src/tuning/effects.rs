//! What rules do: tables of weights by factor and by grasping.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::{Index, IndexMut};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Setting;
use crate::{Factor, Grasping, Rule};

/// Numbers by factor or by grasping.
///
/// They are kept in the catalogue's order, so the order of keys in a file changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights<K>(Vec<(K, f64)>);

impl<K: Copy + Ord> Weights<K> {
    /// The number for a key, if it has one.
    pub fn get(&self, key: K) -> Option<f64> {
        self.iter().find(|(it, _)| *it == key).map(|(_, weight)| weight)
    }

    /// Adds or replaces the number for a key.
    pub fn set(&mut self, key: K, weight: f64) {
        match self.0.binary_search_by_key(&key, |(it, _)| *it) {
            Ok(place) => self.0[place].1 = weight,
            Err(place) => self.0.insert(place, (key, weight)),
        }
    }

    /// Every key with its number.
    pub fn iter(&self) -> impl Iterator<Item = (K, f64)> + '_ {
        self.0.iter().copied()
    }

    pub(super) fn of(weights: &[(K, f64)]) -> Self {
        let mut sorted = weights.to_vec();
        sorted.sort_by_key(|(key, _)| *key);
        Self(sorted)
    }

    pub(super) fn settings(&self, table: &str, least: f64) -> Vec<Setting>
    where
        K: Display,
    {
        let setting = |(key, value)| Setting {
            key: format!("{table}.{key}"),
            value,
            range: least..=1.0,
            meaning: "",
        };
        self.iter().map(setting).collect()
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<K> Default for Weights<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Copy + Ord + Serialize> Serialize for Weights<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, K: Ord + Deserialize<'de>> Deserialize<'de> for Weights<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(BTreeMap::deserialize(deserializer)?.into_iter().collect()))
    }
}

/// What one rule does. A streak rule does it once over for each step from its threshold on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
#[non_exhaustive]
pub struct Effect {
    /// How hard it stirs each factor, from 0 to 1, before scaling by how much of the contact landed.
    pub factors: Weights<Factor>,
    /// How far it moves each grasping, from −1 to 1, whatever the contact's intensity.
    pub grasping: Weights<Grasping>,
    /// The most that a factor's weight grows to in a streak.
    #[serde(skip_serializing_if = "Weights::is_empty")]
    pub factor_caps: Weights<Factor>,
    /// The most that a grasping is moved, either way, by one contact of a streak.
    #[serde(skip_serializing_if = "Weights::is_empty")]
    pub grasping_caps: Weights<Grasping>,
}

/// The effect of every [`Rule`]; index it with one.
#[derive(Clone, Debug, PartialEq)]
pub struct Rules(Box<[Effect; Rule::ALL.len()]>);

impl Rules {
    /// Every rule with its effect, in the order of firing.
    pub fn iter(&self) -> impl Iterator<Item = (Rule, &Effect)> {
        Rule::ALL.into_iter().zip(self.0.iter())
    }

    pub(super) fn of(effect: impl FnMut(Rule) -> Effect) -> Self {
        Self(Box::new(Rule::ALL.map(effect)))
    }
}

impl Index<Rule> for Rules {
    type Output = Effect;

    fn index(&self, rule: Rule) -> &Effect {
        &self.0[rule as usize]
    }
}

impl IndexMut<Rule> for Rules {
    fn index_mut(&mut self, rule: Rule) -> &mut Effect {
        &mut self.0[rule as usize]
    }
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut effects = BTreeMap::<Rule, Effect>::deserialize(deserializer)?;
        match Rule::ALL.into_iter().find(|rule| !effects.contains_key(rule)) {
            Some(missing) => Err(D::Error::missing_field(missing.id())),
            None => Ok(Self::of(|rule| effects.remove(&rule).unwrap_or_default())),
        }
    }
}
