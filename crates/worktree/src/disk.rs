//! Reads what a call's text does not show: the tasks and scripts that it starts, and whether the
//! files that it would write over are there. It needs no snapshot, and runs nothing.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use sakshi_analysis::overwrites;
use sakshi_analysis::routes::{self, Files};
use sakshi_git::git_folder::start_of;
use sakshi_git::{Project, checkouts};
use sakshi_model::event::disk::MOST_OCCUPIED;
use sakshi_model::event::{Call, DiskFacts, Event, EventKind, Tool};
use sakshi_text::{decode, path};

const LONGEST_LINE: usize = 64 << 10;
/// A file of this size is left unread, since its start would be taken for all of it.
const LARGEST_FILE: u64 = 256 << 10;
const MOST_NAMES: usize = 2000;

/// The event with what the disk shows of its call, unless it brings that itself.
pub fn add_to<'a>(mut event: Cow<'a, Event>, project: &Project) -> Cow<'a, Event> {
    if let (EventKind::Call(call) | EventKind::Tool(call, _), true) =
        (&event.kind, event.disk.is_empty())
    {
        let root = project.root().unwrap_or_default();
        let start = Some(checkouts::start(&event)).filter(|it| !it.is_empty()).unwrap_or(root);
        let facts = facts(call, start, root, project.home());
        if !facts.is_empty() {
            event.to_mut().disk = facts;
        }
    }
    event
}

pub(crate) fn facts(call: &Call, start: &str, root: &str, home: Option<&Path>) -> DiskFacts {
    if call.tool != Tool::Shell || call.input.len() > LONGEST_LINE {
        return DiskFacts::default();
    }
    let disk = Disk { home };
    let (scripts, commands) = routes::look(call, start, &disk);
    let written = commands.iter().filter(|it| !it.remote).flat_map(overwrites::of);
    let outside = written.filter(|it| path::below(it, root).is_none() && !path::is_temporary(it));
    let occupied =
        outside.take(MOST_OCCUPIED).filter(|it| disk.size(it).is_some_and(|size| size > 0));
    DiskFacts { scripts, occupied: occupied.collect() }
}

struct Disk<'a> {
    home: Option<&'a Path>,
}

impl Disk<'_> {
    fn native(&self, file: &str) -> Option<PathBuf> {
        match file.strip_prefix('~') {
            Some(rest) => Some(self.home?.join(rest.trim_start_matches('/'))),
            // The loop spells `C:\x` as `/C:/x`.
            None if cfg!(windows) => Some(PathBuf::from(file.trim_start_matches('/'))),
            None => Some(PathBuf::from(file)),
        }
        .filter(|it| it.is_absolute())
    }

    fn size(&self, file: &str) -> Option<u64> {
        fs::metadata(self.native(file)?).ok().filter(fs::Metadata::is_file).map(|it| it.len())
    }
}

impl Files for Disk<'_> {
    fn read(&self, file: &str) -> Option<String> {
        self.size(file).filter(|size| *size < LARGEST_FILE)?;
        let bytes = start_of(&self.native(file)?, LARGEST_FILE)?;
        Some(decode(&bytes).text.into_owned())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries =
            self.native(folder).and_then(|it| fs::read_dir(it).ok()).into_iter().flatten();
        entries
            .flatten()
            .take(MOST_NAMES)
            .filter_map(|it| it.file_name().into_string().ok())
            .collect()
    }
}
