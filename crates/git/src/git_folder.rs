//! Finding a repository's `.git` folder, and reading the small files in it.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use sakshi_text::decode;

/// How much is read of a file that holds a name or a path.
pub(crate) const SMALL: u64 = 4096;

/// In a worktree or a submodule, `.git` is a file that points to the real folder.
pub fn own_folder(git: &Path) -> Option<PathBuf> {
    if fs::metadata(git).ok()?.is_dir() {
        return Some(git.to_owned());
    }
    Some(git.parent()?.join(first_line(git)?.strip_prefix("gitdir:")?.trim()))
}

/// The folder that all worktrees of the repository share.
pub fn common_folder(git: &Path) -> Option<PathBuf> {
    let own = own_folder(git)?;
    let common = (own != git).then(|| first_line(&own.join("commondir"))).flatten();
    Some(common.map_or_else(|| own.clone(), |common| own.join(common)))
}

pub(crate) fn first_line(path: &Path) -> Option<String> {
    decode(&start_of(path, SMALL)?).text.lines().next().map(String::from)
}

/// The first `most` bytes of a file.
pub fn start_of(path: &Path, most: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    // Opening a named pipe would wait for ever.
    File::open(path.is_file().then_some(path)?).ok()?.take(most).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
