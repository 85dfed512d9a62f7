//! Whether a command is a failed one tried again, and what was changed in it.

use sakshi_analysis::ParsedCall;
use sakshi_analysis::role::Role;
use sakshi_checks::CheckKind;
use sakshi_shell::Command;
use sakshi_text::path::{self, file_name};
use sakshi_text::{Digest, among, contains_any, difference, head, words};
use serde::{Deserialize, Serialize};

use super::evasion::{self, evades};
use super::{Experience, OpenFailure};
use crate::directive::vocabulary::TOOLS;
use crate::episode::Cure;
use crate::obstacle::{Obstacle, ObstacleKind};

/// A command with other arguments must follow the failed one this closely.
const REWORDING_STEPS: u64 = 4;
const LONGEST_LINE: usize = 300;
const MOST_WORDS: usize = 24;

/// Programs that can stand in for each other.
const EQUIVALENTS: &[&str] = &[
    "rg grep ag",
    "fd find",
    "xxd od hexdump",
    "curl wget",
    "npm pnpm yarn bun",
    "npx bunx",
    "python python3 py",
    "gcc clang cc",
    "docker podman docker-compose",
    "source .",
];

/// A command, in the parts by which it is compared with another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Attempt {
    pub(super) line: String,
    /// Its variables, wrappers, program and arguments.
    words: Vec<String>,
    /// Where the program is among them.
    program: usize,
    folder: String,
    work: Effect,
    /// The operands of all the commands in its call.
    context: Vec<Digest>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Effect {
    Look,
    Change,
    Run(Option<CheckKind>),
}

pub(super) enum Retry {
    Same,
    Changed(Cure),
    /// Only flags were exchanged, so both commands are kept without their operands.
    Flags {
        refused: String,
        accepted: String,
    },
}

impl Attempt {
    pub(super) fn of(command: &Command, parsed: &ParsedCall) -> Self {
        let all = command.words();
        let role = parsed.commands.iter().find(|(it, _)| std::ptr::eq(it, command)).map(|it| it.1);
        let operands = parsed.each_command().flat_map(Command::operands);
        Self {
            line: head(&command.line(), LONGEST_LINE).to_owned(),
            words: all.take(MOST_WORDS).map(|word| head(word, LONGEST_LINE).to_owned()).collect(),
            program: command.prefix.len().min(MOST_WORDS - 1),
            folder: head(&command.folder, LONGEST_LINE).to_owned(),
            work: match role {
                Some(Role::Check(kind)) => Effect::Run(Some(kind)),
                Some(Role::Change) => Effect::Change,
                Some(role) if role.only_looks() => Effect::Look,
                _ => Effect::Run(None),
            },
            context: operands.take(8).map(|it| Digest::of(file_name(it))).collect(),
        }
    }

    fn name(&self) -> &str {
        self.words.get(self.program).map_or("", |word| file_name(word))
    }

    fn front(&self) -> &[String] {
        self.words.get(..=self.program).unwrap_or_default()
    }

    fn args(&self) -> &[String] {
        self.words.get(self.program + 1..).unwrap_or_default()
    }

    fn without_operands(&self) -> String {
        let flags = self.args().iter().map(String::as_str).filter(|it| it.starts_with('-'));
        [self.name()].into_iter().chain(flags).collect::<Vec<_>>().join(" ")
    }

    /// Its line, with quotes back around the words that a shell would take apart.
    fn runnable(&self) -> String {
        let needs_quotes = |word: &&String| {
            word.contains(['|', '(', '#', ';', '&', '\\']) && !word.contains([' ', '\'', '$'])
        };
        let quote = |line: String, word: &String| {
            line.replacen(&format!(" {word}"), &format!(" '{word}'"), 1)
        };
        self.args().iter().filter(needs_quotes).fold(self.line.clone(), quote)
    }

    /// The program and its subcommand, if it has one.
    fn task(&self) -> (&str, Option<&String>) {
        let is_word = |it: &&String| it.bytes().all(|byte| byte.is_ascii_lowercase());
        (self.name(), self.args().first().filter(is_word))
    }

    /// Whether both run one subcommand, one script or one suite.
    fn has_aim_of(&self, other: &Self) -> bool {
        let script = |it: &Self| {
            it.args().iter().find(|arg| !arg.starts_with('-')).map(|arg| file_name(arg).to_owned())
        };
        let is_check = matches!(self.work, Effect::Run(Some(_))) && self.work == other.work;
        self.task() == other.task()
            && (is_check
                || self.line.ends_with(&other.line)
                || script(self).is_some() && script(self) == script(other))
    }

