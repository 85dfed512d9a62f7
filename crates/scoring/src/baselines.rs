//! The rules by which OpenHands and Gemini CLI call a run stuck, on a stream of events.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use sakshi_model::event::{Call, Ending, Event, EventKind, Report};

/// The longest block of calls whose repetition is looked for.
const LONGEST_BLOCK: usize = 5;
const MOST_JOBS: usize = 256;
const MOST_AGENTS: usize = 256;

/// How scaffolds that record no exit code begin the refusal of a call.
const REFUSALS: [&str; 3] =
    ["Error:", "Your proposed edit has introduced", "Please always provide EXACTLY ONE"];

/// The step at which each set of rules first called a run stuck.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Flags {
    /// One call and result four times, one call failing three times, or two steps alternating
    /// three times. Results are equal if their exit codes are, or without one their outputs.
    pub openhands: Option<u64>,
    /// A block of one to five calls five times in a row, whatever came of them.
    pub gemini: Option<u64>,
}

/// Follows one run. Its state does not grow with the run.
#[derive(Debug, Default)]
pub struct Baselines {
    pub flags: Flags,
    latest_step: u64,
    /// Steps that went on in the background. Each has had its result.
    jobs: VecDeque<u64>,
    agents: HashMap<Option<String>, AgentHistory>,
}

#[derive(Debug, Default)]
struct AgentHistory {
    calls: Repeats,
    answered_calls: Repeats,
    calls_with_results: Repeats,
    failures_in_a_row: usize,
}

impl Baselines {
    /// Takes in an event of the step with this number, from 1.
    pub fn observe(&mut self, step: u64, event: &Event) {
        let (call, report) = match &event.kind {
            EventKind::Call(call) => (call, None),
            EventKind::Tool(call, report) => (call, Some(report)),
            _ => return,
        };
        let report = report.filter(|report| self.is_first_result(step, report));
        if self.agents.len() == MOST_AGENTS && !self.agents.contains_key(&event.agent) {
            self.agents.retain(|name, _| name.is_none());
        }
        let (agent, call) = (self.agents.entry(event.agent.clone()).or_default(), identity(call));
        if step > self.latest_step {
            self.latest_step = step;
            agent.calls.push(call);
            if (1..=LONGEST_BLOCK).any(|block| agent.calls.ends_with(block, 5)) {
                self.flags.gemini.get_or_insert(step);
            }
        }
        if report.is_some_and(|report| agent.is_stuck_after(call, report)) {
            self.flags.openhands.get_or_insert(step);
        }
    }

    fn is_first_result(&mut self, step: u64, report: &Report) -> bool {
        let is_first = !self.jobs.contains(&step);
        if is_first && report.ending == Some(Ending::Running) {
            self.jobs.truncate(MOST_JOBS - 1);
            self.jobs.push_front(step);
        }
        is_first
    }
}

impl AgentHistory {
    fn is_stuck_after(&mut self, call: u64, report: &Report) -> bool {
        self.answered_calls.push(call);
        self.calls_with_results.push(digest((call, report.exit_code.ok_or(&report.output))));
        self.failures_in_a_row = if has_failed(report) { self.failures_in_a_row + 1 } else { 0 };
        self.calls_with_results.ends_with(1, 4)
            || self.calls_with_results.ends_with(2, 3)
            || (self.answered_calls.ends_with(1, 3) && self.failures_in_a_row >= 3)
    }
}

fn has_failed(report: &Report) -> bool {
    let output = &report.output;
    let continues_a_word = |rest: &str| rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    match (report.exit_code, report.ending) {
        (Some(code), _) => code != 0,
        (None, Some(ending)) => {
            matches!(ending, Ending::Failed | Ending::TimedOut | Ending::Denied)
        }
        (None, None) => {
            REFUSALS.iter().any(|start| output.starts_with(start))
                || output.strip_prefix("ERROR").is_some_and(|rest| !continues_a_word(rest))
        }
    }
}

fn identity(call: &Call) -> u64 {
    digest((call.tool, &call.input, &call.old, &call.new))
}

fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// For each distance, how many of the latest items equal the item that far before them.
#[derive(Debug, Default)]
struct Repeats {
    latest: [Option<u64>; LONGEST_BLOCK],
    streaks: [usize; LONGEST_BLOCK],
}

impl Repeats {
    fn push(&mut self, item: u64) {
        for (streak, earlier) in self.streaks.iter_mut().zip(self.latest) {
            *streak = if earlier == Some(item) { *streak + 1 } else { 0 };
        }
        self.latest.rotate_right(1);
        self.latest[0] = Some(item);
    }

    /// Whether the latest items are one block of this length, so many times over.
    fn ends_with(&self, block: usize, times: usize) -> bool {
        self.streaks[block - 1] >= block * (times - 1)
    }
}
