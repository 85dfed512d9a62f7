//! Calls that are no check that we can read, and may have tested the code all the same.

use sakshi_analysis::ParsedCall;
use sakshi_analysis::role::{Role, inline_code};
use sakshi_checks::Outcome;
use sakshi_model::event::Tool;
use sakshi_shell::Command;
use sakshi_text::{contains_any, head, tail};

/// In the name of a tool, these say that it has another agent or program do work.
const DELEGATING: &[&str] =
    &["agent", "workflow", "delegate", "exec", "terminal", "command", "test", "lint", "build"];

/// Whether the call runs a program, which may be the code that was edited.
pub(crate) fn runs_code(parsed: &ParsedCall) -> bool {
    parsed.commands.iter().any(|(command, role)| {
        *role == Role::Run
            || (*role == Role::Experiment && loads_code(command))
            || (*role == Role::Wait && command.program() == "curl")
    }) || contains_any(
        &tool_name(parsed),
        &["browser", "playwright", "chrome", "preview", "diagnost"],
    )
}

/// Inline code that loads nothing cannot have run what was edited.
fn loads_code(command: &Command) -> bool {
    inline_code(command)
        .is_some_and(|code| contains_any(code, &["import", "require", "source(", "load", "use "]))
}

/// Whether a program that is no known check has, by its own words, tested something.
pub(crate) fn is_trial(parsed: &ParsedCall, output: &str) -> bool {
    let named = parsed
        .commands
        .iter()
        .flat_map(|(command, _)| command.args.iter().chain([&command.path]).chain(&command.stdin));
    let named = || named.map(|word| head(word, 4096)).collect::<String>().to_ascii_lowercase();
    contains_any(&ending(output), &["test", "pass", "success", "✓", "correct", " ok"])
        || contains_any(&named(), &["test", "repro", "verif", "check", "assert", "validat"])
}

/// Whether checks may have passed out of sight: in a subagent, a tool, a job or a pipeline.
pub(crate) fn may_have_passed(parsed: &ParsedCall, output: &str) -> bool {
    let tool = tool_name(parsed);
    let is_forked_skill = tool == "skill" && !output.starts_with("Launching");
    if tool == "task" || is_forked_skill || contains_any(&tool, DELEGATING) {
        return true;
    }
    let reads_log = parsed.commands.iter().any(|(command, _)| {
        matches!(command.program(), "gh" | "glab")
            || command.operands().any(|file| contains_any(file, &[".log", ".out", "/tmp/"]))
    });
    let is_report = reads_log
        || (parsed.tool == Tool::Other && parsed.role == Role::Wait)
        || (parsed.tool == Tool::Read && contains_any(&parsed.label, &[".output", ".log"]));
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

pub(crate) fn starts_agent(parsed: &ParsedCall) -> bool {
    sakshi_text::among(&tool_name(parsed), "task agent wait_agent")
}

/// Whether the call has another agent or a tool do work of which nothing is seen.
pub(crate) fn may_act(parsed: &ParsedCall) -> bool {
    let tool = tool_name(parsed);
    tool == "task" || tool == "skill" || tool.starts_with("mcp_") || contains_any(&tool, DELEGATING)
}

fn ending(output: &str) -> String {
    tail(output, 600).to_ascii_lowercase()
}

fn tool_name(parsed: &ParsedCall) -> String {
    let name = parsed.label.split(' ').next().filter(|_| parsed.tool == Tool::Other);
    name.unwrap_or_default().to_ascii_lowercase()
}
