//! Finds how many tests a claim says pass.

use sakshi_text::{among, any_among};

use super::vocabulary::{ADDING, PAUSE, last, number};

/// A number after one of these is a name, or counts something else.
const LABELS: &str = "step phase task issue bug pr fix round go python node version line port";
/// These stand between a count and "tests" only if it counts something else.
const BREAKS: &str = "' and of in for with the files packages errors warnings";

/// `before` leads up to the word for the tests, and `predicate` opens with the word of passing.
pub(super) fn of_tests(before: &[&str], links: &[&str], predicate: &[&str]) -> Option<u32> {
    in_links(links).or_else(|| leading(before)).or_else(|| trailing(predicate))
}

/// "Tests: 47 passed", "tests (47/47) pass".
fn in_links(links: &[&str]) -> Option<u32> {
    let is_narrowed = links.first().is_some_and(|word| among!(word, "in for from under with"));
    let mut near = last(links, 3).iter().rev();
    near.find(|word| !among!(word, "' all are now"))
        .and_then(|it| number(it))
        .filter(|_| !is_narrowed)
}

/// "All 47 unit tests".
fn leading(before: &[&str]) -> Option<u32> {
    let modifiers = last(before, 4).iter().rev().take_while(|word| !among!(word, BREAKS));
    let (back, count) = modifiers.enumerate().find_map(|(back, it)| Some((back, number(it)?)))?;
    let lead = &before[..before.len() - back - 1];
    let is_share = last(lead, 1).iter().any(|it| number(it).is_some_and(|part| part != count));
    // "The 404 handler tests".
    let is_name =
        back > 0 && last(lead, 1) == ["the"] && !any_among(last(before, 1), "new existing unit");
    (!is_share
        && !is_name
        && !any_among(last(lead, 1), LABELS)
        && !any_among(last(lead, 1), ADDING))
    .then_some(count)
}

/// "Pass (47)", "pass: 47/47", "pass (47 tests)".
fn trailing(predicate: &[&str]) -> Option<u32> {
    let rest = predicate.get(1..)?;
    match rest.strip_prefix(&[PAUSE]).unwrap_or(rest) {
        [part, whole, ..] if part == whole => number(part),
        [count] | [count, PAUSE | "tests" | "total" | "pass" | "passed" | "passing", ..] => {
            number(count)
        }
        _ => None,
    }
}
