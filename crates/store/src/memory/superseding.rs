//! One memory in the place of another. A project's memory takes a global one's place in that
//! project alone.

use sakshi_recall::{FORGOTTEN_SUCCESSOR, Memory, Scope};

use super::Memories;
use crate::sql::{self, Sql};
use crate::{Result, StoreError};

impl Memories<'_> {
    fn project_name(&self) -> Result<Option<String>> {
        let scope = self.scopes.first().unwrap_or(&Scope::GLOBAL);
        self.db.first("SELECT name FROM projects WHERE id = ?", [scope.0], sql::value)
    }

    /// A stored memory as it holds in this project. It is for showing, and must not be stored.
    pub(super) fn as_seen_here(&self, mut memory: Memory) -> Result<Memory> {
        if !memory.superseded_in.is_empty()
            && let Some(successor) =
                self.project_name()?.and_then(|it| memory.superseded_in.get(&it))
        {
            let successor =
                if self.locate(successor)?.is_some() { successor } else { FORGOTTEN_SUCCESSOR };
            memory.superseded_by = Some(successor.to_owned());
        }
        Ok(memory)
    }

    /// Gives a stored memory a successor, or with `None` brings it back.
    pub(super) fn supersede(&self, memory: &mut Memory, successor: Option<String>) -> Result<()> {
        let project = self.project_name()?.filter(|_| memory.global);
        let Some(successor) = successor else {
            if project.and_then(|it| memory.superseded_in.remove(&it)).is_none() {
                memory.superseded_by = None;
            }
            return Ok(());
        };
        self.check_succession(&memory.id, &successor)?;
        match project {
            Some(project) if !self.require(&successor)?.global => {
                memory.superseded_in.insert(project, successor);
            }
            _ => memory.superseded_by = Some(successor),
        }
        Ok(())
    }

    /// A circle of successors would take all of them out of recall.
    fn check_succession(&self, id: &str, successor: &str) -> Result<()> {
        let mut passed = Vec::new();
        let mut next = Some(self.require(successor)?);
        while let Some(memory) = next.filter(|memory| !passed.contains(&memory.id)) {
            if memory.id == id {
                let fault = format!("`{id}` would supersede itself, and nothing be left in recall");
                return Err(StoreError::Refused(fault));
            }
            next =
                memory.superseded_by.map(|successor| self.get(&successor)).transpose()?.flatten();
            passed.push(memory.id);
        }
        Ok(())
    }
}
