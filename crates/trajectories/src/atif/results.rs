//! ATIF has no field for how a call went, so each agent's results are read in its own manner.

use sakshi_model::event::Ending;
use sakshi_transcript::calls::{ended, exited};
use sakshi_transcript::json::Members;

use super::screen::Screen;
use crate::agent::{Agent, RecordedResult, ResultReader};
use crate::recorder::Recorder;
use crate::results;
use crate::swe_agent::WindowedEditor;

/// Whether mini-swe-agent's command to submit was answered like any other, and so did not.
pub(super) fn shows_failure_to_submit(result: &Members) -> bool {
    let report = results::of_mini(&result.get("content").joined_text());
    report.is_some_and(|report| report.exit_code.is_some_and(|code| code != 0))
}

/// Records the results of one step, whose `extra` is `about_step`.
pub(super) fn record(
    agent: Option<&Agent>,
    results: &[Members],
    about_step: &Members,
    editor: &mut WindowedEditor,
    recorder: &mut Recorder,
) {
    for result in results {
        let id = result.get("source_call_id").string();
        // The converters of some agents number a result otherwise than its call.
        let id = id.as_deref().filter(|id| recorder.awaits(Some(id)));
        let text = result.get("content").joined_text();
        let own = result.get("extra").members();
        let extra = if result.has("extra") || results.len() > 1 { &own } else { about_step };
        let nested = extra.first_of(&["tool_metadata", "metadata"]).get("exit_code");
        let result = RecordedResult {
            text: &text,
            extra,
            is_error: extra.first_of(&["tool_result_is_error", "is_error"]).is_true(),
            exit_code: extra.first_of(&["exit_code", "returncode"]).or(nested).integer(),
        };
        match (Screen::of(&text), agent.map(|agent| agent.result)) {
            (Some(screen), _) => screen.record(recorder),
            (None, Some(ResultReader::Record(record))) => {
                if let Some(tool) = recorder.awaited(id).map(|call| call.tool)
                    && let Some(id) = recorder.take(id)
                {
                    record(tool, &result, &id, recorder.builder);
                }
            }
            (None, reader) => recorder.answer(id, |tool| {
                let observation = match (reader, result.exit_code) {
                    (Some(ResultReader::Report(read)), _) => read(tool, &result).into(),
                    (_, Some(code)) => exited(tool, result.text, code).into(),
                    _ if result.is_error => ended(result.text, Ending::Failed).into(),
                    _ => results::read(tool, result.text),
                };
                editor.see(&observation.report);
                observation
            }),
        }
    }
}
