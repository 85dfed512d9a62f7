//! The loop's view of lessons, served from the store.

use jiff::Timestamp;
use sakshi_git::Project;
use sakshi_memory::{Lesson, MOST_CUED, MOST_PROCEDURES, MOST_STANDING, Novelty};
use sakshi_model::{LessonKind, NewLesson};
use sakshi_policy::Policy;
use sakshi_recall::index::{Key, KeyKind, digest, is_confirmed};
use sakshi_recall::{
    Author, CONFIDENT, Change, Memory, MemoryRow, OUTLIVED, Query, Remembered, Scope,
};

use super::{Memories, keys, readings};
use crate::error::FirstError;
use crate::{Result, StoreError, Writer, projects};

/// A project's lessons, for one step. [`Self::finish`] reports any error.
#[derive(Debug)]
pub struct StoredLessons<'a> {
    writer: &'a Writer<'a>,
    project: i64,
    memories: Memories<'a>,
    now: Timestamp,
    error: FirstError,
}

impl<'a> StoredLessons<'a> {
    pub(crate) fn new(writer: &'a Writer<'a>, project: i64, now: Timestamp) -> Self {
        let memories = Memories::within(writer.db, vec![Scope(project), Scope::GLOBAL]);
        Self { writer, project, memories, now, error: FirstError::default() }
    }

    pub fn finish(self) -> Result<()> {
        self.error.into_result()
    }

    fn check<T>(&self, result: Result<T>) -> Option<T> {
        match result {
            // One lesson that cannot be kept must not cost the event.
            Err(StoreError::Refused(_) | StoreError::NoMemory(_)) => None,
            result => self.error.check(result),
        }
    }

    fn lessons(&self, found: Result<Vec<Memory>>) -> Vec<Lesson> {
        self.check(found).iter().flatten().map(Memory::to_lesson).collect()
    }

    fn under(&self, cue: &str, most: usize) -> Result<Vec<Memory>> {
        self.memories.in_force(self.memories.find((KeyKind::Cue, cue), most)?)
    }

    /// Confirmed memories come first, and may be bans, so none of them is left out.
    fn cued_by(&self, cue: &str) -> Result<Vec<Lesson>> {
        let mut most = MOST_CUED;
        loop {
            let found = self.memories.find((KeyKind::Cue, cue), most)?;
            if found.iter().filter(|(rank, _)| is_confirmed(*rank)).count() < most {
                return found
                    .into_iter()
                    .filter_map(|(_, it)| self.lesson(it).transpose())
                    .collect();
            }
            most *= 2;
        }
    }

    /// The lesson with its rules, unless it is superseded in this project.
    fn lesson(&self, place: MemoryRow) -> Result<Option<Lesson>> {
        let Some((memory, rules)) = readings::load(self.writer.db, place)? else { return Ok(None) };
        let memory = self.memories.as_seen_here(memory)?;
        Ok(memory.superseded_by.is_none().then(|| Lesson { rules, ..memory.to_lesson() }))
    }

    fn project(&self) -> Result<Project> {
        projects::load(self.writer.db, self.project)
    }

    fn revise(
        &self,
        id: &str,
        changes: impl IntoIterator<Item = Change>,
        at: Timestamp,
    ) -> Result<Memory> {
        self.writer.revise(Some(&self.project()?), id, changes, at)
    }

    fn remember(&self, note: &NewLesson) -> Result<Remembered> {
        let mut memory = Memory::new(&note.text, Author::Learned, note.at);
        (memory.id, memory.global, memory.source) =
            (note.id.clone(), note.is_global, Some(note.run.clone()));
        memory.kind = note.kind.to_string();
        // A copy of a global memory in the project would go to its team.
        memory.global |= self.memories.get(&note.id)?.is_some_and(|known| known.global);
        memory.private = self.quotes_a_private_one(&memory)?;
        self.writer.remember(Some(&self.project()?), memory)
    }

