//! What a memory makes of its replica's changes. It follows only what has changed, so what is this
//! machine's alone stays: its confirmation, and its errors in full.

use jiff::Timestamp;
use sakshi_memory::mask_errors;

use super::{Replica, Wording, is_redrawn, present};
use crate::{Author, EarlierText, Memory, Teammate};

impl Replica {
    /// Whether the memory that it makes under this id would pass [`Memory::prepare`].
    pub fn is_keepable(&self, id: &str, now: Timestamp) -> bool {
        let memory = match self.is_forgotten() {
            true => Some(Memory { id: id.to_owned(), ..Memory::new("-", Author::Teammate, now) }),
            false => Memory::of_replica(id, self, now),
        };
        !id.is_empty() && memory.is_some_and(|mut memory| memory.prepare().is_ok())
    }
}

impl Memory {
    /// The memory of a replica that is new here.
    pub fn of_replica(id: &str, replica: &Replica, now: Timestamp) -> Option<Self> {
        let (birth, wording) = (replica.birth.clone()?, replica.current()?);
        // A clock that runs ahead must not keep a memory the latest for ever.
        let new = Self::new(&wording.text, Author::Teammate, birth.at.min(now));
        let mut memory =
            Self { id: id.to_owned(), source: birth.source, heading: birth.heading, ..new };
        memory.credit(wording);
        memory.follow(&Replica::default(), replica, now);
        Some(memory)
    }

    /// Takes over what has changed between two states of its replica.
    pub fn follow(&mut self, before: &Replica, after: &Replica, now: Timestamp) {
        self.follow_words(before, after, now);
        if after.kind.1 != before.kind.1 {
            self.kind.clone_from(&after.kind.1);
        }
        if after.affect.1 != before.affect.1 {
            self.affect = after.decoded_affect();
        }
        if after.heir.1 != before.heir.1 {
            self.superseded_by.clone_from(&after.heir.1);
        }
        if after.updated != before.updated {
            self.updated = self.updated.max(after.updated.map(|at| at.min(now)));
        }
        follow_items(&mut self.tags, &before.tags, &after.tags);
        follow_items(&mut self.connected, &before.edges, &after.edges);
        self.seen = self.seen.max(after.seen());
        self.teammate.iter_mut().for_each(|it| it.is_vouched = after.is_vouched);
    }

    fn follow_words(&mut self, before: &Replica, after: &Replica, now: Timestamp) {
        let Some(current) = after.current() else { return };
        let is_edited = !after.wordings.is_empty();

        let place = |history: &[EarlierText], text: &str| {
            history.iter().rposition(|earlier| mask_errors(&earlier.text) == text)
        };
        let has_moved = before.current().is_none_or(|it| it.text != current.text);
        let is_replaced = has_moved
            && mask_errors(&self.text) != current.text
            && (is_edited || (is_redrawn(self) && !self.confirmed));
        if is_replaced {
            let had = place(&self.history, &current.text).map(|at| self.history.remove(at).text);
            let old =
                std::mem::replace(&mut self.text, had.unwrap_or_else(|| current.text.clone()));
            self.history.extend(is_edited.then(|| EarlierText::new(old, now)));
            self.credit(current);
        }
        for wording in after.wordings.iter().rev().filter(|it| it.text != current.text) {
            let is_news = before.wordings.iter().all(|it| it.text != wording.text);
            if (is_news || wording.stands()) && place(&self.history, &wording.text).is_none() {
                self.history.push(EarlierText::new(wording.text.clone(), now));
            }
        }
        for earlier in &mut self.history {
            let text = mask_errors(&earlier.text);
            let is_it = |it: &Wording| it.stands() && it.text == text;
            earlier.is_rival = text != current.text && after.wordings.iter().any(is_it);
        }
    }

    /// Marks the text as a teammate's, and as not confirmed here.
    fn credit(&mut self, wording: &Wording) {
        let teammate = Some(Teammate { name: wording.by.clone(), is_vouched: false });
        (self.author, self.confirmed, self.teammate) = (Author::Teammate, false, teammate);
    }
}

fn follow_items<T: Clone + PartialEq>(items: &mut Vec<T>, before: &[(T, u32)], after: &[(T, u32)]) {
    let [before, after] = [before, after].map(|it| Vec::from_iter(present(it)));
    items.retain(|item| after.contains(&item) || !before.contains(&item));
    let added = after.into_iter().filter(|item| !before.contains(item) && !items.contains(item));
    items.extend(Vec::from_iter(added.cloned()));
}
