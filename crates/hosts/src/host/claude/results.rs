//! Claude Code's tool results as reports.

use std::path::Path;

use sakshi_model::event::{Cut, Ending, Report, Tool};
use sakshi_text::starts_with_any;
use sakshi_transcript::calls::{ended, exited, success};
use sakshi_transcript::json::{Json, Members};
use sakshi_transcript::markup::{inside, leading_integer, without_trailing_blocks};
use sakshi_transcript::output::SavedOutput;

use super::prompts::INTERRUPTION;

/// How refusals begin, for versions that do not mark them.
const REFUSALS: [&str; 9] = [
    "The user doesn't want to ",
    "User rejected ",
    "Claude requested permissions to ",
    "Permission to use ",
    "Permission for this ",
    "This command requires approval",
    "This Bash command contains multiple operations",
    "This Monitor command contains multiple operations",
    "Hook PreToolUse",
];
const INTERRUPTIONS: [&str; 4] = [
    INTERRUPTION,
    "Interrupted by user",
    "Sibling tool call errored",
    "Cancelled: parallel tool call",
];
const TIMEOUT: &str = "Command timed out after ";
const BACKGROUND: &str = "Command running in background with ID: ";
const MONITOR: &str = "Monitor started (task ";
/// What the model is shown in place of a long output, which is saved in the folder [`SAVED`].
const PREVIEW: &str = "<persisted-output>";
const SAVED: &str = "tool-results";
/// Of a failed command the host keeps the first 30,000 characters, and then cuts the middle out of
/// those. So a cut of about this length means that the end is lost too.
const LONGEST_MIDDLE: i64 = 19_900;
/// Lines that the host adds to a command's output.
const REMARKS: [&str; 6] = [
    MONITOR,
    "Shell cwd was reset to ",
    "(Bash completed with no output)",
    "<error>Command was aborted before completion</error>",
    INTERRUPTION,
    BACKGROUND,
];

/// A tool's result as the host records it.
#[derive(Default)]
pub(super) struct RawResult<'a> {
    /// What the model was shown.
    pub(super) text: &'a str,
    pub(super) is_error: bool,
    /// Whether the host marks the call as refused.
    pub(super) is_denied: bool,
    /// The structured result: `toolUseResult` in a transcript, `tool_response` in a hook.
    pub(super) details: Json<'a>,
    /// Long outputs are saved near it.
    pub(super) transcript: Option<&'a Path>,
}

/// The report, and the id of the background job if the call has become one.
pub(super) fn report(tool: Tool, raw: &RawResult) -> (Report, Option<String>) {
    let text = without_trailing_blocks(raw.text, "system-reminder");
    if raw.is_error {
        let mut report = failure(tool, text, raw.is_denied);
        let (before, _) = text.split_once(" characters truncated] ...").unwrap_or_default();
        let middle = before.rsplit_once('[').and_then(|(_, count)| leading_integer(count));
        report.cut = middle.filter(|(count, _)| *count >= LONGEST_MIDDLE).map(|_| Cut::End);
        return (restored(report, text, &raw.details.members(), raw.transcript), None);
    }
    match tool {
        Tool::Shell => {
            let details = raw.details.members();
            let (report, job) = command_report(text, &details);
            (restored(report, text, &details, raw.transcript), job)
        }
        Tool::Other if raw.details.get("status").tag() == "async_launched" => {
            (ended(text, Ending::Running), raw.details.get("agentId").string())
        }
        Tool::Other if polled_status(text) == Some("running") => {
            (ended(text, Ending::Running), None)
        }
        _ => (success(tool, text), None),
    }
}

/// The report with the whole output, if the host has moved that to a file, or else as cut.
fn restored(
    mut report: Report,
    text: &str,
    details: &Members,
    transcript: Option<&Path>,
) -> Report {
    let preview = [text, &report.output].into_iter().find(|it| it.starts_with(PREVIEW));
    let in_preview = || Some(preview?.split_once(" saved to: ")?.1.lines().next()?.to_owned());
    // Early versions kept all of `stdout` beside the preview.
    let in_preview = || in_preview().filter(|_| !details.has("stdout"));
    let Some(file) = details.get("persistedOutputPath").string().or_else(in_preview) else {
        return report;
    };
    let size = details.get("persistedOutputSize").integer().unwrap_or(0).unsigned_abs();
    report.cut = Some(Cut::End);
    if let Some(saved) = SavedOutput::near(transcript, SAVED, &file) {
        let stderr = details.get("stderr").text().unwrap_or_default();
        report.output = without_remarks(&format!("{}\n{}", saved.text.trim_end(), stderr.trim()));
        report.cut = if saved.bytes < size { report.cut } else { saved.cut };
    }
    let hidden = details.get("hiddenRunFailure");
    let hides_failure = hidden.is_true() || !hidden.tag().is_empty();
    if hides_failure && report.cut.is_some() && report.exit_code == Some(0) {
        report = report.ended(Ending::Failed);
    }
    report
}

fn failure(tool: Tool, text: &str, is_denied: bool) -> Report {
    let wrapped = text.starts_with("<tool_use_error>").then(|| inside(text, "tool_use_error"));
    let text = wrapped.flatten().unwrap_or(text);
    let exit =
        text.strip_prefix("Exit code ").and_then(leading_integer).filter(|_| tool == Tool::Shell);
    let body = exit.map_or(text, |(_, rest)| rest.strip_prefix('\n').unwrap_or(rest));
    let output = without_remarks(body);
    let last_line = body.lines().next_back().unwrap_or_default();
    if starts_with_any(body, &INTERRUPTIONS) || last_line.starts_with(INTERRUPTION) {
        ended(output, Ending::Interrupted)
    } else if body.starts_with(TIMEOUT) || last_line.starts_with(TIMEOUT) {
        ended(output, Ending::TimedOut)
    } else if let Some((code, _)) = exit {
        exited(tool, output, code)
    } else if is_denied || is_refusal(body) {
        ended(output, Ending::Denied)
    } else {
        ended(output, Ending::Failed)
    }
}

