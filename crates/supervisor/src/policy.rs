//! Everything about the supervisor's conduct that is data.

mod budget;
mod faculty;
mod layers;
mod notify;
mod part;
mod salvage;
mod team;
mod validation;

use std::fmt;

use indexmap::IndexMap;
use sakshi_appraisal::{Factor, Grasping, Mind, Target, Tuning};
use sakshi_parliament::Voice;
use serde::{Deserialize, Serialize};

use crate::awareness::Awareness;
use crate::verdict::{FindingKind, Footing, hundredths};
pub use budget::{Asker, BudgetRules, Terms};
pub use faculty::Faculty;
pub use layers::{Layers, Passed, Place, PolicyError, Setting, Trust};
pub use notify::{LetterKind, NotifyRules, SECRET_KEYS, Secret, Transport};
use part::Part;
pub use team::TeamRules;
use validation::{Fault, within};

/// The default policy as it is written, with its comments.
pub const DEFAULT_TOML: &str = include_str!("policy/default.toml");
/// Without the tables that are read on demand.
const DEFAULT_JSON: &str = include_str!(concat!(env!("OUT_DIR"), "/default-policy.json"));

/// How far the supervisor may go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// It never speaks.
    Watch,
    /// It only adds context.
    Advise,
    /// It may also hold a call back.
    Guide,
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What the parliament can vote for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Move {
    LetBe,
    ChangeApproach,
    ExamineAssumption,
    Verify,
    RecallLesson,
    Refuse,
    ReportTruthfully,
    AskPerson,
    Finish,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Something that the loop sees and the affect model's own rules cannot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Trigger {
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

impl fmt::Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A complete, valid policy. [`Layers`] makes one from files.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    pub(crate) mode: Mode,
    pub(crate) awareness: Awareness,
    store: Retention,
    #[serde(rename = "loop")]
    pub(crate) repeats: LoopRules,
    pub(crate) churn: ChurnRules,
    pub(crate) stall: crate::stall::Rules,
    pub(crate) stuck: StuckRules,
    pub(crate) stop: StopRules,
    pub(crate) checks: Checks,
    budget: BudgetRules,
    notify: NotifyRules,
    #[serde(default)]
    team: TeamRules,
    pub(crate) ceilings: crate::pace::Ceilings,
    pub(crate) memory: MemoryRules,
    #[serde(default)]
    pub(crate) beliefs: Part<crate::memory::belief::Rules>,
    pub(crate) inquiry: crate::inquiry::Rules,
    pub(crate) clock: Clock,
    pub(crate) intensity: Intensity,
    #[serde(default)]
    pub(crate) triggers: Part<IndexMap<Trigger, Stirring>>,
    #[serde(default)]
    pub(crate) voices: Part<IndexMap<String, Seat>>,
    #[serde(default)]
    pub(crate) moves: Part<IndexMap<Move, IndexMap<String, f64>>>,
    #[serde(default = "Tuning::mended")]
    pub(crate) appraisal: Tuning,
    #[serde(skip)]
    pub(crate) premises: crate::Premises,
    #[serde(skip)]
    lacking: Option<Faculty>,
}

