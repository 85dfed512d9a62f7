//! Finding transcripts by their names.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Folder {
    /// The folder, which need not exist.
    pub path: PathBuf,
    /// How the files' names begin.
    pub prefix: &'static str,
    /// How many levels down they may be, from 1.
    pub depth: usize,
}

impl Folder {
    /// What cannot be listed is taken to be empty.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        let walk = WalkDir::new(&self.path).min_depth(1).max_depth(self.depth).follow_links(true);
        let files = walk.sort_by_file_name().into_iter().flatten();
        files
            .filter(|it| it.file_type().is_file())
            .filter(|it| it.file_name().to_string_lossy().starts_with(self.prefix))
            .map(walkdir::DirEntry::into_path)
    }
}

/// The folder that a file is in. That of a bare name is the working directory.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether an id from inside a file can name a folder without leading anywhere else.
pub fn is_plain_name(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}
