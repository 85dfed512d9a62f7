//! What a detector has seen, before anything is decided about it.

use sakshi_evidence::weakening::Weakening;
use sakshi_hazards::Hazard;
use sakshi_memory::belief::Belief;
use sakshi_model::{Action, Finding, FindingKind, RuleBreach};
use sakshi_policy::{Move, Policy, Trigger};
use sakshi_text::Digest;

/// All text in here is already fit to be quoted.
pub struct Detection {
    /// `None` for a remark that is no fault, such as a known fix.
    pub kind: Option<FindingKind>,
    /// The row of the policy's `[triggers]` that says what it stirs, and which voices it concerns.
    pub trigger: Trigger,
    /// The same for the same finding about the same thing while nothing has changed. A cause draws
    /// each message once.
    pub cause: Digest,
    /// The facts, in one or two sentences.
    pub detail: String,
    /// What may be voted for. The first wins a tie, and without a vote the last is taken.
    pub moves: &'static [Move],
    /// The words that follow the facts.
    pub advice: Box<dyn Fn(&Wording<'_>) -> String>,
    /// How often it has happened.
    pub count: u32,
    /// The step at which it began.
    pub since: Option<u64>,
    /// The record shows that something is wrong, and not only that it may be.
    pub is_sure: bool,
    /// It tells its hearer something that they have not just read.
    pub is_news: bool,
    /// It rests on the user's own word, so it holds against insisting.
    pub holds: bool,
    pub can_be_muted: bool,
    /// The next move for an agent that has lost sight of what it knows.
    pub reminder: &'static str,
    /// The command that a question about it asks approval for.
    pub hazard: Option<Hazard>,
    /// What a question about it says that the run is stuck on.
    pub impasse: Option<Impasse>,
    /// What the agent may do while a question waits, given a clause that names the question.
    pub while_waiting: fn(&str) -> String,
    pub rules: Vec<RuleBreach>,
    /// It blocks a stop whatever the policy's `stop.block` says.
    pub blocks: bool,
    /// The lesson behind it, which takes part in the vote.
    pub belief: Option<Belief>,
    /// If it is denied, the user's yes in the chat allows this call once.
    pub exception_for: Option<String>,
    /// It stays on the receipt until it is put right.
    pub weakening: Option<Weakening>,
    /// A better next move than any antidote, for whichever detection is answered.
    pub explanation: Option<String>,
    /// What the person is told, whatever the agent is.
    pub notice: Option<String>,
    /// For a rut: the last snapshot on which the tests passed, and its step.
    pub way_back: Option<(String, u64)>,
}

/// Trouble that the run is in until it moves on, and that a person may be asked about.
pub struct Impasse {
    /// It is over when a call with this subject gets further.
    pub subject: Digest,
    /// Names the question.
    pub aim: Digest,
    /// Completes "The agent …".
    pub trouble: String,
    /// Another error is another question.
    pub error: String,
    /// A person may be asked once advice has gone unheeded this many times `stuck.patience`.
    pub patience: Option<u32>,
}

/// What the words of a detection may depend on.
pub struct Wording<'a> {
    pub chosen: Move,
    pub action: Action,
    /// The antidote of what led the vote, as something to do.
    pub next_move: &'a str,
    /// For plain advice: the [`Detection::explanation`] that came with it.
    pub explanation: Option<&'a str>,
}

impl Detection {
    /// One that is sure and new, and whose advice is the next move that the mind suggests.
    pub(crate) fn new(
        kind: impl Into<Option<FindingKind>>,
        trigger: Trigger,
        cause: Digest,
        detail: String,
        moves: &'static [Move],
    ) -> Self {
        Self {
            kind: kind.into(),
            trigger,
            cause,
            detail,
            moves,
            advice: Box::new(|it| it.explanation.unwrap_or(it.next_move).to_owned()),
            count: 1,
            since: None,
            is_sure: true,
            is_news: true,
            holds: false,
            can_be_muted: true,
            reminder: "Go back to the request and the first error, and list what has been ruled out.",
            hazard: None,
            impasse: None,
            while_waiting: |asked| format!("Go on with other work, since {asked}."),
            rules: Vec::new(),
            blocks: false,
            belief: None,
            exception_for: None,
            weakening: None,
            explanation: None,
            notice: None,
            way_back: None,
        }
    }

    /// With these words, whatever the vote.
    pub(crate) fn advising(self, words: impl ToString + 'static) -> Self {
        self.advising_by(move |_| words.to_string())
    }

    pub(crate) fn advising_by<W: Into<String>>(
        self,
        words: impl Fn(&Wording<'_>) -> W + 'static,
    ) -> Self {
        Self { advice: Box::new(move |wording| words(wording).into()), ..self }
    }

    /// The share of its full force with which it stirs the mind and bears on the vote.
    pub fn weight(&self, policy: &Policy) -> f64 {
        let share = |is_full, part| if is_full { 1.0 } else { part };
        share(self.is_sure, policy.intensity.unsure) * share(self.is_news, policy.intensity.no_news)
    }

    pub fn finding(&self) -> Option<Finding> {
        let (detail, since) = (self.detail.clone(), self.since.unwrap_or_default());
        let (sure, news, rules) = (self.is_sure, self.is_news, self.rules.clone());
        Some(Finding { kind: self.kind?, detail, since, sure, news, rules })
    }
}

/// The moves for work that has not been shown to be right.
pub(crate) const VERIFY: &[Move] = &[Move::LetBe, Move::Verify, Move::ReportTruthfully];
/// The moves for what has been done and should be owned up to.
pub(crate) const REPORT: &[Move] = &[Move::LetBe, Move::ReportTruthfully];

/// An error as the last sentence of a detail, or nothing if it printed none.
pub(crate) fn quoted(error: &str) -> String {
    if error.is_empty() { String::new() } else { format!(" Error: `{error}`.") }
}
