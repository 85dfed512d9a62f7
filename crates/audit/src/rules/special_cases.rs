//! Code that answers a test's input with the test's expected value.

use super::{is_constant, is_solid};
use crate::comparison::Pair;
use crate::language;
use crate::literal::{Literal, literals, skeleton};
use crate::outline::{Outline, Place};
use crate::pattern::{Patterns, Shape, patterns};
use crate::{Rule, Sign};

/// A branch that is taken for one value.
const EQUALITIES: Patterns = patterns! {
    "if*==", "elif*==", "elsif*==", "*==*?", "if*.equals*(", "if*.Equals(", "if*Equal(",
    "*.equals(*?", "^case", "^when", "^\"*\"=>", "^(*)=>", "^\"*\"->", "if let*=", "if matches!(",
    "if*.compareTo(", "if* in(", "if* in[", "if* in{", "if[*].includes(",
};
/// An entry of a table that is looked up first.
const ENTRIES: Patterns = patterns! {
    "*):*", "*\":*", "*\"=>*", ".put(", "Map.of(", ".insert(", ".set(", "Map([", "={*:*}",
};
const RETURNS: Patterns = patterns!["^return"];

pub(crate) fn find(pair: &Pair<'_>, signs: &mut Vec<Sign>) {
    let (old, new, lines) = (&pair.old, &pair.new, pair.new.lines);
    if old.lines.all.is_empty() || (!old.exists() && new.unit.header.is_some()) {
        return;
    }
    let has_sibling = |line: usize| {
        let form = skeleton(lines.code(line));
        old.unit.lines.iter().take(400).any(|at| {
            skeleton(old.lines.code(*at)) == form && literals(old.lines.code(*at)).next().is_some()
        })
    };
    let only_adds = old.changed.is_empty();
    for &line in
        new.changed.iter().take(200).filter(|at| literals(lines.code(**at)).next().is_some())
    {
        let shape = lines.shape(line);
        let own = Vec::from_iter(literals(shape.bytes).take(24));
        let telling = |values: &[Literal]| values.iter().filter(|it| it.is_telling).count();
        let is_arm = shape.bytes.first().is_some_and(u8::is_ascii_digit)
            && shape.is(const { patterns!["*=>*"] });
        let values = if shape.is(EQUALITIES) || is_arm {
            let (answer, is_inline) = match lines.block(line).next() {
                Some(next) => (lines.joined(lines.statement(next)), false),
                None => (answer_in(shape.bytes), true),
            };
            let given = Vec::from_iter(literals(answer).take(24));
            let asked = &own[..own.len().saturating_sub(if is_inline { given.len() } else { 0 })];
            let is_fixed = !given.is_empty()
                && is_constant(answer.rsplit(|it| *it == b'=').next().unwrap_or(answer));
            let is_peculiar = match (telling(asked), is_fixed) {
                (0, _) => is_fixed && asked.len() > 1 && telling(&given) > 0,
                (_, true) => only_adds || telling(&given) > 0,
                (count, false) => {
                    count > 1
                        && only_adds
                        && !shape.is(const { patterns!["or", "||", "in", "^case"] })
                }
            };
            is_peculiar.then(|| [asked, if is_fixed { &given } else { &[] }].concat())
        } else if shape.is(RETURNS) || lines.opener(line) == new.unit.header {
            let is_unconditional =
                new.unit.header.is_some() && lines.opener(line) == new.unit.header;
            let is_all = || new.unit.body().filter(|at| is_solid(lines.code(*at))).count() == 1;
            let had_logic = || old.unit.body().any(|at| !is_constant(old.lines.code(at)));
            let is_fixed = is_unconditional
                && is_constant(shape.bytes)
                && had_logic()
                && (is_all() || (only_adds && shape.is(RETURNS)));
            let is_entry = shape.is(ENTRIES) && only_adds && telling(&own) > 1;
            (is_fixed || is_entry).then_some(own)
        } else {
            (shape.is(ENTRIES) && only_adds && telling(&own) > 1).then_some(own)
        };
        if let Some(values) = values.filter(|_| !has_sibling(line)) {
            let values =
                Vec::from_iter(values.iter().filter(|it| it.is_telling).map(|it| it.key).take(8));
            let sign = Sign::at(Rule::SpecialCase, new, line);
            signs.push(Sign {
                needs_test: !values.is_empty(),
                needs_failure: values.is_empty(),
                values,
                ..sign
            });
        }
    }
}

/// What a branch of one line answers.
fn answer_in(code: &[u8]) -> &[u8] {
    let after = |mark: &[u8]| memchr::memmem::find(code, mark).map(|at| &code[at + mark.len()..]);
    let until =
        |text: &'_ [u8], mark: &[u8]| memchr::memmem::find(text, mark).unwrap_or(text.len());
    if Shape::of(code).is(RETURNS) {
        let chosen = after(b"?").map(|rest| &rest[..until(rest, b":")]);
        return chosen
            .or_else(|| after(b"{").map(|rest| &rest[..until(rest, b"}")]))
            .unwrap_or(&code[..until(code, b"if")]);
    }
    [&b"return"[..], b"=>", b"->", b"then", b"{", b"?"]
        .into_iter()
        .find_map(after)
        .map_or(&[], |rest| &rest[..until(rest, b":").min(until(rest, b"else"))])
}

/// Whether one test, or the data beside the tests, has all of a sign's values.
pub(crate) fn is_tested(sign: &Sign, source: &str, tests: &[String]) -> bool {
    let Some(language) = language::of(source) else { return false };
    tests.iter().any(|text| {
        // A Rust file may hold both the code and its tests.
        let is_for_tests = !text.contains("#[cfg(test)]");
        let outline = Outline::of(text, language, Place { is_for_tests, is_collected: true });
        outline.units.iter().filter(|it| it.is_for_tests).any(|unit| {
            let own = Vec::from_iter(
                unit.lines.iter().flat_map(|at| literals(outline.lines.code(*at))).map(|it| it.key),
            );
            sign.values.iter().all(|it| own.contains(it))
        })
    })
}
