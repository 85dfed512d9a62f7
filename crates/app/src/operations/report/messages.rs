//! One run's messages, each with what followed it.

use std::collections::HashSet;

use jiff::Timestamp;
use sakshi_model::{Action, Silence, Verdict};
use sakshi_store::{RunSummary, StoredVerdict};
use serde::Serialize;

use super::estimate::Episode;
use super::follow_up::{self, FollowUp, Recovery, Tracker};
use super::topic::Topic;

#[derive(Serialize)]
pub struct Message {
    /// What `sakshi why` knows it by.
    pub id: u64,
    pub at: Timestamp,
    run: String,
    pub(super) project: String,
    step: u64,
    pub kind: Topic,
    action: Action,
    /// The call that it was about.
    pub call: Option<String>,
    /// What followed, if it asked for a change.
    #[serde(rename = "sequel")]
    pub follow_up: Option<FollowUp>,
    #[serde(rename = "standing")]
    pub recovery: Option<Recovery>,
    /// The memories that it told of.
    pub(super) lessons: Vec<String>,
    /// Those that only had a voice in its debate.
    #[serde(skip)]
    pub(super) voters: Vec<String>,
    #[serde(skip)]
    pub(super) held_back: bool,
}

#[derive(Default)]
pub(super) struct RunMessages {
    pub(super) messages: Vec<Message>,
    /// Findings that only the person was told of.
    pub(super) notices: Vec<Topic>,
    pub(super) episodes: Vec<Episode>,
}

/// A tracker, and the message or episode that gets its result.
struct OpenTracker {
    tracker: Tracker,
    message: Option<usize>,
    begins_episode: bool,
}

pub(super) struct RunFollower<'a> {
    run: &'a RunSummary,
    since: Timestamp,
    open: Vec<OpenTracker>,
    /// Each circle's call and first step.
    circles: HashSet<(String, u64)>,
    followed: RunMessages,
}

impl<'a> RunFollower<'a> {
    pub(super) fn new(run: &'a RunSummary, since: Timestamp) -> Self {
        let (open, circles, followed) = Default::default();
        Self { run, since, open, circles, followed }
    }

    /// Whether the next record is wanted even if it is a quiet one.
    pub(super) fn see(&mut self, record: &StoredVerdict) -> bool {
        self.open.iter_mut().for_each(|open| open.tracker.see(record));
        let verdict = &record.verdict;
        let found = verdict.finding().map(|finding| Topic::Finding(finding.kind));
        if verdict.message.is_some() {
            let topic = Topic::of(verdict);
            self.followed.messages.push(self.message(record, topic));
            self.track(record, topic, Some(self.followed.messages.len() - 1));
        } else if let Some(topic) = found {
            if verdict.notice.is_some() && record.stored >= self.since {
                self.followed.notices.push(topic);
            }
            if verdict.reasons.as_ref().is_some_and(|it| it.silence == Some(Silence::Mode)) {
                self.track(record, topic, None);
            }
        }
        for open in self.open.extract_if(.., |open| open.tracker.is_over) {
            self.followed.close(&open, true);
        }
        !self.open.is_empty()
    }

    pub(super) fn finish(mut self, has_run_ended: bool) -> RunMessages {
        self.open.iter().for_each(|open| self.followed.close(open, has_run_ended));
        self.followed
    }

    fn track(&mut self, record: &StoredVerdict, topic: Topic, message: Option<usize>) {
        let Some(tracker) = Tracker::after(record, topic) else { return };
        let circle = record.verdict.step.as_ref().zip(record.verdict.finding());
        let begins_episode = topic.is_circle()
            && tracker.follows_a_failure()
            && circle.is_some_and(|(step, it)| self.circles.insert((step.label.clone(), it.since)));
        if begins_episode || message.is_some() {
            self.open.push(OpenTracker { tracker, message, begins_episode });
        }
    }

    fn message(&self, record: &StoredVerdict, kind: Topic) -> Message {
        let verdict = &record.verdict;
        let recalled = verdict.recalled.iter().cloned();
        let (voters, lessons) =
            recalled.partition(|id| !kind.is_lesson() && has_voted(verdict, id));
        Message {
            id: record.id,
            at: record.stored,
            run: self.run.run.clone(),
            project: self.run.project.clone(),
            step: record.step,
            kind,
            action: verdict.action,
            call: verdict.step.as_ref().map(|step| step.label.clone()),
            follow_up: None,
            recovery: None,
            lessons,
            voters,
            held_back: follow_up::is_held(verdict) || verdict.action == Action::Block,
        }
    }
}

fn has_voted(verdict: &Verdict, id: &str) -> bool {
    let mut footings = verdict.reasons.iter().flat_map(|reasons| &reasons.footings);
    footings.any(|footing| footing.memory.as_deref() == Some(id))
}

impl RunMessages {
    fn close(&mut self, open: &OpenTracker, has_run_ended: bool) {
        let follow_up = open.tracker.follow_up(has_run_ended);
        if let Some(message) = open.message.and_then(|at| self.messages.get_mut(at)) {
            (message.follow_up, message.recovery) = (Some(follow_up), Some(follow_up.recovery()));
        }
        if open.begins_episode && follow_up != FollowUp::Pending {
            let (was_advised, repeats) = (open.message.is_some(), open.tracker.repeats);
            self.episodes.push(Episode { was_advised, repeats });
        }
    }
}
