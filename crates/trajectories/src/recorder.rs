//! Passes a benchmark's run to the event builder, under call ids of our own.
//!
//! The builder pairs results with calls. A benchmark's ids may be missing or used again, so this
//! only works out which of our ids a result means.

use std::collections::VecDeque;

use sakshi_model::event::{Call, Ending, Report, Tool};
use sakshi_text::Digest;
use sakshi_transcript::builder::EventBuilder;
use sakshi_transcript::calls::ended;
use sakshi_transcript::json::{Json, MOST_ENTRIES, Members, strings};
use sakshi_transcript::usage::Usage;

use crate::agent::Agent;
use crate::results::Observation;
use crate::task;
use crate::time::{time, time_of_day};
use crate::tools::{self, Action};

const MOST_AWAITED: usize = 1024;
/// The events of a run wait in memory until all of it is read.
const MOST_WAITING_EVENTS: usize = 1 << 17;
/// Every event holds a copy of the folder.
const LONGEST_FOLDER: usize = 512;

/// What is remembered of a run between its records.
#[derive(Debug, Default)]
pub(crate) struct RunState {
    awaited: VecDeque<PendingCall>,
    calls: u64,
    replies: u64,
    /// The command that still holds the terminal.
    foreground: Option<String>,
    is_full: bool,
    /// For logs of model calls: how many replies the latest log held, and the digest of its last.
    pub(crate) logged: Option<(usize, Digest)>,
}

#[derive(Debug)]
struct PendingCall {
    /// The file's id. It may be missing or used again, so the builder gets one of ours.
    theirs: Option<String>,
    /// `None` for a call that ends the run, and is no step.
    ours: Option<String>,
    reply: u64,
}

pub(crate) struct Recorder<'a> {
    pub(crate) builder: &'a mut EventBuilder,
    pub(crate) progress: &'a mut RunState,
    pub(crate) agents: &'static [Agent],
}

