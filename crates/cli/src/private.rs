//! Files that appear whole or not at all, and that only their user can read.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// An empty file that can take the place of `path`. It is removed unless it does.
pub(crate) fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    // The library's complaint would name the draft.
    fs::metadata(folder)?;
    tempfile::Builder::new().prefix(".sakshi-").suffix(".partial").tempfile_in(folder)
}

/// Makes or replaces a file, or the one that it links to.
pub(crate) fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    put(path, content)
}

/// Writes to a path that the user gave: a file is replaced, and a pipe or a device written to.
pub(crate) fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(present) if !present.is_file() => fs::write(path, content),
        _ => put(path, content),
    }
}

fn put(path: &Path, content: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut draft = draft(&path)?;
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
