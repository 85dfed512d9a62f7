//! Which files make one session.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use rayon::prelude::*;

use crate::file::{OpenError, Transcript};
use crate::folders::Folder;
use crate::format::{Format, Formats};
use crate::pieces::{Piece, join_pieces};

/// So many files, of which so much has been read, stay open until their sessions are read. The
/// others are opened again then.
const MOST_KEPT_FILES: u64 = 64;
const MOST_KEPT_BYTES: u64 = 8 << 20;
/// Subagents start subagents, but a longer chain of parents than this is a circle.
const DEEPEST_NESTING: usize = 32;

/// How a run lies in its files. One run may be written in all three ways, the fullest first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layout {
    /// One file has all of it.
    #[default]
    Whole,
    /// Each event has a file.
    Events,
    /// Each call of the model has a log.
    Logs,
}

/// The files of one session. This is what to hand to another thread.
#[derive(Debug, Clone)]
pub struct SessionPaths {
    pub(super) main: DetectedFile,
    /// If the run is spread over several files, all of them in order. `main` is the last.
    pub(super) parts: Vec<PathBuf>,
    /// In the order that they started.
    pub(super) subagents: Vec<Subagent>,
    pub(super) layout: Layout,
}

#[derive(Debug, Clone)]
pub(super) struct Subagent {
    pub(super) start: Option<Timestamp>,
    pub(super) file: DetectedFile,
    pub(super) id: Option<String>,
}

/// A file whose start has been read to tell what it is.
#[derive(Debug, Clone)]
pub(super) struct DetectedFile {
    pub(super) path: PathBuf,
    pub(super) formats: Formats,
    kept: Arc<Mutex<Option<Box<Transcript>>>>,
}

impl DetectedFile {
    pub(super) fn open(&self) -> Result<Transcript, OpenError> {
        let kept = self.kept.lock().ok().and_then(|mut kept| kept.take());
        kept.map_or_else(|| self.formats.open(&self.path), |kept| Ok(*kept))
    }
}

impl SessionPaths {
    fn of(file: &ScannedFile) -> Self {
        let main = file.detected.clone();
        Self { main, parts: Vec::new(), subagents: Vec::new(), layout: Layout::Whole }
    }

    pub fn main(&self) -> &Path {
        &self.main.path
    }

    /// The main transcript, then its earlier parts, then the subagents'.
    pub fn all(&self) -> impl Iterator<Item = &Path> {
        let earlier = self.parts.iter().filter(|part| **part != self.main.path);
        let subagents = self.subagents.iter().map(|subagent| &subagent.file.path);
        [&self.main.path].into_iter().chain(earlier).chain(subagents).map(PathBuf::as_path)
    }
}

impl Formats {
    /// Sorts files into sessions, in the order given, and adds the subagents' files that lie where
    /// their host puts them.
    ///
    /// No file is in two sessions. A subagent's file whose parent is not among `paths` is a session of
    /// its own. So is a file that is no transcript, which [`Session::open`](super::Session::open) will
    /// then say. Events or logs that have a file each are joined into their runs.
    /// Only the first records of each file are read, and nothing of a pipe.
    pub fn group_sessions(
        self,
        paths: impl IntoIterator<Item = impl Into<PathBuf>>,
    ) -> Vec<SessionPaths> {
        let opener = Opener { formats: self, kept: Mutex::default() };
        let mut files = ScannedFiles::default();
        let paths: Vec<PathBuf> = paths.into_iter().map(Into::into).collect();
        let given: HashSet<&Path> = paths.iter().map(PathBuf::as_path).collect();
        let is_current = |path: &&PathBuf| {
            let mut successors = self.0.iter().filter_map(|it| it.successor(path));
            !successors.any(|it| given.contains(it.as_path()))
        };
        let read = |path: &PathBuf| opener.read(path, real_path(path));
        for file in paths.par_iter().filter(is_current).map(read).collect::<Vec<_>>() {
            if files.real_paths.insert(file.real_path.clone()) {
                files.all.push(file);
            }
        }
        let named = files.all.len();
        files.add_subagents_nearby(named, &opener);

        let parents = files.parents(named);
        let mut sessions: Vec<_> =
            files.all[..named].iter().map(|file| Some(SessionPaths::of(file))).collect();
        join_parts(&files.all[..named], &mut sessions);
        for (index, file) in files.all.into_iter().enumerate() {
            let root = root(&parents, index);
            if root != index
                && let Some(Some(session)) = sessions.get_mut(root)
            {
                let (start, id) =
                    file.identity.map(|it| (it.start, Some(it.id))).unwrap_or_default();
                session.subagents.push(Subagent { start, file: file.detected, id });
                sessions.get_mut(index).map(Option::take);
            }
        }
        let mut sessions: Vec<_> = sessions.into_iter().flatten().collect();
        for session in &mut sessions {
            session.subagents.sort_by_cached_key(|it| (it.start, it.file.path.clone()));
        }
        sessions
    }

    pub fn is_subagent_file(self, path: &Path) -> bool {
        let identity = open(self, path).and_then(|mut it| Identity::read(&mut it));
        identity.is_some_and(|identity| identity.parent.is_some())
    }
}

