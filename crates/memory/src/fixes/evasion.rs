//! Ways of getting a command to pass by doing less, which are no fix.

use sakshi_model::event::Call;
use sakshi_shell::Command;
use sakshi_text::{among, contains_any, until, words};

/// With a flag or a variable that has one of these in its name, a command may pass by doing less.
const IN_NAMES: &str = "skip ignore exclude select filter grep only pass no- pattern name collect list \
    allow exit-zero update force disable husky debug verbose help version dry-run log trace seed retr \
    snapshot golden bless accept approve baseline regen overwrite fail warn lint suppress bypass \
    insecure unauthorized verify strict threshold timeout addopts lefthook rerun flaky nocheck \
    nocompile no_test no_check no_hook omit";
/// The same for the value of a variable, which may hold flags for the program.
const IN_VALUES: &[&str] = &[
    "skip",
    "deselect",
    "ignore",
    "no-verify",
    "no-error",
    "-awarnings",
    "-a warnings",
    "cap-lints",
    "-k ",
    "-run",
];
/// These narrow a run, or leave a hook out.
const FLAGS: &str = "--lib --doc --bin --bins --test --tests --lf --package --example --tag --tags";
/// Given to a check, these pick tests, leave some out, rewrite what they expect or mute a warning.
const FLAGS_OF_CHECKS: &str = "-k -m -t -g -u -x -A -W -Awarnings -run -short --config --rcfile";

/// Whether a flag or a variable may make any command do less.
pub(super) fn evades(word: &str) -> bool {
    let word = word.to_lowercase();
    let is_setting = word.starts_with('-') || word.contains('=');
    let name = until(&word, b'=');
    among(name, FLAGS)
        || among(&word, "ci=false ci=0 ci=")
        || name == "-dtest"
        || (is_setting && IN_NAMES.split_whitespace().any(|it| name.contains(it)))
        || contains_any(&word[name.len()..], IN_VALUES)
}

/// Whether an argument may make a check do less.
pub(super) fn narrows(word: &str) -> bool {
    evades(word) || among(until(word, b'='), FLAGS_OF_CHECKS)
}

/// Whether a command changes what later checks expect or leave out.
pub(super) fn weakens(command: &Command) -> bool {
    let rewrites =
        |word: &str| among(word, "snapshot snapshots golden goldens baseline bless insta");
    match command.program() {
        "export" => command.args.iter().any(|it| evades(it)),
        "unset" => command.has("CI"),
        "chmod" => command.args.iter().any(|it| it.ends_with("-x") || it.contains("hooks/")),
        "jest" | "vitest" if command.has("-u") => true,
        program if among(program, "cat ls grep rg find head tail git") => false,
        _ => command.args.iter().any(|it| words(it).any(rewrites)),
    }
}

/// Whether an edit to a file of settings gives a variable such as `SKIP_TESTS` a value.
pub(super) fn sets_an_evasion(edit: &Call) -> bool {
    let written = edit.new.as_deref().unwrap_or(&edit.input).to_lowercase();
    let mut names = written.split_whitespace().filter_map(|it| Some(it.split_once('=')?.0));
    names.any(|name| {
        contains_any(name, &["skip", "disable", "ignore", "bypass", "addopts", "husky"])
    })
}

/// Whether a command line passes whatever its command does, as with `|| true`.
pub(super) fn hides_status(line: &str) -> bool {
    let keeps_status =
        |next: &str| next.trim_start().starts_with("exit") && !next.contains("exit 0");
    !line.split("||").skip(1).all(keeps_status) || line.contains("set +e") || {
        let last = line.trim_end().rsplit([';', '\n']).next().unwrap_or_default();
        ["true", ":", "exit 0"].contains(&last.trim())
    }
}
