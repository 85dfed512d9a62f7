//! Changing a memory. It keeps its id, its place and its earlier texts.

use jiff::Timestamp;

use super::index::Indexer;
use super::reading::Reading;
use super::{Affect, Author, Earlier, Edge, Memory, model};
use crate::{Project, StoreError, Writer};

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
}

impl Writer<'_> {
    /// Makes the changes in order, or none of them, and returns the memory as it then is.
    pub fn revise(
        &mut self,
        project: Option<&Project>,
        id: &str,
        changes: impl IntoIterator<Item = Change>,
        now: Timestamp,
    ) -> Result<Memory, StoreError> {
        let memories = self.memories(project)?;
        let (place, before) =
            memories.locate(id)?.ok_or_else(|| StoreError::NoMemory(id.to_owned()))?;
        let mut after = before.clone();
        changes.into_iter().for_each(|change| after.apply(change, now));
        if after.text != before.text {
            after.text = self.without_file_values(&after.text)?;
        }
        after.prepare()?;
        if let Some(heir) = &after.superseded_by
            && after.superseded_by != before.superseded_by
        {
            memories.check_succession(id, heir)?;
        }
        if after != before {
            let mut indexer = Indexer::new(self.connection);
            indexer.replace(place, Some(&before), Some(&after))?;
            indexer.finish()?;
        }
        Ok(after)
    }
}

impl super::Memories<'_> {
    /// A circle of successors would take all of them out of recall.
    fn check_succession(&self, id: &str, heir: &str) -> Result<(), StoreError> {
        let mut passed = Vec::new();
        let mut next = Some(self.require(heir)?);
        while let Some(memory) = next.filter(|memory| !passed.contains(&memory.id)) {
            if memory.id == id {
                let fault = format!("`{id}` would supersede itself, and nothing be left in recall");
                return Err(StoreError::Refused(fault));
            }
            next = memory.superseded_by.map(|heir| self.get(&heir)).transpose()?.flatten();
            passed.push(memory.id);
        }
        Ok(())
    }
}

impl Memory {
    pub(super) fn apply(&mut self, change: Change, now: Timestamp) {
        match change {
            Change::Text(mut text) => {
                model::redact_in_place(&mut text);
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
