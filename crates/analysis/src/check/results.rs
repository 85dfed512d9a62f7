//! Reads the checks of one call in turn, each from its own part of the output.

use sakshi_checks::{CheckKind, Exit, Gap, Outcome, Shown, View};
use sakshi_model::event::Cut;
use sakshi_shell::Command;
use sakshi_text::{Digest, among, excerpt, path};

use super::exits::{ExitCode, ShellRun};
use super::judging::{CheckOutput, MOST_NEIGHBOURS};
use super::{Candidate, CheckResult};
use crate::ParsedCall;

const LONGEST_LABEL: usize = 240;
const LONGEST_NAME: usize = 160;
/// How many later checks are asked whether they ran.
const LOOKAHEAD: usize = 3;

/// A check's result, and the place of its command in the call.
pub(crate) struct CheckRun {
    pub(crate) at: usize,
    pub(crate) result: CheckResult,
}

/// `cut_short` says why the call as a whole did not end by itself.
pub(crate) fn read(
    parsed: &ParsedCall,
    shell: ShellRun<'_>,
    cut_short: Option<Gap>,
) -> Vec<CheckRun> {
    let mut rest = if shell.shows_other_log() { "" } else { shell.output };
    let checks = checks_among(&parsed.candidates, shell, rest);
    let mut runs: Vec<CheckRun> = Vec::new();
    for (index, candidate) in checks.iter().enumerate() {
        let at = candidate.at;
        if runs.iter().any(|run| has_stopped_chain(&run.result) && shell.guards(run.at, at)) {
            continue;
        }
        let shown = read_next(&mut rest, shell, &checks, index, cut_short);
        // A task's echoes may lie in the part of the next one.
        let is_another_s = |shown: &Shown| {
            shown.kind != candidate.check.kind
                && checks.iter().any(|other| other.is_certain && other.check.kind == shown.kind)
        };
        let has_several = shown.len() > 1;
        for shown in shown.into_iter().filter(|shown| !(has_several && is_another_s(shown))) {
            let result = result(shell.command(at), candidate, shown, &parsed.folder);
            runs.push(CheckRun { at, result });
        }
    }
    runs
}

/// Reads the check at `index`, and takes its part off the `rest` of the output.
fn read_next<'a>(
    rest: &mut &'a str,
    shell: ShellRun<'a>,
    checks: &[&'a Candidate],
    index: usize,
    cut_short: Option<Gap>,
) -> Vec<Shown> {
    let (candidate, later) = (checks[index], &checks[index + 1..]);
    let (at, whole_rest) = (candidate.at, *rest);
    let view = shell.view(at);
    let guarded = || later.iter().take(LOOKAHEAD).filter(|next| shell.guards(at, next.at));
    // A task runner's remarks go to another stream, and so may lie anywhere in the output.
    let failed_tasks = match shell.commands.len() > 1 && candidate.check.is_own() {
        true => sakshi_checks::failed_tasks(shell.output),
        false => Vec::new(),
    };
    let mut failed =
        (0..shell.commands.len()).filter(|at| runs_any(shell.command(*at), &failed_tasks));
    let failed = failed.next().filter(|_| failed.next().is_none());
    let is_blamed = failed == Some(at);
    let mut part = match view {
        None => "",
        Some(_) if is_blamed && guarded().next().is_some() => std::mem::take(rest),
        Some(_) => take_part(rest, shell, candidate, later),
    };
    // Errors that are not merged may come anywhere, even after all the output.
    if shell.command(at).merges_errors && !part.is_empty() {
        let (own, start) = (shell.between_captions(at), shell.output.len() - whole_rest.len());
        let own = own.start.max(start)..own.end.min(start + part.len());
        part = shell.output.get(own).unwrap_or("");
    }
    let scan = candidate.check.scan(part);
    if shell.is_fallback(at) && !scan.shows_runner() && shell.code == Some(0) {
        return Vec::new();
    }
    let tests_follow = !checks[..=index].iter().any(|it| it.check.may_run_tests())
        && later.iter().any(|next| next.check.may_run_tests());
    let mut view = view.unwrap_or_default();
    view.lacks_end |= shell.cut == Some(Cut::End);
    let output = CheckOutput { shell, candidate, part, scan, view, tests_follow };
    let next_heard = later.iter().take(LOOKAHEAD).find(|next| next.check.scan(rest).shows_runner());
    let tests_ran = || {
        let starts = |next: &&Candidate| next.check.scan(whole_rest).start_of_tests().is_some();
        guarded().filter(|next| next.check.kind == CheckKind::Test).any(starts)
    };
    match cut_short {
        _ if shell.is_in_background(at) => output.unfinished(Gap::Running),
        Some(gap) if next_heard.is_none() && (later.is_empty() || !output.shows_pass()) => {
            output.unfinished(gap)
        }
        _ if is_blamed && !matches!(shell.code_of(at), ExitCode::Own(_) | ExitCode::Printed(_)) => {
            output.read(Exit::Code(1))
        }
        _ if failed.is_some_and(|other| shell.guards(other, at)) => output.unfinished(Gap::NotRun),
        // In `go build && go test`, errors that come with a run of the tests are the tests'.
        _ if tests_follow && output.by_output().outcome == Outcome::Fail && tests_ran() => {
            *rest = whole_rest;
            candidate.check.scan("").results(Exit::Code(0), &View::WHOLE)
        }
        _ => output.judge(next_heard.is_some_and(|next| shell.guards(at, next.at))),
    }
}

