//! Tells from a command whether it is a check.

use crate::check::{Breadth, Check, CheckKind, Voice};
use crate::formats::{Format, builds};
use crate::tasks::{self, Task};
use crate::tools::{ANY_RUNNER, Arguments, PROGRAMS, TASK_RUNNERS, TOOLS, TaskRunner, Tool};
use crate::words::{among, file_name, has_flag};

/// Words in the name of a script that tests.
const TEST_SCRIPTS: &str = "test tests runtests doctest smoke smoketest golden verify e2e";
/// What any program may call its check.
const SUBCOMMANDS: &str = "test tests spec lint typecheck check analyze analyse vet build compile";
/// With these a program shows what is stored, which may quote a check, or looks after itself.
const NO_CHECKS: &str = "show view get list log logs cat explain search status pr issue api help \
    version install init config cache linters rules";

/// What a command is for, as far as checks go.
#[derive(Debug, Clone)]
pub enum Purpose {
    /// It is a check.
    Check(Check),
    /// It is a program of which nothing is known but that its words name a check, as in `x lint`.
    /// The caller may know better what it is.
    Named(Check),
    /// It is a program, a script or a task that is a check if its output [shows it](Check::is_shown_by).
    Unclear(Check),
    /// It asks a runner for a list or for help, and runs nothing.
    Listing,
    /// It is something else.
    Other,
}

/// Recognises a program and its arguments, once wrappers such as `uv run` have been removed.
pub fn recognise(path: &str, args: &[String]) -> Purpose {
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
    voice: Voice,
    args: Arguments<'_>,
) -> Check {
    let folder = args.folder.map(str::to_owned);
    let (selection, program) = (args.selection(), program.to_owned());
    Check { kind, suite, folder, selection, program, voice, breadth: Breadth::One }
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
        let (suite, voice) = ("go test -bench".to_owned(), Voice::Known(BENCHMARKS));
        return Some(Purpose::Check(check(program, suite, CheckKind::Build, voice, sorted)));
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
    let voice = if tool.formats.is_empty() { Voice::Launcher } else { Voice::Known(tool.formats) };
    Some(Purpose::Check(check(program, suite, kind, voice, sorted)))
}

/// `-bench` beside a `-run` that is meant to match no test.
fn only_benchmarks(args: &[String]) -> bool {
    let mut words = args.iter().flat_map(|arg| arg.splitn(2, '='));
    let tests = words.find(|word| *word == "-run").and_then(|_| words.next());
    has_flag(args, "-bench") && tests.is_some_and(|tests| !tests.contains("Test") && tests != ".")
}

/// `None` if the program is not used as a task runner here.
fn of_task(runner: &TaskRunner, program: &str, args: &[String]) -> Option<Purpose> {
    let mut sorted = runner.flags.split(args);
    let mut words = std::mem::take(&mut sorted.operands);
    words.retain(|word| word.parse::<u32>().is_err() && !word.starts_with('$'));
    // `yarn workspace app test`
    if let ["workspace", name, ..] = words[..] {
        sorted.operands.push(name);
        words.drain(..2);
    }
    let has_verb = words.first().is_some_and(|verb| among(verb, runner.verbs));
    words.drain(..usize::from(has_verb));
    let is_explicit = has_verb || args.first().is_some_and(|verb| among(verb, runner.verbs));
    let first = words.first().copied().unwrap_or_default();
    if !is_explicit && !runner.shortcuts.is_empty() && !among(first, runner.shortcuts) {
        return None;
    }
    let after =
        |word| &args[args.iter().position(|arg| arg == word).map_or(args.len(), |at| at + 1)..];
    // `yarn jest` runs the program of that name, and `bun smoke.ts` the script.
    if runner.suite == "npm" && !is_explicit && TOOLS.iter().any(|tool| among(first, tool.programs))
    {
        return Some(recognise(first, after(first)));
    } else if program == "bun" && (first.ends_with(".ts") || first.ends_with(".js")) {
        return Some(of_file(first, after(first)));
    }
    let mut tasks = std::mem::take(&mut sorted.tasks);
    let takes_many = runner.takes_many || !tasks.is_empty();
    for word in words {
        if word.contains('=') {
            // `make test TESTS=a` narrows the run, and `make test V=1` does not.
            let variable = word.split('=').next().unwrap_or(word).to_ascii_lowercase();
            let narrows = ["test", "filter", "args", "pkg"].iter().any(|it| variable.contains(it));
            sorted.operands.extend(narrows.then_some(word));
        } else if takes_many || tasks.is_empty() {
            tasks.push(if word == "t" { "test" } else { word });
        } else {
            sorted.operands.push(word);
        }
    }
    if has_flag(args, runner.flags.idle) || matches!(args, [only] if among(only, "-v -version")) {
        return Some(Purpose::Listing);
    }
    let most = if skips_tests(args) { CheckKind::Build } else { CheckKind::Test };
    // By their own conventions, these runners' `check` and `verify` run the tests.
    let is_tested = among(runner.suite, "make mvn gradle");
    let meaning = |task: Task| match task {
        Task::Only(kind) => (kind.min(most), Breadth::One),
        Task::Mixed if is_tested && most != CheckKind::Test => (most, Breadth::One),
        Task::Mixed if is_tested => (CheckKind::Test, Breadth::Mixed),
        Task::Mixed => (CheckKind::Lint, Breadth::Mixed),
    };
    let meaning_of = |task: &&str| {
        let builds = || among(task, runner.builds).then_some(Task::Only(CheckKind::Build));
        // `pnpm ci` installs, and `composer validate` reads only its own file.
        let is_own =
            !is_explicit && runner.verbs.contains("run-script") && among(task, "ci validate");
        Task::named(task).filter(|_| !is_own).or_else(builds).map(meaning)
    };
    let meant = tasks.iter().filter_map(meaning_of).max_by_key(|(kind, _)| *kind);
    let is_default = tasks.is_empty() || runner.default == Some(Task::Mixed);
    let meant = meant.or(runner.default.filter(|_| is_default).map(meaning));
    // `mvn clean test` is the same suite as `mvn test`.
    if tasks.iter().any(|task| meaning_of(task).is_some()) {
        tasks.retain(|task| meaning_of(task) == meant);
    }
    if most != CheckKind::Test {
        tasks.push("without tests");
    }
    let name = if runner.suite.is_empty() { program } else { runner.suite };
    let suite = [&[name], &tasks[..]].concat().join(" ");
    let (kind, breadth) = meant.unwrap_or((CheckKind::Test, Breadth::Open));
    let check = Check { breadth, ..check(program, suite, kind, Voice::Launcher, sorted) };
    Some(match meant {
        Some(_) => Purpose::Check(check),
        None if is_explicit || runner.suite != "npm" => Purpose::Unclear(check),
        None => Purpose::Other,
    })
}

