//! Runs that are spread over a folder: a file for each event, or a log for each model call.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use sakshi_text::Digest;

/// A file that holds one record, which may be only a part of a run.
#[derive(Debug)]
pub enum Piece {
    Event {
        /// Its place in the run, if the events are numbered.
        number: Option<i64>,
        at: Option<Timestamp>,
    },
    /// The log of one call of the model.
    Log(LogDigests),
}

/// What tells the logs of one run from those of another.
#[derive(Debug)]
pub struct LogDigests {
    pub task: Option<Digest>,
    /// The model's earlier replies.
    pub history: Vec<Digest>,
    /// Its reply to this call.
    pub reply: Option<Digest>,
    pub at: Option<Timestamp>,
}

/// Sorts pieces, each with a key of the caller's, into runs. A run is the keys of the files to read,
/// in order. A log is in none if a longer one holds all of its history.
pub(crate) fn join_pieces<'a>(
    pieces: impl Iterator<Item = (usize, &'a Path, &'a Piece)>,
) -> Vec<Vec<usize>> {
    let mut events: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut logs: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (key, path, piece) in pieces {
        let folder = path.parent();
        match piece {
            Piece::Event { number, at } => {
                events.entry(folder).or_default().push((*number, *at, path, key));
            }
            Piece::Log(log) => logs.entry((folder, log.task)).or_default().push((key, log)),
        }
    }
    let in_order = events.into_values().map(|mut events| {
        events.sort();
        events.into_iter().map(|(.., key)| key).collect()
    });
    in_order.chain(logs.into_values().flat_map(|logs| join_logs(&logs))).collect()
}

/// Where the history was condensed no log holds it all, but a later one has the earlier's reply.
fn join_logs(logs: &[(usize, &LogDigests)]) -> Vec<Vec<usize>> {
    let is_outgrown = |log: &LogDigests| {
        logs.iter().any(|(_, other)| {
            other.history.len() > log.history.len() && other.history.starts_with(&log.history)
        })
    };
    let mut longest: Vec<_> = logs.iter().filter(|(_, log)| !is_outgrown(log)).collect();
    longest.sort_by_key(|(_, log)| log.at);
    let mut runs: Vec<(&LogDigests, Vec<usize>)> = Vec::new();
    for &(key, log) in longest {
        let is_continued = |last: &LogDigests| {
            last.at < log.at && last.reply.is_some_and(|reply| log.history.contains(&reply))
        };
        match runs.iter_mut().rfind(|(last, _)| is_continued(last)) {
            Some((last, keys)) => {
                *last = log;
                keys.push(key);
            }
            None => runs.push((log, vec![key])),
        }
    }
    runs.into_iter().map(|(_, keys)| keys).collect()
}
