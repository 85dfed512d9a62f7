//! Whose memories an operation is about, and how one is found by its id.

use sakshi_git::Project;
use sakshi_recall::Memory;
use sakshi_store::memory::Memories;
use sakshi_store::{Store, StoreError};
use serde::Deserialize;

use crate::{Access, Context, Error, Result};

/// Whose memories are meant. In JSON it is the name of a [stored](Self::Stored) project.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "String")]
pub enum Realm {
    #[default]
    Here,
    /// This project, or with `None` all of them.
    Given(Option<Project>),
    /// The project of this name, which is the working directory's or one in the store.
    Stored(String),
}

impl From<String> for Realm {
    fn from(name: String) -> Self {
        Self::Stored(name)
    }
}

pub(super) struct Located {
    pub(super) store: Store,
    pub(super) project: Option<Project>,
    pub(super) memory: Memory,
}

impl Realm {
    /// `None` for all projects.
    pub(crate) fn project(&self, cx: &Context<'_>) -> Result<Option<Project>> {
        match self {
            Self::Given(project) => Ok(project.clone()),
            Self::Stored(name) if name != cx.project.name() => {
                let known = cx.read(Store::projects)?.into_iter().find(|it| it.name() == name);
                known.map(Some).ok_or(Error::NotFound("There is no such project.".into()))
            }
            _ => Ok(Some(cx.project.clone())),
        }
    }

    /// Without a store there are no memories, and none is made.
    pub(crate) fn read<T: Default>(
        &self,
        cx: &Context<'_>,
        query: impl FnOnce(&Memories<'_>) -> Result<T, StoreError>,
    ) -> Result<T> {
        let project = self.project(cx)?;
        cx.read(|store| query(&store.memories(project.as_ref())?))
    }

    /// Finds a memory. A command that names no realm also finds it in a named realm.
    pub(super) fn locate(&self, cx: &Context<'_>, given: &str) -> Result<Located> {
        let missing = || StoreError::NoMemory(given.to_owned());
        let store = cx.existing_store()?.ok_or_else(missing)?;
        let mut project = self.project(cx)?;
        let id = exact_id(&store, project.as_ref(), given)?;
        let looks_further = matches!(self, Self::Here) && !cx.caller.is_mcp();
        if looks_further && store.memories(project.as_ref())?.get(id)?.is_none() {
            project = Some(store.named_realm_with(id)?.ok_or_else(missing)?);
        }
        let memory = store.memories(project.as_ref())?.require(id)?;
        Ok(Located { store, project, memory })
    }
}

/// Ids are printed after a `#`, which may be copied with them.
pub(crate) fn exact_id<'a>(
    store: &Store,
    project: Option<&Project>,
    given: &'a str,
) -> Result<&'a str> {
    let Some(bare) = given.strip_prefix('#') else { return Ok(given) };
    Ok(if store.memories(project)?.get(given)?.is_some() { given } else { bare })
}

/// For an agent, the project that it is about to write to, which must be its own. `None` for a person.
pub(crate) fn agents_project<'a>(
    cx: &Context<'_>,
    project: Option<&'a Project>,
) -> Result<Option<&'a Project>> {
    if project.map(Project::name) != Some(cx.project.name()) {
        cx.caller.check(Access::Person("change the memories of another project, or of all"))?;
    }
    Ok(project.filter(|_| !cx.caller.is_person()))
}
