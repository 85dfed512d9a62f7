//! What must be remembered between the hooks of one session.

use jiff::Timestamp;
use sakshi_model::MARK;
use sakshi_model::event::{Event, EventKind, Tool, Via};
use sakshi_text::Digest;
use sakshi_transcript::author;
use sakshi_transcript::bounded::push_bounded;
use serde::{Deserialize, Serialize};

use super::Hook;
use super::agent::{AgentState, NewEvent, make_storable};
use super::duplicates::RecentPayloads;
use super::event::{HookCall, HookEvent, HookResult, ScheduleSource, SubagentTask};
use super::permission::Permission;
use super::protocol::Point;
use super::respond::ReplyTarget;
use crate::schedule::Schedule;

const MOST_AGENTS: usize = 16;
const MOST_TASKS: usize = 8;

/// What is remembered between one session's hooks, bounded in size.
///
/// It holds ids, folders and digests. The few texts that it needs are redacted and shortened as
/// they come in: a background job's command, a patch without a result, a subagent's task.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HookSession {
    /// The agent heard from last comes last.
    #[serde(rename = "lanes")]
    pub(super) agents: Vec<AgentState>,
    #[serde(rename = "twins")]
    payloads: RecentPayloads,
    /// Tasks whose subagents have not started, by the digest of their call.
    #[serde(rename = "errands")]
    tasks: Vec<(Digest, SubagentTask)>,
    unnamed_agents: u64,
    compacted_at: Option<Timestamp>,
    /// The time of the latest prompt that was taken from the transcript.
    #[serde(skip_serializing_if = "Option::is_none")]
    side_prompt_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Schedule::is_empty")]
    schedule: Schedule,
    /// The latest prompt, if it was not the user's.
    #[serde(skip_serializing_if = "Option::is_none")]
    relayed: Option<Digest>,
    /// Whether a prompt has come since the session's start, where a hook told of that start.
    #[serde(skip_serializing_if = "Option::is_none")]
    is_prompted: Option<bool>,
    /// The length and digest of what the host has collected of this turn's messages.
    said: Option<(usize, Digest)>,
    #[serde(rename = "floor")]
    pub(super) target: ReplyTarget,
}

/// The events of one hook, as they are found.
struct NewEvents<'a> {
    hook: &'a Hook,
    events: Vec<Event>,
}

impl NewEvents<'_> {
    fn add(&mut self, agent: &Option<String>, events: impl IntoIterator<Item = NewEvent>) {
        for (kind, cwd) in events {
            self.events.push(Event {
                run: Some(self.hook.session.clone()),
                agent: agent.clone(),
                cwd: cwd.or_else(|| self.hook.cwd.clone()),
                at: Some(self.hook.at),
                ..kind.into()
            });
        }
    }

    fn add_plain(&mut self, kind: EventKind) {
        self.add(&self.hook.agent, [(kind, None)]);
    }

    fn add_prompt(&mut self, via: Option<Via>, text: String) {
        self.add_plain(EventKind::Prompt(text));
        self.events.last_mut().into_iter().for_each(|event| event.via = via);
    }
}

impl HookSession {
    /// The hook's events that are new, in order. They have everything but a `project`.
    pub fn admit(&mut self, hook: &Hook) -> Vec<Event> {
        self.target = ReplyTarget::default();
        if !self.payloads.is_first(hook.fingerprint, hook.at) {
            return Vec::new();
        }
        (self.target.is_open, self.target.listener) = (true, hook.agent.clone());
        self.state(&hook.agent, hook.at);
        let mut admitted = NewEvents { hook, events: Vec::new() };
        for event in &hook.events {
            self.take(event, &mut admitted);
        }
        self.target.note_agents(&admitted.events);
        admitted.events
    }

    /// [`Hook::permission`] for the hook that was admitted last, until its reply is made. It is
    /// `None` for the second run of a hook that is registered twice, so that one prompt counts
    /// once, and it knows the subagent where the host names none.
    pub fn permission(&self, hook: &Hook) -> Option<Permission> {
        let mut permission = hook.permission().filter(|_| self.target.is_open)?.clone();
        permission.agent.clone_from(&self.target.listener);
        Some(permission)
    }

    /// Whether the hook that was admitted last may wait for a person, up to
    /// [`LONGEST_WAIT`](super::LONGEST_WAIT). Ask before its reply is made. Only the stop of the
    /// session's own agent may, and of a hook that is registered twice only the first run, since
    /// the host waits for both.
    pub fn may_wait(&self, hook: &Hook) -> bool {
        self.target.is_open && hook.point == Point::Stop && hook.agent.is_none()
    }

