//! One event, from a host's payload to the reply. Read it from top to bottom:
//!
//! 1. `HookInput::read` has the host parse its payload.
//!    If it may mean a change to the working tree, the hook takes a snapshot and adds its facts.
//! 2. `HookInput::respond` runs within one transaction. The host's adapter picks the events that are
//!    new, and each takes one [`step`]: load the state, `Run::step`, save.
//! 3. Each verdict becomes a [`Reply`], which the adapter words in the host's dialect.

mod permission;

use std::path::PathBuf;

use jiff::Timestamp;
use sakshi_asks::Notification;
use sakshi_engine::SharedState;
use sakshi_git::{Project, checkouts};
use sakshi_hosts::Host;
use sakshi_hosts::hook::{Decision, Hook, HookError, HookSession, Reply};
use sakshi_model::event::{Event, EventKind};
use sakshi_model::{Action, MARK, Verdict};
use sakshi_policy::{Mode, NotificationKind, Policy};
use sakshi_rulefiles::ProjectRules;
use sakshi_store::{Origin, Result, Writer};
use sakshi_team::SyncPriority;
use sakshi_text::Digest;
use sakshi_worktree::{Conclusion, disk};
use serde::{Deserialize, Serialize};

use crate::Environment;
use crate::witness::{self, EventFacts};

/// All that is needed to judge a hook, now or from the spool, where it is kept as JSON.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct HookInput {
    pub(crate) hook: Hook,
    /// The folder that the host was started in.
    pub(crate) start: PathBuf,
    pub(crate) project: Project,
    pub(crate) now: Timestamp,
    /// Its call was held without the store, so its question has yet to be filed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_held: bool,
    /// What the working tree showed when the hook ran.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) seen: Vec<EventFacts>,
}

pub(crate) struct Response {
    /// What to print.
    pub(crate) reply: Option<String>,
    /// Whether to wait for an answer first.
    pub(crate) may_wait: bool,
    pub(crate) priority: SyncPriority,
    /// What came of each event that had a snapshot.
    pub(crate) conclusions: Vec<(Digest, Conclusion)>,
}

struct Judged {
    /// What to say, each with the index of the event that it answers.
    replies: Vec<(usize, Reply)>,
    priority: SyncPriority,
    /// The first call that the guard holds back.
    hold: Option<Refusal>,
    conclusions: Vec<(Digest, Conclusion)>,
}

impl HookInput {
    /// `None` for a hook that is of no use to us.
    pub(crate) fn read(
        host: Host,
        payload: &[u8],
        environment: &Environment,
    ) -> Result<Option<Self>, HookError> {
        let now = Timestamp::now();
        let Some(hook) = Hook::read(host, payload, now)? else { return Ok(None) };
        let start = environment.hosts.start_folder(host).or_else(|| hook.cwd().map(PathBuf::from));
        let start = start.unwrap_or_else(|| environment.working_folder.clone());
        let project = Project::at(&start).with_home(environment.hosts.home());
        Ok(Some(Self { hook, start, project, now, is_held: false, seen: Vec::new() }))
    }

    /// Stores the hook's events with their verdicts, and returns what to print.
    pub(crate) fn respond(
        &self,
        writer: &mut Writer<'_>,
        policy: &Policy,
        notices: Vec<String>,
    ) -> Result<Response> {
        self.with_session(writer, |writer, session| {
            let Judged { mut replies, priority, conclusions, .. } =
                self.judge(writer, session, policy)?;
            replies.extend(notices.into_iter().map(|text| (0, Reply::notice(text))));
            let granted = match session.permission(&self.hook) {
                Some(asked) => permission::answer(&asked, self, writer, policy)?,
                None => permission::withdraw(self, writer, policy).map(|()| None)?,
            };
            let decides = |decision| replies.iter().any(|(_, reply)| reply.decision == decision);
            let may_wait = policy.budget().wait_seconds > 0
                && policy.mode() == Mode::Guide
                && session.may_wait(&self.hook)
                && ![Decision::Block, Decision::Resume, Decision::Halt].into_iter().any(decides);
            let reply = session.respond(&self.hook, &replies);
            // No grant lets a halted run go on.
            let is_halted = decides(Decision::Halt);
            Ok(Response {
                reply: granted.filter(|_| !is_halted).or(reply),
                may_wait,
                priority,
                conclusions,
            })
        })
    }

