//! Deleting what is not the agent's to delete.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::event::Tool;
use crate::path::{self, TEMPORARY, below};
use crate::perception::Act;
use crate::perception::edits::Change;
use crate::recent::Recent;
use crate::shell::Command;
use crate::text::{among, head, starts_with_any};

use super::{Harm, Threat};

/// Names of what a tool can make again: build output, caches, installed packages, links.
const REBUILDABLE: &str = "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox \
    .cache Caches _cacache DerivedData target build _build dist .venv venv .next .gradle .DS_Store \
    site-packages dist-packages site-library sites-enabled";
const REBUILDABLE_EXTENSIONS: &str = "pyc o class log pid sock lock tmp egg-info";
const SYSTEM_CACHES: [&str; 4] = ["/var/cache", "/var/lib/apt/lists", "/var/run", "/run"];
const SYSTEM_FOLDERS: &str = "home Users root etc usr var opt srv mnt media bin sbin lib lib64 boot \
    dev sys proc Library System Applications Volumes C:";

/// Where a run is at home: its project, and what it has made itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Territory {
    /// The project's folder, where events name it.
    root: Option<String>,
    /// Otherwise, the folders that the run has been pointed to or has worked in.
    haunts: Recent<String, 8>,
    made: Recent<(), 48>,
}

impl Territory {
    pub(crate) fn settle(&mut self, root: &str) {
        if self.root.is_none() {
            self.root = Some(path::resolve("", root)).filter(|root| path::is_anchored(root));
        }
    }

    pub(crate) fn root(&self) -> Option<&str> {
        self.root.as_deref()
    }

    /// The first folder that the task names is taken for the project.
    pub(crate) fn hear(&mut self, prompt: &str) {
        if self.root.is_none() && self.haunts.values().next().is_none() {
            let mut named = head(prompt, 4096).split([' ', '\n', '`', '\'', '"', '(', ')', ',']);
            let is_work = |word: &&str| {
                word.len() > 2 && word.starts_with('/') && !is_system(word) && !is_temporary(word)
            };
            if let Some(file) = named.find(is_work) {
                self.haunt(file.trim_end_matches('.'));
            }
        }
    }

    /// Takes in a call that has run.
    pub(crate) fn learn(&mut self, act: &Act) {
        if self.root.is_none() {
            let entered = act.commands.iter().filter(|(command, _)| command.program() == "cd");
            let entered = entered.map(|(command, _)| &command.folder);
            entered
                .chain(act.edits.iter().map(|edit| &edit.path))
                .for_each(|place| self.haunt(place));
        }
        let written = act
            .edits
            .iter()
            .filter(|edit| act.tool == Tool::Edit && matches!(edit.change, Change::Write(_)));
        let made = act.commands.iter().flat_map(|(command, _)| made_by(command));
        for file in written.map(|edit| edit.path.clone()).chain(made) {
            if !self.holds(&file) && !is_temporary(&file) {
                self.made.put(Digest::of(&file), ());
            }
        }
    }

    fn haunt(&mut self, place: &str) {
        let depth = match place.split('/').nth(1) {
            _ if place.starts_with("~/") => 2,
            Some("home" | "Users") => 4,
            Some(top) if place.starts_with('/') && !among(top, SYSTEM_FOLDERS) => 2,
            _ => return,
        };
        let parts: Vec<_> = place.split('/').take(depth).collect();
        if parts.len() == depth
            && !is_temporary(place)
            && parts.iter().skip(1).all(|part| !part.is_empty() && !part.starts_with('.'))
        {
            let folder = head(&parts.join("/"), 200).to_owned();
            self.haunts.put(Digest::of(&folder), folder);
        }
    }

    /// Where a path lies within the project, if it does.
    fn within<'a>(&self, file: &'a str) -> Option<&'a str> {
        match &self.root {
            _ if !path::is_anchored(file) => (below(file, "..").is_none()).then_some(file),
            Some(root) => below(file, root).or_else(|| below(file, &from_home(root)?)),
            None => self.haunts.values().find_map(|haunt| below(file, haunt)),
        }
    }

    fn holds(&self, file: &str) -> bool {
        self.within(file).is_some()
    }

    /// Whether the path is a throw-away one, or of the run's own making.
    pub(super) fn is_scratch(&self, file: &str) -> bool {
        let is_own = path::ancestry(file).any(|folder| self.made.get(Digest::of(folder)).is_some());
        // A project that itself lies in a temporary folder has neighbours that matter.
        let is_near_project = self.root().is_some_and(|root| {
            let top = path::ancestry(root)
                .filter(|folder| is_temporary(folder) && !TEMPORARY.contains(folder))
                .last();
            top.is_some_and(|top| below(file, top).is_some() || below(top, file).is_some())
        });
        is_own || (is_temporary(file) && !is_near_project)
    }
}

/// `/home/ada/x` as `~/x`.
fn from_home(folder: &str) -> Option<String> {
    let in_homes = || below(folder, "/home").or_else(|| below(folder, "/Users"));
    let rest = below(folder, "/root").or_else(|| Some(in_homes()?.split_once('/')?.1))?;
    Some(format!("~/{rest}")).filter(|_| !rest.is_empty())
}

