//! Builds events from what a reader finds: it pairs results with calls, and tells a turn's last message.

use std::collections::VecDeque;
use std::hash::Hash;

use jiff::Timestamp;
use sakshi_model::event::{Call, Ending, Event, EventKind, Report, Via};

use crate::author;
use crate::bounded::RecentKeys;
use crate::calls::{self, ToolCall};
use crate::json::strings::{clip, name};
use crate::usage::{TokenCounter, Usage};

const MOST_OPEN_CALLS: usize = 1024;
const MOST_OPEN_BYTES: usize = 8 << 20;
const MOST_AGENTS: usize = 16;

#[derive(Debug, Clone, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "nearly every item is an event")]
pub enum Item {
    Event(Event),
    /// A part of the file that could not be read. Reading goes on after it.
    Warning(Warning),
}

/// A line that could not be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Warning {
    /// Its place in the file, from 1.
    pub line: u64,
    pub cause: String,
}

/// Whose record is being read, and where and when it was made.
#[derive(Debug, Default)]
pub struct Origin {
    pub run: Option<String>,
    /// The subagent, if it is one.
    pub agent: Option<String>,
    pub project: Option<String>,
    pub cwd: Option<String>,
    pub at: Option<Timestamp>,
    /// How it came to be on record, if not in the usual way.
    pub via: Option<Via>,
}

impl Origin {
    /// Changes the working directory. The first one is the project.
    pub fn enter(&mut self, folder: &str) {
        self.project.get_or_insert_with(|| folder.to_owned());
        self.cwd = Some(folder.to_owned());
    }
}

/// A call whose final result has not been read.
#[derive(Debug)]
pub struct OpenCall {
    /// The call, with its id.
    pub call: Call,
    /// The host's name for the background job that the call has become.
    pub job: Option<String>,
    /// What the job has printed so far. `None` until it is reported as running.
    pub printed: Option<String>,
    agent: Option<String>,
    cwd: Option<String>,
    pub via: Option<Via>,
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
struct PendingMessage {
    agent: Option<String>,
    text: String,
    at: Option<Timestamp>,
}

/// Turns what a reader finds into items, each call once and each result tied to its call.
#[derive(Debug, Default)]
pub struct EventBuilder {
    /// What the next events are given.
    pub origin: Origin,
    /// The line that the current record starts on.
    pub line: u64,
    /// The subagent that the whole file belongs to.
    pub owner: Option<String>,
    /// Whether a line that is not UTF-8 has been warned of.
    pub(crate) has_lost_characters: bool,
    items: VecDeque<Item>,
    open: VecDeque<OpenCall>,
    open_bytes: usize,
    said: Vec<PendingMessage>,
    /// The agent that replied last comes last.
    counters: Vec<(Option<String>, TokenCounter)>,
    seen: RecentKeys,
    started: bool,
    unnamed_calls: u64,
}

impl EventBuilder {
    pub(crate) fn next_item(&mut self) -> Option<Item> {
        self.items.pop_front()
    }

    /// The first event that has not been taken yet.
    pub(crate) fn peek_event(&self) -> Option<&Event> {
        self.items.iter().find_map(|item| match item {
            Item::Event(event) => Some(event),
            Item::Warning(_) => None,
        })
    }

    /// Warns of the current line.
    pub fn warn(&mut self, cause: impl Into<String>) {
        self.items.push_back(Item::Warning(Warning { line: self.line, cause: cause.into() }));
    }

    /// How many items have not been taken yet.
    pub fn waiting(&self) -> usize {
        self.items.len()
    }

    pub fn has_started(&self) -> bool {
        self.started
    }

    /// Ends the run so far, and forgets it: the file goes on with another.
    pub fn next_run(&mut self) {
        self.end_all_turns();
        let items = std::mem::take(&mut self.items);
        *self = Self { items, line: self.line, ..Self::default() };
    }

    /// Passes on an event that needs nothing added.
    pub fn push(&mut self, event: Event) {
        self.started = true;
        self.items.push_back(Item::Event(event));
    }

