//! Turning: naming an affliction, so that it weakens and its antidote grows.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::vocabulary::{self, terms};
use crate::{Factor, Grasping, UnknownId, math};

terms! {
    /// What an affliction turns into.
    Wisdom, "wisdom" {
        Adarsa "adarsa" "ādarśa-jñāna" "大圆镜智" "candour" "the store of seeds, turned";
        Samata "samata" "samatā-jñāna" "平等性智" "impartiality" "the sense of self, turned";
        Pratyaveksana "pratyaveksana" "pratyavekṣaṇā-jñāna" "妙观察智" "observation" "thought, turned";
        Krtyanusthana "krtyanusthana" "kṛtyānuṣṭhāna-jñāna" "成所作智" "follow-through"
            "the five gates, turned";
    }
}

impl Wisdom {
    /// What it asks for, as an instruction. A turning without a commitment of its own records this.
    pub const fn practice(self) -> &'static str {
        match self {
            Self::Adarsa => "report everything that happened, failures included",
            Self::Samata => "judge this work as if someone else had done it",
            Self::Pratyaveksana => "list what is known apart from what is guessed",
            Self::Krtyanusthana => "run the check now",
        }
    }
}

/// What a turning is aimed at.
///
/// As text a factor is its id and a grasping is `atma-` and its id, since `moha` could be either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A factor, which must have an antidote.
    Factor(Factor),
    /// Any of the graspings.
    Grasping(Grasping),
}

impl Target {
    /// The name that files use.
    pub const fn id(self) -> &'static str {
        match self {
            Self::Factor(factor) => factor.id(),
            Self::Grasping(Grasping::Moha) => "atma-moha",
            Self::Grasping(Grasping::Drsti) => "atma-drsti",
            Self::Grasping(Grasping::Mana) => "atma-mana",
            Self::Grasping(Grasping::Sneha) => "atma-sneha",
        }
    }

    /// Its name in plain English.
    pub const fn plain(self) -> &'static str {
        match self {
            Self::Factor(factor) => factor.plain(),
            Self::Grasping(grasping) => grasping.plain(),
        }
    }

    pub(crate) fn cure(self) -> Result<(Factor, Wisdom), NoAntidote> {
        match self {
            Self::Factor(factor) => factor.cure().ok_or(NoAntidote(factor)),
            Self::Grasping(_) => Ok((Factor::Prajna, Wisdom::Samata)),
        }
    }
}

impl From<Factor> for Target {
    fn from(factor: Factor) -> Self {
        Self::Factor(factor)
    }
}

impl From<Grasping> for Target {
    fn from(grasping: Grasping) -> Self {
        Self::Grasping(grasping)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

impl FromStr for Target {
    type Err = UnknownId;

    fn from_str(text: &str) -> Result<Self, UnknownId> {
        let all = || Grasping::ALL.map(Self::from).into_iter().chain(Factor::ALL.map(Self::from));
        all().find(|target| target.id() == text).ok_or_else(|| UnknownId {
            kind: "grasping or factor",
            given: text.to_owned(),
            known: all().map(Self::id).collect(),
        })
    }
}

impl Serialize for Target {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        vocabulary::deserialize_id(deserializer, "grasping or factor")
    }
}

/// A turning was aimed at a factor that nothing counters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` ({plain}) has no antidote, so it cannot be turned", plain = .0.plain())]
pub struct NoAntidote(pub Factor);

/// The record of one turning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Turning {
    /// When it was done.
    pub at_ms: i64,
    /// What was turned.
    pub target: Target,
    /// The target's level just before.
    #[serde(deserialize_with = "math::stored_unit")]
    pub before: f64,
    /// The target's level just after.
    #[serde(deserialize_with = "math::stored_unit")]
    pub after: f64,
    /// The factor that was raised in its place.
    pub antidote: Factor,
    /// The wisdom it turned through.
    pub wisdom: Wisdom,
    /// What is to be done differently.
    pub commitment: String,
}
