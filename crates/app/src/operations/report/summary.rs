//! The report as data, which is also its JSON.

use std::collections::BTreeMap;

use jiff::Timestamp;
use sakshi_store::RunSummary;
use serde::Serialize;

use super::estimate::Estimate;
use super::follow_up::Recovery;
use super::interruptions::Interruptions;
use super::lessons::LessonUse;
use super::messages::{Message, RunMessages};
use super::topic::Topic;

/// The report.
#[derive(Serialize)]
pub struct Summary {
    /// The start of the period.
    pub since: Timestamp,
    pub(super) until: Timestamp,
    /// More was asked for, but the store has deleted it.
    #[serde(rename = "shortened")]
    pub is_shortened: bool,
    /// The one project that it covers.
    pub project: Option<String>,
    /// The runs that were active.
    pub runs: u64,
    /// The subagents that were active.
    pub subagents: u64,
    /// Their calls in the period.
    pub steps: u64,
    /// Runs and subagents that were told nothing, briefings aside.
    pub left_alone: u64,
    /// The messages by topic.
    pub kinds: BTreeMap<Topic, TopicCounts>,
    /// The most recalled first.
    pub lessons: Vec<LessonUse>,
    /// What was asked of the person.
    pub interruptions: Interruptions,
    /// The waste that advice may have avoided.
    pub estimate: Estimate,
    /// The latest first.
    pub messages: Vec<Message>,
    /// How many stored records could not be read.
    pub unreadable: u64,
    /// When any run was last active.
    #[serde(skip)]
    pub last_active: Option<Timestamp>,
}

/// The messages on one topic.
#[derive(Default, Serialize)]
pub struct TopicCounts {
    /// Sent to agents.
    pub messages: u64,
    /// Those that denied or held a call, or blocked a stop.
    pub held_back: u64,
    /// Told to the person alone.
    pub notices: u64,
    /// What followed them.
    #[serde(flatten)]
    pub recoveries: RecoveryCounts,
}

/// How many messages were followed by a recovery.
#[derive(Default, Clone, Copy, Serialize)]
pub struct RecoveryCounts {
    /// Those that were.
    pub recovered: u64,
    /// Those that were not.
    pub not_recovered: u64,
    /// Those of which the record cannot tell.
    pub unknown: u64,
}

impl RecoveryCounts {
    pub(super) fn count(&mut self, recovery: Option<Recovery>) {
        match recovery {
            Some(Recovery::Recovered) => self.recovered += 1,
            Some(Recovery::NotRecovered) => self.not_recovered += 1,
            Some(Recovery::Unknown) => self.unknown += 1,
            None => {}
        }
    }

    /// All that asked for a change.
    pub fn total(self) -> u64 {
        self.recovered + self.not_recovered + self.unknown
    }
}

impl Summary {
    pub(super) fn empty(since: Timestamp, until: Timestamp, project: Option<&str>) -> Self {
        Self {
            since,
            until,
            is_shortened: false,
            project: project.map(String::from),
            runs: 0,
            subagents: 0,
            steps: 0,
            left_alone: 0,
            kinds: BTreeMap::new(),
            lessons: Vec::new(),
            interruptions: Interruptions::default(),
            estimate: Estimate::of(&[]),
            messages: Vec::new(),
            unreadable: 0,
            last_active: None,
        }
    }

    pub(super) fn count_run(&mut self, run: &RunSummary, steps: u64) {
        *if run.agent.is_some() { &mut self.subagents } else { &mut self.runs } += 1;
        self.steps += steps;
        self.left_alone += 1;
    }

    /// Of a run that has been counted, or of an earlier one that was told nothing.
    pub(super) fn count_remarks(&mut self, followed: &RunMessages) {
        if followed.messages.iter().any(|message| message.kind != Topic::Briefing) {
            self.left_alone = self.left_alone.saturating_sub(1);
        }
        for message in &followed.messages {
            let counts = self.kinds.entry(message.kind).or_default();
            counts.messages += 1;
            counts.held_back += u64::from(message.held_back);
            counts.recoveries.count(message.recovery);
        }
        followed
            .notices
            .iter()
            .for_each(|topic| self.kinds.entry(*topic).or_default().notices += 1);
    }
}
