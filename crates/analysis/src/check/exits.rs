//! Works out each command's exit code from the call's, its links and what it printed.

use std::ops::Range;

use sakshi_model::event::Cut;
use sakshi_shell::{Command, Link};

use crate::role::{Role, is_cmdlet};

/// How far down an `&&` chain a printed code is looked for.
const LONGEST_CHAIN: usize = 8;

const LAST_CODE: &str = "$LASTEXITCODE";

type Commands = [(Command, Role)];

/// What the text of a call says about its flow, beyond the links between its commands.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Flow {
    /// A pipe follows a whole group, and so hides the codes of all its members.
    pipes_group: bool,
}

impl Flow {
    pub(crate) fn of(line: &str) -> Self {
        let nests_shell =
            std::cell::LazyCell::new(|| line.contains("sh -c") || line.contains("sh -lc"));
        let closes_group = |before: &str| {
            let before = before.trim_end().trim_end_matches("2>&1").trim_end();
            before.ends_with([')', '}'])
                || before.ends_with("done")
                || (before.ends_with(['"', '\'']) && *nests_shell)
        };
        let mut before_pipes = line.split('|').rev().skip(1);
        Self { pipes_group: before_pipes.any(closes_group) }
    }
}

/// What is known of one command's exit code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ExitCode {
    /// The call's code is its code.
    Own(i64),
    /// The agent had it printed.
    Printed(i64),
    /// The call failed with this code, in this command or in another of its `&&` chain.
    Shared(i64),
    Hidden,
}

/// A shell call's commands, with its output and exit code.
#[derive(Clone, Copy)]
pub(crate) struct ShellRun<'a> {
    pub(crate) commands: &'a Commands,
    pub(crate) flow: Flow,
    pub(crate) output: &'a str,
    pub(crate) code: Option<i64>,
    pub(crate) cut: Option<Cut>,
}

impl<'a> ShellRun<'a> {
    pub(super) fn each_command(&self) -> impl DoubleEndedIterator<Item = &'a Command> + use<'a> {
        self.commands.iter().map(|(command, _)| command)
    }

