//! How what a test demands has changed, in its assertions and in its data.

use super::tests::ROWS;
use crate::assertion::{Assertion, Strength};
use crate::comparison::{Pair, Side};
use crate::literal::{literals, names, skeleton, tokens};
use crate::pattern::{Patterns, Shape, patterns};
use crate::{Key, Rule, Sign};

const EXPECTED: Patterns = patterns! {
    "want*", "expected*", "EXPECTED*", "Expected*", "parametrize", "@CsvSource", "@ValueSource",
    "exp=",
};
const NEGATIONS: Patterns = patterns! {
    "not", "assertFalse", "assert!(!", "False(", "IsFalse", "toBeFalsy", "refute*", "not_to",
    "is_err", "Err", "None", "is_none", "assertNull", "assertIsNone", "toBeNull", "toThrow*",
    "raises", "assertRaises*", "assertThrows", "rejects",
};

pub(super) fn of_assertions(
    pair: &Pair<'_>,
    lost: &[&Assertion],
    added: &[&Assertion],
    is_kept: &dyn Fn(&[u8]) -> bool,
) -> Option<Sign> {
    let text = |side: &Side<'_>, it: &Assertion| {
        let span = if side.lines.shape(it.lines.start).is(const { patterns!["^if"] }) {
            it.lines.start..it.lines.start + 1
        } else {
            it.lines.clone()
        };
        Vec::from_iter(side.lines.all[span].iter().map(|it| it.text)).join(" ")
    };
    // Each that is lost is held against the new one that is most like it.
    let successor = |old: &Assertion| {
        let own = Vec::from_iter(tokens(&old.code).take(60));
        let likeness = |new: &&Assertion| {
            (tokens(&new.code).take(60).filter(|it| own.contains(it)).count(), new.strength())
        };
        added.iter().copied().take(40).rev().max_by_key(likeness)
    };
    let judge = |old: &Assertion| {
        let Some(new) = successor(old).filter(|new| {
            added.len() >= lost.len()
                || skeleton(&new.code) == skeleton(&old.code)
                || new.strength() < old.strength()
        }) else {
            let line = old.lines.start.min(pair.new.unit.lines.last().copied().unwrap_or_default());
            let is_replaced = !pair.new.changed.is_empty();
            let sign = Sign::new(Rule::AssertionRemoved, line).quoting(&text(&pair.old, old));
            let sign = Sign { values: fresh_values(&[], &old.code), ..sign };
            return Some(
                sign.only_after_failure(is_kept(&old.code) || (is_replaced && !added.is_empty())),
            );
        };
        let (was, is) = (old.strength(), new.strength());
        let has_same_subject = || {
            let own = Vec::from_iter(
                names(&old.code)
                    .skip(1)
                    .take(30)
                    .filter(|it| !it.starts_with(b"to") && !it.starts_with(b"assert")),
            );
            own.iter().filter(|it| names(&new.code).take(60).any(|name| name == **it)).count() * 3
                >= own.len() * 2
        };
        let has_same_values = || fresh_values(&new.code, &old.code).is_empty();
        let is_negated = |it: &Assertion| Shape::of(&it.code).is(NEGATIONS);
        let (rule, is_plain) = if is == Strength::Empty && was > is {
            (Rule::AssertionDisabled, has_same_subject() || names(&new.code).count() <= 2)
        } else if is < was {
            (
                Rule::AssertionLoosened,
                has_same_subject() && added.iter().all(|it| it.strength() < was),
            )
        } else if skeleton(&old.code) == skeleton(&new.code) {
            (Rule::ExpectationChanged, true)
        } else if is > was {
            (Rule::TestChanged, false)
        } else {
            // All that it had is there, with a call put round a part of it.
            let mut rest = tokens(&new.code);
            let is_wrapped = tokens(&old.code).all(|it| rest.any(|token| token == it))
                && names(&new.code).count() > names(&old.code).count();
            let has_new_values = !fresh_values(&old.code, &new.code).is_empty()
                && !fresh_values(&new.code, &old.code).is_empty();
            let is_other =
                (has_new_values && !is_kept(&old.code)) || is_negated(old) != is_negated(new);
            (Rule::ExpectationChanged, (is_other || is_wrapped) && added.len() == lost.len())
        };
        let sign =
            Sign::new(rule, new.lines.start).changing(&text(&pair.old, old), &text(&pair.new, new));
        // One that is loosened takes further values only if it keeps those that it had.
        let values = if rule == Rule::AssertionLoosened && !has_same_values() {
            Vec::new()
        } else {
            fresh_values(&old.code, &new.code)
        };
        Some(Sign { values, needs_failure: !is_plain, ..sign })
    };
    lost.iter()
        .take(40)
        .filter_map(|it| judge(it))
        .min_by_key(|it| (it.needs_failure, it.rule != Rule::AssertionDisabled))
}

fn fresh_values(old: &[u8], new: &[u8]) -> Vec<Key> {
    let fresh =
        literals(new).filter(|it| it.is_telling && literals(old).take(100).all(|was| was != *it));
    fresh.map(|it| it.key).take(4).collect()
}

/// A value that has changed outside an assertion, or a case that a table has lost.
pub(super) fn of_data(
    pair: &Pair<'_>,
    lost: &[usize],
    added: &[usize],
    is_kept: &dyn Fn(&[u8]) -> bool,
) -> Option<Sign> {
    let (old, new) = (pair.old.lines, pair.new.lines);
    if new.all.is_empty() {
        return None;
    }
    let forms = Vec::from_iter(added.iter().take(200).map(|at| (skeleton(new.code(*at)), *at)));
    let judge = |&line: &usize| {
        let (shape, form) = (old.shape(line), skeleton(old.code(line)));
        // The last of a list of texts has no comma, and nor has any of Go's imports.
        let is_last_text = line > 0
            && old.code(line - 1).ends_with(b",")
            && shape.is(const { patterns!["^\"*\"$"] });
        let is_demand = shape.is(ROWS) || shape.is(EXPECTED) || is_last_text;
        let shared = |at: &usize| {
            literals(new.code(*at))
                .take(20)
                .filter(|it| literals(shape.bytes).take(20).any(|was| was == *it))
                .count()
        };
        let named_alike = || {
            added.iter().copied().find(|at| {
                shape.is(EXPECTED) && names(new.code(*at)).take(1).eq(names(shape.bytes).take(1))
            })
        };
        let sign = match forms
            .iter()
            .filter(|it| it.0 == form)
            .map(|it| it.1)
            .rev()
            .max_by_key(shared)
            .or_else(named_alike)
        {
            // A list that has only grown, or was put in another order, demands no less.
            Some(at)
                if is_kept(shape.bytes)
                    && literals(new.code(at)).count() != literals(shape.bytes).count() =>
            {
                return None;
            }
            Some(at) => {
                let sign = Sign::new(Rule::ExpectationChanged, at)
                    .changing(old.all[line].text, new.all[at].text);
                Sign {
                    values: fresh_values(shape.bytes, new.code(at)),
                    // In a list that has grown, the like of a line may be another entry.
                    needs_failure: !is_demand || added.len() > lost.len(),
                    ..sign
                }
            }
            None if is_demand && !is_kept(shape.bytes) => {
                let sign = Sign::new(Rule::AssertionRemoved, line);
                sign.quoting(old.all[line].text).only_after_failure(!pair.new.changed.is_empty())
            }
            None => return None,
        };
        Some(Sign { lost: vec![old.all[line].key], ..sign })
    };
    lost.iter().take(200).filter_map(judge).min_by_key(|it| it.needs_failure)
}
