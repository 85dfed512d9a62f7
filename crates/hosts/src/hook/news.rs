//! What a hook tells, in the same terms for every host. Some of it may be known already.

use jiff::Timestamp;
use sakshi_supervisor::event::{Call, Cut, Ending, Event, EventKind, Report, Tool, Via};
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::permission::Permission;
use crate::calls::{self, Request};
use crate::ledger;
use crate::strings::clip;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum News {
    Start,
    Compact,
    /// A message in the user's name, unless it is only a notice of the host's.
    Prompt(Option<String>),
    /// A message that the host says is not the user's.
    Relayed(String),
    /// The transcript says that the user typed this, the latest message.
    Typed(String),
    /// Prompts that the agent has scheduled for itself.
    Scheduled(Source, Vec<String>),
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
    Before(Deed, Option<Errand>),
    /// The host is about to ask its user. It is no event.
    Permission(Permission),
    After(Deed, Outcome),
    /// A result that is told again at the end of its batch, or only there.
    Recap(Deed, Outcome),
    /// A background job has ended, with the result that a shell command would have.
    JobEnd(String, Outcome),
    Sighting(Sighting),
    /// The transcript shows a compaction at this time.
    SightedCompact(Timestamp),
    /// There is no transcript to tell what became of calls without a result.
    Blind,
    /// The model will be shown an error and no context. This is its message, if a reply may stand
    /// in for it.
    BareError(Option<String>),
}

/// What tells of scheduled prompts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Source {
    /// The call that schedules one, or the host's file of lasting jobs.
    Job,
    /// The host's list of all that are still to come.
    List,
    /// The transcript, which also has those that are over.
    History,
}

/// A call, in a shape that can be stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Deed {
    pub(crate) id: Option<String>,
    pub(crate) tool: Tool,
    input: String,
    old: Option<String>,
    new: Option<String>,
    more_paths: Vec<String>,
    /// Its folder, if it names one.
    pub(crate) cwd: Option<String>,
    /// Of the text as the host gave it, so that editing the text does not part a call from its
    /// result.
    pub(super) digest: Digest,
}

/// A report, in a shape that can be stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outcome {
    output: String,
    exit_code: Option<i64>,
    pub(crate) ending: Option<Ending>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cut: Option<Cut>,
    /// The background job that the call has become.
    pub(crate) job: Option<String>,
}

/// What a call asks of a subagent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Errand {
    pub(crate) kind: Option<String>,
    pub(crate) task: String,
}

/// A result that was found in the transcript.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub(crate) deed: Deed,
    pub(crate) outcome: Outcome,
    pub(crate) at: Option<Timestamp>,
    /// Whether hooks know the call by the same id.
    pub(crate) shares_id: bool,
    /// Whether the host may have made the call without running any hook.
    pub(crate) may_be_unannounced: bool,
    /// Whether it is a command that was typed into an open shell.
    #[serde(default)]
    pub(crate) is_typed: bool,
}

impl News {
    pub(super) fn permission(&self) -> Option<&Permission> {
        if let Self::Permission(permission) = self { Some(permission) } else { None }
    }

