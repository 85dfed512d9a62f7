//! What sort of record this is, and which version of the notation it is in.

use std::fmt;

use serde::{Serialize, Serializer};

/// A record's TYPE tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A fix that worked.
    Solution,
    /// A trap.
    Gotcha,
    /// A reusable technique.
    Pattern,
    /// A choice and its reason.
    Decision,
    /// What the user wants.
    Preference,
    /// A dead end.
    Failure,
    /// Something understood.
    Insight,
    /// A mistaken belief put right.
    Correction,
    /// Something that happened.
    Event,
    /// How a system is run.
    Operational,
    /// Something held to be true.
    Belief,
    /// A feeling.
    Affect,
    /// The catch-all tag of v0.2.
    Learn,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Kind] = &[
        Kind::Solution,
        Kind::Gotcha,
        Kind::Pattern,
        Kind::Decision,
        Kind::Preference,
        Kind::Failure,
        Kind::Insight,
        Kind::Correction,
        Kind::Event,
        Kind::Operational,
        Kind::Belief,
        Kind::Affect,
        Kind::Learn,
    ];

    /// The tag as it is written between brackets.
    pub fn tag(self) -> &'static str {
        match self {
            Kind::Solution => "SOLUTION",
            Kind::Gotcha => "GOTCHA",
            Kind::Pattern => "PATTERN",
            Kind::Decision => "DECISION",
            Kind::Preference => "PREFERENCE",
            Kind::Failure => "FAILURE",
            Kind::Insight => "INSIGHT",
            Kind::Correction => "CORRECTION",
            Kind::Event => "EVENT",
            Kind::Operational => "OPERATIONAL",
            Kind::Belief => "BELIEF",
            Kind::Affect => "AFFECT",
            Kind::Learn => "LEARN",
        }
    }

    /// The kind with this tag. Case matters.
    pub(crate) fn from_tag(tag: &str) -> Option<Kind> {
        Kind::ALL.iter().copied().find(|kind| kind.tag() == tag)
    }

    /// The form that records of this kind take.
    pub fn tier(self) -> Tier {
        match self {
            Kind::Decision | Kind::Preference | Kind::Failure => Tier::Two,
            _ => Tier::One,
        }
    }
}

/// The two forms of a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tier {
    /// A chain, `subject→action→result`, which may carry a hint.
    One,
    /// A choice, `choice>alternative|reason`, which may not.
    Two,
}

/// The version of the notation that a text is written in. Later versions compare greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Version {
    /// v0.1: prose, or anything else that is not notation.
    V1,
    /// v0.2: notation without affect.
    V2,
    /// v0.3: with affect, without granularity.
    V3,
    /// v0.4: with granularity.
    V4,
}

impl Version {
    /// `v0.1` to `v0.4`.
    pub fn as_str(self) -> &'static str {
        match self {
            Version::V1 => "v0.1",
            Version::V2 => "v0.2",
            Version::V3 => "v0.3",
            Version::V4 => "v0.4",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.tag())
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.tag())
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
