//! A replayed run event by event, for a terminal or a page.

use sakshi_model::Verdict;
use sakshi_model::event::{Event, Via};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::moment::{MomentDetail, MomentKind, Remark, TimelineEntry};

/// These keep memory flat, and a page within what a browser opens with ease.
const MOST_MOMENTS: usize = 60_000;
const MOST_DEBATES: usize = 500;
const DETAIL_BYTES_PER_PAGE: usize = 12 << 20;
/// How much of each end of a command or an output is kept.
const KEPT_EDGE: usize = 600;
/// How far back a result may lie from its call.
pub(crate) const OPEN_STEPS: usize = 256;

/// The events of one replayed run, redacted and bounded.
#[derive(Debug, Default, Serialize)]
pub struct Timeline {
    moments: Vec<TimelineEntry>,
    /// Only for a page. A moment's id is its index here.
    details: Vec<Option<Box<RawValue>>>,
    omitted: u64,
    /// The room that is left for details, or `None` for a terminal.
    #[serde(skip)]
    bytes_left: Option<usize>,
    #[serde(skip)]
    debates: usize,
}

/// A prompt, a stop, a compaction, or a call together with its result.
#[derive(Debug)]
pub struct Row<'a> {
    /// Of a step, the latest moment.
    pub moment: &'a TimelineEntry,
    /// Whether another agent than the run's own made the call.
    pub by_subagent: bool,
    pub remarks: Vec<&'a Remark>,
}

impl Timeline {
    /// A timeline for a page that about this many share.
    pub(crate) fn for_page(timelines: usize) -> Self {
        Self { bytes_left: Some(DETAIL_BYTES_PER_PAGE / timelines.max(1)), ..Self::default() }
    }

    /// Adds the next event, which belongs to or follows `step`. It has been redacted.
    pub(crate) fn push(&mut self, step: u64, event: &Event, verdict: &Verdict) {
        if self.moments.len() == MOST_MOMENTS {
            self.omitted += 1;
            return;
        }
        let mut moment = TimelineEntry::of(self.moments.len() as u64, step, event, verdict);
        let speaks = verdict.message.is_some() || verdict.notice.is_some();
        // The debate behind a message is kept even when there is no more room for outputs.
        let keeps_debate = speaks && self.debates < MOST_DEBATES;
        self.debates += usize::from(keeps_debate);
        if let Some(bytes_left) = &mut self.bytes_left {
            let write = || to_raw_value(&MomentDetail::of(&event.for_keeping(KEPT_EDGE), verdict));
            let detail = (keeps_debate || *bytes_left > 0).then(write).and_then(Result::ok);
            *bytes_left = bytes_left.saturating_sub(detail.as_ref().map_or(0, |it| it.get().len()));
            self.details.push(detail);
        } else {
            moment.mind = None;
            if let Some(remark) = moment.remark.as_mut().filter(|_| speaks) {
                remark.reasons.clone_from(&verdict.reasons);
                remark.reasons.iter_mut().filter(|_| !keeps_debate).for_each(|it| it.debate = None);
            }
        }
        self.moments.push(moment);
    }

    /// The moments as a terminal lists them: each call joined with its result.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let own_agent = self.moments.first().and_then(|first| first.agent.as_ref());
        let mut rows: Vec<Row<'_>> = Vec::new();
        for moment in &self.moments {
            // A briefing or an answer is a message without a finding.
            let remark =
                moment.remark.as_deref().filter(|it| it.message.is_none() || it.reasons.is_some());
            let is_listed = match moment.kind {
                // What a subagent did within a call of its parent is part of that step.
                _ if moment.via == Some(Via::Progress) => {
                    let step = rows.last_mut().filter(|row| row.is_step());
                    step.into_iter().for_each(|row| row.remarks.extend(remark));
                    false
                }
                MomentKind::Prompt => moment.via != Some(Via::SlashCommand),
                MomentKind::Stop | MomentKind::Compact => true,
                MomentKind::Start | MomentKind::Report => false,
                MomentKind::Call | MomentKind::Result => {
                    let mut open = rows.iter_mut().rev().take(OPEN_STEPS);
                    let call = open.find(|row| row.is_step() && row.moment.step == moment.step);
                    if let Some(row) = call.filter(|_| moment.tool.is_some()) {
                        row.moment = moment;
                        row.remarks.extend(remark);
                        continue;
                    }
                    moment.tool.is_some()
                }
            };
            if is_listed {
                let by_subagent = moment.agent.as_ref() != own_agent;
                rows.push(Row { moment, by_subagent, remarks: Vec::from_iter(remark) });
            }
        }
        rows
    }
}

impl Row<'_> {
    pub fn is_step(&self) -> bool {
        matches!(self.moment.kind, MomentKind::Call | MomentKind::Result)
    }
}
