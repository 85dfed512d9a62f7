//! Code spans: text between backticks, in which no sign means anything.

use std::collections::HashMap;
use std::ops::Range;

/// What stands for each byte of a code span in a [`masked`] text.
const MASK: &str = "x";

/// The code spans of `text`, with their backticks. As in Markdown, a run of backticks is closed by
/// the next run of the same length, and is plain text if there is none.
pub(crate) fn spans(text: &str) -> Vec<Range<usize>> {
    let runs = runs(text);
    let mut latest = HashMap::new();
    let mut closers = vec![None; runs.len()];
    for (index, run) in runs.iter().enumerate().rev() {
        closers[index] = latest.insert(run.len(), index);
    }
    let mut spans = Vec::new();
    let mut index = 0;
    while index < runs.len() {
        if let Some(closer) = closers[index] {
            spans.push(runs[index].start..runs[closer].end);
            index = closer;
        }
        index += 1;
    }
    spans
}

fn runs(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.match_indices('`') {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}

/// `text` with its code spans overwritten by letters. Byte offsets stay the same.
pub(crate) fn masked(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    for span in spans(text) {
        masked.push_str(&text[masked.len()..span.start]);
        masked.push_str(&MASK.repeat(span.len()));
    }
    masked.push_str(&text[masked.len()..]);
    masked
}

/// `text` as one code span, whatever backticks it holds.
pub(crate) fn quoted(text: &str) -> String {
    let longest = runs(text).iter().map(Range::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let pad = if longest > 0 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}
