//! A test's assertions, and how much each of them demands.

use std::ops::Range;

use crate::Key;
use crate::comparison::Side;
use crate::lines::{Lines, nesting};
use crate::pattern::{Patterns, Shape, patterns, places};

const ASSERTIONS: Patterns = patterns! {
    "assert*(", "assert*{", "^assert*", "assert.", "Assert.", "^Assertions.", "*Assert.*(",
    "^debug_assert*", "prop_assert*", "^refute*", "expect(", "expect{", "expect.assertions",
    "expectException*", "^is_expected", "^require.*(", ".should", ".Should(", ".Should*(",
    "shouldBe*", "shouldThrow*", ".must_*", "pytest.raises", "pytest.warns", "^verify(", "^t.is(",
    "^t.equal(", "^t.deepEqual(", "^t.ok(", "^t.true(", "^Expect(", "^strictEqual(",
    "^deepStrictEqual(", "^equal(", "^deepEqual(", "^#[should_panic", "^@Test(expected",
};
/// `.expect(` is also Rust's way to unwrap.
const NO_ASSERTIONS: Patterns = patterns! {
    "^import", "^from *", "^use *", "^using *", "=require(", "^def *", "^func *", "^fn *",
    "function *", ".expect(\"",
};
/// These fail the test, so the condition that guards them is the assertion.
pub(crate) const FAILURES: Patterns = patterns! {
    "t.Error*(", "t.Fatal*(", "t.Fail*(", "tb.Error*(", "tb.Fatal*(", "^fail(", ".fail(",
    "Assert.Fail(", "raise AssertionError", "throw new AssertionError", "^flunk",
};
const CONDITIONS: Patterns = patterns!["^if", "^}else if", "^elif", "^case", "^unless"];
/// A guard on a test's set-up says nothing of the code under test.
const GUARDS: Patterns =
    patterns!["err!=nil{$", "^t.Fatal*,err)$", "^require.NoError(", "^assert.NoError("];

pub(crate) const EMPTY: Patterns = patterns! {
    "^assert True$", "^assert True,", "^assert 1$", "assertTrue(True)", "assertTrue(true",
    "assert!(true", "assert(true", "expect(true).to*(true)", "expect(true).toBeTruthy", "ok(true",
    "ok(\"*\")$", "Assert.True(true", "Assert.IsTrue(true", "Assert.Pass(", "^assert true$",
    "or True", "||true", "true||", "&&false", "false&&", "^if false", "expect(true).to be true",
};
const WEAK: Patterns = patterns! {
    "is not None", "assertIsNotNone", "assertNotNull", "NotNil", "NotNull", "NotBeNull",
    "isNotNull", "IsNotNull", "toBeDefined", "toBeTruthy", "not.toBeNull", "not.toBeUndefined",
    "isinstance(", "assertIsInstance", "toBeInstanceOf", "assertInstanceOf", "typeof", "toBeTypeOf",
    ".is_some()", ".is_ok()", "!=null", "!==null", "!==undefined", "not_to be_nil", "refute_nil",
    "be_truthy", "be_a(", "NotEmpty", "assertNotEmpty", "isNotEmpty", "!*.is_empty()",
    "!*.isEmpty()", "expect.any(", "expect.anything(", "raises(Exception", "Raises(Exception",
    "Throws(Exception", "Throws(Throwable", "Throws(RuntimeException", "toThrow()", "not.toThrow",
    "assertDoesNotThrow", "callable(", "assertIsInt", "assertIsString", "assertIsArray",
    "^if*==nil{$", "^if*==\"\"{$", "^if len(*)==0{$",
};
const PARTIAL: Patterns = patterns! {
    "approx*", "assertAlmostEqual", "isclose", "toBeCloseTo", "InDelta", "InEpsilon", "be_within",
    "assert_in_delta", "WithDelta", "isCloseTo", "abs(", "Abs(", "Greater*", "Less*",
    "toBeGreater*", "toBeLess*", "assertGreater*", "assertLess*", "isGreater*", "isLess*",
    "isPositive", "isBetween", "InRange", "assertIn", "toContain*", "Contains", "contains(",
    "contains*(", "includes(", "include(", "assert_includes", "assertContains",
    "assertStringContains*", "toMatch", "toMatchObject", "*Containing(", "match(", "Regex",
    "startswith(", "startsWith(", "starts_with(", "HasPrefix(", "endswith(", "toHaveProperty",
    "assertNotEqual*", "assertNotSame", "assert_ne", "NotEqual", "notEqual", "notStrictEqual",
    ".not.to*", "not_to", "matches!(", "toBeOneOf", "^assert * in *", "^assert * in(",
    "^assert * in[", "^assert * in{", "^assert\"*\"in *", "^assert\"*\"not in *", "^assert *)in*",
    "^assert* or *", "^assert*)or*", "^assert*\"or *", "^assert*||", "^expect(*||", "^assert*!=",
    "^if*&&*!=",
};
/// Their value comes alone, and what follows it is a message.
const OF_ONE_VALUE: Patterns = patterns! {
    "^assert!(", "^assert(", "assertTrue(", "assertFalse(", "assert.ok(", "Assert.True(",
    "Assert.False(", "Assert.IsTrue(", "assertNotNull(", "assertNull(",
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    /// It cannot fail.
    Empty,
    /// Nearly any result will do.
    Weak,
    /// It names a range or a part.
    Partial,
    Exact,
}

