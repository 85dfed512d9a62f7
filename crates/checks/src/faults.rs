//! Signs that a program broke down, whatever the program is.

use crate::output::lines_with;
use crate::pattern;
use crate::sieve::Sieve;

/// A line that programs print only when they fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault<'a> {
    /// This program, or this module of `python -m`, is not installed.
    NotFound(&'a str),
    /// This script, task or folder does not exist.
    NoTarget(&'a str),
    /// Python ended with an exception. The file is that of the outermost frame, if it is shown.
    Traceback(Option<&'a str>),
    /// Another runtime ended with an exception, a panic or a signal.
    Crash,
    /// A compiler, a build tool or a package manager gave up.
    GaveUp,
}

const MOST_NAMES: usize = 32;

const NOT_FOUND: [&str; 14] = [
    "{name}: executable file not found in *",
    "No version of {name} is installed in: *",
    "*The term '{name}' is not recognized as *",
    "'{name}' is not recognized as an internal or external command*",
    "*ERR_PNPM_* Command {name} not found",
    "*: command not found: {name}",
    "{name}: command not found",
    "{name}: {n}: not found",
    "*sh: {n}: {name}: not found",
    "*python*: No module named {name}",
    "make*: {name}: No such file or directory",
    "*: failed to run command {name}: No such file or directory",
    "error: no such command: {name}",
    "error: Failed to spawn: {name}",
];

const NO_TARGET: [&str; 6] = [
    "*python*: can't open file {name}: *",
    "*sh: {name}: No such file or directory",
    "*sh: {n}: cannot open {name}: *",
    "npm * Missing script: {name}",
    r"make*: \*\*\* No rule to make target {name}'. Stop.",
    r"make*: \*\*\* No targets specified and no {name} found. Stop.",
];

/// The wrong folder, a task that does not exist, or words that the program does not take.
const MISUSES: [&str; 33] = [
    "*does not contain main module*",
    "go: go.mod file not found *",
    "go: cannot find main module*",
    "no Go files in *",
    "stat *: directory not found",
    "error: could not find `Cargo.toml` *",
    "error: package ID specification * did not match any packages",
    "error: no * target named *",
    "*Could not read package.json*",
    "*ERR_PNPM_NO_*",
    "*ERR_PNPM_UNSUPPORTED_ENGINE*",
    "error: no library targets found *",
    "error: No target files found.",
    "No files found to lint*",
    "* No files were processed in the specified paths.",
    "error: Script not found *",
    "error Command * not found.",
    "*there is no POM in this directory*",
    "*MSB1003: *",
    "*No pubspec.yaml file found*",
    "*Could not find a Mix.Project*",
    "error: No justfile found",
    "error: Justfile does not contain recipe*",
    "task: Task * does not exist",
    "mise ERROR no task *",
    "mise ERROR * are not trusted.",
    "error: unrecognized subcommand *",
    "error: unexpected argument *",
    "*rror: unknown flag: *",
    "*rror: unknown option *",
    "*rror: unknown command *",
    "flag provided but not defined: *",
    "invalid value * for flag *",
];
/// A longer output is of a program that got to work.
const LONGEST_REFUSAL: usize = 2000;

const CRASHES: [&str; 8] = [
    "thread 'main' *panicked at *",
    "Exception in thread \"main\" *",
    "goroutine {n} [running]:",
    "Node.js v{n}",
    "*Segmentation fault*",
    "*Aborted (core dumped)*",
    "Fatal Python error: *",
    "Execution halted",
];

const SURRENDERS: [&str; 14] = [
    "*:{n}:{n}: error: *",
    "*.java:{n}: error: *",
    "*: fatal error: *",
    "*: error: ld returned {n} exit status",
    "error: could not compile *",
    r"*make*: \*\*\* *Error {n}",
    "configure: error: *",
    "CMake Error*",
    "npm error code *",
    "npm ERR! code *",
    "ERROR: No matching distribution found for *",
    "error: subprocess-exited-with-error",
    "error: externally-managed-environment",
    "E: Unable to locate package *",
];

/// The faults that a [`readable`](crate::readable) output shows, the most telling sort first.
pub fn faults(output: &str) -> Vec<Fault<'_>> {
    let sieve = &Sieve::of(output);
    let mut faults: Vec<_> = names(&NOT_FOUND, sieve).map(Fault::NotFound).collect();
    if output.contains("JAVA_HOME is not ") {
        faults.push(Fault::NotFound("java"));
    }
    faults.extend(names(&NO_TARGET, sieve).map(Fault::NoTarget));
    faults.extend(tracebacks(output));
    faults.extend(names(&CRASHES, sieve).next().map(|_| Fault::Crash));
    let last_line = output.trim_end().rsplit('\n').next().unwrap_or_default();
    let ends_in_error =
        ["Error: ", "error: ", "fatal: "].iter().any(|it| last_line.starts_with(it));
    if ends_in_error || names(&SURRENDERS, sieve).next().is_some() {
        faults.push(Fault::GaveUp);
    }
    faults
}

/// Whether the output is a program's refusal to start.
pub(crate) fn shows_misuse(output: &str) -> bool {
    output.len() <= LONGEST_REFUSAL && names(&MISUSES, &Sieve::of(output)).next().is_some()
}

/// For each matching line, its name without the shell's `bash: line 1:` and without quotes.
pub(crate) fn names<'a>(patterns: &[&str], output: &Sieve<'a>) -> std::vec::IntoIter<&'a str> {
    let mut found = Vec::new();
    for rule in patterns {
        let Some(lines) = output.candidates(rule) else { continue };
        let matching = lines.filter_map(|(_, line)| pattern::matches(rule, line.trim()));
        found.extend(matching.take(MOST_NAMES - found.len()).map(|found| {
            let name = found.name.unwrap_or_default();
            name.rsplit(": ").next().unwrap_or(name).trim_matches(['\'', '"', '`', '‘', '’'])
        }));
    }
    found.into_iter()
}

fn tracebacks(output: &str) -> Vec<Fault<'_>> {
    let file_of = |frame| pattern::matches("File \"{name}\", line {n}*", frame)?.name;
    let headed = lines_with(output, "Traceback (most recent call last):").take(32);
    let mut found: Vec<_> = headed
        .filter(|(end, line)| {
            let before = output[..end - line.len()].trim_end().rsplit('\n').next();
            // Python reports these and carries on.
            !before.is_some_and(|before| {
                before.starts_with("Exception ignored") || before.starts_with("Exception in thread")
            })
        })
        .map(|(end, _)| output[end..].lines().nth(1).and_then(|frame| file_of(frame.trim())))
        .map(Fault::Traceback)
        .collect();
    if !output.contains("Traceback (most") {
        // A syntax error has no heading, and `tail` cuts that of a long traceback.
        let mut after_frame =
            ["  File \"", "^^^"].into_iter().filter_map(|sign| lines_with(output, sign).last());
        let raises = |(end, _): (usize, &str)| output[end..].lines().take(6).any(is_exception);
        let ends_in_exception = output.trim_end().lines().next_back().is_some_and(is_exception);
        if ends_in_exception || after_frame.any(raises) {
            found.push(Fault::Traceback(None));
        }
    }
    found
}

/// `ValueError: …` or `django.core.exceptions.ImproperlyConfigured: …`, but not `Error: …`.
fn is_exception(line: &str) -> bool {
    let name = line.split_once(": ").map_or(line, |(name, _)| name);
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte));
    let ends_in = |suffix| name.strip_suffix(suffix).is_some_and(|stem: &str| !stem.is_empty());
    is_name && (ends_in("Error") || ends_in("Exception") || name.contains(".exceptions."))
}
