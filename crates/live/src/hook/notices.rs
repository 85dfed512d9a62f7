//! Tells the person what weakens the guard or loses events, but not at every call.

use std::path::Path;

use jiff::Timestamp;
use sakshi_files::Notices;
use sakshi_model::MARK;
use sakshi_secrets::redact;

/// What one hook has to tell.
pub(super) struct PendingNotices<'a> {
    notices: Notices,
    session: &'a str,
    texts: Vec<String>,
    /// An earlier hook has deferred a notice.
    has_deferred: bool,
}

impl<'a> PendingNotices<'a> {
    /// Starts with the faults of the policy, and with what earlier hooks could not tell.
    pub(super) fn new(folder: &Path, session: &'a str, policy_faults: Vec<String>) -> Self {
        let notices = Notices::of(folder);
        let deferred = notices.deferred();
        let mut pending =
            Self { notices, session, texts: Vec::new(), has_deferred: deferred.is_some() };
        if let Some(first) = policy_faults.first() {
            let more = if policy_faults.len() > 1 { "these faults" } else { "that" };
            pending.add(&format!(
                "A policy file has a fault: {first}. The rest of it is in force. `sakshi doctor` says more on {more}."
            ));
        }
        if let Some(cause) = deferred {
            pending
                .add(&format!("Something was not recorded: {cause}. `sakshi doctor` says more."));
        }
        pending
    }

    /// Adds a text, unless the session has had it lately.
    pub(super) fn add(&mut self, text: &str) {
        let text = format!("{MARK} {}", redact(text));
        if !self.notices.was_told(self.session, &text, Timestamp::now()) {
            self.texts.push(text);
        }
    }

    pub(super) fn texts(&self) -> Vec<String> {
        self.texts.clone()
    }

    /// Not every reply can carry a notice, so only what is in it counts as told.
    pub(super) fn finish(self, reply: Option<&str>) {
        let is_in_reply = |text: &String| {
            let spelled = serde_json::Value::from(text.as_str()).to_string();
            reply.is_some_and(|reply| reply.contains(spelled.trim_matches('"')))
        };
        for text in self.texts.iter().filter(|text| is_in_reply(text)) {
            // If this cannot be written, it is told again.
            self.notices.note_told(self.session, text, Timestamp::now()).ok();
        }
        if self.has_deferred && self.texts.iter().all(is_in_reply) {
            self.notices.clear();
        }
    }
}