    /// A claim or a procedure has the words of the memories that it was drawn from.
    fn quotes_a_private_one(&self, memory: &Memory) -> Result<bool> {
        for source in memory.derived_from() {
            if self.memories.get(&source)?.is_some_and(|it| it.private) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn count(&self, note: &NewLesson) -> Result<Novelty> {
        let scope = self.memories.scopes[usize::from(note.is_global)];
        let mark = Key::new(KeyKind::Sighting, digest(&format!("{} {}", note.id, note.run)));
        let is_new_run = keys::insert(self.writer.db, &mark, scope.nowhere())?;
        let known = match self.remember(note)? {
            Remembered::Stored(new) => return self.announce(&new, note),
            Remembered::Known(known) => self.memories.as_seen_here(known)?,
            Remembered::Merged(_) | Remembered::Forgotten => return Ok(Novelty::Known),
        };
        // The user has come back to a preference that they had given up.
        let is_revived = known.superseded_by.is_some()
            && note.kind == LessonKind::Preference
            && note.at > known.latest();
        // What a teammate had taught has now been seen here, in full.
        if known.author == Author::Teammate && known.history.is_empty() && !known.confirmed {
            let own = [Change::Redrawn(note.text.clone()), Change::Author(Author::Learned)];
            self.revise(&note.id, own, note.at)?;
        }
        if !is_new_run && !is_revived {
            return Ok(Novelty::Known);
        }
        let revival = is_revived.then_some(Change::SupersededBy(None));
        let changes =
            [Change::SeenAgain, Change::Untag(OUTLIVED.to_owned())].into_iter().chain(revival);
        let revised = self.revise(&note.id, changes, note.at)?;
        if is_revived { self.announce(&revised, note) } else { Ok(Novelty::Again) }
    }

    /// A new preference that could be a rule goes to the inbox.
    fn announce(&self, memory: &Memory, note: &NewLesson) -> Result<Novelty> {
        if note.kind == LessonKind::Preference {
            self.check(self.writer.offer_rule(self.project, memory, note.at));
        }
        Ok(Novelty::First)
    }

    /// What a person has reworded or vouched for stays as they left it.
    fn rewrite(&self, note: &NewLesson) -> Result<()> {
        if let Remembered::Known(known) = self.remember(note)?
            && !known.confirmed
            && known.history.is_empty()
            && (known.private
                || !self.quotes_a_private_one(&Memory { text: note.text.clone(), ..known })?)
        {
            self.revise(&note.id, [Change::Redrawn(note.text.clone())], note.at)?;
        }
        Ok(())
    }
}

impl sakshi_memory::LessonStore for StoredLessons<'_> {
    fn cued(&self, cues: &[String]) -> Vec<Lesson> {
        cues.iter().flat_map(|cue| self.check(self.cued_by(cue)).unwrap_or_default()).collect()
    }

    fn standing(&self) -> Vec<Lesson> {
        let mut lessons = self.lessons(self.memories.standing(MOST_STANDING));
        lessons.extend(self.lessons(self.under(sakshi_memory::PROCEDURE, MOST_PROCEDURES)));
        lessons
    }

    fn search(&self, text: &str) -> Vec<Lesson> {
        let found = self.check(self.memories.recall(&Query::quick(text, self.now)));
        let confident = found.iter().flat_map(|it| &it.hits).filter(|it| it.relevance >= CONFIDENT);
        confident.map(|hit| hit.memory.to_lesson()).collect()
    }

    fn record(&mut self, note: &NewLesson) -> Novelty {
        self.check(self.count(note)).unwrap_or(Novelty::Known)
    }

    fn derive(&mut self, note: &NewLesson) {
        self.check(self.rewrite(note));
    }

    fn supersede(&mut self, old: &str, new: &str) {
        // A word to an agent here must not lift a teammate's rule there.
        let is_theirs = |it: Memory| !it.confirmed && it.teammate.is_some_and(|it| it.is_vouched);
        if self.check(self.memories.get(old)).flatten().is_some_and(is_theirs) {
            return;
        }
        self.check(self.revise(old, [Change::SupersededBy(Some(new.to_owned()))], self.now));
    }

    fn outlive(&mut self, id: &str) {
        self.check(self.revise(id, [Change::Tag(OUTLIVED.to_owned())], self.now));
    }
}

impl Writer<'_> {
    /// Keeps what a replay has taught, as the live run would have.
    pub fn learn(
        &mut self,
        project: &Project,
        note: &NewLesson,
        policy: &Policy,
    ) -> Result<Novelty> {
        let mut lessons = StoredLessons::new(self, self.project_id(project)?, note.at);
        let sighting = sakshi_memory::keep(note, &mut lessons, policy);
        lessons.finish().map(|()| sighting)
    }
}