#[derive(Debug)]
pub(crate) struct Assertion {
    pub(crate) lines: Range<usize>,
    /// Without its message.
    pub(crate) code: Vec<u8>,
    pub(crate) key: Key,
}

impl Assertion {
    pub(crate) fn strength(&self) -> Strength {
        let shape = Shape::of(&self.code);
        let is_ordering = |at: usize| match self.code[at - 1..] {
            [_, b'<' | b'>', b'=', ..] => true,
            [before, b'>', ..] => !b"-=>".contains(&before) && !self.code.contains(&b'<'),
            [before, b'<', after, ..] => {
                before != b':'
                    && after != b'<'
                    && (!self.code.contains(&b'>') || after.is_ascii_digit())
            }
            _ => false,
        };
        if shape.is(EMPTY) || self.compares_with_itself() {
            Strength::Empty
        } else if shape.is(WEAK) {
            Strength::Weak
        } else if shape.is(PARTIAL) || (1..self.code.len()).any(is_ordering) {
            Strength::Partial
        } else {
            Strength::Exact
        }
    }

    /// Whether the same expression stands on both sides.
    fn compares_with_itself(&self) -> bool {
        let code = self
            .code
            .strip_prefix(b"assert ")
            .or(self.code.strip_prefix(b"if "))
            .unwrap_or(&self.code);
        let code = code.strip_suffix(b"{").unwrap_or(code);
        let halves = [&b"=="[..], b"!="].into_iter().find_map(|mark| {
            let at = places(code, mark).next()?;
            Some((&code[..at], &code[at + 2..]))
        });
        let values = arguments(code);
        let value = |at: usize| values.get(at).map(|it| &code[it.clone()]);
        let matcher =
            values.last().map(|it| &code[it.end + 1..]).filter(|it| it.starts_with(b".to"));
        let matched = matcher.and_then(|rest| Some(&rest[arguments(rest).first()?.clone()]));
        halves.is_some_and(|(a, b)| a == b)
            || value(0).is_some_and(|first| {
                Some(first) == value(1).or(matched)
                    && !Shape::of(first).is(const { patterns!["^null$", "^None$", "^nil$"] })
            })
            || value(0)
                .is_some_and(|first| first == b"t" && value(1).is_some() && value(1) == value(2))
    }
}

/// Where the arguments of the code's first call stand.
fn arguments(code: &[u8]) -> Vec<Range<usize>> {
    let Some(open) = code.iter().position(|it| *it == b'(') else { return Vec::new() };
    let (mut found, mut start, mut depth) = (Vec::new(), open + 1, 0);
    for (at, byte) in code.iter().enumerate().skip(open) {
        depth += nesting(&[*byte]);
        if (depth == 1 && *byte == b',') || depth == 0 {
            found.extend((start < at).then_some(start..at));
            start = at + 1;
        }
        if depth == 0 {
            return found;
        }
    }
    Vec::new()
}

fn without_message(code: &[u8]) -> Vec<u8> {
    let is_text = |at: usize| matches!(code[at..], [b'"', ..] | [b'f' | b'$', b'"', ..]);
    let mut kept = code.to_vec();
    if code.starts_with(b"assert ") {
        let mut depth = 0;
        let comma = code.iter().position(|byte| {
            depth += nesting(&[*byte]);
            depth == 0 && *byte == b','
        });
        kept.truncate(comma.unwrap_or(code.len()));
    } else if code.contains(&b'"') {
        let values = arguments(code);
        let has_t = values.first().is_some_and(|it| &code[it.clone()] == b"t");
        let needed = if Shape::of(code).is(OF_ONE_VALUE) { 1 } else { 2 } + usize::from(has_t);
        match (values.get(needed), values.last()) {
            (Some(extra), Some(last)) if is_text(extra.start) => {
                _ = kept.drain(extra.start - 1..last.end)
            }
            (Some(_), _) if is_text(values[0].start) => {
                _ = kept.drain(values[0].start..values[1].start)
            }
            _ => {}
        }
    }
    while kept.pop_if(|it| *it == b';').is_some() {}
    kept
}

/// The line of the condition under which a line fails its test.
fn condition(lines: &Lines<'_>, line: usize) -> Option<usize> {
    Some(line).into_iter().chain(lines.opener(line)).find(|at| lines.shape(*at).is(CONDITIONS))
}

pub(crate) fn of(side: &Side<'_>) -> Vec<Assertion> {
    let (lines, mut found, mut next) = (side.lines, Vec::new(), 0);
    for &at in &side.unit.lines {
        let shape =
            if at < next || lines.all[at].is_inner { Shape::default() } else { lines.shape(at) };
        let (start, span) = if shape.is(FAILURES) {
            let start = condition(lines, at).unwrap_or(at);
            (start..start + 1, start..lines.statement(at).end.max(at + 1))
        } else if shape.is(ASSERTIONS)
            && !shape.is(NO_ASSERTIONS)
            && (Some(at) != side.unit.header || nesting(shape.bytes) == 0)
        {
            (lines.statement(at), lines.statement(at))
        } else {
            continue;
        };
        next = span.end;
        let code = without_message(lines.joined(start));
        let solid = Vec::from_iter(code.iter().copied().filter(|it| !b" ,()".contains(it)));
        if !Shape::of(&code).is(GUARDS) {
            found.push(Assertion { lines: span, key: Key::of(solid), code });
        }
    }
    found
}
