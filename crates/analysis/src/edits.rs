//! Which files a call changes, and from what to what.

use sakshi_model::event::Call;
use sakshi_shell::{Command, sed};
use sakshi_text::path::{self, extension};
use sakshi_text::{Digest, among, contains_any, head, until};

use crate::role;

/// One file changed by one call.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    pub path: String,
    pub change: Change,
    /// If not, `path` is only the folder that the command ran in.
    pub named: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Change {
    /// Part of the file went from one text to another.
    Replace {
        from: Digest,
        to: Digest,
    },
    /// The file now holds exactly this.
    Write(Digest),
    /// The editor took back its last change.
    Undo,
    /// The file was put back from version control or from a backup.
    Restore,
    Delete,
    Unknown,
}

impl Edit {
    /// Whether the agent wrote something, rather than tidying up.
    pub fn is_authored(&self) -> bool {
        !matches!(self.change, Change::Restore | Change::Delete)
    }
}

/// An edit's or a read's input, as the path and the detail in brackets after it.
pub(crate) fn split_input(input: &str) -> (&str, &str) {
    let line = head(input.trim().lines().next().unwrap_or_default(), 4096);
    line.strip_suffix(']').and_then(|line| line.rsplit_once(" [")).unwrap_or((line, ""))
}

pub(crate) fn of_tool(input: &str, call: &Call, folder: &str) -> Vec<Edit> {
    if input.trim_start().starts_with(PATCH_START) {
        return of_patch(input, folder);
    }
    let (path, detail) = split_input(input);
    let change = match (&call.old, &call.new, detail.split_once(' ').unwrap_or((detail, ""))) {
        (Some(old), new, _) => replace(old, new.as_deref().unwrap_or_default()),
        (None, Some(new), _) => Change::Write(Digest::of(new)),
        (.., ("write", content)) => Change::Write(Digest::of(content)),
        (.., ("replace", texts)) => {
            texts.split_once('>').map_or(Change::Unknown, |(old, new)| replace(old, new))
        }
        (.., ("undo", _)) => Change::Undo,
        _ => Change::Unknown,
    };
    let others = call.more_paths.iter().map(|path| edit(folder, path, Change::Unknown));
    std::iter::once(edit(folder, path, change)).chain(others).collect()
}

pub fn of_command(command: &Command) -> Vec<Edit> {
    let folder = &command.folder;
    let files = |paths: &mut dyn Iterator<Item = &str>, change| -> Vec<Edit> {
        paths.filter(|path| is_source(path)).map(|path| edit(folder, path, change)).collect()
    };
    let text = command.stdin.as_deref();
    match command.program() {
        "cat" | "echo" | "printf" if command.redirects.is_empty() => Vec::new(),
        "cat" | "echo" | "printf" => {
            let content = text.map_or_else(|| Digest::of(command.args.join(" ")), Digest::of);
            let is_literal = text.is_some() || command.program() != "cat";
            let targets = command.redirects.iter().filter(|target| is_source(&target.path));
            let change = |appends: bool| match is_literal && !appends {
                true => Change::Write(content),
                false => Change::Unknown,
            };
            targets.map(|target| edit(folder, &target.path, change(target.appends))).collect()
        }
        "tee" => match text.filter(|_| !command.has_letter('a')) {
            Some(text) => files(&mut command.operands(), Change::Write(Digest::of(text))),
            None => files(&mut command.operands(), Change::Unknown),
        },
        "sed" | "perl" | "awk" | "gawk" | "yq" if role::edits_in_place(command) => {
            let mut operands = command.operands().filter(|operand| !operand.is_empty());
            let change = operands.next().map_or(Change::Unknown, substitution);
            // Further scripts follow further `-e`s.
            let is_script = |word: &&str| {
                let mut flagged =
                    command.args.windows(2).filter(|pair| among(&pair[0], "-e --expression"));
                flagged.any(|pair| pair[1] == *word)
                    || word.contains(['\n', '"'])
                    || word.starts_with("s/")
            };
            let found = files(&mut operands.filter(|word| !is_script(word)), change);
            if found.is_empty() { unnamed(folder) } else { found }
        }
        "cp" | "mv" => {
            let is_backup = among(extension(command.operand(0)), "bak orig backup old");
            let change = if is_backup { Change::Restore } else { Change::Unknown };
            files(&mut command.operands().last().into_iter(), change)
        }
        "rm" => files(&mut command.operands().take(32), Change::Delete),
        "apply_patch" => of_patch(text.unwrap_or(command.operand(0)), folder),
        "patch" => unnamed(folder),
        "git" => match sakshi_shell::git_words(command) {
            ("apply", _) if !command.has("--cached --check --stat") => unnamed(folder),
            ("rm", rest) if !command.has("--cached") => files(
                &mut rest.iter().map(String::as_str).filter(|word| !word.starts_with('-')),
                Change::Delete,
            ),
            ("revert" | "merge" | "rebase" | "pull" | "cherry-pick", _) => restored(folder),
            ("reset" | "checkout" | "restore", _)
                if command.has("--hard .") && !command.has("--staged") =>
            {
                restored(folder)
            }
            ("checkout" | "restore", rest) if !command.has("-b --staged") => {
                let is_file = |word: &&str| extension(word).starts_with(char::is_alphabetic);
                files(&mut rest.iter().map(String::as_str).filter(is_file), Change::Restore)
            }
            _ => Vec::new(),
        },
        _ if command.args.iter().any(|arg| asks_to_rewrite(arg)) => unnamed(folder),
        "jest" | "vitest" | "npm" | "pnpm" | "yarn" if command.has("-u") => unnamed(folder),
        _ => match role::inline_code(command) {
            Some(code) if contains_any(code, &role::WRITES) => file_named_in(code)
                .map_or_else(|| unnamed(folder), |file| vec![edit(folder, file, Change::Unknown)]),
            _ => Vec::new(),
        },
    }
}

