//! Agents that benchmarks run, and whose tools and results another crate can read.

use sakshi_model::event::{Report, Tool};
use sakshi_transcript::Formats;
use sakshi_transcript::builder::EventBuilder;
use sakshi_transcript::calls::ToolCall;
use sakshi_transcript::json::{Json, Members};

/// What the caller knows. It is a type because a format is made of plain functions, which hold no data.
pub trait Catalog {
    /// The agents whose tools and results can be read.
    fn agents() -> &'static [Agent];

    /// Every format, so that a run of another than its file's can be named.
    fn formats() -> Formats;
}

/// How to read what a benchmark has recorded of one agent.
#[derive(Debug, Clone, Copy)]
pub struct Agent {
    /// How its name begins in ATIF, in lower case.
    pub names: &'static [&'static str],
    /// The call that a tool's name and input stand for, which is `Other` unless the tool is its own.
    pub call: fn(&str, Json) -> ToolCall,
    /// A user message without what the agent has added, unless it is only a notice.
    pub message: fn(&str) -> Option<String>,
    /// ATIF has no field for how a call went, so that is told from the agent's own words.
    pub result: ResultReader,
}

#[derive(Debug, Clone, Copy)]
pub enum ResultReader {
    /// Each tells of its own call only.
    Report(fn(Tool, &RecordedResult) -> Report),
    /// One may also end an earlier call, so the function records it, for the call with this id.
    Record(fn(Tool, &RecordedResult, &str, &mut EventBuilder)),
}

/// A result as ATIF has it.
#[derive(Debug)]
pub struct RecordedResult<'a> {
    pub text: &'a str,
    /// What the converter has kept beside that.
    pub extra: &'a Members<'a>,
    /// Whether `extra` marks it as an error.
    pub is_error: bool,
    /// The exit code in `extra`.
    pub exit_code: Option<i64>,
}