/// Leaves one session for each run that is in pieces, at the place of its last.
fn join_parts(files: &[ScannedFile], sessions: &mut [Option<SessionPaths>]) {
    let numbered = files.iter().enumerate();
    let pieces = numbered.filter_map(|(at, file)| Some((at, file.path(), file.piece.as_ref()?)));
    pieces.clone().for_each(|(index, ..)| sessions[index] = None);
    for run in join_pieces(pieces) {
        let Some(&last) = run.last() else { continue };
        let parts =
            run.iter().filter(|_| run.len() > 1).map(|&it| files[it].path().to_owned()).collect();
        let layout = match files[last].piece {
            Some(Piece::Log(_)) => Layout::Logs,
            _ => Layout::Events,
        };
        sessions[last] = Some(SessionPaths { parts, layout, ..SessionPaths::of(&files[last]) });
    }
}

/// Only a regular file, since what is read from a pipe could not be read again.
fn open(formats: Formats, path: &Path) -> Option<Transcript> {
    formats.open(path.is_file().then_some(path)?).ok()
}

fn root(parents: &[Option<usize>], file: usize) -> usize {
    let chain = std::iter::successors(Some(file), |&child| parents[child]);
    chain.take(DEEPEST_NESTING).find(|&ancestor| parents[ancestor].is_none()).unwrap_or(file)
}

/// What the start of a transcript says about it.
struct Identity {
    format: Format,
    id: String,
    parent: Option<String>,
    start: Option<Timestamp>,
}

impl Identity {
    fn read(transcript: &mut Transcript) -> Option<Self> {
        // Event lines and benchmarks' files can hold any number of runs.
        let format = Some(transcript.format).filter(|it| it.layout().is_some())?;
        let start = transcript.peek_event()?;
        let (id, parent) = match start.agent.clone() {
            Some(agent) => (agent, start.run.clone()),
            None => (start.run.clone()?, None),
        };
        Some(Self { format, id, parent, start: start.at })
    }
}

struct ScannedFile {
    detected: DetectedFile,
    real_path: PathBuf,
    identity: Option<Identity>,
    piece: Option<Piece>,
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

struct Opener {
    formats: Formats,
    /// How many files are kept open, and how much has been read of them.
    kept: Mutex<(u64, u64)>,
}

impl Opener {
    fn read(&self, path: &Path, real_path: PathBuf) -> ScannedFile {
        let mut transcript = open(self.formats, path);
        let identity = transcript.as_mut().and_then(Identity::read);
        let piece = transcript.as_mut().and_then(Transcript::peek_piece);
        let kept = transcript.filter(|it| piece.is_none() && self.has_room(it.bytes_unpacked()));
        let kept = Arc::new(Mutex::new(kept.map(Box::new)));
        let detected = DetectedFile { path: path.to_owned(), formats: self.formats, kept };
        ScannedFile { detected, real_path, identity, piece }
    }

    fn has_room(&self, more: u64) -> bool {
        let Ok(mut kept) = self.kept.lock() else { return false };
        let (files, bytes) = (kept.0 + 1, kept.1 + more);
        let fits = files <= MOST_KEPT_FILES && bytes <= MOST_KEPT_BYTES;
        if fits {
            *kept = (files, bytes);
        }
        fits
    }
}

impl ScannedFile {
    fn path(&self) -> &Path {
        &self.detected.path
    }

    /// A resumed session may begin with lines of the old one: only its name has its id.
    fn stem(&self) -> &str {
        self.path().file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }
}

#[derive(Default)]
struct ScannedFiles {
    all: Vec<ScannedFile>,
    real_paths: HashSet<PathBuf>,
}

impl ScannedFiles {
    fn add(&mut self, path: &Path, opener: &Opener) {
        let real_path = real_path(path);
        if self.real_paths.insert(real_path.clone()) {
            self.all.push(opener.read(path, real_path));
        }
    }

    /// Looks once into each folder where a subagent of a named file, or of a subagent, may be.
    fn add_subagents_nearby(&mut self, named: usize, opener: &Opener) {
        let mut searched: HashSet<Folder> = HashSet::new();
        let mut wanted: HashSet<String> = HashSet::new();
        let mut next = 0;
        while let Some(file) = self.all.get(next) {
            next += 1;
            let Some(Identity { format, id, parent, .. }) = &file.identity else { continue };
            if next > named && !parent.as_ref().is_some_and(|parent| wanted.contains(parent)) {
                continue;
            }
            wanted.insert(id.clone());
            let format = *format;
            let folders = format.layout().map(|it| (it.subagent_folders)(file.path(), id));
            for folder in folders.unwrap_or_default() {
                if searched.insert(folder.clone()) {
                    format.files_in(&folder).for_each(|path| self.add(&path, opener));
                }
            }
        }
    }

    /// For each file, the index of its parent's.
    fn parents(&self, named: usize) -> Vec<Option<usize>> {
        let mut by_id: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
        for (index, file) in self.all.iter().enumerate() {
            let Some(Identity { format, id, parent, .. }) = &file.identity else { continue };
            if index < named || parent.is_some() {
                by_id.entry((format.id, id)).or_default().push(index);
                by_id.entry((format.id, file.stem())).or_default().push(index);
            }
        }
        let parent_of = |(index, child): (usize, &ScannedFile)| {
            let identity = child.identity.as_ref()?;
            let parent = identity.parent.as_deref()?;
            let candidates = by_id.get(&(identity.format.id, parent))?.iter().copied();
            // Copies of a session share its id, so the nearest one is the parent.
            candidates.filter(|&candidate| candidate != index).max_by_key(|&candidate| {
                let file = &self.all[candidate];
                let pairs = file.real_path.components().zip(child.real_path.components());
                (pairs.take_while(|(one, other)| one == other).count(), file.stem() == parent)
            })
        };
        self.all.iter().enumerate().map(parent_of).collect()
    }
}
