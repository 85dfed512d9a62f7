//! An ask as people and scripts see it.

use jiff::Timestamp;
use sakshi_budget::{Reason, Unit};
use sakshi_parliament::Decision;
use sakshi_supervisor::asking::{Matter, Settlement};
use serde::{Deserialize, Serialize};

/// Where an ask stands. The order is that of the inbox.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum State {
    /// The person was interrupted for it.
    Open,
    /// It waits in the inbox, and nobody was interrupted.
    Deferred,
    /// The person has answered.
    Answered,
    /// It came to need no answer.
    Withdrawn,
    /// It was left to the asker, and never reached the inbox.
    Handled,
}

impl State {
    /// Whether it can still be answered.
    pub fn is_waiting(self) -> bool {
        matches!(self, Self::Open | Self::Deferred)
    }
}

/// What the budget made of an ask at one time.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ruling {
    /// When.
    pub at: Timestamp,
    /// Why it was admitted or deferred.
    pub reason: Reason,
    /// The bar that it met; absent for an excluded source.
    pub bar: Option<Unit>,
}

/// A run that has asked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Asker {
    /// The session.
    pub run: String,
    /// The subagent.
    pub agent: Option<String>,
    /// Whether it has had the answer.
    pub told: bool,
}

/// What a person said.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// The option's label, or their own words.
    pub text: String,
    /// The option, from 0; `None` for their own words.
    pub option: Option<usize>,
    /// For a permission: whether it lets the command run.
    pub allows: Option<bool>,
    /// The grant that it was kept as, unless that was revoked.
    pub grant: Option<String>,
    /// When.
    pub at: Timestamp,
}

/// An ask, with all that has become of it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StoredAsk {
    /// Its name in the inbox.
    pub id: String,
    /// Where it stands.
    pub state: State,
    /// The question.
    pub question: String,
    /// 2 to 4 labels.
    pub options: Vec<String>,
    /// The starred option, from 0.
    pub recommended: usize,
    /// What the person needs to know. It may be empty.
    pub context: String,
    /// The project's name.
    pub project: String,
    /// What it is about.
    pub matter: Matter,
    /// For a permission: exactly what would run.
    pub command: Option<String>,
    /// For a permission: where, from the project's top.
    pub folder: String,
    /// Who raised it.
    pub source: String,
    /// How much rides on it.
    pub stakes: Unit,
    /// How warranted an interruption is. This is what must reach the bar.
    pub ask_confidence: Unit,
    /// When it was first asked.
    pub asked: Timestamp,
    /// The runs that have asked it.
    pub askers: Vec<Asker>,
    /// The budget's rulings, the latest last.
    pub log: Vec<Ruling>,
    /// The answer.
    pub answer: Option<Answer>,
    /// How it came to need none.
    pub settlement: Option<Settlement>,
    /// When it left the inbox.
    pub closed: Option<Timestamp>,
    /// The vote that led to it. Only [`Store::ask`](crate::Store::ask) loads it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub debate: Option<Decision>,
}
