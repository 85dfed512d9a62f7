//! Telling what was typed from what Gemini CLI sends exactly like it, such as the reason with which
//! a hook blocks a stop.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use sakshi_transcript::folders::folder_of;
use sakshi_transcript::json::Json;
use sakshi_transcript::tail::Tail;

use super::reader::Record;

/// What the host records in a terminal before it sends the reason.
const WARNING: &str = "Agent execution blocked: ";
/// Nobody reads a reply and answers it sooner.
const QUICKEST_ANSWER: SignedDuration = SignedDuration::from_secs(3);
/// What is typed is sent within this time.
const LONGEST_DELAY: SignedDuration = SignedDuration::from_secs(10);

/// What a chat has shown since its last user message.
#[derive(Default)]
pub(super) struct Feedback {
    is_announced: bool,
    replied_at: Option<Timestamp>,
}

impl Feedback {
    pub(super) fn note(&mut self, record: &Record) {
        match record.speaker.tag() {
            "gemini" => *self = Self { is_announced: false, replied_at: record.timestamp.time() },
            "warning" => self.is_announced |= record.content.joined_text().starts_with(WARNING),
            // The second is what resuming writes.
            kind if kind == "user" || record.set.get("sessionId").is_present() => {
                *self = Self::default();
            }
            _ => {}
        }
    }

    /// Whether a message at this time is a hook's reason.
    pub(super) fn is_due(&self, chat: Option<&Path>, at: Option<Timestamp>) -> bool {
        let gap = at.zip(self.replied_at).map(|(at, replied)| at.duration_since(replied));
        gap.is_some_and(|gap| gap < QUICKEST_ANSWER) && self.is_unlogged(chat, at)
            || self.is_announced
    }

    /// Whether the chat lies in the host's folder, and nothing was typed in a terminal between the
    /// model's reply and this time.
    pub(super) fn is_unlogged(&self, chat: Option<&Path>, at: Option<Timestamp>) -> bool {
        let Some(((chat, since), at)) = chat.zip(self.replied_at).zip(at) else { return false };
        folder_of(folder_of(chat)).join(".project_root").is_file()
            && typed_between(chat, since, at).is_none()
    }

    /// What was typed in a terminal for the message at this time.
    pub(super) fn typed(&self, chat: &Path, at: Timestamp) -> Option<String> {
        typed_between(chat, self.replied_at.max(at.checked_sub(LONGEST_DELAY).ok())?, at)
    }
}

/// The last entry of that time in the project's log of what is typed. The log also names a session,
/// but goes on naming the old one after `/clear` and `/resume`.
fn typed_between(chat: &Path, since: Timestamp, until: Timestamp) -> Option<String> {
    let mut log = Tail::open(folder_of(folder_of(chat)).join("logs.json").to_str()?)?;
    loop {
        // Each field has a line of its own, and the message comes before its time.
        let mut at = None;
        for line in log.lines().map(|line| sakshi_text::decode(line).text) {
            let value = |key| Json::parse(line.strip_prefix(key)?.trim_end_matches(','));
            at = value(r#""timestamp": "#).and_then(Json::time).or(at);
            match (at, value(r#""message": "#)) {
                (Some(at), _) if at < since => return None,
                (Some(at), Some(message)) if at <= until => return message.string(),
                _ => {}
            }
        }
        log.widen().then_some(())?;
    }
}
