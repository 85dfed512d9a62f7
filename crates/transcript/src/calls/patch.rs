//! Patches in the notation of `apply_patch`, as edits.

use sakshi_model::event::{Call, Tool};

use crate::json::Json;

const BEGIN: &str = "*** Begin Patch";
const END: &str = "*** End Patch";
const ADD: &str = "*** Add File: ";
const FILE_HEADERS: [&str; 4] = [ADD, "*** Update File: ", "*** Delete File: ", "*** Move to: "];
const MOST_PATHS: usize = 4096;

/// The files of a patch, and its lines before and after.
#[derive(Default)]
struct Sides {
    paths: Vec<String>,
    old: String,
    new: String,
    is_one_new_file: bool,
}

impl Sides {
    fn file(&mut self, path: &str, is_added: bool) {
        self.is_one_new_file = is_added && self.paths.is_empty();
        if self.paths.len() < MOST_PATHS {
            self.paths.push(path.to_owned());
        }
    }

    fn line(&mut self, line: &str) {
        let (mark, text) = line.split_at_checked(1).unwrap_or((" ", line));
        for (side, own_mark) in [(&mut self.old, "-"), (&mut self.new, "+")] {
            if mark == " " || mark == own_mark {
                side.extend([text, "\n"]);
            }
        }
    }

    fn into_call(self) -> Call {
        let mut paths = self.paths.into_iter();
        let call = Call::new(Tool::Edit, paths.next().unwrap_or_default());
        let old = (!self.is_one_new_file).then_some(self.old);
        Call { more_paths: paths.collect(), old, new: Some(self.new), ..call }
    }
}

/// The edit that a patch makes. A patch that names no file has no path.
pub fn call(patch: &str) -> Call {
    let mut sides = Sides::default();
    for line in patch.trim().lines() {
        match FILE_HEADERS.iter().find_map(|header| line.strip_prefix(header)) {
            Some(path) => sides.file(path.trim(), line.starts_with(ADD)),
            None => sides.line(line),
        }
    }
    sides.into_call()
}

/// The edit that the host reports as a map from paths to changes.
pub fn call_of_changes(changes: Json) -> Call {
    let mut sides = Sides::default();
    let mut changes: Vec<_> = changes.members().iter().collect();
    changes.sort_by(|(one, _), (other, _)| one.cmp(other));
    for (path, change) in changes {
        let change = change.members();
        let content = change.get("content").text().unwrap_or_default();
        let is_added = change.get("type").tag() == "add";
        sides.file(&path, is_added);
        if is_added { &mut sides.new } else { &mut sides.old }.push_str(&content);
        let diff = change.get("unified_diff").text().unwrap_or_default();
        diff.lines().skip_while(|line| !line.starts_with("@@")).for_each(|line| sides.line(line));
        if let Some(path) = change.get("move_path").text() {
            sides.file(&path, false);
        }
    }
    sides.into_call()
}

pub(crate) fn is_program(word: &str) -> bool {
    matches!(word, "apply_patch" | "applypatch")
}

/// The folder and the patch of `[cd FOLDER &&] apply_patch <<EOF …`, if the line does no more.
pub(crate) fn in_command_line(line: &str) -> Option<(Option<&str>, &str)> {
    let line = line.trim_start();
    let (folder, command) = match line.strip_prefix("cd ").and_then(|rest| rest.split_once("&&")) {
        Some((folder, command)) => (Some(folder.trim().trim_matches(['"', '\''])), command),
        None => (None, line),
    };
    let program = command.trim_start().split([' ', '<']).next()?;
    let (opening, rest) = command.split_at(is_program(program).then(|| command.find(BEGIN))??);
    let (patch, closing) = rest.split_at(rest.rfind(END).map_or(rest.len(), |end| end + END.len()));
    let does_more =
        opening.contains(['&', ';', '|']) || closing.split_whitespace().nth(1).is_some();
    (!does_more).then_some((folder, patch))
}
