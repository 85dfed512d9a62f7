//! A memory that lasts as long as a replay.

use std::collections::HashMap;

use indexmap::IndexMap;
use sakshi_model::{LessonKind, NewLesson};

use crate::{Lesson, LessonStore, MOST_CUED, MOST_PROCEDURES, MOST_STANDING, Novelty, PROCEDURE};

/// Beyond this a replay learns no more, so that its size is bounded.
const MOST_LESSONS: usize = 4096;

#[derive(Debug)]
struct StoredLesson {
    lesson: Lesson,
    runs: Vec<String>,
    is_superseded: bool,
}

/// A [`LessonStore`] that holds only what it is taught, and has no search by words.
#[derive(Debug, Default)]
pub struct InMemoryLessons {
    lessons: IndexMap<String, StoredLesson>,
    cues: HashMap<String, Vec<usize>>,
    preferences: Vec<usize>,
}

impl InMemoryLessons {
    /// The lessons in these places that are still in force, the latest first.
    fn current<'a>(&'a self, places: &'a [usize]) -> impl Iterator<Item = Lesson> {
        let lessons = places.iter().rev().map(|place| &self.lessons[*place]);
        lessons.filter(|stored| !stored.is_superseded).map(|stored| stored.lesson.clone())
    }
}

impl LessonStore for InMemoryLessons {
    fn is_blank(&self) -> bool {
        self.lessons.is_empty()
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

    fn record(&mut self, learned: &NewLesson) -> Novelty {
        if !self.lessons.contains_key(&learned.id) {
            self.derive(learned);
        }
        match self.lessons.get_mut(&learned.id) {
            Some(stored) if !stored.runs.contains(&learned.run) => {
                stored.runs.push(learned.run.clone());
                stored.lesson.runs = stored.runs.len() as u32;
                (stored.lesson.is_outlived, stored.lesson.at) = (false, learned.at);
                let was_retired = std::mem::take(&mut stored.is_superseded);
                if was_retired || stored.runs.len() == 1 { Novelty::First } else { Novelty::Again }
            }
            _ => Novelty::Known,
        }
    }

    fn derive(&mut self, learned: &NewLesson) {
        if self.lessons.len() >= MOST_LESSONS {
            return;
        }
        let cues = crate::cues(&learned.text);
        let stored = StoredLesson {
            lesson: Lesson {
                rules: Some(crate::matched_rules(&learned.text)).filter(|it| !it.is_empty()),
                ..Lesson::new(&learned.id, &learned.text, learned.at)
            },
            runs: Vec::new(),
            is_superseded: false,
        };
        let (place, earlier) = self.lessons.insert_full(learned.id.clone(), stored);
        if learned.kind == LessonKind::Preference && earlier.is_none() {
            self.preferences.push(place);
        }
        for cue in cues {
            let places = self.cues.entry(cue).or_default();
            places.extend((!places.contains(&place)).then_some(place));
        }
    }

    fn supersede(&mut self, old: &str, _: &str) {
        self.lessons.get_mut(old).into_iter().for_each(|stored| stored.is_superseded = true);
    }

    fn outlive(&mut self, id: &str) {
        self.lessons.get_mut(id).into_iter().for_each(|stored| stored.lesson.is_outlived = true);
    }
}
