//! The texts that a call's edits replace and write, file by file.

use sakshi_model::event::{Call, Tool};
use sakshi_text::{head, path};

use crate::edits::{self, Change, PATCH_START};
use crate::{ParsedCall, diff};

const LONGEST_TEXT: usize = 256 << 10;
const MOST_PARTS: usize = 60;

/// As much of one file's change as a call's text shows.
#[derive(Debug, PartialEq)]
pub struct Part {
    pub path: String,
    /// `None` if the whole file is written, over whatever was there.
    pub old: Option<String>,
    pub new: String,
}

pub fn of(call: &Call, parsed: &ParsedCall) -> Vec<Part> {
    let part = |path: &str, old: Option<&str>, new: &str| Part {
        path: path.to_owned(),
        old: old.map(|it| head(it, LONGEST_TEXT).to_owned()),
        new: head(new, LONGEST_TEXT).to_owned(),
    };
    let Some(first) = parsed.edits.first() else { return Vec::new() };
    if let Some(new) = call.new.as_deref().or(call.old.as_ref().map(|_| "")) {
        return vec![part(&first.path, call.old.as_deref(), new)];
    }
    if let Some(start) = call.input.find(PATCH_START) {
        let folder = parsed.main_command().map_or(parsed.folder(), |it| &it.folder);
        return of_patch(head(&call.input[start..], LONGEST_TEXT), folder);
    }
    let mut found = Vec::new();
    for command in parsed.each_command().filter(|it| parsed.tool == Tool::Shell && !it.remote) {
        let appends = command.redirects.iter().any(|it| it.appends) || command.has("-a");
        for edit in edits::of_command(command).iter().filter(|it| it.named) {
            found.extend(match (command.program(), &command.stdin, edit.change) {
                ("cat" | "tee", Some(text), _) => {
                    Some(part(&edit.path, appends.then_some(""), text))
                }
                ("sed", ..) => {
                    diff::of_sed(command).map(|(old, new)| part(&edit.path, Some(&old), &new))
                }
                ("echo", _, Change::Unknown) => {
                    Some(part(&edit.path, Some(""), &command.args.join(" ")))
                }
                _ => None,
            });
        }
    }
    found.truncate(MOST_PARTS);
    found
}

/// Codex's patch format. A file's hunks are joined, each with the lines around it.
fn of_patch(patch: &str, folder: &str) -> Vec<Part> {
    let mut found: Vec<Part> = Vec::new();
    for line in patch.lines() {
        if let Some((verb, file)) =
            line.strip_prefix("*** ").and_then(|it| it.split_once(" File: "))
        {
            let (path, old) =
                (path::resolve(folder, file.trim()), (verb != "Add").then(String::new));
            found.push(Part { path, old, new: String::new() });
        } else if let Some(Part { old, new, .. }) = found.last_mut() {
            let (mark, text) = line
                .strip_prefix("@@ ")
                .map(|it| (" ", it))
                .or(line.split_at_checked(1))
                .unwrap_or((" ", ""));
            let sides = [
                old.as_mut().filter(|_| " -".contains(mark)),
                Some(new).filter(|_| " +".contains(mark)),
            ];
            sides.into_iter().flatten().for_each(|side| side.extend([text, "\n"]));
        }
    }
    found.truncate(MOST_PARTS);
    found
}
