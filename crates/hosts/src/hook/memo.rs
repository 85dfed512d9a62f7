//! What must be remembered between the hooks of one session.

use jiff::Timestamp;
use sakshi_supervisor::MARK;
use sakshi_supervisor::event::{Event, EventKind, Tool, Via};
use serde::{Deserialize, Serialize};

use super::Hook;
use super::digest::Digest;
use super::lane::{Happening, Lane, make_storable, push_bounded};
use super::news::{Deed, Errand, News, Outcome, Source};
use super::permission::Permission;
use super::point::Point;
use super::reply::Floor;
use super::twins::Twins;
use crate::Host;
use crate::author::{self, Schedule};

const MOST_LANES: usize = 16;
const MOST_ERRANDS: usize = 8;

/// One session's memory of its hooks, bounded in size.
///
/// It holds ids, folders and digests. The few texts that it needs are redacted and shortened as
/// they come in: a background job's command, a patch without a result, a subagent's task.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memo {
    /// The agent heard from last comes last.
    pub(super) lanes: Vec<Lane>,
    twins: Twins,
    /// Tasks whose subagents have not started, by the digest of their call.
    errands: Vec<(Digest, Errand)>,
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
    /// The length and digest of what Gemini CLI has collected of this turn's messages.
    said: Option<(usize, Digest)>,
    pub(super) floor: Floor,
}

/// The events of one hook, as they are found.
struct Intake<'a> {
    hook: &'a Hook,
    events: Vec<Event>,
}

