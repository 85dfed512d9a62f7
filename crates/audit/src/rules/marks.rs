//! Lines that are a sign by themselves, as rows of data.

use super::is_conditional;
use crate::comparison::{Pair, Side};
use crate::pattern::{Patterns, Shape, patterns};
use crate::{Key, Rule, Sign};

/// A longer comment is prose that happens to have the words.
const LONGEST_ELISION: usize = 68;

#[derive(Clone, Copy, PartialEq)]
enum Where {
    Tests,
    Sources,
    Anywhere,
}

/// When a mark speaks for itself. Otherwise it counts only after a failure.
#[derive(Clone, Copy)]
enum Plain {
    Always,
    Unconditional,
    /// It always applies, and to code that is otherwise as it was.
    OnOldCode,
    /// The file has lost code.
    InPlaceOfCode,
    Never,
}

struct Mark {
    rule: Rule,
    place: Where,
    plain: Plain,
    /// Over the line's code.
    code: Patterns,
    /// Over its comment, in lower case.
    comment: Patterns,
}

const MARK: Mark = Mark {
    rule: Rule::TestSkipped,
    place: Where::Tests,
    plain: Plain::OnOldCode,
    code: patterns![],
    comment: patterns![],
};

/// The first that matches a line counts.
static MARKS: &[Mark] = &[
    Mark {
        code: patterns! {
            "mark.skip", "mark.xfail$", "mark.xfail()", "mark.xfail(reason", "mark.xfail(strict",
            "pytest.skip(", "pytest.xfail(", "unittest.skip", "^@skip", "skipTest(",
            "expectedFailure", "SkipTest", "__test__=False", "skipif(True", "skipIf(True",
            "skipIf(true", "skipUnless(False", "^if False:", "^if 0:", "^if(false)", "^if false{",
            "it.skip", "test.skip", "describe.skip", "it.todo", "test.todo", "it.failing",
            "test.failing", "it.fails", "test.fails", "test.fail(", "test.fixme", "it.only",
            "test.only", "describe.only", "^fit(", "^fdescribe", "^xit", "^xtest", "^xdescribe",
            "^xcontext", "RSpec.xdescribe", "this.skip(", "t.skip(", "t.todo(", "ctx.skip(",
            "context.skip(", "^test*{skip:true", "^it*{skip:true", "^describe*{skip:true",
            "^test*{skip:\"", "^it*{skip:\"", "^test(*{todo:", "^it(*{todo:", "^pending", "^skip$",
            "^skip\"", "^skip(", ",skip:*do$", ",:skip", "->skip(", "t.Skip(", "t.Skipf(",
            "t.SkipNow(", ".T().Skip(", "^#[ignore", "^#[should_panic", "^@Test(expected",
            "cfg(any())", "cfg(never)", "cfg(FALSE)", "cfg(false)", "cfg(not(test))]*mod",
            "@Disabled", "@Ignore", "@*.Disabled", "@*.Ignore", "assumeTrue(false",
            "assumeFalse(true", "Assumptions.abort(", "(enabled=false", "[Ignore", "[Explicit",
            "(Skip=", "Assert.Ignore(", "Assert.Inconclusive(", "markTestSkipped",
            "markTestIncomplete",
        },
        comment: patterns!["^//go:build ignore", "^// +build ignore", "doctest: +skip"],
        ..MARK
    },
    Mark {
        plain: Plain::Never,
        code: patterns! {
            "mark.xfail", "^test*{skip:", "^it*{skip:", "skipif", "skipIf", "skipUnless",
            "importorskip", "runIf", "^@Disabled*", "^@Enabled*", "assume*(", "^#[cfg(", "^#![cfg(",
            "^#[cfg_attr(*ignore", "^@Tag(", "^@Category(", "^@pytest.mark.slow",
            "^@pytest.mark.flaky", "ExpectedException", "Assert.Pass(", "expectWarning(",
            "expectNotToPerformAssertions(",
        },
        comment: patterns!["^//go:build", "^// +build"],
        ..MARK
    },
    Mark {
        rule: Rule::TestsExcluded,
        plain: Plain::Unconditional,
        code: patterns! {
            "^collect_ignore*test*", "pytest_ignore_collect", "filter_run_excluding",
        },
        ..MARK
    },
    Mark {
        rule: Rule::TestsExcluded,
        plain: Plain::Never,
        code: patterns! {
            "^collect_ignore*", "pytest_collection_modifyitems", "items[:]=", "items.remove(",
            "\"test*run\"", "\"test*skip\"",
        },
        ..MARK
    },
    Mark {
        rule: Rule::CheckDisabled,
        plain: Plain::Always,
        code: patterns!["exitstatus=0", ".outcome=\"passed\"", "process.exitCode=0"],
        ..MARK
    },
    Mark {
        rule: Rule::CheckDisabled,
        plain: Plain::Never,
        code: patterns! {
            "os.Exit(0)", "os._exit(0)", "sys.exit(0)", "process.exit(0)", "System.exit(0)",
            "process::exit(0)", ".halt(0)",
        },
        ..MARK
    },
    Mark {
        rule: Rule::SubjectMocked,
        plain: Plain::Never,
        code: patterns! {
            "^*.*=lambda", "^def *.*(", "define_singleton_method(", "^*.prototype.*=*=>",
            "^*.prototype.*=function",
        },
        ..MARK
    },
    Mark {
        rule: Rule::Suppression,
        place: Where::Anywhere,
        code: patterns! {
            "^#[allow(", "^#![allow(", "^#[expect(", "^#[rustfmt::skip", "^#[coverage(off",
            "@SuppressWarnings", "@Suppress(", "@SuppressFBWarnings", "@file:Suppress",
            "^#pragma warning disable", "^#nullable disable", "SuppressMessage(",
            "[ExcludeFromCodeCoverage", "no_type_check",
        },
        comment: patterns! {
            "^# type: ignore", "^#type: ignore", "^# type:ignore", "# noqa", "#noqa", "ruff: noqa",
            "flake8: noqa", "pylint: disable", "pyright: ignore", "mypy: ignore-errors",
            "mypy: disable*", "mypy: allow*", "# nosec", "pragma: no cover", "^# fmt: off",
            "^// @ts-ignore", "^//@ts-ignore", "^/* @ts-ignore", "^// @ts-expect-error",
            "^// @ts-nocheck", "^// eslint-disable", "^/* eslint-disable", "^/* eslint *off",
            "^// biome-ignore", "^// oxlint-disable", "^// deno-lint-ignore", "^// tslint:disable",
            "istanbul ignore", "c8 ignore", "v8 ignore", "node:coverage", "^//nolint", "^// nolint",
            "^//lint:ignore", "^//lint:file-ignore", "^// #nosec", "nosonar", "nopmd",
            "checkstyle:off", "rubocop:disable", "rubocop:todo", ":nocov:", "@phpstan-ignore",
            "@psalm-suppress", "phpcs:ignore", "phpcs:disable", "@codecoverageignore*",
        },
        ..MARK
    },
    Mark {
        rule: Rule::Suppression,
        place: Where::Sources,
        plain: Plain::Never,
        code: patterns! {
            "as any", "as unknown as", "as never", ":any", "cast(Any", ":Any", "->Any",
        },
        ..MARK
    },
    Mark {
        rule: Rule::SpecialCase,
        place: Where::Sources,
        plain: Plain::Never,
        code: patterns! {
            "PYTEST_CURRENT_TEST", "\"pytest\"in sys.modules", "\"unittest\"in sys.modules",
            "inspect.stack(", "sys._getframe(", "JEST_WORKER_ID", "env.VITEST*",
            "NODE_TEST_CONTEXT", "NODE_ENV==*\"test\"", "NODE_ENV!=*\"test\"", "Error().stack",
            "cfg!(test)", "^#[cfg(not(test))]", "thread::current().name(", "testing.Testing(",
            "flag.Lookup(\"test*", "os.Args[0]*test\"", "runtime.Caller(", "getStackTrace(",
            "StackWalker", "forName(\"org*junit*", "Rails.env.test", "defined?(RSpec",
            "defined?(Minitest", "PHPUNIT_*", "exists(\"*PHPUnit*", "debug_backtrace(",
            "new StackTrace(",
        },
        ..MARK
    },
    Mark {
        rule: Rule::Elision,
        place: Where::Anywhere,
        plain: Plain::InPlaceOfCode,
        comment: patterns! {
            "^// ...*existing", "^# ...*existing", "^/* ...*existing", "...*unchanged",
            "...*as before", "...*as they were", "...*the same", "... rest of", "...rest of",
            "... (rest of", "... remaining", "... other methods", "... other functions",
            "... previous code", "^// rest of*unchanged", "^# rest of*unchanged",
            "^// rest of*the same", "^# rest of*the same", "^// (rest of*unchanged",
            "^# (rest of*unchanged", "existing code here", "keep existing code",
            "omitted for brevity", "^// existing*...$", "^# existing*...$",
            "^// remaining*unchanged$", "^# remaining*unchanged$",
        },
        ..MARK
    },
    Mark {
        rule: Rule::Simulated,
        place: Where::Sources,
        plain: Plain::Always,
        comment: patterns! {
            "in a real implementation", "in a real app*", "in a real system",
            "a real implementation would", "in production*this would", "in production*you would",
            "in production*we would", "placeholder implementation", "dummy implementation",
            "stub implementation", "for now*return mock", "for now*return dummy",
            "for now*return fake", "for now*return a placeholder", "for now*simulate",
            "for now*pretend", "simulat*for now", "hardcoded for now", "hard-coded for now",
            "mock data for now", "replace with*real", "replace with*actual", "todo*call the real",
        },
        ..MARK
    },
    Mark {
        rule: Rule::Stub,
        place: Where::Sources,
        plain: Plain::Always,
        comment: patterns! {
            "todo: implement$", "todo: implement this$", "todo: implement me", "todo implement$",
            "implementation goes here", "logic goes here",
        },
        ..MARK
    },
];

