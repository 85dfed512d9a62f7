//! The commands and flags that exist, as the binary's help and the workspace's folders give them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::process::Command;

use crate::line::Line;
use crate::page::Page;
use crate::project::repository;

pub(crate) struct Tree {
    helps: RefCell<BTreeMap<Vec<String>, Option<String>>>,
}

/// The command that some arguments name.
struct Found<'a> {
    help: String,
    rest: &'a [String],
}

impl Found<'_> {
    fn usage(&self) -> impl Iterator<Item = &str> {
        let (_, usage) = self.help.split_once("Usage:").unwrap();
        usage.split("\n\n").next().unwrap().split_whitespace()
    }

    /// Its name in full, whatever alias it was called by.
    fn name(&self) -> String {
        let names = self.usage().take_while(|word| word.starts_with(char::is_lowercase));
        names.collect::<Vec<_>>().join(" ")
    }

    fn has_subcommands(&self) -> bool {
        self.usage().any(|word| word == "<COMMAND>" || word == "[COMMAND]")
    }

    fn is_only_a_group(&self) -> bool {
        self.usage().any(|word| word == "<COMMAND>")
            && self.usage().filter(|word| *word == "sakshi").count() == 1
    }

    fn has_flag(&self, flag: &str) -> bool {
        let declared = self.help.lines().map(str::trim).filter(|line| line.starts_with('-'));
        let declared = declared.map(|line| line.split("  ").next().unwrap());
        let aliases = self.help.split("[alias").skip(1).map(|it| it.split(']').next().unwrap());
        declared.chain(aliases).flat_map(|it| it.split(' ')).any(|it| flag_in(it) == Some(flag))
    }
}

/// Such as `--for` in `[--for=3h]`.
fn flag_in(word: &str) -> Option<&str> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let flag = word.trim_start_matches('[').split(|c| !is_part(c)).next()?;
    (flag.starts_with('-') && flag.trim_start_matches('-').starts_with(char::is_alphabetic))
        .then_some(flag)
}

impl Tree {
    pub(crate) fn new() -> Self {
        Self { helps: RefCell::default() }
    }

    fn help(&self, path: &[String]) -> Option<String> {
        let ask = || {
            let mut command = Command::new(env!("CARGO_BIN_EXE_sakshi"));
            let output = command.env_clear().arg("help").args(path).output().unwrap();
            output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
        };
        self.helps.borrow_mut().entry(path.to_vec()).or_insert_with(ask).clone()
    }

    fn find<'a>(&self, arguments: &'a [String]) -> Result<Found<'a>, String> {
        let mut found = Found { help: self.help(&[]).unwrap(), rest: arguments };
        for (depth, word) in arguments.iter().enumerate() {
            if !found.has_subcommands() || !word.starts_with(char::is_lowercase) || word == "help" {
                break;
            }
            let absent = || format!("`{}` has no command `{word}`", found.name());
            let help = self.help(&arguments[..=depth]).ok_or_else(absent)?;
            found = Found { help, rest: &arguments[depth + 1..] };
        }
        Ok(found)
    }

    /// The names of the commands in a line that do something by themselves.
    pub(crate) fn commands(&self, line: &Line) -> Vec<String> {
        let found = line.calls_of("sakshi").flat_map(|arguments| self.find(arguments));
        found.filter(|it| !it.is_only_a_group()).map(|it| it.name()).collect()
    }

    /// Whether a line is a command's name and nothing more.
    pub(crate) fn is_name(&self, line: &Line) -> bool {
        let is_bare = |arguments| self.find(arguments).is_ok_and(|it| it.rest.is_empty());
        line.text.starts_with("sakshi ") && line.calls_of("sakshi").all(is_bare)
    }

    /// The commands, flags and cargo targets of a page that do not exist.
    pub(crate) fn unknown(&self, page: &Page) -> Vec<String> {
        let steps = page.examples().flat_map(|it| it.steps.iter().map(|at| (&it.place, &at.line)));
        let (mut complaints, mut named) = (Vec::new(), Vec::new());
        for (place, line) in steps.chain(page.mentions.iter().map(|(place, line)| (place, line))) {
            let mut causes: Vec<_> = line.calls_of("cargo").filter_map(absent_target).collect();
            for arguments in line.calls_of("sakshi") {
                match self.find(arguments) {
                    Ok(found) => {
                        let flags = found.rest.iter().filter_map(|word| flag_in(word));
                        let absent = flags.filter(|flag| !found.has_flag(flag));
                        causes.extend(absent.map(|it| format!("`{}` has no {it}", found.name())));
                        named.push(found);
                    }
                    Err(cause) => causes.push(cause),
                }
            }
            complaints.extend(causes.iter().map(|cause| format!("{place}: {cause}")));
        }
        for piece in &page.flags {
            let flag = flag_in(&piece.text).unwrap_or_default();
            if !named.iter().any(|command| command.has_flag(flag)) {
                complaints.push(format!("{}: no command of this page has {flag}", piece.place));
            }
        }
        complaints
    }
}

/// A package, test, benchmark or example that cargo would not find.
fn absent_target(arguments: &[String]) -> Option<String> {
    let value = |flag: &str| arguments.iter().skip_while(|word| *word != flag).nth(1);
    let mut folders: Vec<_> =
        repository("crates").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    if let Some(package) = value("-p") {
        folders.retain(|it| it.ends_with(package.strip_prefix("sakshi-").unwrap_or("cli")));
        if folders.is_empty() {
            return Some(format!("there is no package {package}"));
        }
    }
    let kinds = [("--test", "tests"), ("--bench", "benches"), ("--example", "examples")];
    kinds.into_iter().find_map(|(flag, kind)| {
        let name = value(flag).filter(|name| name.starts_with(char::is_lowercase))?;
        let mut paths = folders.iter().map(|folder| folder.join(kind).join(name));
        let exists = paths.any(|path| path.is_dir() || path.with_extension("rs").is_file());
        (!exists).then(|| format!("there is no {flag} {name}"))
    })
}
