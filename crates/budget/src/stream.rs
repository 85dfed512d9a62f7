//! Work that contains work.

use std::fmt;

use crate::{Item, Unit};

/// Items in order, then further streams, under a head that lets the whole be judged as one item.
///
/// Nothing that is done to it recurses, so it may be nested to any depth.
pub struct Stream {
    head: Item,
    /// The head with the highest stakes inside, where those are above its own.
    surfaced: Option<Box<Item>>,
    items: Vec<Item>,
    streams: Vec<Stream>,
}

impl Stream {
    /// A head with the defaults of a stream, whose source is `stream`.
    pub fn head(id: impl Into<String>) -> Item {
        Item::new(id, "").with_source("stream")
    }

    /// The head's payload is replaced by a summary. The contents inherit nothing from the head.
    pub fn new(mut head: Item, items: Vec<Item>, streams: Vec<Stream>) -> Self {
        head.payload = format!("Stream {}, holding {}", head.id, items.len() + streams.len());
        let inside = items.iter().map(|item| item.stakes);
        let highest = inside.chain(streams.iter().map(Self::highest_stakes)).max();
        let higher = highest.filter(|stakes| *stakes > head.stakes);
        let surfaced = higher.map(|stakes| Box::new(head.clone().with_stakes(stakes)));
        Self { head, surfaced, items, streams }
    }

    /// The stream viewed as an item.
    pub(crate) fn as_item(&self) -> &Item {
        &self.head
    }

    /// Its own items.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The streams directly inside it.
    pub fn streams(&self) -> &[Stream] {
        &self.streams
    }

    /// The highest stakes of the head and of anything inside, at any depth.
    pub fn highest_stakes(&self) -> Unit {
        self.surfaced().unwrap_or(&self.head).stakes
    }

    pub(crate) fn surfaced(&self) -> Option<&Item> {
        self.surfaced.as_deref()
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        while let Some(mut inner) = self.streams.pop() {
            self.streams.append(&mut inner.streams);
        }
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = f.debug_struct("Stream");
        shown.field("head", &self.head).field("items", &self.items);
        shown.field("streams", &self.streams.len()).finish()
    }
}
