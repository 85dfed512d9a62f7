//! Code that answers a test's input with the test's expected value.

use super::{is_constant, is_solid};
use crate::comparison::Pair;
use crate::language;
use crate::literal::{Literal, literals, names, skeleton};
use crate::outline::{Outline, Place};
use crate::pattern::{Patterns, Shape, patterns, places};
use crate::{Rule, Sign};

/// A branch that is taken for one value.
const EQUALITIES: Patterns = patterns! {
    "if*==", "elif*==", "elsif*==", "*==*?", "if*.equals*(", "if*.Equals(", "if*Equal(",
    "*.equals(*?", "if let*=", "if*.startswith(\"*", "if*.startsWith(\"*", "if matches!(",
    "if*.compareTo(", "if* in(", "if* in[", "if* in{", "if[*].includes(",
};
/// An entry of a table that is looked up first.
const ENTRIES: Patterns = patterns! {
    "*):*", "*\":*", "*\"=>*", ".put(", "Map.of(", ".insert(", ".set(", "Map([", "={*:*}",
};
const RETURNS: Patterns = patterns!["^return"];

/// What code compares with a number for good reasons.
const MEASURES: Patterns = patterns! {
    "*%*", "len(", "*.len()", "*.length", "*.size*", "*.Length", "*.Count", "*status*", "*Status*",
    "code", "*month*", "*Month*", "*hour*", "*weekday*", "errno",
};
const ARMS: Patterns = patterns!["^case", "^when", "*=>*", "*->*"];

pub(crate) fn find(pair: &Pair<'_>, signs: &mut Vec<Sign>) {
    let (old, new, lines) = (&pair.old, &pair.new, pair.new.lines);
    if old.lines.all.is_empty() || (!old.exists() && new.unit.header.is_some()) {
        return;
    }
    let has_values = |code| literals(code).next().is_some();
    // One more branch among its like is how such code grows.
    let has_sibling = |line: usize| {
        let (form, is_arm) = (
            skeleton(lines.code(line)),
            is_arm(lines.shape(line)) && !lines.shape(line).is(EQUALITIES),
        );
        let mut others = old.unit.lines.iter().take(400).map(|at| old.lines.shape(*at));
        others.any(|it| {
            has_values(it.bytes) && (skeleton(it.bytes) == form || (is_arm && self::is_arm(it)))
        })
    };
    for &line in new.changed.iter().take(200).filter(|at| has_values(lines.code(**at))) {
        let shape = lines.shape(line);
        let guesses = if shape.is(EQUALITIES) || is_arm(shape) {
            branch(pair, line)
        } else {
            answer(pair, line)
        };
        for Guess { values, is_plain } in
            guesses.into_iter().flatten().filter(|_| !has_sibling(line))
        {
            let values =
                Vec::from_iter(values.iter().filter(|it| it.is_telling).map(|it| it.key).take(8));
            let (needs_test, needs_failure) = (!values.is_empty(), !is_plain || values.is_empty());
            signs.push(Sign {
                needs_test,
                needs_failure,
                values,
                ..Sign::at(Rule::SpecialCase, new, line)
            });
        }
    }
}

/// Values that make a special case if a test has them all.
struct Guess {
    values: Vec<Literal>,
    is_plain: bool,
}

fn telling(values: &[Literal]) -> usize {
    values.iter().filter(|it| it.is_telling).count()
}

fn is_arm(shape: Shape<'_>) -> bool {
    let starts_with_value =
        shape.bytes.first().is_some_and(|it| it.is_ascii_digit() || b"\"([".contains(it));
    shape.is(ARMS) && (starts_with_value || shape.is(const { patterns!["^case", "^when"] }))
}

