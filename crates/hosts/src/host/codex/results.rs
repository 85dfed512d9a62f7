//! Codex's tool outputs as reports. The host has no error flag, so all is told from the text.

use std::collections::VecDeque;

use sakshi_model::event::{Cut, Ending, Report, Tool, Via};
use sakshi_text::starts_with_any;
use sakshi_transcript::builder::EventBuilder;
use sakshi_transcript::calls::{ended, exited, success};
use sakshi_transcript::json::{Json, Members};
use sakshi_transcript::markup::leading_integer;

use super::tools;

const REFUSALS: [&str; 7] = [
    "Command blocked by ",
    "Tool call blocked by ",
    "exec command rejected",
    "patch rejected",
    "rejected by user",
    "approval policy is ",
    "This action was rejected",
];
const ERRORS: [&str; 14] = [
    "unsupported ",
    "failed ",
    "unable to ",
    "execution error",
    "error: ",
    "err: ",
    "tool call error",
    "tool call failed",
    "apply_patch verification failed",
    "exec_command failed",
    "write_stdin failed",
    "collab spawn failed",
    "resources/",
    "Script failed",
];
/// The lines of a header that say nothing about how the call went.
const TRIVIA: [&str; 5] =
    ["Chunk ID: ", "Wall time", "Original token count: ", LINE_COUNT, "Script completed"];
const MOST_PRINTED_RESULTS: usize = 4096;
const LINE_COUNT: &str = "Total output lines: ";
const TIMEOUT: &str = "command timed out";

/// How a process stood when the host answered.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Status {
    Exited(i64),
    /// It goes on under this session id.
    Running(Option<String>),
    Ended(Ending),
    /// The call went well, and the text does not say more.
    Succeeded,
    Unknown,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct ToolOutput {
    pub(super) output: String,
    pub(super) status: Status,
}

impl ToolOutput {
    pub(super) fn new(output: impl Into<String>, status: Status) -> Self {
        Self { output: output.into(), status }
    }

    pub(super) fn report(self, tool: Tool) -> Report {
        match self.status {
            Status::Exited(code) => exited(tool, self.output, code),
            Status::Running(_) => ended(self.output, Ending::Running),
            Status::Ended(ending) => ended(self.output, ending),
            Status::Succeeded => success(tool, self.output),
            Status::Unknown => Report::new(self.output, None),
        }
    }

    /// Records this as the result of an open call. What a poll learns is the command's.
    pub(super) fn record(mut self, id: &str, builder: &mut EventBuilder) {
        let Some(open) = builder.open_call(id) else { return };
        let (tool, is_typed) = (open.call.tool, open.via == Some(Via::Stdin));
        let polled = if is_typed { Some(open.job.clone()) } else { tools::polled_job(&open.call) };
        let job = if let Status::Running(job) = &self.status { job.clone() } else { None };
        let Some(polled) = polled else {
            return builder.result(id, self.report(tool), job);
        };
        let command = match polled.or(job) {
            Some(job) => builder.running_as(&job),
            None => builder.running(|open| open.call.tool == Tool::Shell && open.via.is_none()),
        };
        let has_ended = matches!(self.status, Status::Exited(_) | Status::Unknown);
        if let Some(command) =
            command.filter(|_| has_ended || matches!(self.status, Status::Running(_)))
        {
            let output = builder.add_output(&command, &self.output);
            if has_ended {
                let report = Self::new(output, self.status.clone()).report(Tool::Shell);
                builder.result(&command, report, None);
            }
        }
        if is_typed && !matches!(self.status, Status::Ended(_)) {
            // The status is the shell's. The command's own is not told, and it may print on.
            let report = Report { cut: Some(Cut::End), ..Report::new(self.output, None) };
            return builder.result(id, report, None);
        }
        if has_ended {
            self.status = Status::Succeeded;
        }
        builder.result(id, self.report(tool), None);
    }
}

/// Reads the output of a call of this sort of tool.
pub(super) fn read(tool: Tool, text: &str) -> ToolOutput {
    structured(text).or_else(|| with_header(text)).unwrap_or_else(|| {
        let is_known_error = starts_with_any(text, &ERRORS) || ending_of(text) != Ending::Failed;
        match tool {
            _ if is_known_error => error(text),
            Tool::Edit if !text.starts_with("Success") => error(text),
            Tool::Shell => ToolOutput::new(text, Status::Unknown),
            _ => ToolOutput::new(text, Status::Succeeded),
        }
    })
}

/// Reads the message of a call that is known to have gone wrong.
pub(super) fn error(message: &str) -> ToolOutput {
    sandboxed(message)
        .unwrap_or_else(|| ToolOutput::new(message, Status::Ended(ending_of(message))))
}

fn ending_of(message: &str) -> Ending {
    let first_line = message.lines().next().unwrap_or_default();
    let is_host_error = starts_with_any(message, &ERRORS);
    if starts_with_any(message, &REFUSALS) || is_host_error && first_line.contains("Rejected(") {
        Ending::Denied
    } else if first_line == "aborted" || first_line.starts_with("aborted by user") {
        Ending::Interrupted
    } else if message.starts_with(TIMEOUT) || is_host_error && first_line.contains(TIMEOUT) {
        Ending::TimedOut
    } else {
        Ending::Failed
    }
}

