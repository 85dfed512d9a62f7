//! Programs on a search path.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use crate::disk::resolved;

/// Whether a program of this name is in one of the folders of `search_path`.
pub fn is_on_path(name: &str, search_path: &[PathBuf]) -> bool {
    programs_named(name, search_path).next().is_some()
}

/// The name of `binary` that is likeliest to outlive an upgrade: package managers keep a link on
/// the search path and change the versioned folder behind it.
pub fn stable_path(binary: &Path, search_path: &[PathBuf]) -> PathBuf {
    let real = resolved(binary);
    let aliases = programs_named("sakshi", search_path).filter(|alias| resolved(alias) == real);
    aliases.min_by_key(|alias| *alias == real).unwrap_or_else(|| binary.to_owned())
}

fn programs_named(name: &str, search_path: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let name = format!("{name}{EXE_SUFFIX}");
    let folders = search_path.iter().filter(|folder| folder.is_absolute());
    folders.map(move |folder| folder.join(&name)).filter(|path| is_executable(path))
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| {
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
            return false;
        }
        metadata.is_file()
    })
}
