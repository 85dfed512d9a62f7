//! Replays one session, and keeps a bounded account of each of its runs.

use std::collections::{HashMap, VecDeque};

use jiff::Timestamp;
use sakshi_hosts::{Entry, Format, Session};
use sakshi_store::Project;
use sakshi_supervisor::event::{Event, EventKind};
use sakshi_supervisor::{
    Action, FindingKind, Outcome, Policy, Reasons, Receipt, Status, Step, Supervisor, Verdict,
};
use sakshi_web::Timeline;
use serde::Serialize;

use super::learning::{self, Taught};

/// These bounds keep memory flat however long a transcript is. What they cut is counted.
const MOST_FINDINGS: usize = 10_000;
const MOST_ROWS: usize = 20_000;
const MOST_DEBATES: usize = 500;
const MOST_NOTES: usize = 2_000;
const MOST_WARNINGS: usize = 20;
/// How far back a result may lie from its call.
const OPEN_STEPS: usize = 256;
const QUOTED_CHARS: usize = 300;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Findings,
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
    pub(super) started: Option<Timestamp>,
    pub(super) ended: Option<Timestamp>,
    #[serde(skip)]
    pub(super) request: Option<String>,
    #[serde(skip)]
    pub(super) rows: Vec<Row>,
    #[serde(skip)]
    pub(super) timeline: Option<Timeline>,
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

pub(super) struct Replay {
    pub(super) accounts: Vec<Account>,
    pub(super) warnings: Vec<String>,
    pub(super) taught: Vec<Taught>,
}

impl Replay {
    /// `advance` is told how many more bytes have been read.
    pub(super) fn of(
        mut session: Session,
        policy: &Policy,
        detail: Detail,
        advance: &impl Fn(u64),
    ) -> Self {
        let files = session.files().to_vec();
        let new_account = |file: usize, event: Option<&Event>| {
            Account::new(files[file].path.display().to_string(), files[file].format, event, detail)
        };
        let whole_path = files[0].path.canonicalize().unwrap_or_default();
        let name = sakshi_store::memory::Memory::id_from(whole_path.as_os_str().as_encoded_bytes());
        let mut supervisor = Supervisor::new(policy).named(&name);
        let mut replay = Self { accounts: Vec::new(), warnings: Vec::new(), taught: Vec::new() };
        let mut homes = HashMap::new();
        let (mut places, mut roots) = (HashMap::new(), HashMap::new());
        let (mut broken_lines, mut reported) = (0, 0);
        while let Some((file, entry)) = session.next() {
            match entry {
                Entry::Event(mut event) => {
                    // Live, a host's project is the whole working tree around its starting folder.
                    if let Some(start) =
                        event.project.take_if(|_| files[file].format != Format::Events)
                    {
                        let root = |start: &String| Project::named(start).root().map(String::from);
                        event.project.clone_from(roots.entry(start).or_insert_with_key(root));
                    }
                    // A host's file is one run even if a resumed session renames itself.
                    let run = event.run.clone().filter(|_| files[file].format == Format::Events);
                    let place = *places.entry((file, run)).or_insert_with(|| {
                        replay.accounts.push(new_account(file, Some(&event)));
                        replay.accounts.len() - 1
                    });
                    let mut verdict = supervisor.observe(&event);
                    if let Some(project) =
                        event.project.as_ref().filter(|_| !homes.contains_key(&event.run))
                    {
                        homes.insert(event.run.clone(), project.clone());
                    }
                    let room = MOST_NOTES.saturating_sub(replay.taught.len());
                    for mut note in verdict.learned.drain(..).take(room) {
                        learning::date(&mut note, &files[file].path);
                        replay.taught.push((homes.get(&event.run).cloned(), note));
                    }
                    replay.accounts[place].record(&event, verdict, detail);
                }
                Entry::Warning(warning) => {
                    broken_lines += 1;
                    if broken_lines <= MOST_WARNINGS {
                        let file = files[file].path.display();
                        replay.warnings.push(format!("{file}:{}: {}", warning.line, warning.cause));
                    }
                }
            }
            if session.bytes_read() - reported > 1 << 20 {
                advance(
                    session.bytes_read() - std::mem::replace(&mut reported, session.bytes_read()),
                );
            }
        }
        advance(session.bytes_read() - reported);
        if broken_lines > MOST_WARNINGS {
            let (file, more) = (files[0].path.display(), broken_lines - MOST_WARNINGS);
            replay.warnings.push(format!("{file}: {more} more lines could not be read"));
        }
        let is_alone = replay.accounts.len() == 1;
        for account in replay.accounts.iter_mut().filter(|it| it.agent.is_none() || is_alone) {
            account.receipt = supervisor.receipt(account.run.as_deref());
        }
        if replay.accounts.is_empty() {
            replay.accounts.push(new_account(0, None));
        }
        replay
    }
}

impl Account {
    fn new(file: String, format: Format, first: Option<&Event>, detail: Detail) -> Self {
        Self {
            file,
            format,
            run: first.and_then(|event| event.run.clone()),
            agent: first.and_then(|event| event.agent.clone()),
            steps: 0,
            failures: 0,
            messages: 0,
            notices: 0,
            stuck_at: None,
            findings: Vec::new(),
            findings_omitted: 0,
            receipt: None,
            started: None,
            ended: None,
            request: None,
            rows: Vec::new(),
            timeline: match detail {
                Detail::Page { among } => Some(Timeline::one_of(among)),
                _ => None,
            },
            numbers: VecDeque::new(),
            highest: HashMap::new(),
        }
    }

    fn record(&mut self, event: &Event, mut verdict: Verdict, detail: Detail) {
        self.started = self.started.or(event.at);
        self.ended = self.ended.max(event.at);
        let quote = |text: &str| {
            sakshi_supervisor::redact_and_shorten(text.trim(), 4 * QUOTED_CHARS)
                .chars()
                .take(QUOTED_CHARS)
                .collect::<String>()
        };
        if let (EventKind::Prompt(text), None) = (&event.kind, &self.request) {
            self.request = Some(quote(text));
        }
        let number = verdict.step.as_mut().map_or(self.steps, |step| {
            step.number = self.number(&event.agent, step.number);
            step.number
        });
        let failed = verdict.step.as_ref().is_some_and(|step| step.status == Some(Status::Failed));
        self.failures += u64::from(failed);
        self.messages += u64::from(verdict.message.is_some());
        self.notices += u64::from(verdict.notice.is_some());
        if verdict.stuck {
            self.stuck_at.get_or_insert(number);
        }
        self.note_findings(number, &verdict);

        if let Some(timeline) = &mut self.timeline {
            timeline.push(number, event, &verdict);
        }
        if detail == Detail::Steps {
            match &event.kind {
                EventKind::Prompt(text) => self.add_row(Row::Prompt(quote(text))),
                EventKind::Stop(text) => self.add_row(Row::Stop(quote(text), self.remark(verdict))),
                EventKind::Compact => self.add_row(Row::Compact),
                _ => self.add_step(event, verdict),
            }
        }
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
