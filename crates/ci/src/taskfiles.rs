//! Reads each sort of task file into scripts. A task's dependency becomes a command that starts it.

mod recipes;
mod tox;

use std::collections::BTreeMap;

use sakshi_shell::quoted;
use sakshi_text::{among, path, until};

use crate::call::Family;
use crate::files::Reader;
use crate::holes::fill;
use crate::node::Node;
use crate::step::Script;

const MOST_TASKS: usize = 500;
const MOST_SCRIPTS: usize = 64;
const MOST_BYTES: usize = 512 << 10;
const BRACES: (&str, &str) = ("{{", "}}");

/// Each family's files and how it is started, in the order in which a project's own are preferred.
pub(crate) const FAMILIES: &[(Family, &str, &str)] = &[
    (Family::Just, "justfile Justfile .justfile", "just"),
    (Family::Task, "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml", "task"),
    (Family::Mise, "mise.toml .mise.toml", "mise run"),
    (Family::Make, "GNUmakefile Makefile makefile", "make"),
    (Family::Npm, "package.json", "npm run"),
    (Family::Composer, "composer.json", "composer"),
    (Family::Tox, "tox.ini tox.toml pyproject.toml", "tox -e"),
];
pub(crate) const LOCK_FILES: &[(&str, &str)] = &[
    ("pnpm", "pnpm-lock.yaml pnpm-workspace.yaml"),
    ("bun", "bun.lock bun.lockb"),
    ("yarn", "yarn.lock"),
    ("npm", "package-lock.json"),
];

#[derive(Default)]
pub(crate) struct TaskFile {
    pub(crate) source: String,
    folder: String,
    /// What is typed before a task's name.
    launcher: String,
    /// The default task has the empty name.
    pub(crate) tasks: BTreeMap<String, Vec<Script>>,
    /// The task that runs under any other name, with those that the name's words stand for.
    base: Option<&'static str>,
    bytes: usize,
}

pub(crate) fn read(reader: &Reader<'_>, family: Family, folder: &str) -> TaskFile {
    read_with(reader, family, folder, &[])
}

/// `settings` are the words of a command line that may set the file's variables.
pub(crate) fn read_with(
    reader: &Reader<'_>,
    family: Family,
    folder: &str,
    settings: &[String],
) -> TaskFile {
    let row = FAMILIES.iter().find(|row| row.0 == family);
    let found = row.and_then(|(_, names, launcher)| Some((reader.find(folder, names)?, *launcher)));
    let Some((source, launcher)) = found else { return TaskFile::default() };
    let (folder, launcher) = (folder.to_owned(), launcher.to_owned());
    let mut file = TaskFile { source: source.clone(), folder, launcher, ..TaskFile::default() };
    let text = || reader.text(&source).unwrap_or_default();
    match family {
        Family::Make => recipes::make(&mut file, &(settings.join("\n") + "\n" + &text()), reader),
        Family::Just => recipes::just(&mut file, &text()),
        Family::Task => file.taskfile(&reader.tree(&source)),
        Family::Mise => file.mise(&reader.tree(&source)),
        Family::Npm => file.package(&reader.tree(&source), reader),
        Family::Composer => file.composer(&reader.tree(&source)),
        Family::Tox if source.ends_with(".ini") => tox::ini(&mut file, &text()),
        Family::Tox => tox::toml(&mut file, &reader.tree(&source)),
    }
    file
}