    pub(super) fn state(&mut self, agent: &Option<String>, at: Timestamp) -> &mut AgentState {
        let state = match self.agents.iter().position(|state| state.agent == *agent) {
            Some(index) => self.agents.remove(index),
            None => AgentState::new(agent.clone(), at),
        };
        if self.agents.len() >= MOST_AGENTS
            && let Some(idlest) = self.agents.iter().position(|state| state.agent.is_some())
        {
            self.agents.remove(idlest);
        }
        self.agents.push_mut(state)
    }

    fn take(&mut self, event: &HookEvent, admitted: &mut NewEvents) {
        let Hook { agent, at, .. } = admitted.hook;
        match event {
            HookEvent::Start => {
                self.state(agent, *at).end_turn();
                self.is_prompted = Some(false);
                admitted.add_plain(EventKind::Start);
            }
            HookEvent::Compact => admitted.add_plain(EventKind::Compact),
            HookEvent::CompactedAt(then) => {
                if *then >= self.state(agent, *at).since && Some(*then) > self.compacted_at {
                    self.compacted_at = Some(*then);
                    admitted.add_plain(EventKind::Compact);
                }
            }
            HookEvent::Prompt(text) => self.prompt(text.as_deref(), false, admitted),
            HookEvent::Relayed(text) => self.prompt(Some(text), true, admitted),
            // The user may type the very words that the agent has scheduled.
            HookEvent::Typed(text) if self.relayed == Some(Digest::of(text)) => {
                self.relayed = None;
                let parts = author::split(text).into_iter();
                let parts = parts.filter(|(via, _)| *via != Some(Via::Relayed));
                parts.for_each(|(via, text)| admitted.add_prompt(via, text));
            }
            HookEvent::Scheduled(ScheduleSource::Job, all) => {
                all.iter().for_each(|it| self.schedule.add(it))
            }
            HookEvent::Scheduled(ScheduleSource::List, all) => self.schedule.update(all),
            HookEvent::Scheduled(ScheduleSource::History, all) => {
                all.iter().for_each(|it| self.schedule.add_if_unknown(it));
            }
            HookEvent::SidePrompt(via, text, then) => {
                if *then >= self.state(agent, *at).since && Some(*then) > self.side_prompt_at {
                    self.side_prompt_at = Some(*then);
                    if *via != Via::SlashCommand || self.relayed.is_none() {
                        admitted.add_prompt(Some(*via), text.clone());
                    }
                }
            }
            HookEvent::Stop { text, is_prolonged } => self.stop(text, *is_prolonged, admitted),
            HookEvent::SubagentStart { kind } => self.start_subagent(kind.as_deref(), admitted),
            HookEvent::Before(call, task) => self.before(call, task.as_ref(), admitted),
            HookEvent::After(call, result) => self.after(call, result, admitted),
            HookEvent::BatchResult(call, result) => {
                self.drop_failed_task(call, result);
                admitted.add(agent, self.state(agent, *at).batch_result(call, result));
            }
            HookEvent::FromTranscript(found) => {
                let events = self.state(agent, *at).take_from_transcript(found);
                if !events.is_empty() {
                    self.drop_failed_task(&found.call, &found.result);
                }
                admitted.add(agent, events);
            }
            HookEvent::JobEnd(job, result) => {
                if let Some(state) = self.agents.iter_mut().find(|state| state.runs(job)) {
                    let end = state.end_job(job, result);
                    admitted.add(&state.agent, end);
                }
            }
            HookEvent::Permission(_) => self.target.listener = self.acting(admitted.hook),
            HookEvent::NoTranscript
            | HookEvent::BareError(_)
            | HookEvent::Typed(_)
            | HookEvent::Unlogged => {}
        }
    }

    fn prompt(&mut self, text: Option<&str>, is_relayed: bool, admitted: &mut NewEvents) {
        let hook = admitted.hook;
        let is_relayed = is_relayed
            || self.is_prompted == Some(true) && hook.events.contains(&HookEvent::Unlogged);
        let state = self.state(&hook.agent, hook.at);
        let quirks = hook.quirks();
        let is_feedback =
            |text: &str| quirks.sends_block_as_prompt && state.has_blocked && text.contains(MARK);
        let Some(text) = text.filter(|text| !is_feedback(text)) else { return };
        // A hook that blocks every stop must not have us block each one too.
        state.has_blocked &= is_relayed && quirks.sends_block_as_prompt;
        if !quirks.prompts_during_turn {
            state.end_turn();
        }
        if hook.agent.is_some() {
            return admitted.add_prompt(None, text.to_owned());
        }
        self.is_prompted = self.is_prompted.and(Some(true));
        let parts = match self.schedule.fires(text) || is_relayed {
            true => vec![(Some(Via::Relayed), text.to_owned())],
            false => author::split(text),
        };
        let is_relayed = parts.iter().any(|(via, _)| *via == Some(Via::Relayed));
        self.relayed = is_relayed.then(|| Digest::of(text));
        parts.into_iter().for_each(|(via, text)| admitted.add_prompt(via, text));
    }

