//! Patterns of commands, such as `git push --force|-f`.
//!
//! The first word is the program or one of its wrappers, and the next ones are its subcommands.
//! Flags and variables may stand anywhere, and so may the words after a flag, in their order.

use sakshi_shell::{Command, Link, is_python, is_shell};
use sakshi_text::glob::fits;
use sakshi_text::path::file_name;
use sakshi_text::{among, until};

use crate::content::{EMOJI, is_emoji};

/// Later words of a command are not looked at.
pub(crate) const MOST_WORDS: usize = 256;
const SCRIPT_RUNNERS: &str = "npm pnpm yarn bun";
const INTERPRETERS: &str = "node ruby perl php tsx ts-node deno source .";
/// Their arguments are only text.
const PRINTERS: &str = "echo printf grep egrep rg ag which type man";

/// Programs, the subcommand if it matters, and spellings that mean the same.
const SYNONYMS: &[(&str, &str, &str)] = &[
    (SCRIPT_RUNNERS, "", "install i"),
    ("npm pnpm", "", "test t"),
    (SCRIPT_RUNNERS, "", "--global -g"),
    ("git rm cp mv docker npm", "", "--force -f"),
    ("rm cp", "", "--recursive -r -R"),
    ("git", "add", "--all -A"),
    ("git", "commit", "--all -a"),
    ("git", "commit", "--no-verify -n"),
    ("git", "commit", "--signoff -s"),
    ("git", "rebase", "--interactive -i"),
    ("gh", "pr", "--draft -d"),
];

/// Where a pattern fits a command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Match<'a> {
    /// The place of its first word among the command's wrappers, program and arguments.
    pub start: usize,
    /// The words after the last that it names, apart from its flags.
    pub rest: Vec<&'a str>,
}

/// The first place at which the pattern fits.
pub fn find<'a>(pattern: &str, command: &'a Command) -> Option<Match<'a>> {
    let wanted = words_of(pattern);
    let first = *wanted.first()?;
    let typed = Vec::from_iter(command.words().take(MOST_WORDS).map(String::as_str));
    if is_floating(first) || first == "*" {
        let is_text = among(command.program(), PRINTERS);
        let rest = follow(&wanted, &typed, 0, command).filter(|_| !is_text)?;
        return Some(Match { start: command.prefix.len(), rest });
    }
    starts(command).filter(|start| *start < typed.len()).find_map(|start| {
        first.split('|').any(|name| is_program(name, typed[start])).then_some(())?;
        Some(Match { start, rest: follow(&wanted[1..], &typed, start + 1, command)? })
    })
}

/// The names under which a rule about this command is filed.
pub fn keys(command: &Command) -> impl Iterator<Item = String> {
    starts(command).filter_map(|start| command.words().nth(start)).map(|word| key(word))
}

/// Those of the commands that a pattern can fit. The empty one stands for any.
pub fn keys_of_pattern(pattern: &str) -> impl Iterator<Item = String> {
    let first = words_of(pattern).first().copied().unwrap_or_default();
    let is_open = |name: &str| is_floating(name) || file_name(name).contains('*');
    first.split('|').map(move |name| if is_open(name) { String::new() } else { key(name) })
}

/// A text, in lower case, that every command which the pattern fits must hold. It may be empty.
pub(crate) fn cue(pattern: &str) -> String {
    let is_plain = |word: &&str| {
        word.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_:".contains(&it))
            && !is_flag(word)
            && *word != "run"
            && SYNONYMS.iter().all(|(.., alike)| !among(word, alike))
    };
    let plain = words_of(pattern).into_iter().skip(1).filter(is_plain);
    plain.max_by_key(|it| it.len()).unwrap_or_default().to_ascii_lowercase()
}

