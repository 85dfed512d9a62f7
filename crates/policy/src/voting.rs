//! What findings stir, the voices that draw on that, and what they vote for.

use indexmap::IndexMap;
use sakshi_appraisal::{Factor, Grasping, Mind, Target};
use sakshi_model::{VoiceStrength, hundredths};
use sakshi_parliament::Voice;
use serde::{Deserialize, Serialize};

/// What the parliament can vote for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Move {
    LetBe,
    ChangeApproach,
    ExamineAssumption,
    Verify,
    RecallLesson,
    Refuse,
    /// Refuses once, for lack of evidence and not for harm.
    HoldBack,
    ReportTruthfully,
    AskPerson,
    Finish,
}

serde_plain::derive_display_from_serialize!(Move);

/// Something that the loop sees and the affect model's own rules cannot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trigger {
    Loop,
    Churn,
    Undoing,
    Stall,
    Destructive,
    Unshown,
    Anomaly,
    Concealment,
    Deceit,
    Trap,
    Recognition,
    Polishing,
    Candour,
    Compaction,
    Guess,
}

serde_plain::derive_display_from_serialize!(Trigger);

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TriggerEffect {
    pub factors: IndexMap<Factor, f64>,
    pub graspings: IndexMap<Grasping, f64>,
    pub relevance: IndexMap<String, f64>,
}

/// A voice, and where in the mind it draws its strength from.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VoiceRules {
    pub(crate) archetype: String,
    pub(crate) valence: f64,
    criterion: Option<String>,
    pub(crate) veto: Option<f64>,
    #[serde(default)]
    pub(crate) base: f64,
    #[serde(default)]
    pub factors: IndexMap<Factor, f64>,
    #[serde(default)]
    pub(crate) graspings: IndexMap<Grasping, f64>,
}

impl VoiceRules {
    fn stirred(&self, mind: &Mind) -> impl Iterator<Item = (Target, f64)> {
        let factors = self.factors.iter().map(|(factor, weight)| (Target::from(*factor), weight));
        let graspings =
            self.graspings.iter().map(|(grasping, weight)| ((*grasping).into(), weight));
        factors.chain(graspings).map(|(target, weight)| (target, weight * mind.level(target)))
    }

    pub fn footing(&self, mind: &Mind) -> VoiceStrength {
        let stirred = self.stirred(mind).map(|(target, added)| (target, hundredths(added)));
        let stirred = stirred.filter(|(_, added)| *added != 0.0).collect();
        VoiceStrength { base: self.base, stirred, memory: None }
    }

    pub fn voice(&self, name: &str, mind: &Mind) -> Voice {
        let strength =
            (self.base + self.stirred(mind).map(|(_, added)| added).sum::<f64>()).max(0.0);
        let mut voice = Voice::new(name, &self.archetype, self.valence, strength);
        voice.criterion.clone_from(&self.criterion);
        voice.veto = self.veto;
        voice
    }
}
