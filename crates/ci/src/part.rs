//! One run of one tool, in a form that is the same however it was started.

use sakshi_checks::{Check, CheckKind, Purpose, recognise};
use sakshi_shell::Command;
use sakshi_text::{Digest, among, head, path, until};
use serde::{Deserialize, Serialize};

use crate::step::ships;
use crate::tools::{
    CHECK_FLAGS, CHORE_VERBS, CHORES, FOLDER_FLAGS, LATER_GOALS, LINTERS, SUITE_FLAGS, TESTERS,
    TYPE_CHECKERS, UNFIT_FLAGS, UNFIT_LETTERS, WHOLE_SUITES, WIDENING,
};

const LONGEST_WORD: usize = 100;
const MOST_WORDS: usize = 12;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Part {
    pub(crate) tool: String,
    /// `None` for a program that is a check only if the name of its task says so.
    pub(crate) kind: Option<CheckKind>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) folder: String,
    /// From the project's top. Empty for the whole folder.
    #[serde(skip_serializing_if = "is_default")]
    paths: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    filters: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    configuration: String,
    #[serde(skip_serializing_if = "is_default")]
    widening: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) checks_types: bool,
    /// It is a task or a script whose content is not known.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_opaque: bool,
    /// It fixes, watches or ships, so nobody is asked to run it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_unfit: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Part {
    /// `None` for a chore.
    pub(crate) fn of(command: &Command) -> Option<Self> {
        let command = &started_by(command);
        let (program, verb) = (until(command.program(), b'@'), command.operand(0));
        let is_own_test = program == "test" && command.path != program;
        if command.path.is_empty() || among(program, CHORES) && !is_own_test {
            return None;
        }
        let with_verb = format!("{program} {verb}");
        let listed = |list: &[&'static str]| {
            list.iter().copied().find(|it| *it == program || *it == with_verb)
        };
        let extra = listed(LINTERS).map(|tool| (tool, CheckKind::Lint));
        let extra = extra.or(listed(TESTERS).map(|tool| (tool, CheckKind::Test)));
        let only_checks = command.has(CHECK_FLAGS).then_some(CheckKind::Lint);
        let mut part = match (recognise(&command.path, &command.args), extra) {
            (Purpose::Listing, _) => return None,
            (Purpose::Check(check), _) => Self::of_check(command, Some(check.kind), check),
            _ if among(verb, CHORE_VERBS) => return None,
            (_, Some((tool, kind))) => Self::plain(command, tool.trim_end(), Some(kind)),
            (Purpose::Named(check), _) => {
                Self { is_opaque: false, ..Self::of_check(command, Some(check.kind), check) }
            }
            (Purpose::Unclear(check), _) => Self::of_check(command, only_checks, check),
            (Purpose::Other, _) => Self::plain(command, with_verb.trim_end(), only_checks),
        };
        part.read_flags(command);
        Some(part)
    }

    fn plain(command: &Command, tool: &str, kind: Option<CheckKind>) -> Self {
        let mut part = Self { tool: short(tool), kind, folder: home(command), ..Self::default() };
        let operands = command.operands().skip(usize::from(tool.contains(' ')));
        part.narrow(operands.map(str::to_owned));
        part
    }

    fn of_check(command: &Command, kind: Option<CheckKind>, check: Check) -> Self {
        let mut folder = home(command);
        let entered = path::resolve(&folder, check.folder.as_deref().unwrap_or_default());
        let mut tool = check.suite.trim_end().to_owned();
        let is_script = |word: &String| word.contains('/') && path::file_name(word) == tool;
        // A script in `scripts/` checks the folder that it is started in.
        if check.is_own() && check.folder.is_some() && command.words().any(is_script) {
            tool = path::resolve(&entered, &tool);
        } else {
            folder = entered.trim_end_matches("pom.xml").trim_end_matches('/').to_owned();
        }
        let is_opaque = check.is_own();
        let mut part = Self { tool: short(&tool), kind, folder, is_opaque, ..Self::default() };
        let mut selection = check.selection;
        if part.family() == "go" {
            // Only `...` takes the packages below a folder.
            if !command.args.iter().any(|arg| arg.ends_with("...")) && selection.is_empty() {
                selection.push("*".to_owned());
            }
            for word in selection.iter_mut().filter(|word| !word.starts_with(['-', '*'])) {
                *word = word.strip_suffix("/...").map_or(format!("{word}/*"), str::to_owned);
            }
        }
        part.narrow(selection);
        part
    }

    fn family(&self) -> &str {
        until(&self.tool, b' ')
    }

    /// The second column of the row that lists this tool.
    fn row(&self, table: &[(&str, &'static str)]) -> &'static str {
        table.iter().find(|(tools, _)| among(self.family(), tools)).map_or("", |row| row.1)
    }

    /// Takes the flags of its own command, or those that a task passes on to it.
    pub(crate) fn read_flags(&mut self, command: &Command) {
        let suite_flags = self.row(SUITE_FLAGS);
        self.filters.retain(|filter| !among(until(filter, b' '), suite_flags));
        if let Some(file) = value(&command.args, suite_flags) {
            let file = path::resolve("", file.trim_end_matches("tsconfig.json"));
            self.configuration = short(&file);
        }
        if command.has(self.row(WIDENING)) {
            let tags = value(&command.args, "-tags --tags");
            self.widening = Some(short(tags.unwrap_or_default()));
        }
        let members = value(&command.prefix, "--filter -F --workspace --package");
        let is_of_members = command.prefix.iter().any(|word| among(word, "pnpm npm"));
        self.narrow(members.filter(|_| is_of_members).map(|name| format!("--filter {name}")));
        self.checks_types |= among(self.family(), TYPE_CHECKERS)
            || self.tool == "deno check"
            || (self.kind == Some(CheckKind::Lint) && names_types(&self.tool));
        let is_on = |arg: &&String| !arg.ends_with("=false");
        let mut flags = command.args.iter().filter(is_on).map(|arg| until(arg, b'='));
        self.is_unfit |= flags
            .any(|it| among(it, UNFIT_FLAGS) || among(it, self.row(UNFIT_LETTERS)))
            || self.tool.ends_with("bench")
            || (self.is_opaque && command.operands().any(ships));
    }

    /// Adds files and filters, as [`Check::selection`] spells them.
    pub(crate) fn narrow(&mut self, selection: impl IntoIterator<Item = String>) {
        for word in selection {
            let file = path::resolve(&self.folder, &word);
            if word.starts_with('-') {
                self.filters.push(short(&word));
            } else if file != self.folder {
                self.paths.push(short(&file));
            }
        }
        for list in [&mut self.paths, &mut self.filters] {
            if list.len() > MOST_WORDS {
                *list = vec![format!("{:?}", list.iter().fold(Digest::of(""), Digest::and))];
            }
        }
    }

    /// Takes what was typed after a task's name. Files there narrow the task's own.
    pub(crate) fn narrow_further(&mut self, selection: &[String]) {
        let mark = if self.paths.is_empty() { "" } else { "-- " };
        self.narrow(selection.iter().map(|word| format!("{mark}{word}")));
    }

    /// Whether these runs together have done all that it does.
    pub(crate) fn is_covered_by(&self, runs: &[Self]) -> bool {
        let later = LATER_GOALS.iter().find(|row| row.0 == self.tool).map_or(&[][..], |row| row.1);
        let is_alike = |run: &&Self| {
            (run.tool == self.tool || later.contains(&run.tool.as_str()))
                && run.configuration == self.configuration
                && (self.widening.is_none() || run.widening == self.widening)
                && run.filters.iter().all(|filter| self.filters.contains(filter))
        };
        self.places().iter().all(|place| {
            // A run in a folder above may belong to another package, and so reaches nothing here.
            let reaches = |run: &Self| {
                let is_above = |own: &String| run.folder == self.folder && holds(own, place);
                run.places().iter().any(|own| own == place || is_above(own))
                    || (run.folder == self.folder && self.paths.is_empty() && run.is_whole_suite())
            };
            runs.iter().filter(is_alike).any(reaches)
        })
    }

    fn places(&self) -> &[String] {
        if self.paths.is_empty() { std::slice::from_ref(&self.folder) } else { &self.paths }
    }

    fn is_whole_suite(&self) -> bool {
        let is_usual =
            |file: &String| among(path::within(file, &self.folder), self.row(WHOLE_SUITES));
        self.paths.iter().any(is_usual)
    }
}

/// Whether the file lies in the folder, of which the empty one is the top.
pub(crate) fn holds(folder: &str, file: &str) -> bool {
    folder.is_empty() || path::below(file, folder).is_some()
}

/// Whether a task's name says that it checks types.
pub(crate) fn names_types(name: &str) -> bool {
    sakshi_text::words(name).any(|word| among(word, "type types typing typecheck typechecks"))
}

/// The value of a flag, whether a space or `=` comes before it.
pub(crate) fn value<'a>(words: &'a [String], flags: &str) -> Option<&'a str> {
    let at = words.iter().position(|word| among(until(word, b'='), flags))?;
    words[at].split_once('=').map(|(_, value)| value).or(words.get(at + 1).map(String::as_str))
}

