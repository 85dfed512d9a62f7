//! Errors that come from the machine or from a command's form, and not from the project's code.
//! Only these can meet a later run in the same way.

use sakshi_checks::Sieve;
use sakshi_shell::Command;
use sakshi_text::path::file_name;
use sakshi_text::{head, tail, until, without_escapes};
use serde::{Deserialize, Serialize};

/// This much of each end of an output is read.
const EDGE_BYTES: usize = 3 << 10;
const LONGEST_LINE: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ObstacleKind {
    /// A program is not on the path.
    Program,
    /// A program does not know a flag, a subcommand or a task.
    Argument,
    /// The shell took an argument for a pattern.
    Glob,
    /// The command was run outside its package.
    Folder,
    /// A dependency, a variable, a permission, a service or the right version is missing.
    Setup,
}

/// Phrases in lower case, separated by `|`. The name that is missing or refused follows the
/// phrase, or stands before it where the phrase begins with a space or a colon.
const SIGNS: &[(ObstacleKind, &str)] = &[
    (
        ObstacleKind::Program,
        "command not found:|: command not found| is not recognized as|fish: unknown command:|\
         : executable file not found",
    ),
    (ObstacleKind::Glob, "no matches found:|no matches for wildcard"),
    (
        ObstacleKind::Argument,
        "illegal option|invalid option|unknown option|unrecognized option|unknown flag|\
         unrecognized flag|unknown shorthand flag|flag provided but not defined|no such option|\
         unexpected argument|unrecognized arguments|unknown argument|unrecognized subcommand|\
         unknown command|no such command|missing script|script not found|no rule to make target|\
         error no task|does not contain recipe|unknown primary or operator",
    ),
    (
        ObstacleKind::Folder,
        "go.mod file not found|does not contain main module|cannot find main module|\
         could not find `cargo.toml`|could not read package.json|no package.json|\
         couldn't find a package.json|no_importer_manifest|no makefile found|no justfile found|\
         no configuration file provided|could not locate gemfile|no pubspec.yaml|\
         could not find a mix.project|there is no pom|could not find a pyproject.toml|\
         no `pyproject.toml` found|does not contain a gradle build|could not find package.swift|\
         specify a project or solution file",
    ),
    (
        ObstacleKind::Setup,
        "no module named|cannot find module|cannot find package|cannot load such file|\
         could not find gem|missing go.sum entry|updates to go.mod needed|.h: no such file|\
         cannot find -l|error while loading shared libraries|library not loaded|\
         is not installed|executable doesn't exist|unchecked dependencies|\
         environment variable|is not set|must be set|unbound variable|\
         operation not permitted|permission denied|read-only file system|eacces|\
         externally-managed-environment|not trusted|dubious ownership|\
         connection refused|econnrefused|docker daemon|no such table|pending migration|\
         unsupported engine|invalid target release|invalid source release|\
         unsupported class file|no version is set|unable to locate a java runtime|eresolve",
    ),
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Obstacle {
    pub(crate) kind: ObstacleKind,
    /// The line that shows it, less its secrets.
    pub(crate) line: String,
    /// The program or argument that the line complains of.
    pub(crate) name: String,
}

/// Every obstacle that the ends of an output show, in order.
pub(crate) fn all_in(output: &str) -> Vec<Obstacle> {
    let start = head(output, EDGE_BYTES);
    let ends = [start, tail(&output[start.len()..], EDGE_BYTES)];
    let of_end = |end| {
        let text = without_escapes(end);
        let text = sakshi_secrets::redact(&text);
        let phrases = phrases_in(&text);
        text.lines().filter_map(|line| by_phrases(line, &phrases)).collect::<Vec<_>>()
    };
    ends.into_iter().filter(|end| !end.is_empty()).flat_map(of_end).collect()
}

pub(crate) fn of_line(line: &str) -> Option<Obstacle> {
    by_phrases(line, &phrases_in(line))
}

/// The signs that a text holds anywhere. Its lines are searched for these few alone.
fn phrases_in(text: &str) -> Vec<(ObstacleKind, &'static str)> {
    let lower = text.to_ascii_lowercase();
    let sieve = Sieve::of(&lower);
    let all = SIGNS.iter().flat_map(|(kind, list)| list.split('|').map(|it| (*kind, it)));
    all.filter(|(_, phrase)| sieve.may_hold(phrase) && lower.contains(phrase)).collect()
}

fn by_phrases(line: &str, phrases: &[(ObstacleKind, &str)]) -> Option<Obstacle> {
    let line = line.trim();
    let line = head(line.strip_prefix("E ").unwrap_or(line).trim_start(), LONGEST_LINE);
    let lower = line.to_ascii_lowercase();
    // dash says only "sh: 1: jest: not found".
    let terse = (lower.contains("sh: ") && lower.ends_with(": not found"))
        .then_some((ObstacleKind::Program, ": not found"));
    let mut phrases = phrases.iter().copied().chain(terse);
    let (kind, phrase, at) = phrases.find_map(|(kind, it)| Some((kind, it, lower.find(it)?)))?;
    let bare = |word| str::trim_matches(word, ['\'', '"', '`', '‘', '’', ':', ',']);
    let name = match phrase.starts_with([' ', ':']) {
        true => line[..at].split(' ').map(bare).next_back(),
        false => {
            line[at + phrase.len()..].split(' ').map(bare).find(|it| !matches!(*it, "" | "--"))
        }
    };
    let name = name.unwrap_or_default().trim_end_matches(['.', '\'']).to_owned();
    Some(Obstacle { kind, line: line.to_owned(), name })
}

impl Obstacle {
    /// Whether the line complains of this word of a command.
    pub(crate) fn names(&self, word: &str) -> bool {
        let name = self.name.as_str();
        match self.kind {
            _ if name.is_empty() => false,
            ObstacleKind::Program => file_name(word) == name,
            ObstacleKind::Glob => word == name,
            ObstacleKind::Argument => {
                let [flag, name] = [word, name].map(|it| until(it, b'=').trim_start_matches('-'));
                let is_cluster = word.starts_with('-') && !word.starts_with("--");
                flag == name || (is_cluster && name.len() == 1 && flag.contains(name))
            }
            ObstacleKind::Folder | ObstacleKind::Setup => false,
        }
    }

    /// The command that has the word which the line complains of.
    pub(crate) fn culprit<'a>(
        &self,
        commands: impl Iterator<Item = &'a Command>,
    ) -> Option<&'a Command> {
        let has_word = |command: &&Command| {
            let args = command.args.iter().filter(|_| self.kind != ObstacleKind::Program);
            command.front().chain(args).any(|word| self.names(word))
        };
        let speaker = file_name(until(&self.line, b':'));
        commands.filter(has_word).min_by_key(|command| command.program() != speaker)
    }
}

