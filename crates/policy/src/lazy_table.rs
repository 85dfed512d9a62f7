//! The large tables of a policy. Most hooks hold no debate, so a default one is read only when it
//! is needed.

use std::ops::Deref;
use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use crate::{Move, Trigger, TriggerEffect, VoiceRules};

#[derive(Debug, Clone)]
pub enum LazyTable<T: 'static> {
    Given(T),
    Default(&'static LazyLock<T>),
}

impl<T> Deref for LazyTable<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::Given(table) => table,
            Self::Default(table) => table,
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for LazyTable<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::Given)
    }
}

#[expect(clippy::expect_used, reason = "the text is part of the program, and every test reads it")]
pub(crate) fn built_in<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("the default policy is valid")
}

macro_rules! lazy_tables {
    ($($name:literal: $table:ty),*) => {
        /// Each table's name, and its default as JSON.
        pub(crate) const LAZY_TABLES: &[(&str, &str)] = &[$(($name, lazy_tables!(@json $name))),*];

        $(impl Default for LazyTable<$table> {
            fn default() -> Self {
                static TABLE: LazyLock<$table> = LazyLock::new(|| built_in(lazy_tables!(@json $name)));
                Self::Default(&TABLE)
            }
        })*
    };
    (@json $name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name, ".json"))
    };
}

lazy_tables!(
    "beliefs": crate::BeliefRules,
    "triggers": IndexMap<Trigger, TriggerEffect>,
    "voices": IndexMap<String, VoiceRules>,
    "moves": IndexMap<Move, IndexMap<String, f64>>
);
