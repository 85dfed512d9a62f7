//! Files and folders that only their user can read.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

/// Creates a folder, and those above it, unless it is there.
pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Options that create a missing file and keep an existing one.
pub fn file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true);
    options
}

/// Writes a file whole or not at all. It does not wait for the disk, so a hook can afford it.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let partial = path.with_extension(format!("{}.partial", std::process::id()));
    let mut options = file();
    let opened = options.append(false).write(true).truncate(true).open(&partial);
    let written = opened.and_then(|mut file| file.write_all(content));
    written.and_then(|()| fs::rename(&partial, path)).inspect_err(|_| {
        fs::remove_file(&partial).ok();
    })
}

/// An empty file that can take the place of `path`. It is removed unless it does.
pub fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    // The library's complaint would name the draft.
    fs::metadata(folder)?;
    tempfile::Builder::new().prefix(".sakshi-").suffix(".partial").tempfile_in(folder)
}

/// Makes or replaces a file, or the one that it links to, and waits for the disk.
pub fn replace_durably(path: &Path, content: &[u8]) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    put(path, content)
}

/// Writes to a path that the user gave: a file is replaced, and a pipe or a device written to.
pub fn write(path: &Path, content: &[u8]) -> io::Result<()> {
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

/// Locks a file, or fails with [`io::ErrorKind::WouldBlock`] at the deadline. The lock ends with
/// the process at the latest.
pub fn lock(path: &Path, deadline: Instant) -> io::Result<File> {
    let file = file().open(path)?;
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                std::thread::sleep(Duration::from_millis(2));
            }
            result => return Ok(result.map(|()| file)?),
        }
    }
}

/// The entries of a folder whose names start so, sorted by name.
pub fn files_starting(folder: &Path, start: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found: Vec<_> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(start))
        .map(|entry| entry.path())
        .collect();
    found.sort();
    found
}
