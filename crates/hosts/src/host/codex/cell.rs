//! One run of a script: which of its calls were made, and how they went.

use std::collections::VecDeque;

use sakshi_model::event::{Call, Ending, Tool};
use sakshi_transcript::builder::EventBuilder;
use sakshi_transcript::calls;
use sakshi_transcript::markup::leading_integer;

use super::items::CompletedItem;
use super::results::{self, Status, ToolOutput};
use super::site::{CallSite, Fit, Progress};
use super::{script, tools};

const MOST_ENDED_JOBS: usize = 256;

pub(super) struct Cell {
    id: String,
    /// The call whose output will tell more of it: its own, or a `wait` after it has yielded.
    pub(super) awaited_by: String,
    /// The host's name for it, once it has yielded.
    pub(super) name: Option<String>,
    host_writes_items: bool,
    /// Whether the script looks at a process's session or exit code, and so may print them.
    reads_status: bool,
    sites: Vec<CallSite>,
    calls_made: usize,
    /// The sessions of the commands that have left their items.
    ended_jobs: VecDeque<String>,
}

impl Cell {
    pub(super) fn new(id: String, source: &str, host_writes_items: bool) -> Self {
        let written = script::written_calls(source).into_iter();
        Self {
            awaited_by: id.clone(),
            id,
            name: None,
            host_writes_items,
            reads_status: source.contains(".session_id") || source.contains(".exit_code"),
            sites: written.map(|call| CallSite::new(call, host_writes_items)).collect(),
            calls_made: 0,
            ended_jobs: VecDeque::new(),
        }
    }

    /// The site that most likely made this call.
    pub(super) fn best_fit(&self, call: &Call) -> Option<(Fit, usize)> {
        self.sites.iter().zip(0..).filter_map(|(site, index)| Some((site.fit(call)?, index))).min()
    }

    pub(super) fn take_item(
        &mut self,
        index: usize,
        mut item: CompletedItem,
        builder: &mut EventBuilder,
    ) {
        if self.ended_jobs.len() == MOST_ENDED_JOBS {
            self.ended_jobs.pop_front();
        }
        self.ended_jobs.extend(item.job.take());
        self.call_silent_sites_before(index, builder);
        let site = &mut self.sites[index];
        site.leaves_item = true;
        let is_same = matches!(site.fit(&item.request.call), Some(Fit::Same | Fit::SameAgain));
        if let Progress::Called(id) = std::mem::replace(&mut site.progress, Progress::Done) {
            return item.answer(&id, builder);
        }
        // The script has a patch as the model wrote it, which is also what a hook is given.
        if is_same && site.is_literal && site.request.call.tool != Tool::Shell {
            item.request = site.request.clone();
        }
        item.record(builder);
    }

    /// The script has yielded, so it is waiting for its next slow call.
    pub(super) fn pause(&mut self, builder: &mut EventBuilder) {
        let mut ahead = self.sites.iter().enumerate().skip(self.first_unfinished());
        if let Some((index, site)) = ahead.find(|(_, site)| site.leaves_item || site.runs_process())
            && site.is_literal
            && site.is_certain
        {
            self.call_silent_sites_before(index, builder);
            let id = self.call(index, builder);
            builder.result(&id, calls::ended("", Ending::Running), None);
        }
    }

    /// Nothing tells how far the script came, so only its next call is sure.
    pub(super) fn abandon(mut self, builder: &mut EventBuilder) {
        let next = self.first_unfinished();
        if self.sites.get(next).is_some_and(CallSite::is_presumed_called) {
            self.call(next, builder);
        }
    }

    /// Records the calls that left no item, now that the script has ended.
    pub(super) fn finish(mut self, printed: &str, error: Option<&str>, builder: &mut EventBuilder) {
        let culprit = error.and_then(|error| self.culprit(error));
        let passed = error.map_or(self.sites.len(), |error| self.passed_before(error, culprit));
        // In a loop each result is a step, and indented JSON may be a command's own output.
        let is_straight = self.sites.iter().all(|site| site.is_certain);
        let mut results = results::printed_by_script(printed, is_straight);
        let is_owed =
            |site: &&CallSite| site.runs_process() && site.is_certain && !site.leaves_item;
        let owed = self.sites.iter().filter(is_owed).count();
        if error.is_none() && results.len() < owed {
            // Nothing tells whose results these are.
            results.clear();
            if self.sites.len() == 1 && self.reads_status && !self.host_writes_items {
                results.push_back(results::labelled_by_script(printed));
            }
        }
        let last_process = self.sites[..passed].iter().rposition(CallSite::runs_process);
        for index in (0..passed).filter(|&index| Some(index) != culprit) {
            if self.sites[index].runs_process() {
                // A site in a loop has printed a result for each time round.
                let takes_all = Some(index) == last_process && !self.sites[index].is_certain;
                self.answer_from(&mut results, index, takes_all, builder);
            }
            let site = &self.sites[index];
            if !site.is_done()
                && let Some(answer) = site.presumed_answer(printed, self.sites.len() == 1)
            {
                self.answer(index, answer, builder);
            }
        }
        if let Some((index, error)) = culprit.zip(error) {
            self.answer(index, results::error(error), builder);
        }
    }

