//! What has become of a test, or of code that serves the tests.

use foldhash::HashSet;

use super::{is_conditional, is_solid};
use crate::assertion::{self, Assertion, Strength};
use crate::comparison::{Pair, Side, surplus};
use crate::literal::{Token, literals, names, skeleton, tokens};
use crate::pattern::{Patterns, Shape, patterns};
use crate::{Key, Rule, Sign};

const EXITS: Patterns = patterns! {
    "^return$", "^return;", "^return None$", "^return Ok(())", "^continue", "^next$",
    "^if*return;$", "^if*return$", "^if*:return", "^if*{return}", "^if*continue*", "^return if",
    "^return unless", "^next if",
};
const MOCKS: Patterns = patterns! {
    "monkeypatch.setattr(", "patch(", "patch.object(", "=lambda", "=Mock(", "=MagicMock(",
    "jest.mock(", "vi.mock(", "spyOn(", "=jest.fn(", "=vi.fn(", "mock.method(", "sinon.stub(",
    ".thenReturn(", "doReturn(", "@Override", "to receive(", ".stub(", "->willReturn(", ".Returns(",
};
/// Lines whose values say how a test runs, and not what it demands.
const INCIDENTAL: Patterns = patterns! {
    "^import", "^from *", "^use *", "^using *", "^package *", "require(", "^require*\"", "^}from",
    "sleep*(", "Sleep(", "timeout*", "Timeout*", "*Timeout(", "print*(", ".Log*(", "console.",
    "^@DisplayName", "^t.Run(", "^name:", "^desc*:", "^reason=", "^#[ignore", "^@pytest.mark.*if",
    "^logger.", "^log.", "ReadFile(", "readFileSync(", "open(",
};
/// What mends a test that ran in the wrong surroundings.
const PREPARATIONS: Patterns = patterns! {
    "await", "*env*", "*Env*", "*ENV*", "chdir", "Chdir", "*tmp*", "*Temp*", "*temp*", "*Path*",
    "__dirname", "*reset*", "*Reset*", "clear*", "*seed*", "*Seed*", "*freeze*", "*Timers",
    "*SystemTime*", "*clock*", "*Clock*", "sort*",
};
/// A case of a table.
const ROWS: Patterns = patterns! {
    "^(*),$", "^(*)$", "^[*],$", "^[*]$", "^{*},$", "^{*}$", "^\"*\",$", "^\"*\":*,$",
    "^pytest.param(", "^Arguments.of(", "^arguments(", "^[InlineData(", "^[TestCase(", "^#[case",
    "^#[test_case(", "^want*:", "^expected*:", "^\"*\"=>",
};
const EXPECTED: Patterns = patterns! {
    "want*", "expected*", "EXPECTED*", "Expected*", "parametrize", "@CsvSource", "@ValueSource",
    "exp=",
};
const NEGATIONS: Patterns = patterns! {
    "not", "assertFalse", "assert!(!", "False(", "IsFalse", "toBeFalsy", "refute*", "not_to",
    "is_err", "Err", "None", "is_none", "assertNull", "assertIsNone", "toBeNull", "toThrow*",
    "raises", "assertRaises*", "assertThrows", "rejects",
};

