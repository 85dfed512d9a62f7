//! What every reader has to keep track of: which calls await a result, and what was last said.

use std::collections::VecDeque;
use std::hash::Hash;

use jiff::Timestamp;
use sakshi_supervisor::event::{Call, Ending, Event, EventKind, Report, Via};

use crate::author;
use crate::calls::{self, Request};
use crate::seen::Seen;
use crate::strings::clip;
use crate::transcript::{Entry, Warning};
use crate::usage::{Meter, Usage};

const MOST_OPEN_CALLS: usize = 1024;
const MOST_OPEN_BYTES: usize = 8 << 20;
const MOST_SPEAKERS: usize = 16;
/// A longer id or path is no id or path, and every event would hold a copy.
const LONGEST_NAME: usize = 4 << 10;

/// Whose record is being read, and where and when it was made.
#[derive(Debug, Default)]
pub(crate) struct Place {
    pub(crate) run: Option<String>,
    pub(crate) agent: Option<String>,
    pub(crate) project: Option<String>,
    pub(crate) cwd: Option<String>,
    pub(crate) at: Option<Timestamp>,
    pub(crate) via: Option<Via>,
}

/// A call whose final result has not been read.
#[derive(Debug)]
pub(crate) struct OpenCall {
    pub(crate) call: Call,
    /// The host's name for the background job that the call has become.
    pub(crate) job: Option<String>,
    /// What the job has printed so far. `None` until it is reported as running.
    pub(crate) printed: Option<String>,
    agent: Option<String>,
    cwd: Option<String>,
    pub(crate) via: Option<Via>,
}

impl OpenCall {
    fn size(&self) -> usize {
        let Call { input, old, new, more_paths, .. } = &self.call;
        let optional = [old, new, &self.job, &self.printed].into_iter().flatten();
        optional.chain([input]).chain(more_paths).map(String::len).sum()
    }
}

/// A message that is the turn's last unless a call follows it.
#[derive(Debug)]
struct Said {
    agent: Option<String>,
    text: String,
    at: Option<Timestamp>,
}

/// Turns what a reader finds into entries, each call once and each result tied to its call.
#[derive(Debug, Default)]
pub(crate) struct Ledger {
    pub(crate) place: Place,
    /// The line that the current record starts on.
    pub(crate) line: u64,
    /// The subagent that the whole file belongs to.
    pub(crate) owner: Option<String>,
    /// Whether a line that is not UTF-8 has been warned of.
    pub(crate) has_lost_characters: bool,
    entries: VecDeque<Entry>,
    open: VecDeque<OpenCall>,
    open_bytes: usize,
    said: Vec<Said>,
    /// The agent that replied last comes last.
    meters: Vec<(Option<String>, Meter)>,
    seen: Seen,
    started: bool,
    unnamed_calls: u64,
}

impl Ledger {
    pub(crate) fn next_entry(&mut self) -> Option<Entry> {
        self.entries.pop_front()
    }

    pub(crate) fn warn(&mut self, cause: impl Into<String>) {
        self.entries.push_back(Entry::Warning(Warning { line: self.line, cause: cause.into() }));
    }

