//! The operations that only read memories.

use sakshi_git::Project;
use sakshi_recall::{Audience, Edge, ExportLine, Memory, Query, Recalled};
use sakshi_store::StoreError;
use sakshi_store::memory::{MemoryFilter, MemorySource};

use super::realm::{Located, Realm};
use crate::{Access, Context, Effect, Error, Operation, Result};

/// Ids of other tools are short numbers, one of which may start another.
const SHORTEST_START: usize = 4;

/// Finds the memories that bear on a query. Every front end searches with this.
pub struct Recall<'a>(pub &'a Realm, pub Query<'a>);

impl Operation for Recall<'_> {
    const NAME: &'static str = "recall";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Recalled;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        self.0.read(cx, |memories| memories.recall(&self.1))
    }
}

/// Lists memories, the oldest first.
pub struct ListMemories<'a>(pub &'a Realm, pub MemoryFilter);

impl Operation for ListMemories<'_> {
    const NAME: &'static str = "list_memories";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Vec<Memory>;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        self.0.read(cx, |memories| memories.list(&self.1))
    }
}

/// Gives every memory and edge in the form that `Import` takes.
pub struct Export<'a>(pub &'a Realm);

impl Operation for Export<'_> {
    const NAME: &'static str = "export_memories";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Vec<ExportLine>;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        self.0.read(cx, |memories| memories.export())
    }
}

/// Lists the edges from a subject, and those to an object.
pub struct ListEdges<'a> {
    pub realm: &'a Realm,
    /// An id or a name.
    pub subject: Option<&'a str>,
    pub predicate: Option<&'a str>,
    /// An id or a name.
    pub object: Option<&'a str>,
}

impl Operation for ListEdges<'_> {
    const NAME: &'static str = "list_edges";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Vec<Edge>;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        self.realm.read(cx, |memories| memories.edges(self.subject, self.predicate, self.object))
    }
}

/// Gives all that this project has under an id or a name: its memory, and its edges.
pub struct LookUpName<'a>(pub &'a str);

impl Operation for LookUpName<'_> {
    const NAME: &'static str = "look_up_name";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = (Option<Memory>, Vec<Edge>);

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Self(name) = self;
        Realm::Here.read(cx, |it| Ok((it.get(name)?, it.edges(Some(name), None, Some(name))?)))
    }
}

/// Gives one memory, by its id or the start of that.
pub struct GetMemory<'a>(pub &'a Realm, pub &'a str);

pub struct FoundMemory {
    pub memory: Memory,
    pub project: Option<Project>,
    pub audience: Audience,
}

impl Operation for GetMemory<'_> {
    const NAME: &'static str = "get_memory";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = FoundMemory;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Located { store, project, memory } = locate_by_start(cx, self.0, self.1)?;
        Ok(FoundMemory { audience: store.audience(project.as_ref(), &memory)?, memory, project })
    }
}

/// Gives a memory and those that it was drawn from, depth first.
pub struct ListSources<'a>(pub &'a Realm, pub &'a str);

impl Operation for ListSources<'_> {
    const NAME: &'static str = "list_sources";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Vec<MemorySource>;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Located { store, project, memory } = locate_by_start(cx, self.0, self.1)?;
        Ok(store.memories(project.as_ref())?.sources(&memory.id)?)
    }
}

/// Only for reading: what changes a memory takes the whole id.
fn locate_by_start(cx: &Context<'_>, realm: &Realm, given: &str) -> Result<Located> {
    let start = given.trim_start_matches('#');
    let missing = match realm.locate(cx, given) {
        Err(error @ Error::Store(StoreError::NoMemory(_))) if start.len() >= SHORTEST_START => {
            error
        }
        found => return found,
    };
    let mut all = cx.call(ListMemories(realm, MemoryFilter::default()))?;
    all.retain(|memory| memory.id.starts_with(start));
    match (all.pop(), all.pop()) {
        (Some(only), None) => realm.locate(cx, &only.id),
        (Some(one), Some(other)) => Err(Error::Invalid(format!(
            "`{start}` could be {} or {}; give more of the id",
            other.id, one.id
        ))),
        (None, _) => Err(missing),
    }
}
