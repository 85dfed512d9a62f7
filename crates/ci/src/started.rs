//! What the tasks that a command starts would run.

use sakshi_shell::{Command, quoted};
use sakshi_text::path;

use crate::call::{Call, Family, TaskName};
use crate::files::{Files, Reader};
use crate::taskfiles::{self, FAMILIES};

/// How many folders a runner is taken to climb in search of its file.
const MOST_CLIMBED: usize = 4;

/// The files from one folder down.
struct Below<'a>(&'a dyn Files, &'a str);

impl Files for Below<'_> {
    fn read(&self, file: &str) -> Option<String> {
        self.0.read(&path::resolve(self.1, file))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.0.list(&path::resolve(self.1, folder))
    }
}

/// Whether a file of this name may hold tasks.
pub fn is_task_file(file: &str) -> bool {
    FAMILIES.iter().any(|(_, names, _)| sakshi_text::among(path::file_name(file), names))
}

/// The shell text of the tasks that the command starts, each piece with the folder in which it
/// runs. A task's dependency is a command that starts it. `files` is asked for whole paths.
pub fn started_by(command: &Command, files: &dyn Files) -> Vec<(String, String)> {
    let Some(call) = Call::of(command) else { return Vec::new() };
    call.tasks.iter().filter_map(|task| pieces(task, &call.rest, files)).flatten().collect()
}

fn pieces(task: &TaskName, rest: &[String], files: &dyn Files) -> Option<Vec<(String, String)>> {
    let climbed = if task.family == Family::Make { 1 } else { MOST_CLIMBED };
    let folders = path::ancestry(&task.folder).chain(task.folder.is_empty().then_some(""));
    let (top, file) = folders.take(climbed).find_map(|top| {
        let file = taskfiles::read_with(&Reader::new(&Below(files, top)), task.family, "", rest);
        (!file.source.is_empty()).then_some((top, file))
    })?;
    let mut pieces: Vec<(String, String)> = Vec::new();
    for script in file.scripts(&task.name)?.0 {
        let folder = path::resolve(top, &script.folder);
        // Each line has a shell of its own, so its `cd` ends with it.
        let is_apart = script.text.contains("cd ");
        // npm adds the words to its script, and Make's variables hold for the other targets too.
        let hand_on = |line: &str| match task.family == Family::Npm || line.starts_with("make ") {
            true => rest.iter().fold(line.to_owned(), |line, word| line + " " + &quoted(word)),
            false => line.to_owned(),
        };
        let line = Vec::from_iter(script.text.lines().map(hand_on)).join("\n");
        let line = if is_apart { format!("(\n{line}\n)") } else { line };
        match pieces.last_mut().filter(|(_, last)| *last == folder) {
            Some((text, _)) => text.extend(["\n", &line]),
            None => pieces.push((line, folder)),
        }
    }
    Some(pieces)
}