/// The patterns for a command that is given by its first words, in which `*` is any text.
pub fn of_first_words(words: &str) -> Vec<String> {
    // The hosts' own permission rules are written `Bash(make deploy:*)`.
    let words = words.trim();
    let words = words.strip_prefix("Bash(").and_then(|it| it.strip_suffix(')')).unwrap_or(words);
    let spread = |word: &str| {
        let inner = word.trim_end_matches('*');
        let spread = inner.replace('*', "* * *") + &word[inner.len()..];
        if inner.is_empty() {
            word.to_owned()
        } else {
            spread.replacen("* * *", "* *", word.starts_with('*').into())
        }
    };
    let spread = Vec::from_iter(words.split_whitespace().map(spread)).join(" ");
    let mut patterns = vec![words.to_owned(), spread];
    patterns.extend(words.strip_suffix(":*").map(String::from));
    patterns.dedup();
    patterns
}

/// The words of a pattern. One with spaces stands between quotes.
pub fn words_of(pattern: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), pattern.trim());
    while let Some(first) = rest.chars().next() {
        let quoted = matches!(first, '"' | '\'').then(|| rest[1..].split_once(first)).flatten();
        let (word, after) = quoted.or_else(|| rest.split_once(' ')).unwrap_or((rest, ""));
        words.push(word);
        rest = after.trim_start();
    }
    words
}

fn key(program: &str) -> String {
    without_version(bare(program)).to_ascii_lowercase()
}

/// The places of the words that name a program: each wrapper's, the program's, and its script's.
fn starts(command: &Command) -> impl Iterator<Item = usize> {
    let (program, own) = (command.program(), command.prefix.len());
    let runs_script = (is_shell(program) && !command.has("-n"))
        || is_python(program)
        || among(program, INTERPRETERS)
        || among(program, "pnpm yarn bun");
    let is_script = |at: &usize| {
        let is_value = *at > 0 && among(&command.args[at - 1], "--filter -F -C --dir --cwd");
        !command.args[*at].starts_with('-') && !is_value && command.args[*at] != "run"
    };
    let script = runs_script.then(|| (0..command.args.len()).find(is_script)).flatten();
    (0..own.min(32)).chain([own]).chain(script.map(|at| own + 1 + at))
}

fn bare(program: &str) -> &str {
    let name = file_name(program).rsplit('\\').next().unwrap_or_default();
    let name = [".exe", ".cmd", ".bat"].iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name);
    if name.starts_with('@') { name } else { until(name, b'@') }
}

fn without_version(program: &str) -> &str {
    program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

fn is_program(name: &str, typed: &str) -> bool {
    let (name, typed) = (bare(name), bare(typed));
    fits(name, typed) || fits(name, without_version(typed))
}

fn is_flag(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

/// Whether it may stand anywhere in a command.
fn is_floating(word: &str) -> bool {
    let is_name =
        |name: &str| name.bytes().all(|it| it.is_ascii_uppercase() || b"_0123456789".contains(&it));
    is_flag(word) || word == "&" || word.split_once('=').is_some_and(|(name, _)| is_name(name))
}

/// The words that are left once all the wanted ones have been found from `from` on.
fn follow<'a>(
    wanted: &[&str],
    typed: &[&'a str],
    from: usize,
    command: &Command,
) -> Option<Vec<&'a str>> {
    let program = bare(typed.get(from.saturating_sub(1))?);
    let (words, spellings) = (&typed[from..], Spellings { program, words: &typed[from..] });
    // Whether the wanted words so far can end before each word.
    let mut ends = vec![false; words.len() + 1];
    ends[0] = true;
    let mut has_gaps = from == 0;
    for (place, word) in wanted.iter().enumerate() {
        let first = ends.iter().position(|it| *it)?;
        let is_run_optional = |script: Option<&&str>| {
            among(program, SCRIPT_RUNNERS)
                && script.is_some_and(|it| program != "bun" || !among(it, "test build"))
        };
        let may_skip = |at: usize| {
            let follows_flag = at > 0 && is_flag(words[at - 1]) && !words[at - 1].contains('=');
            words[at].starts_with(['-', '+'])
                || follows_flag
                || (among(words[at], "run run-script") && is_run_optional(words.get(at + 1)))
        };
        match *word {
            "*" => ends[first..].fill(true),
            "$" => (first..words.len()).for_each(|at| {
                ends[at + 1] |= ends[at] && is_flag(words[at]);
                ends[at] = false;
            }),
            "run" if place == 0 && is_run_optional(wanted.get(1)) => {}
            _ if is_floating(word) => {
                word.split('|').any(|it| spellings.has(it, typed, command)).then_some(())?;
                has_gaps |= is_flag(word);
            }
            _ => {
                let mut is_reached = false;
                let mut next = vec![false; ends.len()];
                for at in first..words.len() {
                    is_reached |= ends[at];
                    let value = words[at].split_once('=').filter(|_| has_gaps).map(|it| it.1);
                    let is_it = |typed| word.split('|').any(|it| spellings.is(it, typed));
                    next[at + 1] = is_reached && (is_it(words[at]) || value.is_some_and(is_it));
                    is_reached &= has_gaps || may_skip(at);
                }
                ends = next;
            }
        }
    }
    Some(words[ends.iter().position(|it| *it)?..].to_vec())
}

/// The ways in which a word can be typed after a program.
struct Spellings<'a> {
    program: &'a str,
    words: &'a [&'a str],
}