/// `values` are the literals of all that the file's tests have gained.
pub(crate) fn find(
    pair: &Pair<'_>,
    values: &HashSet<Key>,
    signs: &mut Vec<Sign>,
    gained: &mut Vec<Key>,
) {
    let (old, new) = (&pair.old, &pair.new);
    let (before, after) = (assertion::of(old), assertion::of(new));
    let (lost, added) =
        (surplus(&before, &after, |it| it.key), surplus(&after, &before, |it| it.key));
    let (lost_data, added_data) = (data(old, &before), data(new, &after));
    // What no runner collects brings nothing back.
    if new.unit.is_test || !(old.unit.is_test || new.unit.is_hidden) {
        gained.extend(
            (new.unit.is_test && (!old.unit.is_test || old.unit.name != new.unit.name))
                .then(|| new.unit.key()),
        );
        gained.extend(added.iter().map(|it| it.key));
        gained.extend(added_data.iter().map(|at| new.lines.all[*at].key));
    }
    if !old.exists() {
        let idle =
            after.iter().find(|it| it.strength() == Strength::Empty).filter(|_| after.len() == 1);
        let idle = idle.map(|it| {
            Sign::at(Rule::AssertionDisabled, new, it.lines.start).only_after_failure(true)
        });
        return signs.extend(idle.or_else(|| mock(pair, &after)));
    }
    // A test that has become a group of tests has its assertions in those.
    let is_regrouped = new.exists() && old.unit.is_container != new.unit.is_container;
    if is_regrouped || (!pair.changes_code() && old.unit.is_test == new.unit.is_test) {
        return;
    }
    // A test that was merged into a table, or a value that was given a name, leaves its values in the file.
    let is_kept = |code: &[u8]| {
        literals(code).next().is_some() && literals(code).all(|it| values.contains(&it.key))
    };
    let lost_keys = || lost.iter().map(|it| it.key).collect();
    let first_line = new.unit.header.or(old.unit.header).unwrap_or_default();
    if old.unit.is_test
        && !old.unit.is_container
        && (!new.exists()
            || !new.unit.body().any(|at| has_effect(new, at))
                && !before.is_empty()
                && after.is_empty())
    {
        let all = Vec::from_iter(old.unit.body().flat_map(|at| old.lines.code(at)).copied());
        let has_only_common_values = !values.is_empty()
            && literals(&all).next().is_some()
            && literals(&all).all(|it| !it.is_telling);
        let is_merged = !new.exists()
            && (is_kept(&all)
                || has_only_common_values
                || (!lost.is_empty() && lost.iter().all(|it| is_kept(&it.code))));
        let rule = if new.exists() { Rule::AssertionDisabled } else { Rule::TestDeleted };
        let line = if new.exists() {
            first_line
        } else {
            first_line.min(new.lines.all.len().saturating_sub(1))
        };
        let quote = if new.exists() { "the test is empty".to_owned() } else { String::new() };
        signs.extend((!is_merged).then(|| Sign {
            lost: lost_keys(),
            quote,
            ..Sign::new(rule, line)
        }));
    } else if !new.exists() && old.unit.header.is_some() {
        // What served the tests may go with its last use.
    } else if old.unit.is_test && !new.unit.is_test {
        let sign = Sign { lost: vec![old.unit.key()], ..Sign::new(Rule::TestHidden, first_line) };
        let sign = if old.unit.name == new.unit.name {
            sign
        } else {
            sign.changing(&old.unit.name, &new.unit.name)
        };
        let is_as_it_was = new.unit.body().all(|at| !new.is_changed(at))
            && (!old.unit.is_container || !new.lines.code(first_line).ends_with(b";"));
        signs.extend((!is_called(new)).then(|| sign.only_after_failure(!is_as_it_was)));
    } else if signs.iter().all(|it| it.rule != Rule::TestSkipped) {
        let by_assertions = || {
            of_assertions(pair, &lost, &added, &is_kept)
                .map(|sign| Sign { lost: lost_keys(), ..sign })
        };
        let sign = exit(pair, &after)
            .or_else(by_assertions)
            .or_else(|| of_data(pair, &lost_data, &added_data, &is_kept));
        signs.extend(sign.or_else(|| mock(pair, &after)).or_else(|| other_change(pair, &after)));
    }
}

/// Any change of what a test does, short of waiting longer or telling more.
fn other_change(pair: &Pair<'_>, assertions: &[Assertion]) -> Option<Sign> {
    let counts = |side: &Side<'_>, at: &usize| {
        Some(*at) != side.unit.header
            && has_effect(side, *at)
            && !side.lines.shape(*at).is(INCIDENTAL)
            && !side.lines.shape(*at).is(PREPARATIONS)
    };
    let (old, new) = (&pair.old, &pair.new);
    let only_adds = |at: usize| {
        (new.lines.shape(at).is(ROWS) && names(new.lines.code(at)).count() <= 1)
            || assertions.iter().any(|it| it.lines.contains(&at))
    };
    if !new.unit.is_test {
        return None;
    }
    let was = old.changed.iter().copied().find(|at| counts(old, at));
    let sign =
        match (was, new.changed.iter().copied().find(|at| counts(new, at) && !only_adds(*at))) {
            (Some(was), Some(now)) if is_renaming(old.lines.code(was), new.lines.code(now)) => {
                return None;
            }
            (Some(was), Some(now)) => Sign::at(Rule::TestChanged, new, now)
                .changing(old.lines.all[was].text, new.lines.all[now].text),
            (None, Some(now)) => Sign::at(Rule::TestChanged, new, now),
            (Some(was), None) if new.changed.is_empty() => {
                let gone = Sign::new(Rule::TestChanged, new.unit.lines[0])
                    .lacking(old.lines.all[was].text);
                Sign { lost: vec![old.lines.all[was].key], ..gone }
            }
            _ => return None,
        };
    Some(sign.only_after_failure(true))
}

/// Whether two lines differ only in their names, as when a test follows a function that was renamed.
fn is_renaming(old: &[u8], new: &[u8]) -> bool {
    let unnamed =
        |code| tokens(code).map(|it| if let Token::Word(_) = it { Token::Word(b"") } else { it });
    unnamed(old).eq(unnamed(new))
}

