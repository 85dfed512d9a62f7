//! An event as it reaches a mind.

use serde::{Deserialize, Serialize};

use crate::vocabulary::{ids, terms};

terms! {
    /// The way a contact comes in. It decides the feeling and most of the factors.
    Gate, "gate" {
        Eye "eye" "cakṣur-vijñāna" "眼识" "reading" "looking at files, results and output";
        Ear "ear" "śrotra-vijñāna" "耳识" "message" "being told something by another";
        Nose "nose" "ghrāṇa-vijñāna" "鼻识" "hunch" "noticing what nobody pointed out";
        Tongue "tongue" "jihvā-vijñāna" "舌识" "check" "testing one's own work";
        Body "body" "kāya-vijñāna" "身识" "action" "changing or running something";
    }
}

ids! {
    /// How a contact went.
    Outcome, "outcome" {
        Favorable "favorable" "it went well";
        Adverse "adverse" "it went badly";
        Neutral "neutral" "it went neither way";
    }
}

terms! {
    /// How well founded a contact's reading of events is.
    Nature, "nature" {
        Parikalpita "parikalpita" "parikalpita-svabhāva" "遍计所执性" "assumed" "taken for granted";
        Paratantra "paratantra" "paratantra-svabhāva" "依他起性" "inferred" "drawn from evidence";
        Parinispanna "parinispanna" "pariniṣpanna-svabhāva" "圆成实性" "verified" "seen directly";
    }
}

impl Outcome {
    /// +1, −1 or 0.
    pub(crate) fn sign(self) -> f64 {
        match self {
            Self::Favorable => 1.0,
            Self::Adverse => -1.0,
            Self::Neutral => 0.0,
        }
    }
}

/// One event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a contact: an object with `at_ms`, `gate`, `outcome` and more")]
#[non_exhaustive]
pub struct Contact {
    /// When it happened, in milliseconds on any one clock.
    pub at_ms: i64,
    /// The way it came in.
    pub gate: Gate,
    /// How it went.
    pub outcome: Outcome,
    /// How much it matters. It is limited to [0, 1]; NaN and infinities count as 0.
    pub intensity: f64,
    /// The key of its seed, by custom `kind:subject`. The kind `self` marks the mind's own output.
    pub situation: String,
    /// How well founded it is, if that was declared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nature: Option<Nature>,
    /// Becomes the seed's lesson, and moves no number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// How many contacts in a row have had this outcome, this one included, by the caller's count.
    /// The streak rules use it in place of the mind's own count, which is then left as it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub streak: Option<u32>,
}

impl Contact {
    /// A contact with no nature, note or streak.
    pub fn new(
        at_ms: i64,
        gate: Gate,
        outcome: Outcome,
        intensity: f64,
        situation: impl Into<String>,
    ) -> Self {
        let situation = situation.into();
        Self { at_ms, gate, outcome, intensity, situation, nature: None, note: None, streak: None }
    }

    /// Declares how well founded it is.
    #[must_use]
    pub fn with_nature(self, nature: Nature) -> Self {
        Self { nature: Some(nature), ..self }
    }

    /// Leaves a lesson in the seed.
    #[must_use]
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// Gives the caller's own count of the streak. 0 keeps the contact out of streaks altogether.
    #[must_use]
    pub fn with_streak(self, streak: u32) -> Self {
        Self { streak: Some(streak), ..self }
    }
}
