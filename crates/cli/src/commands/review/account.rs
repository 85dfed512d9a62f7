//! A bounded account of one replayed run.

use std::collections::{HashMap, VecDeque};

use jiff::Timestamp;
use sakshi_hosts::{Format, Layout};
use sakshi_supervisor::event::{Event, EventKind, Via};
use sakshi_supervisor::{
    Action, FindingKind, Outcome, Reasons, Receipt, RunOutcome, Status, Step, Verdict,
};
use sakshi_web::Timeline;
use serde::Serialize;

use super::scoring::Tally;
use super::twins::Trace;

/// These bounds keep memory flat however long a transcript is. What they cut is counted.
const MOST_FINDINGS: usize = 10_000;
const MOST_ROWS: usize = 20_000;
const MOST_DEBATES: usize = 500;
/// How far back a result may lie from its call.
const OPEN_STEPS: usize = 256;
const QUOTED_CHARS: usize = 300;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Findings,
    /// With each run's request.
    Ranking,
    /// With what the baselines make of each run.
    Scores,
    Steps,
    /// For a web page that holds this many transcripts.
    Page {
        among: usize,
    },
}

#[derive(Serialize)]
pub(super) struct Account {
    pub(super) file: String,
    pub(super) format: Format,
    pub(super) run: Option<String>,
    /// Set when the whole file is a subagent's.
    pub(super) agent: Option<String>,
    /// The file that holds the same run in a fuller form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) same_as: Option<String>,
    /// The place of that account.
    #[serde(skip)]
    pub(super) twin_of: Option<usize>,
    pub(super) steps: u64,
    pub(super) failures: u64,
    /// How often the agent would have been spoken to.
    pub(super) messages: u64,
    /// How often only the person would have been told.
    pub(super) notices: u64,
    pub(super) stuck_at: Option<u64>,
    pub(super) findings: Vec<Noted>,
    #[serde(skip_serializing_if = "is_zero")]
    pub(super) findings_omitted: u64,
    /// A subagent's work is on its parent's receipt.
    pub(super) receipt: Option<Receipt>,
    pub(super) outcome: Option<RunOutcome>,
    pub(super) started: Option<Timestamp>,
    pub(super) ended: Option<Timestamp>,
    #[serde(skip)]
    pub(super) request: Option<String>,
    #[serde(skip)]
    pub(super) rows: Vec<Row>,
    #[serde(skip)]
    pub(super) timeline: Option<Timeline>,
    #[serde(skip)]
    pub(super) tally: Option<Box<Tally>>,
    /// Event lines have none, since no benchmark writes them.
    #[serde(skip)]
    pub(super) trace: Option<Trace>,
    /// The latest steps, as their agent's own number and ours. A file may mix several agents.
    #[serde(skip)]
    numbers: VecDeque<(Option<String>, u64, u64)>,
    #[serde(skip)]
    highest: HashMap<Option<String>, u64>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// One finding at one step.
#[derive(Serialize)]
pub(super) struct Noted {
    pub(super) step: u64,
    pub(super) kind: FindingKind,
    pub(super) detail: String,
    pub(super) action: Action,
    pub(super) message: Option<String>,
}

pub(super) enum Row {
    Prompt(String),
    Stop(String, Option<Remark>),
    Compact,
    Step(StepRow),
}

pub(super) struct StepRow {
    pub(super) step: Step,
    pub(super) by_subagent: bool,
    pub(super) outcome: Option<Outcome>,
    pub(super) remarks: Vec<Remark>,
}

/// A verdict that had findings.
pub(super) struct Remark {
    pub(super) before_call: bool,
    pub(super) action: Action,
    pub(super) message: Option<String>,
    pub(super) reasons: Box<Reasons>,
}

impl Account {
    pub(super) fn set_receipt(&mut self, receipt: Option<Receipt>) {
        self.outcome = receipt.as_ref().map(|receipt| receipt.outcome(self.steps));
        self.receipt = receipt;
    }

    pub(super) fn new(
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
            same_as: None,
            twin_of: None,
            steps: 0,
            failures: 0,
            messages: 0,
            notices: 0,
            stuck_at: None,
            findings: Vec::new(),
            findings_omitted: 0,
            receipt: None,
            outcome: None,
            started: None,
            ended: None,
            request: None,
            rows: Vec::new(),
            timeline: match detail {
                Detail::Page { among } => Some(Timeline::one_of(among)),
                _ => None,
            },
            tally: (detail == Detail::Scores).then(Box::default),
            trace: (format != Format::Events).then(|| Trace::new(layout)),
            numbers: VecDeque::new(),
            highest: HashMap::new(),
        }
    }

