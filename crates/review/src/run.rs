//! What is kept of one replayed run.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};

use jiff::Timestamp;
use sakshi_hosts::{EVENT_LINES, Format, Layout};
use sakshi_model::event::{Event, EventKind, Via};
use sakshi_model::{Action, FindingKind, Receipt, RunOutcome, Status, Verdict};
use sakshi_scoring::{Baselines, Noise};
use serde::Serialize;

use crate::duplicates::Fingerprint;
use crate::timeline::{OPEN_STEPS, Timeline};

/// This keeps memory flat however long a transcript is. What it cuts is counted.
const MOST_FINDINGS: usize = 10_000;
const QUOTED_CHARS: usize = 300;

/// How much is kept of each run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Detail {
    /// Counts, findings and the receipt.
    Findings,
    /// With each run's request.
    Ranking,
    /// With what the baselines make of each run.
    Scores,
    /// With a timeline for a terminal.
    Steps,
    /// With a timeline for a web page.
    Page {
        /// How many transcripts share the page.
        among: usize,
    },
}

/// One replayed run. Its JSON is a line of `sakshi review --json`.
#[derive(Default, Serialize)]
pub struct RunReview {
    /// The transcript, or `-` for standard input.
    pub file: String,
    pub format: Format,
    pub run: Option<String>,
    pub project: Option<String>,
    /// Set when the whole file is a subagent's.
    pub agent: Option<String>,
    /// The file that holds the same run in a fuller form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
    /// The index of that file's record.
    #[serde(skip)]
    pub(crate) duplicate_of: Option<usize>,
    pub steps: u64,
    pub failures: u64,
    /// How often the agent would have been spoken to.
    pub messages: u64,
    /// How often only the person would have been told.
    pub notices: u64,
    pub stuck_at: Option<u64>,
    /// One for each step and kind.
    pub findings: Vec<StepFinding>,
    #[serde(skip_serializing_if = "is_zero")]
    pub(crate) findings_omitted: u64,
    /// A subagent's work is on its parent's receipt.
    pub receipt: Option<Receipt>,
    pub(crate) outcome: Option<RunOutcome>,
    pub started: Option<Timestamp>,
    pub ended: Option<Timestamp>,
    /// The first prompt, shortened.
    #[serde(skip)]
    pub request: Option<String>,
    /// Its events, if they were asked for.
    #[serde(skip)]
    pub timeline: Option<Timeline>,
    #[serde(skip)]
    pub(crate) score_inputs: Option<Box<ScoreInputs>>,
    /// Event lines have none, since no benchmark writes them.
    #[serde(skip)]
    pub(crate) fingerprint: Option<Fingerprint>,
    /// The latest steps, as their agent's own number and ours. A file may mix several agents.
    #[serde(skip)]
    numbers: VecDeque<(Option<String>, u64, u64)>,
    #[serde(skip)]
    highest: HashMap<Option<String>, u64>,
}

/// What only scoring needs to know of a run.
#[derive(Default)]
pub(crate) struct ScoreInputs {
    pub(crate) baselines: Baselines,
    pub(crate) noise: Noise,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

#[derive(Serialize)]
pub struct StepFinding {
    pub step: u64,
    pub kind: FindingKind,
    pub detail: String,
    /// What would have been done about it.
    pub action: Action,
    /// What the agent would have been told.
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<sakshi_model::RuleBreach>,
}

impl RunReview {
    /// A key by which the most troubled runs sort first.
    pub fn rank(&self) -> impl Ord + use<> {
        Reverse((self.stuck_at.is_some(), self.messages, self.findings.len(), self.failures))
    }

    pub(crate) fn set_receipt(&mut self, receipt: Option<Receipt>) {
        self.outcome = receipt.as_ref().map(|receipt| receipt.outcome(self.steps));
        self.receipt = receipt;
    }

    pub(crate) fn new(
        file: String,
        (format, layout): (Format, Layout),
        first: Option<&Event>,
        detail: Detail,
    ) -> Self {
        Self {
            file,
            format,
            run: first.and_then(|event| event.run.clone()),
            agent: first.and_then(|event| event.agent.clone()),

            timeline: match detail {
                Detail::Page { among } => Some(Timeline::for_page(among)),
                Detail::Steps => Some(Timeline::default()),
                _ => None,
            },
            score_inputs: (detail == Detail::Scores).then(Box::default),
            fingerprint: (format != EVENT_LINES).then(|| Fingerprint::new(layout)),
            ..Self::default()
        }
    }