impl TaskFile {
    /// A task's scripts, and the name that says what they are.
    pub(crate) fn scripts<'a>(&'a self, name: &'a str) -> Option<(Vec<&'a Script>, &'a str)> {
        let own = self.tasks.get(name).filter(|_| self.base != Some(name));
        if let Some(scripts) = own {
            return Some((scripts.iter().collect(), name));
        }
        let others = name.split('-').filter(|word| self.base != Some(word));
        let found = [self.base?].into_iter().chain(others).filter_map(|it| self.tasks.get(it));
        let scripts = Vec::from_iter(found.flatten());
        (!scripts.is_empty()).then_some((scripts, "test"))
    }

    /// As a person would type it.
    pub(crate) fn command(&self, name: &str) -> String {
        match (self.launcher.as_str(), name) {
            ("npm run" | "pnpm run" | "yarn run", "test") => self.launcher.replace("run", name),
            _ => format!("{} {}", self.launcher, quoted(name)),
        }
    }

    fn add_in(&mut self, name: &str, text: &str, folder: &str) {
        self.add_line(name, (text, false), folder);
    }

    fn add_line(&mut self, name: &str, (text, may_fail): (&str, bool), folder: &str) {
        self.bytes += text.len() + name.len();
        if self.tasks.len() < MOST_TASKS && self.bytes < MOST_BYTES {
            let script =
                Script { may_fail, ..Script::new(text, &path::resolve(&self.folder, folder)) };
            let scripts = self.tasks.entry(name.to_owned()).or_default();
            scripts.extend((scripts.len() < MOST_SCRIPTS && !text.is_empty()).then_some(script));
        }
    }

    fn add(&mut self, name: &str, text: &str) {
        self.add_in(name, text, "");
    }

    fn depend(&mut self, name: &str, on: &str) {
        self.add(name, &self.command(on));
    }

    fn package(&mut self, package: &Node, reader: &Reader<'_>) {
        let declared = until(package.get("packageManager").text(), b'@');
        let folder = self.folder.clone();
        let mut folders = path::ancestry(&folder).chain([""]);
        let lock_in = |folder| LOCK_FILES.iter().find(|row| reader.find(folder, row.1).is_some());
        let row = LOCK_FILES.iter().find(|row| row.0 == declared);
        let manager = row.or_else(|| folders.find_map(lock_in)).map_or("npm", |row| row.0);
        self.launcher = format!("{manager} run");
        let scripts = package.get("scripts");
        for (name, _) in scripts.entries().take(MOST_TASKS) {
            for name_part in [format!("pre{name}"), name.to_owned(), format!("post{name}")] {
                self.add(name, scripts.get(&name_part).text());
            }
        }
    }

    fn composer(&mut self, package: &Node) {
        for (name, lines) in package.get("scripts").entries() {
            for line in lines.texts() {
                match line.strip_prefix('@') {
                    Some(line) if among(until(line, b' '), "php composer") => self.add(name, line),
                    Some(line) => self.add(name, &format!("composer run {line}")),
                    // `Class::method` is a callback.
                    None if until(line, b' ').contains("::") => {}
                    None => self.add(name, line),
                }
            }
        }
    }

    fn taskfile(&mut self, root: &Node) {
        for (name, task) in root.get("tasks").entries().take(MOST_TASKS) {
            let lookup = |key: &str| {
                let key = key.trim_start_matches('.');
                let value = task.get("vars").find(key).or(root.get("vars").find(key));
                let built_in = among(key, "ROOT_DIR TASKFILE_DIR").then_some(".");
                let value = value.map(Node::text).filter(|text| !text.is_empty()).or(built_in);
                value.or((key == "CLI_ARGS").then_some("")).map(str::to_owned)
            };
            let folder = fill(task.get("dir").text(), BRACES, &lookup);
            let lines = if matches!(task, Node::Map(_)) { task.any("cmds cmd") } else { task };
            for other in task.get("deps").items().iter().chain(lines.items()) {
                other.get("task").texts().for_each(|other| self.depend(name, other));
            }
            task.get("deps").texts().for_each(|other| self.depend(name, other));
            for line in lines.items() {
                let may_fail = line.get("ignore_error").text() == "true";
                let text = line.find("cmd").unwrap_or(line).text();
                self.add_line(name, (&fill(text, BRACES, &lookup), may_fail), &folder);
            }
            task.get("aliases").texts().for_each(|alias| self.depend(alias, name));
        }
        if self.tasks.contains_key("default") {
            self.depend("", "default");
        }
    }

    fn mise(&mut self, root: &Node) {
        let lookup = |key: &str| match key.strip_prefix("vars.") {
            Some(key) => root.get("vars").find(key).map(|value| value.text().to_owned()),
            None => (key == "config_root").then(|| ".".to_owned()),
        };
        for (name, task) in root.get("tasks").entries().take(MOST_TASKS) {
            let folder = fill(task.get("dir").text(), BRACES, &lookup);
            let lines = task.find("run").unwrap_or(task);
            let started = lines.items().iter().flat_map(|line| line.any("task tasks").texts());
            for other in task.get("depends").texts().chain(started) {
                self.depend(name, until(other, b' '));
            }
            for line in lines.texts() {
                self.add_in(name, &fill(line, BRACES, &lookup), &folder);
            }
            task.get("alias").texts().for_each(|alias| self.depend(alias, name));
        }
    }
}
