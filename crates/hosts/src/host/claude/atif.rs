//! Claude Code's runs as Harbor converts them to ATIF.

use sakshi_model::event::{Report, Tool};
use sakshi_trajectories::{Agent, RecordedResult, ResultReader};

use super::results::{self, RawResult};
use super::{prompts, tools};

pub(super) const AGENT: Agent = Agent {
    names: &["claude"],
    call: |name, input| tools::call(name, input).into(),
    message: prompts::message,
    result: ResultReader::Report(report),
};

/// What Harbor adds to a result, after the text that the model was shown.
const ADDITIONS: [&str; 4] = ["\n\n[stdout]\n", "\n\n[stderr]\n", "\n\n[metadata] ", FAILURE];
const FAILURE: &str = "\n\n[error] tool reported failure";

fn report(tool: Tool, result: &RecordedResult) -> Report {
    let metadata = result.extra.first_of(&["tool_result_metadata", "metadata"]).members();
    let original = metadata.get("raw_tool_result").members();
    let shown = original.get("content").joined_text();
    let added_at = ADDITIONS.iter().filter_map(|addition| result.text.find(addition)).min();
    let text = match original.has("content") {
        true => &shown,
        false => &result.text[..added_at.unwrap_or(result.text.len())],
    };
    let is_error = result.is_error
        || original.get("is_error").is_true()
        || result.text.ends_with(FAILURE)
        || !original.has("content") && results::reads_as_error(tool, text);
    let details = metadata.get("tool_use_result");
    results::report(tool, &RawResult { text, is_error, details, ..RawResult::default() }).0
}
