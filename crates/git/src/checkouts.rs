//! Which worktree a folder lies in, and which branch that is on, read from Git's own files.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use sakshi_model::event::{Checkout, Checkouts, Event, EventKind, Tool};
use sakshi_secrets::redact;
use sakshi_text::decode;

use crate::Project;
use crate::git_folder::{SMALL, first_line, own_folder, start_of};

/// What `HEAD` holds where the references are kept in tables (`git init --ref-format=reftable`).
const IN_TABLES: &str = "ref: refs/heads/.invalid";

/// The event with the checkouts of its command line, unless it brings them itself.
pub fn add_to<'a>(event: &'a Event, project: &Project) -> Cow<'a, Event> {
    let (EventKind::Call(call) | EventKind::Tool(call, _)) = &event.kind else {
        return Cow::Borrowed(event);
    };
    if call.tool != Tool::Shell || !event.checkouts.is_empty() {
        return Cow::Borrowed(event);
    }
    let mut event = event.clone();
    event.checkouts = of_line(&call.input, start(&event), project);
    Cow::Owned(event)
}

/// The folder in which an event's call starts.
pub fn start(event: &Event) -> &str {
    let project = event.project.as_deref().filter(|it| Path::new(it).is_absolute());
    event.cwd.as_deref().or(project).unwrap_or_default()
}

/// Where the parts of a command line would run. A relative `start` is taken from the top of the project's working tree.
pub fn of_line(line: &str, start: &str, project: &Project) -> Checkouts {
    Checkouts::of_line(line, start, |folder| {
        let path = match folder.strip_prefix('~') {
            Some(rest) => project.home.as_ref()?.join(rest.trim_start_matches('/')),
            // The loop spells `C:\x` as `/C:/x`.
            None if cfg!(windows) => PathBuf::from(folder.trim_start_matches('/')),
            None => PathBuf::from(folder),
        };
        at(&if path.is_absolute() { path } else { Path::new(project.root()?).join(path) })
    })
}

fn at(folder: &Path) -> Option<Checkout> {
    let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    // `--git-dir` may name the folder that Git keeps for a linked worktree.
    let linked = first_line(&folder.join("gitdir")).filter(|_| folder.join("commondir").is_file());
    let folder = linked.map_or_else(|| folder.clone(), |git| folder.join(git));
    let (top, git) =
        folder.ancestors().find_map(|top| Some((top, own_folder(&top.join(".git"))?)))?;
    let head = match first_line(&git.join("HEAD")) {
        Some(head) if head == IN_TABLES => head_in_tables(&git.join("reftable")),
        head => head,
    };
    let head = head.unwrap_or_default();
    let branch = head.strip_prefix("ref:").map(|it| it.trim().trim_start_matches("refs/heads/"));
    Some(Checkout {
        worktree: redact(&top.to_string_lossy()).into_owned(),
        branch: branch.map(|name| redact(name).into_owned()),
        commit: (branch.is_none() && !head.is_empty()).then(|| head.chars().take(12).collect()),
    })
}

/// What the file `HEAD` would hold, from the newest table with a record of it. Records are sorted
/// by name, so that one is near the table's start.
fn head_in_tables(folder: &Path) -> Option<String> {
    // A record starts with the length of the name times 8, plus the type of its value.
    const COMMIT: u8 = 4 << 3 | 1;
    const SYMBOLIC: u8 = 4 << 3 | 3;
    let names = start_of(&folder.join("tables.list"), SMALL)?;
    decode(&names).text.lines().rev().find_map(|name| {
        let table = start_of(&folder.join(name), SMALL)?;
        let is_head = |it: &[u8]| matches!(it, [0, COMMIT | SYMBOLIC, b'H', b'E', b'A', b'D']);
        let record = table.get(table.windows(6).position(is_head)?..)?;
        let (_update, value) = varint(record.get(6..)?)?;
        if record.get(1) == Some(&COMMIT) {
            return Some(value.iter().take(6).map(|byte| format!("{byte:02x}")).collect());
        }
        let (length, target) = varint(value)?;
        Some(format!("ref: {}", decode(target.get(..length)?).text))
    })
}

/// A number as Git packs it, and the bytes after it.
fn varint(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (number, rest) = bytes.split_at(bytes.iter().position(|byte| *byte < 0x80)? + 1);
    let mut digits = number.iter().map(|byte| usize::from(byte & 0x7f));
    let first = digits.next()?;
    let add = |sum: usize, digit| sum.checked_add(1)?.checked_mul(128)?.checked_add(digit);
    Some((digits.try_fold(first, add)?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tilde_is_the_home_folder_that_the_project_was_given() {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir_all(home.path().join("shop/.git")).unwrap();
        fs::write(home.path().join("shop/.git/HEAD"), "ref: refs/heads/cart\n").unwrap();
        let branches = |project: Project| {
            let found = of_line("cd ~/shop && git push --force", "/", &project).distinct();
            Vec::from_iter(found.into_iter().filter_map(|it| it.branch))
        };
        assert_eq!(branches(Project::named("any").with_home(Some(home.path()))), ["cart"]);
        assert_eq!(branches(Project::named("any")), [""; 0]);
    }
}
