//! What the supervisor makes of one event.

use std::fmt;

use sakshi_appraisal::{Factor, Mind, Nature, Target, Tone};
use sakshi_checks::Outcome;
use sakshi_parliament::Decision;
use serde::{Deserialize, Serialize};

use crate::event::Tool;
use crate::{Explanation, Finding, FindingKind, JudgedReport, Mute, NewLesson, Receipt};

/// What should happen next.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Nothing.
    #[default]
    Proceed,
    /// Show the message to the agent.
    Advise,
    /// Do not run the call, and show the message.
    Deny,
    /// Do not let the agent stop, and show the message.
    Block,
    /// A person should decide. Before a call, do not run it; either way, show the message.
    Ask,
}

/// The answer to one event.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub action: Action,
    /// The words for the agent.
    #[serialize_always]
    pub message: Option<String>,
    /// What was found, whether or not anything is said about it.
    pub findings: Vec<FindingKind>,
    /// What a check has shown.
    #[serialize_always]
    pub outcome: Option<Outcome>,
    /// Whether the run should be stopped or redirected.
    pub stuck: bool,
    /// The run has passed one of the user's ceilings, and must take no further step.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub halt: bool,
    /// For orchestrators: how much effort the next step deserves, `low`, `medium` or `high`.
    pub effort: Option<String>,
    /// The model that the policy names for that effort.
    pub model: Option<String>,
    /// The question that was put to the person, or that the step still waits for.
    pub ask: Option<AskRef>,
    /// The id of the ask whose answer the message brings.
    pub answer: Option<String>,
    /// One line for the person, which the agent does not see.
    pub notice: Option<String>,
    /// For a check: what best explains its results so far.
    pub explanation: Option<Explanation>,
    /// For a stop that says that checks pass: how well the record supports that.
    pub claim: Option<Support>,
    /// For a stop: what was changed and what has been shown.
    pub receipt: Option<Box<Receipt>>,
    /// The run's state in words for the agent, where the policy asks for that.
    pub state: Option<String>,
    /// The ids of the memories that the message or the debate drew on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recalled: Vec<String>,
    /// What the event has taught. Only the ids are written: the texts belong to the memories,
    /// which can be forgotten.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty", serialize_with = "ids")]
    pub learned: Vec<NewLesson>,
    /// The self-report that this event is, and those that it has withdrawn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub testimonies: Vec<JudgedReport>,
    /// The step that a call or its result belongs to.
    pub step: Option<Step>,
    /// How the event landed.
    pub appraisal: Option<Impact>,
    /// The mind afterwards, if the event reached it.
    pub mind: Option<MindSummary>,
    /// Why this was the answer to the findings.
    pub reasons: Option<Box<Reasons>>,
    /// The event without values from files that hold secrets, if it had any. Whoever keeps or shows
    /// the event takes this one in its place.
    #[serde(skip)]
    pub redacted: Option<Box<crate::event::Event>>,
    /// Whether the tests pass on the event's snapshot, if it has shown that.
    #[serde(skip)]
    pub is_passing: Option<bool>,
    /// The event's losses that are findings.
    #[serde(skip)]
    pub lost: Vec<u64>,
}

fn ids<S: serde::Serializer>(notes: &[NewLesson], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(notes.iter().map(|note| &note.id))
}

impl Verdict {
    /// The finding that was debated.
    pub fn finding(&self) -> Option<&Finding> {
        self.reasons.as_ref()?.findings.first()
    }
}

/// A question in the inbox.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AskRef {
    /// Its name there.
    pub id: String,
    /// `ESCALATED` if the person is interrupted for it, or `DENIED` if it waits for the digest.
    pub status: sakshi_budget::Status,
}

/// How well the record supports a claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Support {
    /// Nothing on record shows it.
    Assumed,
    /// Something short of the check itself points to it, such as a script that ran well.
    Inferred,
    /// The check passed after the last edit.
    Verified,
}

