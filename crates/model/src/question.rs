//! Questions for a person, and what their answers mean.
//!
//! When the parliament votes to ask, the loop takes the question through decisions 1 to 6 of the
//! budget and hands it to a [`QuestionStore`], which makes decision 7, keeps it, and brings back the answer.

pub mod key;
mod permission;

use std::fmt::Debug;

use jiff::Timestamp;
use sakshi_budget::Ask;
use sakshi_parliament::Decision;
use serde::{Deserialize, Serialize};

pub use key::is_same_harm;
pub use permission::Permission;

/// What a question is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum QuestionKind {
    /// Whether a command may run. Its options are those of [`Permission`].
    Permission,
    /// How a run that is stuck should go on.
    Stuck,
    /// Anything that an agent or a script asks of its own accord.
    Own,
}

/// A question that has passed decisions 1 to 6. Its texts are redacted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// The same for the same question, whoever in the project asks it.
    pub key: String,
    /// What would settle it without an answer; see [`QuestionStore::settle`].
    pub topic: String,
    pub matter: QuestionKind,
    /// The question, its context, its options and its stakes. Its id is the name to give it in the
    /// inbox, unless that is taken.
    pub ask: Ask<'static>,
    /// For a permission: exactly what would run, as [`sakshi_shell::parts`] spells it.
    pub command: Option<String>,
    /// For a permission: where it would run, from the project's top. Empty for the top itself.
    pub folder: String,
    /// The vote that led to it.
    pub debate: Option<Decision>,
    pub at: Timestamp,
}

impl Question {
    /// A question with no debate behind it, which only an answer settles.
    pub fn new(key: String, matter: QuestionKind, ask: Ask<'static>, at: Timestamp) -> Self {
        let (topic, folder) = (key.clone(), String::new());
        Self { key, topic, matter, ask, command: None, folder, debate: None, at }
    }
}

/// Where a question stands once it is filed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FiledQuestion {
    /// Its name in the inbox.
    pub id: String,
    /// Whether the person is interrupted for it. If not, it waits for the digest.
    pub is_admitted: bool,
    /// False if it joined one that was there.
    pub is_new: bool,
}

/// A person's answer, on its way to an agent.
#[derive(Debug, Clone, PartialEq)]
pub struct AnswerDelivery {
    /// The question's name in the inbox.
    pub id: String,
    pub question: String,
    /// The option that they chose, or their own words.
    pub text: String,
    /// For a permission: whether they allow it.
    pub allows: Option<bool>,
}

/// What a person has said about one command.
#[derive(Debug, Clone, PartialEq)]
pub enum Permit {
    /// Nothing.
    Unasked,
    /// Nothing here, but the same harm is refused or in question in another worktree or on another
    /// branch. So it is theirs to decide here too.
    Elsewhere,
    /// They have been asked, under this key, and have not answered.
    Pending(String),
    /// They have allowed it, once or always.
    Allowed,
    /// They have refused it, in these words.
    Refused(String),
}

/// How a question came to need no answer in the inbox.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Settlement {
    /// The person told the agent to go ahead. That allows a command once.
    GoAhead,
    /// The person told the agent not to. That refuses a command for a day.
    Declined,
    /// The person spoke to the agent about it.
    Overtaken,
    /// The trouble has gone: the check passes.
    Recovered,
}

/// The questions of one project, as one run sees them.
pub trait QuestionStore: Debug {
    /// Puts a question to decision 7 and keeps it, or adds this run to those that wait for the same.
    fn file(&mut self, question: &Question) -> FiledQuestion;
    /// The command that the person has said never to run, if this line has it.
    fn ban(&self, line: &str) -> Option<String>;
    /// What stands for the permission with this key. An approval is for that key alone; a refusal or an
    /// open question also stands for the [same harm](is_same_harm) in the same worktree and branch.
    fn permit(&self, key: &str) -> Permit;
    /// The command has run well, which uses up an answer that allowed it once.
    fn spend(&mut self, key: &str);
    /// Withdraws the unanswered questions on a topic. It is called for most results.
    fn settle(&mut self, topic: &str, how: Settlement);
    /// The oldest answer that this run has not had. A run that `is_starting` also gets those
    /// that no run has had.
    fn take_answer(&mut self, is_starting: bool) -> Option<AnswerDelivery>;
}