fn asks_to_rewrite(arg: &str) -> bool {
    const FLAGS: &str =
        "--fix --write --snapshot-update --update-snapshots --updateSnapshot --autocorrect";
    arg.starts_with("--") && among(until(arg, b'='), FLAGS)
}

fn edit(folder: &str, path: &str, change: Change) -> Edit {
    Edit { path: path::resolve(folder, head(path, 4096)), change, named: true }
}

/// The first quoted file name in inline code, which is most often the one that it rewrites.
fn file_named_in(code: &str) -> Option<&str> {
    let is_file = |text: &&str| {
        let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
        !text.contains(char::is_whitespace)
            && (1..=5).contains(&extension.len())
            && extension.starts_with(char::is_alphabetic)
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    head(code, 4096).split(['\'', '"']).skip(1).step_by(2).find(is_file)
}

/// A change to files that the command does not name plainly.
fn unnamed(folder: &str) -> Vec<Edit> {
    vec![Edit { path: folder.to_owned(), change: Change::Unknown, named: false }]
}

/// Version control has put other, committed code in place.
fn restored(folder: &str) -> Vec<Edit> {
    vec![Edit { path: folder.to_owned(), change: Change::Restore, named: false }]
}

fn replace(old: &str, new: &str) -> Change {
    Change::Replace { from: Digest::of(old), to: Digest::of(new) }
}

fn is_source(path: &str) -> bool {
    !path.starts_with("/dev/")
        && !path.starts_with("$(mktemp")
        && !among(extension(path), "log out err pid bak orig backup")
}

/// `s/old/new/` with any delimiter. Escapes are dropped, since only the pattern needs them.
fn substitution(script: &str) -> Change {
    match sed::substitution(&script.replace('\\', "")).as_deref() {
        Some([old, new, _flags]) => replace(old, new),
        _ => Change::Unknown,
    }
}

pub(crate) const PATCH_START: &str = "*** Begin Patch";

/// Codex's patch format.
fn of_patch(patch: &str, folder: &str) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    for line in patch.lines() {
        let header = line.strip_prefix("*** ").and_then(|header| header.split_once(" File: "));
        if let Some((_, path)) = header {
            edits.push(edit(folder, path.trim(), replace("", "")));
        } else if let Some(Edit { change: Change::Replace { from, to }, .. }) = edits.last_mut() {
            match line.split_at_checked(1) {
                Some(("-", removed)) => *from = from.and(removed),
                Some(("+", added)) => *to = to.and(added),
                _ => {}
            }
        }
    }
    edits
}
