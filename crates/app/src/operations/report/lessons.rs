//! Which memories were drawn on, and what followed.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use sakshi_git::Project;
use sakshi_notation::Record;
use sakshi_store::Store;
use serde::Serialize;

use super::messages::Message;
use super::summary::RecoveryCounts;
use super::topic::Topic;
use crate::Result;

#[derive(Default, Serialize)]
pub struct LessonUse {
    pub id: String,
    /// There is none if it has been forgotten.
    pub text: Option<String>,
    /// At a start, a prompt or a compaction.
    pub briefed: u64,
    /// At a failure, or at a call that it warns of.
    pub recalled: u64,
    /// It only had a voice in a debate.
    pub voted: u64,
    /// What followed its recalls.
    #[serde(flatten)]
    pub recoveries: RecoveryCounts,
}

/// The most recalled first.
pub(super) fn used(store: &Store, messages: &[Message]) -> Result<Vec<LessonUse>> {
    let projects = store.projects()?;
    // An id is unique only within a project, and a global lesson is one in all of them.
    let mut texts: BTreeMap<(&str, &str), Option<String>> = BTreeMap::new();
    let mut lessons: BTreeMap<(&str, Option<String>), LessonUse> = BTreeMap::new();
    for message in messages {
        for id in message.lessons.iter().chain(&message.voters) {
            let place = (&*message.project, &**id);
            if let Entry::Vacant(unknown) = texts.entry(place) {
                unknown.insert(text(store, &projects, place)?);
            }
            let lesson = lessons.entry((id, texts[&place].clone())).or_default();
            if message.voters.contains(id) {
                lesson.voted += 1;
            } else if message.kind == Topic::Briefing {
                lesson.briefed += 1;
            } else {
                lesson.recalled += 1;
                lesson.recoveries.count(message.recovery);
            }
        }
    }
    let named =
        |((id, text), lesson): ((&str, _), _)| LessonUse { id: id.to_owned(), text, ..lesson };
    let mut lessons: Vec<LessonUse> = lessons.into_iter().map(named).collect();
    lessons.sort_by_key(|lesson| Reverse((lesson.recalled, lesson.briefed, lesson.voted)));
    Ok(lessons)
}

fn text(store: &Store, projects: &[Project], (name, id): (&str, &str)) -> Result<Option<String>> {
    for project in projects.iter().filter(|project| project.name() == name) {
        if let Some(memory) = store.memories(Some(project))?.get(id)? {
            return Ok(Some(Record::parse(&memory.text).english().headline()));
        }
    }
    Ok(None)
}