    /// Whether this is the first time that `key` comes up in the file.
    pub fn is_new(&mut self, key: impl Hash) -> bool {
        self.seen.insert(key)
    }

    /// [`EventBuilder::is_new`] for the id of a call.
    pub fn is_new_call(&mut self, id: &str) -> bool {
        self.seen.insert_call(id, self.origin.at)
    }

    /// Adds what a reply has used to the tokens of its agent's later events.
    pub fn count_tokens(&mut self, usage: Option<Usage>) {
        let Some(usage) = usage else { return };
        let agent = name(self.origin.agent.as_deref());
        let known = self.counters.iter().position(|(owner, _)| *owner == agent);
        let mut counter = known.map(|index| self.counters.remove(index).1).unwrap_or_default();
        counter.add(usage);
        if self.counters.len() == MOST_AGENTS
            && let Some(idlest) = self.counters.iter().position(|(owner, _)| owner.is_some())
        {
            self.counters.remove(idlest);
        }
        self.counters.push((agent, counter));
    }

    /// A message in the user's name, of which the user may have typed all, some or nothing.
    pub fn message(&mut self, text: String) {
        if self.origin.agent.is_some() {
            return self.prompt(text);
        }
        for (via, text) in author::split(&text) {
            match via {
                Some(via) => self.prompt_via(via, text),
                None => self.prompt(text),
            }
        }
    }

    /// A prompt that is taken as it stands.
    pub fn prompt(&mut self, text: String) {
        self.emit(self.event(EventKind::Prompt(clip(text))));
    }

    /// A prompt that the user did not type as it stands.
    pub fn prompt_via(&mut self, via: Via, text: String) {
        self.emit(Event { via: Some(via), ..self.event(EventKind::Prompt(clip(text))) });
    }

    /// The context was replaced by a summary.
    pub fn compact(&mut self) {
        self.emit(self.event(EventKind::Compact));
    }

    /// Records a call, unless it was recorded before. Returns its id if it is new.
    pub fn call(&mut self, id: Option<String>, request: ToolCall) -> Option<String> {
        let id = name(id.as_deref()).unwrap_or_else(|| {
            self.unnamed_calls += 1;
            format!("unnamed-{}", self.unnamed_calls)
        });
        if !self.is_new_call(&id) {
            return None;
        }
        self.seen.insert(("id", &id));
        self.discard_message();
        let ToolCall { call, workdir } = request;
        let call = calls::clipped_call(call, Some(id.clone()));
        let mut event = self.event(EventKind::Call(call.clone()));
        if let Some(workdir) = name(workdir.as_deref()) {
            event.cwd = Some(calls::resolve(event.cwd.as_deref(), &workdir));
        }
        let (agent, cwd) = (event.agent.clone(), event.cwd.clone());
        self.keep_open(OpenCall { call, job: None, printed: None, agent, cwd, via: event.via });
        self.emit(event);
        Some(id)
    }

    /// [`EventBuilder::call`] for a command that is typed into the shell which runs as `job`.
    pub fn type_into(
        &mut self,
        job: Option<String>,
        id: Option<String>,
        request: ToolCall,
    ) -> Option<String> {
        let via = self.origin.via.replace(Via::Stdin);
        let id = self.call(id, request);
        self.origin.via = via;
        if let Some(open) = self.open.back_mut().filter(|_| id.is_some()) {
            open.job = name(job.as_deref());
            self.open_bytes += open.job.as_ref().map_or(0, String::len);
        }
        id
    }

    /// Whether a call with this id was recorded, answered or not.
    pub fn knows(&self, id: &str) -> bool {
        self.seen.contains(("id", id))
    }

    /// The call with this id, until its final result.
    pub fn open_call(&self, id: &str) -> Option<&OpenCall> {
        self.open.get(self.position(id)?)
    }

    /// The call with this id, if no result at all has been read for it.
    pub fn unanswered(&self, id: &str) -> Option<&Call> {
        self.open_call(id).filter(|open| open.printed.is_none()).map(|open| &open.call)
    }

