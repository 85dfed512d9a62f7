//! What a hook answers, in the same terms for every host.

use sakshi_model::event::{Event, EventKind};
use sakshi_model::{Action, MARK, Verdict};

use super::protocol::Point;
use crate::host::Host;

/// Above about 10,000 characters, hosts cut a text or replace it with a file's name.
pub(super) const LONGEST_TEXT: usize = 9_000;

/// The answer to an event, or to a whole hook. It has no way to allow a call, or to hand it to the
/// host's own prompt.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reply {
    /// What the host is to do. Without a message, it does nothing.
    pub decision: Decision,
    /// The advice, or the reason for the decision.
    pub message: Option<String>,
    /// Words for the person, which the agent does not see.
    pub notice: Option<String>,
}

/// What a host is to do with a reply's message.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Decision {
    /// Go on, and tell the agent.
    #[default]
    Advise,
    /// Keep the call from running, and tell the agent why.
    Deny,
    /// Keep the agent from stopping, and tell it why.
    Block,
    /// Keep the agent from stopping, with a person's answer. Unlike a block it holds at every stop,
    /// so give each answer once only. At any other hook it is advice. It should start with
    /// [`MARK`], or a host's echo of it counts as a prompt.
    Resume,
    /// End the turn: keep the call from running and the model from being asked again, and tell the
    /// person why. Where a hook cannot do that, it denies the call or tells the agent, so repeat it
    /// at every later hook of the turn, also at those that admit no event. It outranks all else.
    Halt,
}

impl Reply {
    pub fn new(decision: Decision, message: impl Into<String>) -> Self {
        Self { decision, message: Some(message.into()), notice: None }
    }

    /// Nothing but words for the person.
    pub fn notice(text: impl Into<String>) -> Self {
        Self { notice: Some(text.into()), ..Self::default() }
    }

    /// What the supervisor's verdict on an event means for a host.
    pub fn of(event: &Event, verdict: Verdict) -> Self {
        let facts = verdict.finding().map(|finding| format!("{MARK} {}", finding.detail));
        let blocks = verdict.action == Action::Block && verdict.answer.is_none();
        let decision = match verdict.action {
            _ if verdict.message.is_none() => Decision::Advise,
            _ if verdict.halt => Decision::Halt,
            _ if verdict.answer.is_some() => Decision::Resume,
            Action::Deny => Decision::Deny,
            Action::Block => Decision::Block,
            // The hosts' own "ask" hangs or lets the call through, so the question goes to the inbox.
            Action::Ask if matches!(event.kind, EventKind::Call(_)) => Decision::Deny,
            Action::Ask | Action::Advise | Action::Proceed => Decision::Advise,
        };
        // A halt's own words reach the person.
        let notice = verdict.notice.filter(|_| !verdict.halt).or(facts.filter(|_| blocks));
        Self { decision, message: verdict.message.or(verdict.state), notice }
    }

    pub(super) fn render(self, host: Host, point: Point) -> Option<String> {
        (host.protocol().render)(host.hook_at(point)?, &self)
    }
}

/// [`joined`], but never empty, since a host may ignore a refusal without a reason.
pub(super) fn reason(texts: impl IntoIterator<Item = String>) -> String {
    joined(texts).unwrap_or_else(|| format!("{MARK} Held back."))
}

/// The texts that say something, once each and one to a line.
pub(super) fn joined(texts: impl IntoIterator<Item = String>) -> Option<String> {
    let mut distinct = Vec::new();
    for text in texts {
        if !text.trim().is_empty() && !distinct.contains(&text) {
            distinct.push(text);
        }
    }
    let mut all = distinct.join("\n");
    all.truncate(all.floor_char_boundary(LONGEST_TEXT));
    (!all.is_empty()).then_some(all)
}
