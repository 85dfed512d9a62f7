//! What a hook tells, in the same terms for every host. Some of it may be known already.

use jiff::Timestamp;
use sakshi_analysis::secret_files::redact_file_values;
use sakshi_model::event::{Call, Cut, Ending, Event, EventKind, Report, Tool, Via};
use sakshi_text::Digest;
use sakshi_transcript::calls::{self, ToolCall};
use sakshi_transcript::json::strings::{self, clip};
use serde::{Deserialize, Serialize};

use super::permission::Permission;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum HookEvent {
    Start,
    Compact,
    /// A message in the user's name, unless it is only a notice of the host's.
    Prompt(Option<String>),
    /// A message that the host says is not the user's.
    Relayed(String),
    /// The transcript says that the user typed this, the latest message.
    Typed(String),
    /// Prompts that the agent has scheduled for itself.
    Scheduled(ScheduleSource, Vec<String>),
    /// The prompt was not typed in a terminal. It is the user's only if it is the first since the
    /// session's start, or if no hook told of a start, as in an editor.
    Unlogged,
    /// The transcript shows a prompt that no hook tells of, written at this time.
    SidePrompt(Via, String, Timestamp),
    Stop {
        text: String,
        /// A hook has already kept this turn from ending.
        is_prolonged: bool,
    },
    SubagentStart {
        kind: Option<String>,
    },
    Before(HookCall, Option<SubagentTask>),
    /// The host is about to ask its user. It is no event.
    Permission(Permission),
    After(HookCall, HookResult),
    /// A result that is told again at the end of its batch, or only there.
    #[serde(rename = "Recap")]
    BatchResult(HookCall, HookResult),
    /// A background job has ended, with the result that a shell command would have.
    JobEnd(String, HookResult),
    #[serde(rename = "Sighting")]
    FromTranscript(TranscriptResult),
    /// The transcript shows a compaction at this time.
    #[serde(rename = "SightedCompact")]
    CompactedAt(Timestamp),
    /// There is no transcript to tell what became of calls without a result.
    #[serde(rename = "Blind")]
    NoTranscript,
    /// The model will be shown an error and no context. This is its message, if a reply may stand
    /// in for it.
    BareError(Option<String>),
}

/// What tells of scheduled prompts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum ScheduleSource {
    /// The call that schedules one, or the host's file of lasting jobs.
    Job,
    /// The host's list of all that are still to come.
    List,
    /// The transcript, which also has those that are over.
    History,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct HookCall {
    #[serde(flatten)]
    pub(crate) inner: Call,
    /// Its folder, if it names one.
    pub(crate) cwd: Option<String>,
    /// Of the text as the host gave it, so that editing the text does not part a call from its
    /// result.
    pub(super) digest: Digest,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct HookResult {
    #[serde(flatten)]
    pub(crate) report: Report,
    /// The background job that the call has become.
    pub(crate) job: Option<String>,
}

/// What a call asks of a subagent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SubagentTask {
    pub(crate) kind: Option<String>,
    #[serde(rename = "task")]
    pub(crate) text: String,
}

/// A result that was found in the transcript.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TranscriptResult {
    #[serde(rename = "deed")]
    pub(crate) call: HookCall,
    #[serde(rename = "outcome")]
    pub(crate) result: HookResult,
    pub(crate) at: Option<Timestamp>,
    /// Whether hooks know the call by the same id.
    pub(crate) shares_id: bool,
    /// Whether the host may have made the call without running any hook.
    pub(crate) may_be_unannounced: bool,
    /// Whether it is a command that was typed into an open shell.
    #[serde(default)]
    pub(crate) is_typed: bool,
}

impl HookEvent {
    pub(super) fn permission(&self) -> Option<&Permission> {
        if let Self::Permission(permission) = self { Some(permission) } else { None }
    }

    pub(super) fn redact_file_values(&mut self) {
        match self {
            Self::Before(call, _) => redact_file_values(&mut call.inner, &mut String::new()),
            Self::After(call, result)
            | Self::BatchResult(call, result)
            | Self::FromTranscript(TranscriptResult { call, result, .. }) => {
                redact_file_values(&mut call.inner, &mut result.report.output)
            }
            Self::Permission(permission) => permission.edit_text(&mut |text| {
                let mut call = Call::new(Tool::Shell, text.as_str());
                redact_file_values(&mut call, &mut String::new());
                *text = call.input;
            }),
            _ => {}
        }
    }

