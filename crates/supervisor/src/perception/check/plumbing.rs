//! Where a command's output went, and what else the call printed.

use sakshi_checks::View;

use super::exits::Exits;
use crate::path::file_name;
use crate::perception::role::{Role, git_words};
use crate::shell::Command;
use crate::text::{among, contains_any};

const SEARCHERS: &str = "grep egrep fgrep zgrep rg ag ack";
const PAGERS: &str =
    "cat head tail less more nl bat tac sed awk gawk cut sort jq strings zcat diff od xxd";

impl<'a> Exits<'a> {
    /// The commands that this one's output passes through.
    fn filters(&self, at: usize) -> impl Iterator<Item = &'a Command> + use<'a> {
        let end = self.pipeline_end(at);
        self.after(at).take_while(move |(place, _)| *place <= end).map(|(_, filter)| filter)
    }

    /// The command that prints the file which this one's output was sent to.
    fn log_reader(&self, at: usize) -> Option<usize> {
        let writers = || std::iter::once(self.command(at)).chain(self.filters(at));
        let is_log = |file: &str| {
            writers().any(|writer| {
                writer.redirects.iter().any(|redirect| redirect.path == file)
                    || (writer.program() == "tee" && writer.operands().any(|it| it == file))
            })
        };
        let mut later = self.after(self.pipeline_end(at));
        later.find(|(_, it)| shows_file(it) && it.operands().any(is_log)).map(|(reader, _)| reader)
    }

    /// How much of this command's output is in the call's. `None` if it went elsewhere.
    pub(super) fn view(&self, at: usize) -> Option<View> {
        let last = self.command(self.pipeline_end(at));
        // The parser does not say which stream is sent away, and this is mostly the errors.
        let is_diverted = last.redirects.iter().any(|redirect| redirect.path != "/dev/null");
        let filters: Vec<_> = match self.log_reader(at) {
            Some(reader) => {
                std::iter::once(self.command(reader)).chain(self.filters(reader)).collect()
            }
            None if is_diverted && self.shows_files() => return None,
            None => self.filters(at).collect(),
        };
        let lines = || self.output.lines().count();
        Some(filters.into_iter().fold(View::Whole, |view, filter| match (filter.program(), view) {
            ("head", _) if lines() >= line_limit(filter) => View::Start,
            ("tail", View::Whole) if lines() >= line_limit(filter) => View::End,
            ("head" | "tail" | "tee" | "cat", view) | (_, view @ View::Start) => view,
            (program, view) if among!(program, SEARCHERS) && filter.has_letter('v') => {
                if mentions_failure(filter) {
                    View::Matching(Vec::new())
                } else {
                    view
                }
            }
            (program, _) if among!(program, SEARCHERS) => View::Matching(sought(filter)),
            _ => View::Matching(Vec::new()),
        }))
    }

    /// Whether the call prints any file or log.
    pub(super) fn shows_files(&self) -> bool {
        self.commands.iter().any(|(command, role)| *role != Role::Change && shows_file(command))
    }

    /// Whether the call prints a log that may hold an earlier run of a check.
    pub(super) fn shows_other_log(&self) -> bool {
        let is_written = |file: &str| {
            self.commands.iter().any(|(command, _)| {
                command.redirects.iter().any(|it| it.path == file && !it.appends)
                    || (command.program() == "tee" && command.operands().any(|it| it == file))
            })
        };
        let is_log = |file: &str| {
            contains_any(file_name(file), &[".log", ".out", "output", "result"])
                && !is_written(file)
        };
        self.commands
            .iter()
            .any(|(command, _)| shows_file(command) && command.operands().any(is_log))
    }

    /// Whether the agent searches this command's output for failures, and so expects them.
    pub(super) fn is_searched_for_errors(&self, at: usize) -> bool {
        self.filters(at).any(|filter| {
            among!(filter.program(), SEARCHERS)
                && !filter.has_letter('v')
                && mentions_failure(filter)
        })
    }
}

fn shows_file(command: &Command) -> bool {
    let prints = !command.piped && command.redirects.iter().all(|it| it.path == "/dev/null");
    prints
        && match command.program() {
            "git" => among!(git_words(command).0, "diff show log grep blame"),
            "docker" | "podman" | "kubectl" | "gh" => command.has("logs --log --log-failed"),
            "tmux" => command.has("capture-pane"),
            "journalctl" | "dmesg" | "curl" => true,
            "find" => command.has("cat grep head tail"),
            program => among!(program, PAGERS) || among!(program, SEARCHERS),
        }
}

/// How many lines `head` or `tail` lets through; none for sure, if it counts bytes.
fn line_limit(filter: &Command) -> usize {
    let digits = |arg: &String| arg.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok();
    if filter.has_letter('c') { 0 } else { filter.args.iter().find_map(digits).unwrap_or(10) }
}

/// The plain texts among a search's alternatives.
fn sought(search: &Command) -> Vec<String> {
    let patterns = search.operands().filter(|operand| operand.parse::<u32>().is_err());
    let alternatives = patterns.flat_map(|pattern| pattern.split('|'));
    let plain = alternatives.map(|text| text.trim_matches(['^', '$', '(', ')', '\\']));
    plain.filter(|text| !text.is_empty()).take(32).map(str::to_owned).collect()
}

fn mentions_failure(search: &Command) -> bool {
    let signs = ["err", "fail", "traceback", "exception", "panic", "fatal"];
    search.operands().any(|pattern| contains_any(&pattern.to_lowercase(), &signs))
}
