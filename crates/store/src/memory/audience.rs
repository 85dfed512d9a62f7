//! Who can see a memory.

use std::fmt;

use sakshi_git::Project;
use serde::Serialize;

use super::Memory;
use super::replica::LONGEST_TEXT;
use crate::{Store, StoreError};

/// Who can see a memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Audience {
    /// This machine, whatever is shared.
    Private,
    /// This machine, until its project is shared.
    Project,
    /// The team with which its project is shared.
    Team,
}

impl Store {
    /// Who can see a memory that was found in a project.
    pub fn audience(
        &self,
        project: Option<&Project>,
        memory: &Memory,
    ) -> Result<Audience, StoreError> {
        if memory.private || memory.global || memory.text.len() > LONGEST_TEXT {
            return Ok(Audience::Private);
        }
        let is_shared =
            self.shares()?.iter().any(|it| Some(&*it.project) == project.map(Project::name));
        Ok(if is_shared { Audience::Team } else { Audience::Project })
    }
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
