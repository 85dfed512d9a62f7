//! One agent's calls: which await a result, and which have had it.
//!
//! A transcript's calls are paired by `EventBuilder`, which holds each whole until a result names
//! its id. That cannot serve here: this state is stored between hooks, so it holds digests in place
//! of text, some hosts give no ids, and one result may be told by a hook, a batch and the transcript.

use jiff::Timestamp;
use sakshi_analysis::secret_files::redact_file_values;
use sakshi_model::event::{Ending, EventKind, Tool};
use sakshi_secrets::redact_and_shorten;
use sakshi_text::Digest;
use sakshi_transcript::bounded::push_bounded;
use sakshi_transcript::calls::{SHORTEST_UNIQUE_ID, ended};
use serde::{Deserialize, Serialize};

use super::Hook;
use super::event::{HookCall, HookResult, TranscriptResult};
use super::tokens::TokenReader;

const MOST_OPEN: usize = 32;
const MOST_KEPT_CALLS: usize = 8;
const MOST_KEPT_PATHS: usize = 16;
const KEPT_AT_EACH_END: usize = 1 << 10;
/// More than one look at a transcript can bring, so that no result counts as new twice.
const MOST_SETTLED: usize = 48;
const MOST_ECHOES: usize = 16;

/// What happened, and the folder if it is not the hook's.
pub(super) type NewEvent = (EventKind, Option<String>);

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Stage {
    #[default]
    Announced,
    /// We denied it.
    Held,
    Running,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct OpenCall {
    id: String,
    digest: Digest,
    stage: Stage,
    cwd: Option<String>,
    job: Option<String>,
    /// The call itself, redacted, if its end may come without it.
    kept: Option<HookCall>,
    /// The subagent that works while this call is open, where the host names none.
    pub(super) delegate: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct AgentState {
    pub(super) agent: Option<String>,
    /// What a transcript shows from before this time is history.
    pub(super) since: Timestamp,
    /// Advice for the next hook that can carry it.
    pub(super) waiting: Vec<String>,
    /// Whether we have blocked a stop since the last prompt.
    pub(super) has_blocked: bool,
    /// Only where tokens are asked for.
    #[serde(rename = "gauge", default, skip_serializing_if = "Option::is_none")]
    pub(super) tokens: Option<TokenReader>,
    open: Vec<OpenCall>,
    settled: Vec<Digest>,
    /// Tool errors that a hook has told without an id, and that the transcript will show again.
    echoes: Vec<Tool>,
    unnamed_calls: u64,
}

impl OpenCall {
    /// Stores the call, redacted, for a result that will not repeat it.
    pub(super) fn keep(&mut self, call: &HookCall) {
        let mut kept = call.clone();
        kept.inner.more_paths.truncate(MOST_KEPT_PATHS);
        redact_file_values(&mut kept.inner, &mut String::new());
        kept.edit_text(&mut make_storable);
        self.kept = Some(kept);
    }
}

impl AgentState {
    pub(super) fn new(agent: Option<String>, since: Timestamp) -> Self {
        Self { agent, since, ..Self::default() }
    }

    pub(super) fn knows_as_announced(&self, call: &HookCall) -> bool {
        let is_announced = |open: &OpenCall| open.stage == Stage::Announced;
        self.open.iter().any(|open| is_announced(open) && call.inner.id.as_ref() == Some(&open.id))
    }

    /// Opens a call. `prepare` may add to what is noted of it.
    pub(super) fn announce(
        &mut self,
        call: &HookCall,
        cwd: Option<&str>,
        prepare: impl FnOnce(&mut OpenCall),
    ) -> NewEvent {
        let id = call.inner.id.clone().unwrap_or_else(|| {
            self.unnamed_calls = self.unnamed_calls.wrapping_add(1);
            format!("unnamed-{}", self.unnamed_calls)
        });
        let cwd = call.cwd.as_deref().or(cwd).map(str::to_owned);
        let mut open = OpenCall { id, digest: call.digest, cwd, ..OpenCall::default() };
        // Local model servers use the same ids again.
        let key = Digest::of(&open.id);
        self.settled.retain(|settled| *settled != key);
        self.open.retain(|earlier| earlier.id != open.id || earlier.stage == Stage::Running);
        prepare(&mut open);
        let event = (EventKind::Call(call.with_id(&open.id)), open.cwd.clone());
        self.keep_open(open);
        event
    }

    /// The latest call is denied.
    pub(super) fn hold(&mut self) {
        if let Some(open) = self.open.last_mut() {
            (open.stage, open.kept, open.delegate) = (Stage::Held, None, None);
        }
    }

    pub(super) fn awaits(&self, call: &HookCall) -> bool {
        self.position(call).is_some()
    }

    pub(super) fn delegate(&self) -> Option<&String> {
        self.open.iter().rev().find_map(|open| open.delegate.as_ref())
    }

    /// Takes a result that a hook tells. A call that was not announced comes before it.
    pub(super) fn answer(&mut self, call: &HookCall, result: &HookResult) -> Vec<NewEvent> {
        if call.inner.id.is_none() && result.is_tool_error() {
            self.expect_echo(call.inner.tool);
        }
        match self.position(call) {
            Some(index) => self.close(index, call, result).into_iter().collect(),
            None if call.inner.id.as_ref().is_some_and(|id| self.is_settled(Digest::of(id))) => {
                vec![]
            }
            None => self.whole_step(call, result),
        }
    }

    /// The transcript will show a tool error for a call whose result a hook has told.
    pub(super) fn expect_echo(&mut self, tool: Tool) {
        push_bounded(&mut self.echoes, tool, MOST_ECHOES);
    }

    /// Takes the result that the end of a batch reports, which is the last for that call.
    pub(super) fn batch_result(&mut self, call: &HookCall, result: &HookResult) -> Vec<NewEvent> {
        let is_running = |index: usize| self.open[index].stage == Stage::Running;
        let Some(id) =
            call.inner.id.as_ref().filter(|_| !self.position(call).is_some_and(is_running))
        else {
            return Vec::new();
        };
        let events = self.answer(call, result);
        if id.len() < SHORTEST_UNIQUE_ID {
            self.settled.retain(|settled| *settled != Digest::of(id));
        }
        events
    }

    /// Takes a result from the transcript, which hooks may have told already.
    pub(super) fn take_from_transcript(&mut self, found: &TranscriptResult) -> Vec<NewEvent> {
        let TranscriptResult { call, result, .. } = found;
        let id = Digest::of(call.inner.id.as_deref().unwrap_or_default());
        let key = if result.is_running() { id.and("running") } else { id };
        if self.is_settled(key) {
            return Vec::new();
        }
        let index = match found.shares_id {
            true => self.position(call),
            false => self.likeliest(call, result),
        };
        let is_refused = result.report.ending == Some(Ending::Denied) && index.is_some();
        let echo = self.echoes.iter().position(|tool| *tool == call.inner.tool && !is_refused);
        let is_recent = found.at.is_some_and(|at| at >= self.since);
        let events = match (echo, index) {
            (Some(echo), _) if is_recent => {
                self.echoes.remove(echo);
                Vec::new()
            }
            (_, Some(index)) => self.close(index, call, result).into_iter().collect(),
            // It has run, so there is no call left to hold.
            _ if is_recent && found.is_typed => self.whole_step(call, result).split_off(1),
            _ if is_recent && found.may_be_unannounced => self.whole_step(call, result),
            // Its own hook may be yet to come.
            _ if found.shares_id => return Vec::new(),
            _ => Vec::new(),
        };
        self.settle(key);
        events
    }

    pub(super) fn runs(&self, job: &str) -> bool {
        self.open.iter().any(|open| open.job.as_deref() == Some(job))
    }

    pub(super) fn end_job(&mut self, job: &str, result: &HookResult) -> Option<NewEvent> {
        let index = self.open.iter().position(|open| open.job.as_deref() == Some(job))?;
        let call = self.open[index].kept.take()?;
        self.close(index, &call, result)
    }

    /// Fails the edits that were announced and never heard of again: all of them, or only those
    /// that `next` repeats. They stay unsettled, so that a success which does come is not lost.
    pub(super) fn fail_lost_edits(
        &mut self,
        hook: &Hook,
        all: bool,
        next: Option<&HookCall>,
    ) -> Vec<NewEvent> {
        let Some(output) = hook.quirks().lost_edit_output else { return Vec::new() };
        let repeat = |open: &OpenCall| next.filter(|next| next.digest == open.digest);
        let lost = self.open.extract_if(.., |open| {
            open.stage == Stage::Announced && open.kept.is_some() && (all || repeat(open).is_some())
        });
        let failures = lost.filter_map(|open| {
            let call = repeat(&open).or(open.kept.as_ref())?.with_id(&open.id);
            Some((EventKind::Tool(call, ended(output, Ending::Failed)), open.cwd))
        });
        failures.collect()
    }

    /// The turn is over, so only background jobs can still have a result.
    pub(super) fn end_turn(&mut self) {
        self.open.retain(|open| open.stage == Stage::Running);
    }

    fn whole_step(&mut self, call: &HookCall, result: &HookResult) -> Vec<NewEvent> {
        let announced = self.announce(call, None, |_| {});
        [announced].into_iter().chain(self.close(self.open.len() - 1, call, result)).collect()
    }

    fn position(&self, call: &HookCall) -> Option<usize> {
        self.open.iter().rposition(|open| match &call.inner.id {
            Some(id) => open.id == *id,
            None => open.digest == call.digest && open.stage == Stage::Announced,
        })
    }

    /// The oldest open call with the same text. What we held back can only have been denied.
    fn likeliest(&self, call: &HookCall, result: &HookResult) -> Option<usize> {
        let stages: &[Stage] = match result.report.ending {
            Some(Ending::Denied) => &[Stage::Held, Stage::Announced],
            Some(Ending::Running) => &[Stage::Announced],
            _ => &[Stage::Running, Stage::Announced],
        };
        stages.iter().find_map(|stage| {
            self.open.iter().position(|open| open.digest == call.digest && open.stage == *stage)
        })
    }

    fn close(&mut self, index: usize, call: &HookCall, result: &HookResult) -> Option<NewEvent> {
        if result.is_running() && self.open[index].stage == Stage::Running {
            return None;
        }
        let mut open = self.open.remove(index);
        let kind = EventKind::Tool(call.with_id(&open.id), result.report_of(call.inner.tool));
        let cwd = call.cwd.clone().or_else(|| open.cwd.clone());
        if result.is_running() {
            (open.stage, open.kept, open.delegate) = (Stage::Running, None, None);
            if let Some(job) = &result.job {
                open.job = Some(job.clone());
                open.keep(call);
            }
            self.keep_open(open);
        } else if call.inner.id.is_some() {
            self.settle(Digest::of(&open.id));
        }
        Some((kind, cwd))
    }

    fn keep_open(&mut self, open: OpenCall) {
        let keeps_text = |open: &OpenCall| open.kept.is_some();
        if keeps_text(&open)
            && self.open.iter().filter(|open| keeps_text(open)).count() >= MOST_KEPT_CALLS
            && let Some(oldest) = self.open.iter().position(keeps_text)
        {
            self.open.remove(oldest);
        }
        push_bounded(&mut self.open, open, MOST_OPEN);
    }

    fn is_settled(&self, key: Digest) -> bool {
        self.settled.contains(&key)
    }

    fn settle(&mut self, key: Digest) {
        if !self.is_settled(key) {
            push_bounded(&mut self.settled, key, MOST_SETTLED);
        }
    }
}

pub(super) fn make_storable(text: &mut String) {
    *text = redact_and_shorten(text, KEPT_AT_EACH_END);
}
