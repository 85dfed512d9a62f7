//! Tells from a command whether it is a check.

use crate::check::{Check, CheckKind, Voice};
use crate::tools::{ANY_RUNNER, Arguments, PROGRAMS, TASK_RUNNERS, TOOLS, TaskRunner, Tool};
use crate::words::{among, file_name, has_flag};

/// What a command is for, as far as checks go.
#[derive(Debug, Clone)]
pub enum Purpose {
    /// It is a check.
    Check(Check),
    /// It is a script or a task that is a check if its output [shows a test run](crate::shows_test_run).
    Unclear(Check),
    /// It asks a runner for a list or for help, and runs nothing.
    Listing,
    /// It is something else.
    Other,
}

/// Recognises a program and its arguments, once wrappers such as `uv run` have been removed.
pub fn recognise(path: &str, args: &[String]) -> Purpose {
    let name = file_name(path);
    let program = [".exe", ".cmd", ".bat"].iter().find_map(|end| name.strip_suffix(end));
    let program = program.unwrap_or(name);
    let known = PROGRAMS.may_hold(program).then(|| of_known(program, args)).flatten();
    let mut purpose = known.unwrap_or_else(|| of_script(path, program, args));
    if let Purpose::Check(check) | Purpose::Unclear(check) = &mut purpose {
        if has_flag(args, "--help --version") {
            return Purpose::Listing;
        }
        // A script is the same suite from whichever folder it is started.
        if check.program == path || program.ends_with(".py") {
            let folder = path.rsplit_once('/').map(|(folder, _)| folder.to_owned());
            check.folder = check.folder.take().or(folder);
        }
    }
    purpose
}

fn of_known(program: &str, args: &[String]) -> Option<Purpose> {
    let mut tools = TOOLS.iter().filter(|tool| among(program, tool.programs));
    tools.find_map(|tool| of_tool(tool, program, args)).or_else(|| {
        let runner = TASK_RUNNERS.iter().find(|runner| among(program, runner.programs))?;
        Some(of_task(runner, program, args))
    })
}

fn check(
    program: &str,
    suite: String,
    kind: CheckKind,
    voice: Voice,
    args: Arguments<'_>,
) -> Check {
    let folder = args.folder.map(str::to_owned);
    Check { kind, suite, folder, selection: args.selection(), program: program.to_owned(), voice }
}

fn of_tool(tool: &Tool, program: &str, args: &[String]) -> Option<Purpose> {
    let mut sorted = tool.flags.split(args);
    // Rustup's choice of toolchain.
    sorted.operands.retain(|operand| !operand.starts_with('+'));
    if !tool.subcommands.is_empty() {
        sorted.operands.first().filter(|first| among(first, tool.subcommands))?;
        sorted.operands.remove(0);
    }
    if !tool.needs.is_empty() && !has_flag(args, tool.needs) {
        return None;
    }
    let asks_version = matches!(args, [only] if among(only, "-V -version"))
        || (tool.kind != CheckKind::Test && args == ["-v"]);
    if asks_version || has_flag(args, tool.flags.idle) {
        return Some(Purpose::Listing);
    }
    if sorted.operands.first().is_some_and(|verb| among(verb, "run discover watch")) {
        sorted.operands.remove(0);
    }
    let suite = if tool.suite.is_empty() { program } else { tool.suite };
    let voice = if tool.formats.is_empty() { Voice::Launcher } else { Voice::Known(tool.formats) };
    Some(Purpose::Check(check(program, suite.to_owned(), tool.kind, voice, sorted)))
}

