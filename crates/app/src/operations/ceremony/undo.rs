//! Taking conversions back.

use sakshi_recall::ceremony::Undoable;
use serde::Serialize;

use super::{CHUNK, open};
use crate::memory::Realm;
use crate::{Access, Context, Effect, Operation, Result};

/// Puts converted memories back as they were, unless their text was edited since.
pub struct UndoCeremony<'a> {
    pub realm: &'a Realm,
    /// Only these, if there are any.
    pub ids: &'a [String],
    /// Whether to store nothing. An agent's shell may do this much.
    pub dry_run: bool,
}

#[derive(Default, Serialize)]
pub struct Undone {
    /// The ids of the memories that are as they were.
    pub restored: Vec<String>,
    /// The ids of those that stay, since they were edited.
    pub edited: Vec<String>,
    dry_run: bool,
}

impl Operation for UndoCeremony<'_> {
    const NAME: &'static str = "undo_ceremony";
    const ACCESS: Access = Access::PersonInAnyShell("undo a ceremony");
    const EFFECT: Effect = Effect::Replaces;
    type Output = Undone;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let (project, dry_run) = (self.realm.project(cx)?, self.dry_run);
        let opened = open(cx, project.as_ref(), self.ids)?;
        if !dry_run {
            cx.caller.check(Access::Person("undo a ceremony"))?;
        }
        let mut undone = Undone { dry_run, ..Undone::default() };
        let Some((mut store, ids)) = opened else { return Ok(undone) };
        let mut memories = store.memories(project.as_ref())?.chosen(&ids)?;
        memories.retain(|memory| memory.undoable() != Undoable::Unconverted);
        let progress = cx.progress("undoing", memories.len());
        for chunk in memories.chunks(CHUNK) {
            let mut restored: Vec<_> =
                chunk.iter().map(|it| it.undoable() == Undoable::Yes).collect();
            if !dry_run {
                restored = store.write(|writer| {
                    chunk.iter().map(|it| writer.undo_conversion(project.as_ref(), it)).collect()
                })?;
                store.tidy()?;
            }
            for (memory, is_restored) in chunk.iter().zip(restored) {
                let list = if is_restored { &mut undone.restored } else { &mut undone.edited };
                list.push(memory.id.clone());
            }
            progress(chunk.len());
        }
        Ok(undone)
    }
}
