//! Tells from a command whether it is a check.

mod runners;
mod scripts;

use sakshi_text::among;

use crate::check::{Breadth, Check, OutputKind};
use crate::formats::{Format, builds};
use crate::shown::CheckKind;
use crate::tasks;
use crate::tools::{Arguments, PROGRAMS, TASK_RUNNERS, TOOLS, Tool};
use crate::words::{file_name, has_flag};
use runners::of_task;
use scripts::of_script;

/// Further ones are not read, which also bounds how deep one program is followed into another.
const MOST_ARGUMENTS: usize = 256;

/// What a command is for, as far as checks go.
#[derive(Debug, Clone)]
pub enum Purpose {
    Check(Check),
    /// It is a program of which nothing is known but that its words name a check, as in `x lint`.
    /// The caller may know better what it is.
    Named(Check),
    /// It is a program, a script or a task that is a check if its output [shows it](Check::is_shown_by).
    Unclear(Check),
    /// It asks a runner for a list or for help, and runs nothing.
    Listing,
    Other,
}

/// Recognises a program and its arguments, once wrappers such as `uv run` have been removed.
pub fn recognise(path: &str, args: &[String]) -> Purpose {
    let args = &args[..args.len().min(MOST_ARGUMENTS)];
    // `npx jest@29`
    let name = file_name(path).split('@').next().unwrap_or(path);
    let program = [".exe", ".cmd", ".bat"].iter().find_map(|end| name.strip_suffix(end));
    let program = program.unwrap_or(name);
    let known = PROGRAMS.may_hold(program).then(|| of_known(program, args)).flatten();
    let mut purpose = known.unwrap_or_else(|| of_script(path, program, args));
    if let Purpose::Unclear(check) = &mut purpose {
        check.breadth = Breadth::Open;
    }
    if let Purpose::Check(check) | Purpose::Named(check) | Purpose::Unclear(check) = &mut purpose {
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
        of_task(runner, program, args)
    })
}

fn check(
    program: &str,
    suite: String,
    kind: CheckKind,
    output_kind: OutputKind,
    args: Arguments<'_>,
) -> Check {
    let folder = args.folder.map(str::to_owned);
    let (selection, program) = (args.selection(), program.to_owned());
    Check { kind, suite, folder, selection, program, output_kind, breadth: Breadth::One }
}

fn of_tool(tool: &Tool, program: &str, args: &[String]) -> Option<Purpose> {
    let mut sorted = tool.flags.split(args);
    // Rustup's choice of toolchain.
    sorted.operands.retain(|operand| !operand.starts_with('+'));
    let mut subcommand = "";
    if !tool.subcommands.is_empty() {
        sorted.operands.first().filter(|first| among(first, tool.subcommands))?;
        subcommand = sorted.operands.remove(0);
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
    if tool.suite == "go test" && only_benchmarks(args) {
        static BENCHMARKS: &[&Format] = &[&builds::BENCHMARKS, &builds::GO];
        let (suite, output_kind) = ("go test -bench".to_owned(), OutputKind::Known(BENCHMARKS));
        return Some(Purpose::Check(check(program, suite, CheckKind::Build, output_kind, sorted)));
    }
    let suite = match tool.suite {
        "" if tool.kind != CheckKind::Test && tool.formats.is_empty() => {
            [program, subcommand].join(" ")
        }
        "" => program.to_owned(),
        suite => suite.to_owned(),
    };
    // `tox -e lint`
    let kinds = sorted.tasks.iter().map(|task| tasks::kind_of(task).unwrap_or(tool.kind));
    let kind = kinds.max().unwrap_or(tool.kind);
    let output_kind = if tool.formats.is_empty() {
        OutputKind::Launcher
    } else {
        OutputKind::Known(tool.formats)
    };
    Some(Purpose::Check(check(program, suite, kind, output_kind, sorted)))
}

/// `-bench` beside a `-run` that is meant to match no test.
fn only_benchmarks(args: &[String]) -> bool {
    let mut words = args.iter().flat_map(|arg| arg.splitn(2, '='));
    let tests = words.find(|word| *word == "-run").and_then(|_| words.next());
    has_flag(args, "-bench") && tests.is_some_and(|tests| !tests.contains("Test") && tests != ".")
}
