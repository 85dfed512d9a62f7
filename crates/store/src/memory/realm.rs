//! Which project a memory is in, and who can see it there.

use sakshi_git::Project;
use sakshi_recall::index::KeyKind;
use sakshi_recall::{Audience, Memory, is_generated};

use crate::sql::{self, Sql};
use crate::{Result, Store};

impl Store {
    /// Who can see a memory that was found in a project.
    pub fn audience(&self, project: Option<&Project>, memory: &Memory) -> Result<Audience> {
        if memory.private || memory.global || !memory.fits_a_replica() {
            return Ok(Audience::Private);
        }
        let is_shared =
            self.shares()?.iter().any(|it| Some(&*it.project) == project.map(Project::name));
        Ok(if is_shared { Audience::Team } else { Audience::Project })
    }

    /// The realm, other than a folder's, in which an id was generated. Such a realm has no folder
    /// to stand in, so its memories are reached by their ids from anywhere.
    pub fn named_realm_with(&self, id: &str) -> Result<Option<Project>> {
        if !is_generated(id) {
            return Ok(None);
        }
        let select = "SELECT projects.key FROM projects CROSS JOIN memory_keys
            ON scope = id AND kind = ? AND memory_keys.key = ?";
        let keys: Vec<String> =
            self.read(|db| db.all(select, (KeyKind::Id as i64, id), sql::value))?;
        let mut names = keys.iter().filter(|key| !std::path::Path::new(key).is_absolute());
        Ok(names.next().map(|name| Project::named(name)))
    }
}
