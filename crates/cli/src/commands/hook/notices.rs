//! Tells the person what weakens the guard or loses events, but not at every call.

use std::path::Path;

use jiff::Timestamp;
use sakshi_store::Notices;
use sakshi_supervisor::{MARK, redact};

/// What one hook has to tell.
pub(super) struct Telling<'a> {
    notices: Notices,
    session: &'a str,
    texts: Vec<String>,
    /// An earlier hook has left word.
    has_untold: bool,
}

impl<'a> Telling<'a> {
    /// Starts with the faults of the policy, and with what earlier hooks could not tell.
    pub(super) fn new(folder: &Path, session: &'a str, slips: Vec<String>) -> Self {
        let notices = Notices::of(folder);
        let untold = notices.untold();
        let mut telling =
            Self { notices, session, texts: Vec::new(), has_untold: untold.is_some() };
        if let Some(first) = slips.first() {
            let more = if slips.len() > 1 { "these faults" } else { "that" };
            telling.add(&format!(
                "A policy file has a fault: {first}. The rest of it is in force. `sakshi doctor` says more on {more}."
            ));
        }
        if let Some(cause) = untold {
            telling
                .add(&format!("Something was not recorded: {cause}. `sakshi doctor` says more."));
        }
        telling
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
        if self.has_untold && self.texts.iter().all(is_in_reply) {
            self.notices.clear();
        }
    }
}