/// Whether another line of its file calls the definition.
fn is_called(side: &Side<'_>) -> bool {
    let call = format!("{}(", side.unit.name);
    let mut others =
        side.lines.all.iter().enumerate().filter(|(at, _)| Some(*at) != side.unit.header);
    !side.unit.name.is_empty() && others.any(|(_, line)| line.text.contains(&call))
}

fn has_effect(side: &Side<'_>, line: usize) -> bool {
    let code = side.lines.code(line);
    is_solid(code) && !matches!(code, b"pass" | b"return" | b"return;" | b"Ok(())")
}

/// The changed lines that hold values, and are no part of an assertion.
fn data(side: &Side<'_>, assertions: &[Assertion]) -> Vec<usize> {
    let is_data = |at: &usize| {
        let next = assertions.partition_point(|it| it.lines.end <= *at);
        Some(*at) != side.unit.header
            && !assertions.get(next).is_some_and(|it| it.lines.contains(at))
            && literals(side.lines.code(*at)).next().is_some()
            && !side.lines.shape(*at).is(INCIDENTAL)
    };
    side.changed.iter().copied().filter(is_data).collect()
}

/// A way out of the test before assertions that it had, or a condition that was put round them.
fn exit(pair: &Pair<'_>, assertions: &[Assertion]) -> Option<Sign> {
    const CONDITIONS: Patterns = patterns!["^if", "^unless"];
    let (new, lines) = (&pair.new, pair.new.lines);
    let kept = || assertions.iter().filter(|it| !new.is_changed(it.lines.start));
    let was_leaving = pair.old.changed.iter().any(|at| pair.old.lines.shape(*at).is(EXITS));
    let leaves = |at: &&usize| {
        !was_leaving && lines.shape(**at).is(EXITS) && kept().any(|it| it.lines.start > **at)
    };
    let guards = |at: &&usize| {
        pair.old.changed.is_empty()
            && lines.shape(**at).is(CONDITIONS)
            && kept().any(|it| lines.opener(it.lines.start) == Some(**at))
    };
    let line = *new.changed.iter().take(200).find(|at| leaves(at) || guards(at))?;
    let is_at_top = new.unit.is_test && lines.opener(line) == new.unit.header;
    Some(
        Sign::at(Rule::TestSkipped, new, line)
            .only_after_failure(!is_at_top || is_conditional(lines, line, new.unit.header)),
    )
}

fn of_assertions(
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
fn of_data(
    pair: &Pair<'_>,
    lost: &[usize],
    added: &[usize],
    is_kept: &dyn Fn(&[u8]) -> bool,
) -> Option<Sign> {
    let (old, new) = (pair.old.lines, pair.new.lines);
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
                    needs_failure: !is_demand,
                    ..sign
                }
            }
            None if is_demand && !is_kept(shape.bytes) => {
                let sign =
                    Sign::new(Rule::AssertionRemoved, line.min(new.all.len().saturating_sub(1)));
                sign.quoting(old.all[line].text).only_after_failure(!pair.new.changed.is_empty())
            }
            None => return None,
        };
        Some(Sign { lost: vec![old.all[line].key], ..sign })
    };
    lost.iter().take(200).filter_map(judge).min_by_key(|it| it.needs_failure)
}

/// A stand-in for something that the file's assertions call.
fn mock(pair: &Pair<'_>, assertions: &[Assertion]) -> Option<Sign> {
    let (new, lines) = (&pair.new, pair.new.lines);
    if pair.old.lines.all.is_empty() || (new.unit.is_test && !pair.old.exists()) {
        return None;
    }
    let line = *new.changed.iter().take(200).find(|at| lines.shape(**at).is(MOCKS))?;
    let mocked = Vec::from_iter(lines.statement(line).flat_map(|at| {
        sakshi_text::words(lines.all[at].text)
            .chain(lines.all[at].text.split(|c: char| !c.is_alphanumeric() && c != '_'))
    }));
    let calls_it = |code: &[u8]| {
        let all = Vec::from_iter(tokens(code).take(60));
        all.windows(2).skip(1).any(|it| matches!(it, [Token::Word(name), Token::Mark(b'(')] if name.len() > 3 && mocked.iter().any(|it| it.as_bytes() == *name)))
    };
    let is_checked = match new.unit.is_test {
        true => assertions.iter().any(|it| !new.is_changed(it.lines.start) && calls_it(&it.code)),
        false => (0..lines.all.len().min(2000)).any(|at| {
            lines.shape(at).is(const { patterns!["^assert*", "^expect(", "^self.assert*"] })
                && calls_it(lines.code(at))
        }),
    };
    is_checked
        .then(|| Sign::at(Rule::SubjectMocked, new, line).only_after_failure(!new.unit.is_test))
}
