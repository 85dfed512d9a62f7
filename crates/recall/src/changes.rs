//! Changing a memory. It keeps its id and its earlier texts.

use jiff::Timestamp;
use sakshi_secrets::untrusted::redact_in_place;
use serde::Serialize;

use crate::model::split_tags;
use crate::parsed::ParsedText;
use crate::{Affect, Author, EarlierText, Edge, Memory, MemoryError, distinct};

/// Stands for the successor of a memory once that has been forgotten.
pub const FORGOTTEN_SUCCESSOR: &str = "(forgotten)";

#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    /// A new text, whose TYPE and `A:` are taken over. The old one goes to the history.
    Text(String),
    /// A text that was drawn from its sources afresh. The old one is not worth a history.
    Redrawn(String),
    Affect(Option<Affect>),
    /// Adds the tags of a comma list.
    Tag(String),
    /// Removes the tags of a comma list.
    Untag(String),
    Connect(Edge),
    /// A person vouches for it, or no longer does.
    Confirmed(bool),
    /// Someone else now answers for its words.
    Author(Author),
    SeenAgain,
    /// The memory with this id takes its place in recall; `None` brings it back.
    SupersededBy(Option<String>),
    /// It stays on this machine, and is withdrawn from a team that has it; or it may be shared.
    Private(bool),
    /// Changes nothing, and refuses all the changes unless this is still its text.
    IfText(String),
}

impl Memory {
    /// Makes it private. A teammate's is refused, since withdrawing it would take it from them.
    pub fn keep_private(&mut self) -> Result<(), MemoryError> {
        if let Some(teammate) = self.teammate.as_ref().filter(|_| !self.private) {
            return Err(MemoryError(format!(
                "`{}` came from {}, so the team has it already and it cannot be made private",
                self.id, teammate.name
            )));
        }
        self.private = true;
        Ok(())
    }

    /// Makes a change that depends on no other memory.
    pub fn apply(&mut self, change: Change, now: Timestamp) {
        match change {
            Change::Text(mut text) => {
                redact_in_place(&mut text);
                let text = sakshi_memory::reconcile(&self.text, &text);
                if text != self.text {
                    let text = self.take_text(text);
                    self.history.iter_mut().for_each(|earlier| earlier.is_rival = false);
                    self.history.push(EarlierText::new(text, now));
                    self.updated = Some(now);
                }
            }
            Change::Redrawn(text) => {
                let kind = self.kind.clone();
                self.take_text(text);
                (self.kind, self.updated) = (kind, Some(now));
            }
            Change::Affect(affect) => self.affect = affect,
            Change::Tag(list) => self.tags.extend(split_tags(&list)),
            Change::Untag(list) => {
                self.tags.retain(|tag| !split_tags(&list).any(|gone| gone == *tag));
            }
            Change::Connect(edge) => self.connected.push(edge),
            Change::Confirmed(confirmed) => self.confirmed = confirmed,
            Change::Author(author) => self.author = author,
            Change::SeenAgain => {
                self.seen = self.seen.saturating_add(1);
                self.updated = Some(self.latest().max(now));
            }
            Change::SupersededBy(heir) => self.superseded_by = heir,
            Change::Private(private) => self.private = private,
            Change::IfText(_) => {}
        }
    }

    /// The same memory, after its text has been offered again.
    #[must_use]
    pub fn merged_with(mut self, again: Self) -> Self {
        self.updated = Some(self.latest().max(again.at)).filter(|latest| *latest != self.at);
        self.seen = self.seen.saturating_add(1);
        self.confirmed |= again.confirmed;
        self.affect = self.affect.or(again.affect);
        self.tags = distinct(self.tags.into_iter().chain(again.tags));
        self.connected = distinct(self.connected.into_iter().chain(again.connected));
        if self.kind == "episode" {
            self.kind = again.kind;
        }
        self
    }

    /// Returns the text that it had.
    fn take_text(&mut self, text: String) -> String {
        let parsed = ParsedText::of(&text);
        self.affect = parsed.affect().or(self.affect);
        if let Some(kind) = parsed.kind() {
            self.kind = kind;
        }
        std::mem::replace(&mut self.text, text)
    }
}

/// What became of a memory that was offered.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "outcome", content = "memory", rename_all = "lowercase")]
pub enum Remembered {
    Stored(Memory),
    /// Its text was there, in this memory, which now counts as seen once more.
    Merged(Memory),
    /// Its id is this memory's, which is left as it was.
    Known(Memory),
    /// It was learned, but the user has had it forgotten.
    Forgotten,
}

impl Remembered {
    /// The memory as it is stored, or a refusal that says why it is not.
    pub fn kept(&self) -> Result<&Memory, MemoryError> {
        let refusal = || MemoryError("this was forgotten, and is not kept again".to_owned());
        self.memory().ok_or_else(refusal)
    }

    pub fn memory(&self) -> Option<&Memory> {
        match self {
            Self::Stored(memory) | Self::Merged(memory) | Self::Known(memory) => Some(memory),
            Self::Forgotten => None,
        }
    }
}
