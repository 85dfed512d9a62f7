//! The runs of Gemini CLI and its fork Qwen Code, as Harbor converts them to ATIF.

use sakshi_model::event::{Ending, Report, Tool};
use sakshi_trajectories::{Agent, RecordedResult, ResultReader, plain_report};

use super::results::{self, Status};
use super::tools;

pub(super) const AGENT: Agent = Agent {
    names: &["gemini", "qwen-code"],
    call: tools::request,
    message: |text| Some(text.to_owned()),
    result: ResultReader::Report(report),
};

fn report(tool: Tool, result: &RecordedResult) -> Report {
    let is_error =
        result.is_error || plain_report(tool, result.text).ending == Some(Ending::Failed);
    let report =
        results::report(tool, result.text, if is_error { Status::Error } else { Status::Success });
    // Harbor drops the host's verdict on an edit, so only its words can tell.
    if tool != Tool::Shell && !is_error { plain_report(tool, &report.output) } else { report }
}
