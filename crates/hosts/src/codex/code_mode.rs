//! Code mode, in which the model calls its tools from a script.
//!
//! The steps are the script's calls. Commands, patches and MCP calls that end leave an item, which
//! is the best evidence. A call that is refused, fails to start, is still running or is of any
//! other tool leaves none, and is told from the script and what it printed.

use std::collections::VecDeque;

use sakshi_supervisor::event::{Call, Ending, Tool};

use super::items::Item;
use super::results::{self, Answer, Status};
use super::{script, tools};
use crate::calls::{self, Request};
use crate::json::Json;
use crate::ledger::Ledger;
use crate::markup::leading_integer;

const MOST_CELLS: usize = 8;
const MOST_PRINTED_RESULTS: usize = 4096;
const PATCH_ERROR: &str = "apply_patch verification failed";

/// The scripts that have not ended.
#[derive(Default)]
pub(super) struct CodeMode {
    /// Versions that do not write commands down leave only what the script printed of them.
    pub(super) commands_leave_items: bool,
    cells: VecDeque<Cell>,
}

/// One run of a script.
struct Cell {
    id: String,
    /// The call whose output will tell more of it: its own, or a `wait` after it has yielded.
    awaited_by: String,
    /// The host's name for it, once it has yielded.
    name: Option<String>,
    sites: Vec<Site>,
    calls_made: usize,
}

struct Site {
    request: Request,
    name: String,
    line: usize,
    is_literal: bool,
    is_certain: bool,
    leaves_item: bool,
    progress: Progress,
}

#[derive(PartialEq)]
enum Progress {
    Unseen,
    /// Recorded under this id, and awaiting its result.
    Called(String),
    Done,
}

/// How well an item fits a site, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Same,
    SameAgain,
    Computed,
    ComputedAgain,
    SameTool,
}

impl CodeMode {
    pub(super) fn start(&mut self, id: String, source: &str, ledger: &mut Ledger) {
        if !ledger.is_new_call(&id) {
            return;
        }
        ledger.unsay();
        if self.cells.len() == MOST_CELLS
            && let Some(oldest) = self.cells.pop_front()
        {
            oldest.abandon(ledger);
        }
        let sites = script::sites(source).into_iter();
        let sites = sites.map(|site| Site::new(site, self.commands_leave_items)).collect();
        self.cells.push_back(Cell { awaited_by: id.clone(), id, name: None, sites, calls_made: 0 });
    }

    /// The call `id` waits for a script that has yielded.
    pub(super) fn await_cell(&mut self, id: &str, name: Json) {
        let name = name.string();
        if let Some(cell) = self.cells.iter_mut().rfind(|cell| name.is_some() && cell.name == name)
        {
            id.clone_into(&mut cell.awaited_by);
        }
    }

    /// Takes an item that belongs to no call on record.
    pub(super) fn item(&mut self, mut item: Item, ledger: &mut Ledger) {
        if let Some(job) = &item.job {
            ledger.is_new(("job", job));
        }
        let call = &item.request.call;
        self.commands_leave_items |= call.tool == Tool::Shell;
        let fits = self.cells.iter().enumerate().rev().flat_map(|(cell_index, cell)| {
            let sites = cell.sites.iter().enumerate();
            sites.filter_map(move |(index, site)| Some((site.fit(call)?, cell_index, index)))
        });
        let best = fits.min_by_key(|(fit, ..)| *fit);

        // A command from an earlier script may have ended, under a session id that was not printed.
        if call.tool == Tool::Shell && best.is_none_or(|(fit, ..)| fit != Fit::Same) {
            let same = ledger.running(|open| open.call.input == call.input);
            let any = || ledger.running(|open| open.job.is_none() && open.call.tool == Tool::Shell);
            if let Some(id) = same.or_else(|| best.is_none().then(any)?) {
                return item.answer(&id, ledger);
            }
        }
        let Some((fit, cell_index, index)) = best else { return item.record(ledger) };
        let cell = &mut self.cells[cell_index];
        cell.call_silent_sites_before(index, ledger);
        let site = &mut cell.sites[index];
        if let Progress::Called(id) = std::mem::replace(&mut site.progress, Progress::Done) {
            return item.answer(&id, ledger);
        }
        // The script has the patch as the model wrote it, which is also what a hook is given.
        if call.tool != Tool::Shell && site.is_literal && fit <= Fit::SameAgain {
            item.request = site.request.clone();
        }
        item.record(ledger);
    }

