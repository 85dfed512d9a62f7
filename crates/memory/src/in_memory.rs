//! A memory that lasts as long as a replay.

use std::collections::HashMap;

use indexmap::IndexMap;
use sakshi_model::{LessonKind, NewLesson};

use crate::{Lesson, LessonStore, MOST_CUED, MOST_PROCEDURES, MOST_STANDING, Novelty, PROCEDURE};

/// Beyond this a replay learns no more, so that its size is bounded.
const MOST_LESSONS: usize = 4096;

#[derive(Debug)]
struct Page {
    lesson: Lesson,
    runs: Vec<String>,
    is_superseded: bool,
}

/// A [`LessonStore`] that holds only what it is taught, and has no search by words.
#[derive(Debug, Default)]
pub struct InMemoryLessons {
    pages: IndexMap<String, Page>,
    cues: HashMap<String, Vec<usize>>,
    preferences: Vec<usize>,
}

impl InMemoryLessons {
    /// The lessons in these places that are still in force, the latest first.
    fn current<'a>(&'a self, places: &'a [usize]) -> impl Iterator<Item = Lesson> {
        let pages = places.iter().rev().map(|place| &self.pages[*place]);
        pages.filter(|page| !page.is_superseded).map(|page| page.lesson.clone())
    }
}

impl LessonStore for InMemoryLessons {
    fn is_blank(&self) -> bool {
        self.pages.is_empty()
    }

    fn cued(&self, cues: &[String]) -> Vec<Lesson> {
        let places = cues.iter().filter_map(|cue| self.cues.get(cue));
        places
            .flat_map(|places| self.current(&places[places.len().saturating_sub(MOST_CUED)..]))
            .collect()
    }

    fn standing(&self) -> Vec<Lesson> {
        let procedures = self.cues.get(PROCEDURE).map_or(&[][..], Vec::as_slice);
        let preferences = self.current(&self.preferences).take(MOST_STANDING);
        preferences.chain(self.current(procedures).take(MOST_PROCEDURES)).collect()
    }

    fn search(&self, _: &str) -> Vec<Lesson> {
        Vec::new()
    }

    fn record(&mut self, note: &NewLesson) -> Novelty {
        if !self.pages.contains_key(&note.id) {
            self.derive(note);
        }
        match self.pages.get_mut(&note.id) {
            Some(page) if !page.runs.contains(&note.run) => {
                page.runs.push(note.run.clone());
                page.lesson.runs = page.runs.len() as u32;
                (page.lesson.is_outlived, page.lesson.at) = (false, note.at);
                let was_retired = std::mem::take(&mut page.is_superseded);
                if was_retired || page.runs.len() == 1 { Novelty::First } else { Novelty::Again }
            }
            _ => Novelty::Known,
        }
    }

    fn derive(&mut self, note: &NewLesson) {
        if self.pages.len() >= MOST_LESSONS {
            return;
        }
        let cues = crate::cues(&note.text);
        let page = Page {
            lesson: Lesson::new(&note.id, &note.text, note.at),
            runs: Vec::new(),
            is_superseded: false,
        };
        let (place, earlier) = self.pages.insert_full(note.id.clone(), page);
        if note.kind == LessonKind::Preference && earlier.is_none() {
            self.preferences.push(place);
        }
        for cue in cues {
            let places = self.cues.entry(cue).or_default();
            places.extend((!places.contains(&place)).then_some(place));
        }
    }

    fn supersede(&mut self, old: &str, _: &str) {
        self.pages.get_mut(old).into_iter().for_each(|page| page.is_superseded = true);
    }

    fn outlive(&mut self, id: &str) {
        self.pages.get_mut(id).into_iter().for_each(|page| page.lesson.is_outlived = true);
    }
}
