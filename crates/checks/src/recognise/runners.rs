//! Tells a check from the tasks that a task runner is given.

use sakshi_text::among;

use super::scripts::of_file;
use super::{Purpose, check, recognise};
use crate::check::{Breadth, Check, OutputKind};
use crate::shown::CheckKind;
use crate::tasks::Task;
use crate::tools::{TOOLS, TaskRunner};
use crate::words::has_flag;

/// `None` if the program is not used as a task runner here.
pub(super) fn of_task(runner: &TaskRunner, program: &str, args: &[String]) -> Option<Purpose> {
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
    let check = Check { breadth, ..check(program, suite, kind, OutputKind::Launcher, sorted) };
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
