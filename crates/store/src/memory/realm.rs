//! Realms: the names by which commands and tools address projects.

use sakshi_git::Project;

use super::keys::Kind;
use super::{Memory, model};
use crate::{Store, StoreError};

/// The realm of what holds in every project.
const GLOBAL: &str = "brahman";

/// The project that a realm names; `None` for `brahman`, the realm of global memories.
pub fn project_of_realm(realm: &str) -> Option<Project> {
    (realm != GLOBAL).then(|| Project::named(realm))
}

/// The name of a project's realm.
pub fn realm_of(project: Option<&Project>) -> &str {
    project.map_or(GLOBAL, Project::name)
}

impl Memory {
    /// Its realm, given the project in which it was found.
    pub fn realm<'a>(&self, project: Option<&'a Project>) -> &'a str {
        realm_of(project.filter(|_| !self.global))
    }
}

impl Store {
    /// The realm, other than a folder's, in which an id was generated. Such a realm has no folder
    /// to stand in, so its memories are reached by their ids from anywhere.
    pub fn named_realm_with(&self, id: &str) -> Result<Option<Project>, StoreError> {
        if !model::is_generated(id) {
            return Ok(None);
        }
        let select = "SELECT projects.key FROM projects CROSS JOIN memory_keys
            ON scope = id AND kind = ? AND memory_keys.key = ?";
        let keys: Vec<String> = self.read(|connection| {
            connection
                .prepare(select)?
                .query_map((Kind::Id as i64, id), |row| row.get(0))?
                .collect()
        })?;
        let mut names = keys.iter().filter(|key| !std::path::Path::new(key).is_absolute());
        Ok(names.next().map(|name| Project::named(name)))
    }
}
