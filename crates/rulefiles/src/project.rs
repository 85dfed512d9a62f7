//! The rules in force in one project.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sakshi_analysis::ParsedCall;
use sakshi_git::git_folder::start_of;
use sakshi_git::{Project, checkouts};
use sakshi_model::event::{Event, EventKind};
use sakshi_policy::Policy;
use sakshi_rules::{Entry, Files, Origin, Rulebook};
use sakshi_text::{Digest, decode, path};

use crate::authors;
use crate::cache::{self, Sources};
use crate::places::{self, Found, MOST_FOLDERS};
use crate::reading::{Reader, Survey, meaning};

/// How long a rule holds after an agent has taken it out of its file.
const KEPT_SECONDS: i64 = 86_400;
/// An edit of a larger file is judged by its own text alone.
const LARGEST_EDITED: u64 = 1 << 20;

pub struct ProjectRules {
    project: Project,
    cache: Option<PathBuf>,
    sources: Sources,
    book: Rulebook,
}

impl ProjectRules {
    /// The rules as they were last read. [`Self::update`] brings them up to date.
    pub fn open(project: &Project, policy: &Policy) -> Self {
        let name = Digest::of(project.root().unwrap_or(project.key())).to_string();
        let cache = policy.protected.rules.cache.as_ref().map(|folder| folder.join(name));
        let (sources, book) = cache.as_deref().and_then(cache::load).unwrap_or_default();
        Self { project: project.clone(), cache, sources, book }
    }

    /// Rules that are read afresh, and kept only in memory.
    pub fn in_memory(project: &Project) -> Self {
        let (cache, sources, book) = Default::default();
        Self { project: project.clone(), cache, sources, book }
    }

    pub fn book(&self) -> &Rulebook {
        &self.book
    }

    /// What is wrong with the files, each with its place and its cause.
    pub fn faults(&self) -> &[String] {
        &self.sources.faults
    }

    /// Reads the files again if any has changed by the time of this event, and returns whether it
    /// did. `request` is what the user last asked for.
    pub fn update(
        &mut self,
        event: &Event,
        request: Option<&str>,
        policy: &Policy,
        now: Timestamp,
    ) -> bool {
        let root = self.project.root().unwrap_or_default().to_owned();
        let (EventKind::Call(call) | EventKind::Tool(call, _)) = &event.kind else {
            return self.read_if_changed(self.sources.folders.clone(), || false, policy, now);
        };
        let start = Some(checkouts::start(event)).filter(|it| !it.is_empty()).unwrap_or(&root);
        let parsed = ParsedCall::of(call, start, &policy.checks);
        // Its call has been through here a moment ago, and it can have changed no file.
        if matches!(event.kind, EventKind::Tool(..)) && !parsed.may_write() && !self.book.is_empty()
        {
            return false;
        }
        let acts = sakshi_analysis::acts::of(call, &parsed, &root);
        let touched = acts.iter().filter_map(|act| act.place()).take(256).flat_map(path::ancestry);
        let mut folders = self.sources.folders.clone();
        for folder in BTreeSet::from_iter(touched)
            .into_iter()
            .filter(|it| !root.is_empty() && places::may_govern(it))
            .take(MOST_FOLDERS)
        {
            let place = Path::new(&root).join(folder);
            if !folders.iter().any(|it| it == folder)
                && place.is_dir()
                && places::has_rule_file(&place)
            {
                folders.push(folder.to_owned());
            }
        }
        folders.drain(..folders.len().saturating_sub(MOST_FOLDERS));
        self.read_if_changed(folders, || authors::is_agent(event, &parsed, request), policy, now)
    }

    /// All that the project's files say, in every folder, and what is still in force although an
    /// agent has removed it. Nothing is stored.
    pub fn survey(&self, policy: &Policy, now: Timestamp) -> Survey {
        let root = self.project.root().map(Path::new);
        // Outside a repository, the folder may be the user's whole home.
        let folders = root.filter(|it| it.join(".git").exists()).map(places::all_folders);
        let found = places::find(root, &folders.unwrap_or_default(), &policy.protected.rules);
        self.read(found, false, policy, now)
    }

