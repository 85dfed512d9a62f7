//! One agent's calls: which await a result, and which have had it.

use jiff::Timestamp;
use sakshi_supervisor::event::{Ending, EventKind, Tool};
use sakshi_supervisor::redact_and_shorten;
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::gauge::Gauge;
use super::news::{Deed, Outcome, Sighting};
use crate::calls::ended;
use crate::seen::SHORTEST_UNIQUE_ID;

const MOST_OPEN: usize = 32;
const MOST_KEPT_DEEDS: usize = 8;
const MOST_KEPT_PATHS: usize = 16;
const KEPT_AT_EACH_END: usize = 1 << 10;
/// More than one look at a transcript can bring, so that nothing is sighted as new twice.
const MOST_SETTLED: usize = 48;
const MOST_ECHOES: usize = 16;
const UNEXPLAINED_FAILURE: &str = "apply_patch failed";

/// What happened, and the folder if it is not the hook's.
pub(super) type Happening = (EventKind, Option<String>);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Stage {
    Announced,
    /// We denied it.
    Held,
    Running,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct OpenCall {
    id: String,
    digest: Digest,
    stage: Stage,
    cwd: Option<String>,
    job: Option<String>,
    /// The call itself, redacted, if its end may come without it.
    kept: Option<Deed>,
    /// The subagent that works while this call is open, where the host names none.
    pub(super) delegate: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Lane {
    pub(super) agent: Option<String>,
    /// What a transcript shows from before this time is history.
    pub(super) since: Timestamp,
    /// Context for the next hook that can carry it.
    pub(super) waiting: Vec<String>,
    /// Whether we have blocked a stop since the last prompt.
    pub(super) has_blocked: bool,
    /// Only where tokens are asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) gauge: Option<Gauge>,
    open: Vec<OpenCall>,
    settled: Vec<Digest>,
    /// Mishaps that a hook has told without an id, and that the transcript will show again.
    echoes: Vec<Tool>,
    unnamed_calls: u64,
}

impl OpenCall {
    /// The call's end may come without the call.
    pub(super) fn keep(&mut self, deed: &Deed) {
        let mut kept = deed.clone();
        kept.keep_paths(MOST_KEPT_PATHS);
        kept.redact_file_values(&mut String::new());
        kept.edit_text(&mut make_storable);
        self.kept = Some(kept);
    }
}

impl Lane {
    pub(super) fn new(agent: Option<String>, since: Timestamp) -> Self {
        Self { agent, since, ..Self::default() }
    }

    pub(super) fn knows_as_announced(&self, deed: &Deed) -> bool {
        let is_announced = |open: &OpenCall| open.stage == Stage::Announced;
        self.open.iter().any(|open| is_announced(open) && deed.id.as_ref() == Some(&open.id))
    }

    /// Opens a call. `prepare` may add to what is noted of it.
    pub(super) fn announce(
        &mut self,
        deed: &Deed,
        cwd: Option<&str>,
        prepare: impl FnOnce(&mut OpenCall),
    ) -> Happening {
        let mut open = self.new_call(deed, cwd);
        // Local model servers use the same ids again.
        let key = Digest::of(&open.id);
        self.settled.retain(|settled| *settled != key);
        self.open.retain(|earlier| earlier.id != open.id || earlier.stage == Stage::Running);
        prepare(&mut open);
        let happening = (EventKind::Call(deed.call(&open.id)), open.cwd.clone());
        self.keep_open(open);
        happening
    }

    /// The latest call is denied.
    pub(super) fn hold(&mut self) {
        if let Some(open) = self.open.last_mut() {
            (open.stage, open.kept, open.delegate) = (Stage::Held, None, None);
        }
    }

    pub(super) fn awaits(&self, deed: &Deed) -> bool {
        self.position(deed).is_some()
    }

    pub(super) fn delegate(&self) -> Option<&String> {
        self.open.iter().rev().find_map(|open| open.delegate.as_ref())
    }

    /// Takes a result that a hook tells. A call that was not announced comes before it.
    pub(super) fn answer(&mut self, deed: &Deed, outcome: &Outcome) -> Vec<Happening> {
        if deed.id.is_none() && outcome.is_mishap() {
            self.expect_echo(deed.tool);
        }
        match self.position(deed) {
            Some(index) => self.close(index, deed, outcome).into_iter().collect(),
            None if deed.id.as_ref().is_some_and(|id| self.is_settled(Digest::of(id))) => vec![],
            None => self.whole_step(deed, outcome),
        }
    }

    /// The transcript will show a mishap for a call whose result a hook has told.
    pub(super) fn expect_echo(&mut self, tool: Tool) {
        push_bounded(&mut self.echoes, tool, MOST_ECHOES);
    }

    /// Takes the last word on a call of a batch.
    pub(super) fn recap(&mut self, deed: &Deed, outcome: &Outcome) -> Vec<Happening> {
        let is_running = |index: usize| self.open[index].stage == Stage::Running;
        let Some(id) = deed.id.as_ref().filter(|_| !self.position(deed).is_some_and(is_running))
        else {
            return Vec::new();
        };
        let happenings = self.answer(deed, outcome);
        if id.len() < SHORTEST_UNIQUE_ID {
            self.settled.retain(|settled| *settled != Digest::of(id));
        }
        happenings
    }

    /// Takes a result from the transcript, which hooks may have told already.
    pub(super) fn sight(&mut self, sighting: &Sighting) -> Vec<Happening> {
        let Sighting { deed, outcome, .. } = sighting;
        let id = Digest::of(deed.id.as_deref().unwrap_or_default());
        let key = if outcome.is_running() { id.and("running") } else { id };
        if self.is_settled(key) {
            return Vec::new();
        }
        let index = match sighting.shares_id {
            true => self.position(deed),
            false => self.likeliest(deed, outcome),
        };
        let is_refused = outcome.ending == Some(Ending::Denied) && index.is_some();
        let echo = self.echoes.iter().position(|tool| *tool == deed.tool && !is_refused);
        let is_recent = sighting.at.is_some_and(|at| at >= self.since);
        let happenings = match (echo, index) {
            (Some(echo), _) if is_recent => {
                self.echoes.remove(echo);
                Vec::new()
            }
            (_, Some(index)) => self.close(index, deed, outcome).into_iter().collect(),
            // It has run, so there is no call left to hold.
            _ if is_recent && sighting.is_typed => self.whole_step(deed, outcome).split_off(1),
            _ if is_recent && sighting.may_be_unannounced => self.whole_step(deed, outcome),
            // Its own hook may be yet to come.
            _ if sighting.shares_id => return Vec::new(),
            _ => Vec::new(),
        };
        self.settle(key);
        happenings
    }

    pub(super) fn runs(&self, job: &str) -> bool {
        self.open.iter().any(|open| open.job.as_deref() == Some(job))
    }

    pub(super) fn end_job(&mut self, job: &str, outcome: &Outcome) -> Option<Happening> {
        let index = self.open.iter().position(|open| open.job.as_deref() == Some(job))?;
        let deed = self.open[index].kept.take()?;
        self.close(index, &deed, outcome)
    }

    /// Fails the patches that were announced and never heard of again: all of them, or only those
    /// that `next` repeats. They stay unsettled, so that a success which does come is not lost.
    pub(super) fn give_up_patches(&mut self, all: bool, next: Option<&Deed>) -> Vec<Happening> {
        let repeat = |open: &OpenCall| next.filter(|next| next.digest == open.digest);
        let lost = self.open.extract_if(.., |open| {
            open.stage == Stage::Announced && open.kept.is_some() && (all || repeat(open).is_some())
        });
        let failures = lost.filter_map(|open| {
            let call = repeat(&open).or(open.kept.as_ref())?.call(&open.id);
            Some((EventKind::Tool(call, ended(UNEXPLAINED_FAILURE, Ending::Failed)), open.cwd))
        });
        failures.collect()
    }

    /// The turn is over, so only background jobs can still have a result.
    pub(super) fn end_turn(&mut self) {
        self.open.retain(|open| open.stage == Stage::Running);
    }

    pub(super) fn edit_text(&mut self, edit: &mut impl FnMut(&mut String)) {
        let kept = self.open.iter_mut().filter_map(|open| open.kept.as_mut());
        kept.for_each(|deed| deed.edit_text(edit));
    }

    fn new_call(&mut self, deed: &Deed, cwd: Option<&str>) -> OpenCall {
        let id = deed.id.clone().unwrap_or_else(|| {
            self.unnamed_calls = self.unnamed_calls.wrapping_add(1);
            format!("unnamed-{}", self.unnamed_calls)
        });
        OpenCall {
            id,
            digest: deed.digest,
            stage: Stage::Announced,
            cwd: deed.cwd.as_deref().or(cwd).map(str::to_owned),
            job: None,
            kept: None,
            delegate: None,
        }
    }

    fn whole_step(&mut self, deed: &Deed, outcome: &Outcome) -> Vec<Happening> {
        let call = self.announce(deed, None, |_| {});
        [call].into_iter().chain(self.close(self.open.len() - 1, deed, outcome)).collect()
    }

    fn position(&self, deed: &Deed) -> Option<usize> {
        self.open.iter().rposition(|open| match &deed.id {
            Some(id) => open.id == *id,
            None => open.digest == deed.digest && open.stage == Stage::Announced,
        })
    }

    /// The oldest open call with the same text. What we held back can only have been denied.
    fn likeliest(&self, deed: &Deed, outcome: &Outcome) -> Option<usize> {
        let stages: &[Stage] = match outcome.ending {
            Some(Ending::Denied) => &[Stage::Held, Stage::Announced],
            Some(Ending::Running) => &[Stage::Announced],
            _ => &[Stage::Running, Stage::Announced],
        };
        stages.iter().find_map(|stage| {
            self.open.iter().position(|open| open.digest == deed.digest && open.stage == *stage)
        })
    }

    fn close(&mut self, index: usize, deed: &Deed, outcome: &Outcome) -> Option<Happening> {
        if outcome.is_running() && self.open[index].stage == Stage::Running {
            return None;
        }
        let mut open = self.open.remove(index);
        let kind = EventKind::Tool(deed.call(&open.id), outcome.report(deed.tool));
        let cwd = deed.cwd.clone().or_else(|| open.cwd.clone());
        if outcome.is_running() {
            (open.stage, open.kept, open.delegate) = (Stage::Running, None, None);
            if let Some(job) = &outcome.job {
                open.job = Some(job.clone());
                open.keep(deed);
            }
            self.keep_open(open);
        } else if deed.id.is_some() {
            self.settle(Digest::of(&open.id));
        }
        Some((kind, cwd))
    }

    fn keep_open(&mut self, open: OpenCall) {
        let keeps_text = |open: &OpenCall| open.kept.is_some();
        if keeps_text(&open)
            && self.open.iter().filter(|open| keeps_text(open)).count() >= MOST_KEPT_DEEDS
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

/// Adds an item, and drops the oldest ones beyond `most`.
pub(super) fn push_bounded<T>(items: &mut Vec<T>, item: T, most: usize) {
    items.push(item);
    items.drain(..items.len().saturating_sub(most));
}