impl Intake<'_> {
    fn add(&mut self, agent: &Option<String>, happenings: impl IntoIterator<Item = Happening>) {
        for (kind, cwd) in happenings {
            let mut event = Event::from(kind);
            event.run = Some(self.hook.session.clone());
            event.agent.clone_from(agent);
            event.cwd = cwd.or_else(|| self.hook.cwd.clone());
            event.at = Some(self.hook.at);
            self.events.push(event);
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

impl Memo {
    /// The hook's events that are new, in order. They have everything but a `project`.
    pub fn admit(&mut self, hook: &Hook) -> Vec<Event> {
        self.floor = Floor::default();
        if !self.twins.is_first(hook.fingerprint, hook.at) {
            return Vec::new();
        }
        (self.floor.is_open, self.floor.listener) = (true, hook.agent.clone());
        self.lane(&hook.agent, hook.at);
        let mut intake = Intake { hook, events: Vec::new() };
        for news in &hook.news {
            self.take(news, &mut intake);
        }
        self.floor.note_agents(&intake.events);
        intake.events
    }

    /// [`Hook::permission`] for the hook that was admitted last, until its reply is made. It is
    /// `None` for the second run of a hook that is registered twice, so that one prompt counts
    /// once, and it knows the subagents of Gemini CLI.
    pub fn permission(&self, hook: &Hook) -> Option<Permission> {
        let mut permission = hook.permission().filter(|_| self.floor.is_open)?.clone();
        permission.agent.clone_from(&self.floor.listener);
        Some(permission)
    }

    /// Whether the hook that was admitted last may wait for a person, up to
    /// [`LONGEST_WAIT`](super::LONGEST_WAIT). Ask before its reply is made. Only the stop of the
    /// session's own agent may, and of a hook that is registered twice only the first run, since
    /// the host waits for both.
    pub fn may_wait(&self, hook: &Hook) -> bool {
        self.floor.is_open && hook.point == Point::Stop && hook.agent.is_none()
    }

    /// Visits every text that came from a command, a patch or a prompt.
    pub fn edit_text(&mut self, mut edit: impl FnMut(&mut String)) {
        self.lanes.iter_mut().for_each(|lane| lane.edit_text(&mut edit));
        self.errands.iter_mut().for_each(|(_, errand)| edit(&mut errand.task));
    }

    pub(super) fn lane(&mut self, agent: &Option<String>, at: Timestamp) -> &mut Lane {
        let lane = match self.lanes.iter().position(|lane| lane.agent == *agent) {
            Some(index) => self.lanes.remove(index),
            None => Lane::new(agent.clone(), at),
        };
        if self.lanes.len() >= MOST_LANES
            && let Some(idlest) = self.lanes.iter().position(|lane| lane.agent.is_some())
        {
            self.lanes.remove(idlest);
        }
        self.lanes.push_mut(lane)
    }

    fn take(&mut self, news: &News, intake: &mut Intake) {
        let Hook { agent, at, .. } = intake.hook;
        match news {
            News::Start => {
                self.lane(agent, *at).end_turn();
                self.is_prompted = Some(false);
                intake.add_plain(EventKind::Start);
            }
            News::Compact => intake.add_plain(EventKind::Compact),
            News::SightedCompact(then) => {
                if *then >= self.lane(agent, *at).since && Some(*then) > self.compacted_at {
                    self.compacted_at = Some(*then);
                    intake.add_plain(EventKind::Compact);
                }
            }
            News::Prompt(text) => self.prompt(text.as_deref(), false, intake),
            News::Relayed(text) => self.prompt(Some(text), true, intake),
            // The user may type the very words that the agent has scheduled.
            News::Typed(text) if self.relayed == Some(Digest::of(text)) => {
                self.relayed = None;
                let parts = author::split(text).into_iter();
                let parts = parts.filter(|(via, _)| *via != Some(Via::Relayed));
                parts.for_each(|(via, text)| intake.add_prompt(via, text));
            }
            News::Scheduled(Source::Job, all) => all.iter().for_each(|it| self.schedule.add(it)),
            News::Scheduled(Source::List, all) => self.schedule.update(all),
            News::Scheduled(Source::History, all) => {
                all.iter().for_each(|it| self.schedule.add_if_unknown(it));
            }
            News::SidePrompt(via, text, then) => {
                if *then >= self.lane(agent, *at).since && Some(*then) > self.side_prompt_at {
                    self.side_prompt_at = Some(*then);
                    if *via != Via::SlashCommand || self.relayed.is_none() {
                        intake.add_prompt(Some(*via), text.clone());
                    }
                }
            }
            News::Stop { text, is_prolonged } => self.stop(text, *is_prolonged, intake),
            News::SubagentStart { kind } => self.start_subagent(kind.as_deref(), intake),
            News::Before(deed, errand) => self.before(deed, errand.as_ref(), intake),
            News::After(deed, outcome) => self.after(deed, outcome, intake),
            News::Recap(deed, outcome) => {
                self.drop_failed_errand(deed, outcome);
                intake.add(agent, self.lane(agent, *at).recap(deed, outcome));
            }
            News::Sighting(sighting) => {
                let happenings = self.lane(agent, *at).sight(sighting);
                if !happenings.is_empty() {
                    self.drop_failed_errand(&sighting.deed, &sighting.outcome);
                }
                intake.add(agent, happenings);
            }
            News::JobEnd(job, outcome) => {
                if let Some(lane) = self.lanes.iter_mut().find(|lane| lane.runs(job)) {
                    let end = lane.end_job(job, outcome);
                    intake.add(&lane.agent, end);
                }
            }
            News::Permission(_) => self.floor.listener = self.acting(intake.hook),
            News::Blind | News::BareError(_) | News::Typed(_) | News::Unlogged => {}
        }
    }

    fn prompt(&mut self, text: Option<&str>, is_relayed: bool, intake: &mut Intake) {
        let hook = intake.hook;
        let is_relayed =
            is_relayed || self.is_prompted == Some(true) && hook.news.contains(&News::Unlogged);
        let lane = self.lane(&hook.agent, hook.at);
        // Gemini CLI sends the reasons of all hooks that blocked a stop as one prompt.
        let is_feedback =
            |text: &str| hook.host == Host::Gemini && lane.has_blocked && text.contains(MARK);
        let Some(text) = text.filter(|text| !is_feedback(text)) else { return };
        // A hook that blocks every stop must not have us block each one too.
        lane.has_blocked &= is_relayed && hook.host == Host::Gemini;
        // The other hosts also pass on what is typed in the middle of a turn.
        if hook.host == Host::Gemini {
            lane.end_turn();
        }
        if hook.agent.is_some() {
            return intake.add_prompt(None, text.to_owned());
        }
        self.is_prompted = self.is_prompted.and(Some(true));
        let parts = match self.schedule.fires(text) || is_relayed {
            true => vec![(Some(Via::Relayed), text.to_owned())],
            false => author::split(text),
        };
        let is_relayed = parts.iter().any(|(via, _)| *via == Some(Via::Relayed));
        self.relayed = is_relayed.then(|| Digest::of(text));
        parts.into_iter().for_each(|(via, text)| intake.add_prompt(via, text));
    }

    fn stop(&mut self, text: &str, is_prolonged: bool, intake: &mut Intake) {
        let hook = intake.hook;
        if !hook.point.is_stop() {
            // A subagent of Gemini CLI ends its turn with a call.
            let agent = self.floor.listener.clone();
            let parting = agent.is_some().then(|| (EventKind::Stop(text.to_owned()), None));
            return intake.add(&agent, parting);
        }
        let text = if hook.host == Host::Gemini { self.newly_said(text) } else { text };
        let lane = self.lane(&hook.agent, hook.at);
        intake.add(&hook.agent, lane.give_up_patches(true, None));
        lane.end_turn();
        // Gemini CLI forgets that it prolongs a turn as soon as a tool runs.
        if !is_prolonged && !lane.has_blocked {
            self.floor.gate = Some(intake.events.len());
        }
        intake.add_plain(EventKind::Stop(text.to_owned()));
    }

    fn newly_said<'a>(&mut self, all: &'a str) -> &'a str {
        let earlier = self.said.replace((all.len(), Digest::of(all)));
        let rest = earlier.and_then(|(length, digest)| {
            let (start, rest) = all.split_at_checked(length)?;
            rest.strip_prefix('\n').filter(|_| Digest::of(start) == digest)
        });
        rest.unwrap_or(all)
    }

    fn start_subagent(&mut self, kind: Option<&str>, intake: &mut Intake) {
        self.lane(&intake.hook.agent, intake.hook.at).has_blocked = false;
        let fits = |errand: &Errand| errand.kind.is_none() || errand.kind.as_deref() == kind;
        intake.add_plain(match self.errands.iter().position(|(_, errand)| fits(errand)) {
            Some(index) => EventKind::Prompt(self.errands.remove(index).1.task),
            None => EventKind::Start,
        });
    }

    fn before(&mut self, deed: &Deed, errand: Option<&Errand>, intake: &mut Intake) {
        let hook = intake.hook;
        // Subagents of Gemini CLI start none of their own.
        let agent = if errand.is_some() { hook.agent.clone() } else { self.acting(hook) };
        self.floor.listener.clone_from(&agent);
        if self.lane(&agent, hook.at).knows_as_announced(deed) {
            return;
        }
        let delegate = errand.filter(|_| hook.host == Host::Gemini).map(|errand| {
            self.unnamed_agents = self.unnamed_agents.wrapping_add(1);
            format!("{}-{}", errand.kind.as_deref().unwrap_or("subagent"), self.unnamed_agents)
        });
        let lane = self.lane(&agent, hook.at);
        intake.add(&agent, lane.give_up_patches(hook.news.contains(&News::Blind), Some(deed)));
        let call = lane.announce(deed, hook.cwd(), |open| {
            open.delegate.clone_from(&delegate);
            if hook.host == Host::Codex && deed.tool == Tool::Edit {
                open.keep(deed);
            }
        });
        self.floor.gate = Some(intake.events.len());
        intake.add(&agent, [call]);

        let Some(mut errand) = errand.cloned() else { return };
        if delegate.is_some() {
            intake.add(&delegate, [(EventKind::Prompt(errand.task), None)]);
        } else {
            make_storable(&mut errand.task);
            push_bounded(&mut self.errands, (deed.digest, errand), MOST_ERRANDS);
        }
    }

    fn after(&mut self, deed: &Deed, outcome: &Outcome, intake: &mut Intake) {
        let hook = intake.hook;
        let owner = self.lanes.iter().rfind(|lane| hook.host == Host::Gemini && lane.awaits(deed));
        let agent = owner.map_or_else(|| self.acting(hook), |lane| lane.agent.clone());
        self.drop_failed_errand(deed, outcome);
        intake.add(&agent, self.lane(&agent, hook.at).answer(deed, outcome));
        self.floor.listener = agent;
    }

    /// Gemini CLI names no agent, so a call is the subagent's while one is at work.
    fn acting(&self, hook: &Hook) -> Option<String> {
        let main = self.lanes.iter().find(|lane| lane.agent.is_none());
        hook.agent.clone().or_else(|| main?.delegate().cloned())
    }

    fn drop_failed_errand(&mut self, deed: &Deed, outcome: &Outcome) {
        if outcome.is_mishap() {
            self.errands.retain(|(call, _)| *call != deed.digest);
        }
    }
}
