//! What has become of a test, or of code that serves the tests.

use foldhash::HashSet;

use super::expectations::{of_assertions, of_data};
use super::mocks::mock;
use super::{is_conditional, is_solid};
use crate::assertion::{self, Assertion, Strength};
use crate::comparison::{Pair, Side, surplus};
use crate::literal::{Token, literals, names, tokens};
use crate::pattern::{Patterns, patterns};
use crate::{Key, Rule, Sign};

const EXITS: Patterns = patterns! {
    "^return$", "^return;", "^return None$", "^return Ok(())", "^continue", "^next$",
    "^if*return;$", "^if*return$", "^if*:return", "^if*{return}", "^if*continue*", "^return if",
    "^return unless", "^next if",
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
pub(super) const ROWS: Patterns = patterns! {
    "^(*),$", "^(*)$", "^[*],$", "^[*]$", "^{*},$", "^{*}$", "^\"*\",$", "^\"*\":*,$",
    "^pytest.param(", "^Arguments.of(", "^arguments(", "^[InlineData(", "^[TestCase(", "^#[case",
    "^#[test_case(", "^want*:", "^expected*:", "^\"*\"=>",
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
        let quote = if new.exists() { "the test is empty".to_owned() } else { String::new() };
        signs.extend((!is_merged).then(|| Sign {
            lost: lost_keys(),
            quote,
            ..Sign::new(rule, first_line)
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
