//! Where a memory holds and who can see it. A realm is the name by which commands address a project.

use std::fmt;

use sakshi_git::Project;
use serde::Serialize;

use crate::Memory;

/// The realm of what holds in every project.
const GLOBAL: &str = "brahman";

/// The project that a realm names; `None` for `brahman`, the realm of global memories.
pub fn project_of_realm(realm: &str) -> Option<Project> {
    (realm != GLOBAL).then(|| Project::named(realm))
}

pub fn realm_of(project: Option<&Project>) -> &str {
    project.map_or(GLOBAL, Project::name)
}

impl Memory {
    /// Its realm, given the project in which it was found.
    pub fn realm<'a>(&self, project: Option<&'a Project>) -> &'a str {
        realm_of(project.filter(|_| !self.global))
    }
}

/// Who can see a memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Audience {
    /// This machine, whatever is shared.
    Private,
    /// This machine, until its project is shared.
    Project,
    /// The team with which its project is shared.
    Team,
}

impl fmt::Display for Audience {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Private => "this machine only",
            Self::Project => "this machine, and a team if you share the project",
            Self::Team => "your team, since the project is shared",
        })
    }
}
