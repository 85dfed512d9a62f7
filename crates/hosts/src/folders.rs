//! Finding transcripts by their names.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::format::Folder;

/// The folder that a file is in. That of a bare name is the working directory.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether an id from inside a file can name a folder without leading anywhere else.
pub(crate) fn is_plain_name(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}

/// The files in a folder that may be transcripts. What cannot be listed is taken to be empty.
pub(crate) fn files_in(folder: &Folder) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(&folder.path).min_depth(1).max_depth(folder.depth).follow_links(true);
    walk.sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| {
            let name = entry.file_name().to_string_lossy();
            let has_extension = name.ends_with(".jsonl")
                || name.ends_with(".jsonl.zst")
                || is_old_gemini_name(&name);
            entry.file_type().is_file() && name.starts_with(folder.prefix) && has_extension
        })
        .map(walkdir::DirEntry::into_path)
        .filter(|file| !successor(file).is_some_and(|successor| successor.exists()))
}

/// The file that replaces this one if it exists: resuming a single-document Gemini CLI chat
/// copies all of it into JSON lines and leaves the document behind, and Codex unpacks a rollout
/// to resume it.
pub(crate) fn successor(file: &Path) -> Option<PathBuf> {
    let name = file.file_name()?.to_str()?;
    if name.starts_with("rollout-") && name.ends_with(".jsonl.zst") {
        return Some(file.with_extension(""));
    }
    is_old_gemini_name(name).then(|| file.with_extension("jsonl"))
}

fn is_old_gemini_name(name: &str) -> bool {
    name.starts_with("session-") && name.ends_with(".json")
}
