//! Recognising the second run of a hook that is registered twice.

use jiff::{SignedDuration, Timestamp};
use sakshi_text::Digest;
use sakshi_transcript::bounded::push_bounded;
use serde::{Deserialize, Serialize};

use super::event::HookEvent;
use super::payload::Payload;

const MOST_RECENT: usize = 16;
/// The two runs start together or one after the other, with other people's hooks between them.
const LONGEST_GAP: SignedDuration = SignedDuration::from_secs(30);

/// A payload, and what it is about.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    payload: Digest,
    agent: Digest,
    /// The call, for the hooks of single tools. Those of parallel calls come interleaved.
    call: Option<Digest>,
}

impl Fingerprint {
    /// `None` if an honest repeat of the call would have the very same payload.
    pub(super) fn of(bytes: &[u8], payload: &Payload, events: &[HookEvent]) -> Option<Self> {
        let call = events.iter().find_map(|event| match event {
            HookEvent::Before(call, _) | HookEvent::After(call, _) => Some(call),
            _ => None,
        });
        let asked_about = events.iter().find_map(|event| event.permission()?.call);
        let is_unique = call.is_none_or(|call| call.inner.id.is_some())
            || payload.fields.first_of(payload.keys().time).is_present();
        is_unique.then(|| Self {
            payload: Digest::of(bytes),
            agent: Digest::of(payload.agent.as_deref().unwrap_or_default()),
            call: call.map(|call| call.digest).or(asked_about),
        })
    }

    /// A host waits for all hooks of one event, so a later event rules out a second run of an earlier one.
    fn follows(self, earlier: Self) -> bool {
        let are_parallel = self.call.zip(earlier.call).is_some_and(|(own, other)| own != other);
        self.agent == earlier.agent && !are_parallel
    }
}

/// The payloads whose second runs may still come.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct RecentPayloads(Vec<(Fingerprint, Timestamp)>);

impl RecentPayloads {
    /// Notes a payload, and tells whether it is the first of its kind.
    pub(super) fn is_first(&mut self, fingerprint: Option<Fingerprint>, at: Timestamp) -> bool {
        let Some(new) = fingerprint else {
            self.0.clear();
            return true;
        };
        self.0.retain(|(_, then)| at.duration_since(*then) <= LONGEST_GAP);
        if self.0.iter().any(|(known, _)| *known == new) {
            return false;
        }
        self.0.retain(|(known, _)| !new.follows(*known));
        push_bounded(&mut self.0, (new, at), MOST_RECENT);
        true
    }
}