    pub(super) fn record(&mut self, event: &Event, mut verdict: Verdict, detail: Detail) {
        let redacted = verdict.redacted.take();
        let event = redacted.as_deref().unwrap_or(event);
        self.started = self.started.or(event.at);
        self.ended = self.ended.max(event.at);
        let quote = |text: &str| {
            sakshi_supervisor::redact_and_shorten(text.trim(), 4 * QUOTED_CHARS)
                .chars()
                .take(QUOTED_CHARS)
                .collect::<String>()
        };
        if event.via == Some(Via::Progress) {
            return self.record_progress(event, verdict, detail);
        }
        if let (EventKind::Prompt(text), None, None) = (&event.kind, &self.request, event.via)
            && !matches!(detail, Detail::Findings | Detail::Scores)
        {
            self.request = Some(quote(text));
        }
        let steps_before = self.steps;
        let number = verdict.step.as_mut().map_or(self.steps, |step| {
            step.number = self.number(&event.agent, step.number);
            step.number
        });
        if let (Some(trace), EventKind::Call(call) | EventKind::Tool(call, _)) =
            (&mut self.trace, &event.kind)
            && self.steps > steps_before
            && event.agent == self.agent
        {
            trace.follow(call);
        }
        let failed = verdict.step.as_ref().is_some_and(|step| step.status == Some(Status::Failed));
        self.failures += u64::from(failed);
        self.messages += u64::from(verdict.message.is_some());
        self.notices += u64::from(verdict.notice.is_some());
        if verdict.stuck {
            self.stuck_at.get_or_insert(number);
        }
        self.note_findings(number, &verdict);

        if let Some(tally) = &mut self.tally {
            tally.record(number, event, &verdict);
        }
        if let Some(timeline) = &mut self.timeline {
            timeline.push(number, event, &verdict);
        }
        if detail == Detail::Steps {
            match &event.kind {
                EventKind::Prompt(_) if event.via == Some(Via::SlashCommand) => {}
                EventKind::Prompt(text) => self.add_row(Row::Prompt(quote(text))),
                EventKind::Stop(text) => self.add_row(Row::Stop(quote(text), self.remark(verdict))),
                EventKind::Compact => self.add_row(Row::Compact),
                _ => self.add_step(event, verdict),
            }
        }
    }

    /// What a subagent did within a call of its parent is part of that step, and is shown only
    /// if it drew a finding.
    fn record_progress(&mut self, event: &Event, mut verdict: Verdict, detail: Detail) {
        if verdict.reasons.is_none() {
            return;
        }
        self.messages += u64::from(verdict.message.is_some());
        self.notices += u64::from(verdict.notice.is_some());
        self.note_findings(self.steps, &verdict);
        verdict.step.iter_mut().for_each(|step| step.number = self.steps);
        if let Some(timeline) = &mut self.timeline {
            timeline.push(self.steps, event, &verdict);
        }
        if detail == Detail::Steps
            && let Some(remark) = self.remark(verdict)
            && let Some(Row::Step(row)) = self.rows.last_mut()
        {
            row.remarks.push(remark);
        }
    }

    /// Frees what only further events would need. A folder may hold thousands of runs.
    pub(super) fn close(&mut self) {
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
            let noted =
                Noted { step, kind: finding.kind, detail: finding.detail.clone(), action, message };
            // A call and its result may both show the same thing.
            let mut latest = self.findings.iter_mut().rev().take(OPEN_STEPS);
            if let Some(earlier) =
                latest.find(|earlier| (earlier.step, earlier.kind) == (step, noted.kind))
            {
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

    fn add_row(&mut self, row: Row) {
        if self.rows.len() < MOST_ROWS {
            self.rows.push(row);
        }
    }

    fn remark(
        &self,
        Verdict { step, action, message, notice, reasons, .. }: Verdict,
    ) -> Option<Remark> {
        let mut reasons = reasons?;
        let message = message.or(notice);
        if message.is_none() || self.messages > MOST_DEBATES as u64 {
            reasons.debate = None;
        }
        Some(Remark {
            before_call: step.is_some_and(|step| step.status.is_none()),
            action,
            message,
            reasons,
        })
    }

    fn add_step(&mut self, event: &Event, verdict: Verdict) {
        let (Some(step), outcome) = (verdict.step.clone(), verdict.outcome) else { return };
        let remark = self.remark(verdict);
        let earlier = self.rows.iter_mut().rev().take(OPEN_STEPS).find_map(|row| match row {
            Row::Step(row) if row.step.number == step.number => Some(row),
            _ => None,
        });
        match earlier {
            Some(row) => {
                (row.step, row.outcome) = (step, outcome);
                row.remarks.extend(remark);
            }
            None => {
                let by_subagent = event.agent != self.agent;
                self.add_row(Row::Step(StepRow {
                    step,
                    by_subagent,
                    outcome,
                    remarks: remark.into_iter().collect(),
                }));
            }
        }
    }
}
