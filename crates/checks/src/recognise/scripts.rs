//! Tells a check from the name of a script, or of a program that no row lists.

use sakshi_text::among;

use super::{Purpose, check, recognise};
use crate::check::{Breadth, Check, OutputKind};
use crate::shown::CheckKind;
use crate::tasks::{self, Task};
use crate::tools::ANY_RUNNER;
use crate::words::{file_name, has_flag};

const INTERPRETERS: &str = "sh bash zsh dash ksh python pypy node tsx ts-node lua luajit julia \
    tclsh elixir pwsh ruby perl php Rscript";
/// Words in the name of a script that tests.
const TEST_SCRIPTS: &str = "test tests runtests doctest smoke smoketest golden verify e2e";
/// What any program may call its check.
const SUBCOMMANDS: &str =
    "test tests runtest spec lint typecheck check analyze analyse vet build compile";
/// With these a program shows what is stored, which may quote a check, or looks after itself.
const NO_CHECKS: &str = "show view get list log logs cat explain search status pr issue api help \
    version install init config cache linters rules";

fn is_interpreter(program: &str) -> bool {
    among!(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'), INTERPRETERS)
}

pub(super) fn of_file(script: &str, args: &[String]) -> Purpose {
    let relative = if script.contains('/') { "" } else { "./" };
    recognise(&format!("{relative}{script}"), args)
}

pub(super) fn of_script(path: &str, program: &str, args: &[String]) -> Purpose {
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
            [script, args @ ..] if !is_interpreter(file_name(script)) => of_file(script, args),
            _ => Purpose::Other,
        };
    }
    let stem = program.rsplit_once(['.']).map_or(program, |(stem, _)| stem);
    let is_elsewhere = path.starts_with(['/', '$']) || path.contains(':');
    // `/tmp/app-test serve` is a trial build of the program itself.
    let has_subcommand =
        args.first().is_some_and(|arg| arg.bytes().all(|byte| byte.is_ascii_lowercase()));
    let is_trial = is_elsewhere && stem == program && has_subcommand && !path.ends_with("bin/test");
    let is_named_test =
        !is_trial && stem.split(['-', '_', '.']).any(|word| among(word, TEST_SCRIPTS));
    let is_installed =
        !path.contains(['/', '\\']) || path.contains("/.bin/") || path.contains("vendor/bin/");
    if !is_named_test && is_installed {
        return of_unknown(program, args);
    }
    // `scripts/lint.sh` is a task, whereas `check.py` may be any experiment.
    if let Some(task) = Task::named(stem).filter(|_| among(stem, "lint typecheck check ci build"))
        && !is_elsewhere
        && (stem == program || program.ends_with(".sh") || program.ends_with(".ps1"))
    {
        return Purpose::Check(of_named(
            task,
            path,
            program.to_owned(),
            OutputKind::Launcher,
            args,
        ));
    }
    if has_flag(args, ANY_RUNNER.idle) {
        return if is_named_test { Purpose::Listing } else { Purpose::Other };
    }
    let is_entry_point = path.ends_with("bin/test") || path.ends_with("bin/doctest");
    let output_kind = if is_entry_point { OutputKind::Launcher } else { OutputKind::Script };
    let check =
        check(path, program.to_owned(), CheckKind::Test, output_kind, ANY_RUNNER.split(args));
    if is_named_test { Purpose::Check(check) } else { Purpose::Unclear(check) }
}

/// A program that no row lists, by its subcommand or its name.
fn of_unknown(program: &str, args: &[String]) -> Purpose {
    let subcommand = args.first().map_or("", String::as_str);
    if program.len() < 2 || program.contains(' ') || among(subcommand, NO_CHECKS) {
        return Purpose::Other;
    }
    let ends_in = |end| program.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(end);
    let is_linter = program.split('-').any(|word| word.ends_with("lint"));
    let (task, suite, args) = if among(subcommand, SUBCOMMANDS) {
        (Task::named(subcommand), [program, subcommand].join(" "), &args[1..])
    } else if is_linter || ends_in("check") {
        (Some(Task::Only(CheckKind::Lint)), program.to_owned(), args)
    } else if ["test", "spec", "unit"].into_iter().any(ends_in) {
        (Some(Task::Only(CheckKind::Test)), program.to_owned(), args)
    } else {
        let is_task = program.contains(':') || tasks::is_plain_name(program);
        (is_task.then(|| Task::named(program)).flatten(), program.to_owned(), args)
    };
    // These words have no other use, so the program's exit code is the check's.
    let is_plain = is_linter
        || among(subcommand, "lint typecheck build")
        || tasks::is_plain_name(program)
        || program.contains(':');
    let output_kind = if is_plain { OutputKind::Launcher } else { OutputKind::Unknown };
    match task {
        Some(_) if has_flag(args, ANY_RUNNER.idle) => Purpose::Other,
        Some(task) => Purpose::Named(of_named(task, program, suite, output_kind, args)),
        None => Purpose::Unclear(of_named(Task::Mixed, program, suite, OutputKind::Unknown, args)),
    }
}

fn of_named(
    task: Task,
    program: &str,
    suite: String,
    output_kind: OutputKind,
    args: &[String],
) -> Check {
    let kind = task.kind().unwrap_or(CheckKind::Lint);
    let breadth = if task == Task::Mixed { Breadth::Mixed } else { Breadth::One };
    Check { breadth, ..check(program, suite, kind, output_kind, ANY_RUNNER.split(args)) }
}