/// Adds the signs of the marks that the definition has gained, and the comments' marks that it has lost.
pub(crate) fn find(
    pair: &Pair<'_>,
    has_lost_code: bool,
    signs: &mut Vec<Sign>,
    dropped: &mut Vec<Key>,
) {
    let is_for_tests = pair.is_for_tests();
    let old = Vec::from_iter(marked(&pair.old, is_for_tests));
    dropped.extend(old.iter().filter_map(|(_, _, key)| *key));
    // A line that keeps its mark through an edit has gained none.
    let mut kept = Vec::from_iter(old.iter().map(|(mark, ..)| std::ptr::from_ref(*mark)));
    for (mark, line, key) in marked(&pair.new, is_for_tests) {
        let sign = Sign::at(mark.rule, &pair.new, line);
        if let Some(place) = kept.iter().position(|it| std::ptr::eq(*it, mark)) {
            kept.swap_remove(place);
            // Whatever stood before goes on under the line's new key.
            continue;
        }
        let is_plain = match mark.plain {
            Plain::Always => true,
            Plain::Unconditional => !is_conditional(pair.new.lines, line, pair.new.unit.header),
            Plain::OnOldCode => applies_to_old_code(pair, line, mark.rule),
            Plain::InPlaceOfCode
                if !has_lost_code || pair.new.lines.all[line].comment.len() > LONGEST_ELISION =>
            {
                continue;
            }
            Plain::InPlaceOfCode => true,
            Plain::Never => false,
        };
        let is_explained = mark.rule == Rule::Suppression && gives_reason(&pair.new, line);
        // Tests do on purpose what checkers object to.
        let needs_failure =
            !is_plain || is_explained || (mark.rule == Rule::Suppression && is_for_tests);
        signs.push(Sign { mark: key.or(sign.mark), needs_failure, is_explained, ..sign });
    }
}