    /// Takes the output of call `id` if it is a script's. Returns whether it was.
    pub(super) fn output(&mut self, id: &str, output: Json, ledger: &mut Ledger) -> bool {
        let index = self.cells.iter().rposition(|cell| cell.awaited_by == id);
        let Some(mut cell) = index.and_then(|index| self.cells.remove(index)) else { return false };
        let text = output.joined_text();
        let (header, body) = text.split_once("\nOutput:").unwrap_or((&text, ""));
        let body = body.trim_start_matches('\n');
        let headline = header.lines().next().unwrap_or_default();

        let ending = if let Some(name) = headline.strip_prefix("Script running with cell ID ") {
            cell.name = Some(name.trim().to_owned());
            cell.pause(ledger);
            self.cells.push_back(cell);
            Ending::Running
        } else if headline.starts_with("Script completed") {
            cell.finish(body, None, ledger);
            Ending::Ok
        } else {
            let (printed, error) = match body.rsplit_once("Script error:\n") {
                Some(parts) => parts,
                None if headline == "Script failed" => ("", body),
                None if header.contains("aborted") || headline == "Script terminated" => {
                    (body, "aborted")
                }
                None => (body, header),
            };
            cell.finish(printed, Some(error), ledger);
            // The failure is an inner call's. A `wait` that brings the news has done its job.
            Ending::Ok
        };
        ledger.result(id, calls::ended(body, ending), None);
        true
    }

    /// The file ends with scripts still running.
    pub(super) fn abandon(&mut self, ledger: &mut Ledger) {
        self.cells.drain(..).for_each(|cell| cell.abandon(ledger));
    }
}

impl Site {
    fn new(site: script::Site, commands_leave_items: bool) -> Self {
        let script::Site { name, argument, is_literal, is_certain, line } = site;
        let argument = argument.to_string();
        let mut request = tools::request(&name, Json::parse(&argument).unwrap_or_default());
        if name == "exec_command" && request.call.tool == Tool::Other && !is_literal {
            request.call.tool = Tool::Shell;
        }
        let leaves_item = commands_leave_items
            && (matches!(request.call.tool, Tool::Shell | Tool::Edit) || name.starts_with("mcp__"));
        Self {
            request,
            name,
            line,
            is_literal,
            is_certain,
            leaves_item,
            progress: Progress::Unseen,
        }
    }

    fn fit(&self, item: &Call) -> Option<Fit> {
        let own = &self.request.call;
        let is_same = match (own.tool, item.tool) {
            (Tool::Shell, Tool::Shell) => own.input == item.input,
            (Tool::Edit, Tool::Edit) => {
                let mut paths = [&item.input].into_iter().chain(&item.more_paths);
                let path = own.input.trim_start_matches(['.', '/']);
                !path.is_empty() && paths.any(|changed| changed.ends_with(path))
            }
            // Scripts spell a name with `_` for what is not allowed in an identifier.
            (Tool::Other, Tool::Other) if self.name.starts_with("mcp__") => {
                own.input.replace(['-', '.'], "_") == item.input.replace(['-', '.'], "_")
            }
            (Tool::Shell, Tool::Edit) if !self.is_literal => false,
            _ => return None,
        };
        match (is_same, self.is_literal, self.progress == Progress::Done) {
            (true, _, false) => Some(Fit::Same),
            (true, _, true) => Some(Fit::SameAgain),
            (false, false, false) => Some(Fit::Computed),
            (false, false, true) => Some(Fit::ComputedAgain),
            (false, true, false) => Some(Fit::SameTool),
            (false, true, true) => None,
        }
    }

