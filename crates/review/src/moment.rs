//! An event with its verdict as it is shown, whether it was stored or replayed.

use sakshi_checks::Outcome;
use sakshi_model::event::{Event, EventKind, Tool, Via};
use sakshi_model::{Action, Finding, Impact, MindSummary, Mute, Reasons, Silence, Status, Verdict};
use sakshi_secrets::redact_and_shorten;
use serde::{Serialize, Serializer};

/// How much of each end of a prompt or a final message stands in a timeline.
const SPOKEN_EDGE: usize = 300;

/// A line of a timeline. A call and its result are two moments of one step.
#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
pub struct TimelineEntry {
    id: u64,
    /// The step that it belongs to or follows.
    pub step: u64,
    pub kind: MomentKind,
    /// The words, or the call's label.
    pub text: String,
    pub tool: Option<Tool>,
    pub status: Option<Status>,
    /// What it showed, if it was a check.
    pub outcome: Option<Outcome>,
    /// The most telling line of its failure.
    pub error: Option<String>,
    pub(crate) agent: Option<String>,
    pub(crate) mind: Option<MindSummary>,
    /// The valence of this event's appraisal.
    feeling: Option<f32>,
    pub(crate) remark: Option<Box<Remark>>,
    #[serde(skip)]
    pub(crate) via: Option<Via>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MomentKind {
    Start,
    Compact,
    Prompt,
    Stop,
    /// A call is about to run.
    Call,
    /// A call has ended.
    Result,
    /// The agent reported on its own state.
    Report,
}

/// What was found or said.
#[derive(Debug, Serialize)]
pub struct Remark {
    pub action: Action,
    /// The words for the agent, or else for the person.
    #[serde(serialize_with = "unmarked")]
    pub message: Option<String>,
    /// The most important first.
    pub findings: Vec<Finding>,
    /// Why nothing was said.
    pub silence: Option<String>,
    /// Whether nothing was said because the same had been said before.
    repeated: bool,
    debated: bool,
    mute: Option<Mute>,
    recalled: Vec<String>,
    ask: Option<String>,
    halt: bool,
    /// Whether the call had not run yet.
    #[serde(skip)]
    pub before_call: bool,
    /// The reasons for a message, in a timeline for a terminal.
    #[serde(skip)]
    pub reasons: Option<Box<Reasons>>,
}

/// The rest of a moment, which is wanted only when it is opened.
#[derive(Serialize)]
pub struct MomentDetail<'a> {
    event: &'a Event,
    appraisal: Option<&'a Impact>,
    reasons: Option<&'a Reasons>,
}

impl TimelineEntry {
    /// `event` must already be redacted.
    pub fn of(id: u64, step: u64, event: &Event, verdict: &Verdict) -> Self {
        let spoken = |text: &str| redact_and_shorten(text.trim(), SPOKEN_EDGE);
        let call = verdict.step.as_ref();
        let label = || call.map(|call| call.label.clone()).unwrap_or_default();
        let (kind, text) = match &event.kind {
            EventKind::Start => (MomentKind::Start, String::new()),
            EventKind::Compact => (MomentKind::Compact, String::new()),
            EventKind::Prompt(text) => (MomentKind::Prompt, spoken(text)),
            EventKind::Stop(text) => (MomentKind::Stop, spoken(text)),
            EventKind::SelfReport(report) => (MomentKind::Report, spoken(report.words())),
            EventKind::Call(_) => (MomentKind::Call, label()),
            EventKind::Tool(..) => (MomentKind::Result, label()),
        };
        Self {
            id,
            step,
            kind,
            text,
            tool: call.map(|call| call.tool),
            status: call.and_then(|call| call.status),
            outcome: verdict.outcome,
            error: call.and_then(|call| call.error.clone()),
            agent: event.agent.as_deref().map(spoken),
            mind: verdict.mind.clone(),
            feeling: verdict.appraisal.as_ref().map(|it| it.feeling.valence as f32),
            remark: Remark::of(verdict).map(Box::new),
            via: event.via,
        }
    }
}

impl Remark {
    fn of(verdict: &Verdict) -> Option<Self> {
        let reasons = verdict.reasons.as_deref();
        let message = verdict.message.as_ref().or(verdict.notice.as_ref());
        (message.is_some() || reasons.is_some()).then(|| Self {
            action: verdict.action,
            message: message.cloned(),
            findings: reasons.map(|it| it.findings.clone()).unwrap_or_default(),
            silence: reasons.and_then(|it| it.silence).map(|why| why.to_string()),
            repeated: reasons.is_some_and(|it| it.silence == Some(Silence::AlreadySaid)),
            debated: reasons.is_some_and(|it| it.debate.is_some()),
            mute: reasons.and_then(|it| it.mute.clone()),
            recalled: verdict.recalled.clone(),
            ask: verdict.ask.as_ref().map(|ask| ask.id.clone()),
            halt: verdict.halt,
            before_call: verdict.step.as_ref().is_some_and(|step| step.status.is_none()),
            reasons: None,
        })
    }
}

impl<'a> MomentDetail<'a> {
    /// `event` must already be redacted.
    pub fn of(event: &'a Event, verdict: &'a Verdict) -> Self {
        Self { event, appraisal: verdict.appraisal.as_ref(), reasons: verdict.reasons.as_deref() }
    }
}

/// The page needs no mark to tell sakshi's words from others.
fn unmarked<S: Serializer>(message: &Option<String>, serializer: S) -> Result<S::Ok, S::Error> {
    let text = message.as_deref().map(|it| it.trim_start_matches(sakshi_model::MARK));
    text.map(str::trim_start).serialize(serializer)
}
