//! The task file, script or file of queries that a command runs.

use sakshi_ci::Files;
use sakshi_shell::{Command, is_shell, quoted};
use sakshi_text::files::is_test;
use sakshi_text::path::{self, extension};
use sakshi_text::{among, head};

use super::code::{self, Language};
use super::reachable;

const RUNNERS: &str =
    "npm pnpm yarn bun run-s run-p npm-run-all make gmake just task mise composer source .";
const QUERY_RUNNERS: &str = "psql mysql mariadb sqlite3 duckdb sqlcmd cqlsh clickhouse-client";
/// The other statements add data, which is not to be copied into an event.
const TELLING_STATEMENTS: &str =
    "drop truncate delete update alter create begin start commit rollback";
const LONGEST_FILE: usize = 128 << 10;
const MOST_STATEMENTS: usize = 100;

pub(super) fn may_lead_to_one(command: &Command) -> bool {
    let program = command.program();
    among!(program, RUNNERS) || among!(program, QUERY_RUNNERS) || program_file(command).is_some()
}

/// The file that holds the command's program, as typed, and the place of that program's first argument.
pub fn program_file(command: &Command) -> Option<(&str, usize)> {
    let program = command.program();
    let is_sourced = matches!(program, "source" | ".");
    if matches!(program, "pwsh" | "powershell") {
        let at = command.args.iter().position(|it| extension(it) == "ps1")?;
        return Some((&command.args[at], at + 1));
    }
    if !is_shell(program) && !is_sourced && !code::is_interpreter(program) {
        let is_installed = command.path.contains("bin/") && extension(program).is_empty();
        let is_own = !is_installed || command.path.trim_start_matches("./").starts_with("bin/");
        // `cmd` finds a batch file in the working folder.
        let is_placed = command.path.contains(['/', '\\']) || extension(program) == "bat";
        return (is_placed && is_own).then_some((&command.path, 0));
    }
    let at = command.args.iter().position(|it| !it.starts_with('-') && it != "run")?;
    let is_only_checked = command.args[..at].iter().any(|it| among(it, "-n -c --check -l --test"));
    let file = command.args[at].as_str();
    (!is_only_checked && (!is_sourced || extension(file) == "sh")).then_some((file, at + 1))
}

/// Pieces of shell text, each with its folder.
pub(super) fn behind(
    command: &Command,
    previous: Option<&Command>,
    files: &dyn Files,
) -> Vec<(String, String)> {
    let tasks = sakshi_ci::started_by(command, files);
    if !tasks.is_empty() {
        return tasks;
    }
    let text = match among(command.program(), QUERY_RUNNERS) {
        true => queries(command, previous, files),
        false => program(command, files),
    };
    Vec::from_iter(text.map(|text| (text, command.folder.clone())))
}

fn read(command: &Command, file: &str, files: &dyn Files) -> Option<String> {
    let file = path::resolve(&command.folder, file);
    let is_plain =
        !file.contains(['$', '`', '*']) && sakshi_secrets::files::layout(&file).is_none();
    is_plain.then(|| files.read(&file))?.filter(|it| it.len() <= LONGEST_FILE && !it.contains('\0'))
}

fn program(command: &Command, files: &dyn Files) -> Option<String> {
    let (file, first) = program_file(command)?;
    let (text, args) = (read(command, file, files)?, &command.args[first..]);
    let reached = || reachable::of(&text, args);
    match Language::of_file(file, &text) {
        // What a test sets up, it may take down.
        Some(_) if is_test(file) => None,
        Some(language) => Some(code::as_script(&reached(), language)).filter(|it| !it.is_empty()),
        None if first > 0 || is_shell_script(file, &text) => {
            Some(with_arguments(&reached(), file, args))
        }
        None => None,
    }
    .filter(|_| {
        Language::of_file(file, &text).is_some() || !code::is_interpreter(command.program())
    })
}

pub(super) fn is_shell_script(file: &str, text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default();
    among(extension(file), "sh bash zsh ps1 bat cmd")
        || (first.starts_with("#!") && first.split(['/', ' ']).any(is_shell))
}

/// The script with its first arguments and its own folder filled in.
fn with_arguments(script: &str, file: &str, args: &[String]) -> String {
    let folder = file.rsplit_once('/').map_or(".", |(folder, _)| folder);
    let mut script = script.to_owned();
    for own in ["\"$0\"", "$0", "\"${BASH_SOURCE[0]}\""] {
        script = script.replace(&format!("$(dirname {own})"), head(folder, 200));
    }
    // In a function, `$1` is its own argument.
    let has_functions = script.contains("() {") || script.contains("function ");
    let plain = args
        .iter()
        .take(4)
        .enumerate()
        .filter(|(_, it)| it.len() < 200 && !it.contains([' ', '\n', '\'', '"', ';']));
    for (at, arg) in plain.filter(|_| !has_functions) {
        for form in [format!("${}", at + 1), format!("${{{}}}", at + 1)] {
            script = script.replacen(&form, arg, 16);
        }
    }
    script
}

/// The same command, given the file's statements as an argument.
fn queries(client: &Command, previous: Option<&Command>, files: &dyn Files) -> Option<String> {
    let fed = previous.filter(|it| client.piped && it.program() == "cat").into_iter();
    let words = client.args.iter().chain(&client.input).chain(fed.flat_map(|it| &it.args));
    let mut names = words.filter_map(|it| it.rsplit(['=', ' ']).next());
    let name = names.find(|it| among(extension(it), "sql cql"))?;
    let text = read(client, name, files)?;
    let lines = Vec::from_iter(text.lines().filter(|it| !it.trim_start().starts_with(['-', '\\'])));
    let text = lines.join("\n");
    let is_telling = |statement: &&str| {
        let verb = statement.split_whitespace().next().unwrap_or_default();
        among(&verb.to_ascii_lowercase(), TELLING_STATEMENTS)
    };
    let is_creation = |it: &str| head(it, 6).eq_ignore_ascii_case("create");
    let statements = text.split(';').map(str::trim).filter(is_telling).take(MOST_STATEMENTS);
    let statements =
        statements.map(|it| if is_creation(it) { sakshi_text::until(it, b'(') } else { it });
    let query = Vec::from_iter(statements).join(";\n");
    let kept = client.args.iter().filter(|it| !it.ends_with(name) && !among(it, "-f --file -i"));
    let words = [&client.path].into_iter().chain(kept).chain([&query]);
    Some(Vec::from_iter(words.map(|it| quoted(it))).join(" "))
}