    fn runs_process(&self) -> bool {
        self.request.call.tool == Tool::Shell || self.name == "write_stdin"
    }

    /// Whether the site made a call, given that the script came past it and left no trace of one.
    fn is_presumed_called(&self) -> bool {
        self.is_certain || !self.leaves_item || self.progress != Progress::Unseen
    }
}

impl Cell {
    /// The id of the site's open call, which is recorded now if it has none.
    fn call(&mut self, index: usize, ledger: &mut Ledger) -> String {
        let site = &mut self.sites[index];
        if let Progress::Called(id) = &site.progress {
            return id.clone();
        }
        self.calls_made += 1;
        let id = format!("{}#{}", self.id, self.calls_made);
        ledger.call(Some(id.clone()), site.request.clone());
        site.progress = Progress::Called(id.clone());
        id
    }

    fn answer(&mut self, index: usize, answer: Answer, ledger: &mut Ledger) {
        answer.record(&self.call(index, ledger), ledger);
        self.sites[index].progress = Progress::Done;
    }

    /// Keeps the steps in the script's order when a later call is the first to leave an item.
    fn call_silent_sites_before(&mut self, end: usize, ledger: &mut Ledger) {
        for index in 0..end {
            let site = &self.sites[index];
            if site.progress == Progress::Unseen && site.is_certain && !site.leaves_item {
                self.call(index, ledger);
            }
        }
    }

    /// The first site after the last that is known to have ended.
    fn first_unfinished(&self) -> usize {
        self.sites
            .iter()
            .rposition(|site| site.progress == Progress::Done)
            .map_or(0, |last| last + 1)
    }

    /// The script has yielded, so it is waiting for its next call.
    fn pause(&mut self, ledger: &mut Ledger) {
        let is_slow = |site: &Site| site.leaves_item || site.runs_process();
        let next =
            (self.first_unfinished()..self.sites.len()).find(|&index| is_slow(&self.sites[index]));
        if let Some(index) =
            next.filter(|&index| self.sites[index].is_literal && self.sites[index].is_certain)
        {
            self.call_silent_sites_before(index, ledger);
            let id = self.call(index, ledger);
            ledger.result(&id, calls::ended("", Ending::Running), None);
        }
    }

    /// Nothing tells how far the script came, so only its next call is sure.
    fn abandon(mut self, ledger: &mut Ledger) {
        let next = self.first_unfinished();
        if self.sites.get(next).is_some_and(Site::is_presumed_called) {
            self.call(next, ledger);
        }
    }

    /// Records the calls that left no item, now that the script has ended.
    fn finish(mut self, printed: &str, error: Option<&str>, ledger: &mut Ledger) {
        let (reached, culprit) = match error {
            Some(error) => self.fall(error),
            None => (self.sites.len(), None),
        };
        let mut results = printed_results(printed);
        let is_alone = self.sites.len() == 1;
        for index in 0..reached {
            let site = &self.sites[index];
            let is_done = site.progress == Progress::Done;
            if site.runs_process() {
                let is_last = !self.sites[index + 1..reached].iter().any(Site::runs_process);
                // A site in a loop has printed one result for each time round.
                let most = if is_last && !site.is_certain { usize::MAX } else { 1 };
                if self.answer_from(&mut results, index, most, ledger) {
                    continue;
                }
            }
            let site = &self.sites[index];
            if !is_done && let Some(answer) = site.presumed_answer(printed, is_alone) {
                self.answer(index, answer, ledger);
            }
        }
        if let Some((index, error)) = culprit.zip(error) {
            self.answer(index, results::error(error), ledger);
        }
    }