    /// How many entries have not been taken yet.
    pub(crate) fn waiting(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn has_started(&self) -> bool {
        self.started
    }

    /// Ends the run so far, and forgets it: the file goes on with another.
    pub(crate) fn next_run(&mut self) {
        self.end_all_turns();
        let entries = std::mem::take(&mut self.entries);
        *self = Self { entries, line: self.line, ..Self::default() };
    }

    /// Passes on an event that needs nothing added.
    pub(crate) fn push(&mut self, event: Event) {
        self.started = true;
        self.entries.push_back(Entry::Event(event));
    }

    /// Whether this is the first time that `key` comes up in the file.
    pub(crate) fn is_new(&mut self, key: impl Hash) -> bool {
        self.seen.insert(key)
    }

    /// [`Ledger::is_new`] for the id of a call.
    pub(crate) fn is_new_call(&mut self, id: &str) -> bool {
        self.seen.insert_call(id, self.place.at)
    }

    /// Adds what a reply has used to the tokens of its agent's later events.
    pub(crate) fn spend(&mut self, usage: Option<Usage>) {
        let Some(usage) = usage else { return };
        let agent = name(self.place.agent.as_deref());
        let known = self.meters.iter().position(|(owner, _)| *owner == agent);
        let mut meter = known.map(|index| self.meters.remove(index).1).unwrap_or_default();
        meter.add(usage);
        if self.meters.len() == MOST_SPEAKERS
            && let Some(idlest) = self.meters.iter().position(|(owner, _)| owner.is_some())
        {
            self.meters.remove(idlest);
        }
        self.meters.push((agent, meter));
    }

    /// A message in the user's name, of which the user may have typed all, some or nothing.
    pub(crate) fn message(&mut self, text: String) {
        if self.place.agent.is_some() {
            return self.prompt(text);
        }
        for (via, text) in author::split(&text) {
            match via {
                Some(via) => self.prompt_via(via, text),
                None => self.prompt(text),
            }
        }
    }

    pub(crate) fn prompt(&mut self, text: String) {
        self.emit(self.event(EventKind::Prompt(clip(text))));
    }

    /// A prompt that the user did not type as it stands.
    pub(crate) fn prompt_via(&mut self, via: Via, text: String) {
        let mut event = self.event(EventKind::Prompt(clip(text)));
        event.via = Some(via);
        self.emit(event);
    }

    pub(crate) fn compact(&mut self) {
        self.emit(self.event(EventKind::Compact));
    }

    /// Records a call, unless it was recorded before. Returns its id if it is new.
    pub(crate) fn call(&mut self, id: Option<String>, request: Request) -> Option<String> {
        let id = name(id.as_deref()).unwrap_or_else(|| {
            self.unnamed_calls += 1;
            format!("unnamed-{}", self.unnamed_calls)
        });
        if !self.is_new_call(&id) {
            return None;
        }
        self.seen.insert(("id", &id));
        self.unsay();
        let Request { mut call, workdir } = request;
        call.id = Some(id.clone());
        call.input = clip(call.input);
        call.old = call.old.map(clip);
        call.new = call.new.map(clip);
        let mut event = self.event(EventKind::Call(call.clone()));
        if let Some(workdir) = name(workdir.as_deref()) {
            event.cwd = Some(calls::resolve(event.cwd.as_deref(), &workdir));
        }
        let (agent, cwd) = (event.agent.clone(), event.cwd.clone());
        self.keep_open(OpenCall { call, job: None, printed: None, agent, cwd, via: event.via });
        self.emit(event);
        Some(id)
    }

    /// [`Ledger::call`] for a command that is typed into the shell which runs as `job`.
    pub(crate) fn type_into(
        &mut self,
        job: Option<String>,
        id: Option<String>,
        request: Request,
    ) -> Option<String> {
        let via = self.place.via.replace(Via::Stdin);
        let id = self.call(id, request);
        self.place.via = via;
        if let Some(open) = self.open.back_mut().filter(|_| id.is_some()) {
            open.job = name(job.as_deref());
            self.open_bytes += open.job.as_ref().map_or(0, String::len);
        }
        id
    }

    /// Whether a call with this id was recorded, answered or not.
    pub(crate) fn knows(&self, id: &str) -> bool {
        self.seen.contains(("id", id))
    }

    pub(crate) fn open_call(&self, id: &str) -> Option<&OpenCall> {
        self.open.get(self.position(id)?)
    }

    /// The call with this id, if no result at all has been read for it.
    pub(crate) fn unanswered(&self, id: &str) -> Option<&Call> {
        self.open_call(id).filter(|open| open.printed.is_none()).map(|open| &open.call)
    }

    /// The id of the latest call that goes on in the background and passes `test`.
    pub(crate) fn running(&self, test: impl Fn(&OpenCall) -> bool) -> Option<String> {
        self.open.iter().rfind(|open| open.printed.is_some() && test(open))?.call.id.clone()
    }

    /// The id of the call that became this background job.
    pub(crate) fn running_as(&self, job: &str) -> Option<String> {
        self.running(|open| open.job.as_deref() == Some(job))
    }

    /// Records a result. A call that is still running stays open, as `job`, for its final one.
    pub(crate) fn result(&mut self, id: &str, mut report: Report, job: Option<String>) {
        let Some(mut open) = self.take_open(id) else { return };
        report = calls::clipped(open.call.tool, report);
        let origin = (open.agent.clone(), open.cwd.clone(), open.via);
        let kind = if report.ending == Some(Ending::Running) {
            let is_news = open.printed.replace(report.output.clone()).is_none();
            let call = open.call.clone();
            self.keep_open(OpenCall { job, ..open });
            if !is_news {
                return;
            }
            EventKind::Tool(call, report)
        } else {
            EventKind::Tool(open.call, report)
        };
        let mut event = self.event(kind);
        (event.agent, event.cwd, event.via) = origin;
        self.emit(event);
    }

    /// Adds what a poll has shown to a running call's output, and returns all of it.
    pub(crate) fn add_output(&mut self, id: &str, more: &str) -> String {
        let Some(mut open) = self.take_open(id) else { return more.to_owned() };
        let printed = clip(open.printed.take().unwrap_or_default() + more);
        self.keep_open(OpenCall { printed: Some(printed.clone()), ..open });
        printed
    }

    /// Notes the agent's latest message in place of the one before.
    pub(crate) fn say(&mut self, text: &str) {
        self.unsay();
        self.say_more(text);
    }

    /// Notes a further part of the agent's latest message.
    pub(crate) fn say_more(&mut self, text: &str) {
        let text = match self.take_said() {
            Some(earlier) => format!("{}\n{text}", earlier.text),
            None => text.to_owned(),
        };
        if self.said.len() == MOST_SPEAKERS {
            let oldest = self.said.remove(0);
            self.stop(oldest);
        }
        let agent = name(self.place.agent.as_deref());
        self.said.push(Said { agent, text: clip(text), at: self.place.at });
    }

    /// The latest message turned out not to end the turn.
    pub(crate) fn unsay(&mut self) {
        self.take_said();
    }

    /// The turn is over: its last message, if no call came after it, is a stop.
    pub(crate) fn end_turn(&mut self) {
        if let Some(said) = self.take_said() {
            self.stop(said);
        }
    }

    /// [`Ledger::end_turn`] for every agent in the file.
    pub(crate) fn end_all_turns(&mut self) {
        for said in std::mem::take(&mut self.said) {
            self.stop(said);
        }
    }

    /// The file is over. Even one in which nothing happened has a start.
    pub(crate) fn finish(&mut self) {
        self.end_all_turns();
        self.start(self.place.at);
    }

    fn stop(&mut self, said: Said) {
        let mut event = self.event(EventKind::Stop(said.text));
        (event.agent, event.at, event.via) = (said.agent, said.at, None);
        self.emit(event);
    }

    fn take_said(&mut self) -> Option<Said> {
        let index = self.said.iter().position(|said| said.agent == self.place.agent)?;
        Some(self.said.remove(index))
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.open.iter().rposition(|open| open.call.id.as_deref() == Some(id))
    }

    fn take_open(&mut self, id: &str) -> Option<OpenCall> {
        let open = self.open.remove(self.position(id)?)?;
        self.open_bytes -= open.size();
        Some(open)
    }

    fn keep_open(&mut self, open: OpenCall) {
        self.open_bytes += open.size();
        while (self.open.len() >= MOST_OPEN_CALLS || self.open_bytes > MOST_OPEN_BYTES)
            && let Some(oldest) = self.open.pop_front()
        {
            self.open_bytes -= oldest.size();
        }
        self.open.push_back(open);
    }

    fn event(&self, kind: EventKind) -> Event {
        let mut event = Event::from(kind);
        event.run = name(self.place.run.as_deref());
        event.agent = name(self.place.agent.as_deref());
        event.project = name(self.place.project.as_deref());
        event.cwd = name(self.place.cwd.as_deref());
        event.at = self.place.at;
        event.via = self.place.via;
        event
    }

    fn emit(&mut self, mut event: Event) {
        let meter = self.meters.iter().rfind(|(agent, _)| *agent == event.agent);
        event.tokens = meter.and_then(|(_, meter)| meter.total());
        self.start(event.at);
        self.push(event);
    }

    /// Starts the run if it has not started. Left alone, that waits for the first event, since the
    /// lines before it tell whose run this is.
    pub(crate) fn start(&mut self, at: Option<Timestamp>) {
        if !self.started {
            let mut start = self.event(EventKind::Start);
            (start.agent, start.at, start.via) = (name(self.owner.as_deref()), at, None);
            self.push(start);
        }
    }
}

pub(crate) fn name(text: Option<&str>) -> Option<String> {
    text.filter(|text| (1..=LONGEST_NAME).contains(&text.len())).map(str::to_owned)
}
