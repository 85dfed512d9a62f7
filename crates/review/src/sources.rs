//! Turns paths into sessions to replay.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Context;
use sakshi_hosts::{Archive, OpenError, Session, SessionPaths, formats};
use tempfile::TempDir;
use walkdir::WalkDir;

pub(crate) enum Source {
    Stdin,
    Files { paths: SessionPaths, named: bool, archive: Option<Unpacked> },
}

#[derive(Clone)]
pub(crate) struct Unpacked {
    archive: PathBuf,
    folder: PathBuf,
}

impl Unpacked {
    /// A member's path as if the archive were a folder.
    fn shown(&self, file: &Path) -> Option<PathBuf> {
        Some(self.archive.join(file.strip_prefix(&self.folder).ok()?))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{name}: {error}")]
pub struct OpenFailure {
    pub(crate) name: String,
    pub(crate) error: OpenError,
}

impl Source {
    /// Whether the user asked for this very file, rather than for a folder that holds it.
    pub(crate) fn was_named(&self) -> bool {
        !matches!(self, Self::Files { named: false, .. })
    }

    fn size(&self) -> u64 {
        let Self::Files { paths, .. } = self else { return 0 };
        paths.all().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum()
    }

    pub(crate) fn open(&self) -> Result<Session, OpenFailure> {
        let failure = |path: &Path, error| OpenFailure { name: path.display().to_string(), error };
        let Self::Files { paths, archive, .. } = self else {
            let session = formats().read(std::io::stdin()).map(|it| Session::of_one("-", it));
            return session.map_err(|error| failure(Path::new("standard input"), error));
        };
        let shown = |path: &Path| archive.as_ref().and_then(|it| it.shown(path));
        let main = shown(paths.main()).unwrap_or_else(|| paths.main().to_owned());
        let mut session = Session::open(paths).map_err(|error| failure(&main, error))?;
        for file in &mut session.files {
            if let Some(path) = shown(&file.path) {
                file.path = path;
            }
        }
        Ok(session)
    }
}

/// The sessions in some files, folders and archives.
#[derive(Default)]
pub struct Sources {
    pub(crate) sessions: Vec<Source>,
    /// Folders that could not be searched, and archives that could not be unpacked to their end.
    pub errors: Vec<String>,
    /// Where archives were unpacked to. Dropping this removes them.
    scratch: Vec<TempDir>,
}

impl Sources {
    /// The sessions in `paths`, which the user named (`-` is standard input), and in `files`,
    /// which were found some other way.
    pub fn find(paths: &[PathBuf], mut files: Vec<PathBuf>) -> anyhow::Result<Self> {
        let mut found = Self::default();
        let mut named = HashSet::new();
        let mut archives = Vec::new();
        for path in paths {
            if path == Path::new("-") {
                found.sessions = vec![Source::Stdin];
            } else if path.is_dir() {
                walk(path, &mut files, &mut found.errors);
            } else if let Some(archive) = Archive::open(path) {
                let unpacked = found.unpack(archive, path)?;
                walk(&unpacked.folder, &mut files, &mut found.errors);
                archives.push(unpacked);
            } else {
                named.insert(path.as_path());
                files.push(path.clone());
            }
        }
        let source = |paths: SessionPaths| Source::Files {
            named: named.contains(paths.main()),
            archive: archives.iter().find(|it| paths.main().starts_with(&it.folder)).cloned(),
            paths,
        };
        found.sessions.extend(formats().group_sessions(files).into_iter().map(source));
        Ok(found)
    }

    pub fn count(&self) -> usize {
        self.sessions.len()
    }

    /// Their size in bytes.
    pub fn size(&self) -> u64 {
        self.sessions.iter().map(Source::size).sum()
    }

    /// Unpacked, an archive is a folder like any other: its subagents and logs find their runs.
    fn unpack(&mut self, archive: Archive, path: &Path) -> anyhow::Result<Unpacked> {
        let scratch = tempfile::Builder::new().prefix("sakshi-").tempdir();
        let scratch =
            scratch.with_context(|| format!("no folder to unpack {} in", path.display()))?;
        #[cfg(unix)]
        std::fs::set_permissions(&scratch, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        if let Err(error) = archive.unpack(scratch.path()) {
            self.errors.push(format!("{}: cannot unpack all of it: {error}", path.display()));
        }
        let unpacked = Unpacked { archive: path.to_owned(), folder: scratch.path().to_owned() };
        self.scratch.push(scratch);
        Ok(unpacked)
    }
}

fn walk(folder: &Path, files: &mut Vec<PathBuf>, errors: &mut Vec<String>) {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.file_name() != ".git") {
        match entry {
            // This follows a link to a file, and leaves out pipes and devices.
            Ok(entry) if entry.path().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => errors.push(error.to_string()),
        }
    }
}