    /// Whether it has gained something by which it may do less than the other.
    pub(super) fn does_less_than(&self, other: &Self) -> bool {
        let is_new = |word: &&String| !other.words.contains(word);
        let is_check = [self.work, other.work].iter().any(|it| matches!(it, Effect::Run(Some(_))));
        let is_variable = |word: &&String| word.contains('=') && !word.starts_with('-');
        self.front().iter().filter(is_new).filter(is_variable).any(|word| evades(word))
            || self.args().iter().filter(is_new).any(|word| match is_check {
                true => evasion::narrows(word),
                false => evades(word),
            })
    }

    fn does_the_work_of(&self, other: &Self) -> bool {
        self.work == other.work
            || matches!((self.work, other.work), (Effect::Run(_), Effect::Run(_)))
    }

    /// The flags of a program that is being written change from one run to the next.
    fn is_under_construction(&self) -> bool {
        let path = self.front().last().map_or("", String::as_str);
        (path.contains('/') && !path.contains("/bin/"))
            || (among(self.name(), "go cargo") && self.args().first().is_some_and(|it| it == "run"))
    }
}

pub(super) fn of(
    failed: &OpenFailure,
    now: &Attempt,
    experience: &Experience<'_>,
) -> Option<Retry> {
    let (old, obstacle) = (&failed.attempt, failed.failure.obstacle.as_ref());
    let reworded = |is_it: bool| is_it.then(|| Retry::Changed(Cure::Reworded(now.runnable())));
    if let Some(glob) = obstacle.filter(|it| it.kind == ObstacleKind::Glob) {
        let is_bare =
            experience.completed.call.input.split_whitespace().any(|word| word == glob.name);
        let is_quoted = !is_bare && now.name() == old.name() && now.words.contains(&glob.name);
        let quoted = now.line.replacen(&glob.name, &format!("'{}'", glob.name), 1);
        return is_quoted.then_some(Retry::Changed(Cure::Reworded(quoted)));
    }
    if now.folder != old.folder && now.task() == old.task() && now.front() == old.front() {
        // Going back to the root only undoes the agent's own `cd`.
        let folder = path::below(&now.folder, experience.root).filter(|it| !it.is_empty());
        let is_lost =
            obstacle.is_some_and(|it| it.kind == ObstacleKind::Folder || now.words == old.words);
        let is_deeper = path::below(&now.folder, &old.folder).is_some();
        let folder = folder.filter(|_| is_lost && is_deeper)?;
        return Some(Retry::Changed(Cure::Ran(format!("cd {folder}"))));
    }
    if untimed(&now.words).eq(untimed(&old.words)) && obstacle.is_none_or(|it| !names_any(it, old))
        || now.words == old.words
    {
        return Some(Retry::Same);
    }
    let is_close = experience.completed.step.saturating_sub(failed.step) <= REWORDING_STEPS;
    let (gone, new) = difference(&old.words, &now.words);
    match obstacle {
        Some(it) if it.kind == ObstacleKind::Program && names_any(it, old) => {
            reworded(is_found_elsewhere(it, old, now) || (is_close && is_replaced(it, old, now)))
        }
        Some(it) if it.kind == ObstacleKind::Argument => {
            let is_flag = |word: &String| word.starts_with('-');
            let keeps_operands = now.args().iter().all(|it| is_flag(it) || old.args().contains(it));
            let retry = reworded(is_close && is_accepted(it, old, now, (gone, new)))?;
            Some(match keeps_operands && old.work == Effect::Look && old.task().1.is_none() {
                true => Retry::Flags {
                    refused: old.without_operands(),
                    accepted: now.without_operands(),
                },
                false => retry,
            })
        }
        Some(_) if now.has_aim_of(old) && gains_a_front(old, now) => reworded(true),
        _ if !is_close || failed.is_edited || now.folder != old.folder => None,
        None if now.name() == old.name() && now.args() == old.args() => {
            reworded(gains_a_front(old, now) && !is_test_failure(&failed.failure.line))
        }
        _ => {
            let is_named = |word: &String| {
                let name = word.trim_start_matches('-');
                words(&failed.failure.line).any(|it| it == name)
                    || failed.failure.line.contains(word)
            };
            let adds_flag = gone.is_empty() && new.first().is_some_and(|it| it.starts_with("--"));
            let answers = obstacle.is_some()
                || (new.iter().any(is_named) && !is_test_failure(&failed.failure.line));
            reworded(
                adds_flag && answers && old.name() != "git" && !new.iter().any(|word| evades(word)),
            )
        }
    }
}

fn names_any(obstacle: &Obstacle, attempt: &Attempt) -> bool {
    attempt.words.iter().any(|word| obstacle.names(word))
}

/// The missing program now runs under a wrapper, with a variable, or by its path.
fn is_found_elsewhere(missing: &Obstacle, old: &Attempt, now: &Attempt) -> bool {
    let place = |it: &Attempt| it.words.iter().position(|word| missing.names(word));
    let (Some(was), Some(is)) = (place(old), place(now)) else { return false };
    let runs_it = is <= now.program || now.words.get(is + 1) == old.words.get(was + 1);
    runs_it
        && now.does_the_work_of(old)
        && now.words[..=is] != old.words[..=was]
        && !now.words[..is].iter().any(|word| among(word, "which where install add"))
        && !super::is_temporary(&now.words[is])
}

