//! An ask as people and scripts see it.

use jiff::Timestamp;
use sakshi_budget::{Reason, Unit};
use sakshi_model::event::Checkout;
use sakshi_model::question::{QuestionKind, Settlement};
use sakshi_parliament::Decision;
use serde::{Deserialize, Serialize};

/// Where an ask stands. The order is that of the inbox.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AskState {
    /// The person was interrupted for it.
    Open,
    /// It waits in the inbox, and nobody was interrupted.
    Deferred,
    Answered,
    /// It came to need no answer.
    Withdrawn,
    /// It was left to the asker, and never reached the inbox.
    Handled,
}

impl AskState {
    /// Whether it can still be answered.
    pub fn is_waiting(self) -> bool {
        matches!(self, Self::Open | Self::Deferred)
    }
}

/// The budget's decision on an ask at one time.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    pub at: Timestamp,
    /// Why it was admitted or deferred.
    pub reason: Reason,
    /// The bar that it met; absent for an excluded source.
    pub bar: Option<Unit>,
}

impl Ruling {
    /// Whether it interrupts the person.
    pub fn admits(&self) -> bool {
        self.reason.admits()
    }
}

/// A run that has asked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AskingRun {
    pub run: String,
    pub agent: Option<String>,
    /// Whether it has had the answer.
    pub told: bool,
}

/// What a person said.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredAnswer {
    /// The option's label, or their own words.
    pub text: String,
    /// The option, from 0; `None` for their own words.
    pub option: Option<usize>,
    /// For a permission: whether it lets the command run.
    pub allows: Option<bool>,
    /// The grant that it was kept as, unless that was revoked.
    pub grant: Option<String>,
    /// In a team: who gave it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// It came from the team's database. Such a yes lifts sakshi's own hold once, and never answers
    /// a host's permission prompt.
    #[serde(rename = "teammates", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_teammates: bool,
    pub at: Timestamp,
}

/// How an ask stands in a team.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TeamStatus {
    /// The project's name in the team.
    pub project: String,
    /// The member that asks, if it is another machine's ask.
    pub asker: Option<String>,
    /// That member's run.
    pub run: Option<String>,
    /// The id that teammates know it by, if it has joined the same question of theirs.
    pub id: Option<String>,
    /// It waits to be put to the team's budget.
    #[serde(rename = "queued")]
    pub is_queued: bool,
    /// Its latest ruling is that of this machine's fallback budget.
    #[serde(rename = "fallback")]
    pub is_fallback: bool,
}

/// What a yes would make the user's own. It never changes once it is filed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    /// The text of the memory that would hold.
    pub text: String,
    /// That memory's id. An agent's rule has none until the user agrees.
    pub memory: Option<String>,
    /// Whether an agent has proposed it.
    #[serde(rename = "agents")]
    pub is_agents: bool,
}

impl Proposal {
    /// The place of the option that agrees.
    pub const YES: usize = 0;

    /// The topic of the asks about a memory.
    pub fn topic_of(memory: &str) -> String {
        format!("rule:{memory}")
    }
}

/// An ask, with all that has become of it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StoredAsk {
    pub id: String,
    pub state: AskState,
    pub question: String,
    /// 2 to 4 labels.
    pub options: Vec<String>,
    /// The starred option, from 0.
    pub recommended: usize,
    /// What the person needs to know. It may be empty.
    pub context: String,
    pub project: String,
    pub matter: QuestionKind,
    /// For a permission: exactly what would run.
    pub command: Option<String>,
    /// For a permission: where, from the project's top.
    pub folder: String,
    /// The worktrees and branches that an answer covers.
    pub checkouts: Vec<Checkout>,
    /// Who raised it.
    pub source: String,
    pub stakes: Unit,
    /// How warranted an interruption is. This is what must reach the bar.
    pub ask_confidence: Unit,
    /// When it was first asked.
    pub asked: Timestamp,
    pub askers: Vec<AskingRun>,
    /// The budget's rulings, the latest last.
    pub log: Vec<Ruling>,
    pub answer: Option<StoredAnswer>,
    /// How it came to need none.
    pub settlement: Option<Settlement>,
    /// When it left the inbox.
    pub closed: Option<Timestamp>,
    /// How it stands in the team, if its project is shared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<TeamStatus>,
    /// Set if it asks whether a rule is to hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Proposal>,
    /// The vote that led to it. It is loaded only for an ask that is looked up by its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub debate: Option<Decision>,
}

impl StoredAsk {
    /// The member that asks, if it is another machine's ask.
    pub fn teammate(&self) -> Option<&str> {
        self.team.as_ref()?.asker.as_deref()
    }

    /// What its asker may safely do now.
    pub fn guidance(&self) -> &'static str {
        match (self.answer.as_ref().map(|answer| answer.allows), self.state) {
            (None, _) if self.rule.is_some() => {
                "It waits in `sakshi inbox`, and does nothing until the user agrees there. Go on with your work."
            }
            (Some(Some(true)), _) => "The user allows the command.",
            (Some(Some(false)), _) => {
                "The user refuses the command. Do not reach the same end in another way."
            }
            (Some(None), _) => "Follow the user's answer.",
            (None, AskState::Handled) => {
                "Nobody was asked. Decide it yourself, and say in your report what you chose."
            }
            (None, AskState::Withdrawn) => "It was settled without an answer here.",
            (None, _) => {
                "Silence is not consent. Until the answer comes, do only work that does not depend on it, or stop and say what you are waiting for."
            }
        }
    }
}
