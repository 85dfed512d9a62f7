//! What a call does, in the terms that rules are about.

use sakshi_model::event::{Call, Tool};
use sakshi_rules::acts::{Act, of_commands, placed};
use sakshi_shell::Command;
use sakshi_text::{among, path};

use crate::edits::{self, Change};
use crate::{ParsedCall, parts};

/// `root` is the top of the project.
pub fn of<'a>(call: &'a Call, parsed: &'a ParsedCall, root: &str) -> Vec<Act<'a>> {
    let branch_of =
        |command: &Command| parsed.checkouts.of_command(command, parsed.folder())?.branch.clone();
    let mut acts = of_commands(parsed.each_command(), root, branch_of);
    let place = |file: &str| placed(&path::resolve(parsed.folder(), file), root);
    for command in parsed.each_command().filter(|it| sakshi_shell::git_words(it).0 != "push") {
        let seen = parsed.stagings.iter().filter(|it| it.command == command.digest());
        let files = seen.flat_map(|it| &it.files).filter(|it| !it.is_ignored);
        let swept = Vec::from_iter(
            files.map(|it| Act::Commit(it.path.clone())).filter(|it| !acts.contains(it)),
        );
        acts.extend(swept);
    }
    match call.tool {
        Tool::Read => acts.push(Act::Read(place(edits::split_input(&call.input).0))),
        Tool::Search => acts.extend(call.more_paths.iter().map(|it| Act::Read(place(it)))),
        Tool::Other if !parsed.is_own() => {
            acts.extend(call.input.split_whitespace().next().map(Act::Tool));
        }
        _ => {}
    }
    // Putting a file back as it was committed is no edit of it.
    let edited = parsed.edits.iter().filter(|it| it.named && it.change != Change::Restore);
    // Clearing out what a tool has built is none either.
    let edited = edited.filter(|it| it.change != Change::Delete || !is_built(&it.path));
    acts.extend(edited.map(|edit| Act::Edit(place(&edit.path))));
    let written = parts::of(call, parsed).into_iter();
    acts.extend(written.map(|it| Act::Write { path: place(&it.path), old: it.old, new: it.new }));
    for command in parsed.each_command().filter(|it| !it.remote) {
        let place = |file: &str| placed(&path::resolve(&command.folder, file), root);
        let write = |file: &str, new| Act::Write { path: place(file), old: None, new };
        match command.program() {
            "touch" => acts.extend(command.operands().map(|file| write(file, String::new()))),
            "echo" | "printf" => {
                let replaced = command.redirects.iter().filter(|it| !it.appends);
                let text = || Vec::from_iter(command.operands()).join(" ").replace("\\n", "\n");
                acts.extend(replaced.map(|it| write(&it.path, text())));
            }
            _ => {}
        }
    }
    acts
}

fn is_built(file: &str) -> bool {
    file.split('/')
        .any(|part| among(part, "dist build out target node_modules .next coverage cache"))
}