impl Support {
    /// The same in the affect model's terms.
    pub fn nature(self) -> Nature {
        match self {
            Self::Assumed => Nature::Parikalpita,
            Self::Inferred => Nature::Paratantra,
            Self::Verified => Nature::Parinispanna,
        }
    }
}

/// How a step went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    /// It failed or timed out.
    Failed,
    /// A search found nothing.
    Empty,
    /// It goes on in the background.
    Running,
    /// It was refused or broken off.
    NotRun,
}

/// One call of the agent's, as the supervisor saw it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Its place among the calls of its agent, from 1.
    pub number: u64,
    pub tool: Tool,
    /// Its main command or its path, on one short line.
    pub label: String,
    /// How it went; `None` before it has run.
    pub status: Option<Status>,
    /// The most telling line of its failure.
    pub error: Option<String>,
}

/// How an event reached the mind, given what was expected.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Impact {
    /// From 0, as predicted, to 1, new or against the prediction.
    pub surprise: f64,
    /// Its intensity, softened as far as it was predicted.
    pub felt: f64,
    pub feeling: Tone,
    /// What it stirred and how hard, the strongest first, without the factors of every contact.
    pub stirred: Vec<(Factor, f64)>,
}

/// A mind in brief, to two decimals: every step stores one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MindSummary {
    /// The highest grasping.
    pub grip: f64,
    /// The three highest factors that have an antidote, and the three highest of the rest, which
    /// would else crowd them out of a long run. Those of every contact are left out.
    pub leading: Vec<(Factor, f64)>,
}

impl MindSummary {
    pub fn at(mind: &Mind) -> Self {
        let ranked = mind.factors().leading(usize::MAX);
        let three = |troubles| {
            let all = ranked.iter().copied();
            all.filter(move |(it, _)| it.antidote().is_some() == troubles).take(3)
        };
        let mut leading = Vec::with_capacity(6);
        leading.extend(three(true).chain(three(false)).map(|(it, level)| (it, hundredths(level))));
        Self { grip: hundredths(mind.grip()), leading }
    }
}

pub fn hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

/// Where one voice's strength came from, to two decimals.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct VoiceStrength {
    /// What the policy gives it whatever happens.
    #[serde(skip_serializing_if = "is_zero")]
    pub base: f64,
    /// What each factor and grasping added.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stirred: Vec<(Target, f64)>,
    /// The id of the memory that it speaks for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<String>,
}

fn is_zero(number: &f64) -> bool {
    *number == 0.0
}

/// The way from findings to an action.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reasons {
    /// The findings; the first is the one that was debated. Advice on a new explanation has none.
    pub findings: Vec<Finding>,
    /// The factors that led the mind once the findings had stirred it.
    pub mind: Vec<(Factor, f64)>,
    /// The vote. There is none about a call that the agent insists on.
    pub debate: Option<Decision>,
    /// One for each of the vote's voices, in their order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub footings: Vec<VoiceStrength>,
    /// The affliction whose antidote the message gives as the next move.
    pub affliction: Option<Factor>,
    /// Why nothing is said, if nothing is.
    pub silence: Option<Silence>,
    /// The narrowest mute that would have silenced the debated finding, if anyone was told of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mute: Option<Mute>,
}

/// Why a finding draws no message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Silence {
    Outvoted,
    AlreadySaid,
    /// The call was held back once and the agent sent it again.
    Insisted,
    /// The policy does not block a stop for it, so only the person is told.
    NotBlocking,
    Evident,
    Muted,
    Mode,
}

serde_plain::derive_display_from_serialize!(Action);

impl fmt::Display for Silence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Outvoted => "the vote was to let it be",
            Self::AlreadySaid => "it has been said, and nothing has changed",
            Self::Insisted => "the agent insisted, so it goes through",
            Self::NotBlocking => "only the person is told of it",
            Self::Evident => "it is no news, so the vote was to let it be",
            Self::Muted => "it is muted",
            Self::Mode => "the mode does not allow it",
        })
    }
}
