//! A memory that lasts as long as a replay.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{Lesson, MOST_CUED, Memory, Note, NoteKind, Sighting};

/// Beyond this a replay learns no more, so that its size is bounded.
const MOST_LESSONS: usize = 4096;

#[derive(Debug)]
struct Page {
    lesson: Lesson,
    runs: Vec<String>,
    is_standing: bool,
    is_superseded: bool,
}

/// A [`Memory`] that holds only what it is taught, and has no search by words.
#[derive(Debug, Default)]
pub struct Notebook {
    pages: IndexMap<String, Page>,
    cues: HashMap<String, Vec<usize>>,
}

impl Memory for Notebook {
    fn cued(&self, cues: &[String]) -> Vec<Lesson> {
        let places = cues.iter().filter_map(|cue| self.cues.get(cue));
        let pages = places.flat_map(|places| places.iter().rev().take(MOST_CUED));
        let pages = pages.map(|place| &self.pages[*place]).filter(|page| !page.is_superseded);
        pages.map(|page| page.lesson.clone()).collect()
    }

    fn standing(&self) -> Vec<Lesson> {
        let pages =
            self.pages.values().rev().filter(|page| page.is_standing && !page.is_superseded);
        pages.map(|page| page.lesson.clone()).collect()
    }

    fn search(&self, _: &str) -> Vec<Lesson> {
        Vec::new()
    }

    fn sight(&mut self, note: &Note) -> Sighting {
        if !self.pages.contains_key(&note.id) {
            self.derive(note);
        }
        match self.pages.get_mut(&note.id) {
            Some(page) if !page.runs.contains(&note.run) => {
                page.runs.push(note.run.clone());
                page.lesson.runs = page.runs.len() as u32;
                (page.lesson.is_outlived, page.lesson.at) = (false, note.at);
                let was_retired = std::mem::take(&mut page.is_superseded);
                if was_retired || page.runs.len() == 1 { Sighting::First } else { Sighting::Again }
            }
            _ => Sighting::Known,
        }
    }

    fn derive(&mut self, note: &Note) {
        if self.pages.len() >= MOST_LESSONS {
            return;
        }
        let cues = super::cues(&note.text);
        let page = Page {
            lesson: Lesson::new(&note.id, &note.text, note.at),
            runs: Vec::new(),
            is_standing: matches!(note.kind, NoteKind::Preference | NoteKind::Procedure),
            is_superseded: false,
        };
        let (place, _) = self.pages.insert_full(note.id.clone(), page);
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