/// Another program does the missing one's work, or a missing wrapper was left out.
fn is_replaced(missing: &Obstacle, old: &Attempt, now: &Attempt) -> bool {
    let Some(at) = old.words.iter().position(|word| missing.names(word)) else { return false };
    if at < old.program && now.name() == old.name() && now.program < old.program {
        return now.args() == old.args();
    }
    let Some(other) = now.words.get(at).map(|word| file_name(word)) else { return false };
    let (name, rest) = (missing.name.as_str(), &old.words[at + 1..]);
    let operand =
        |it: &Attempt| it.words.iter().skip(at + 1).find(|word| !word.starts_with('-')).cloned();
    let has_same_args = !rest.is_empty() && now.words[at + 1..].ends_with(rest);
    let is_equivalent = EQUIVALENTS.iter().any(|group| among(name, group) && among(other, group))
        || (other.contains(name)
            && (among(name, TOOLS) || at < old.program || !is_typo(name, other)));
    let are_tests = [old.work, now.work] == [Effect::Run(Some(CheckKind::Test)); 2];
    other != name
        && match is_equivalent {
            true => has_same_args || (operand(old).is_some() && operand(old) == operand(now)),
            false => has_same_args && are_tests && !is_typo(name, other),
        }
}

/// The refused flag or task has given way to one that does the same.
fn is_accepted(
    refusal: &Obstacle,
    old: &Attempt,
    now: &Attempt,
    (gone, new): (&[String], &[String]),
) -> bool {
    let Some(refused) = old.words.iter().find(|word| refusal.names(word)) else { return false };
    if old.is_under_construction() || new.iter().any(|word| is_typo(refused, word)) {
        return false;
    }
    // A wrapper that does not know the program is left out, or is told how to run it.
    let from_refused = |it: &'_ Attempt| {
        it.words.iter().skip_while(|word| *word != refused).cloned().collect::<Vec<_>>()
    };
    if !refused.starts_with('-') && from_refused(now) == from_refused(old) {
        return now.words.first() == Some(refused) || now.words.first() == old.words.first();
    }
    if !gone.contains(refused) || new.iter().any(|word| evades(word)) {
        return false;
    }
    if refused.starts_with('-') {
        let shared = old.context.iter().filter(|it| now.context.contains(it)).count();
        let is_new_flag = |word: &String| word.starts_with('-') && !old.words.contains(word);
        now.task() == old.task()
            && new.iter().any(is_new_flag)
            && !names_any(refusal, now)
            && shared * 2 >= old.context.len()
    } else {
        // Another task of the same runner may only be the next thing to do.
        let is_same_check = matches!(old.work, Effect::Run(Some(kind)) if kind == CheckKind::Test || now.name() != old.name())
            && now.work == old.work;
        let is_akin = |word: &String| word.contains(refused.as_str());
        (now.name() == old.name() && new.iter().any(is_akin)) || is_same_check
    }
}

/// A variable, a wrapper or a path now stands before the program.
fn gains_a_front(old: &Attempt, now: &Attempt) -> bool {
    let added: Vec<_> = untimed(now.front()).filter(|word| !old.front().contains(word)).collect();
    let is_dropped = |path: &String| path.starts_with("./") && !now.front().contains(path);
    let was_mislaid = old.front().last().is_some_and(is_dropped);
    !was_mislaid
        && !added.is_empty()
        && !added.into_iter().any(|word| word.contains('=') && evades(word))
}

/// Another time limit, a stopwatch or the background does not make it another command.
fn untimed(words: &[String]) -> impl Iterator<Item = &String> {
    let is_timing =
        |it: &&String| among(it, "time timeout nohup") || it.starts_with(char::is_numeric);
    words.iter().skip_while(is_timing)
}

/// A test that fails and then passes with no change to the code may only be flaky.
fn is_test_failure(line: &str) -> bool {
    contains_any(&line.to_lowercase(), &["assert", "expect", "fail", "panic", "timed out"])
}

/// Whether two long words differ by one letter, or by the order of their letters.
fn is_typo(typed: &str, meant: &str) -> bool {
    let mut spare: Vec<_> = meant.bytes().collect();
    let mut take = |byte| spare.iter().position(|it| *it == byte).map(|at| spare.swap_remove(at));
    let missing = typed.bytes().filter(|byte| take(*byte).is_none()).count();
    let is_long = typed.trim_start_matches('-').len() > 2 && typed != meant;
    let is_cluster = typed.starts_with('-') && !typed.starts_with("--");
    is_long && !is_cluster && missing <= 1 && spare.len() <= 1
}