    pub(super) fn redact_file_values(&mut self) {
        match self {
            Self::Before(deed, _) => deed.redact_file_values(&mut String::new()),
            Self::After(deed, outcome)
            | Self::Recap(deed, outcome)
            | Self::Sighting(Sighting { deed, outcome, .. }) => {
                deed.redact_file_values(&mut outcome.output)
            }
            Self::Permission(permission) => permission.edit_text(&mut |text| {
                let mut call = Call::new(Tool::Shell, text.as_str());
                sakshi_supervisor::redact_file_values(&mut call, &mut String::new());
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
            Self::JobEnd(_, outcome) => outcome.edit_text(edit),
            Self::Before(deed, errand) => {
                deed.edit_text(edit);
                errand.iter_mut().for_each(|errand| edit(&mut errand.task));
            }
            Self::After(deed, outcome)
            | Self::Recap(deed, outcome)
            | Self::Sighting(Sighting { deed, outcome, .. }) => {
                deed.edit_text(edit);
                outcome.edit_text(edit);
            }
            Self::Start
            | Self::Compact
            | Self::SubagentStart { .. }
            | Self::SightedCompact(_)
            | Self::Unlogged
            | Self::Blind => {}
        }
    }
}

/// The prompts among a transcript's events that no hook tells of. A slash command's text is left
/// out once the user has typed something else.
pub(crate) fn side_prompts(events: Vec<Event>) -> Vec<News> {
    let mut news = Vec::new();
    for event in events {
        match (event.kind, event.via, event.at) {
            (
                EventKind::Prompt(text),
                Some(via @ (Via::SlashCommand | Via::UserShell)),
                Some(at),
            ) => {
                news.push(News::SidePrompt(via, text, at));
            }
            (EventKind::Prompt(_), None | Some(Via::Relayed), _) => {
                news.retain(|it| !matches!(it, News::SidePrompt(Via::SlashCommand, ..)));
            }
            _ => {}
        }
    }
    news
}

impl Deed {
    /// `base` is the folder that the request's own is relative to.
    pub(crate) fn new(request: Request, id: Option<String>, base: Option<&str>) -> Self {
        let Request { call, workdir } = request;
        let (input, old, new) = (clip(call.input), call.old.map(clip), call.new.map(clip));
        let sides = [&old, &new].map(|side| side.as_deref().unwrap_or_default());
        Self {
            digest: Digest::of(&input).and(sides[0]).and(sides[1]),
            cwd: ledger::name(workdir.as_deref()).map(|folder| calls::resolve(base, &folder)),
            id,
            tool: call.tool,
            input,
            old,
            new,
            more_paths: call.more_paths,
        }
    }

    pub(crate) fn input(&self) -> &str {
        &self.input
    }

    pub(super) fn call(&self, id: &str) -> Call {
        let mut call = Call::new(self.tool, &self.input);
        call.id = Some(id.to_owned());
        call.old.clone_from(&self.old);
        call.new.clone_from(&self.new);
        call.more_paths.clone_from(&self.more_paths);
        call
    }

    pub(super) fn edit_text(&mut self, edit: &mut impl FnMut(&mut String)) {
        let sides = self.old.iter_mut().chain(&mut self.new);
        sides.chain([&mut self.input]).chain(&mut self.more_paths).for_each(edit);
    }

    pub(super) fn redact_file_values(&mut self, output: &mut String) {
        let mut call = self.call("");
        sakshi_supervisor::redact_file_values(&mut call, output);
        (self.input, self.old, self.new) = (call.input, call.old, call.new);
    }

    pub(super) fn keep_paths(&mut self, most: usize) {
        self.more_paths.truncate(most);
    }
}

impl Outcome {
    pub(crate) fn is_running(&self) -> bool {
        self.ending == Some(Ending::Running)
    }

    /// Whether the tool itself went wrong, which a command that exits with an error has not.
    pub(crate) fn is_mishap(&self) -> bool {
        !matches!(self.ending, None | Some(Ending::Ok | Ending::Running))
    }

    pub(super) fn report(&self, tool: Tool) -> Report {
        let mut report = match (self.exit_code, self.ending) {
            (Some(code), None) => calls::exited(tool, &self.output, code),
            (Some(0), Some(Ending::Failed)) => {
                Report::new(&self.output, Some(0)).ended(Ending::Failed)
            }
            (_, Some(ending)) => calls::ended(&self.output, ending),
            (None, None) => Report::new(&self.output, None),
        };
        report.cut = self.cut;
        calls::clipped(tool, report)
    }

    /// An output that is shortened to wait in the spool is cut like any other.
    fn edit_text(&mut self, edit: &mut impl FnMut(&mut String)) {
        let lines = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count();
        let before = lines(&self.output);
        edit(&mut self.output);
        self.cut = self.cut.or((lines(&self.output) < before).then_some(Cut::Middle));
    }
}

impl From<Report> for Outcome {
    fn from(report: Report) -> Self {
        let Report { output, exit_code, ending, cut, .. } = report;
        Self { output: clip(output), exit_code, ending, cut, job: None }
    }
}

impl Sighting {
    /// The result that a transcript's event tells of, if it is one.
    pub(crate) fn of(event: Event) -> Option<Self> {
        let EventKind::Tool(mut call, report) = event.kind else { return None };
        let id = call.id.take();
        Some(Self {
            deed: Deed::new(Request { call, workdir: event.cwd }, id, None),
            outcome: report.into(),
            at: event.at,
            shares_id: false,
            may_be_unannounced: true,
            is_typed: event.via == Some(Via::Stdin),
        })
    }
}