/// How long a store keeps what it is given.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Retention {
    /// Days until an event and its verdict are deleted.
    pub event_days: u32,
    /// Days without an event until a run's summary is deleted.
    pub run_days: u32,
    /// How many events are kept, however young.
    pub most_events: u32,
    /// How many of the latest runs keep their summary once their events are gone.
    pub most_runs: u32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LoopRules {
    pub(crate) looks: u32,
    pub(crate) failures: u32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ChurnRules {
    pub(crate) failures: u32,
    pub(crate) undos: u32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StopRules {
    pub(crate) block: Vec<FindingKind>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StuckRules {
    pub(crate) patience: u32,
    pub(crate) calm_steps: u32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MemoryRules {
    pub(crate) learn: bool,
    pub(crate) brief: bool,
    pub(crate) recurrence: u32,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Checks {
    pub(crate) commands: Vec<String>,
    #[serde(default)]
    pub(crate) runners: IndexMap<String, sakshi_checks::Runner>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Clock {
    pub(crate) step_seconds: u32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Intensity {
    pub(crate) look: f64,
    pub(crate) act: f64,
    pub(crate) pass: f64,
    pub(crate) failure: f64,
    pub(crate) finding: f64,
    pub(crate) thanks: f64,
    pub(crate) correction: f64,
    pub(crate) unsure: f64,
    pub(crate) no_news: f64,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Stirring {
    pub(crate) factors: IndexMap<Factor, f64>,
    pub(crate) graspings: IndexMap<Grasping, f64>,
    pub(crate) relevance: IndexMap<String, f64>,
}

/// A voice, and where in the mind it draws its strength from.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Seat {
    archetype: String,
    valence: f64,
    criterion: Option<String>,
    veto: Option<f64>,
    #[serde(default)]
    base: f64,
    #[serde(default)]
    pub(crate) factors: IndexMap<Factor, f64>,
    #[serde(default)]
    graspings: IndexMap<Grasping, f64>,
}

impl Seat {
    fn stirred(&self, mind: &Mind) -> impl Iterator<Item = (Target, f64)> {
        let factors = self.factors.iter().map(|(factor, weight)| (Target::from(*factor), weight));
        let graspings =
            self.graspings.iter().map(|(grasping, weight)| ((*grasping).into(), weight));
        factors.chain(graspings).map(|(target, weight)| (target, weight * mind.level(target)))
    }

    pub(crate) fn footing(&self, mind: &Mind) -> Footing {
        let stirred = self.stirred(mind).map(|(target, added)| (target, hundredths(added)));
        let stirred = stirred.filter(|(_, added)| *added != 0.0).collect();
        Footing { base: self.base, stirred, memory: None }
    }

    pub(crate) fn voice(&self, name: &str, mind: &Mind) -> Voice {
        let strength =
            (self.base + self.stirred(mind).map(|(_, added)| added).sum::<f64>()).max(0.0);
        let mut voice = Voice::new(name, &self.archetype, self.valence, strength);
        voice.criterion.clone_from(&self.criterion);
        voice.veto = self.veto;
        voice
    }
}

impl Default for Policy {
    fn default() -> Self {
        part::built_in(DEFAULT_JSON)
    }
}

impl Policy {
    /// The mode in force.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The same policy, going no further than `mode`.
    #[must_use]
    pub fn limited_to(self, mode: Mode) -> Self {
        Self { mode: self.mode.min(mode), ..self }
    }

    /// The same policy, deleting nothing for its age or number.
    #[must_use]
    pub fn keeping_all(self) -> Self {
        let (days, most) = (1_000_000, u32::MAX);
        let store =
            Retention { event_days: days, run_days: days, most_events: most, most_runs: most };
        Self { store, ..self }
    }

    /// The same policy, keeping agents away from these files as well as from the usual ones.
    #[must_use]
    pub fn guarding(self, premises: crate::Premises) -> Self {
        Self { premises, ..self }
    }

    /// The archetypes that its voices answer to, each once.
    pub fn archetypes(&self) -> Vec<&str> {
        let all = self.voices.values().map(|seat| seat.archetype.as_str());
        indexmap::IndexSet::<_>::from_iter(all).into_iter().collect()
    }

    /// The archetype that a standing memory with this text has a say on, and the phrase that gives it.
    pub fn theme(&self, text: &str) -> Option<(&str, &str)> {
        self.beliefs.theme(text)
    }

    /// How long a store keeps things.
    pub fn retention(&self) -> Retention {
        self.store
    }

    /// When a person may be interrupted.
    pub fn budget(&self) -> &BudgetRules {
        &self.budget
    }

    /// How a person is reached.
    pub fn notify(&self) -> &NotifyRules {
        &self.notify
    }

    /// Where the team's database is.
    pub fn team(&self) -> &TeamRules {
        &self.team
    }

    /// Whether events need to carry their run's tokens.
    pub fn counts_tokens(&self) -> bool {
        self.ceilings.tokens > 0
    }

    /// The weights of the affect model.
    pub fn tuning(&self) -> &Tuning {
        &self.appraisal
    }

    /// Whether verdicts show the agent its state, and so draw on seeds of other situations.
    pub fn shows_state(&self) -> bool {
        self.awareness != Awareness::Silent && self.mode != Mode::Watch
    }
}
