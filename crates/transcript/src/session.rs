//! A main transcript and its subagents' transcripts, read as one stream.

mod group;

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;

use jiff::Timestamp;
use sakshi_model::event::{Event, EventKind, Via};

use self::group::DetectedFile;
use crate::bounded::RecentKeys;
use crate::builder::{Item, Warning};
use crate::file::{OpenError, Transcript};
use crate::format::Format;

pub use self::group::{Layout, SessionPaths};

/// The index of the main transcript among a session's files.
const MAIN: usize = 0;
/// Further subagents wait for one of these to end, even if that puts their events late.
const MOST_OPEN_FILES: usize = 64;

#[derive(Debug, Clone)]
pub struct SessionFile {
    pub path: PathBuf,
    pub format: Format,
}

/// The items of a session's files in the order of time, each with its index in
/// [`files`](Session::files).
///
/// There is one `Start`. A subagent's events carry the main transcript's `run` and `project`, and
/// what it inherited from its parent's history is left out.
#[derive(Debug, Default)]
pub struct Session {
    /// The main transcript, then the subagents' in the order that they started.
    pub files: Vec<SessionFile>,
    pub layout: Layout,
    /// Subagents' files by their first time. Each is opened only when that time comes.
    waiting: VecDeque<(Option<Timestamp>, usize, DetectedFile)>,
    /// The subagents that have a file. What their parents tell of them is left out.
    agents_with_files: HashSet<String>,
    sources: Vec<Source>,
    bytes_of_closed_files: u64,
    run: Option<String>,
    project: Option<String>,
    seen: RecentKeys,
}

#[derive(Debug)]
struct Source {
    file: usize,
    /// Boxed, since a source is moved for every item.
    transcript: Box<Transcript>,
    next: Item,
    /// The time of `next`, or of the last item that had one.
    at: Option<Timestamp>,
}

impl Session {
    /// Opens the main transcript. A subagent's file that cannot be opened becomes a warning.
    pub fn open(paths: &SessionPaths) -> Result<Self, OpenError> {
        let transcript = match paths.parts.as_slice() {
            [] => paths.main.open()?,
            parts => paths.main.formats.open_parts(parts.to_vec())?,
        };
        let mut session = Self::of_one(paths.main(), transcript);
        session.layout = paths.layout;
        let format = session.files[MAIN].format;
        for subagent in &paths.subagents {
            session.agents_with_files.extend(subagent.id.clone());
            session.waiting.push_back((subagent.start, session.files.len(), subagent.file.clone()));
            session.files.push(SessionFile { path: subagent.file.path.clone(), format });
        }
        Ok(session)
    }

    /// A session of a transcript that is already open, such as standard input, listed as `name`.
    pub fn of_one(name: impl Into<PathBuf>, transcript: Transcript) -> Self {
        let files = vec![SessionFile { path: name.into(), format: transcript.format }];
        let mut session = Self { files, ..Self::default() };
        session.draw_from(MAIN, transcript.into(), None);
        session
    }

    /// How many bytes have been taken from all the files.
    pub fn bytes_read(&self) -> u64 {
        let open = self.sources.iter().map(|source| source.transcript.bytes_read());
        self.bytes_of_closed_files + open.sum::<u64>()
    }

    /// Lines up the transcript's next item, or closes it if it has none.
    fn draw_from(&mut self, file: usize, mut transcript: Box<Transcript>, at: Option<Timestamp>) {
        match transcript.next() {
            Some(next) => {
                let at = if let Item::Event(event) = &next { event.at.or(at) } else { at };
                self.sources.push(Source { file, transcript, next, at });
            }
            None => self.bytes_of_closed_files += transcript.bytes_read(),
        }
    }

    /// The earliest item of any file. The main transcript goes first until it has started.
    fn earliest(&mut self) -> Option<(usize, Item)> {
        loop {
            let has_started = self.run.is_some();
            let order = |source: &Source| (source.at.filter(|_| has_started), source.file);
            let first = self.sources.iter().map(order).zip(0..).min();
            if let Some(&(start, file, _)) = self.waiting.front()
                && self.sources.len() < MOST_OPEN_FILES
                && first.is_none_or(|(first, _)| (start, file) < first)
            {
                let (.., detected) = self.waiting.pop_front()?;
                match detected.open() {
                    Ok(transcript) => self.draw_from(file, transcript.into(), start),
                    Err(error) => {
                        let warning = Warning { line: 1, cause: error.to_string() };
                        return Some((file, Item::Warning(warning)));
                    }
                }
                continue;
            }
            let Source { file, transcript, next, at } = self.sources.swap_remove(first?.1);
            self.draw_from(file, transcript, at);
            return Some((file, next));
        }
    }

    /// Makes an event part of the session. Returns `false` for one that is to be left out.
    fn adopt(&mut self, file: usize, event: &mut Event) -> bool {
        let has_file = |agent: &String| self.agents_with_files.contains(agent);
        if event.via == Some(Via::Progress) && event.agent.as_ref().is_some_and(has_file) {
            return false;
        }
        if file != MAIN {
            event.run = self.run.clone().or(event.run.take());
            event.project = self.project.clone().or(event.project.take());
        }
        match &event.kind {
            EventKind::Start if file == MAIN => {
                (self.run, self.project) = (event.run.clone(), event.project.clone());
                true
            }
            EventKind::Start => false,
            EventKind::Call(call) => {
                let is_new = call.id.as_ref().is_none_or(|id| self.seen.insert_call(id, event.at));
                if is_new {
                    self.seen.insert((file, &call.id));
                }
                is_new
            }
            EventKind::Tool(call, _) => self.seen.contains((file, &call.id)),
            EventKind::Prompt(text) | EventKind::Stop(text) if file == MAIN => {
                self.seen.insert((text, event.at));
                true
            }
            EventKind::Prompt(text) | EventKind::Stop(text) => {
                !self.seen.contains((text, event.at))
            }
            EventKind::Compact | EventKind::SelfReport(_) => true,
        }
    }
}

impl Iterator for Session {
    type Item = (usize, Item);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (file, mut item) = self.earliest()?;
            let is_kept = match &mut item {
                Item::Event(event) if self.files.len() > 1 => self.adopt(file, event),
                _ => true,
            };
            if is_kept {
                return Some((file, item));
            }
        }
    }
}