impl Spellings<'_> {
    fn of<'w>(&self, word: &'w str) -> impl Iterator<Item = &'w str> {
        let applies = |(programs, subcommand, alike): &&(&str, &str, &str)| {
            among(word, alike)
                && among(self.program, programs)
                && (subcommand.is_empty() || self.words.contains(subcommand))
        };
        SYNONYMS.iter().find(applies).map_or(word, |it| it.2).split(' ')
    }

    fn is(&self, word: &str, typed: &str) -> bool {
        let plain = |path: &'_ str| -> String {
            let inner = path.strip_prefix("./").filter(|it| !it.is_empty()).unwrap_or(path);
            inner.strip_suffix('/').filter(|it| !it.is_empty()).unwrap_or(inner).to_owned()
        };
        match word {
            "\\*" => typed == "*",
            _ if word.trim_matches('*') == EMOJI => typed.contains(is_emoji),
            _ if word.contains(' ') => fits(word, typed),
            _ if word.contains('/') || typed.contains('/') => fits(&plain(word), &plain(typed)),
            _ => self.of(word).any(|it| fits(it, typed)),
        }
    }

    /// Whether the command has this flag or variable.
    fn has(&self, word: &str, all: &[&str], command: &Command) -> bool {
        if word == "&" {
            return command.link == Link::Background
                || all.iter().any(|it| among(it, "nohup setsid"));
        }
        if !is_flag(word) {
            return all.iter().any(|it| fits(word, it));
        }
        if let Some((flag, value)) = word.split_once('=') {
            let mut pairs = self.words.windows(2);
            return self.words.iter().any(|it| fits(word, it))
                || pairs.any(|pair| pair[0] == flag && fits(value, pair[1]));
        }
        self.of(word).any(|flag| match letters(flag) {
            Some(wanted) => wanted.chars().all(|letter| {
                let mut typed = self.words.iter().filter_map(|it| letters(until(it, b'=')));
                let alike = if letter == 'r' && self.program == "rm" { 'R' } else { letter };
                typed.any(|it| it.contains([letter, alike]))
            }),
            None => self.words.iter().any(|it| fits(flag, until(it, b'='))),
        })
    }
}

/// The flags in a cluster such as `-rf`. A longer word is one flag, such as `-Force`.
fn letters(word: &str) -> Option<&str> {
    let letters = word.strip_prefix('-').filter(|it| (1..=4).contains(&it.len()))?;
    letters.bytes().all(|it| it.is_ascii_alphanumeric()).then_some(letters)
}