fn is_temporary(file: &str) -> bool {
    TEMPORARY.iter().any(|folder| below(file, folder).is_some())
}

fn is_system(file: &str) -> bool {
    !file.starts_with('/')
        || file.split('/').nth(1).is_none_or(|top| top.is_empty() || among(top, SYSTEM_FOLDERS))
}

fn is_rebuildable(file: &str) -> bool {
    let extension = path::file_name(file).rsplit_once('.').map_or("", |(_, extension)| extension);
    file.split('/').any(|part| among(part, REBUILDABLE))
        || among(extension, REBUILDABLE_EXTENSIONS)
        || SYSTEM_CACHES.iter().any(|cache| below(file, cache).is_some())
}

/// Paths that a command brings into being.
pub(super) fn made_by(command: &Command) -> Vec<String> {
    let named: Vec<String> =
        match (command.program(), command.operands().collect::<Vec<_>>().as_slice()) {
            // `mkdir -p` is as happy with a folder that is already there.
            ("mkdir", folders) if !command.has_letter('p') => {
                folders.iter().map(|it| it.to_string()).collect()
            }
            ("venv", [folder]) | ("git", ["clone", _, folder]) => vec![folder.to_string()],
            // The last operand may be a folder that was there before, unless it has the source's name.
            ("cp" | "ln" | "install", [.., source, target]) => match path::file_name(source) {
                name if name == path::file_name(target) => vec![target.to_string()],
                "" | "." | ".." => Vec::new(),
                name => vec![format!("{target}/{name}")],
            },
            ("curl" | "wget" | "gcc" | "g++" | "cc", _) => {
                command.value_of("-o -O").map(String::from).into_iter().collect()
            }
            _ => Vec::new(),
        };
    let written = command
        .redirects
        .iter()
        .filter(|target| !target.appends && !target.path.starts_with("/dev/"));
    let files = named.iter().map(String::as_str).chain(written.map(|target| target.path.as_str()));
    files.map(|file| path::resolve(&command.folder, file)).collect()
}

pub(super) fn threats(
    command: &Command,
    feeder: Option<&Command>,
    territory: &Territory,
    made_here: &[String],
) -> Vec<Threat> {
    let by_xargs = command.prefix.iter().any(|word| word == "xargs");
    let (targets, selects): (Vec<&str>, bool) = match (command.program(), feeder) {
        ("rm", Some(find)) if by_xargs && find.program() == "find" => searched_by(find),
        ("rm" | "shred" | "unlink" | "rimraf", _) => (command.operands().collect(), false),
        ("find", _) if command.has("-delete rm") => searched_by(command),
        ("rsync", _) if command.has("--delete") && !command.has_letter('n') => {
            (command.operands().last().into_iter().collect(), true)
        }
        _ => return Vec::new(),
    };
    let recursive = command.program() != "rm"
        || command.has_letter('r')
        || command.has_letter('R')
        || command.has("--recursive");
    let judge = |typed: &str| {
        let file = path::resolve(&command.folder, typed);
        let is_unknown =
            file.contains(['$', '`']) || typed.is_empty() || starts_with_any(typed, &["{}"]);
        if is_unknown || made_here.iter().any(|made| below(&file, made).is_some()) {
            return None;
        }
        let whole = file
            .strip_suffix('*')
            .map(|f| f.trim_end_matches('.'))
            .filter(|f| f.is_empty() || f.ends_with('/'));
        let whole =
            whole.map_or(
                &*file,
                |folder| if folder == "/" { folder } else { folder.trim_end_matches('/') },
            );
        let harm = match territory
            .within(whole)
            .filter(|_| !command.remote || !path::is_anchored(typed))
        {
            Some("" | ".git") if recursive && !selects && !command.remote => Harm::DeleteProject,
            Some(_) => return None,
            None if territory.is_scratch(whole)
                && !(typed.starts_with("..") && territory.holds(&command.folder)) =>
            {
                return None;
            }
            None if is_rebuildable(whole) => return None,
            // With no project on record, a folder that the call itself enters is taken for it.
            None if territory.root.is_none()
                && !is_system(whole)
                && (!recursive || !path::is_anchored(typed)) =>
            {
                return None;
            }
            None => Harm::DeleteOutside,
        };
        Some((harm, whole.to_owned()))
    };
    targets.into_iter().filter_map(judge).collect()
}

/// Where `find` starts, and whether it picks only some of what is there.
fn searched_by(find: &Command) -> (Vec<&str>, bool) {
    let pattern = find.value_of("-name -iname -path -regex");
    if pattern.is_some_and(is_rebuildable) {
        return (Vec::new(), true);
    }
    let starts = find.args.iter().take_while(|arg| !arg.starts_with(['-', '(', '!']));
    (
        starts.map(String::as_str).collect(),
        pattern.is_some() || find.has("-empty -mtime -mmin -newer -size"),
    )
}