    fn read_if_changed(
        &mut self,
        folders: Vec<String>,
        is_agent: impl Fn() -> bool,
        policy: &Policy,
        now: Timestamp,
    ) -> bool {
        let places = &policy.protected.rules;
        let found = places::find(self.project.root().map(Path::new), &folders, places);
        let (known, written) = (&self.sources, policy.digest_of_rules());
        if found.is_empty() && written.is_none() && *known == Sources::default() {
            return false;
        }
        let program = places.program.as_deref().map(places::stamp).unwrap_or_default();
        let files = Vec::from_iter(found.iter().map(|it| (it.path.clone(), it.stamp)));
        let is_same = (program, written, &files) == (known.program, known.policy, &known.files)
            && known.imports.iter().all(|(path, stamp)| places::stamp(path) == *stamp)
            && known.lapses_at.is_none_or(|at| now.as_second() < at);
        if is_same {
            return false;
        }
        let Survey { mut entries, faults, imports, .. } =
            self.read(found, program == known.program && is_agent(), policy, now);
        entries.iter_mut().for_each(|it| (it.rule.breaks, it.rule.keeps) = Default::default());
        let lapses_at =
            entries.iter().filter_map(|it| Some(it.source.removed_at? + KEPT_SECONDS)).min();
        self.sources =
            Sources { program, policy: written, files, imports, folders, lapses_at, faults };
        self.book = Rulebook::new(&entries);
        // Without the file, each hook reads the rules afresh.
        self.cache.iter().for_each(|file| _ = cache::save(file, &self.sources, &self.book));
        true
    }

    /// The files' rules, and those that an agent has removed, now or lately.
    fn read(&self, found: Vec<Found>, is_agent: bool, policy: &Policy, now: Timestamp) -> Survey {
        let reader = Reader { project: &self.project, policy };
        let watched = || self.sources.files.iter().chain(&self.sources.imports);
        let changed =
            watched().filter(|(path, stamp)| places::stamp(path) != *stamp).map(|it| &it.0);
        let added =
            found.iter().map(|it| &it.path).filter(|path| watched().all(|it| it.0 != **path));
        let changed = BTreeSet::from_iter(changed.chain(added).map(|path| reader.name(path)));
        let mut survey = reader.read(found);
        let present = BTreeSet::from_iter(survey.entries.iter().map(meaning));
        let has_changed = |entry: &Entry| match entry.source.origin {
            Origin::Prose => changed.contains(&entry.source.file),
            _ => policy.digest_of_rules() != self.sources.policy,
        };
        for old in self.book.entries().filter(|it| !present.contains(&meaning(it))) {
            let removed_at = match old.source.removed_at {
                // The person has been at the file since, and has left the rule out.
                Some(_) if !is_agent && has_changed(old) => None,
                Some(at) => Some(at).filter(|at| now.as_second() < at + KEPT_SECONDS),
                None => (is_agent && old.source.origin != Origin::User).then(|| now.as_second()),
            };
            let mut kept = old.clone();
            kept.source.removed_at = removed_at;
            survey.entries.extend(removed_at.map(|_| kept));
        }
        survey
    }

    fn on_disk(&self, file: &str) -> Option<PathBuf> {
        let is_inside = !path::is_anchored(file) && !file.starts_with("..");
        self.project.root().filter(|_| is_inside).map(|root| Path::new(root).join(file))
    }
}

impl Files for ProjectRules {
    fn text(&self, path: &str) -> Option<String> {
        Some(decode(&start_of(&self.on_disk(path)?, LARGEST_EDITED)?).text.into_owned())
    }

    fn exists(&self, path: &str) -> bool {
        self.on_disk(path).is_some_and(|it| it.exists())
    }
}