    pub(super) fn edit_text(&mut self, edit: &mut impl FnMut(&mut String)) {
        match self {
            Self::Prompt(text) | Self::BareError(text) => text.iter_mut().for_each(edit),
            Self::Stop { text, .. }
            | Self::SidePrompt(_, text, _)
            | Self::Relayed(text)
            | Self::Typed(text) => edit(text),
            Self::Scheduled(_, prompts) => prompts.iter_mut().for_each(edit),
            Self::Permission(permission) => permission.edit_text(edit),
            Self::JobEnd(_, result) => result.edit_text(edit),
            Self::Before(call, task) => {
                call.edit_text(edit);
                task.iter_mut().for_each(|task| edit(&mut task.text));
            }
            Self::After(call, result)
            | Self::BatchResult(call, result)
            | Self::FromTranscript(TranscriptResult { call, result, .. }) => {
                call.edit_text(edit);
                result.edit_text(edit);
            }
            Self::Start
            | Self::Compact
            | Self::SubagentStart { .. }
            | Self::CompactedAt(_)
            | Self::Unlogged
            | Self::NoTranscript => {}
        }
    }
}

/// The prompts among a transcript's events that no hook tells of. A slash command's text is left
/// out once the user has typed something else.
pub(crate) fn side_prompts(events: Vec<Event>) -> Vec<HookEvent> {
    let mut prompts = Vec::new();
    for event in events {
        let EventKind::Prompt(text) = event.kind else { continue };
        match (event.via, event.at) {
            (Some(via @ (Via::SlashCommand | Via::UserShell)), Some(at)) => {
                prompts.push(HookEvent::SidePrompt(via, text, at));
            }
            (None | Some(Via::Relayed), _) => {
                prompts.retain(|it| !matches!(it, HookEvent::SidePrompt(Via::SlashCommand, ..)));
            }
            _ => {}
        }
    }
    prompts
}

impl HookCall {
    /// `base` is the folder that the call's own is relative to.
    pub(crate) fn new(
        ToolCall { call, workdir }: ToolCall,
        id: Option<String>,
        base: Option<&str>,
    ) -> Self {
        let inner = calls::clipped_call(call, id);
        let sides = [&inner.old, &inner.new].map(|side| side.as_deref().unwrap_or_default());
        let digest = Digest::of(&inner.input).and(sides[0]).and(sides[1]);
        let cwd = strings::name(workdir.as_deref()).map(|folder| calls::resolve(base, &folder));
        Self { inner, cwd, digest }
    }

    pub(super) fn with_id(&self, id: &str) -> Call {
        Call { id: Some(id.to_owned()), ..self.inner.clone() }
    }

    pub(super) fn edit_text(&mut self, edit: &mut impl FnMut(&mut String)) {
        let Call { input, old, new, more_paths, .. } = &mut self.inner;
        old.iter_mut().chain(new).chain([input]).chain(more_paths).for_each(edit);
    }
}

impl HookResult {
    pub(crate) fn is_running(&self) -> bool {
        self.report.ending == Some(Ending::Running)
    }

    /// Whether the tool itself went wrong, which a command that exits with an error has not.
    pub(crate) fn is_tool_error(&self) -> bool {
        !matches!(self.report.ending, None | Some(Ending::Ok | Ending::Running))
    }

    /// The report as that of this sort of tool, which the end of a background job does not tell.
    pub(super) fn report_of(&self, tool: Tool) -> Report {
        let Report { output, exit_code, ending, cut, .. } = &self.report;
        let mut report = match (*exit_code, *ending) {
            (Some(code), None) => calls::exited(tool, output, code),
            (Some(0), Some(Ending::Failed)) | (None, _) => self.report.clone(),
            (Some(_), Some(ending)) => calls::ended(output, ending),
        };
        report.cut = *cut;
        calls::clipped(tool, report)
    }

    /// An output that is shortened to wait in the spool is cut like any other.
    fn edit_text(&mut self, edit: &mut impl FnMut(&mut String)) {
        let lines = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count();
        let Report { output, cut, .. } = &mut self.report;
        let before = lines(output);
        edit(output);
        *cut = cut.or((lines(output) < before).then_some(Cut::Middle));
    }
}

impl From<Report> for HookResult {
    fn from(report: Report) -> Self {
        Self { report: Report { output: clip(report.output), ..report }, job: None }
    }
}

impl TranscriptResult {
    /// The result that a transcript's event tells of, if it is one.
    pub(crate) fn of(event: Event) -> Option<Self> {
        let EventKind::Tool(mut call, report) = event.kind else { return None };
        let id = call.id.take();
        Some(Self {
            call: HookCall::new(ToolCall { call, workdir: event.cwd }, id, None),
            result: report.into(),
            at: event.at,
            shares_id: false,
            may_be_unannounced: true,
            is_typed: event.via == Some(Via::Stdin),
        })
    }
}
