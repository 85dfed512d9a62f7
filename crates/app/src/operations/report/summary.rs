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

#[derive(Default, Serialize)]
pub struct Summary {
    pub since: Timestamp,
    pub until: Timestamp,
    /// More was asked for, but the store has deleted it.
    #[serde(rename = "shortened")]
    pub is_shortened: bool,
    /// The one project that it covers.
    pub project: Option<String>,
    pub runs: u64,
    pub subagents: u64,
    /// Their calls in the period.
    pub steps: u64,
    /// Runs and subagents that were told nothing, briefings aside.
    pub left_alone: u64,
    pub kinds: BTreeMap<Topic, TopicCounts>,
    /// The most recalled first.
    pub lessons: Vec<LessonUse>,
    pub interruptions: Interruptions,
    pub estimate: Estimate,
    /// The latest first.
    pub messages: Vec<Message>,
    pub unreadable: u64,
    /// When any run was last active.
    #[serde(skip)]
    pub last_active: Option<Timestamp>,
}

#[derive(Default, Serialize)]
pub struct TopicCounts {
    /// Sent to agents.
    pub messages: u64,
    /// Those that denied or held a call, or blocked a stop.
    pub held_back: u64,
    /// Told to the person alone.
    pub notices: u64,
    #[serde(flatten)]
    pub recoveries: RecoveryCounts,
}

/// How many messages were followed by a recovery.
#[derive(Default, Clone, Copy, Serialize)]
pub struct RecoveryCounts {
    pub recovered: u64,
    pub not_recovered: u64,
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
    pub(super) fn count_run(&mut self, run: &RunSummary, steps: u64) {
        *if run.agent.is_some() { &mut self.subagents } else { &mut self.runs } += 1;
        self.steps += steps;
        self.left_alone += 1;
    }

    /// Of a run that has been counted, or of an earlier one that was told nothing.
    pub(super) fn count_messages(&mut self, followed: &RunMessages) {
        if followed.messages.iter().any(|message| message.kind != Topic::Briefing) {
            self.left_alone = self.left_alone.saturating_sub(1);
        }
        for message in &followed.messages {
            let counts = self.kinds.entry(message.kind).or_default();
            counts.messages += 1;
            counts.held_back += u64::from(message.held_back);
            counts.recoveries.count(message.recovery);
        }
        for topic in &followed.notices {
            self.kinds.entry(*topic).or_default().notices += 1;
        }
    }
}
