//! The operations that change memories. An agent's go through the store's checks for agents.

use sakshi_recall::{
    Author, Change, Edge, ImportFile, ImportOptions, Imported, Memory, Remembered,
};
use sakshi_store::Store;
use sakshi_store::memory::MemoryFilter;
use serde::{Deserialize, Deserializer, Serialize};

use super::realm::{Located, Realm, agents_project, exact_id};
use crate::{Access, Context, Effect, Error, Operation, Result};

#[derive(Default, Deserialize)]
pub struct Remember {
    #[serde(rename = "project")]
    pub realm: Realm,
    /// Plain words or SSL.
    pub text: String,
    /// Its type, or empty to take it from the text.
    #[serde(default, rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub global: bool,
    /// The id of the memory whose place it takes.
    pub supersedes: Option<String>,
    /// That memory's text as the person saw it. If another has been written since, nothing changes.
    pub seen: Option<String>,
    #[serde(skip)]
    pub tags: Vec<String>,
    /// Whether it stays on this machine. With `None`, a text that is private stays so.
    #[serde(skip)]
    pub private: Option<bool>,
    /// The run that it comes from. Through MCP it is always the caller's.
    #[serde(skip)]
    pub source: Option<String>,
    /// By default the caller.
    #[serde(skip)]
    pub author: Option<Author>,
}

#[derive(Serialize)]
pub struct Kept {
    id: String,
    /// As it is stored.
    #[serde(skip)]
    pub memory: Memory,
    /// False if the text was known.
    #[serde(skip)]
    pub is_new: bool,
}

impl Operation for Remember {
    const NAME: &'static str = "remember";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Adds;
    type Output = Kept;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        if self.global || self.author == Some(Author::Person) || self.supersedes.is_some() {
            cx.caller.check(Access::Person("keep a memory as their own, or for all projects"))?;
        }
        let project = self.realm.project(cx)?;
        let (project, agents) = (project.as_ref(), agents_project(cx, project.as_ref())?);
        let author = self.author.unwrap_or(agents.map_or(Author::Person, |_| Author::Agent));
        let mut store = cx.store()?;
        let mut memory = Memory::new(self.text, author, cx.now);
        (memory.kind, memory.tags, memory.global) = (self.kind, self.tags, self.global);
        memory.source = cx.calling_session(&store)?.or(self.source);
        memory.private = self.private == Some(true);
        let outcome = match (agents, &self.supersedes) {
            (Some(project), _) => store.as_agent(project, cx.now).remember(memory)?,
            (None, None) => store.write(|writer| writer.remember(project, memory))?,
            (None, Some(old)) => store.write(|writer| {
                memory.private = writer.memories(project)?.require(old)?.private;
                let outcome = writer.remember(project, memory)?;
                let heir = Change::SupersededBy(Some(outcome.kept()?.id.clone()));
                let changes = self.seen.map(Change::IfText).into_iter().chain([heir]);
                writer.revise(project, old, changes, cx.now)?;
                Ok(outcome)
            })?,
        };
        let memory @ Memory { id, .. } = outcome.kept()?;
        match (self.private, memory.private) {
            (Some(true), false) => {
                let cause = format!("that text is `{id}`, which only the user can make private");
                return Err(Error::Forbidden(cause));
            }
            (Some(false), true) if author == Author::Agent => {
                let cause = format!(
                    "that text is `{id}`, which is private, and only the user can share it"
                );
                return Err(Error::Forbidden(cause));
            }
            (Some(false), true) => {
                store
                    .write(|writer| writer.revise(project, id, [Change::Private(false)], cx.now))?;
            }
            _ => {}
        }
        tidy(&store);
        let is_new = matches!(outcome, Remembered::Stored(_));
        Ok(Kept { id: id.clone(), memory: memory.clone(), is_new })
    }
}

/// What was written is safe whether or not this works, and a later call tidies up.
fn tidy(store: &Store) {
    store.tidy().ok();
}

