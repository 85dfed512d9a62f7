//! What is put to the vote.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};

/// A goal, the actions that could serve it and the voices that weigh them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a debate: an object with `voices` and `actions`")]
#[non_exhaustive]
pub struct Debate {
    /// What the actions are for. It is reported, and moves no score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<String>,
    /// Who takes part.
    pub voices: Vec<Voice>,
    /// How much each archetype bears on the situation, from 0 to 1. One not listed counts as 1.
    #[serde(default, deserialize_with = "null_as_default")]
    pub relevance: IndexMap<String, f64>,
    /// The candidates. Among equal scores the earliest wins.
    pub actions: Vec<Action>,
    /// A head start for the action already under way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commitment: Option<Commitment>,
}

impl Debate {
    /// A debate with no voices and no actions yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the goal.
    #[must_use]
    pub fn with_goal(mut self, goal: impl Into<String>) -> Self {
        self.goal = Some(goal.into());
        self
    }

    /// Seats a voice.
    #[must_use]
    pub fn with_voice(mut self, voice: Voice) -> Self {
        self.voices.push(voice);
        self
    }

    /// Says how much an archetype bears on the situation, from 0 to 1.
    #[must_use]
    pub fn with_relevance(mut self, archetype: impl Into<String>, relevance: f64) -> Self {
        self.relevance.insert(archetype.into(), relevance);
        self
    }

    /// Adds a candidate after those already there.
    #[must_use]
    pub fn with_action(mut self, action: Action) -> Self {
        self.actions.push(action);
        self
    }

    /// Adds `bonus` to the score of the action under way, so that a near tie causes no dithering.
    #[must_use]
    pub fn with_commitment(mut self, action: impl Into<String>, bonus: f64) -> Self {
        self.commitment = Some(Commitment { action: action.into(), bonus });
        self
    }
}

/// One part of a psyche, with its own bias.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a voice: an object with `name`, `archetype`, `valence` and `strength`")]
#[non_exhaustive]
pub struct Voice {
    /// What it is called; unique in a debate.
    pub name: String,
    /// Whether it is a component or a belief. Both argue by the same formula.
    #[serde(default, deserialize_with = "null_as_default")]
    pub kind: VoiceKind,
    /// The theme it responds to, such as `justice`.
    pub archetype: String,
    /// From −1 (it shuns the archetype) to 1 (it seeks it).
    pub valence: f64,
    /// How much its opinion counts; 0 or more.
    pub strength: f64,
    /// What it judges actions by, such as "Risk to safety".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub criterion: Option<String>,
    /// An argument of this size or more against an action rules that action out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub veto: Option<f64>,
}

impl Voice {
    /// A psychic component: a drive, a fear, a faculty.
    pub fn new(
        name: impl Into<String>,
        archetype: impl Into<String>,
        valence: f64,
        strength: f64,
    ) -> Self {
        let (name, archetype, kind) = (name.into(), archetype.into(), VoiceKind::Component);
        Self { name, kind, archetype, valence, strength, criterion: None, veto: None }
    }

    /// A belief: something the agent has learned or been told.
    pub fn belief(
        name: impl Into<String>,
        archetype: impl Into<String>,
        valence: f64,
        strength: f64,
    ) -> Self {
        Self { kind: VoiceKind::Belief, ..Self::new(name, archetype, valence, strength) }
    }

    /// Names what it judges actions by.
    #[must_use]
    pub fn with_criterion(mut self, criterion: impl Into<String>) -> Self {
        self.criterion = Some(criterion.into());
        self
    }

    /// Lets it rule out any action that it argues against by `threshold` or more.
    #[must_use]
    pub fn with_veto(mut self, threshold: f64) -> Self {
        self.veto = Some(threshold);
        self
    }
}

/// Where a voice comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum VoiceKind {
    /// A standing part of the psyche.
    #[default]
    Component,
    /// Something held to be true.
    Belief,
}

/// A candidate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "an action: an object with `name` and `affinity`")]
#[non_exhaustive]
pub struct Action {
    /// What it is called; unique in a debate.
    pub name: String,
    /// How far it embodies (1) or offends (−1) each archetype. One not listed counts as 0.
    #[serde(default, deserialize_with = "null_as_default")]
    pub affinity: IndexMap<String, f64>,
}

impl Action {
    /// An action that no voice has an opinion on yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), affinity: IndexMap::new() }
    }

    /// Says how far it embodies (1) or offends (−1) an archetype.
    #[must_use]
    pub fn with_affinity(mut self, archetype: impl Into<String>, affinity: f64) -> Self {
        self.affinity.insert(archetype.into(), affinity);
        self
    }
}

/// The action under way and what staying with it is worth. It gives no shelter from a veto.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a commitment: an object with `action` and `bonus`")]
#[non_exhaustive]
pub struct Commitment {
    /// The name of one of the debate's actions.
    pub action: String,
    /// Added to that action's score; 0 or more.
    pub bonus: f64,
}

/// Many JSON writers spell "not given" as `null`.
fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// What two spellings of one archetype have in common: case, spaces, `_` and `-` make no difference.
pub fn archetype_key(name: &str) -> String {
    let counts = |c: &char| !(c.is_whitespace() || matches!(c, '_' | '-'));
    name.chars().filter(counts).flat_map(char::to_lowercase).collect()
}
