//! What is sent to the person.

use jiff::Timestamp;
use sakshi_policy::NotificationKind;
use sakshi_secrets::{redact, redact_and_shorten};
use serde::{Deserialize, Serialize};

use crate::AskRecord;

/// A message for the user, in plain text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notification {
    pub kind: NotificationKind,
    /// The same for all notifications about one thing, such as `ask:12`.
    pub subject: String,
    /// When it was posted.
    pub at: Timestamp,
    /// The project's name, unless it is about several.
    pub project: Option<String>,
    /// One line.
    pub title: String,
    /// The rest, which may be empty.
    pub body: String,
    /// How an ask can be answered.
    pub ask: Option<AskOptions>,
}

/// The answers to an ask.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AskOptions {
    /// The ask, as `sakshi answer` takes it.
    pub id: String,
    pub options: Vec<String>,
    /// The recommended option, counted from 0.
    pub star: usize,
}

impl Notification {
    pub fn new(kind: NotificationKind, subject: &str, title: &str, at: Timestamp) -> Self {
        let (subject, title) = (subject.to_owned(), title.to_owned());
        Self { kind, subject, at, project: None, title, body: String::new(), ask: None }
    }

    #[must_use]
    pub fn with_project(self, name: &str) -> Self {
        Self { project: Some(name.to_owned()), ..self }
    }

    #[must_use]
    pub fn with_body(self, body: &str) -> Self {
        Self { body: body.to_owned(), ..self }
    }

    /// The same notification, with the answers to an ask. `star` counts from 0.
    #[must_use]
    pub fn with_ask(self, id: &str, options: Vec<String>, star: usize) -> Self {
        Self { ask: Some(AskOptions { id: id.to_owned(), options, star }), ..self }
    }

    /// The notification of an ask that may interrupt.
    pub fn of_ask(record: &AskRecord, at: Timestamp) -> Self {
        let ask = &record.ask;
        Self::new(NotificationKind::Ask, &Self::subject_of(record), &ask.question(), at)
            .with_project(&record.project_name)
            .with_body(&ask.payload)
            .with_ask(record.id(), ask.options.to_vec(), ask.recommended)
    }

    pub fn subject_of(record: &AskRecord) -> String {
        format!("ask:{}", record.id())
    }

    /// A day's list of the deferred asks.
    pub fn digest(deferred: &[AskRecord], day: &str, at: Timestamp) -> Self {
        const MOST_LISTED: usize = 5;
        let title = match deferred.len() {
            1 => "1 question waits in your inbox".to_owned(),
            count => format!("{count} questions wait in your inbox"),
        };
        let line = |record: &AskRecord| format!("{}  {}\n", record.id(), record.ask.question());
        let lines: String = deferred.iter().take(MOST_LISTED).map(line).collect();
        Self::new(NotificationKind::Digest, &format!("digest:{day}"), &title, at)
            .with_body(&format!("{lines}`sakshi inbox` shows all."))
    }

    /// Without secrets, and short enough for every transport.
    pub fn for_sending(mut self) -> Self {
        self.subject = redact(&self.subject).into_owned();
        self.body = redact_and_shorten(&self.body, 1000);
        let options = self.ask.iter_mut().flat_map(|ask| &mut ask.options);
        for line in options.chain(&mut self.project).chain([&mut self.title]) {
            *line = redact_and_shorten(line, 150);
        }
        self
    }
}
