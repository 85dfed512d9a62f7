//! What the file system says of a file, without reading it.

use std::fs::{self, OpenOptions};
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

use bstr::ByteVec;
use sakshi_text::Digest;

use crate::entry::Mode;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    File,
    Folder,
    Link,
    /// A pipe, a socket or a device.
    Other,
}

/// Seconds and nanoseconds since 1970, cut as Git's index cuts them.
pub(crate) type Time = (u32, u32);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Stat {
    pub(crate) kind: Kind,
    pub(crate) mode: Mode,
    pub(crate) size: u64,
    pub(crate) modified: Time,
    changed: Time,
    inode: u32,
}

/// Stands for a [`Stat`]. While it stays the same, the file has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Stamp(pub(crate) u64);

impl Stamp {
    /// For what need not be looked at again.
    pub(crate) const UNWATCHED: Self = Self(0);
    /// Equal to that of no file.
    pub(crate) const STALE: Self = Self(1);
    pub(crate) const ABSENT: Self = Self(2);

    pub(crate) fn new(modified: Time, changed: Time, inode: u32, size: u32) -> Self {
        let words = [modified.0, modified.1, changed.0, changed.1, inode, size];
        Self(Digest::of(words.map(u32::to_le_bytes).as_flattened()).low_bits(62) | 4)
    }
}

impl Stat {
    pub(crate) fn stamp(&self) -> Stamp {
        Stamp::new(self.modified, self.changed, self.inode, self.size as u32)
    }

    /// When it was last written, renamed or linked, in microseconds. Only Unix keeps that.
    pub(crate) fn last_touched(&self) -> Option<i64> {
        let (seconds, nanoseconds) = self.changed;
        cfg!(unix).then(|| i64::from(seconds) * 1_000_000 + i64::from(nanoseconds / 1000))
    }

    /// The stamp to keep, for a look that began at `now`. A file that has only just changed could
    /// change again within the same tick of the file system's clock.
    pub(crate) fn settled_stamp(&self, now: SystemTime) -> Stamp {
        let is_coarse = self.changed.1 == 0;
        let tick = Duration::from_millis(if is_coarse { 2000 } else { 20 });
        let changed = if cfg!(unix) { self.changed } else { self.modified };
        let changed = SystemTime::UNIX_EPOCH + Duration::new(changed.0.into(), changed.1);
        if changed + tick < now { self.stamp() } else { Stamp::STALE }
    }
}

pub(crate) use system::Folder;

/// A file's bytes or a link's target, if there are at most `most`. It never waits for a pipe.
pub(crate) fn read(path: &Path, kind: Kind, most: u64) -> io::Result<Vec<u8>> {
    if kind == Kind::Link {
        return Ok(Vec::from_path_lossy(&fs::read_link(path)?).into_owned());
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    {
        use rustix::fs::OFlags;
        let flags = (OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed();
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, flags);
    }
    let file = options.read(true).open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize + 1);
    file.take(most + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

/// Whether an error says that nothing is at the path.
pub(crate) fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::fd::OwnedFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, FileType, Mode, OFlags};

    use super::{Kind, Stat};

    const FLAGS: OFlags = OFlags::DIRECTORY.union(OFlags::NOFOLLOW).union(OFlags::CLOEXEC);

    /// An open folder. Names are looked up from it, which spares the kernel the way there.
    pub(crate) struct Folder(OwnedFd);

    impl Folder {
        pub(crate) fn open(path: &Path) -> io::Result<Self> {
            Ok(Self(rustix::fs::open(path, FLAGS, Mode::empty())?))
        }

        pub(crate) fn enter(&self, path: &[u8]) -> io::Result<Self> {
            let path = if path.is_empty() { b"." } else { path };
            Ok(Self(rustix::fs::openat(&self.0, path, FLAGS, Mode::empty())?))
        }

        pub(crate) fn own_stat(&self) -> io::Result<Stat> {
            Ok(convert(&rustix::fs::fstat(&self.0)?))
        }

        pub(crate) fn stat(&self, path: &[u8]) -> io::Result<Stat> {
            Ok(convert(&rustix::fs::statat(&self.0, path, AtFlags::SYMLINK_NOFOLLOW)?))
        }
    }

    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
    fn convert(stat: &rustix::fs::Stat) -> Stat {
        Stat {
            kind: match FileType::from_raw_mode(stat.st_mode) {
                FileType::RegularFile => Kind::File,
                FileType::Directory => Kind::Folder,
                FileType::Symlink => Kind::Link,
                _ => Kind::Other,
            },
            mode: (stat.st_mode & 0o7777) as u16,
            size: stat.st_size as u64,
            modified: (stat.st_mtime as u32, stat.st_mtime_nsec as u32),
            changed: (stat.st_ctime as u32, stat.st_ctime_nsec as u32),
            inode: stat.st_ino as u32,
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::path::{Path, PathBuf};
    use std::time::SystemTime;
    use std::{fs, io};

    use bstr::ByteSlice;

    use super::{Kind, Stat};

    pub(crate) struct Folder(PathBuf);

    impl Folder {
        pub(crate) fn open(path: &Path) -> io::Result<Self> {
            let is_folder = fs::symlink_metadata(path)?.is_dir();
            is_folder.then(|| Self(path.to_owned())).ok_or(io::ErrorKind::NotADirectory.into())
        }

        pub(crate) fn enter(&self, path: &[u8]) -> io::Result<Self> {
            Self::open(&self.0.join(path.to_path_lossy()))
        }

        pub(crate) fn own_stat(&self) -> io::Result<Stat> {
            self.stat(b"")
        }

        pub(crate) fn stat(&self, path: &[u8]) -> io::Result<Stat> {
            let about = fs::symlink_metadata(self.0.join(path.to_path_lossy()))?;
            let since =
                about.modified()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            let modified = (since.as_secs() as u32, since.subsec_nanos());
            let kind = match about.file_type() {
                it if it.is_symlink() => Kind::Link,
                it if it.is_dir() => Kind::Folder,
                it if it.is_file() => Kind::File,
                _ => Kind::Other,
            };
            let mode = if about.permissions().readonly() { 0o444 } else { 0o644 };
            Ok(Stat {
                kind,
                mode,
                size: about.len(),
                modified,
                changed: modified,
                inode: mode.into(),
            })
        }
    }
}
