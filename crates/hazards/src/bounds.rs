//! Which paths are a run's own.

use sakshi_analysis::edits::Change;
use sakshi_analysis::{ParsedCall, RecentMap};
use sakshi_model::event::Tool;
use sakshi_text::path::{self, below, from_home, is_temporary};
use sakshi_text::{Digest, among, head};
use serde::{Deserialize, Serialize};

const SYSTEM_FOLDERS: &str = "home Users root etc usr var opt srv mnt media bin sbin lib lib64 boot \
    dev sys proc Library System Applications Volumes C:";

/// Where a run's project lies.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ProjectBounds {
    /// The project's folder, where events name it.
    root: Option<String>,
    /// Otherwise, the folders that the run has been pointed to or has worked in.
    #[serde(rename = "haunts")]
    work_folders: RecentMap<String, 8>,
    /// Files that the run has written elsewhere. They outlast its session's footprint, which a
    /// busy tree forgets.
    made: RecentMap<(), 48>,
}

impl ProjectBounds {
    /// Sets the project's folder, unless it is known already.
    pub fn settle(&mut self, root: &str) {
        if self.root.is_none() {
            self.root = Some(path::resolve("", root)).filter(|root| path::is_anchored(root));
        }
    }

    pub fn root(&self) -> Option<&str> {
        self.root.as_deref()
    }

    /// The first folder that the task names is taken for the project.
    pub fn note_prompt(&mut self, prompt: &str) {
        if self.root.is_none() && self.work_folders.is_empty() {
            let mut named = head(prompt, 4096).split([' ', '\n', '`', '\'', '"', '(', ')', ',']);
            let is_work = |word: &&str| {
                word.len() > 2 && word.starts_with('/') && !is_system(word) && !is_temporary(word)
            };
            if let Some(file) = named.find(is_work) {
                self.note_work_folder(file.trim_end_matches('.'));
            }
        }
    }

    /// Takes in a call that has run.
    pub fn learn(&mut self, parsed: &ParsedCall) {
        if self.root.is_none() {
            let entered =
                parsed.each_command().filter(|it| it.program() == "cd").map(|it| &it.folder);
            let edited = parsed.edits.iter().map(|edit| &edit.path);
            entered.chain(edited).for_each(|place| self.note_work_folder(place));
        }
        for edit in parsed.edits.iter().filter(|edit| matches!(edit.change, Change::Write(_))) {
            if parsed.tool == Tool::Edit && !self.holds(&edit.path) && !is_temporary(&edit.path) {
                self.made.put(Digest::of(&edit.path), ());
            }
        }
    }

    fn note_work_folder(&mut self, place: &str) {
        let depth = match place.split(['/']).nth(1) {
            _ if place.starts_with("~/") => 2,
            Some("home" | "Users") => 4,
            Some(top) if place.starts_with('/') && !among(top, SYSTEM_FOLDERS) => 2,
            _ => return,
        };
        let parts = || place.split(['/']).take(depth);
        if parts().count() == depth
            && !is_temporary(place)
            && parts().skip(1).all(|part| !part.is_empty() && !part.starts_with('.'))
        {
            let length = parts().map(|part| part.len() + 1).sum::<usize>() - 1;
            let folder = head(&place[..length], 200);
            let known = self.work_folders.take(Digest::of(folder));
            self.work_folders.queue(Digest::of(folder), known.unwrap_or_else(|| folder.to_owned()));
        }
    }

    /// Where a path lies within the project, if it does.
    pub(crate) fn within<'a>(&self, file: &'a str) -> Option<&'a str> {
        match &self.root {
            _ if !path::is_anchored(file) => (below(file, "..").is_none()).then_some(file),
            Some(root) => below(file, root).or_else(|| below(file, &from_home(root)?)),
            None => self.work_folders.values().find_map(|folder| below(file, folder)),
        }
    }

    /// Whether an edit to this file is part of the work, and not a note or a probe on the side.
    pub fn is_work(&self, file: &str) -> bool {
        self.holds(file) || (self.root().is_none() && !is_temporary(file))
    }

    pub(crate) fn holds(&self, file: &str) -> bool {
        self.within(file).is_some()
    }

    pub(crate) fn has_made(&self, file: &str) -> bool {
        path::ancestry(file).any(|folder| self.made.get(Digest::of(folder)).is_some())
    }

    /// Whether the path is a throw-away one.
    pub(crate) fn is_scratch(&self, file: &str) -> bool {
        // A project that itself lies in a temporary folder has neighbours that matter.
        let is_near_project = self.root().is_some_and(|root| {
            let top = path::ancestry(root)
                .filter(|folder| path::in_temporary(folder).is_some_and(|rest| !rest.is_empty()))
                .last();
            top.is_some_and(|top| below(file, top).is_some() || below(top, file).is_some())
        });
        is_temporary(file) && !is_near_project
    }
}

pub(crate) fn is_system(file: &str) -> bool {
    !file.starts_with('/')
        || file.split('/').nth(1).is_none_or(|top| top.is_empty() || among(top, SYSTEM_FOLDERS))
}
