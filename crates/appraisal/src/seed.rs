//! What is remembered of one situation, and how a contact perfumes it.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::math::{self, clamp, clamp_signed};
use crate::{Contact, Factor, Gate, Impulse, Outcome, Tuning};

/// The most tags that a seed keeps.
const KEPT_TAGS: usize = 5;

/// The trace that one situation has left. Its numbers are as of `last_at_ms`.
///
/// Both profiles keep every field up to date, so a store outlives a change of profile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seed {
    /// How strong the trace is, from 0 to 1.
    #[serde(deserialize_with = "math::stored_unit")]
    pub potency: f64,
    /// How many contacts it has had.
    pub count: u32,
    /// The mean valence of those contacts.
    #[serde(deserialize_with = "math::stored_signed")]
    pub valence: f64,
    /// How many of those contacts were not neutral.
    pub trials: u32,
    /// The mean of their outcomes as +1 and −1, weighted towards the latest.
    #[serde(deserialize_with = "math::stored_signed")]
    pub forecast: f64,
    /// How well the forecast is supported, from 0 to 1. It fades as the potency does.
    #[serde(deserialize_with = "math::stored_unit")]
    pub evidence: f64,
    /// The gate of the latest contact.
    pub gate: Gate,
    tags: Tags,
    /// The latest note that a contact carried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lesson: Option<String>,
    /// The time of the first contact.
    pub first_at_ms: i64,
    /// The time of the latest contact.
    pub last_at_ms: i64,
}

/// A seed's three headline numbers just after a contact.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Imprint {
    /// See [`Seed::potency`].
    pub potency: f64,
    /// See [`Seed::count`].
    pub count: u32,
    /// See [`Seed::valence`].
    pub valence: f64,
}

impl Seed {
    /// Its potency at a later time.
    pub fn potency_at(&self, tuning: &Tuning, at_ms: i64) -> f64 {
        clamp(self.potency * self.kept_at(tuning, at_ms))
    }

    /// Up to five wholesome or afflictive factors that it has stirred, the latest contact's first.
    pub fn tags(&self) -> impl Iterator<Item = Factor> + '_ {
        self.tags.0.iter().copied().flatten()
    }

    /// A seed that predicts nothing, for a situation that is about to have its first contact.
    pub(crate) fn blank(contact: &Contact) -> Self {
        Self {
            potency: 0.0,
            count: 0,
            valence: 0.0,
            trials: 0,
            forecast: 0.0,
            evidence: 0.0,
            gate: contact.gate,
            tags: Tags::default(),
            lesson: None,
            first_at_ms: contact.at_ms,
            last_at_ms: contact.at_ms,
        }
    }

    pub(crate) fn kept_at(&self, tuning: &Tuning, at_ms: i64) -> f64 {
        math::kept(self.last_at_ms, at_ms, tuning.decay.seed_half_life_ms as f64)
    }

    /// Takes in a contact that had this `valence` and `impulse`, after fading to the share `kept`.
    pub(crate) fn perfume(
        &mut self,
        tuning: &Tuning,
        contact: &Contact,
        kept: f64,
        valence: f64,
        impulse: &Impulse,
    ) -> Imprint {
        let limits = &tuning.seeds;
        let gain = limits.gain + limits.gain_per_intensity * clamp(contact.intensity);
        self.potency = math::saturate(clamp(self.potency * kept), clamp(gain));
        self.count = self.count.saturating_add(1);
        let step = (valence - self.valence) / f64::from(self.count);
        self.valence = clamp_signed(self.valence + step);
        self.evidence = clamp(self.evidence * kept);
        if contact.outcome != Outcome::Neutral {
            self.revise_forecast(tuning, contact.outcome);
        }
        self.gate = contact.gate;
        self.tags = Tags::first_of(impulse.strongest().chain(self.tags()));
        if let Some(note) = &contact.note {
            self.lesson = Some(note.chars().take(limits.lesson_chars).collect());
        }
        self.last_at_ms = tuning.decay.clock(self.last_at_ms, contact.at_ms);
        Imprint { potency: self.potency, count: self.count, valence: self.valence }
    }

    /// A plain mean while the evidence is thin or stale, then a moving one.
    fn revise_forecast(&mut self, tuning: &Tuning, outcome: Outcome) {
        let full = f64::from(tuning.expectation.confident_after);
        let weight = (1.0 / (self.evidence * full + 1.0)).max(tuning.expectation.recency);
        self.forecast = clamp_signed(self.forecast + (outcome.sign() - self.forecast) * weight);
        self.evidence = clamp(self.evidence + 1.0 / full);
        self.trials = self.trials.saturating_add(1);
    }
}

/// A short list without repeats, held inline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tags([Option<Factor>; KEPT_TAGS]);

impl Tags {
    fn first_of(factors: impl IntoIterator<Item = Factor>) -> Self {
        // Every factor is written, and only a new one moves on; the spare place takes the rest.
        let (mut places, mut filled, mut seen) = ([None; KEPT_TAGS + 1], 0, 0_u64);
        factors.into_iter().for_each(|factor| {
            let bit = 1 << factor as u32;
            places[filled] = Some(factor);
            filled += usize::from((seen & bit == 0) & (filled < KEPT_TAGS));
            seen |= bit;
        });
        places[filled] = None;
        Self(std::array::from_fn(|place| places[place]))
    }
}

impl Serialize for Tags {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.iter().flatten().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tags {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::first_of)
    }
}
