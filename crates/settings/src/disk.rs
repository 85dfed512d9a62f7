//! Reading, locking and atomically replacing a file.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::error::{Flaw, SettingsError};

const LARGEST_FILE: u64 = 16 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// The text, or `None` if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<String>, SettingsError> {
    let refuse = |cause: &str| Err(SettingsError::new(path, cause));
    let bytes = match fs::metadata(path) {
        Ok(found) if !found.is_file() => return refuse("it is not a regular file"),
        Ok(found) if found.len() > LARGEST_FILE => return refuse("it is larger than 16 MiB"),
        Ok(_) => fs::read(path),
        Err(error) => Err(error),
    };
    let bytes = match bytes {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(SettingsError::io(path, "read", &error)),
    };
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") || bytes.contains(&0) {
        return refuse("it is UTF-16 or binary; save it as UTF-8");
    }
    String::from_utf8(bytes).map(Some).map_err(|error| {
        let offset = error.utf8_error().valid_up_to();
        Flaw::at(error.as_bytes(), offset, "not UTF-8; save the file as UTF-8").in_file(path)
    })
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
