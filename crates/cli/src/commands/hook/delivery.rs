//! One hook event on its way through the loop.

use std::path::PathBuf;

use jiff::Timestamp;
use sakshi_hosts::hook::{Hook, Memo, Say};
use sakshi_store::outbox::{Letter, LetterKind};
use sakshi_store::{Origin, Project, StoreError, Writer};
use sakshi_supervisor::event::{Event, EventKind};
use sakshi_supervisor::policy::Mode;
use sakshi_supervisor::{Action, MARK, Policy, Verdict};
use sakshi_team::Urge;
use serde::{Deserialize, Serialize};

use super::outage::Hold;
use super::permission;
use crate::policy_files;

/// All that is needed to judge a hook, now or from the spool.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Delivery {
    pub(super) hook: Hook,
    /// The folder that the host was started in.
    pub(super) start: PathBuf,
    pub(super) project: Project,
    pub(super) now: Timestamp,
    /// Its call was held without the store, so its question has yet to be filed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_held: bool,
}

pub(super) struct Response {
    /// What to print.
    pub(super) reply: Option<String>,
    /// Whether to wait for an answer first.
    pub(super) may_wait: bool,
    /// How soon a team should hear of it.
    pub(super) urge: Urge,
}

struct Judged {
    /// What to say, each with the place of the event that it answers.
    sayings: Vec<(usize, Say)>,
    urge: Urge,
    /// The part of that which is the guard's.
    hold: Option<Hold>,
}

impl Delivery {
    /// The policy in force, and the faults of its files.
    pub(super) fn policy(&self) -> (Policy, Vec<String>) {
        policy_files::for_guard(&self.start)
    }

    /// Stores the hook's events with their verdicts, and returns what to print.
    pub(super) fn deliver(
        &self,
        writer: &mut Writer<'_>,
        policy: &Policy,
        notices: Vec<String>,
    ) -> Result<Response, StoreError> {
        self.with_memo(writer, |writer, memo| {
            let Judged { mut sayings, urge, .. } = self.judge(writer, memo, policy)?;
            sayings.extend(notices.into_iter().map(|word| (0, Say::Notice(word))));
            let granted = match memo.permission(&self.hook) {
                Some(asked) => permission::answer(&asked, self, writer, policy)?,
                None => permission::withdraw(self, writer, policy).map(|()| None)?,
            };
            let goes_on = |(_, say): &(usize, Say)| {
                matches!(say, Say::Block(_) | Say::Resume(_) | Say::Halt(_))
            };
            let may_wait = policy.budget().wait_seconds > 0
                && policy.mode() == Mode::Guide
                && memo.may_wait(&self.hook)
                && !sayings.iter().any(goes_on);
            let reply = memo.reply(&self.hook, &sayings);
            // No grant lets a halted run go on.
            let is_halted = sayings.iter().any(|(_, say)| matches!(say, Say::Halt(_)));
            Ok(Response { reply: granted.filter(|_| !is_halted).or(reply), may_wait, urge })
        })
    }

    /// The same for a hook whose host has gone on: only what was held is held, and advice waits.
    pub(super) fn record(&self, writer: &mut Writer<'_>, policy: Policy) -> Result<(), StoreError> {
        let policy = if self.is_held { policy } else { policy.limited_to(Mode::Advise) };
        self.with_memo(writer, |writer, memo| {
            let Judged { sayings, .. } = self.judge(writer, memo, &policy)?;
            if self.is_held {
                memo.reply(&self.hook, &sayings);
            } else {
                memo.postpone(&self.hook, &sayings);
            }
            Ok(())
        })
    }

    /// What the guard alone has against the hook's call.
    pub(super) fn hold(
        &self,
        writer: &mut Writer<'_>,
        policy: &Policy,
    ) -> Result<Option<Hold>, StoreError> {
        self.with_memo(writer, |writer, memo| Ok(self.judge(writer, memo, policy)?.hold))
    }

