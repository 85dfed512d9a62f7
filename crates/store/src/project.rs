//! Which project and which working tree a folder belongs to. Git is never run: a hook has no time
//! for that, and a repository's configuration could make it run anything.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A body of work whose runs share what they learn.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Project {
    /// The repository's common Git folder, which its worktrees share; or else the folder or name.
    pub(crate) key: String,
    /// The main working tree, or the name.
    pub(crate) name: String,
    root: Option<String>,
    /// The events did not name the project, so their runs are not known to share any files.
    assumed: bool,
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
        Self { name: text(name), key: text(&key), root: Some(text(root)), assumed: false }
    }

    /// The project that an event names: by an absolute path, or by any other name.
    pub fn named(name: &str) -> Self {
        if Path::new(name).is_absolute() {
            return Self::at(Path::new(name));
        }
        let name = sakshi_supervisor::redact(name).into_owned();
        Self { key: name.clone(), name, root: None, assumed: false }
    }

    /// The same project, for events that name none. Each of their sessions is taken to have a
    /// working tree of its own.
    #[must_use]
    pub fn assumed(self) -> Self {
        Self { assumed: true, ..self }
    }

    /// The project of a row, which knows no working tree.
    pub(crate) fn stored(connection: &rusqlite::Connection, id: i64) -> rusqlite::Result<Self> {
        connection.query_row("SELECT key, name FROM projects WHERE id = ?", [id], |row| {
            Ok(Self { key: row.get(0)?, name: row.get(1)?, root: None, assumed: false })
        })
    }

    pub(crate) fn tree_key(&self, session: &str) -> String {
        match &self.root {
            _ if self.assumed => format!("session:{session}"),
            Some(root) => format!("folder:{root}"),
            None => format!("project:{}", self.key),
        }
    }

    /// What people call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A folder as grants name it: from the top of the working tree, and empty for the top itself.
    /// One outside the tree keeps its whole path.
    pub fn folder(&self, path: &Path) -> String {
        let below = self.root.as_ref().and_then(|root| path.strip_prefix(root).ok());
        below.unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// The top of the working tree, as the folder's own path spells it.
    pub fn root(&self) -> Option<&str> {
        self.root.as_deref()
    }
}

/// In a worktree or a submodule, `.git` is a file that points to the real folder.
pub(crate) fn own_folder(git: &Path) -> Option<PathBuf> {
    if fs::metadata(git).ok()?.is_dir() {
        return Some(git.to_owned());
    }
    Some(git.parent()?.join(first_line(git)?.strip_prefix("gitdir:")?.trim()))
}

fn common_folder(git: &Path) -> Option<PathBuf> {
    let own = own_folder(git)?;
    let common = (own != git).then(|| first_line(&own.join("commondir"))).flatten();
    Some(common.map_or_else(|| own.clone(), |common| own.join(common)))
}

pub(crate) fn first_line(path: &Path) -> Option<String> {
    String::from_utf8_lossy(&start_of(path)?).lines().next().map(String::from)
}

/// The first 4 KiB of a file.
pub(crate) fn start_of(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    // Opening a named pipe would wait for ever.
    File::open(path.is_file().then_some(path)?).ok()?.take(4096).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