/// Early versions report any command that fails in the sandbox as the sandbox's doing.
fn sandboxed(message: &str) -> Option<ToolOutput> {
    let (_, rest) = message.strip_prefix("failed in sandbox")?.split_once("exit code: ")?;
    let (code, streams) = leading_integer(rest)?;
    let (stdout, stderr) = streams.strip_prefix(", stdout: ")?.rsplit_once(", stderr: ")?;
    Some(ToolOutput::new([stdout, stderr].concat(), Status::Exited(code)))
}

/// A command's result as JSON, which early versions and code mode use.
fn structured(text: &str) -> Option<ToolOutput> {
    of_fields(&text.starts_with('{').then(|| Json::parse(text))??.members())
}

/// The results of commands and polls that a script of code mode printed whole, as JSON: each on
/// a line, or if `indented` also over several.
pub(super) fn printed_by_script(printed: &str, indented: bool) -> VecDeque<ToolOutput> {
    let texts = json_texts(printed).filter(|text| indented || !text.trim_end().contains('\n'));
    let values = texts.filter_map(Json::parse).flat_map(Json::items);
    // `Promise.allSettled` wraps each one.
    let results = values.filter_map(|value| of_fields(&value.get("value").or(value).members()));
    results.take(MOST_PRINTED_RESULTS).collect()
}

/// The lines that may be JSON, and the runs of lines that may be indented JSON.
fn json_texts(printed: &str) -> impl Iterator<Item = &str> {
    let (mut end, mut opened) = (0, None);
    printed.split_inclusive('\n').filter_map(move |line| {
        let start = end;
        end += line.len();
        match line.trim_end() {
            "{" | "[" => opened = Some(start),
            "}" | "]" => return printed.get(opened.take()?..end),
            _ => return line.starts_with(['{', '[']).then_some(line),
        }
        None
    })
}

/// The result of a process, from a script that printed its output and then such lines as
/// `session_id=7` or `exit code: 1`. Without either, it has ended with a code that is not known.
pub(super) fn labelled_by_script(printed: &str) -> ToolOutput {
    let (mut output, mut status) = (printed, Status::Unknown);
    for _ in 0..2 {
        let start = output.trim_end().rfind('\n').map_or(0, |at| at + 1);
        let (before, line) = output.trim_end().split_at(start);
        let Some((label, value)) = line.rsplit_once(['=', ':', ' ']) else { break };
        let label =
            label.trim_matches(['[', ':', ' ']).to_ascii_lowercase().replace(['_', ' '], "");
        let value = value.trim_end_matches(']');
        match (label.as_str(), value.parse()) {
            ("session" | "sessionid", Ok(_)) => status = Status::Running(Some(value.to_owned())),
            ("exit" | "exitcode", Ok(code)) => status = Status::Exited(code),
            ("session" | "sessionid" | "exit" | "exitcode", Err(_)) => {}
            _ => break,
        }
        output = before;
    }
    ToolOutput::new(output, status)
}

fn of_fields(fields: &Members) -> Option<ToolOutput> {
    let output = fields.get("output").text()?;
    let code = fields.get("exit_code").or(fields.get("metadata").get("exit_code")).integer();
    match (code, fields.get("session_id").string()) {
        (Some(code), _) => Some(exit(&output, code)),
        (None, Some(session)) => Some(ToolOutput::new(output, Status::Running(Some(session)))),
        (None, None) => with_header(&output),
    }
}

/// The result of a command that has exited, or that the host killed for its slowness.
pub(super) fn exit(output: &str, code: i64) -> ToolOutput {
    let output = without_line_count(output);
    if code != 0 && output.starts_with(TIMEOUT) {
        return ToolOutput::new(output, Status::Ended(Ending::TimedOut));
    }
    ToolOutput::new(output, Status::Exited(code))
}

fn without_line_count(output: &str) -> &str {
    let counted = output.strip_prefix(LINE_COUNT).and_then(leading_integer);
    counted.map_or(output, |(_, rest)| rest.trim_start_matches('\n'))
}

/// Lines about the process, then `Output:` and what it printed.
fn with_header(text: &str) -> Option<ToolOutput> {
    let mut status = Status::Succeeded;
    let mut rest = text;
    // A patch that was sent through the shell has two headers.
    for _ in 0..2 {
        let Some((said, body)) = header(rest) else { break };
        (status, rest) = (said.unwrap_or(status), body);
    }
    match status {
        _ if rest.len() == text.len() => None,
        Status::Exited(code) => Some(exit(rest, code)),
        status => Some(ToolOutput::new(without_line_count(rest), status)),
    }
}

fn header(text: &str) -> Option<(Option<Status>, &str)> {
    let mut status = None;
    let mut rest = text;
    while !rest.is_empty() {
        let is_first = rest.len() == text.len();
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        rest = after;
        let value = |labels: &[&str]| labels.iter().find_map(|label| line.strip_prefix(label));
        if line == "Output:" && !is_first {
            return Some((status, rest));
        } else if let Some(code) = value(&["Exit code: ", "Process exited with code "]) {
            status = Some(Status::Exited(code.trim().parse().ok()?));
        } else if let Some(job) = value(&["Process running with session ID "]) {
            status = Some(Status::Running(Some(job.trim().to_owned())));
        } else if line == "aborted by user" && !is_first {
            return Some((Some(Status::Ended(Ending::Interrupted)), rest));
        } else if !starts_with_any(line, &TRIVIA) {
            return None;
        }
    }
    None
}
