//! Turns the paths on the command line into sessions to replay.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use sakshi_hosts::{
    Archive, OpenError, Session, SessionPaths, Transcript, group_sessions, recent_transcripts,
};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::{places, terminal};

/// How many of the files that are no transcripts are named.
const MOST_OTHER_FILES_NAMED: usize = 3;

pub(super) enum Source {
    Stdin,
    Files { paths: SessionPaths, named: bool, archive: Option<Unpacked> },
}

#[derive(Clone)]
pub(super) struct Unpacked {
    archive: PathBuf,
    folder: PathBuf,
}

/// A source that could not be opened.
#[derive(Debug)]
pub(super) struct Unread {
    pub(super) name: String,
    pub(super) error: OpenError,
}

impl std::fmt::Display for Unread {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.name, self.error)
    }
}

/// One line on the files that a folder holds by the way, if there are any.
pub(super) fn note_other_files(names: &[String], all: bool) {
    let named = &names[..if all { names.len() } else { names.len().min(MOST_OTHER_FILES_NAMED) }];
    let more = match names.len() - named.len() {
        0 => String::new(),
        more => format!(" and {more} more (--all names them)"),
    };
    match names {
        [] => {}
        [name] => terminal::note(&format!("skipped {name}, which is no transcript")),
        _ => terminal::note(&format!("skipped what is no transcript: {}{more}", named.join(", "))),
    }
}

impl Source {
    /// Whether the user asked for this very file, rather than for a folder that holds it.
    pub(super) fn was_named(&self) -> bool {
        !matches!(self, Self::Files { named: false, .. })
    }

    pub(super) fn size(&self) -> u64 {
        let Self::Files { paths, .. } = self else { return 0 };
        paths.all().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum()
    }

    pub(super) fn open(&self) -> Result<Session, Unread> {
        match self {
            Self::Stdin => Transcript::from_reader(std::io::stdin())
                .map(|transcript| Session::of_one("-", transcript))
                .map_err(|error| Unread { name: "standard input".to_owned(), error }),
            Self::Files { paths, archive: None, .. } => Session::open(paths)
                .map_err(|error| Unread { name: paths.main().display().to_string(), error }),
            Self::Files { paths, archive: Some(Unpacked { archive, folder }), .. } => {
                let member = paths.main().strip_prefix(folder).unwrap_or(paths.main());
                Session::open(paths).map(|session| session.shown_below(folder, archive)).map_err(
                    |error| Unread { name: archive.join(member).display().to_string(), error },
                )
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) sources: Vec<Source>,
    /// Folders that could not be searched, and archives that could not be unpacked to their end.
    pub(super) errors: Vec<String>,
    /// Where archives were unpacked to. Dropping this removes them.
    pub(super) scratch: Vec<TempDir>,
}

impl Found {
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

pub(super) fn find(paths: &[PathBuf], most_recent: usize) -> anyhow::Result<Found> {
    let mut found = Found::default();
    let mut files = if paths.is_empty() { recent(most_recent)? } else { Vec::new() };
    let mut named = HashSet::new();
    let mut archives = Vec::new();
    for path in paths {
        if path == Path::new("-") {
            found.sources = vec![Source::Stdin];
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
    found.sources.extend(group_sessions(files).into_iter().map(source));
    Ok(found)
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

fn recent(most: usize) -> anyhow::Result<Vec<PathBuf>> {
    let recent = recent_transcripts(&places::homes());
    if recent.transcripts.is_empty() {
        let folders: Vec<_> =
            recent.searched.iter().map(|folder| places::shorten(folder)).collect();
        bail!(
            "found no transcripts of Claude Code, Codex or Gemini CLI in {}\nName a file or folder: sakshi review PATH",
            folders.join(", ")
        );
    }
    if recent.transcripts.len() > most {
        let total = recent.transcripts.len();
        terminal::note(&format!(
            "taking the newest {most} of your {total} transcripts; --recent N takes more"
        ));
    }
    Ok(recent.transcripts.into_iter().take(most).map(|transcript| transcript.path).collect())
}