    fn stop(&mut self, text: &str, is_prolonged: bool, admitted: &mut NewEvents) {
        let hook = admitted.hook;
        if !hook.point.is_stop() {
            // A subagent may end its turn with a call.
            let agent = self.target.listener.clone();
            let last_message = agent.is_some().then(|| (EventKind::Stop(text.to_owned()), None));
            return admitted.add(&agent, last_message);
        }
        let text = if hook.quirks().repeats_earlier_stops { self.newly_said(text) } else { text };
        let state = self.state(&hook.agent, hook.at);
        admitted.add(&hook.agent, state.fail_lost_edits(hook, true, None));
        state.end_turn();
        // A host may forget that it prolongs a turn as soon as a tool runs.
        if !is_prolonged && !state.has_blocked {
            self.target.gate = Some(admitted.events.len());
        }
        admitted.add_plain(EventKind::Stop(text.to_owned()));
    }

    fn newly_said<'a>(&mut self, all: &'a str) -> &'a str {
        let earlier = self.said.replace((all.len(), Digest::of(all)));
        let rest = earlier.and_then(|(length, digest)| {
            let (start, rest) = all.split_at_checked(length)?;
            rest.strip_prefix('\n').filter(|_| Digest::of(start) == digest)
        });
        rest.unwrap_or(all)
    }

    fn start_subagent(&mut self, kind: Option<&str>, admitted: &mut NewEvents) {
        self.state(&admitted.hook.agent, admitted.hook.at).has_blocked = false;
        let fits = |task: &SubagentTask| task.kind.is_none() || task.kind.as_deref() == kind;
        admitted.add_plain(match self.tasks.iter().position(|(_, task)| fits(task)) {
            Some(index) => EventKind::Prompt(self.tasks.remove(index).1.text),
            None => EventKind::Start,
        });
    }

    fn before(&mut self, call: &HookCall, task: Option<&SubagentTask>, admitted: &mut NewEvents) {
        let hook = admitted.hook;
        // Unnamed subagents start none of their own.
        let agent = if task.is_some() { hook.agent.clone() } else { self.acting(hook) };
        self.target.listener.clone_from(&agent);
        if self.state(&agent, hook.at).knows_as_announced(call) {
            return;
        }
        let delegate = task.filter(|_| !hook.quirks().names_subagents).map(|task| {
            self.unnamed_agents = self.unnamed_agents.wrapping_add(1);
            format!("{}-{}", task.kind.as_deref().unwrap_or("subagent"), self.unnamed_agents)
        });
        let state = self.state(&agent, hook.at);
        let fails_all = hook.events.contains(&HookEvent::NoTranscript);
        admitted.add(&agent, state.fail_lost_edits(hook, fails_all, Some(call)));
        let announced = state.announce(call, hook.cwd(), |open| {
            open.delegate.clone_from(&delegate);
            if hook.quirks().lost_edit_output.is_some() && call.inner.tool == Tool::Edit {
                open.keep(call);
            }
        });
        self.target.gate = Some(admitted.events.len());
        admitted.add(&agent, [announced]);

        let Some(mut task) = task.cloned() else { return };
        if delegate.is_some() {
            admitted.add(&delegate, [(EventKind::Prompt(task.text), None)]);
        } else {
            make_storable(&mut task.text);
            push_bounded(&mut self.tasks, (call.digest, task), MOST_TASKS);
        }
    }

    fn after(&mut self, call: &HookCall, result: &HookResult, admitted: &mut NewEvents) {
        let hook = admitted.hook;
        let owner =
            self.agents.iter().rfind(|state| !hook.quirks().names_subagents && state.awaits(call));
        let agent = owner.map_or_else(|| self.acting(hook), |state| state.agent.clone());
        self.drop_failed_task(call, result);
        admitted.add(&agent, self.state(&agent, hook.at).answer(call, result));
        self.target.listener = agent;
    }

    /// Where the host names no agent, a call is the subagent's while one is at work.
    fn acting(&self, hook: &Hook) -> Option<String> {
        let main = self.agents.iter().find(|state| state.agent.is_none());
        hook.agent.clone().or_else(|| main?.delegate().cloned())
    }

    fn drop_failed_task(&mut self, call: &HookCall, result: &HookResult) {
        if result.is_tool_error() {
            self.tasks.retain(|(digest, _)| *digest != call.digest);
        }
    }
}
