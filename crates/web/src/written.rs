//! Pages that hold their own data.

use jiff::Timestamp;
use sakshi_parliament::Decision;
use sakshi_supervisor::event::Event;
use sakshi_supervisor::{Receipt, Verdict};
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use crate::moment::{self, Detail, Moment};
use crate::page::{Content, Page};

/// These keep a page within what a browser opens with ease. What they cut is counted, and said.
const MOST_MOMENTS: usize = 60_000;
const MOST_DEBATES: usize = 500;
const ALL_DETAILS: usize = 12 << 20;
/// How much of each end of a command or an output is kept.
const KEPT_EDGE: usize = 600;

/// The events of one replayed run, redacted and bounded.
#[derive(Debug, Serialize)]
pub struct Timeline {
    moments: Vec<Moment>,
    /// By their moment's id, which is its place.
    details: Vec<Option<Box<RawValue>>>,
    omitted: u64,
    #[serde(skip)]
    bytes_left: usize,
    #[serde(skip)]
    debates_left: usize,
}

impl Timeline {
    /// A timeline for a page that about this many share.
    pub fn one_of(timelines: usize) -> Self {
        Self {
            moments: Vec::new(),
            details: Vec::new(),
            omitted: 0,
            bytes_left: ALL_DETAILS / timelines.max(1),
            debates_left: MOST_DEBATES,
        }
    }

    /// Adds the next event, which belongs to or follows `step`.
    pub fn push(&mut self, step: u64, event: &Event, verdict: &Verdict) {
        if self.moments.len() == MOST_MOMENTS {
            self.omitted += 1;
            return;
        }
        let event = verdict.redacted.as_deref().unwrap_or(event);
        self.moments.push(Moment::of(self.moments.len() as u64, step, event, verdict));
        // The reasons for a message are kept even when there is no more room for outputs.
        let is_owed =
            (verdict.message.is_some() || verdict.notice.is_some()) && self.debates_left > 0;
        self.debates_left -= usize::from(is_owed);
        let write = || to_raw_value(&Detail::of(&event.for_keeping(KEPT_EDGE), verdict)).ok();
        let detail = (is_owed || self.bytes_left > 0).then(write).flatten();
        self.bytes_left =
            self.bytes_left.saturating_sub(detail.as_ref().map_or(0, |it| it.get().len()));
        self.details.push(detail);
    }
}

/// One run of a review. Its keys are those of a stored run.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Replayed {
    /// The transcript, as people should see it named.
    pub file: String,
    /// The session.
    pub run: Option<String>,
    /// The subagent, if it is one.
    pub agent: Option<String>,
    /// The transcript's format.
    pub host: Option<String>,
    /// The first request.
    pub goal: Option<String>,
    /// Calls made.
    pub steps: u64,
    /// Calls that failed.
    pub failures: u64,
    /// How often it would have been spoken to.
    pub messages: u64,
    /// How often only the person would have been told.
    pub notices: u64,
    /// The step at which it was first stuck.
    pub stuck_at: Option<u64>,
    /// When it began.
    pub started: Option<Timestamp>,
    /// When it ended.
    pub updated: Option<Timestamp>,
    /// What it changed and showed.
    #[serde(serialize_with = "worded")]
    pub receipt: Option<Receipt>,
    #[serde(flatten)]
    timeline: Timeline,
}

impl Replayed {
    /// A run of which nothing is known yet but its events.
    pub fn new(file: String, timeline: Timeline) -> Self {
        Self {
            file,
            run: None,
            agent: None,
            host: None,
            goal: None,
            steps: 0,
            failures: 0,
            messages: 0,
            notices: 0,
            stuck_at: None,
            started: None,
            updated: None,
            receipt: None,
            timeline,
        }
    }
}

fn worded<S: Serializer>(receipt: &Option<Receipt>, serializer: S) -> Result<S::Ok, S::Error> {
    receipt.as_ref().map(moment::worded).serialize(serializer)
}

/// A page of these runs, listed in this order.
pub fn review_page(runs: &[Replayed]) -> serde_json::Result<String> {
    Ok(Page::of(&Content::Review { runs })?.html)
}

/// A page of one debate.
pub fn debate_page(decision: &Decision) -> serde_json::Result<String> {
    Ok(Page::of(&Content::Debate { decision })?.html)
}