#[cfg(test)]
mod tests {
    use super::ObstacleKind::{Argument, Glob, Program, Setup};
    use super::of_line;

    #[test]
    fn a_line_gives_its_kind_and_the_name_that_it_complains_of() {
        for (line, kind, name) in [
            ("bash: line 1: jq: command not found", Program, "jq"),
            ("zsh:1: command not found: tox", Program, "tox"),
            ("sh: 1: jest: not found", Program, "jest"),
            ("The term 'make' is not recognized as a name of a cmdlet", Program, "make"),
            ("date: illegal option -- d", Argument, "d"),
            ("npm error Missing script: \"check\"", Argument, "check"),
            ("make: *** No rule to make target 'lint'.  Stop.", Argument, "lint"),
            ("zsh: no matches found: pkg[dev]", Glob, "pkg[dev]"),
            ("E   ModuleNotFoundError: No module named 'yaml'", Setup, "yaml"),
        ] {
            let found = of_line(line).map(|it| (it.kind, it.name));
            assert_eq!(found, Some((kind, name.to_owned())), "{line}");
        }
    }

    #[test]
    fn a_fault_in_the_code_is_no_obstacle() {
        for line in ["error[E0308]: mismatched types", "GET /cart: not found", "a.go:3: undefined"]
        {
            assert_eq!(of_line(line), None, "{line}");
        }
    }
}