/// Maven's and Gradle's ways to compile the tests without running them.
fn skips_tests(args: &[String]) -> bool {
    args.iter().any(|arg| among(arg.trim_end_matches("=true"), "-DskipTests -Dmaven.test.skip"))
        || args.windows(2).any(|pair| among(&pair[0], "-x --exclude-task") && pair[1] == "test")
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
            | "ts-node"
            | "lua"
            | "pwsh"
            | "ruby"
            | "perl"
            | "php"
            | "Rscript"
    )
}

fn of_file(script: &str, args: &[String]) -> Purpose {
    let relative = if script.contains('/') { "" } else { "./" };
    recognise(&format!("{relative}{script}"), args)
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
        return Purpose::Check(of_named(task, path, program.to_owned(), Voice::Launcher, args));
    }
    if has_flag(args, ANY_RUNNER.idle) {
        return if is_named_test { Purpose::Listing } else { Purpose::Other };
    }
    let is_entry_point = path.ends_with("bin/test") || path.ends_with("bin/doctest");
    let voice = if is_entry_point { Voice::Launcher } else { Voice::Script };
    let check = check(path, program.to_owned(), CheckKind::Test, voice, ANY_RUNNER.split(args));
    if is_named_test { Purpose::Check(check) } else { Purpose::Unclear(check) }
}

/// A program that no row lists, by its subcommand or its name.
fn of_unknown(program: &str, args: &[String]) -> Purpose {
    let subcommand = args.first().map_or("", String::as_str);
    if program.is_empty() || among(subcommand, NO_CHECKS) {
        return Purpose::Other;
    }
    let is_linter = program.split('-').any(|word| word.ends_with("lint"));
    let (task, suite, args) = if among(subcommand, SUBCOMMANDS) {
        (Task::named(subcommand), [program, subcommand].join(" "), &args[1..])
    } else if is_linter {
        (Some(Task::Only(CheckKind::Lint)), program.to_owned(), args)
    } else if ["test", "spec", "unit"].iter().any(|end| program.ends_with(end)) {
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
    let voice = if is_plain { Voice::Launcher } else { Voice::Unknown };
    match task {
        Some(_) if has_flag(args, ANY_RUNNER.idle) => Purpose::Other,
        Some(task) => Purpose::Named(of_named(task, program, suite, voice, args)),
        None => Purpose::Unclear(of_named(Task::Mixed, program, suite, Voice::Unknown, args)),
    }
}

fn of_named(task: Task, program: &str, suite: String, voice: Voice, args: &[String]) -> Check {
    let kind = task.kind().unwrap_or(CheckKind::Lint);
    let breadth = if task == Task::Mixed { Breadth::Mixed } else { Breadth::One };
    Check { breadth, ..check(program, suite, kind, voice, ANY_RUNNER.split(args)) }
}
