//! Which files make one session.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;

use crate::folders;
use crate::format::{Folder, Format};
use crate::openhands::{Piece, join_pieces};
use crate::transcript::{Entry, Transcript};

/// Subagents start subagents, but a longer chain of parents than this is a circle.
const DEEPEST_NESTING: usize = 32;

/// How a run lies in its files. OpenHands may write one run in all three ways, the fullest first.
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

/// The files of one session, not yet opened. This is what to hand to another thread.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionPaths {
    main: PathBuf,
    /// If the run is spread over several files, all of them in order. `main` is the last.
    pub(super) parts: Vec<PathBuf>,
    /// In the order that they started.
    pub(super) subagents: Vec<Subagent>,
    pub(super) layout: Layout,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Subagent {
    pub(super) start: Option<Timestamp>,
    pub(super) path: PathBuf,
    pub(super) id: Option<String>,
}

impl SessionPaths {
    fn of(main: PathBuf) -> Self {
        Self { main, parts: Vec::new(), subagents: Vec::new(), layout: Layout::Whole }
    }

    /// The main transcript.
    pub fn main(&self) -> &Path {
        &self.main
    }

    /// The main transcript, then its earlier parts, then the subagents'.
    pub fn all(&self) -> impl Iterator<Item = &Path> {
        let earlier = self.parts.iter().filter(|part| **part != self.main);
        let subagents = self.subagents.iter().map(|file| &file.path);
        [&self.main].into_iter().chain(earlier).chain(subagents).map(PathBuf::as_path)
    }
}

/// Sorts files into sessions, in the order given, and adds the subagents' files that lie where
/// their host puts them.
///
/// No file is in two sessions. A subagent's file whose parent is not among `paths` is a session of
/// its own. So is a file that is no transcript, which [`Session::open`](super::Session::open) will
/// then say. The events or logs that OpenHands writes a file each for are joined into their runs.
/// Only the first records of each file are read, and nothing of a pipe.
pub fn group_sessions(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Vec<SessionPaths> {
    let mut files = Files::default();
    let paths: Vec<PathBuf> = paths.into_iter().map(Into::into).collect();
    let given: HashSet<&Path> = paths.iter().map(PathBuf::as_path).collect();
    let is_current = |path: &&PathBuf| {
        folders::successor(path).is_none_or(|successor| !given.contains(successor.as_path()))
    };
    let read = |path: &PathBuf| File::read(path, real_path(path));
    for file in paths.par_iter().filter(is_current).map(read).collect::<Vec<_>>() {
        if files.real_paths.insert(file.real_path.clone()) {
            files.all.push(file);
        }
    }
    let named = files.all.len();
    files.add_subagents_nearby(named);

    let parents = files.parents(named);
    let mut sessions: Vec<_> =
        files.all[..named].iter().map(|file| Some(SessionPaths::of(file.path.clone()))).collect();
    join_parts(&files.all[..named], &mut sessions);
    for (index, file) in files.all.into_iter().enumerate() {
        let root = root(&parents, index);
        if root != index
            && let Some(Some(session)) = sessions.get_mut(root)
        {
            let (start, id) = file.identity.map(|it| (it.start, Some(it.id))).unwrap_or_default();
            session.subagents.push(Subagent { start, path: file.path, id });
            sessions.get_mut(index).map(Option::take);
        }
    }
    let mut sessions: Vec<_> = sessions.into_iter().flatten().collect();
    sessions.iter_mut().for_each(|session| session.subagents.sort());
    sessions
}

/// Leaves one session for each run that is in pieces, at the place of its last.
fn join_parts(files: &[File], sessions: &mut [Option<SessionPaths>]) {
    let pieces = || {
        let files = files.iter().enumerate();
        files.filter_map(|(index, file)| Some((index, file.path.as_path(), file.piece.as_ref()?)))
    };
    pieces().for_each(|(index, ..)| sessions[index] = None);
    for run in join_pieces(pieces()) {
        let Some(&last) = run.last() else { continue };
        let parts =
            run.iter().filter(|_| run.len() > 1).map(|&it| files[it].path.clone()).collect();
        let layout = match files[last].piece {
            Some(Piece::Log(_)) => Layout::Logs,
            _ => Layout::Events,
        };
        sessions[last] =
            Some(SessionPaths { parts, layout, ..SessionPaths::of(files[last].path.clone()) });
    }
}

fn open(path: &Path) -> Option<Transcript> {
    Transcript::open(path.is_file().then_some(path)?).ok()
}

pub(crate) fn is_subagent_file(path: &Path) -> bool {
    open(path).and_then(Identity::read).is_some_and(|identity| identity.parent.is_some())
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
    fn read(mut transcript: Transcript) -> Option<Self> {
        // Event lines and benchmarks' files can hold any number of runs.
        let format =
            Some(transcript.format()).filter(|&it| it != Format::Events && !it.is_trajectory())?;
        let start = transcript.find_map(|entry| match entry {
            Entry::Event(event) => Some(event),
            Entry::Warning(_) => None,
        })?;
        let (id, parent) = match start.agent {
            Some(agent) => (agent, start.run),
            None => (start.run?, None),
        };
        Some(Self { format, id, parent, start: start.at })
    }
}

struct File {
    path: PathBuf,
    real_path: PathBuf,
    identity: Option<Identity>,
    piece: Option<Piece>,
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

impl File {
    fn read(path: &Path, real_path: PathBuf) -> Self {
        let (identity, piece) = match open(path) {
            Some(file) if file.format() == Format::OpenHands => (None, file.into_piece()),
            file => (file.and_then(Identity::read), None),
        };
        Self { path: path.to_owned(), real_path, identity, piece }
    }

    /// A resumed Claude Code session begins with lines of the old one: only its name has its id.
    fn stem(&self) -> &str {
        self.path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }
}

#[derive(Default)]
struct Files {
    all: Vec<File>,
    real_paths: HashSet<PathBuf>,
}

impl Files {
    fn add(&mut self, path: &Path) {
        let real_path = real_path(path);
        if self.real_paths.insert(real_path.clone()) {
            self.all.push(File::read(path, real_path));
        }
    }

    /// Looks once into each folder where a subagent of a named file, or of a subagent, may be.
    fn add_subagents_nearby(&mut self, named: usize) {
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
            for folder in (format.dialect().subagent_folders)(&file.path, id) {
                if searched.insert(folder.clone()) {
                    folders::files_in(&folder).for_each(|path| self.add(&path));
                }
            }
        }
    }

    /// For each file, the index of its parent's.
    fn parents(&self, named: usize) -> Vec<Option<usize>> {
        let mut by_id: HashMap<(Format, &str), Vec<usize>> = HashMap::new();
        for (index, file) in self.all.iter().enumerate() {
            let Some(Identity { format, id, parent, .. }) = &file.identity else { continue };
            if index < named || parent.is_some() {
                by_id.entry((*format, id)).or_default().push(index);
                by_id.entry((*format, file.stem())).or_default().push(index);
            }
        }
        let parent_of = |(index, child): (usize, &File)| {
            let identity = child.identity.as_ref()?;
            let parent = identity.parent.as_deref()?;
            let candidates = by_id.get(&(identity.format, parent))?.iter().copied();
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
