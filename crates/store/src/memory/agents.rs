//! An agent's writes to memories, within its [limits](sakshi_recall::agent_limits).

use jiff::Timestamp;
use sakshi_git::Project;
use sakshi_policy::Policy;
use sakshi_recall::agent_limits::{
    check_rewrite, check_words, reaches_other_projects, unconfirmed,
};
use sakshi_recall::ceremony::{Rewrite, Task};
use sakshi_recall::index::KeyKind;
use sakshi_recall::{Author, Change, Edge, Memory, Remembered};

use crate::{Result, Store, StoreError, Writer};

/// A project's memories, as an agent may write them. Each check is in its change's transaction.
#[derive(Debug)]
pub struct AgentMemoryWriter<'a> {
    store: &'a mut Store,
    project: &'a Project,
    now: Timestamp,
}

impl Store {
    /// The memories of a project, for an agent that works in it.
    pub fn as_agent<'a>(
        &'a mut self,
        project: &'a Project,
        now: Timestamp,
    ) -> AgentMemoryWriter<'a> {
        AgentMemoryWriter { store: self, project, now }
    }
}

impl AgentMemoryWriter<'_> {
    /// Keeps a memory's text, type, tags, affect, source and privacy as the agent's own, in this project.
    /// The same text from anyone else is left as it is.
    pub fn remember(&mut self, offered: Memory) -> Result<Remembered> {
        let Memory { text, kind, tags, affect, source, private, .. } = offered;
        check_words(&text)?;
        let new = Memory::new(text, Author::Agent, self.now);
        let mut memory = Memory { kind, tags, affect, source, private, ..new };
        memory.prepare()?;
        let project = Some(self.project);
        self.store.write(|writer| match writer.memories(project)?.twin(&memory, false)? {
            Some((_, twin)) if !twin.is_agents_own() => Ok(Remembered::Known(twin)),
            _ => writer.remember(project, memory),
        })
    }

    /// Changes an unconfirmed memory's text, tags, affect or successor. A new text makes it the agent's.
    pub fn revise(&mut self, id: &str, mut changes: Vec<Change>) -> Result<Memory> {
        for change in &changes {
            match change {
                Change::Text(text) => check_words(text)?,
                Change::Tag(_) | Change::Untag(_) | Change::Affect(_) => {}
                Change::SupersededBy(Some(_)) => {}
                _ => return Err(StoreError::Refused("only the user can change that".to_owned())),
            }
        }
        if changes.iter().any(|change| matches!(change, Change::Text(_))) {
            changes.push(Change::Author(Author::Agent));
        }
        let (project, now) = (Some(self.project), self.now);
        self.store.write(|writer| {
            let stored = |writer: &Writer<'_>| writer.memories(None)?.get(id);
            unconfirmed(&writer.memories(project)?.require(id)?)?;
            let before = stored(writer)?;
            let revised = writer.revise(project, id, changes, now)?;
            match before.zip(stored(writer)?) {
                Some((was, is))
                    if (&was.text, &was.superseded_by) != (&is.text, &is.superseded_by) =>
                {
                    Err(reaches_other_projects(id).into())
                }
                _ => Ok(revised),
            }
        })
    }

    /// Adds an edge, unless a confirmed memory would be changed by it.
    pub fn connect(&mut self, edge: Edge) -> Result<Edge> {
        let (project, now) = (Some(self.project), self.now);
        let ends = |writer: &Writer<'_>| -> Result<_> {
            let memories = writer.memories(project)?;
            Ok([memories.get(&edge.subject)?, memories.get(&edge.object)?])
        };
        self.store.write(|writer| {
            let before = ends(writer)?;
            let kept = writer.connect(project, edge.clone(), now)?;
            let changed = before.into_iter().zip(ends(writer)?).filter(|(was, is)| was != is);
            changed.filter_map(|(was, _)| was).try_for_each(|was| unconfirmed(&was))?;
            Ok(kept)
        })
    }

    /// Stores a checked rewrite, of a confirmed memory too. False if that was changed meanwhile.
    pub fn convert(&mut self, task: &Task, rewrite: &Rewrite, policy: &Policy) -> Result<bool> {
        let (project, now) = (Some(self.project), self.now);
        self.store.write(|writer| {
            let memory = writer.memories(project)?.require(task.id())?;
            check_rewrite(&memory, task, rewrite, policy)?;
            writer.convert(project, rewrite, now)
        })
    }

    /// Forgets an unconfirmed memory, unless a confirmed one would lose an edge or its successor.
    pub fn forget(&mut self, id: &str) -> Result<Memory> {
        let project = Some(self.project);
        self.store.forget_if(project, id, |writer| {
            let memories = writer.memories(project)?;
            let memory = memories.require(id)?;
            unconfirmed(&memory)?;
            if memory.global {
                return Err(reaches_other_projects(id).into());
            }
            let depends_on_it = |it: &Memory| {
                it.superseded_by.as_deref() == Some(id)
                    || it.connected.iter().any(|edge| edge.touches(id))
            };
            for (_, linked) in memories.under((KeyKind::Node, id))? {
                depends_on_it(&linked).then(|| unconfirmed(&linked)).transpose()?;
            }
            Ok(())
        })
    }
}
