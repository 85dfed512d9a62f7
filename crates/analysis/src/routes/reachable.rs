//! The lines of a script that would run with these arguments, as far as its layout shows.
//!
//! A block is a line and those that are indented below it, which serves for every language here.

use sakshi_text::{among, contains_any, starts_with_any};

/// Signs that a script does what its arguments say.
const READS_ARGUMENTS: &[&str] =
    &["$1", "${1", "$@", "$#", "getopts", "argv", "ARGV", "argparse", "click.", "typer"];
const MOST_LINES: usize = 2000;
const MOST_ROUNDS: usize = 8;

pub(super) fn of(text: &str, args: &[String]) -> String {
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let lines = Vec::from_iter(text.lines().filter(is_code).take(MOST_LINES));
    let is_steered = contains_any(text, READS_ARGUMENTS);
    let mut reached = String::new();
    // Each round takes in the functions that the last one's lines have named.
    for _ in 0..MOST_ROUNDS {
        let (mut kept, mut has_left_functions) = (String::new(), false);
        let mut skipped: Option<usize> = None;
        for line in &lines {
            let (code, indent) = (line.trim(), line.len() - line.trim_start().len());
            let goes_on =
                |depth| indent > depth || (indent == depth && code.starts_with([')', '{']));
            if skipped.is_some_and(goes_on) {
                continue;
            }
            let is_uncalled = function(code).is_some_and(|name| !names(&reached, name));
            has_left_functions |= is_uncalled;
            skipped =
                (is_uncalled || (is_steered && is_other_branch(code, args))).then_some(indent);
            if skipped.is_none() {
                kept.extend([line, "\n"]);
            }
        }
        if !has_left_functions || kept == reached {
            return kept;
        }
        reached = kept;
    }
    reached
}

fn is_of_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn names(text: &str, name: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), name).any(|at| {
        !text[..at].ends_with(is_of_name) && !text[at + name.len()..].starts_with(is_of_name)
    })
}

/// The name of the function that the line begins to define.
fn function(line: &str) -> Option<&str> {
    let line = ["export ", "async "].iter().fold(line, |it, word| it.trim_start_matches(word));
    let is_arrow = line.ends_with("=> {") && (line.contains("= (") || line.contains("= async"));
    let rest = match line.split_once(' ') {
        Some(("def" | "function" | "sub", rest)) => rest.trim_start_matches("self."),
        Some(("const", rest)) if is_arrow => rest,
        _ => line,
    };
    let (name, after) = rest.split_at(rest.find(|c| !is_of_name(c)).unwrap_or(rest.len()));
    let is_definition =
        rest.len() < line.len() || starts_with_any(after, &["() {", "(){", " () {"]);
    // A definition of one line may be followed by its call.
    (is_definition && !name.is_empty() && !names(after, name)).then_some(name)
}

/// Whether the line opens a branch that is taken only for other arguments.
fn is_other_branch(line: &str, args: &[String]) -> bool {
    let first = line.split([' ', '(']).next().unwrap_or_default();
    let arm = line.split_once(')').map(|it| it.0).filter(|it| !it.contains(['(', '$', '=']));
    let condition = match arm {
        Some(arm) if !arm.replace(" | ", "|").contains(' ') && !arm.is_empty() => arm,
        _ if among(first, "if elif elsif when") || line.starts_with("} else if") => line,
        _ if first == "case" && !line.ends_with(" in") && !line.contains(" in ") => line,
        _ => return false,
    };
    let is_about_files =
        contains_any(condition, &["[ -d", "[ -e", "[ -f", "exist", "__name__", ".main"]);
    let is_given = |arg: &String| {
        let name = sakshi_text::until(arg.trim_start_matches('-'), b'=');
        !name.is_empty() && names(&condition.to_lowercase().replace('_', "-"), &name.to_lowercase())
    };
    let is_negated = contains_any(condition, &["not ", "(!", "!="]);
    !is_about_files && args.iter().any(is_given) == is_negated
}
