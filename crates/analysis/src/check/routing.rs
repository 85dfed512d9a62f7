//! Where a command's output went, and what else the call printed.

use std::ops::Range;

use sakshi_checks::View;
use sakshi_shell::{Command, Link, Redirect, git_words};
use sakshi_text::path::file_name;
use sakshi_text::{among, contains_any};

use super::exits::ShellRun;
use super::filters::{self, SEARCHERS, mentions_failure};
use crate::role::Role;

/// Hosts trim an output, and so hide this many lines that `head` or `tail` has counted.
const BLANK_ENDS: usize = 2;
/// How far from a command its captions are looked for.
const NEAREST: usize = 16;
const PAGERS: &str =
    "cat head tail less more nl bat tac sed awk gawk cut sort jq strings zcat diff od xxd";

impl<'a> ShellRun<'a> {
    /// The command that prints the file which this one's output was sent to.
    fn log_reader(&self, at: usize) -> Option<usize> {
        let writers = || std::iter::once(self.command(at)).chain(self.filters(at));
        let is_log = |file: &str| {
            writers().any(|it| it.redirects.iter().any(|to| to.path == file) || tees_to(it, file))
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
        Some(filters::view(filters.into_iter(), &self.output[self.between_captions(at)], 0))
    }

    /// The stretch of the output that this command's standard output lies in.
    pub(super) fn between_captions(&self, at: usize) -> Range<usize> {
        let last = self.pipeline_end(self.log_reader(at).unwrap_or(at));
        let before = (0..at).rev().take(NEAREST).find_map(|at| self.place_of_caption(at));
        let after = self.after(last).take(NEAREST).find_map(|(at, _)| self.place_of_caption(at));
        let start = before.map_or(0, |line| line.end);
        start..after.map_or(self.output.len(), |line| line.start).max(start)
    }

    /// All that a command has printed, perhaps with others' lines, and how it was filtered. `None`
    /// if its silence would say nothing: it may not have run, or have been killed or sent away.
    pub(super) fn all_printed(&self, at: usize) -> Option<(String, View)> {
        let command = self.command(at);
        let is_kept =
            std::iter::once(command).chain(self.filters(at)).all(|it| it.redirects.is_empty());
        let earlier = self.commands[..at].iter().rev().filter(|(it, _)| !it.captured);
        let conditions = earlier.take_while(|(it, _)| it.link != Link::Then).map(|(_, role)| role);
        // A check that ends the chain says why, though not between this command's captions.
        let follows_check = conditions.clone().any(|role| matches!(role, Role::Check(_)));
        let is_reached =
            conditions.clone().all(|role| matches!(role, Role::Inert | Role::Check(_)))
                || (self.code == Some(0)
                    && self.after(at).all(|(place, it)| {
                        it.link != Link::Then || place + 1 == self.commands.len()
                    }));
        let may_be_killed = command.prefix.iter().any(|word| word.ends_with("timeout"));
        if self.code.is_none()
            || !is_kept
            || !is_reached
            || may_be_killed
            || command.captured
            || self.is_fallback(at)
            || self.is_in_piped_group(at)
        {
            return None;
        }
        let text = if command.merges_errors && !follows_check {
            &self.output[self.between_captions(at)]
        } else {
            self.output
        };
        let lines = text.lines().filter(|line| !self.is_caption(line));
        let view = filters::view(self.filters(at), text, BLANK_ENDS);
        Some((lines.collect::<Vec<_>>().join("\n"), view))
    }

    /// Whether the call prints commit messages or files, which may quote a check's output.
    pub(super) fn quotes(&self) -> bool {
        let is_short = |command: &Command| command.captured || command.has("--oneline");
        self.commands.iter().any(|(command, role)| {
            *role != Role::Change && shows_file(command) && !is_short(command)
        })
    }

    /// Whether the call prints any file or log.
    pub(super) fn shows_files(&self) -> bool {
        self.commands.iter().any(|(command, role)| *role != Role::Change && shows_file(command))
    }

    /// Whether the call prints a log that may hold an earlier run of a check.
    pub(super) fn shows_other_log(&self) -> bool {
        let is_written = |file: &str| {
            let overwrites = |to: &Redirect| to.path == file && !to.appends;
            self.each_command().any(|it| it.redirects.iter().any(overwrites) || tees_to(it, file))
        };
        let is_log = |file: &str| {
            contains_any(file_name(file), &[".log", ".out", "output", "result"])
                && !is_written(file)
        };
        self.each_command().any(|command| shows_file(command) && command.operands().any(is_log))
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

fn tees_to(command: &Command, file: &str) -> bool {
    command.program() == "tee" && command.operands().any(|it| it == file)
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