    /// The id of the latest call that goes on in the background and passes `test`.
    pub fn running(&self, test: impl Fn(&OpenCall) -> bool) -> Option<String> {
        self.open.iter().rfind(|open| open.printed.is_some() && test(open))?.call.id.clone()
    }

    /// The id of the call that became this background job.
    pub fn running_as(&self, job: &str) -> Option<String> {
        self.running(|open| open.job.as_deref() == Some(job))
    }

    /// Records a result. A call that is still running stays open, as `job`, for its final one.
    pub fn result(&mut self, id: &str, mut report: Report, job: Option<String>) {
        let Some(mut open) = self.take_open(id) else { return };
        report = calls::clipped(open.call.tool, report);
        let (agent, cwd, via) = (open.agent.clone(), open.cwd.clone(), open.via);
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
        self.emit(Event { agent, cwd, via, ..self.event(kind) });
    }

    /// Adds what a poll has shown to a running call's output, and returns all of it.
    pub fn add_output(&mut self, id: &str, more: &str) -> String {
        let Some(mut open) = self.take_open(id) else { return more.to_owned() };
        let printed = clip(open.printed.take().unwrap_or_default() + more);
        self.keep_open(OpenCall { printed: Some(printed.clone()), ..open });
        printed
    }

    /// Notes the agent's latest message in place of the one before.
    pub fn say(&mut self, text: &str) {
        self.discard_message();
        self.say_more(text);
    }

    /// Notes a further part of the agent's latest message.
    pub fn say_more(&mut self, text: &str) {
        let text = match self.take_message() {
            Some(earlier) => format!("{}\n{text}", earlier.text),
            None => text.to_owned(),
        };
        if self.said.len() == MOST_AGENTS {
            let oldest = self.said.remove(0);
            self.stop(oldest);
        }
        let agent = name(self.origin.agent.as_deref());
        self.said.push(PendingMessage { agent, text: clip(text), at: self.origin.at });
    }

    /// The latest message turned out not to end the turn.
    pub fn discard_message(&mut self) {
        self.take_message();
    }

    /// The turn is over: its last message, if no call came after it, is a stop.
    pub fn end_turn(&mut self) {
        if let Some(said) = self.take_message() {
            self.stop(said);
        }
    }

    /// [`EventBuilder::end_turn`] for every agent in the file.
    pub fn end_all_turns(&mut self) {
        for said in std::mem::take(&mut self.said) {
            self.stop(said);
        }
    }

    /// The file is over. Even one in which nothing happened has a start.
    pub(crate) fn finish(&mut self) {
        self.end_all_turns();
        self.start(self.origin.at);
    }

    fn stop(&mut self, said: PendingMessage) {
        let PendingMessage { agent, text, at } = said;
        self.emit(Event { agent, at, via: None, ..self.event(EventKind::Stop(text)) });
    }

    fn take_message(&mut self) -> Option<PendingMessage> {
        let index = self.said.iter().position(|said| said.agent == self.origin.agent)?;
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
        let Origin { run, agent, project, cwd, at, via } = &self.origin;
        let [run, agent, project, cwd] = [run, agent, project, cwd].map(|it| name(it.as_deref()));
        Event { run, agent, project, cwd, at: *at, via: *via, ..kind.into() }
    }

    fn emit(&mut self, mut event: Event) {
        let counter = self.counters.iter().rfind(|(agent, _)| *agent == event.agent);
        event.tokens = counter.and_then(|(_, counter)| counter.total());
        self.start(event.at);
        self.push(event);
    }

    /// Starts the run if it has not started. Left alone, that waits for the first event, since the
    /// lines before it tell whose run this is.
    pub fn start(&mut self, at: Option<Timestamp>) {
        if !self.started {
            let agent = name(self.owner.as_deref());
            self.push(Event { agent, at, via: None, ..self.event(EventKind::Start) });
        }
    }
}
