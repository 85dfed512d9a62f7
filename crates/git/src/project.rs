//! Which project and which working tree a folder belongs to.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::git_folder::common_folder;

/// A body of work whose runs share what they learn.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Project {
    /// The repository's common Git folder, which its worktrees share; or else the folder or name.
    key: String,
    /// The main working tree, or the name.
    name: String,
    root: Option<String>,
    /// The events did not name the project, so their runs are not known to share any files.
    assumed: bool,
    /// What `~` stands for in the commands that run in it.
    #[serde(skip)]
    pub(crate) home: Option<PathBuf>,
}

impl Project {
    /// The project that a folder lies in. Outside a repository, the folder is its own project.
    pub fn at(folder: &Path) -> Self {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let found =
            folder.ancestors().find_map(|root| Some((root, common_folder(&root.join(".git"))?)));
        let (root, key) =
            found.map_or_else(|| (folder, real(folder)), |(root, git)| (root, real(&git)));
        let name = if key.ends_with(".git") { key.parent().unwrap_or(&key) } else { &key };
        Self { root: Some(text(root)), ..Self::from_key(text(&key), text(name)) }
    }

    /// The project that an event names: by an absolute path, or by any other name.
    pub fn named(name: &str) -> Self {
        if Path::new(name).is_absolute() {
            return Self::at(Path::new(name));
        }
        let name = sakshi_secrets::redact(name).into_owned();
        Self::from_key(name.clone(), name)
    }

    /// The same project, for events that name none. Each of their sessions is taken to have a
    /// working tree of its own.
    #[must_use]
    pub fn assumed(self) -> Self {
        Self { assumed: true, ..self }
    }

    /// The same project, with the user's home folder for commands that name `~`.
    #[must_use]
    pub fn with_home(self, home: Option<&Path>) -> Self {
        Self { home: home.map(Path::to_owned), ..self }
    }

    /// A project as it was stored, which knows no working tree.
    pub fn from_key(key: String, name: String) -> Self {
        Self { key, name, root: None, assumed: false, home: None }
    }

    /// What the runs that share a working tree have in common.
    pub fn tree_key(&self, session: &str) -> String {
        match &self.root {
            _ if self.assumed => format!("session:{session}"),
            Some(root) => format!("folder:{root}"),
            None => format!("project:{}", self.key),
        }
    }

    /// What identifies it on this machine.
    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A folder as grants name it: from the top of the working tree, and empty for the top itself.
    /// One outside the tree keeps its whole path.
    pub fn folder(&self, path: &Path) -> String {
        let below = self.root.as_ref().and_then(|root| path.strip_prefix(root).ok());
        below.unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// The user's home folder, if the project was given one.
    pub fn home(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    /// The top of the working tree, as the folder's own path spells it.
    pub fn root(&self) -> Option<&str> {
        self.root.as_deref()
    }
}