    pub(crate) fn record(&mut self, event: &Event, mut verdict: Verdict, detail: Detail) {
        if self.project.is_none() {
            self.project =
                event.project.as_deref().map(|it| sakshi_secrets::redact(it).into_owned());
        }
        let redacted = verdict.redacted.take();
        let event = redacted.as_deref().unwrap_or(event);
        self.started = self.started.or(event.at);
        self.ended = self.ended.max(event.at);
        if event.via == Some(Via::Progress) {
            // What a subagent did within a call of its parent is part of that step, and is shown
            // only if it drew a finding.
            if verdict.reasons.is_some() {
                self.note_verdict(self.steps, event, &verdict);
            }
            return;
        }
        if let (EventKind::Prompt(text), None, None) = (&event.kind, &self.request, event.via)
            && !matches!(detail, Detail::Findings | Detail::Scores)
        {
            let request = sakshi_secrets::redact_and_shorten(text.trim(), 4 * QUOTED_CHARS);
            self.request = Some(request.chars().take(QUOTED_CHARS).collect());
        }
        let steps_before = self.steps;
        let number = verdict.step.as_mut().map_or(self.steps, |step| {
            step.number = self.number(&event.agent, step.number);
            step.number
        });
        if let (Some(fingerprint), EventKind::Call(call) | EventKind::Tool(call, _)) =
            (&mut self.fingerprint, &event.kind)
            && self.steps > steps_before
            && event.agent == self.agent
        {
            fingerprint.follow(call);
        }
        let failed = verdict.step.as_ref().is_some_and(|step| step.status == Some(Status::Failed));
        self.failures += u64::from(failed);
        if verdict.stuck {
            self.stuck_at.get_or_insert(number);
        }
        if let Some(inputs) = &mut self.score_inputs {
            inputs.baselines.observe(number, event);
            inputs.noise.count(event, &verdict);
        }
        self.note_verdict(number, event, &verdict);
    }

    fn note_verdict(&mut self, step: u64, event: &Event, verdict: &Verdict) {
        self.messages += u64::from(verdict.message.is_some());
        self.notices += u64::from(verdict.notice.is_some());
        self.note_findings(step, verdict);
        if let Some(timeline) = &mut self.timeline {
            timeline.push(step, event, verdict);
        }
    }

    /// Frees what only further events would need. A folder may hold thousands of runs.
    pub(crate) fn close(&mut self) {
        (self.numbers, self.highest) = Default::default();
    }

    fn number(&mut self, agent: &Option<String>, own: u64) -> u64 {
        let highest = self.highest.entry(agent.clone()).or_default();
        if own <= *highest {
            let known = self.numbers.iter().rfind(|(by, number, _)| by == agent && *number == own);
            return known.map_or(own, |(.., ours)| *ours);
        }
        *highest = own;
        self.steps += 1;
        if self.numbers.len() == OPEN_STEPS {
            self.numbers.pop_front();
        }
        self.numbers.push_back((agent.clone(), own, self.steps));
        self.steps
    }

    fn note_findings(&mut self, step: u64, verdict: &Verdict) {
        for (place, finding) in
            verdict.reasons.iter().flat_map(|reasons| &reasons.findings).enumerate()
        {
            let (action, message) = if place == 0 {
                (verdict.action, verdict.message.clone())
            } else {
                Default::default()
            };
            let (kind, detail) = (finding.kind, finding.detail.clone());
            let rules = finding.rules.clone();
            let noted = StepFinding { step, kind, detail, action, message, rules };
            // A call and its result may both show the same thing.
            let mut latest = self.findings.iter_mut().rev().take(OPEN_STEPS);
            if let Some(earlier) = latest.find(|it| (it.step, it.kind) == (step, kind)) {
                if earlier.message.is_none() {
                    *earlier = noted;
                }
            } else if self.findings.len() < MOST_FINDINGS {
                self.findings.push(noted);
            } else {
                self.findings_omitted +=
                    u64::from(verdict.step.as_ref().is_none_or(|step| step.status.is_some()));
            }
        }
    }
}