fn of_task(runner: &TaskRunner, program: &str, args: &[String]) -> Purpose {
    let mut sorted = runner.flags.split(args);
    let mut words = std::mem::take(&mut sorted.operands);
    words.retain(|word| word.parse::<u32>().is_err() && !word.starts_with('$'));
    let is_explicit = words.first().is_some_and(|verb| among(verb, "run run-script"));
    words.drain(..usize::from(is_explicit));
    let mut tasks = Vec::new();
    for word in words {
        if word.contains('=') {
            // `make test TESTS=a` narrows the run, and `make test V=1` does not.
            let variable = word.split('=').next().unwrap_or(word).to_ascii_lowercase();
            let narrows = ["test", "filter", "args", "pkg"].iter().any(|it| variable.contains(it));
            sorted.operands.extend(narrows.then_some(word));
        } else if runner.takes_many || tasks.is_empty() {
            tasks.push(if word == "t" { "test" } else { word });
        } else {
            sorted.operands.push(word);
        }
    }
    // `yarn jest` runs the program of that name.
    if let [task] = tasks[..]
        && !runner.takes_many
        && !is_explicit
        && TOOLS.iter().any(|tool| among(task, tool.programs))
    {
        let after = args.iter().position(|arg| arg == task).map_or(args.len(), |at| at + 1);
        return recognise(task, &args[after..]);
    }
    let most = if skips_tests(args) { CheckKind::Build } else { CheckKind::Test };
    let kind_of = |task: &&str| {
        let builds = || among(task, runner.builds).then_some(CheckKind::Build);
        by_task_name(task).or_else(builds).map(|kind| kind.min(most))
    };
    let builds_by_default = tasks.is_empty() && runner.suite == "make";
    let kind = tasks.iter().filter_map(kind_of).max();
    let kind = kind.or(builds_by_default.then_some(CheckKind::Build));
    if has_flag(args, runner.flags.idle) || matches!(args, [only] if among(only, "-v -version")) {
        return Purpose::Listing;
    }
    // `mvn clean test` is the same suite as `mvn test`.
    tasks.retain(|task| kind.is_none() || kind_of(task) == kind);
    if most != CheckKind::Test {
        tasks.push("without tests");
    }
    let suite = [&[runner.suite], &tasks[..]].concat().join(" ");
    let check = check(program, suite, kind.unwrap_or(CheckKind::Test), Voice::Launcher, sorted);
    match kind {
        Some(_) => Purpose::Check(check),
        None if is_explicit || runner.suite != "npm" => Purpose::Unclear(check),
        None => Purpose::Other,
    }
}

/// Maven's and Gradle's ways to compile the tests without running them.
fn skips_tests(args: &[String]) -> bool {
    args.iter().any(|arg| among(arg.trim_end_matches("=true"), "-DskipTests -Dmaven.test.skip"))
        || args.windows(2).any(|pair| among(&pair[0], "-x --exclude-task") && pair[1] == "test")
}

fn by_task_name(task: &str) -> Option<CheckKind> {
    let lowered = task.to_ascii_lowercase();
    let says = |list| lowered.split([':', '-', '_']).any(|word| among(word, list));
    if says("clean install deps setup watch fix") {
        None
    } else if says("lint clippy vet typecheck types type mypy tsc fmt format checkstyle") {
        (!says("fmt format") || says("check")).then_some(CheckKind::Lint)
    } else if says("build compile package") || lowered.starts_with("compile") {
        Some(CheckKind::Build)
    } else if says("test tests check verify spec e2e pytest") || task.ends_with("Test") {
        Some(CheckKind::Test)
    } else {
        says("all").then_some(CheckKind::Build)
    }
}

fn is_interpreter(program: &str) -> bool {
    let unversioned = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    matches!(
        unversioned,
        "sh" | "bash"
            | "zsh"
            | "dash"
            | "ksh"
            | "python"
            | "pypy"
            | "node"
            | "tsx"
            | "ruby"
            | "perl"
            | "php"
            | "Rscript"
    )
}

fn of_script(path: &str, program: &str, args: &[String]) -> Purpose {
    if is_interpreter(program) {
        let mut rest = args;
        while let [flag, after @ ..] = rest
            && flag.starts_with('-')
        {
            if among(flag, "- -c -e -n --eval") && !(flag == "-e" && program.ends_with("sh")) {
                return Purpose::Other;
            }
            rest = after.get(usize::from(among(flag, "-W -X -I -r -o"))..).unwrap_or_default();
        }
        return match rest {
            [script, args @ ..] if !is_interpreter(file_name(script)) => {
                let relative = if script.contains('/') { "" } else { "./" };
                recognise(&format!("{relative}{script}"), args)
            }
            _ => Purpose::Other,
        };
    }
    let stem = program.rsplit_once(['.']).map_or(program, |(stem, _)| stem);
    let is_named_test = stem
        .split(['-', '_', '.'])
        .any(|word| matches!(word, "test" | "tests" | "runtests" | "doctest"));
    if !is_named_test && !path.contains('/') {
        return Purpose::Other;
    }
    if has_flag(args, ANY_RUNNER.idle) {
        return if is_named_test { Purpose::Listing } else { Purpose::Other };
    }
    let is_entry_point = path.ends_with("bin/test") || path.ends_with("bin/doctest");
    let voice = if is_entry_point { Voice::Launcher } else { Voice::Script };
    let check = check(path, program.to_owned(), CheckKind::Test, voice, ANY_RUNNER.split(args));
    if is_named_test { Purpose::Check(check) } else { Purpose::Unclear(check) }
}
