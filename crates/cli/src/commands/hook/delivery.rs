//! One hook event on its way through the loop.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sakshi_hosts::hook::{Hook, Memo, Say};
use sakshi_store::{Origin, Project, StoreError, Writer};
use sakshi_supervisor::event::{Event, EventKind};
use sakshi_supervisor::policy::{Mode, Trust};
use sakshi_supervisor::{Action, MARK, Policy, Verdict};
use serde::{Deserialize, Serialize};

use super::Part;
use crate::policy_files::{self, Complaint};

/// All that is needed to judge a hook, now or from the spool.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Delivery {
    pub(super) hook: Hook,
    /// The folder that the host was started in.
    pub(super) start: PathBuf,
    pub(super) project: Project,
    pub(super) now: Timestamp,
}

impl Delivery {
    /// With the user's policy broken nobody knows what they want, so nothing is said. A
    /// repository's broken file is passed over, or it could switch the supervisor off.
    pub(super) fn policy(&self, folder: &Path) -> Policy {
        let (layers, complaints) = policy_files::standing(&self.start);
        let mut policy = layers.into_policy().guarding(crate::places::premises());
        for complaint in complaints {
            if let Complaint::Broken(trust, error) = complaint {
                Part::Policy.log(folder, &format!("{error:#}"));
                policy = if trust == Trust::User { policy.limited_to(Mode::Watch) } else { policy };
            }
        }
        policy
    }

    /// Stores the hook's events with their verdicts, and returns what to print.
    pub(super) fn deliver(
        &self,
        writer: &mut Writer<'_>,
        policy: &Policy,
        folder: &Path,
    ) -> Result<Option<String>, StoreError> {
        self.judge(writer, policy, folder, |memo, sayings| memo.reply(&self.hook, sayings))
    }

    /// The same for a hook whose host has gone on: nothing can be held, and advice waits.
    pub(super) fn record(&self, writer: &mut Writer<'_>, folder: &Path) -> Result<(), StoreError> {
        let policy = self.policy(folder).limited_to(Mode::Advise);
        self.judge(writer, &policy, folder, |memo, sayings| memo.postpone(&self.hook, sayings))
    }

    fn judge<T>(
        &self,
        writer: &mut Writer<'_>,
        policy: &Policy,
        folder: &Path,
        reply: impl FnOnce(&mut Memo, &[(usize, Say)]) -> T,
    ) -> Result<T, StoreError> {
        let mut origin = Origin::new(self.hook.session(), &self.project, self.now);
        origin.host = Some(self.hook.host().id());
        let mut memo: Memo = writer.memo(&origin)?;
        let mut sayings = Vec::new();
        let mut events = memo.admit(&self.hook).into_iter().enumerate().peekable();
        while let Some((place, mut event)) = events.next() {
            // A call that is first heard of together with its result is past holding back.
            if events.peek().is_some_and(|(_, next)| is_result_of(next, &event)) {
                continue;
            }
            event.project = self.project.root().map(String::from);
            let verdict = writer.observe(&origin, &event, policy)?;
            sayings.extend(say(&event, verdict).into_iter().map(|saying| (place, saying)));
        }
        let reply = reply(&mut memo, &sayings);
        writer.set_memo(&origin, &memo)?;
        writer.take_problems().iter().for_each(|problem| Part::Store.log(folder, problem));
        Ok(reply)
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
    let notice = verdict.notice.or(facts.filter(|_| verdict.action == Action::Block));
    let saying = verdict.message.map(|message| match verdict.action {
        Action::Deny => Say::Deny(message),
        Action::Block => Say::Block(message),
        // The hosts' own "ask" hangs or lets the call through, so the question goes to the inbox.
        Action::Ask if is_before => Say::Deny(message),
        Action::Ask | Action::Advise | Action::Proceed => Say::Context(message),
    });
    saying.or(verdict.state.map(Say::Context)).into_iter().chain(notice.map(Say::Notice)).collect()
}
