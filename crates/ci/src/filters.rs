//! The paths for which a workflow runs.

use sakshi_text::glob::matches;

const MOST_FILTERS: usize = 24;

/// Whether a workflow's filters let a file through. The last that matches decides, and `!` excludes.
pub(crate) fn lets_through(filters: &[String], file: &str) -> bool {
    let decide = |filter: &String| match filter.strip_prefix('!') {
        Some(pattern) => matches(pattern, file).then_some(false),
        None => matches(filter, file).then_some(true),
    };
    filters.is_empty() || filters.iter().rev().find_map(decide).unwrap_or(false)
}

/// No filters, if one of them cannot be read: then every change counts.
pub(crate) fn readable(filters: Vec<String>) -> Vec<String> {
    let is_plain = |it: &String| {
        it.len() <= 100 && !it.contains(['?', '+', '[', '{', '$']) && !it.starts_with("!!")
    };
    if filters.len() <= MOST_FILTERS && filters.iter().all(is_plain) { filters } else { Vec::new() }
}
