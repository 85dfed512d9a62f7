//! The supervisor's settings: their tables, defaults and ranges, and how files are layered.

mod budget;
mod faculty;
mod layers;
mod lazy_table;
mod notify;
mod protected;
mod range;
mod rules;
mod salvage;
mod tables;
mod team;
mod validation;
mod voting;

use indexmap::IndexMap;
use sakshi_appraisal::Tuning;
use serde::{Deserialize, Serialize};

use lazy_table::LazyTable;
use range::{Fault, within};

pub use budget::{Asker, BudgetRules, TeamTerms};
pub use faculty::Faculty;
pub use layers::{Layers, PolicyError, Setting, SettingSource, SkippedParts, Trust};
pub use notify::{NotificationKind, NotifyRules, SECRET_KEYS, Secret, Transport};
pub use protected::{Protected, ProtectedHost, RulePlaces};
pub use rules::ALWAYS_ASK;
pub use tables::{
    Awareness, BeliefRules, Ceilings, CheckRules, ChurnRules, Clock, InquiryRules, Intensity,
    LoopRules, MemoryRules, Retention, SnapshotRules, StallRules, StopRules, StuckRules, Theme,
};
pub use team::TeamRules;
pub use voting::{Move, Trigger, TriggerEffect, VoiceRules};

/// The default policy as it is written, with its comments.
pub const DEFAULT_TOML: &str = include_str!("default.toml");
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

serde_plain::derive_display_from_serialize!(Mode);

/// A complete, valid policy. [`Layers`] makes one from files.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    pub mode: Mode,
    pub awareness: Awareness,
    store: Retention,
    pub snapshots: SnapshotRules,
    #[serde(rename = "loop")]
    pub repeats: LoopRules,
    pub churn: ChurnRules,
    pub stall: StallRules,
    pub stuck: StuckRules,
    pub stop: StopRules,
    pub checks: CheckRules,
    budget: BudgetRules,
    notify: NotifyRules,
    #[serde(default)]
    team: TeamRules,
    pub ceilings: Ceilings,
    pub memory: MemoryRules,
    #[serde(default)]
    pub beliefs: LazyTable<BeliefRules>,
    pub inquiry: InquiryRules,
    pub clock: Clock,
    pub intensity: Intensity,
    #[serde(default)]
    pub triggers: LazyTable<IndexMap<Trigger, TriggerEffect>>,
    #[serde(default)]
    pub voices: LazyTable<IndexMap<String, VoiceRules>>,
    #[serde(default)]
    pub moves: LazyTable<IndexMap<Move, IndexMap<String, f64>>>,
    #[serde(default = "Tuning::mended")]
    pub appraisal: Tuning,
    #[serde(skip)]
    pub protected: Protected,
    #[serde(skip)]
    lacking: Option<Faculty>,
    #[serde(skip)]
    written: rules::WrittenRules,
}

impl Default for Policy {
    fn default() -> Self {
        lazy_table::built_in(DEFAULT_JSON)
    }
}

impl Policy {
    /// The same policy for a replay that lacks one faculty. No policy file can ask for this.
    #[must_use]
    pub fn without(mut self, faculty: Faculty) -> Self {
        self.memory.learn &= faculty != Faculty::Memory;
        Self { lacking: Some(faculty), ..self }
    }

    pub fn has(&self, faculty: Faculty) -> bool {
        self.lacking != Some(faculty)
    }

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

    /// The same policy, keeping agents away from these files and commands.
    #[must_use]
    pub fn guarding(self, protected: Protected) -> Self {
        Self { protected, ..self }
    }

    /// The archetypes that its voices answer to, each once.
    pub fn archetypes(&self) -> Vec<&str> {
        let all = self.voices.values().map(|rules| rules.archetype.as_str());
        indexmap::IndexSet::<_>::from_iter(all).into_iter().collect()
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
