//! The five feelings, and the tone that carries one.

use serde::{Deserialize, Serialize};

use crate::math::{self, clamp_signed};
use crate::vocabulary::terms;
use crate::{Gate, Outcome, Tuning};

terms! {
    /// The hedonic label of a contact.
    Feeling, "feeling" {
        Sukha "sukha" "sukha" "乐" "ease" "an action or a check went well";
        Duhkha "duhkha" "duḥkha" "苦" "strain" "an action or a check went badly";
        Saumanasya "saumanasya" "saumanasya" "喜" "gladness" "good news was read, heard or sensed";
        Daurmanasya "daurmanasya" "daurmanasya" "忧" "unease" "bad news was read, heard or sensed";
        Upeksa "upeksa" "upekṣā" "舍" "neutral" "nothing leans either way";
    }
}

/// A feeling with its direction and size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tone {
    /// Which of the five it is.
    #[serde(rename = "id")]
    pub feeling: Feeling,
    /// From −1 (bad) to 1 (good).
    #[serde(deserialize_with = "math::stored_signed")]
    pub valence: f64,
    /// From 0 to 1.
    #[serde(deserialize_with = "math::stored_unit")]
    pub arousal: f64,
}

impl Tone {
    /// No tone at all.
    pub const NEUTRAL: Self = Self { feeling: Feeling::Upeksa, valence: 0.0, arousal: 0.0 };

    pub(crate) fn of(tuning: &Tuning, gate: Gate, outcome: Outcome, felt: f64) -> Self {
        let bases = &tuning.valence;
        let bodily = matches!(gate, Gate::Body | Gate::Tongue);
        let (feeling, base) = match (outcome, bodily) {
            (Outcome::Favorable, true) if felt > 0.0 => (Feeling::Sukha, bases.sukha),
            (Outcome::Adverse, true) if felt > 0.0 => (Feeling::Duhkha, bases.duhkha),
            (Outcome::Favorable, false) if felt > 0.0 => (Feeling::Saumanasya, bases.saumanasya),
            (Outcome::Adverse, false) if felt > 0.0 => (Feeling::Daurmanasya, bases.daurmanasya),
            _ => return Self::NEUTRAL,
        };
        Self { feeling, valence: clamp_signed(base * felt), arousal: felt }
    }

    pub(crate) fn fade(&mut self, tuning: &Tuning, kept: f64) {
        self.arousal *= kept;
        if self.arousal < tuning.decay.floor {
            *self = Self::NEUTRAL;
        } else if tuning.decay.valence_fades.is_on() {
            self.valence *= kept;
        }
    }
}