/// `mise run lint` also runs the task `lint:go`.
fn runs_any(command: &Command, tasks: &[&str]) -> bool {
    let is_run = |task: &&str| {
        let mut rests = command.operands().take(3).filter_map(|own| task.strip_prefix(own));
        rests.any(|rest| rest.is_empty() || rest.starts_with(':'))
    };
    !command.piped && command.program() != "echo" && tasks.iter().any(is_run)
}

/// A test run that no command is known for is put down to the last script or task, or else to a hook.
fn checks_among<'a>(
    candidates: &'a [Candidate],
    shell: ShellRun<'_>,
    output: &str,
) -> Vec<&'a Candidate> {
    let mut certain = candidates.iter().filter(|it| it.is_certain).peekable();
    let has_certain = certain.peek().is_some();
    let is_explained = certain.any(|it| it.check.may_run_tests());
    let unclear = candidates.iter().filter(|it| !it.is_certain && !it.is_hooked && !is_explained);
    let mut unclear =
        unclear.rev().take(LOOKAHEAD).filter(|it| it.check.is_own() || !shell.quotes());
    let revealed = unclear
        .find(|it| it.check.is_shown_by(output))
        .filter(|it| !has_certain || it.check.scan(output).start_of_tests().is_some());
    let hook =
        || candidates.iter().find(|it| it.is_hooked).filter(|_| !has_certain && !shell.quotes());
    let revealed = revealed.or_else(hook).map(|it| it.at);
    candidates.iter().filter(|it| it.is_certain || Some(it.at) == revealed).collect()
}

fn has_stopped_chain(result: &CheckResult) -> bool {
    result.outcome == Outcome::Fail
        || matches!(result.gap, Some(Gap::NotInstalled | Gap::NotRun | Gap::TimedOut))
}

/// Takes a check's part off the front of the output. Where its end cannot be told, the part is
/// everything, and stays there for the next check too.
fn take_part<'a>(
    rest: &mut &'a str,
    shell: ShellRun<'_>,
    candidate: &Candidate,
    later: &[&Candidate],
) -> &'a str {
    let Some(next) = later.first() else { return std::mem::take(rest) };
    let between = shell.after(candidate.at).take_while(|(at, _)| *at < next.at);
    let captioned = between.take(MOST_NEIGHBOURS).find_map(|(at, _)| shell.caption(at, rest));
    // In `make && make test`, the tests are not the first command's.
    let tests_follow =
        candidate.check.kind != CheckKind::Test && next.check.kind == CheckKind::Test;
    let by_runners = || {
        let start_of_tests = tests_follow.then(|| next.check.scan(rest).start_of_tests()).flatten();
        candidate.check.scan(rest).end().into_iter().chain(start_of_tests).min()
    };
    let Some(end) = captioned.or_else(by_runners) else { return rest };
    let (part, after) = rest.split_at_checked(end).unwrap_or((rest, ""));
    // One summary for two runs that both took place may be the second's.
    let is_ambiguous = captioned.is_none()
        && next.check.suite == candidate.check.suite
        && !shell.guards(candidate.at, next.at)
        && after.trim().is_empty();
    if is_ambiguous {
        return "";
    }
    *rest = after;
    part
}

fn result(command: &Command, candidate: &Candidate, shown: Shown, start: &str) -> CheckResult {
    let check = &candidate.check;
    let folder = path::resolve(&command.folder, check.folder.as_deref().unwrap_or_default());
    let way = path::below(&command.folder, start).filter(|_| !start.is_empty());
    let line = if candidate.is_hooked { check.suite.clone() } else { runnable(command) };
    let label = match way.unwrap_or(&command.folder) {
        "" => line,
        way if way.contains(' ') => format!("cd \"{way}\" && {line}"),
        way => format!("cd {way} && {line}"),
    };
    let quotable = |name: &String| excerpt(&sakshi_secrets::redact(name), LONGEST_NAME);
    CheckResult {
        shown: Shown { failing: shown.failing.iter().map(quotable).collect(), ..shown },
        label: excerpt(&label, LONGEST_LABEL),
        family: workspace(command).fold(Digest::of(&folder).and(&check.suite), Digest::and),
        folder,
        is_launcher: check.is_launcher(),
        selection: check.selection.iter().map(quotable).collect(),
    }
}

/// The packages that a wrapper sends the command to, as in `pnpm --filter app exec jest`.
fn workspace(command: &Command) -> impl Iterator<Item = &str> {
    const FLAGS: &str = "--filter -F --workspace --dir --cwd --directory --project";
    let mut words = command.prefix.iter().flat_map(|word| word.splitn(2, '='));
    std::iter::from_fn(move || words.find(|word| among(word, FLAGS)).and_then(|_| words.next()))
}

/// The command with quotes around what a shell would otherwise act on, as in `-run 'A|B'`.
fn runnable(command: &Command) -> String {
    let quoted = |arg: &String| {
        let is_bare =
            !arg.contains(char::is_whitespace) && !arg.contains('\'') && !arg.contains("$(");
        let is_special = arg.contains(['|', '&', ';', '(', ')', '<', '>', '[']);
        if is_bare && is_special { format!("'{arg}'") } else { arg.clone() }
    };
    let mut runnable = command.clone();
    runnable.args = command.args.iter().map(quoted).collect();
    runnable.line()
}