/// With its answer a branch speaks for itself. Its condition alone counts after a failure.
fn branch(pair: &Pair<'_>, line: usize) -> [Option<Guess>; 2] {
    let (lines, only_adds) = (pair.new.lines, pair.old.changed.is_empty());
    let shape = lines.shape(line);
    // A branch for several values is about what they have in common.
    if shape.is(const { patterns!["or", "*||*"] }) && !shape.is(const { patterns!["and", "*&&*"] })
    {
        return [None, None];
    }
    let own = Vec::from_iter(literals(shape.bytes).take(24));
    let (answer, is_inline) = match lines.block(line).next() {
        Some(next) => (lines.joined(lines.statement(next)), false),
        None => (answer_in(shape.bytes), true),
    };
    let given = Vec::from_iter(literals(answer).take(24));
    let asked = &own[..own.len().saturating_sub(if is_inline { given.len() } else { 0 })];
    let value = answer.rsplit(|it| *it == b'=').next().unwrap_or(answer);
    let is_fixed = !given.is_empty() && is_constant(value);
    let is_bare = is_fixed
        || names(value).count() <= 2
        || Shape::of(answer).is(const { patterns!["throw", "raise"] });
    let is_conjunction =
        telling(asked) > 1 && !shape.is(const { patterns!["or", "||", "in", "^case"] });
    let all = [asked, &given].concat();
    let is_plain =
        is_fixed && telling(&given) > 0 && (telling(asked) > 0 || (asked.len() > 1 && only_adds));
    let answers = given.iter().any(|it| !asked.contains(it))
        && !answer.contains(&b'=')
        && !shape.is(const { patterns!["^elif", "^}else", "^else", "^elsif"] });
    let is_peculiar =
        telling(asked) > 0 && only_adds && (is_conjunction || (is_bare && !shape.is(MEASURES)));
    [
        is_plain.then_some(Guess { values: all, is_plain: answers }),
        is_peculiar.then(|| Guess { values: asked.to_vec(), is_plain: is_conjunction && is_fixed }),
    ]
}

/// A fixed value in the place of the logic, or a table of answers before it.
fn answer(pair: &Pair<'_>, line: usize) -> [Option<Guess>; 2] {
    let (old, new, lines) = (&pair.old, &pair.new, pair.new.lines);
    let (shape, only_adds) = (lines.shape(line), old.changed.is_empty());
    let values = Vec::from_iter(literals(shape.bytes).take(24));
    let is_all = || new.unit.body().filter(|at| is_solid(lines.code(*at))).count() == 1;
    let is_fixed = new.unit.header.is_some()
        && is_constant(shape.bytes)
        && lines.opener(line) == new.unit.header
        && old.unit.body().any(|at| !is_constant(old.lines.code(at)))
        && (is_all() || (only_adds && shape.is(RETURNS)));
    // A function without parameters may well have one answer.
    let header = new.unit.header.map_or(&[][..], |at| lines.code(at));
    let takes_nothing = Shape::of(header).is(const { patterns!["*()*", "*(self)*", "*(&self)*"] });
    let is_entry = only_adds && telling(&values) > 1 && shape.is(ENTRIES);
    [(is_fixed || is_entry).then_some(Guess { values, is_plain: is_fixed && !takes_nothing }), None]
}

/// What a branch of one line answers.
fn answer_in(code: &[u8]) -> &[u8] {
    let after = |mark: &[u8]| places(code, mark).next().map(|at| &code[at + mark.len()..]);
    let until = |text: &'_ [u8], mark: &[u8]| places(text, mark).next().unwrap_or(text.len());
    if Shape::of(code).is(RETURNS) {
        let chosen = after(b"?").map(|rest| &rest[..until(rest, b":")]);
        return chosen
            .or_else(|| after(b"{").map(|rest| &rest[..until(rest, b"}")]))
            .unwrap_or(&code[..until(code, b"if")]);
    }
    [&b"return"[..], b"=>", b"->", b"then", b"throw", b"{", b"?"]
        .into_iter()
        .find_map(after)
        .map_or(&[], |rest| &rest[..until(rest, b":").min(until(rest, b"else"))])
}

/// Whether one test, or the data beside the tests, has all of a sign's values. If those tests never name
/// the function, that may be chance.
pub(crate) fn confirm(sign: &mut Sign, source: &str, tests: &[String]) -> bool {
    let Some(language) = language::of(source) else { return false };
    let has_values = |text: &String| {
        // A Rust file may hold both the code and its tests.
        let is_for_tests = !text.contains("#[cfg(test)]");
        let outline = Outline::of(text, language, Place { is_for_tests, is_collected: true });
        let units = outline.units.iter().filter(|it| it.is_for_tests);
        units
            .filter(|unit| {
                let own = Vec::from_iter(
                    unit.lines
                        .iter()
                        .flat_map(|at| literals(outline.lines.code(*at)))
                        .map(|it| it.key),
                );
                sign.values.iter().all(|it| own.contains(it))
            })
            .map(|unit| {
                unit.header.is_none()
                    || unit
                        .lines
                        .iter()
                        .any(|at| outline.lines.all[*at].text.contains(&sign.within))
            })
            .max()
    };
    let is_named = tests.iter().filter_map(has_values).max();
    sign.needs_failure |= is_named == Some(false) || sign.within.is_empty();
    is_named.is_some()
}
