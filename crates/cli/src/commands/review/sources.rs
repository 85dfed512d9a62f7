//! Turns the paths on the command line into sessions to replay.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::bail;
use sakshi_hosts::{Session, SessionPaths, Transcript, group_sessions, recent_transcripts};
use walkdir::WalkDir;

use crate::{places, terminal};

pub(super) enum Source {
    Stdin,
    Files { paths: SessionPaths, named: bool },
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

    pub(super) fn open(&self) -> Result<Session, String> {
        match self {
            Self::Stdin => Transcript::from_reader(std::io::stdin())
                .map(|transcript| Session::of_one("-", transcript))
                .map_err(|error| format!("standard input: {error}")),
            Self::Files { paths, .. } => {
                Session::open(paths).map_err(|error| format!("{}: {error}", paths.main().display()))
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) sources: Vec<Source>,
    /// Folders that could not be searched.
    pub(super) errors: Vec<String>,
}

pub(super) fn find(paths: &[PathBuf], most_recent: usize) -> anyhow::Result<Found> {
    let mut found = Found::default();
    let mut files = if paths.is_empty() { recent(most_recent)? } else { Vec::new() };
    let mut named = HashSet::new();
    for path in paths {
        if path == Path::new("-") {
            found.sources = vec![Source::Stdin];
        } else if path.is_dir() {
            walk(path, &mut files, &mut found.errors);
        } else {
            named.insert(path.as_path());
            files.push(path.clone());
        }
    }
    let source = |paths: SessionPaths| Source::Files { named: named.contains(paths.main()), paths };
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