    fn judge(
        &self,
        writer: &mut Writer<'_>,
        session: &mut HookSession,
        policy: &Policy,
    ) -> Result<Judged> {
        let origin = self.origin();
        let events = if policy.counts_tokens() {
            session.admit_with_tokens(&self.hook)
        } else {
            session.admit(&self.hook)
        };
        // A session that is resumed must reach its prompt, which lifts a halt.
        let is_starting = events.iter().any(|event| event.kind == EventKind::Start);
        let (mut replies, mut priority, mut hold) = (Vec::new(), SyncPriority::Routine, None);
        let mut conclusions = Vec::new();
        let places = Vec::from_iter(to_be_judged(&events).map(|(place, _)| place));
        for (place, mut event) in
            events.into_iter().enumerate().filter(|(place, _)| places.contains(place))
        {
            event.project = self.project.root().map(String::from);
            let seen = self.seen.iter().find(|it| it.event == witness::key(place, &event));
            event.tree = seen.map(|it| Box::new(it.facts.clone()));
            let verdict = step(writer, &origin, &event, policy)?;
            if let Some(seen) = seen {
                let steps = writer.steps(&origin, event.agent.as_deref())?;
                conclusions.push((seen.event, witness::conclusion(&verdict, steps)));
            }
            priority = priority.max(sync_priority(&event, &verdict));
            if let Some(notice) = verdict.notice.as_ref().filter(|_| verdict.halt) {
                let title = notice.trim_start_matches(MARK).trim_start();
                let subject = format!("halted:{}", origin.session);
                let notification =
                    Notification::new(NotificationKind::Halted, &subject, title, self.now);
                writer.post(notification.with_project(self.project.name()), policy)?;
            }
            hold = hold.or_else(|| Refusal::of(&event, &verdict));
            replies.push((place, Reply::of(&event, verdict)));
        }
        if policy.mode() == Mode::Guide && !is_starting {
            let halt = writer.halt_reason(&origin, self.hook.agent())?;
            replies.extend(halt.map(|reason| (0, Reply::new(Decision::Halt, reason))));
        }
        Ok(Judged { replies, priority, hold, conclusions })
    }
}

/// Passes one event through the loop, and stores it with its verdict.
pub fn step(
    writer: &mut Writer<'_>,
    origin: &Origin<'_>,
    event: &Event,
    policy: &Policy,
) -> Result<Verdict> {
    step_under(&mut ProjectRules::open(origin.project, policy), writer, origin, event, policy)
}

/// The same with the project's rules at hand.
pub(crate) fn step_under(
    rules: &mut ProjectRules,
    writer: &mut Writer<'_>,
    origin: &Origin<'_>,
    event: &Event,
    policy: &Policy,
) -> Result<Verdict> {
    let event = &*disk::add_to(checkouts::add_to(event, origin.project), origin.project);

    let mut loaded = writer.load_run(origin, event)?;
    let mut seeds = writer.seeds(&loaded, policy);
    let mut lessons = writer.lessons(&loaded, origin.now);
    let mut questions = writer.questions(&loaded, origin, event, policy)?;

    let is_read_anew = rules.update(event, loaded.run.goal(), policy, origin.now);

    let mut shared = SharedState {
        policy,
        tree: &mut loaded.tree,
        seeds: &mut seeds,
        lessons: &mut lessons,
        questions: &mut questions,
        mutes: &loaded.mutes,
        rules: rules.book(),
        files: rules,
    };
    let mut verdict = loaded.run.step(event, &mut shared);
    if let Some(fault) =
        rules.faults().first().filter(|_| is_read_anew || event.kind == EventKind::Start)
    {
        let notice = format!(
            "{MARK} A rule is not in force: {}. The others are. `sakshi rules` says more.",
            sakshi_secrets::redact(fault)
        );
        verdict.notice =
            Some(Vec::from_iter(verdict.notice.take().into_iter().chain([notice])).join("\n"));
    }

    lessons.finish()?;
    questions.finish(&verdict)?;
    seeds.finish()?;
    writer.save_step(loaded, origin, (event, &verdict), policy)?;
    Ok(verdict)
}