    /// Gives a site up to `most` of the printed results. Returns whether it got any.
    fn answer_from(
        &mut self,
        results: &mut VecDeque<Answer>,
        index: usize,
        most: usize,
        ledger: &mut Ledger,
    ) -> bool {
        let site = &self.sites[index];
        let (leaves_item, is_done) = (site.leaves_item, site.progress == Progress::Done);
        let mut is_answered = false;
        for _ in 0..most {
            // A command that has exited is on record through its item, and only such a command.
            let is_own = |next: &mut Answer| match next.status {
                Status::Running(_) => !leaves_item || !is_done || most > 1,
                _ => !leaves_item || is_done || most > 1,
            };
            let Some(answer) = results.pop_front_if(is_own) else { break };
            let is_on_record = match &answer.status {
                Status::Running(job) => {
                    job.as_ref().is_some_and(|job| ledger.has_seen(("job", job)))
                }
                _ => true,
            };
            if !leaves_item || !is_on_record {
                self.answer(index, answer, ledger);
                is_answered = true;
            }
        }
        is_answered
    }

    /// How many sites a failed script got past, and the one whose call failed, if any did.
    fn fall(&self, error: &str) -> (usize, Option<usize>) {
        let unfinished = self.first_unfinished();
        let first = |test: &dyn Fn(&Site) -> bool| {
            // Calls made side by side end in any order, and a loop comes back to a site.
            let mut order = (unfinished..self.sites.len()).chain((0..unfinished).rev());
            let open = order.clone().find(|&index| {
                test(&self.sites[index]) && self.sites[index].progress != Progress::Done
            });
            open.or_else(|| {
                order.find(|&index| test(&self.sites[index]) && !self.sites[index].is_certain)
            })
        };
        let kind = error.split_once(':').map_or("", |(kind, _)| kind);
        let culprit = if error.contains(" is not a function") {
            first(&|site| error.contains(&format!("tools.{} ", site.name)))
        } else if kind.ends_with("Error") && !kind.contains(' ') {
            None
        } else {
            first(&|site| error.starts_with(&site.name))
                .or_else(|| first(&|site| site.leaves_item && site.is_certain))
                .or_else(|| first(&|site| site.leaves_item || site.runs_process()))
                .or_else(|| first(&|_| true))
        };
        let line = error.split_once(".mjs:").and_then(|(_, place)| leading_integer(place));
        let before_line = line.map_or(0, |(line, _)| {
            self.sites.iter().take_while(|site| (site.line as i64) < line).count()
        });
        match culprit {
            Some(culprit) if culprit >= unfinished => (culprit, Some(culprit)),
            _ => (unfinished.max(before_line), culprit),
        }
    }
}

impl Site {
    /// The result of a call that left no item and printed no result of its own.
    fn presumed_answer(&self, printed: &str, is_alone: bool) -> Option<Answer> {
        let own_output = if is_alone { printed } else { "" };
        let tool = self.request.call.tool;
        // The script caught the error and printed it.
        let caught = match tool {
            Tool::Edit => printed.find(PATCH_ERROR),
            _ => printed.find("Command blocked by ").filter(|_| self.leaves_item),
        };
        if let Some(start) = caught {
            return Some(results::error(&printed[start..]));
        }
        let status = match (tool, self.leaves_item) {
            (Tool::Shell, true) => Status::Running(None),
            (Tool::Shell, false) => return Some(results::read(tool, own_output)),
            (_, true) => Status::Ended(Ending::Failed),
            (_, false) => Status::Succeeded,
        };
        self.is_presumed_called().then(|| Answer::new(own_output, status))
    }
}

/// The results of commands and polls that a script printed whole, as JSON.
fn printed_results(printed: &str) -> VecDeque<Answer> {
    let values =
        printed.lines().filter(|line| line.starts_with(['{', '['])).filter_map(Json::parse);
    let results = values.flat_map(Json::items).filter_map(|value| {
        // `Promise.allSettled` wraps each one.
        results::of_fields(&value.get("value").or(value).members())
    });
    results.take(MOST_PRINTED_RESULTS).collect()
}
