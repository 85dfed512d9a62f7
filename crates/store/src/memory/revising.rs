//! Changing a memory. It keeps its id, its place and its earlier texts.

use jiff::Timestamp;
use sakshi_git::Project;

use super::index::Indexer;
use super::reading::Reading;
use super::{Affect, Author, Earlier, Edge, Memory, model};
use crate::{StoreError, Writer};

/// One change to a memory.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// A new text, whose TYPE and `A:` are taken over. The old one goes to the history.
    Text(String),
    /// A text that was drawn from its sources afresh. The old one is not worth a history.
    Redrawn(String),
    /// Another affect, or none.
    Affect(Option<Affect>),
    /// Adds the tags of a comma list.
    Tag(String),
    /// Removes the tags of a comma list.
    Untag(String),
    /// Adds an edge.
    Connect(Edge),
    /// A person vouches for it, or no longer does.
    Confirmed(bool),
    /// Someone else now answers for its words.
    Author(Author),
    /// It has been seen once more.
    SeenAgain,
    /// The memory with this id takes its place in recall; `None` brings it back.
    SupersededBy(Option<String>),
    /// It stays on this machine, and is withdrawn from a team that has it; or it may be shared.
    Private(bool),
    /// Changes nothing, and refuses all the changes unless this is still its text.
    IfText(String),
}

impl Writer<'_> {
    /// Makes the changes in order, or none of them, and returns the memory as it then is.
    pub fn revise(
        &self,
        project: Option<&Project>,
        id: &str,
        changes: impl IntoIterator<Item = Change>,
        now: Timestamp,
    ) -> Result<Memory, StoreError> {
        let memories = self.memories(project)?;
        let (place, before) =
            memories.locate(id)?.ok_or_else(|| StoreError::NoMemory(id.to_owned()))?;
        let mut after = before.clone();
        for change in changes {
            match change {
                Change::SupersededBy(heir) => memories.supersede(&mut after, heir)?,
                Change::IfText(seen) if seen != after.text => return Err(overtaken(&after)),
                Change::Private(true) => after.keep_private()?,
                change => after.apply(change, now),
            }
        }
        if after.text != before.text {
            after.text = self.without_file_values(&after.text)?;
        }
        after.prepare()?;
        if after != before {
            let mut indexer = Indexer::new(self.connection);
            indexer.replace(place, Some(&before), Some(&after))?;
            indexer.finish()?;
        }
        memories.as_seen_here(after)
    }
}

fn overtaken(memory: &Memory) -> StoreError {
    StoreError::Refused(format!(
        "it has been changed since you opened it, so nothing was saved; open it again. It now says: {}",
        sakshi_supervisor::memory::plain_words(&memory.text)
    ))
}

impl Memory {
    /// Withdrawing a teammate's memory would take it from them.
    pub(super) fn keep_private(&mut self) -> Result<(), StoreError> {
        if let Some(teammate) = self.teammate.as_ref().filter(|_| !self.private) {
            return Err(StoreError::Refused(format!(
                "`{}` came from {}, so the team has it already and it cannot be made private",
                self.id, teammate.name
            )));
        }
        self.private = true;
        Ok(())
    }

    pub(super) fn apply(&mut self, change: Change, now: Timestamp) {
        match change {
            Change::Text(mut text) => {
                model::redact_in_place(&mut text);
                let text = sakshi_supervisor::memory::reconcile(&self.text, &text);
                if text != self.text {
                    let text = self.take_text(text);
                    self.history.iter_mut().for_each(|earlier| earlier.is_rival = false);
                    self.history.push(Earlier {
                        text,
                        until: now,
                        is_rival: false,
                        conversion: None,
                    });
                    self.updated = Some(now);
                }
            }
            Change::Redrawn(text) => {
                let kind = self.kind.clone();
                self.take_text(text);
                (self.kind, self.updated) = (kind, Some(now));
            }
            Change::Affect(affect) => self.affect = affect,
            Change::Tag(list) => self.tags.extend(model::split_tags(&list)),
            Change::Untag(list) => {
                self.tags.retain(|tag| !model::split_tags(&list).any(|gone| gone == *tag));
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

    /// Returns the text that it had.
    fn take_text(&mut self, text: String) -> String {
        let reading = Reading::of(&text);
        self.affect = reading.affect().or(self.affect);
        if let Some(kind) = reading.kind() {
            self.kind = kind;
        }
        std::mem::replace(&mut self.text, text)
    }
}