/// Whether a result that comes without the host's error flag reads as an error.
pub(super) fn reads_as_error(tool: Tool, text: &str) -> bool {
    text.starts_with("<tool_use_error>")
        || tool == Tool::Shell && starts_with_any(text, &["Exit code ", TIMEOUT])
        || starts_with_any(text, &INTERRUPTIONS)
        || is_refusal(text)
}

fn is_refusal(text: &str) -> bool {
    let first_line = text.lines().next().unwrap_or_default();
    starts_with_any(text, &REFUSALS)
        || first_line.starts_with("PreToolUse:")
        || first_line.contains(" operation blocked by hook")
        || first_line.contains(" was blocked. For security, ")
}

fn command_report(text: &str, details: &Members) -> (Report, Option<String>) {
    // The streams are what a hook is given, and the model may have seen only a preview.
    let output = match details.get("stdout").text() {
        Some(stdout) => {
            let stderr = details.get("stderr").text().unwrap_or_default();
            without_remarks(&format!("{}\n{}", stdout.trim_end(), stderr.trim()))
        }
        None => without_remarks(text),
    };
    let announced = text.strip_prefix(BACKGROUND).or(text.strip_prefix(MONITOR));
    let announced = announced.and_then(|rest| rest.split(['.', ',', ')', '\n']).next());
    let job =
        details.first_of(&["backgroundTaskId", "taskId"]).string().or(announced.map(str::to_owned));
    if job.is_some() {
        (ended(output, Ending::Running), job)
    } else if details.get("interrupted").is_true() {
        (ended(output, Ending::Interrupted), None)
    } else if details.get("returnCodeInterpretation").tag() == "No matches found" {
        // The host excuses exit code 1 of a line that ends in a search, even if a command before
        // the search gave it.
        (exited(Tool::Shell, output, 1), None)
    } else {
        (success(Tool::Shell, output), None)
    }
}

fn without_remarks(text: &str) -> String {
    let mut text = text.trim_end();
    while !text.is_empty() {
        let (before, last_line) = text.rsplit_once('\n').unwrap_or(("", text));
        if !starts_with_any(last_line, &REMARKS) {
            break;
        }
        text = before.trim_end();
    }
    text.trim_start_matches('\n').to_owned()
}

pub(super) struct JobEnd {
    ending: Ending,
    exit_code: Option<i64>,
    pub(super) output: String,
    pub(super) cut: Option<Cut>,
    /// The file that holds a command's output, where the host tells that in place of the output.
    pub(super) output_file: Option<String>,
}

impl JobEnd {
    fn new(status: &str, exit_code: Option<i64>, output: String) -> Option<Self> {
        let ending = match status {
            "completed" => Ending::Ok,
            "failed" => Ending::Failed,
            "killed" | "stopped" => Ending::Interrupted,
            _ => return None,
        };
        Some(Self { ending, exit_code, output, cut: None, output_file: None })
    }

    /// The final report of the call that started the job.
    pub(super) fn report(&self, tool: Tool) -> Report {
        let report = match (self.ending, self.exit_code) {
            (Ending::Ok | Ending::Failed, Some(code)) => exited(tool, &self.output, code),
            (Ending::Ok, None) => success(tool, &self.output),
            (ending, _) => ended(&self.output, ending),
        };
        Report { cut: self.cut, ..report }
    }
}

/// The first `<tag>`'s content. A job's own output comes later and may hold the same tags.
fn field<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{tag}>"))?.1.split_once('<')?.0.trim())
}

fn polled_status(text: &str) -> Option<&str> {
    starts_with_any(text, &["<status>", "<retrieval_status>"]).then(|| field(text, "status"))?
}

/// The end that a poll's result tells of, if the job has ended.
pub(super) fn polled_end(text: &str) -> Option<JobEnd> {
    let status = polled_status(text)?;
    let exit_code = field(text, "exit_code").and_then(|code| code.parse().ok());
    let streams = ["output", "stdout", "stderr"].into_iter().filter_map(|tag| inside(text, tag));
    JobEnd::new(status, exit_code, streams.map(str::trim).collect::<Vec<_>>().join("\n"))
}

/// The jobs whose end a message announces. A notice names a file for the output, and holds none.
pub(super) fn notified_ends(text: &str) -> impl Iterator<Item = (&str, JobEnd)> {
    let notices = if text.trim_start().starts_with("<task-notification>") { text } else { "" };
    notices.split("<task-notification>").filter_map(|notice| {
        let summary = inside(notice, "summary").unwrap_or_default();
        let code = summary.rsplit_once("exit code ").or(summary.rsplit_once("(exit "));
        let exit_code = code.and_then(|(_, rest)| leading_integer(rest)).map(|(code, _)| code);
        let output = inside(notice, "result").unwrap_or_default().to_owned();
        let job = field(notice, "task-id")?;
        let file = field(notice, "output-file").filter(|file| {
            (exit_code.is_some() || summary.starts_with("Monitor "))
                && output.is_empty()
                && file.ends_with(&format!("{job}.output"))
        });
        let end = JobEnd::new(field(notice, "status")?, exit_code, output)?;
        Some((job, JobEnd { output_file: file.map(str::to_owned), ..end }))
    })
}
