//! What an agent may do to memories. Those that the person has confirmed are rules that hold its
//! calls back, so it can neither make one nor touch one.

use jiff::Timestamp;
use sakshi_git::Project;
use sakshi_supervisor::Policy;
use sakshi_supervisor::memory::plain_words;

use super::ceremony::{Rewrite, Task};
use super::keys::Kind;
use super::{Author, Change, Edge, Memory, Remembered};
use crate::{Store, StoreError, Writer};

const USERS_WORDS: &str = "The user said";

/// A project's memories, as an agent may write them. Each check is in its change's transaction.
#[derive(Debug)]
pub struct Scribe<'a> {
    store: &'a mut Store,
    project: &'a Project,
    now: Timestamp,
}

impl Store {
    /// The way in for an agent.
    pub fn scribe<'a>(&'a mut self, project: &'a Project, now: Timestamp) -> Scribe<'a> {
        Scribe { store: self, project, now }
    }
}

impl Scribe<'_> {
    /// Keeps a memory's text, type, tags, affect, source and privacy as the agent's own, in this project.
    /// The same text from anyone else is left as it is.
    pub fn remember(&mut self, offered: Memory) -> Result<Remembered, StoreError> {
        let Memory { text, kind, tags, affect, source, private, .. } = offered;
        check_words(&text)?;
        let mut memory = Memory {
            kind,
            tags,
            affect,
            source,
            private,
            ..Memory::new(text, Author::Agent, self.now)
        };
        memory.prepare()?;
        let project = Some(self.project);
        self.store.write(|writer| match writer.memories(project)?.twin(&memory, false)? {
            Some((_, twin)) if !twin.is_agents_own() => Ok(Remembered::Known(twin)),
            _ => writer.remember(project, memory),
        })
    }

    /// Changes an unconfirmed memory's text, tags, affect or heir. A new text makes it the agent's.
    pub fn revise(&mut self, id: &str, mut changes: Vec<Change>) -> Result<Memory, StoreError> {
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
                    Err(reaches_other_projects(id))
                }
                _ => Ok(revised),
            }
        })
    }

    /// Adds an edge, unless a confirmed memory would be changed by it.
    pub fn connect(&mut self, edge: Edge) -> Result<Edge, StoreError> {
        let (project, now) = (Some(self.project), self.now);
        let ends = |writer: &Writer<'_>| -> Result<_, StoreError> {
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
    /// A rewrite must not come to speak against asking, nor a person's rule lose its voice.
    pub fn convert(
        &mut self,
        task: &Task,
        rewrite: &Rewrite,
        policy: &Policy,
    ) -> Result<bool, StoreError> {
        if !plain_words(task.text()).starts_with(USERS_WORDS) {
            check_words(rewrite.text())?;
        }
        let (project, now) = (Some(self.project), self.now);
        self.store.write(|writer| {
            let memory = writer.memories(project)?.require(task.id())?;
            if !memory.confirmed {
                unconfirmed(&memory)?;
            }
            let is_rule = memory.confirmed && matches!(&*memory.kind, "preference" | "correction");
            let fault = match [task.text(), rewrite.text()].map(|text| policy.theme(text)) {
                [Some((old, _)), Some((new, _))] if old == new => None,
                [_, Some(("interruption", phrase))] => {
                    Some(format!("the memory does not say `{phrase}`; add nothing to it"))
                }
                [Some((_, phrase)), _] if is_rule => {
                    Some(format!("the user's rule is known by the words `{phrase}`; keep them"))
                }
                _ => None,
            };
            fault.map_or(Ok(()), |fault| Err(StoreError::Refused(fault)))?;
            writer.convert(project, rewrite, now)
        })
    }

    /// Forgets an unconfirmed memory, unless a confirmed one would lose an edge or its heir.
    pub fn forget(&mut self, id: &str) -> Result<Memory, StoreError> {
        let project = Some(self.project);
        self.store.forget_if(project, id, |writer| {
            let memories = writer.memories(project)?;
            let memory = memories.require(id)?;
            unconfirmed(&memory)?;
            if memory.global {
                return Err(reaches_other_projects(id));
            }
            let leans = |it: &Memory| {
                it.superseded_by.as_deref() == Some(id)
                    || it.connected.iter().any(|edge| edge.touches(id))
            };
            let linked = memories.under((Kind::Node, id))?;
            linked.iter().filter(|(_, it)| leans(it)).try_for_each(|(_, it)| unconfirmed(it))
        })
    }
}

impl Memory {
    pub(super) fn is_agents_own(&self) -> bool {
        self.author == Author::Agent && unconfirmed(self).is_ok()
    }
}

fn unconfirmed(memory: &Memory) -> Result<(), StoreError> {
    let person = match &memory.teammate {
        _ if memory.confirmed => "the user",
        // The change would reach the machine where it is a rule.
        Some(teammate) if teammate.is_vouched => "a teammate",
        _ => return Ok(()),
    };
    Err(StoreError::Refused(format!(
        "that would change `{}`, which {person} has confirmed, and only they can; if it is wrong, tell them",
        memory.id
    )))
}

fn reaches_other_projects(id: &str) -> StoreError {
    StoreError::Refused(format!(
        "`{id}` holds in all projects, so only the user can change it; a memory of this project can supersede it here"
    ))
}

/// Later runs are briefed with a learned preference as the user's own words.
fn check_words(text: &str) -> Result<(), StoreError> {
    if plain_words(text).starts_with(USERS_WORDS) {
        let fault = "only a prompt can put words in the user's mouth; say it in your own";
        return Err(StoreError::Refused(fault.to_owned()));
    }
    Ok(())
}