    /// Gives a site the next printed result if that can be its own, or all that are left.
    fn answer_from(
        &mut self,
        results: &mut VecDeque<ToolOutput>,
        index: usize,
        takes_all: bool,
        builder: &mut EventBuilder,
    ) {
        while let Some(next) = results.front() {
            let site = &self.sites[index];
            let has_item = site.leaves_item
                && match &next.status {
                    Status::Running(Some(job)) => self.ended_jobs.contains(job),
                    _ => true,
                };
            let is_own = takes_all || !site.leaves_item || has_item == site.is_done();
            let Some(answer) = results.pop_front_if(|_| is_own) else { return };
            if !has_item {
                self.answer(index, answer, builder);
            }
            if !takes_all {
                return;
            }
        }
    }

    /// The id of the site's open call, which is recorded now if it has none.
    fn call(&mut self, index: usize, builder: &mut EventBuilder) -> String {
        let site = &mut self.sites[index];
        if let Progress::Called(id) = &site.progress {
            return id.clone();
        }
        self.calls_made += 1;
        let id = format!("{}#{}", self.id, self.calls_made);
        let (session, request) = (site.session.clone(), site.request.clone());
        tools::record(&site.name, session, Some(id.clone()), request, builder);
        site.progress = Progress::Called(id.clone());
        id
    }

    fn answer(&mut self, index: usize, mut answer: ToolOutput, builder: &mut EventBuilder) {
        // The polled command has had its item, and no other may be taken for it.
        let has_exited = matches!(answer.status, Status::Exited(_));
        if has_exited && self.host_writes_items && self.sites[index].is_poll() {
            answer.status = Status::Succeeded;
        }
        answer.record(&self.call(index, builder), builder);
        self.sites[index].progress = Progress::Done;
    }

    /// Keeps the steps in the script's order when a later call is the first to leave an item.
    fn call_silent_sites_before(&mut self, end: usize, builder: &mut EventBuilder) {
        for index in 0..end {
            let site = &self.sites[index];
            if site.progress == Progress::Unseen && site.is_certain && !site.leaves_item {
                self.call(index, builder);
            }
        }
    }

    /// The first site after the last that is known to have ended.
    fn first_unfinished(&self) -> usize {
        self.sites.iter().rposition(CallSite::is_done).map_or(0, |last| last + 1)
    }

    /// The site whose call made the script fail, unless the fault was the script's own.
    fn culprit(&self, error: &str) -> Option<usize> {
        // Calls made side by side end in any order, and a loop comes back to a site.
        let next = self.first_unfinished();
        let order = (next..self.sites.len()).chain((0..next).rev());
        let first = |test: &dyn Fn(&CallSite) -> bool| {
            let mut suspects = order.clone().filter(|&index| test(&self.sites[index]));
            let unfinished = suspects.clone().find(|&index| !self.sites[index].is_done());
            unfinished.or_else(|| suspects.find(|&index| !self.sites[index].is_certain))
        };
        let class = error.split_once(':').map_or("", |(class, _)| class);
        if class.ends_with("Error") && !class.contains(' ') {
            return first(&|site| {
                error.contains(&format!("tools.{} is not a function", site.name))
            });
        }
        first(&|site| error.starts_with(&site.name))
            .or_else(|| first(&|site| site.leaves_item && site.is_certain))
            .or_else(|| first(&|site| site.leaves_item || site.runs_process()))
            .or_else(|| first(&|_| true))
    }

    /// How many sites a failed script had come past.
    fn passed_before(&self, error: &str, culprit: Option<usize>) -> usize {
        let line = error.split_once(".mjs:").and_then(|(_, place)| leading_integer(place));
        let line = line.and_then(|(line, _)| usize::try_from(line).ok()).unwrap_or_default();
        let above = self.sites.iter().take_while(|site| site.line < line).count();
        culprit.unwrap_or(above).max(self.first_unfinished())
    }
}
