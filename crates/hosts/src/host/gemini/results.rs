//! Gemini CLI's tool results as reports.

use std::borrow::Cow;
use std::path::Path;

use sakshi_model::event::{Cut, Ending, Report, Tool};
use sakshi_text::starts_with_any;
use sakshi_transcript::calls::{ended, exited, success};
use sakshi_transcript::markup::without_trailing_blocks;
use sakshi_transcript::output::SavedOutput;

const REFUSALS: [&str; 5] = [
    "Tool execution blocked",
    "Tool execution denied",
    "Tool execution for \"",
    "Agent execution stopped by hook",
    "Command rejected because ",
];
/// A call that the person declined is marked as cancelled, like one that they broke off.
const DECLINED: [&str; 2] = ["User did not allow", "User denied"];
const TRUNCATED: [&str; 2] = ["Output too large. ", "Tool output was too large "];
/// The folder that has the whole of such outputs.
const SAVED: &str = "tool-outputs";

/// What the host says of a call. A command that exits with 1 is still a success to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Success,
    Error,
    Cancelled,
}

/// [`report`], but of a command's whole output if the host has saved that near the chat.
pub(super) fn whole_report(tool: Tool, text: &str, result: Status, chat: Option<&Path>) -> Report {
    if tool != Tool::Shell || !starts_with_any(text, &TRUNCATED) {
        return report(tool, text, result);
    }
    let file = text
        .lines()
        .take(2)
        .find_map(|line| line.split_once("see: ").or(line.split_once("saved to: ")));
    let saved = file.and_then(|(_, file)| SavedOutput::near(chat, SAVED, file));
    let mut report = report(tool, saved.as_ref().map_or(text, |saved| &saved.text), result);
    report.cut = saved.map_or(Some(Cut::Middle), |saved| saved.cut);
    report
}

/// The report for the text that the model was shown.
pub(super) fn report(tool: Tool, text: &str, result: Status) -> Report {
    let text = unwrapped(text);
    if result == Status::Cancelled
        || text.starts_with("[Operation Cancelled]") && result == Status::Error
    {
        let is_declined = DECLINED.iter().any(|words| text.contains(words));
        return ended(text, if is_declined { Ending::Denied } else { Ending::Interrupted });
    }
    let of_command = (tool == Tool::Shell).then(|| command_report(text, result)).flatten();
    of_command.unwrap_or_else(|| match result {
        Status::Success => success(tool, text),
        _ if starts_with_any(text, &REFUSALS) => ended(text, Ending::Denied),
        _ => ended(text, Ending::Failed),
    })
}

fn unwrapped(text: &str) -> &str {
    let mut text = without_trailing_blocks(text, "hook_context");
    if starts_with_any(text, &TRUNCATED) {
        // The notice names a file that differs from call to call.
        let cut = text.split_once("Truncated part of the output:\n").or(text.split_once('\n'));
        text = cut.map_or(text, |(_, rest)| rest);
    }
    let inner = text.strip_prefix("<untrusted_context>\n").unwrap_or(text);
    inner.strip_suffix("\n</untrusted_context>").unwrap_or(inner)
}

/// `None` if the text is not the shell tool's own account of a command.
fn command_report(text: &str, result: Status) -> Option<Report> {
    let before_cancelling = || {
        text.split_once("before it was cancelled:\n").map(|(_, output)| output).unwrap_or_default()
    };
    if text.starts_with("Command was automatically cancelled") {
        return Some(ended(before_cancelling(), Ending::TimedOut));
    }
    if text.starts_with("Command was cancelled by user") {
        return Some(ended(before_cancelling(), Ending::Interrupted));
    }
    if starts_with_any(text, &["Command moved to background", "Command is running in background"]) {
        return Some(ended("", Ending::Running));
    }

    // Read from the end, since the output may hold the same words.
    let mut rest = text;
    let group = take_last(&mut rest, "Process Group PGID: ");
    take_last(&mut rest, "Background PIDs: ");
    let signal =
        take_last(&mut rest, "Signal: ").filter(|signal| !matches!(*signal, "(none)" | "0"));
    let code = take_last(&mut rest, "Exit Code: ");
    let output = match printed(rest) {
        Some(output) => output,
        None if group.is_some() => rest.into(),
        None => return None,
    };
    Some(match code.map(str::parse) {
        Some(Ok(code)) if code != 0 || signal.is_none() => exited(Tool::Shell, output, code),
        None if signal.is_none() && result == Status::Success => success(Tool::Shell, output),
        _ => ended(output, Ending::Failed),
    })
}

fn take_last<'a>(text: &mut &'a str, label: &str) -> Option<&'a str> {
    let (before, last_line) = text.rsplit_once('\n')?;
    let value = last_line.strip_prefix(label)?;
    *text = before;
    Some(value.trim())
}

/// What the command printed. Older versions repeat the command first, and the oldest keep the
/// two streams apart.
fn printed(account: &str) -> Option<Cow<'_, str>> {
    let account = account.strip_suffix("\nError: (none)").unwrap_or(account);
    let labelled = match account.strip_prefix("Command: ") {
        Some(rest) => rest.split_once("\nDirectory: ")?.1.split_once('\n')?.1,
        None => account,
    };
    let shown = |stream| if stream == "(empty)" { "" } else { stream };
    if let Some(output) = labelled.strip_prefix("Output: ") {
        return Some(shown(output).into());
    }
    let (stdout, stderr) = labelled.strip_prefix("Stdout: ")?.rsplit_once("\nStderr: ")?;
    Some(format!("{}\n{}", shown(stdout), shown(stderr)).trim_matches('\n').to_owned().into())
}
