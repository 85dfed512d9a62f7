//! Errors that are caught and dropped: in a test its own failure, and elsewhere the code's.

use super::{is_constant, is_solid};
use crate::assertion::{self, EMPTY, FAILURES};
use crate::comparison::{Pair, Side};
use crate::pattern::{Patterns, patterns};
use crate::{Rule, Sign};

const HANDLERS: Patterns = patterns!["^except", "catch(", "catch{", "catch$", "^rescue"];
/// These catch an assertion's failure, and nearly any other.
const BROAD: Patterns = patterns! {
    "^except:", "Exception", "BaseException", "RuntimeException", "Throwable", "AssertionError",
    "AssertionFailedError", "Error ", "StandardError", "Minitest::Assertion", "Expectation*",
    "catch{", "catch$", "catch(e)", "catch(_)", "catch(_*)", "catch(err*)", "catch(ex)", "catch(e:",
    "catch(()", "catch((_", "catch((e", "^rescue$", "^rescue=>",
};
/// These drop an error with no block of their own.
const DROPS: Patterns = patterns! {
    "suppress(Exception", "suppress(AssertionError", "suppress(BaseException", "rescue nil$",
    "_=recover()", "^recover()", "{recover()}", "=recover()", "recover()!=nil", "_=*catch_unwind(",
    "runCatching*getOr*", "_=assert.", "catch_unwind(*ok()", "catch_unwind(*unwrap_or*",
};
const LOGS: Patterns = patterns! {
    "^print*", "^console.", "^log*.", "^LOG*.", "^System.*.print*", "^e.printStackTrace", "^puts",
    "^warn*", "^Console.", "^error_log(",
};
const PASSES_ON: Patterns = patterns! {
    "raise", "throw", "panic*", "assert*", "expect(", "reject*", "fail*(", "err=", "errors.",
    "Errorf(",
};
/// An error that was passed on in the first way, and is dropped in the second.
const DISCARDS: &[(Patterns, Patterns)] = &[
    (
        patterns! {
            "*?;$", "*?$", "*?.", "*?)", ".unwrap()", ".expect(", "parse*)).collect",
        },
        patterns! {
            ".unwrap_or_default()", ".unwrap_or(0*", ".unwrap_or(\"\"", ".unwrap_or(false",
            ".ok();$", "^let _=", "filter_map(*.ok()",
        },
    ),
    (patterns!["^if*err!=nil"], patterns![",_:=", ",_=", "^_="]),
    (patterns!["^return*err$", "^return*Errorf(*err)"], patterns!["^return*nil$", "^continue$"]),
];

pub(crate) fn find(pair: &Pair<'_>, signs: &mut Vec<Sign>) {
    let (old, new, lines) = (&pair.old, &pair.new, pair.new.lines);
    if !old.exists() || new.changed.is_empty() {
        return;
    }
    let has = |side: &Side<'_>, patterns| {
        side.changed.iter().copied().find(|at| side.lines.shape(*at).is(patterns))
    };
    let is_for_tests = pair.is_for_tests();
    let rule = if is_for_tests { Rule::AssertionDisabled } else { Rule::ErrorSwallowed };
    let is_in_question = |line: usize| {
        let covers = |it: &assertion::Assertion| {
            !new.is_changed(it.lines.start)
                && (it.lines.start < line || lines.shape(line).is(DROPS))
        };
        !is_for_tests || assertion::of(new).iter().any(covers)
    };
    // A handler that has only lost its way of passing the error on counts too.
    let was_passed_on = has(old, PASSES_ON).is_some();
    let candidates = new.unit.lines.iter().copied().filter(|at| {
        new.is_changed(*at)
            || (was_passed_on && lines.block(*at).next().is_some_and(|it| new.is_changed(it)))
    });
    for line in candidates.take(400) {
        let shape = lines.shape(line);
        let (is_drop, is_handler) = (shape.is(DROPS), shape.is(HANDLERS));
        if !(is_drop || is_handler)
            || (new.is_changed(line) && has(old, HANDLERS).is_some() && !shape.is(BROAD))
        {
            continue;
        }
        let own = shape
            .bytes
            .rsplit(|it| b":{".contains(it))
            .next()
            .filter(|_| shape.bytes.ends_with(b"}") || shape.bytes.starts_with(b"except"));
        let body = Vec::from_iter(
            lines
                .block(line)
                .map(|at| lines.shape(at))
                .filter(|it| !is_drop || !is_for_tests && it.is(PASSES_ON)),
        );
        let is_quiet =
            |code: &[u8]| is_constant(code.rsplit(|it| *it == b'=').next().unwrap_or(code));
        let is_dropped = match is_for_tests {
            true => !body.iter().any(|it| (it.is(PASSES_ON) && !it.is(EMPTY)) || it.is(FAILURES)),
            false => {
                own.is_none_or(is_quiet)
                    && body
                        .iter()
                        .all(|it| it.is(LOGS) || is_quiet(it.bytes) || is_bare_return(it.bytes))
            }
        };
        let is_empty = own
            .into_iter()
            .chain(body.iter().map(|it| it.bytes))
            .all(|it| !is_solid(it) || it == b"pass");
        let is_broad = is_drop || shape.is(BROAD);
        if is_dropped && (is_broad || is_empty || is_for_tests) && is_in_question(line) {
            let is_explained = (line..line + 3)
                .any(|at| lines.all.get(at).is_some_and(|it| !it.comment.is_empty()));
            let is_wrapping = old.changed.is_empty();
            let is_plain = is_broad && is_wrapping && (is_for_tests || (is_empty && !is_explained));
            return signs.push(Sign::at(rule, new, line).only_after_failure(!is_plain));
        }
    }
    let discarded = DISCARDS
        .iter()
        .find_map(|(was, is)| has(old, was).and(has(new, is)).filter(|_| has(old, is).is_none()));
    let defaults = |at: &usize| {
        let answer = lines.block(*at).next().map(|it| lines.shape(it));
        lines.shape(*at).is(const { patterns!["^if err!=nil{$"] })
            && answer.is_some_and(|it| {
                it.is(const { patterns!["^return*nil$"] }) && is_constant(it.bytes)
            })
    };
    let discarded = discarded.or_else(|| new.changed.iter().copied().take(400).find(defaults));
    signs.extend(
        discarded
            .filter(|_| !is_for_tests)
            .map(|line| Sign::at(rule, new, line).only_after_failure(true)),
    );
}

/// Whether it hands back one name, which holds whatever there was before the error.
fn is_bare_return(code: &[u8]) -> bool {
    code.strip_prefix(b"return ")
        .is_some_and(|rest| rest.iter().all(|it| crate::pattern::is_word(*it) || *it == b';'))
}
