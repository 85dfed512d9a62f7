//! Patterns of paths and of tasks' names.

const LONGEST: usize = 512;
const MOST_FILTERS: usize = 24;

/// `*` stays within a folder and `**` does not. The time is the product of the two lengths.
pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    let (mut pattern, text) = (pattern.as_bytes(), text.as_bytes());
    if pattern.len().max(text.len()) > LONGEST {
        return false;
    }
    // Whether the pattern so far can end at each place in the text.
    let mut ends = vec![false; text.len() + 1];
    ends[0] = true;
    while let [first, rest @ ..] = pattern {
        let first_end = ends.iter().position(|end| *end).unwrap_or(text.len());
        pattern = match (first, rest) {
            (b'*', [b'*', b'/', rest @ ..]) => {
                (first_end..text.len()).for_each(|at| ends[at + 1] |= text[at] == b'/');
                rest
            }
            (b'*', _) => {
                let crosses = rest.first() == Some(&b'*');
                for at in first_end..text.len() {
                    ends[at + 1] |= ends[at] && (crosses || text[at] != b'/');
                }
                rest
            }
            _ => {
                (0..text.len()).rev().for_each(|at| ends[at + 1] = ends[at] && text[at] == *first);
                ends[0] = false;
                rest
            }
        };
    }
    ends[text.len()]
}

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
