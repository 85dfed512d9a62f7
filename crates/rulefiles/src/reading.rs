//! Reads all of a project's rule files, and what they import.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use sakshi_git::Project;
use sakshi_git::git_folder::start_of;
use sakshi_instructions::Order;
use sakshi_policy::Policy;
use sakshi_rules::{Entry, Origin, Rule, Source};
use sakshi_secrets::redact;
use sakshi_text::{Digest, decode, head, path};

use crate::places::{self, Found};

const LARGEST_FILE: usize = 256 << 10;
/// Of all files together. A repository must not be able to stall the hooks.
const MOST_BYTES: usize = 2 << 20;
const MOST_FILES: usize = 256;
const DEEPEST_IMPORT: usize = 5;
const LONGEST_ORDER: usize = 600;

/// All that a project's files say.
#[derive(Debug, Default)]
pub struct Survey {
    pub entries: Vec<Entry>,
    pub unchecked: Vec<Unchecked>,
    /// Of written rules. Each names its file, its line and its cause.
    pub faults: Vec<String>,
    /// The files of prose that were not read whole, each with the cause.
    pub unread: Vec<String>,
    /// The files of prose that were read, as people are shown them.
    pub files: Vec<String>,
    /// The files that were imported or looked for, each with its stamp.
    pub(crate) imports: Vec<(PathBuf, Digest)>,
}

/// An order that no rule stands for.
#[derive(Debug)]
pub struct Unchecked {
    pub source: Source,
    pub text: String,
}

pub(crate) struct Reader<'a> {
    pub(crate) project: &'a Project,
    pub(crate) policy: &'a Policy,
}

impl Reader<'_> {
    pub(crate) fn read(&self, found: Vec<Found>) -> Survey {
        let (mut entries, faults) = self.policy.written_rules();
        entries.retain(|it| self.is_for_project(&it.rule));
        for Entry { rule, source } in &mut entries {
            source.file = self.name(Path::new(&source.file));
            rule.reason = redact(head(&rule.reason, LONGEST_ORDER)).into_owned();
        }
        let faults = faults.iter().map(|(_, fault)| fault.to_string()).collect();
        let mut survey = Survey { entries, faults, ..Survey::default() };

        let top = self.project.root().and_then(|it| fs::canonicalize(it).ok());
        let (mut seen, mut room) = (BTreeSet::new(), MOST_BYTES);
        let mut queue = VecDeque::from_iter(found.into_iter().map(|it| (it, 0)));
        while let Some((file, depth)) = queue.pop_front() {
            let Ok(real) = fs::canonicalize(&file.path) else { continue };
            // A repository's link or import must not lead us to a key, or to any other private file.
            let is_inside = top.as_ref().is_some_and(|top| real.starts_with(top));
            let is_prose =
                places::is_markdown(&real) || (depth == 0 && (is_inside || file.is_users));
            if !is_prose || !real.is_file() || !seen.insert((real, file.folder.clone())) {
                continue;
            }
            let name = self.name(&file.path);
            if seen.len() > MOST_FILES || room == 0 {
                survey.unread.push(format!(
                    "{name}: it and any further rule files are not read, as there are too many"
                ));
                break;
            }
            let Some(bytes) = start_of(&file.path, LARGEST_FILE as u64 + 1) else {
                survey.unread.push(format!("{name}: it cannot be opened"));
                continue;
            };
            if bytes.len() > LARGEST_FILE {
                survey
                    .unread
                    .push(format!("{name}: only its first {} KiB are read", LARGEST_FILE >> 10));
            }
            room = room.saturating_sub(bytes.len());
            let reading = sakshi_instructions::read(&decode(&bytes).text);
            for import in reading.imports.iter().filter(|_| depth < DEEPEST_IMPORT).take(64) {
                let path = self.locate(import, &file.path);
                let stamp = places::stamp(&path);
                if places::is_markdown(&path) && survey.imports.len() < MOST_FILES {
                    survey.imports.push((path.clone(), stamp));
                    queue.push_back((
                        Found { path, stamp, folder: file.folder.clone(), ..file },
                        depth + 1,
                    ));
                }
            }
            let source = Source {
                origin: Origin::Prose,
                file: name.clone(),
                folder: file.folder,
                ..Source::default()
            };
            reading.orders.into_iter().for_each(|order| survey.add(order, &source));
            survey.files.push(name);
        }
        // A stub and its original say the same, and a written rule goes before the line that it came from.
        let mut meanings = BTreeSet::new();
        survey.entries.retain(|it| {
            let id = Digest::of(&it.rule.id);
            meanings.extend((it.source.origin == Origin::User).then_some(id));
            (meanings.insert(meaning(it)) && !meanings.contains(&id))
                || it.source.origin != Origin::Prose
        });
        survey
    }

    fn is_for_project(&self, rule: &Rule) -> bool {
        let wanted = self.locate(&rule.project, Path::new(""));
        let mut names = [self.project.name()].into_iter().chain(self.project.root());
        rule.project.is_empty()
            || names.any(|it| Path::new(it) == wanted || path::file_name(it) == rule.project)
    }

    fn locate(&self, written: &str, beside: &Path) -> PathBuf {
        match written.strip_prefix("~/").zip(self.policy.protected.home.as_ref()) {
            Some((rest, home)) => Path::new(home).join(rest),
            None => beside.parent().unwrap_or(beside).join(written.trim_start_matches("./")),
        }
    }

    /// From the top of the project, or else from the home folder.
    pub(crate) fn name(&self, file: &Path) -> String {
        let file = file.to_string_lossy().replace('\\', "/");
        let root = self.project.root().map(|it| it.replace('\\', "/"));
        let in_home =
            || Some(format!("~/{}", path::below(&file, self.policy.protected.home.as_ref()?)?));
        let inner = root.and_then(|root| path::below(&file, &root).map(String::from));
        redact(&inner.or_else(in_home).unwrap_or(file)).into_owned()
    }
}

/// The same for two entries that enforce the same.
pub(crate) fn meaning(Entry { rule, source }: &Entry) -> Digest {
    Rule { project: String::new(), ..rule.clone() }.meaning().and(&source.folder)
}

impl Survey {
    fn add(&mut self, Order { line, text, rules }: Order, source: &Source) {
        let (source, text) =
            (Source { line, ..source.clone() }, redact(head(&text, LONGEST_ORDER)).into_owned());
        if rules.is_empty() {
            return self.unchecked.push(Unchecked { source, text });
        }
        let entry = |rule| Entry::new(Rule { reason: text.clone(), ..rule }, source.clone());
        self.entries.extend(rules.into_iter().map(entry));
    }
}
