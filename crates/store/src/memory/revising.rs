//! Changing a memory. It keeps its id, its place and its earlier texts.

use jiff::Timestamp;
use sakshi_git::Project;
use sakshi_recall::{Change, Memory};

use super::index;
use crate::{Result, StoreError, Writer};

impl Writer<'_> {
    /// Makes the changes in order, or none of them, and returns the memory as it then is.
    pub fn revise(
        &self,
        project: Option<&Project>,
        id: &str,
        changes: impl IntoIterator<Item = Change>,
        now: Timestamp,
    ) -> Result<Memory> {
        let memories = self.memories(project)?;
        let (place, before) = memories.locate_required(id)?;
        let mut after = before.clone();
        for change in changes {
            match change {
                Change::SupersededBy(successor) => memories.supersede(&mut after, successor)?,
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
            index::update(self.db, place, &before, &after)?;
        }
        memories.as_seen_here(after)
    }
}

fn overtaken(memory: &Memory) -> StoreError {
    StoreError::Refused(format!(
        "it has been changed since you opened it, so nothing was saved; open it again. It now says: {}",
        sakshi_memory::plain_words(&memory.text)
    ))
}