#[derive(Deserialize)]
pub struct Revise {
    #[serde(rename = "project")]
    pub realm: Realm,
    /// Its whole id.
    pub id: String,
    /// What to change, all or nothing.
    #[serde(rename = "change", deserialize_with = "one_change")]
    pub changes: Vec<Change>,
    /// Its text as the person saw it. If another has been written since, nothing changes.
    pub seen: Option<String>,
}

fn one_change<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Change>, D::Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Offered {
        Text(String),
        Confirmed(bool),
        SupersededBy(Option<String>),
    }
    Ok(vec![match Offered::deserialize(deserializer)? {
        Offered::Text(text) => Change::Text(text),
        Offered::Confirmed(confirmed) => Change::Confirmed(confirmed),
        Offered::SupersededBy(heir) => Change::SupersededBy(heir),
    }])
}

#[derive(Serialize)]
pub struct Revised {
    id: String,
    #[serde(skip)]
    pub before: Memory,
    #[serde(skip)]
    pub after: Memory,
    /// The exact id of the memory that was named to take its place.
    #[serde(skip)]
    pub heir: Option<String>,
}

impl Operation for Revise {
    const NAME: &'static str = "revise";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Replaces;
    type Output = Revised;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Located { mut store, project, memory: before } = self.realm.locate(cx, &self.id)?;
        let (project, id, mut heir) = (project.as_ref(), before.id.clone(), None);
        let mut changes = Vec::from_iter(self.seen.map(Change::IfText));
        for mut change in self.changes {
            if let Change::SupersededBy(Some(given)) = &mut change {
                *given = exact_id(&store, project, given)?.to_owned();
                heir = Some(given.clone());
            }
            changes.push(change);
        }
        let after = match agents_project(cx, project)? {
            Some(project) => store.as_agent(project, cx.now).revise(&id, changes)?,
            None => store.write(|writer| writer.revise(project, &id, changes, cx.now))?,
        };
        tidy(&store);
        Ok(Revised { id, before, after, heir })
    }
}

/// Removes a memory for good, with its history.
#[derive(Deserialize)]
pub struct Forget {
    #[serde(rename = "project")]
    pub realm: Realm,
    /// Its whole id.
    pub id: String,
}

#[derive(Serialize)]
pub struct Forgotten {
    pub id: String,
    /// The ids of those that it had superseded, which stay so.
    #[serde(skip)]
    pub superseded: Vec<String>,
}

impl Operation for Forget {
    const NAME: &'static str = "forget";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Replaces;
    type Output = Forgotten;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Located { mut store, project, memory } = self.realm.locate(cx, &self.id)?;
        let (project, id) = (project.as_ref(), memory.id);
        let all = store.memories(project)?.list(&MemoryFilter::default())?.into_iter();
        let superseded =
            all.filter(|it| it.superseded_by.as_ref() == Some(&id)).map(|it| it.id).collect();
        match agents_project(cx, project)? {
            Some(project) => store.as_agent(project, cx.now).forget(&id)?,
            None => store.forget(project, &id)?,
        };
        Ok(Forgotten { id, superseded })
    }
}

/// Links two memories or names. The predicate `supersedes` takes its object out of recall.
pub struct Connect<'a>(pub &'a Realm, pub Edge);

impl Operation for Connect<'_> {
    const NAME: &'static str = "connect";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Replaces;
    type Output = Edge;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let (project, mut store) = (self.0.project(cx)?, cx.store()?);
        let edge = match agents_project(cx, project.as_ref())? {
            Some(project) => store.as_agent(project, cx.now).connect(self.1)?,
            None => store.write(|writer| writer.connect(project.as_ref(), self.1, cx.now))?,
        };
        tidy(&store);
        Ok(edge)
    }
}

/// Takes in the memories of one file.
pub struct Import<'a>(pub &'a Realm, pub ImportFile, pub ImportOptions);

impl Operation for Import<'_> {
    const NAME: &'static str = "import_memories";
    const ACCESS: Access = Access::Person("import memories");
    const EFFECT: Effect = Effect::Replaces;
    type Output = Imported;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        Ok(cx.store()?.import(self.0.project(cx)?.as_ref(), self.1, self.2)?)
    }
}
