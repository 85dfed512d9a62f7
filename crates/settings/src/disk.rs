//! Reading, locking and atomically replacing a file.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::error::{SettingsError, TextError};

const LARGEST_FILE: u64 = 16 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// The text, or `None` if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<String>, SettingsError> {
    let refuse = |cause: &str| Err(SettingsError::new(path, cause));
    let bytes = match fs::metadata(path) {
        Ok(found) if !found.is_file() => return refuse("it is not a regular file"),
        Ok(found) if found.len() > LARGEST_FILE => return refuse("it is larger than 16 MiB"),
        found => found.and_then(|_| fs::read(path)),
    };
    let bytes = match bytes {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(SettingsError::io(path, "read", &error)),
    };
    let decoded = sakshi_text::decode(&bytes);
    if let Some(line) = decoded.lossy_line() {
        let cause = "not UTF-8; save the file as UTF-8".into();
        return Err(TextError { line, cause }.in_file(path));
    }
    // It is written back as UTF-8, so it must be that, with at most a byte-order mark before it.
    match bytes.strip_suffix(decoded.text.as_bytes()).map(str::from_utf8) {
        Some(Ok(mark)) if !bytes.contains(&0) => Ok(Some([mark, &decoded.text].concat())),
        _ => refuse("it is UTF-16 or binary; save it as UTF-8"),
    }
}

/// Hands `parse` a file's text, which is empty if there is no file, and tells whether a byte-order
/// mark stood before it.
pub fn read_text<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, TextError>,
) -> Result<(T, bool), SettingsError> {
    let text = read(path)?.unwrap_or_default();
    let (mark, body) = split_mark(&text);
    Ok((parse(body).map_err(|fault| fault.in_file(path))?, !mark.is_empty()))
}

/// Splits a file into its byte-order mark, which is kept when the file is written, and the rest.
pub(crate) fn split_mark(text: &str) -> (&str, &str) {
    text.split_at(text.len() - sakshi_text::decode(text.as_bytes()).text.len())
}

pub(crate) fn is_blank(text: &str) -> bool {
    text.chars().all(|c| matches!(c, ' ' | '\t' | '\r' | '\n'))
}

/// The path without symbolic links, as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    let through = |known: &Path| {
        let (real, rest) = (known.canonicalize().ok()?, path.strip_prefix(known).ok()?);
        Some(real.components().chain(rest.components()).collect())
    };
    path.ancestors().find_map(through).unwrap_or_else(|| path.to_owned())
}

/// Puts `text` at `path` in one step. An old file passes on its mode and owner; a new one is private.
pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let folder = folder_of(path);
    let mut draft = tempfile::Builder::new().prefix(".sakshi-").tempfile_in(folder)?;
    draft.write_all(text.as_bytes())?;
    if let Some(old) = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // This matters under sudo, and is refused to others, who own the file anyway.
            let _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Keeps other sakshi processes out of the folder until the result is dropped. The lock is on the
/// folder since the file is replaced, and a lock file would be litter. `None` where folders cannot
/// be locked.
pub(crate) fn lock(folder: &Path) -> io::Result<Option<File>> {
    let Ok(handle) = File::open(folder) else { return Ok(None) };
    let started = Instant::now();
    loop {
        match handle.try_lock() {
            Ok(()) => return Ok(Some(handle)),
            Err(TryLockError::Error(_)) => return Ok(None),
            Err(TryLockError::WouldBlock) if started.elapsed() > LONGEST_WAIT => {
                return Err(io::Error::other("another process holds a lock on its folder"));
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
        }
    }
}