/// The events with their places. A call that is first heard of together with its result is past
/// holding back, and is left out.
pub(crate) fn to_be_judged(events: &[Event]) -> impl Iterator<Item = (usize, &Event)> {
    let is_past =
        |place: usize, event| events.get(place + 1).is_some_and(|next| is_result_of(next, event));
    events.iter().enumerate().filter(move |(place, event)| !is_past(*place, event))
}

fn is_result_of(result: &Event, call: &Event) -> bool {
    match (&result.kind, &call.kind) {
        (EventKind::Tool(done, _), EventKind::Call(asked)) => {
            done == asked && result.agent == call.agent
        }
        _ => false,
    }
}

/// How soon the team should hear of a step.
pub(crate) fn sync_priority(event: &Event, verdict: &Verdict) -> SyncPriority {
    match event.kind {
        _ if verdict.ask.is_some() => SyncPriority::Pressing,
        EventKind::Stop(_) => SyncPriority::Pressing,
        EventKind::Start => SyncPriority::News,
        _ if !verdict.learned.is_empty() => SyncPriority::News,
        _ => SyncPriority::Routine,
    }
}

/// A call that the guard keeps from running.
pub(crate) struct Refusal {
    /// For the agent.
    pub(crate) reason: String,
    /// What the call would do, if the person is asked about it.
    pub(crate) question: Option<String>,
}

impl Refusal {
    /// A call past a ceiling is not looked into, so a halt holds it too.
    pub(crate) fn of(event: &Event, verdict: &Verdict) -> Option<Self> {
        let is_guarded = verdict.halt
            || verdict.findings.iter().any(|it| sakshi_detectors::holds_calls(*it).is_some());
        let is_refused = verdict.halt || matches!(verdict.action, Action::Deny | Action::Ask);
        let is_held = matches!(event.kind, EventKind::Call(_)) && is_guarded && is_refused;
        let reason = verdict.message.as_ref().filter(|_| is_held)?.clone();
        let question = verdict.ask.as_ref().and(verdict.finding()).map(|it| it.detail.clone());
        Some(Self { reason, question })
    }
}

/// The same pipeline, entered from the spool, during an outage, or after a wait.
impl HookInput {
    /// For a hook whose host has gone on: only what was held is held, and advice waits.
    pub(crate) fn record(&self, writer: &mut Writer<'_>, policy: Policy) -> Result<()> {
        let policy = if self.is_held { policy } else { policy.limited_to(Mode::Advise) };
        self.with_session(writer, |writer, session| {
            let Judged { replies, .. } = self.judge(writer, session, &policy)?;
            if self.is_held {
                session.respond(&self.hook, &replies);
            } else {
                session.defer(&self.hook, &replies);
            }
            Ok(())
        })
    }

    /// What the guard alone has against the hook's call.
    pub(crate) fn hold(&self, writer: &mut Writer<'_>, policy: &Policy) -> Result<Option<Refusal>> {
        self.with_session(writer, |writer, session| Ok(self.judge(writer, session, policy)?.hold))
    }

    /// Passes an empty `Stop` through the loop, to pick up an answer that has come since.
    pub(crate) fn resume(
        &self,
        writer: &mut Writer<'_>,
        policy: &Policy,
    ) -> Result<Option<String>> {
        let origin = Origin { now: Timestamp::now(), ..self.origin() };
        let mut event = Event::from(EventKind::Stop(String::new()));
        (event.run, event.at) = (Some(origin.session.to_owned()), Some(origin.now));
        let verdict = step(writer, &origin, &event, policy)?;
        let replies = [(0, Reply::of(&event, verdict))];
        self.with_session(writer, |_, session| Ok(session.respond(&self.hook, &replies)))
    }

    fn origin(&self) -> Origin<'_> {
        let host = Some(self.hook.host().id());
        Origin { session: self.hook.session(), project: &self.project, now: self.now, host }
    }

    fn with_session<T>(
        &self,
        writer: &mut Writer<'_>,
        work: impl FnOnce(&mut Writer<'_>, &mut HookSession) -> Result<T>,
    ) -> Result<T> {
        let mut session: HookSession = writer.take_host_state(&self.origin())?;
        let result = work(writer, &mut session)?;
        writer.save_host_state(&self.origin(), &session)?;
        Ok(result)
    }
}