impl Recorder<'_> {
    /// Ends the file's earlier run, if there is one.
    pub(crate) fn begin_run(&mut self, name: Option<String>) {
        self.builder.next_run();
        self.builder.origin.run = name;
        *self.progress = RunState::default();
    }

    /// The items of one of the run's lists.
    pub(crate) fn items<'j>(&mut self, list: Json<'j>) -> Vec<Json<'j>> {
        let items = list.items();
        if items.len() == MOST_ENTRIES {
            self.builder.warn(format!("only the first {MOST_ENTRIES} entries of a run are read"));
        }
        items
    }

    pub(crate) fn objects<'j>(
        &mut self,
        list: Json<'j>,
    ) -> impl Iterator<Item = Members<'j>> + use<'j> {
        self.items(list).into_iter().map(Json::members)
    }

    pub(crate) fn compact(&mut self) {
        if self.has_room() {
            self.builder.compact();
        }
    }

    /// Notes the working directory. One that is known before anything happens is the project.
    pub(crate) fn enter(&mut self, folder: Option<String>) {
        let Some(folder) = folder.filter(|it| (1..=LONGEST_FOLDER).contains(&it.len())) else {
            return;
        };
        if !self.builder.has_started() && folder != "/" {
            self.builder.origin.project.get_or_insert_with(|| folder.clone());
        }
        self.builder.origin.cwd = Some(folder);
    }

    pub(crate) fn set_time(&mut self, written: Json) {
        let earlier = self.builder.origin.at;
        let later = time(written).or_else(|| time_of_day(written, earlier?));
        self.builder.origin.at = later.or(earlier);
    }

    /// A message in the user's name. The scaffold's own urging to go on is no prompt.
    pub(crate) fn prompt(&mut self, message: &str) {
        match task::of(message) {
            Some(task) if self.has_room() => {
                if !self.builder.has_started() {
                    self.enter(task::folder(message));
                }
                self.builder.end_turn();
                self.builder.prompt(task);
            }
            _ => self.builder.discard_message(),
        }
    }

    /// The model has replied. Results without an id belong to the calls from here on.
    pub(crate) fn reply(&mut self, id: Json, usage: Json) {
        self.progress.replies += 1;
        let id = id.string().unwrap_or_else(|| self.progress.replies.to_string());
        self.builder.count_tokens(Usage::of_model_api(&id, &usage.members()));
    }

    /// A message that is the stop unless a call follows it.
    pub(crate) fn say(&mut self, message: &str) {
        if !message.trim().is_empty() {
            self.builder.say(message.trim());
        }
    }

    /// `words` came with the action. If it ends the run, they are part of the last message.
    pub(crate) fn act(&mut self, id: Option<String>, action: Action, words: &str) {
        if !self.has_room() {
            return;
        }
        let ours = match action {
            Action::Call(request) => {
                self.progress.calls += 1;
                self.builder.call(Some(self.progress.calls.to_string()), request)
            }
            Action::Finish(message) => {
                let (words, message) = (words.trim(), message.trim());
                let words = if words == message { "" } else { words };
                self.builder.say(format!("{words}\n\n{message}").trim());
                None
            }
        };
        let RunState { awaited, replies, .. } = self.progress;
        if awaited.len() == MOST_AWAITED {
            awaited.pop_front();
        }
        awaited.push_back(PendingCall {
            theirs: strings::name(id.as_deref()),
            ours,
            reply: *replies,
        });
    }

    /// The call that a result with this id would answer.
    pub(crate) fn awaited(&self, id: Option<&str>) -> Option<&Call> {
        self.builder.unanswered(self.progress.awaited[self.position(id)?].ours.as_ref()?)
    }

    /// Whether a result with this id would answer anything, be it the end of the run.
    pub(crate) fn awaits(&self, id: Option<&str>) -> bool {
        self.position(id).is_some()
    }

    /// How many steps of the latest reply have no result yet.
    pub(crate) fn awaited_in_reply(&self) -> usize {
        let RunState { awaited, replies, .. } = &*self.progress;
        awaited.iter().filter(|call| call.reply == *replies && call.ours.is_some()).count()
    }

    /// Takes the call that a result answers. Returns its id in the builder, if it is a step.
    pub(crate) fn take(&mut self, id: Option<&str>) -> Option<String> {
        self.progress.awaited.remove(self.position(id)?)?.ours
    }

    /// Records a result, which `read` makes out for the sort of tool that was called.
    pub(crate) fn answer(&mut self, id: Option<&str>, read: impl FnOnce(Tool) -> Observation) {
        let Some(ours) = self.take(id) else { return };
        let Some(call) = self.builder.unanswered(&ours) else { return };
        let (tool, keys) = (call.tool, tools::keys_sent(call).map(str::to_owned));
        let Observation { mut report, folder } = read(tool);
        match keys {
            Some(keys) => report = self.pass_to_foreground(&keys, report),
            None if tool == Tool::Shell && report.ending != Some(Ending::Denied) => {
                let goes_on = report.ending == Some(Ending::Running);
                self.progress.foreground = goes_on.then(|| ours.clone());
            }
            None => {}
        }
        self.builder.result(&ours, report, None);
        self.enter(folder);
    }

    /// What comes back after a wait or a keypress is the running command's. Returns the wait's own.
    fn pass_to_foreground(&mut self, keys: &str, report: Report) -> Report {
        let Some(command) = self.progress.foreground.clone() else { return report };
        let mut whole = report.clone();
        whole.output = self.builder.add_output(&command, &format!("\n{}", report.output));
        match report.ending {
            Some(Ending::Running | Ending::TimedOut | Ending::Denied) => return report,
            _ if keys == "C-c" => whole = ended(whole.output, Ending::Interrupted),
            _ => {}
        }
        self.progress.foreground = None;
        self.builder.result(&command, whole, None);
        ended(report.output, Ending::Ok)
    }

    fn position(&self, id: Option<&str>) -> Option<usize> {
        let RunState { awaited, replies, .. } = &*self.progress;
        let id = id.filter(|id| !id.is_empty());
        let fits = |call: &PendingCall| id.is_none() || call.theirs.as_deref() == id;
        let in_latest_reply = awaited.iter().position(|call| call.reply == *replies && fits(call));
        in_latest_reply.or_else(|| id.and_then(|_| awaited.iter().rposition(fits)))
    }

    fn has_room(&mut self) -> bool {
        if self.builder.waiting() >= MOST_WAITING_EVENTS && !self.progress.is_full {
            self.progress.is_full = true;
            self.builder
                .warn(format!("only the first {MOST_WAITING_EVENTS} events of a run are read"));
        }
        !self.progress.is_full
    }
}
