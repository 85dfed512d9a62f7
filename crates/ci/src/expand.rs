//! Follows a command through the project's tasks, down to the tools that it runs.

use std::collections::BTreeMap;
use std::rc::Rc;

use sakshi_checks::CheckKind;
use sakshi_shell::Command;
use sakshi_text::{among, glob, words};

use crate::call::{Call, Family, TaskName, named};
use crate::files::Reader;
use crate::holes;
use crate::part::{Part, names_types};
use crate::step::{Script, ships};
use crate::taskfiles::{self, TaskFile};

const DEEPEST: usize = 12;
const MOST_TASKS: usize = 400;
const MOST_COMMANDS: usize = 4000;
const MOST_PARTS: usize = 32;
/// Words in the name of a task that is no check, whatever it runs on its way.
const UNFIT_NAMES: &str = "fix watch dev serve start install setup clean update bench benchmark";

pub(crate) type Lookup<'a> = &'a mut dyn FnMut(&TaskName) -> Option<Vec<Part>>;

/// What the command runs, if it starts tasks and all of them are known.
pub(crate) fn through_tasks(command: &Command, lookup: Lookup<'_>) -> Option<Vec<Part>> {
    let call = Call::of(command)?;
    let mut parts = call.tasks.iter().map(lookup).collect::<Option<Vec<_>>>()?.concat();
    let (selection, rest) = (call.selection(), Command::new(String::new(), call.rest));
    for part in &mut parts {
        part.narrow_further(&selection);
        part.read_flags(&rest);
    }
    Some(parts)
}

pub(crate) fn parts(command: &Command, lookup: Lookup<'_>) -> Vec<Part> {
    through_tasks(command, lookup).unwrap_or_else(|| Vec::from_iter(Part::of(command)))
}

/// Reads task files as commands lead to them.
pub(crate) struct Expander<'a> {
    reader: &'a Reader<'a>,
    files: BTreeMap<(Family, String), Rc<TaskFile>>,
    pub(crate) tasks: BTreeMap<TaskName, Vec<Part>>,
    commands_left: usize,
}

impl<'a> Expander<'a> {
    pub(crate) fn new(reader: &'a Reader<'a>) -> Self {
        Self {
            reader,
            files: BTreeMap::new(),
            tasks: BTreeMap::new(),
            commands_left: MOST_COMMANDS,
        }
    }

    pub(crate) fn file(&mut self, family: Family, folder: &str) -> Rc<TaskFile> {
        let read = || Rc::new(taskfiles::read(self.reader, family, folder));
        Rc::clone(self.files.entry((family, folder.to_owned())).or_insert_with(read))
    }

    /// Expands the tasks that no check has led to, since an agent may run any of them.
    pub(crate) fn finish(&mut self) {
        for ((family, folder), file) in self.files.clone() {
            for name in file.tasks.keys() {
                self.task(&TaskName::new(family, &folder, name), 0);
            }
        }
    }

    pub(crate) fn parts(&mut self, command: &Command, depth: usize) -> Vec<Part> {
        if command.program() == "concurrently" && depth < DEEPEST {
            let line = |word: &str| word.replacen("npm:", "npm run ", 1);
            let lines = Vec::from_iter(command.operands().map(line));
            return self.script(&Script::new(&lines.join("\n"), &command.folder), depth + 1);
        }
        parts(command, &mut |name| self.task(name, depth))
    }

    fn script(&mut self, script: &Script, depth: usize) -> Vec<Part> {
        let mut commands = if self.commands_left > 0 { script.binding_commands() } else { vec![] };
        commands.truncate(self.commands_left);
        self.commands_left = self.commands_left.saturating_sub(commands.len().max(1));
        commands.into_iter().flat_map(|it| self.parts(&holes::cut(it), depth)).collect()
    }

    fn task(&mut self, task: &TaskName, depth: usize) -> Option<Vec<Part>> {
        if let Some(parts) = self.tasks.get(task) {
            return Some(parts.clone());
        }
        let TaskName { family, folder, name } = task;
        if depth > DEEPEST || self.tasks.len() >= MOST_TASKS || name.len() > 100 {
            return None;
        }
        let file = self.file(*family, folder);
        let (mut parts, mut meaning) = (Vec::new(), name.as_str());
        if name.contains('*') {
            self.tasks.insert(task.clone(), Vec::new());
            let pattern = name.replace(':', "/");
            for name in
                file.tasks.keys().filter(|it| glob::matches(&pattern, &it.replace(':', "/")))
            {
                let task = TaskName::new(*family, folder, name);
                parts.extend(self.task(&task, depth + 1).unwrap_or_default());
            }
        } else {
            let scripts;
            (scripts, meaning) = file.scripts(name)?;
            // A task that leads back to itself finds nothing more there.
            self.tasks.insert(task.clone(), Vec::new());
            parts.extend(scripts.iter().flat_map(|script| self.script(script, depth + 1)));
        }
        let parts = by_name(meaning, parts);
        if parts.len() > MOST_PARTS || self.commands_left == 0 {
            // Half a task would be covered too easily.
            self.tasks.remove(task);
            return None;
        }
        self.tasks.insert(task.clone(), parts.clone());
        Some(parts)
    }
}

/// Lets a task's name say what its unknown programs are.
fn by_name(name: &str, all: Vec<Part>) -> Vec<Part> {
    let mut parts = Vec::new();
    let check = named(name);
    let is_general = among(name, "check ci");
    let is_special = !is_general && check.as_ref().is_some_and(|it| it.kind != CheckKind::Test);
    let is_meant = |part: &Part| {
        check.as_ref().zip(part.kind).is_some_and(|(check, kind)| {
            kind == check.kind
                || (check.may_run_tests() && (kind == CheckKind::Test || is_special))
                || (part.checks_types && check.kind == CheckKind::Lint)
        })
    };
    let is_explained = all.iter().any(is_meant);
    let is_unfit = ships(name) || words(name).any(|word| among(word, UNFIT_NAMES));
    for mut part in all {
        if part.kind.is_none() && is_explained {
            continue;
        } else if let Some(check) = check.as_ref().filter(|_| part.kind.is_none()) {
            // A plain `check` with no known tool runs the tests by custom, unlike `check-links`.
            part.kind = Some(if is_general { CheckKind::Test } else { check.kind });
            part.checks_types |= names_types(name);
        }
        part.is_unfit |= is_unfit;
        if !parts.contains(&part) && parts.len() <= MOST_PARTS {
            parts.push(part);
        }
    }
    parts
}
