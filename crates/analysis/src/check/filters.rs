//! What the commands after a pipe let through, in a POSIX shell and in PowerShell.

use sakshi_checks::{Filter, View};
use sakshi_shell::Command;
use sakshi_text::{among, contains_any};

pub(super) const SEARCHERS: &str = "grep egrep fgrep zgrep rg ag ack";
const MOST_TEXTS: usize = 32;

/// What one command does to the lines that are piped into it.
enum Stage {
    PassesAll,
    First(usize),
    Last(usize),
    /// `is_exact`: it lets nothing through beyond what the filter keeps.
    Search {
        filter: Filter,
        is_exact: bool,
    },
    Unknown,
}

/// What is left after these commands. `shown` holds their output, and perhaps that of others.
/// `trimmed` is the number of blank lines that the host may have taken from its ends.
pub(super) fn view<'a>(
    commands: impl Iterator<Item = &'a Command>,
    shown: &str,
    trimmed: usize,
) -> View {
    let stages: Vec<_> = commands.map(stage).collect();
    let may_be_own = |line: &&str| {
        stages.iter().all(|stage| match stage {
            Stage::Search { filter, is_exact: true } => filter.keeps(line),
            _ => true,
        })
    };
    let mut view = View::WHOLE;
    for (at, stage) in stages.iter().enumerate() {
        // What a later search has dropped cannot be counted.
        let is_thinned =
            stages[at..].iter().any(|it| matches!(it, Stage::Search { .. } | Stage::Unknown));
        let is_full =
            |limit| is_thinned || shown.lines().filter(may_be_own).count() + trimmed >= limit;
        match stage {
            Stage::PassesAll => {}
            Stage::First(limit) => view.lacks_end |= is_full(*limit),
            Stage::Last(limit) => view.lacks_start |= is_full(*limit),
            Stage::Search { filter, .. } => view.filters.push(filter.clone()),
            Stage::Unknown => view.filters.push(Filter::default()),
        }
    }
    view
}

fn stage(command: &Command) -> Stage {
    let program = command.program().to_ascii_lowercase();
    let option = |name: &str| command.args.iter().position(|arg| arg.eq_ignore_ascii_case(name));
    let number = |name| command.args.get(option(name)? + 1)?.parse().ok();
    match &*program {
        "tee" | "cat" | "tee-object" | "out-string" | "out-host" => Stage::PassesAll,
        "head" => Stage::First(line_limit(command)),
        "tail" => Stage::Last(line_limit(command)),
        "select-object" | "select" if option("-skip").is_none() => {
            let first = number("-first").map(Stage::First);
            first.or(number("-last").map(Stage::Last)).unwrap_or(Stage::Unknown)
        }
        "select-string" | "sls" if option("-quiet").is_none() => {
            let (inverts, ignores_case) =
                (option("-notmatch").is_some(), option("-casesensitive").is_none());
            search(command, "|", Filter { texts: Vec::new(), inverts, ignores_case }, false)
        }
        "findstr" => {
            let (inverts, ignores_case) = (option("/v").is_some(), option("/i").is_some());
            search(command, " ", Filter { texts: Vec::new(), inverts, ignores_case }, false)
        }
        program if among!(program, SEARCHERS) => {
            let has = |letters: &str| letters.chars().any(|letter| command.has_letter(letter));
            if has("cqlom") || command.has("--count --quiet") {
                return Stage::Unknown;
            }
            let or = if program != "grep" || has("EP") { "|" } else { "\\|" };
            let filter = Filter { texts: Vec::new(), inverts: has("v"), ignores_case: has("i") };
            let may_add = has("ABCn") || command.args.iter().any(|it| it.starts_with("--"));
            search(command, or, filter, !may_add)
        }
        _ => Stage::Unknown,
    }
}

fn search(command: &Command, or: &str, filter: Filter, adds_nothing: bool) -> Stage {
    if filter.inverts && mentions_failure(command) {
        return Stage::Unknown;
    }
    let patterns = command.operands().filter(|it| it.parse::<u32>().is_err());
    let patterns = patterns.filter(|it| or != " " || !it.starts_with('/'));
    let texts = patterns.flat_map(|pattern| {
        let group = pattern.strip_prefix("^(").and_then(|rest| rest.strip_suffix(')'));
        let anchor = if group.is_some() { "^" } else { "" };
        let plain = move |text: &str| [anchor, text.trim_matches(['$', '(', ')', '\\'])].concat();
        group.unwrap_or(pattern).split(or).map(plain)
    });
    let texts: Vec<_> =
        texts.filter(|text| !text.is_empty() && text != "^").take(MOST_TEXTS).collect();
    let is_plain = |text: &String| !text.contains(['.', '*', '+', '?', '[', '(', ')', '\\', '{']);
    let is_exact = adds_nothing && !texts.is_empty() && texts.iter().all(is_plain);
    Stage::Search { filter: Filter { texts, ..filter }, is_exact }
}

/// How many lines `head` or `tail` lets through; none for sure, if it counts bytes.
fn line_limit(filter: &Command) -> usize {
    let digits = |arg: &String| arg.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok();
    let skips = filter.args.iter().any(|arg| arg.starts_with('+'));
    let limit = filter.args.iter().find_map(digits).unwrap_or(10);
    if filter.has_letter('c') || skips { 0 } else { limit }
}

pub(super) fn mentions_failure(search: &Command) -> bool {
    let markers = ["err", "fail", "traceback", "exception", "panic", "fatal"];
    search.operands().any(|pattern| contains_any(&pattern.to_lowercase(), &markers))
}
