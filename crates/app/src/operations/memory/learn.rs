//! Keeping what replayed runs have taught.

use std::collections::BTreeMap;

use sakshi_git::Project;
use sakshi_memory::Novelty;
use sakshi_model::{LessonKind, NewLesson};
use sakshi_policy::Policy;
use sakshi_review::LearnedNote;

use crate::{Access, Context, Effect, Operation, Result};

/// Notes to a transaction, so that hooks get their turn at the store.
const BATCH: usize = 32;

/// Stores a review's notes, in the order in which they were taught.
pub struct Learn<'a>(pub Vec<LearnedNote>, pub &'a Policy);

/// What was new among some notes.
#[derive(Default)]
pub struct Learned {
    /// The new preferences, each with its project.
    pub preferences: Vec<(Project, NewLesson)>,
    pub fixes: u64,
    pub known: u64,
    /// How many went to each project, by its name and by whether no run named that project.
    pub by_project: BTreeMap<(String, bool), u64>,
}

impl Operation for Learn<'_> {
    const NAME: &'static str = "learn";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Adds;
    type Output = Learned;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Self(mut notes, policy) = self;
        notes.sort_by_key(|it| it.note.at);
        let (mut store, mut projects, mut learned) =
            (cx.store()?, BTreeMap::new(), Learned::default());
        let find = |name: &Option<String>| {
            name.as_deref().map_or_else(|| cx.project.clone(), Project::named)
        };
        for batch in notes.chunks(BATCH) {
            store.write(|writer| {
                for LearnedNote { project: name, note } in batch {
                    let project = projects.entry(name.clone()).or_insert_with_key(find);
                    let novelty = writer.learn(project, note, policy)?;
                    learned.count(novelty, note, project, name.is_none());
                }
                Ok(())
            })?;
            store.tidy()?;
        }
        Ok(learned)
    }
}

impl Learned {
    fn count(&mut self, novelty: Novelty, note: &NewLesson, project: &Project, is_assumed: bool) {
        if matches!(novelty, Novelty::First) && !note.is_global {
            *self.by_project.entry((project.name().to_owned(), is_assumed)).or_insert(0) += 1;
        }
        match novelty {
            Novelty::First if note.kind == LessonKind::Preference => {
                self.preferences.push((project.clone(), note.clone()));
            }
            Novelty::First => self.fixes += 1,
            Novelty::Again | Novelty::Known => self.known += 1,
        }
    }
}
