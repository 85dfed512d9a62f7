//! An event, as far as it bears on the tree.

use jiff::Timestamp;
use sakshi_analysis::ParsedCall;
use sakshi_analysis::edits::Change;

use sakshi_model::event::{Call, Ending, Event, EventKind, Tool};
use sakshi_policy::CheckRules;
use sakshi_text::{Digest, head, path};

use crate::Reason;

/// So much of a call's text is searched for the names of ignored files.
const SEARCHED: usize = 16 << 10;
const MOST_NAMES: usize = 64;

/// An event at which a snapshot is taken.
#[derive(Debug)]
pub struct Moment {
    pub(crate) run: String,
    pub(crate) agent: Option<String>,
    pub(crate) now: Timestamp,
    pub(crate) reason: Reason,
    pub(crate) call: Option<CallMoment>,
    /// When the call that it ends really began, if that is known.
    pub(crate) began: Option<Timestamp>,
}

#[derive(Debug)]
pub(crate) struct CallMoment {
    pub(crate) parsed: ParsedCall,
    /// The host's id and the call's text. A result may come with only one of them.
    pub(crate) keys: [Option<Digest>; 2],
    /// Whole paths that its text may name.
    pub(crate) names: Vec<String>,
    pub(crate) ending: Option<Ending>,
    /// It is a patch that renames a file, and so writes one that is not among its edits.
    moves_files: bool,
    /// No event comes before this result, so all since the last look belongs to it.
    pub(crate) stands_alone: bool,
}

/// What the loop has made of a moment.
#[derive(Debug, Clone, Default)]
pub struct Conclusion {
    pub step: u64,
    /// The call will not run.
    pub is_held: bool,
    /// Whether the tests pass on this content, if the event has shown that.
    pub is_passing: Option<bool>,
    /// The losses that became findings.
    pub found: Vec<u64>,
    /// The event is in the store or the spool, so its facts need not be told again.
    pub is_recorded: bool,
}

impl Moment {
    /// `None` for an event that changes no file, such as a call that only reads.
    pub fn of(
        event: &Event,
        run: &str,
        folder: &str,
        checks: &CheckRules,
        now: Timestamp,
    ) -> Option<Self> {
        let call = |call: &Call, ending| {
            let is_look = matches!(call.tool, Tool::Read | Tool::Search);
            let mut parsed = (!is_look)
                .then(|| ParsedCall::of(call, folder, checks))
                .filter(ParsedCall::may_write)?;
            parsed.take_disk_facts(&crate::disk::facts(call, folder, folder, None), None);
            let keys = [call.id.as_ref().map(Digest::of), Some(Digest::of(&call.input))];
            Some(CallMoment {
                names: names(call, &parsed),
                parsed,
                keys,
                ending,
                moves_files: call.input.contains("\n*** Move to:"),
                stands_alone: false,
            })
        };
        let (reason, call) = match &event.kind {
            EventKind::Start => (Reason::Start, None),
            EventKind::Prompt(_) => (Reason::Prompt, None),
            EventKind::Stop(_) => (Reason::Stop, None),
            EventKind::Call(it) => (Reason::BeforeCall, Some(call(it, None)?)),
            EventKind::Tool(it, report) => (Reason::AfterCall, Some(call(it, report.ending)?)),
            EventKind::Compact | EventKind::SelfReport(_) => return None,
        };
        let run = sakshi_secrets::redact(run).into_owned();
        Some(Self { run, agent: event.agent.clone(), now, reason, call, began: None })
    }

    /// The same for a result whose host has timed the call.
    #[must_use]
    pub fn having_run_for(self, time: Option<std::time::Duration>) -> Self {
        Self { began: time.and_then(|time| self.now.checked_sub(time).ok()), ..self }
    }

    /// The same for a source whose results need no event before them.
    #[must_use]
    pub fn standing_alone(mut self) -> Self {
        self.call.iter_mut().for_each(|call| call.stands_alone = true);
        self
    }
}

impl CallMoment {
    /// The files of an editing tool. Any other call may change any file.
    pub(crate) fn edited(&self) -> Option<impl Iterator<Item = &str>> {
        (self.parsed.tool == Tool::Edit && !self.moves_files)
            .then(|| self.parsed.edits.iter().map(|edit| edit.path.as_str()))
    }

    /// The files in which it names the very text that it replaces, or the folder in which a linter or its like does.
    pub(crate) fn targeted(&self) -> impl Iterator<Item = &str> {
        let edits_in_place =
            self.parsed.each_command().any(|it| matches!(it.program(), "sed" | "perl"));
        let is_targeted = move |change| match change {
            Change::Replace { from, .. } => from != Digest::of(""),
            Change::Undo => true,
            Change::Unknown => edits_in_place,
            Change::Write(_) | Change::Restore | Change::Delete => false,
        };
        self.parsed
            .edits
            .iter()
            .filter(move |edit| edit.named && is_targeted(edit.change))
            .map(|it| it.path.as_str())
            .chain(self.parsed.only_maintains().then(|| self.parsed.folder()))
    }

    pub(crate) fn runs_undo(&self) -> bool {
        self.parsed
            .each_command()
            .any(|it| it.line().contains("sakshi") && it.line().contains("undo"))
    }
}

/// Any word that looks like a file's name counts, also in inline code and in a script that is written.
fn names(call: &Call, parsed: &ParsedCall) -> Vec<String> {
    let of_commands = parsed.each_command().filter(|it| !it.remote).flat_map(|command| {
        let words = command.operands().chain(command.redirects.iter().map(|it| it.path.as_str()));
        words
            .filter(|word| !word.contains(char::is_whitespace))
            .map(|word| path::resolve(&command.folder, word))
    });
    let texts = [Some(&call.input), call.new.as_ref()].into_iter().flatten();
    let quoted = texts.flat_map(|text| head(text, SEARCHED).split(['\'', '"']).skip(1).step_by(2));
    let is_name = |word: &&str| {
        word.contains('.') && word.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c))
    };
    let edited = parsed.edits.iter().map(|edit| edit.path.clone());
    let all = edited
        .chain(of_commands)
        .chain(quoted.filter(is_name).map(|word| path::resolve(parsed.folder(), word)));
    all.take(MOST_NAMES).collect()
}
