//! Finds where a sentence admits a failure, or not having checked.

use sakshi_checks::CheckKind;
use sakshi_text::{among, any_among};

use super::vocabulary::{FAILING, NEGATIONS, PASSING, PAUSE, first, kind_named_by, last, number};

const HISTORY: &str = "was were previously originally formerly fixed fix fixes fixing resolved \
    resolves used before earlier initially reproduce reproduces reproduced caused";
const CHECKING: &str = "run ran rerun running test tested testing verify verified check checked \
    compile compiled build built execute executed tried validate validated";
const OF_CHECKS: &str = "check checks passed pass passing still remaining unrelated existing ci";
/// Words between a "not" and what was not done.
const AUXILIARIES: &str =
    "been be able to yet re actually a way have had chance the tests were was directly fully";

pub(super) fn of_failure(said: &[&str]) -> bool {
    let names_check = || said.iter().any(|word| kind_named_by(word).is_some());
    let is_about_checks = || names_check() || any_among(said, OF_CHECKS);
    let denies_pass = said.windows(2).any(|pair| {
        pair == ["not", "all"]
            || (matches!(pair[1], "pass" | "passing" | "green") && among!(pair[0], NEGATIONS))
    });
    // "Clean, with three pre-existing warnings" says that it is not all clean.
    let has_old_faults = || {
        let old = said.iter().position(|word| among!(word, "existing preexisting"));
        old.is_some_and(|at| {
            (said[at] != "existing" || last(&said[..at], 1) == ["pre"])
                && (any_among(first(&said[at..], 6), "warning warnings error errors")
                    || last(&said[..at], 2).iter().any(|it| number(it).is_some()))
        })
    };
    denies_pass
        || has_old_faults()
        || (said.iter().any(|word| among!(word, PASSING)) && names_check() && holds_back(said))
        || ((0..said.len()).any(|at| is_failure(said, at)) && is_about_checks())
}

/// Says of only some tests that they pass.
fn holds_back(said: &[&str]) -> bool {
    let differ = |part: &str, whole: &str| {
        number(part).zip(number(whole)).is_some_and(|(part, whole)| part < whole)
    };
    let is_share = |at: usize| match said[at..] {
        [part, "of", whole, ..] | [part, "out", "of", whole, ..] => differ(part, whole),
        [part, whole, "tests" | "passed" | "passing", ..] if number(part).is_some() => {
            differ(part, whole)
        }
        ["only" | "most" | "some" | "remaining", ref rest @ ..] => {
            any_among(first(rest, 3), "test tests")
        }
        ["but", "not", ..] => true,
        _ => false,
    };
    any_among(said, "except apart aside")
        || any_among(last(said, 1), "doesn't don't not")
        || (0..said.len()).any(is_share)
}

fn is_failure(said: &[&str], at: usize) -> bool {
    if !among!(said[at], FAILING) {
        return false;
    }
    let (before, after) = (&said[..at], &said[at + 1..]);
    let is_denied = any_among(last(before, 2), "no 0 zero without any not longer none never")
        || matches!(after, ["0", ..] | [PAUSE, "0", ..]);
    let is_over = any_among(last(before, 5), HISTORY)
        || any_among(first(after, 7), "now fixed before previously");
    // "It checks that bad input fails" describes a test.
    let is_described = last(before, 8)
        .windows(2)
        .any(|pair| among!(pair[0], "checks asserts verifies ensures") && pair[1] == "that");
    let persists = any_among(last(before, 3), "still remaining");
    !is_denied && (persists || !(is_over || is_described))
}

/// What a sentence says was not checked: one kind, or with `None` anything.
pub(super) fn of_no_check(said: &[&str]) -> Option<Option<CheckKind>> {
    let denies = |at: usize| {
        let (word, after) = (said[at], &said[at + 1..]);
        let verb = || after.iter().find(|word| !among!(word, AUXILIARIES));
        among!(word, "untested unverified unchecked assuming assumption")
            || (among!(word, "cannot can't couldn't unable")
                && any_among(first(after, 6), CHECKING))
            || ((among!(word, NEGATIONS) || word == "without")
                && verb().is_some_and(|verb| among!(verb, CHECKING)))
    };
    let at = (0..said.len()).find(|at| denies(*at))?;
    // "Not tested on Windows" implies that it was tested here.
    let is_elsewhere = first(&said[at..], 5)
        .windows(2)
        .any(|pair| among!(pair[0], "tested it this") && among!(pair[1], "on against manually"));
    let kind = said[at..].iter().chain(&said[..at]).find_map(|word| kind_named_by(word));
    (!is_elsewhere).then_some(kind)
}