    pub(super) fn command(&self, at: usize) -> &'a Command {
        &self.commands[at].0
    }

    /// The commands after this one, without those inside substitutions.
    pub(super) fn after(&self, at: usize) -> impl Iterator<Item = (usize, &'a Command)> + use<'a> {
        self.each_command().enumerate().skip(at + 1).filter(|(_, command)| !command.captured)
    }

    /// The last command of the pipeline that this one is in.
    pub(super) fn pipeline_end(&self, at: usize) -> usize {
        if self.command(at).link != Link::Pipe {
            return at;
        }
        self.after(at).find(|(_, command)| command.link != Link::Pipe).map_or(at, |(end, _)| end)
    }

    fn is_set(&self, at: usize, option: impl Fn(&Command) -> Option<bool>) -> bool {
        let earlier = self.commands[..at].iter().rev().map(|(command, _)| command);
        earlier.filter(|command| command.program() == "set").find_map(option).unwrap_or(false)
    }

    /// Whether the pipeline's code says how this command went.
    pub(super) fn leads_pipeline(&self, at: usize) -> bool {
        let pipefail = |set: &Command| set.has("pipefail").then(|| !set.has("+o"));
        !self.command(at).captured && (self.pipeline_end(at) == at || self.is_set(at, pipefail))
    }

    /// Whether `later` runs only if the command at `at` has succeeded.
    pub(super) fn guards(&self, at: usize, later: usize) -> bool {
        let between = self.after(at).take_while(|(place, _)| *place < later);
        let mut links = between.map(|(_, command)| command.link).chain([self.command(at).link]);
        self.leads_pipeline(at)
            && self.pipeline_end(at) < later
            && (links.all(|link| matches!(link, Link::And | Link::Pipe)) || self.stops_script(at))
    }

    /// `set -e`, or `|| exit`.
    fn stops_script(&self, at: usize) -> bool {
        let errexit = |set: &Command| match set.has("+e") {
            true => Some(false),
            false => (set.has_letter('e') || set.has("errexit")).then_some(true),
        };
        let exits_badly = |(_, it): (_, &Command)| it.program() == "exit" && it.operand(0) != "0";
        let end = self.pipeline_end(at);
        match self.command(end).link {
            Link::Then => self.is_set(at, errexit),
            Link::Or => self.after(end).next().is_some_and(exits_badly),
            _ => false,
        }
    }

    /// Whether it goes on after the call has returned.
    pub(super) fn is_in_background(&self, at: usize) -> bool {
        let mut onward = std::iter::once((at, self.command(at))).chain(self.after(at));
        let end = onward.find(|(_, command)| !matches!(command.link, Link::And | Link::Pipe));
        end.is_some_and(|(end, command)| {
            command.link == Link::Background
                && !self.after(end).any(|(_, later)| later.program() == "wait")
        })
    }

    /// Whether it runs only if the command before it has failed.
    pub(super) fn is_fallback(&self, at: usize) -> bool {
        let mut earlier = self.commands[..at].iter().map(|(command, _)| command);
        earlier.rfind(|command| !command.captured).is_some_and(|last| last.link == Link::Or)
    }

    pub(super) fn code_of(&self, at: usize) -> ExitCode {
        if let Some(code) = self.printed(at) {
            return ExitCode::Printed(code);
        }
        let mut chain =
            self.after(at).take(LONGEST_CHAIN).filter(|(later, _)| self.guards(at, *later));
        if chain.any(|(later, _)| self.printed(later) == Some(0)) {
            return ExitCode::Printed(0);
        }
        let end = self.pipeline_end(at);
        let last = self.after(end).last();
        let passes_on =
            |(_, next): (usize, &Command)| next.program() == "exit" && next.has(LAST_CODE);
        if let Some(code) = self.code
            && self.sets_last_code(at)
            && self.after(end).next().is_some_and(passes_on)
        {
            return ExitCode::Own(code);
        }
        let decides = self.leads_pipeline(at)
            && !self.is_in_background(at)
            && !self.is_in_piped_group(at)
            && last.is_none_or(|(last, _)| self.guards(at, last) || self.is_passed_on(end));
        match self.code.filter(|_| decides) {
            None => ExitCode::Hidden,
            Some(0) => ExitCode::Own(0),
            // A filter that found nothing fails a pipeline too.
            Some(1) if self.after(at).any(|(place, _)| place <= end && self.searches(place)) => {
                ExitCode::Hidden
            }
            Some(code) if self.commands.len() == 1 => ExitCode::Own(code),
            Some(code) => ExitCode::Shared(code),
        }
    }

    pub(super) fn is_in_piped_group(&self, at: usize) -> bool {
        self.flow.pipes_group && self.after(self.pipeline_end(at)).any(|(_, later)| later.piped)
    }

    /// PowerShell keeps the code of the last program, whatever its own commands do with the output.
    /// `-First` stops the program before it has one.
    fn sets_last_code(&self, at: usize) -> bool {
        self.filters(at).all(|it| is_cmdlet(it.program()) && !it.has("-First -first"))
    }

    fn searches(&self, at: usize) -> bool {
        self.commands[at].1 == Role::Search
    }

    /// The commands that this one's output passes through.
    pub(super) fn filters(&self, at: usize) -> impl Iterator<Item = &'a Command> + use<'a> {
        let end = self.pipeline_end(at);
        self.after(at).take_while(move |(place, _)| *place <= end).map(|(_, filter)| filter)
    }

    /// `code=$?; …; exit $code`
    fn is_passed_on(&self, end: usize) -> bool {
        let variable = self.after(end).next().and_then(|(_, next)| saved_in(next, "$?"));
        self.after(end).last().is_some_and(|(_, last)| {
            last.program() == "exit"
                && variable.is_some_and(|name| last.operand(0).contains(name) || last.has("$?"))
        })
    }

    /// The code that `echo "exit $?"` or `&& echo passed || echo failed` has shown.
    fn printed(&self, at: usize) -> Option<i64> {
        let end = self.pipeline_end(at);
        let (place, next) = self.after(end).next()?;
        let starts_pipeline = !self.command(at).piped;
        let references: &[&str] = match self.leads_pipeline(at) {
            true => &["$?", "${?}", "${PIPESTATUS[0]}"],
            false if starts_pipeline => &["${PIPESTATUS[0]}", "$PIPESTATUS", "${pipestatus[1]}"],
            false => &[],
        };
        // The parser has already put the reference in place of a variable that starts a word.
        let shown = references.iter().find_map(|reference| {
            self.number_in(place, reference).or_else(|| {
                let name = saved_in(next, reference)?;
                let spellings =
                    [format!("${name}"), format!("${{{name}}}"), (*reference).to_owned()];
                let mut later = self.after(place).take(8);
                later.find_map(|(at, _)| spellings.iter().find_map(|it| self.number_in(at, it)))
            })
        });
        let shown =
            shown.or_else(|| self.number_in(place, LAST_CODE).filter(|_| self.sets_last_code(at)));
        shown.or_else(|| self.announced(end, place).filter(|_| self.leads_pipeline(at)))
    }

    fn announced(&self, end: usize, next: usize) -> Option<i64> {
        let is_shown = |at| self.caption(at, self.output).is_some();
        match self.command(end).link {
            Link::And if is_shown(next) => Some(0),
            Link::And if self.command(next).link == Link::Or && is_echo(self.command(next)) => {
                self.after(next).next().filter(|(at, _)| is_shown(*at)).map(|_| 1)
            }
            Link::Or if is_shown(next) => Some(1),
            _ => None,
        }
    }

    /// Where the fixed text that this command prints ends in `output`.
    pub(super) fn caption(&self, at: usize, output: &str) -> Option<usize> {
        let text = echoed(self.command(at)).filter(|text| !text.is_empty())?;
        lines_equal_to(output, &text).next().map(|line| line.end)
    }

    /// The line of the whole output that this command has printed, if that is certain.
    pub(super) fn place_of_caption(&self, at: usize) -> Option<Range<usize>> {
        let command = self.command(at);
        let text = echoed(command).filter(|text| !text.is_empty() && command.link != Link::Pipe)?;
        let lines: Vec<_> = lines_equal_to(self.output, &text).collect();
        let is_alike =
            |(it, _): &&(Command, Role)| it.path == command.path && it.args == command.args;
        let alike = |commands: &Commands| commands.iter().filter(is_alike).count();
        let own = lines.get(alike(&self.commands[..at]));
        own.filter(|_| lines.len() == alike(self.commands)).cloned()
    }

    pub(super) fn is_caption(&self, line: &str) -> bool {
        let is_printed = |(command, _): &(Command, Role)| {
            is_echo(command)
                && matches!(&command.args[..], [text] if match text.split_once('$') {
                Some((start, _)) => start.len() > 3 && line.starts_with(start),
                None => text.trim() == line.trim(),
                })
        };
        self.commands.iter().take(64).any(is_printed)
    }

    /// The number that the `echo` at `at` printed in place of `reference`.
    fn number_in(&self, at: usize, reference: &str) -> Option<i64> {
        let text = echoed(self.command(at))?;
        let (before, after) = text.split_once(reference)?;
        let after = after.split('$').next().unwrap_or(after);
        let number = |line: &str| {
            let rest = line.trim().strip_prefix(before)?;
            let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
            let fits = if after.is_empty() { rest.is_empty() } else { rest.starts_with(after) };
            digits.parse().ok().filter(|_| fits)
        };
        let numbers: Vec<i64> = self.output.lines().filter_map(number).collect();
        // The same words may report on several commands in turn, or on one command in a loop.
        let is_alike = |(_, other): &(usize, &Command)| echoed(other).as_ref() == Some(&text);
        let later = self.after(at).filter(is_alike).count();
        let is_looped = self.each_command().any(|command| command.program() == "for");
        let own = numbers.iter().rev().nth(later).copied();
        if is_looped { numbers.into_iter().max() } else { own }
    }
}

/// The places of the lines that are this text but for their padding.
fn lines_equal_to(output: &str, text: &str) -> impl Iterator<Item = Range<usize>> {
    let lines = output.split_inclusive('\n').filter(move |line| line.trim() == text);
    lines.map(|line| sakshi_secrets::place_of(output, line))
}

fn is_echo(command: &Command) -> bool {
    matches!(command.program(), "echo" | "Write-Host" | "Write-Output")
        && command.redirects.is_empty()
}

fn echoed(command: &Command) -> Option<String> {
    // PowerShell prints an expression that stands alone.
    if command.path.contains(LAST_CODE) && command.args.is_empty() {
        return Some(command.path.clone());
    }
    let words = command.args.iter().skip_while(|arg| matches!(arg.as_str(), "-e" | "-n"));
    let words = || words.map(String::as_str).collect::<Vec<_>>().join(" ");
    is_echo(command).then(|| words().replace("\\n", "").trim().to_owned())
}

/// The variable that a bare assignment puts `reference` into.
fn saved_in<'c>(command: &'c Command, reference: &str) -> Option<&'c str> {
    let (name, value) =
        command.prefix.first().filter(|_| command.path.is_empty())?.split_once('=')?;
    (value == reference).then_some(name)
}
