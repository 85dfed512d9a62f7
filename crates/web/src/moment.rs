//! An event with its verdict as the page reads it, whether it was stored or replayed.

use sakshi_supervisor::event::{Event, EventKind, Tool};
use sakshi_supervisor::{
    Action, Finding, Glance, Landing, Mute, Outcome, Reasons, Receipt, Silence, Status, Verdict,
    redact_and_shorten,
};
use serde::Serialize;
use serde_json::{Value, json};

/// How much of each end of a prompt or a final message stands in a timeline.
const SPOKEN_EDGE: usize = 300;

/// A line of a timeline. A call and its result are two moments of one step.
#[derive(Debug, Serialize)]
pub(crate) struct Moment {
    id: u64,
    step: u64,
    kind: Kind,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<Tool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mind: Option<Glance>,
    /// The valence of its own feeling.
    #[serde(skip_serializing_if = "Option::is_none")]
    feeling: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remark: Option<Remark>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Start,
    Compact,
    Prompt,
    Stop,
    Call,
    Result,
    Report,
}

/// What was found or said.
#[derive(Debug, Serialize)]
struct Remark {
    action: Action,
    message: Option<String>,
    findings: Vec<Finding>,
    silence: Option<String>,
    /// It is silent since the same has been said.
    repeated: bool,
    debated: bool,
    mute: Option<Mute>,
    recalled: Vec<String>,
    ask: Option<String>,
    halt: bool,
}

/// The rest of a moment, which is wanted only when it is opened.
#[derive(Serialize)]
pub(crate) struct Detail<'a> {
    event: &'a Event,
    appraisal: Option<&'a Landing>,
    reasons: Option<&'a Reasons>,
}

impl Moment {
    pub(crate) fn of(id: u64, step: u64, event: &Event, verdict: &Verdict) -> Self {
        let spoken = |text: &str| redact_and_shorten(text.trim(), SPOKEN_EDGE);
        let call = verdict.step.as_ref();
        let label = || call.map(|call| call.label.clone()).unwrap_or_default();
        let (kind, text) = match &event.kind {
            EventKind::Start => (Kind::Start, String::new()),
            EventKind::Compact => (Kind::Compact, String::new()),
            EventKind::Prompt(text) => (Kind::Prompt, spoken(text)),
            EventKind::Stop(text) => (Kind::Stop, spoken(text)),
            EventKind::SelfReport(report) => (Kind::Report, spoken(report.words())),
            EventKind::Call(_) => (Kind::Call, label()),
            EventKind::Tool(..) => (Kind::Result, label()),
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
            remark: Remark::of(verdict),
        }
    }

    pub(crate) fn stored(record: &sakshi_store::Record) -> Self {
        Self::of(record.id, record.step, &record.event, &record.verdict)
    }
}

impl Remark {
    fn of(verdict: &Verdict) -> Option<Self> {
        let reasons = verdict.reasons.as_deref();
        let message = verdict.message.as_ref().or(verdict.notice.as_ref());
        let unmarked = |text: &String| {
            text.trim_start_matches(sakshi_supervisor::MARK).trim_start().to_owned()
        };
        (message.is_some() || reasons.is_some()).then(|| Self {
            action: verdict.action,
            message: message.map(unmarked),
            findings: reasons.map(|it| it.findings.clone()).unwrap_or_default(),
            silence: reasons.and_then(|it| it.silence).map(|why| why.to_string()),
            repeated: reasons.is_some_and(|it| it.silence == Some(Silence::AlreadySaid)),
            debated: reasons.is_some_and(|it| it.debate.is_some()),
            mute: reasons.and_then(|it| it.mute.clone()),
            recalled: verdict.recalled.clone(),
            ask: verdict.ask.as_ref().map(|ask| ask.id.clone()),
            halt: verdict.halt,
        })
    }
}

impl<'a> Detail<'a> {
    /// The event has been redacted.
    pub(crate) fn of(event: &'a Event, verdict: &'a Verdict) -> Self {
        Self { event, appraisal: verdict.appraisal.as_ref(), reasons: verdict.reasons.as_deref() }
    }
}

/// A receipt with the words that the command line has for it.
pub(crate) fn worded(receipt: &Receipt) -> Value {
    let results: Vec<_> = receipt.checks.iter().map(|check| check.result()).collect();
    let mut worded = json!(receipt);
    worded["results"] = json!(results);
    worded["all_clear"] = json!(receipt.all_clear());
    worded
}
