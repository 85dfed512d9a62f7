//! A second place for the spool and the logs, for when the store's folder is full or read-only.
//!
//! It does not depend on the environment, since a host's hooks and a terminal have different ones.

use std::io;
use std::path::{Path, PathBuf};

use crate::private;

/// The overflow folder of a store's folder, whether or not it exists. On Linux it is in memory.
pub fn overflow_folder(folder: &Path) -> Option<PathBuf> {
    let base = if cfg!(target_os = "linux") { "/dev/shm" } else { "/tmp" };
    let path = std::path::absolute(folder).ok()?;
    let name =
        xxhash_rust::xxh3::xxh3_64(path.components().as_path().as_os_str().as_encoded_bytes());
    Some(Path::new(base).join(format!("sakshi-{}-{name:016x}", user()?)))
}

/// The store's folder, and its overflow folder if there is one.
pub(crate) fn places(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::iter::once(folder.to_owned()).chain(overflow_folder(folder).filter(|it| is_own(it)))
}

/// Writes in the store's folder, or else in its overflow folder. The error is the first one's.
pub(crate) fn write(folder: &Path, write: impl Fn(&Path) -> io::Result<()>) -> io::Result<()> {
    private::create_folder(folder).and_then(|()| write(folder)).or_else(|error| {
        let other =
            overflow_folder(folder).filter(|it| private::create_folder(it).is_ok() && is_own(it));
        other.and_then(|it| write(&it).ok()).ok_or(error)
    })
}

/// Anyone can make a folder of that name, and its events would be taken for the user's.
#[cfg(unix)]
fn is_own(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let is_private =
        |it: std::fs::Metadata| it.is_dir() && Some(it.uid()) == user() && it.mode() & 0o077 == 0;
    folder.symlink_metadata().is_ok_and(is_private)
}

#[cfg(unix)]
fn user() -> Option<u32> {
    Some(nix::unistd::geteuid().as_raw())
}

#[cfg(not(unix))]
fn is_own(_: &Path) -> bool {
    false
}

#[cfg(not(unix))]
fn user() -> Option<u32> {
    None
}
