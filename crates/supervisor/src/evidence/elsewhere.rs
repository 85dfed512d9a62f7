//! Calls that are no check that we can read, and may have tested the code all the same.

use crate::event::Tool;
use crate::perception::Act;
use crate::perception::check::Outcome;
use crate::perception::role::{Role, inline_code};
use crate::shell::Command;
use crate::text::{contains_any, head, tail};

/// In the name of a tool, these say that it has another agent or program do work.
const DELEGATING: &[&str] =
    &["agent", "workflow", "delegate", "exec", "terminal", "command", "test", "lint", "build"];

/// Whether the call runs a program, which may be the code that was edited.
pub(super) fn runs_code(act: &Act) -> bool {
    act.commands.iter().any(|(command, role)| {
        *role == Role::Run
            || (*role == Role::Experiment && loads_code(command))
            || (*role == Role::Wait && command.program() == "curl")
    }) || contains_any(&tool_name(act), &["browser", "playwright", "chrome", "preview", "diagnost"])
}

/// Inline code that loads nothing cannot have run what was edited.
fn loads_code(command: &Command) -> bool {
    inline_code(command)
        .is_some_and(|code| contains_any(code, &["import", "require", "source(", "load", "use "]))
}

/// Whether a program that is no known check has, by its own words, tested something.
pub(super) fn is_trial(act: &Act, output: &str) -> bool {
    let named = act
        .commands
        .iter()
        .flat_map(|(command, _)| command.args.iter().chain([&command.path]).chain(&command.stdin));
    let named = || named.map(|word| head(word, 4096)).collect::<String>().to_ascii_lowercase();
    contains_any(&ending(output), &["test", "pass", "success", "✓", "correct", " ok"])
        || contains_any(&named(), &["test", "repro", "verif", "check", "assert", "validat"])
}

/// Whether checks may have passed out of sight: in a subagent, a tool, a job or a pipeline.
pub(super) fn may_have_passed(act: &Act, output: &str) -> bool {
    let tool = tool_name(act);
    let is_forked_skill = tool == "skill" && !output.starts_with("Launching");
    if tool == "task" || is_forked_skill || contains_any(&tool, DELEGATING) {
        return true;
    }
    let reads_log = act.commands.iter().any(|(command, _)| {
        matches!(command.program(), "gh" | "glab")
            || command.operands().any(|file| contains_any(file, &[".log", ".out", "/tmp/"]))
    });
    let is_report = reads_log
        || (act.tool == Tool::Other && act.role == Role::Wait)
        || (act.tool == Tool::Read && contains_any(&act.label, &[".output", ".log"]));
    if !is_report {
        return false;
    }
    let results = sakshi_checks::read_text(tail(output, 8 << 10));
    if !results.is_empty() {
        return results.iter().all(|shown| shown.outcome == Outcome::Pass);
    }
    let ending = ending(output);
    !ending.contains("fail") && contains_any(&ending, &["pass", "\nok", "success", "exit code 0"])
}

fn ending(output: &str) -> String {
    tail(output, 600).to_ascii_lowercase()
}

fn tool_name(act: &Act) -> String {
    let name = act.label.split(' ').next().filter(|_| act.tool == Tool::Other);
    name.unwrap_or_default().to_ascii_lowercase()
}
