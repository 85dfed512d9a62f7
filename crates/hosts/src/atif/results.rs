//! ATIF has no field for how a call went, so each agent's results are read in its own manner.

use sakshi_supervisor::event::{Ending, Tool};

use super::screen::Screen;
use crate::calls::{ended, exited};
use crate::json::Members;
use crate::swe_agent::Editor;
use crate::trajectory::Recorder;
use crate::trajectory::results::{self, Answer};
use crate::{claude, codex, gemini};

/// What Harbor adds to a result of Claude Code's, after the text that the model was shown.
const CLAUDE_ADDITIONS: [&str; 4] =
    ["\n\n[stdout]\n", "\n\n[stderr]\n", "\n\n[metadata] ", FAILURE];
const FAILURE: &str = "\n\n[error] tool reported failure";

/// The agents whose results do not show their own manner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Agent {
    Claude,
    Codex,
    Gemini,
    Other,
}

impl Agent {
    pub(super) fn named(name: &str) -> Self {
        let name = name.to_ascii_lowercase();
        let known = [
            ("claude", Self::Claude),
            ("codex", Self::Codex),
            ("gemini", Self::Gemini),
            ("qwen-code", Self::Gemini),
        ];
        known.iter().find(|(start, _)| name.starts_with(start)).map_or(Self::Other, |it| it.1)
    }
}

/// Whether mini-swe-agent's command to submit was answered like any other, and so did not.
pub(super) fn shows_failure_to_submit(result: &Members) -> bool {
    let report = results::of_mini(&result.get("content").joined_text());
    report.is_some_and(|report| report.exit_code.is_some_and(|code| code != 0))
}

/// Records the results of one step, whose `extra` is `about_step`.
pub(super) fn record(
    agent: Agent,
    results: &[Members],
    about_step: &Members,
    editor: &mut Editor,
    recorder: &mut Recorder,
) {
    for result in results {
        let id = result.get("source_call_id").string();
        // The converters of some agents number a result otherwise than its call.
        let id = id.as_deref().filter(|id| recorder.awaits(Some(id)));
        let text = result.get("content").joined_text();
        let own = result.get("extra").members();
        let extra = if result.has("extra") || results.len() > 1 { &own } else { about_step };
        if let Some(screen) = Screen::of(&text) {
            screen.record(recorder);
        } else if agent == Agent::Codex {
            let Some(tool) = recorder.awaited(id).map(|call| call.tool) else { continue };
            let answer = match exit_code(extra) {
                Some(code) => codex::results::exit(&text, code),
                None => codex::results::read(tool, &text),
            };
            recorder
                .take(id)
                .into_iter()
                .for_each(|id| answer.clone().record(&id, recorder.ledger));
        } else {
            recorder.answer(id, |tool| {
                let answer = read(agent, tool, &text, extra);
                editor.see(&answer.report);
                answer
            });
        }
    }
}

fn exit_code(extra: &Members) -> Option<i64> {
    let nested = extra.first_of(&["tool_metadata", "metadata"]).get("exit_code");
    extra.first_of(&["exit_code", "returncode"]).or(nested).integer()
}

fn read(agent: Agent, tool: Tool, text: &str, extra: &Members) -> Answer {
    let is_error = extra.first_of(&["tool_result_is_error", "is_error"]).is_true();
    match (agent, exit_code(extra)) {
        (Agent::Claude, _) => of_claude(tool, text, is_error, extra),
        (Agent::Gemini, _) => {
            let is_error = is_error || results::plain(tool, text).ending == Some(Ending::Failed);
            let outcome = if is_error {
                gemini::results::Outcome::Error
            } else {
                gemini::results::Outcome::Success
            };
            let report = gemini::results::report(tool, text, outcome);
            // Harbor drops the host's verdict on an edit, so only its words can tell.
            if tool != Tool::Shell && !is_error {
                results::plain(tool, &report.output)
            } else {
                report
            }
            .into()
        }
        (_, Some(code)) => exited(tool, text, code).into(),
        _ if is_error => ended(text, Ending::Failed).into(),
        _ => results::read(tool, text),
    }
}

fn of_claude(tool: Tool, content: &str, is_error: bool, extra: &Members) -> Answer {
    let metadata = extra.first_of(&["tool_result_metadata", "metadata"]).members();
    let original = metadata.get("raw_tool_result").members();
    let shown = original.get("content").joined_text();
    let added_at = CLAUDE_ADDITIONS.iter().filter_map(|addition| content.find(addition)).min();
    let text = if original.has("content") {
        &shown
    } else {
        &content[..added_at.unwrap_or(content.len())]
    };
    let is_error = is_error
        || original.get("is_error").is_true()
        || content.ends_with(FAILURE)
        || !original.has("content") && claude::results::reads_as_error(tool, text);
    let details = metadata.get("tool_use_result");
    let answer =
        claude::results::Answer { text, is_error, is_denied: false, details, transcript: None };
    claude::results::report(tool, &answer).0.into()
}