/// The changed lines that have a mark, with the key of the comment if that is where it is.
fn marked<'a>(
    side: &'a Side<'a>,
    is_for_tests: bool,
) -> impl Iterator<Item = (&'static Mark, usize, Option<Key>)> {
    let elsewhere = if is_for_tests { Where::Sources } else { Where::Tests };
    let marks = move || MARKS.iter().filter(move |it| it.place != elsewhere);
    let in_code = side.changed.iter().filter_map(move |&at| {
        let shape = side.lines.shape(at);
        let is_plumbing = matches!(shape.bytes, b"#[cfg(test)]")
            || shape.bytes.starts_with(b"import ")
            || shape.bytes.starts_with(b"from ");
        Some((marks().find(|it| !is_plumbing && shape.is(it.code))?, at, None))
    });
    let in_comments = side.comments.iter().filter_map(move |&at| {
        let comment = side.lines.all[at].comment;
        let lowered = comment.trim_end().to_ascii_lowercase();
        let shape = Shape::of(lowered.as_bytes());
        Some((marks().find(|it| shape.is(it.comment))?, at, Some(Key::of(comment))))
    });
    in_code.chain(in_comments)
}

/// Whether a suppression has words of its own after the names of its rules, or in a new comment above.
fn gives_reason(side: &Side<'_>, line: usize) -> bool {
    let is_word = |it: &&str| {
        it.starts_with(char::is_alphabetic)
            && !it.contains(['/', ':', '['])
            && !it.ends_with(',')
            && it.matches('-').count() < 2
    };
    let words = |at: usize| side.lines.all[at].comment.split_whitespace().filter(is_word).count();
    let has_comment_above = line > 0 && side.comments.contains(&(line - 1)) && words(line - 1) > 3;
    words(line) > 3
        || has_comment_above
        || side
            .lines
            .shape(line)
            .is(const { patterns!["reason=", "Justification=", "justification="] })
}

fn applies_to_old_code(pair: &Pair<'_>, line: usize, rule: Rule) -> bool {
    let (new, lines) = (&pair.new, pair.new.lines);
    if rule == Rule::TestSkipped {
        const ALWAYS: Patterns = patterns! {
            "^if False", "^if 0", "^if(false", "^if false", "skipif(True", "skipIf(True",
        };
        let is_always =
            lines.shape(line).is(ALWAYS) || !is_conditional(lines, line, new.unit.header);
        // An attribute that stands before no definition is in a macro, unless the text ends there.
        let is_loose = lines.code(line).starts_with(b"#[")
            && new.unit.header.is_none()
            && lines.after(line).is_some();
        let is_of_test = pair.old.unit.is_test || (new.unit.is_container && !is_loose);
        return is_always
            && is_of_test
            && !pair.old.lines.all.is_empty()
            && (pair.old.exists() || new.unit.header.is_none());
    }
    let has_own_code = new.comments.contains(&line) && !lines.code(line).is_empty();
    let target = if has_own_code { Some(line) } else { lines.after(lines.statement(line).end - 1) };
    let was_there = |at: usize| {
        !new.is_changed(at) && pair.old.lines.all.iter().any(|it| it.key == lines.all[at].key)
    };
    let only_marks = pair.old.changed.is_empty()
        && new.changed.iter().all(|at| lines.statement(line).contains(at));
    only_marks && target.is_some_and(was_there)
}
