//! What a lesson warns against, and whether a call is about to do it.

use sakshi_analysis::ParsedCall;
use sakshi_shell::{Command, git_words};
use sakshi_text::path::{self, file_name};
use sakshi_text::{among, until};

/// Finds the lessons about any edit. There are few, and each is then compared with the path.
const EDIT_CUE: &str = "edit";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Target {
    /// A program or a flag, and any further words that the command must have.
    Command(String),
    /// One command, word for word.
    Line(String),
    /// A file, a folder or a pattern such as `*.lock`.
    File(String),
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Trap {
    pub(crate) avoided: Vec<Target>,
    /// A command that is one of these is the right way, even if it wraps the wrong one.
    pub(crate) preferred: Vec<String>,
    /// It has conditions that we cannot check, so it never holds a call back.
    pub(crate) is_qualified: bool,
}

impl Target {
    pub(crate) fn text(&self) -> &str {
        let (Self::Command(text) | Self::Line(text) | Self::File(text)) = self;
        text
    }

    pub(crate) fn cue(&self) -> String {
        match self {
            Self::Command(words) | Self::Line(words) => command_cue(words),
            Self::File(_) => EDIT_CUE.to_owned(),
        }
    }
}

pub(crate) fn command_cue(words: &str) -> String {
    let first = without_version(file_name(until(words, b' ')));
    if !first.is_ascii() {
        return format!("run:{}", first.to_lowercase());
    }
    let mut cue = ["run:", first].concat();
    cue.make_ascii_lowercase();
    cue
}

fn without_version(program: &str) -> &str {
    program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// The cues of every trap that this call could fall into.
pub(crate) fn cues(parsed: &ParsedCall) -> Vec<String> {
    let programs = parsed.each_command().flat_map(Command::front);
    let flags = parsed.each_command().flat_map(|it| &it.args).filter(|arg| arg.starts_with("--"));
    let edit = (!parsed.edits.is_empty()).then(|| EDIT_CUE.to_owned());
    let cues = programs.chain(flags).map(|word| command_cue(flag_name(word)));
    indexmap::IndexSet::<_>::from_iter(edit.into_iter().chain(cues)).into_iter().collect()
}

fn flag_name(word: &str) -> &str {
    if word.starts_with('-') { until(word, b'=') } else { word }
}

impl Trap {
    /// The target that the call meets, and the command or file that meets it.
    pub(crate) fn sprung_by(&self, parsed: &ParsedCall, root: &str) -> Option<(&Target, String)> {
        let is_right = |command: &Command, wrong: usize| {
            let fits = |words: &String| place_of(words, command, |a, b| a == b);
            self.preferred.iter().filter_map(fits).any(|right| right <= wrong)
        };
        let is_wrong = |command: &Command, words: &str| {
            let alike = |typed: &str, word: &str| typed == word || without_version(typed) == word;
            place_of(words, command, alike).is_some_and(|place| !is_right(command, place))
                && !command.has("--help --version")
        };
        let commands = parsed.each_command();
        self.avoided.iter().find_map(|target| {
            let culprit = match target {
                Target::Command(words) => commands.clone().find(|it| is_wrong(it, words))?.line(),
                Target::Line(line) => commands.clone().map(Command::line).find(|it| it == line)?,
                Target::File(pattern) => {
                    let named = parsed.edits.iter().filter(|edit| edit.named);
                    let mut files = named.map(|it| path::below(&it.path, root).unwrap_or(&it.path));
                    files.find(|file| covers(pattern, file))?.to_owned()
                }
            };
            Some((target, culprit))
        })
    }
}

/// Where among its wrappers and its program a command begins to be what the words describe.
fn place_of(words: &str, command: &Command, alike: impl Fn(&str, &str) -> bool) -> Option<usize> {
    let wanted: Vec<_> = words.split_whitespace().collect();
    let (first, others) = wanted.split_first()?;
    let typed: Vec<_> = command.words().collect();
    let has = |from: usize, word: &str| typed[from..].iter().any(|typed| spells(typed, word));
    if first.starts_with('-') {
        return wanted.iter().all(|word| has(0, word)).then_some(typed.len());
    }
    (0..=command.prefix.len()).find(|&place| {
        let subcommand = match command.program() {
            "git" if place == command.prefix.len() => Some(git_words(command).0),
            _ => typed[place + 1..].iter().map(|it| it.as_str()).find(|it| !it.starts_with('-')),
        };
        let leads =
            |word: &&str| word.starts_with('-') || subcommand.is_some_and(|it| spells(it, word));
        alike(&file_name(typed[place]).to_lowercase(), &file_name(first).to_lowercase())
            && others.first().is_none_or(leads)
            && others.iter().all(|word| has(place + 1, word))
    })
}

fn spells(typed: &str, word: &str) -> bool {
    let letters =
        |flag| str::strip_prefix(flag, '-').filter(|it| it.len() <= 4 && !it.starts_with('-'));
    flag_name(typed).eq_ignore_ascii_case(word)
        || typed.strip_prefix("--") == Some(word)
        || typed.rsplit_once(':').is_some_and(|(_, branch)| branch == word)
        || (among(word, "--force force") && typed == "-f")
        || (word == "install" && typed == "i")
        || letters(word).zip(letters(typed)).is_some_and(|(wanted, given)| {
            !wanted.is_empty() && wanted.chars().all(|letter| given.contains(letter))
        })
}

fn covers(pattern: &str, file: &str) -> bool {
    let pattern = pattern.replace('\\', "/");
    let pattern = pattern.trim_start_matches("./").trim_end_matches(['/', '*']).to_lowercase();
    let file = format!("/{}/", file.to_lowercase());
    match pattern.rsplit_once('*') {
        Some((start, end)) => {
            file.ends_with(&format!("{end}/")) && file.contains(start.trim_end_matches(['*', '/']))
        }
        None => !pattern.is_empty() && file.contains(&format!("/{}/", pattern.trim_matches('/'))),
    }
}
