//! The report as data, which is also its JSON.

use std::collections::BTreeMap;

use jiff::Timestamp;
use sakshi_store::RunSummary;
use serde::Serialize;

use super::cases::{Followed, Message};
use super::estimate::Estimate;
use super::interruptions::Interruptions;
use super::lessons::Lesson;
use super::sequel::Standing;
use super::topic::Topic;

#[derive(Serialize)]
pub(super) struct Summary {
    pub(super) since: Timestamp,
    pub(super) until: Timestamp,
    /// More was asked for, but the store has deleted it.
    #[serde(rename = "shortened")]
    pub(super) is_shortened: bool,
    pub(super) project: Option<String>,
    pub(super) runs: u64,
    pub(super) subagents: u64,
    pub(super) steps: u64,
    /// Runs and subagents that were told nothing, briefings aside.
    pub(super) left_alone: u64,
    pub(super) kinds: BTreeMap<Topic, Said>,
    pub(super) lessons: Vec<Lesson>,
    pub(super) interruptions: Interruptions,
    pub(super) estimate: Estimate,
    /// The latest first.
    pub(super) messages: Vec<Message>,
    pub(super) unreadable: u64,
    #[serde(skip)]
    pub(super) last_active: Option<Timestamp>,
}

#[derive(Default, Serialize)]
pub(super) struct Said {
    pub(super) messages: u64,
    /// Those that denied or held a call, or blocked a stop.
    pub(super) held_back: u64,
    /// Told to the person alone.
    pub(super) notices: u64,
    #[serde(flatten)]
    pub(super) standings: Standings,
}

#[derive(Default, Clone, Copy, Serialize)]
pub(super) struct Standings {
    pub(super) recovered: u64,
    pub(super) not_recovered: u64,
    pub(super) unknown: u64,
}

impl Standings {
    pub(super) fn count(&mut self, standing: Option<Standing>) {
        match standing {
            Some(Standing::Recovered) => self.recovered += 1,
            Some(Standing::NotRecovered) => self.not_recovered += 1,
            Some(Standing::Unknown) => self.unknown += 1,
            None => {}
        }
    }

    pub(super) fn total(self) -> u64 {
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
    pub(super) fn count_remarks(&mut self, followed: &Followed) {
        if followed.messages.iter().any(|message| message.kind != Topic::Briefing) {
            self.left_alone = self.left_alone.saturating_sub(1);
        }
        for message in &followed.messages {
            let said = self.kinds.entry(message.kind).or_default();
            said.messages += 1;
            said.held_back += u64::from(message.held_back);
            said.standings.count(message.standing);
        }
        followed
            .notices
            .iter()
            .for_each(|topic| self.kinds.entry(*topic).or_default().notices += 1);
    }
}
