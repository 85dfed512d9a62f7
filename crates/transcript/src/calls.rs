//! The spelling of calls that is common to all hosts.

mod command;
pub mod patch;

use sakshi_model::event::{Call, Ending, Report, Tool};

use crate::json::strings::clip;
use crate::json::{Json, Members};
use crate::output;

pub use self::command::command;

/// The model APIs' random ids are longer than this. Local model servers use short ones again.
pub const SHORTEST_UNIQUE_ID: usize = 16;

/// A call, and the folder that it asks to run in.
#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    pub call: Call,
    /// Absolute, or relative to the session's working directory.
    pub workdir: Option<String>,
}

impl From<Call> for ToolCall {
    fn from(call: Call) -> Self {
        Self { call, workdir: None }
    }
}

/// A tool that the supervisor knows nothing about.
pub fn other(name: &str, arguments: Json) -> Call {
    let arguments = if arguments.is_present() { arguments.canonical() } else { "{}".to_owned() };
    Call::new(Tool::Other, format!("{name} {arguments}"))
}

/// A read or search of the first of `subject_keys`. The other arguments follow in brackets, so
/// that paging through a file does not look like one call repeated.
pub fn lookup(tool: Tool, arguments: &Members, subject_keys: &[&str]) -> Option<Call> {
    let subject_key = subject_keys.iter().find(|key| arguments.has(key))?;
    let subject = arguments.get(subject_key).texts().collect::<Vec<_>>().join(" ");
    let mut details: Vec<String> = arguments
        .iter()
        .filter(|(key, _)| key != subject_key && !matches!(&**key, "description" | "kind"))
        .filter_map(|(key, value)| Some(format!("{key}={}", value.string()?)))
        .collect();
    details.sort();
    let input =
        if details.is_empty() { subject } else { format!("{subject} [{}]", details.join(" ")) };
    Some(Call::new(tool, input))
}

/// An edit. An empty `old` means a new file.
pub fn edit(path: Json, old: Option<String>, new: Option<String>) -> Option<Call> {
    let old = old.filter(|old| !old.is_empty());
    Some(Call { old, new, ..Call::new(Tool::Edit, path.text()?) })
}

/// The report of a call that the host says worked.
pub fn success(tool: Tool, output: impl Into<String>) -> Report {
    exited(tool, output, 0)
}

/// The report of a call with an exit code. Only a shell command keeps the code.
pub fn exited(tool: Tool, output: impl Into<String>, code: i64) -> Report {
    match tool {
        Tool::Shell => Report::new(output, Some(code)),
        _ => ended(output, if code == 0 { Ending::Ok } else { Ending::Failed }),
    }
}

pub fn ended(output: impl Into<String>, ending: Ending) -> Report {
    Report::new(output, None).ended(ending)
}

/// The call under this id, with texts of bounded length.
pub fn clipped_call(mut call: Call, id: Option<String>) -> Call {
    (call.input, call.old, call.new) = (clip(call.input), call.old.map(clip), call.new.map(clip));
    call.id = id;
    call
}

/// The report with an output of bounded length. A command's says so if its text shows a cut.
pub fn clipped(tool: Tool, mut report: Report) -> Report {
    report.output = clip(report.output);
    report.cut = (tool == Tool::Shell)
        .then(|| report.cut.or_else(|| output::marked_cut(&report.output)))
        .flatten();
    report
}

/// `folder` as seen from `base`. Paths are text here: the transcript may be from another system.
pub fn resolve(base: Option<&str>, folder: &str) -> String {
    let absolute = folder.starts_with(['/', '\\', '~']) || folder.get(1..2) == Some(":");
    match base {
        Some(base) if matches!(folder, "" | "." | "./") => base.to_owned(),
        Some(base) if !absolute => {
            format!("{}/{}", base.trim_end_matches('/'), folder.trim_start_matches("./"))
        }
        _ => folder.to_owned(),
    }
}
