//! Code mode, in which the model calls its tools from a script.
//!
//! The steps are the script's calls. Commands, patches and MCP calls that end leave an item, which
//! is the best evidence. A call that is refused, fails to start, is still running or is of any
//! other tool leaves none, and is told from the script and what it printed.

use std::collections::VecDeque;

use sakshi_model::event::{Ending, Tool};
use sakshi_transcript::builder::EventBuilder;
use sakshi_transcript::calls;
use sakshi_transcript::json::Json;

use super::cell::Cell;
use super::items::CompletedItem;
use super::results;
use super::site::Fit;

const MOST_CELLS: usize = 8;

/// The scripts that have not ended.
#[derive(Default)]
pub(super) struct CodeMode {
    /// Versions that write no items for commands leave only what the script printed of them.
    pub(super) host_writes_items: bool,
    cells: VecDeque<Cell>,
}

impl CodeMode {
    pub(super) fn start(&mut self, id: String, source: &str, builder: &mut EventBuilder) {
        if !builder.is_new_call(&id) {
            return;
        }
        builder.discard_message();
        if self.cells.len() == MOST_CELLS
            && let Some(oldest) = self.cells.pop_front()
        {
            oldest.abandon(builder);
        }
        self.cells.push_back(Cell::new(id, source, self.host_writes_items));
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
    pub(super) fn item(&mut self, item: CompletedItem, builder: &mut EventBuilder) {
        let call = &item.request.call;
        let is_command = call.tool == Tool::Shell;
        self.host_writes_items |= is_command;
        let fits =
            self.cells.iter_mut().rev().filter_map(|cell| Some((cell.best_fit(call)?, cell)));
        let best = fits.min_by_key(|((fit, _), _)| *fit);

        // A command from an earlier script may have ended, under a session that was not printed.
        if is_command && !matches!(best, Some(((Fit::Same, _), _))) {
            let same = builder.running(|open| open.job.is_none() && open.call.input == call.input);
            let any =
                || builder.running(|open| open.job.is_none() && open.call.tool == Tool::Shell);
            if let Some(id) = same.or_else(|| best.is_none().then(any)?) {
                return item.answer(&id, builder);
            }
        }
        match best {
            Some(((_, site), cell)) => cell.take_item(site, item, builder),
            None => item.record(builder),
        }
    }

    /// Takes the output of call `id` if it is a script's. Returns whether it was.
    pub(super) fn output(&mut self, id: &str, output: Json, builder: &mut EventBuilder) -> bool {
        let index = self.cells.iter().rposition(|cell| cell.awaited_by == id);
        let Some(mut cell) = index.and_then(|index| self.cells.remove(index)) else { return false };
        let text = output.joined_text();
        let (header, body) = text.split_once("\nOutput:").unwrap_or((&text, ""));
        let body = body.trim_start_matches('\n');
        let headline = header.lines().next().unwrap_or_default();

        let ending = if let Some(name) = headline.strip_prefix("Script running with cell ID ") {
            cell.name = Some(name.trim().to_owned());
            cell.pause(builder);
            self.cells.push_back(cell);
            Ending::Running
        } else {
            let (printed, error) = match headline {
                "Script completed" => (body, None),
                "Script failed" => {
                    let (printed, error) =
                        body.rsplit_once("Script error:\n").unwrap_or(("", body));
                    (printed, Some(error))
                }
                _ if headline == "Script terminated" || header.contains("aborted") => {
                    (body, Some("aborted"))
                }
                _ => (body, Some(header)),
            };
            cell.finish(printed, error, builder);
            // A failure is an inner call's. The `wait` that reports it has succeeded.
            Ending::Ok
        };
        if builder.unanswered(id).is_some() {
            let results = results::printed_by_script(body, true);
            let outputs: String = results.iter().map(|result| result.output.as_str()).collect();
            let output = if results.is_empty() { body } else { &outputs };
            builder.result(id, calls::ended(output, ending), None);
        }
        true
    }

    /// The file ends with scripts still running.
    pub(super) fn abandon(&mut self, builder: &mut EventBuilder) {
        self.cells.drain(..).for_each(|cell| cell.abandon(builder));
    }
}