/// The folder that it works in, once its wrappers have moved it.
pub(crate) fn home(command: &Command) -> String {
    let manifest = value(&command.args, "--manifest-path");
    let manifest = manifest.map(|file| file.trim_end_matches("Cargo.toml"));
    let entered = value(&command.prefix, FOLDER_FLAGS).or(manifest).unwrap_or_default();
    path::resolve(&command.folder, entered)
}

/// The tool that `go run` fetches, or that `go tool`, `yarn` or `php` starts.
fn started_by(command: &Command) -> Command {
    let (program, args) = match (command.program(), &command.args[..]) {
        ("go", [verb, tool, args @ ..])
            if verb == "tool" || verb == "run" && tool.contains('@') =>
        {
            (path::file_name(until(tool, b'@')), args)
        }
        ("pnpm" | "yarn", [tool, args @ ..])
            if [LINTERS, TESTERS].concat().contains(&tool.as_str()) =>
        {
            (tool.as_str(), args)
        }
        ("php", [tool, args @ ..]) if tool.contains("bin/") => (tool.as_str(), args),
        _ => return command.clone(),
    };
    let mut inner = Command::new(program.to_owned(), args.to_vec());
    inner.folder.clone_from(&command.folder);
    inner
}

/// A long word keeps its start, and still differs from other words.
fn short(word: &str) -> String {
    match head(word, LONGEST_WORD) {
        start if start.len() < word.len() => format!("{start}{:?}", Digest::of(word)),
        _ => word.to_owned(),
    }
}