    /// Stops once more, which brings any answer that has come since.
    pub(super) fn resume(
        &self,
        writer: &mut Writer<'_>,
        policy: &Policy,
    ) -> Result<Option<String>, StoreError> {
        let mut origin = self.origin();
        origin.now = Timestamp::now();
        let mut event = Event::from(EventKind::Stop(String::new()));
        (event.run, event.at) = (Some(origin.session.to_owned()), Some(origin.now));
        let verdict = writer.observe(&origin, &event, policy)?;
        let sayings: Vec<_> = say(&event, verdict).into_iter().map(|saying| (0, saying)).collect();
        self.with_memo(writer, |_, memo| Ok(memo.reply(&self.hook, &sayings)))
    }

    fn origin(&self) -> Origin<'_> {
        let mut origin = Origin::new(self.hook.session(), &self.project, self.now);
        origin.host = Some(self.hook.host().id());
        origin
    }

    fn with_memo<T>(
        &self,
        writer: &mut Writer<'_>,
        work: impl FnOnce(&mut Writer<'_>, &mut Memo) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let mut memo: Memo = writer.memo(&self.origin())?;
        let result = work(writer, &mut memo)?;
        writer.set_memo(&self.origin(), &memo)?;
        Ok(result)
    }

    fn judge(
        &self,
        writer: &mut Writer<'_>,
        memo: &mut Memo,
        policy: &Policy,
    ) -> Result<Judged, StoreError> {
        let origin = self.origin();
        let events = if policy.counts_tokens() {
            memo.admit_with_tokens(&self.hook)
        } else {
            memo.admit(&self.hook)
        };
        // A session that is resumed must reach its prompt, which lifts a halt.
        let is_starting = events.iter().any(|event| event.kind == EventKind::Start);
        let (mut sayings, mut urge, mut hold) = (Vec::new(), Urge::Routine, None);
        let mut events = events.into_iter().enumerate().peekable();
        while let Some((place, mut event)) = events.next() {
            // A call that is first heard of together with its result is past holding back.
            if events.peek().is_some_and(|(_, next)| is_result_of(next, &event)) {
                continue;
            }
            event.project = self.project.root().map(String::from);
            let verdict = writer.observe(&origin, &event, policy)?;
            urge = urge.max(crate::teamwork::urge(&event, &verdict));
            if let Some(notice) = verdict.notice.as_ref().filter(|_| verdict.halt) {
                let title = notice.trim_start_matches(MARK).trim_start();
                let letter = Letter::new(
                    LetterKind::Halted,
                    &format!("halted:{}", origin.session),
                    title,
                    self.now,
                );
                writer.post(letter.with_project(self.project.name()), policy)?;
            }
            hold = hold.or_else(|| Hold::of(&event, &verdict));
            sayings.extend(say(&event, verdict).into_iter().map(|saying| (place, saying)));
        }
        if policy.mode() == Mode::Guide && !is_starting {
            let halt = writer.halt(&origin, self.hook.agent())?;
            sayings.extend(halt.map(|reason| (0, Say::Halt(reason))));
        }
        Ok(Judged { sayings, urge, hold })
    }
}

fn is_result_of(result: &Event, call: &Event) -> bool {
    match (&result.kind, &call.kind) {
        (EventKind::Tool(done, _), EventKind::Call(asked)) => {
            done == asked && result.agent == call.agent
        }
        _ => false,
    }
}

fn say(event: &Event, verdict: Verdict) -> Vec<Say> {
    let is_before = matches!(event.kind, EventKind::Call(_));
    let facts = verdict.finding().map(|finding| format!("{MARK} {}", finding.detail));
    let blocks = verdict.action == Action::Block && verdict.answer.is_none();
    // A halt's own words reach the person.
    let notice = verdict.notice.filter(|_| !verdict.halt).or(facts.filter(|_| blocks));
    let saying = verdict.message.map(|message| match verdict.action {
        _ if verdict.halt => Say::Halt(message),
        _ if verdict.answer.is_some() => Say::Resume(message),
        Action::Deny => Say::Deny(message),
        Action::Block => Say::Block(message),
        // The hosts' own "ask" hangs or lets the call through, so the question goes to the inbox.
        Action::Ask if is_before => Say::Deny(message),
        Action::Ask | Action::Advise | Action::Proceed => Say::Context(message),
    });
    saying.or(verdict.state.map(Say::Context)).into_iter().chain(notice.map(Say::Notice)).collect()
}
