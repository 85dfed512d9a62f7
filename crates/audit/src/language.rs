//! The languages that are read, as rows of data.

use sakshi_text::among;
use sakshi_text::path::extension;

use crate::pattern::{Patterns, patterns};

#[derive(Debug)]
pub(crate) struct Language {
    extensions: &'static str,
    /// Whether `#` starts a comment, and whether `//` and `/*` do.
    pub(crate) has_hash_comments: bool,
    pub(crate) has_slash_comments: bool,
    /// The quotes whose strings may run over lines, apart from triple ones.
    pub(crate) long_quotes: &'static [u8],
    /// A single quote may stand alone, as in a lifetime.
    pub(crate) has_lone_quotes: bool,
    /// The names, or the paths, of the files in which a runner looks for tests.
    pub(crate) test_files: Patterns,
    /// How a line begins that belongs to the definition below it.
    pub(crate) attributes: Patterns,
    /// The first lines of what holds definitions, and of functions.
    pub(crate) containers: Patterns,
    pub(crate) functions: Patterns,
    /// With one of these as its first line or among its attributes, a runner collects a definition.
    pub(crate) tests: Patterns,
}

pub(crate) const PLAIN: Language = Language {
    extensions: "",
    has_hash_comments: false,
    has_slash_comments: true,
    long_quotes: b"",
    has_lone_quotes: false,
    test_files: patterns!["*"],
    attributes: patterns!["^@"],
    containers: patterns![],
    functions: patterns![],
    tests: patterns![],
};

const CLASSES: Patterns = patterns!["class *", "interface *", "^object *", "^namespace *"];

static LANGUAGES: [Language; 8] = [
    Language {
        extensions: "py pyi",
        has_hash_comments: true,
        has_slash_comments: false,
        test_files: patterns!["^test*.py$", "*_test.py$", "*_tests.py$"],
        containers: patterns!["^class *"],
        functions: patterns!["^def *", "^async def *"],
        tests: patterns!["def test*", "^class Test*", "^class *TestCase"],
        ..PLAIN
    },
    Language {
        extensions: "js jsx mjs cjs ts tsx mts cts vue svelte",
        long_quotes: b"`",
        test_files: patterns! {
            "*.test.*", "*.spec.*", "*_test.*", "*-test.*", "*.cy.*", "/test/", "/tests/",
            "/__tests__/", "/spec/", "/test.*",
        },
        containers: patterns! {
            "^describe(", "^describe.", "^xdescribe(", "^fdescribe(", "^suite(", "^context(",
            "^test.describe", "^class *", "^export*class *", "^abstract class *",
        },
        functions: patterns! {
            "^it(", "^it.", "^test(", "^test.", "^xit(", "^xtest(", "^fit(", "^Deno.test(",
            "^function*(", "^async function*(", "^export*function*(", "^const *=*=>{$",
            "^export const *=*=>{$",
        },
        tests: patterns! {
            "^it(", "^it.", "^test(", "^test.each", "^test.skip*", "^test.only", "^test.todo",
            "^test.fail*", "^test.concurrent", "^test.serial", "^test.runIf", "^test.fixme",
            "^xit(", "^xtest(", "^fit(", "^Deno.test(",
        },
        ..PLAIN
    },
    Language {
        extensions: "go",
        long_quotes: b"`",
        test_files: patterns!["*_test.go$"],
        attributes: patterns![],
        functions: patterns!["^func *", "^func(*)*(*{$"],
        tests: patterns!["^func Test*", "^func Example*", "^func Fuzz*", "^func(*)Test*"],
        ..PLAIN
    },
    Language {
        extensions: "rs",
        long_quotes: b"\"",
        has_lone_quotes: true,
        attributes: patterns!["^#["],
        containers: patterns!["^mod *", "^pub*mod *{", "^impl", "^trait *", "^pub*trait *"],
        functions: patterns!["^fn *", "^pub*fn *", "^async fn *", "^const fn *", "^unsafe fn *"],
        tests: patterns! {
            "^#[test", "^#[*::test", "^#[rstest", "^#[test_case", "^#[cfg(test)]",
        },
        ..PLAIN
    },
    Language {
        extensions: "java kt kts scala groovy",
        test_files: patterns! {
            "*Test.*", "*Tests.*", "^Test*.", "*IT.*", "*Spec.*", "*TestCase.*", "*Suite.*",
        },
        containers: CLASSES,
        functions: patterns! {
            "^fun *", "* fun *", "^fun\"", "^void *(", "^public *(*{", "^private *(*{",
            "^protected *(*{", "^static *(*{", "^public *(*)$", "^@*void *(", "^test(\"", "^it(\"",
            "^\"*\"{$",
        },
        tests: patterns! {
            "^@Test", "^@*.Test", "^@ParameterizedTest", "^@RepeatedTest", "^@TestFactory",
            "^test(\"", "^it(\"", "^\"*\"{$",
        },
        ..PLAIN
    },
    Language {
        extensions: "cs",
        attributes: patterns!["^[*]$"],
        containers: CLASSES,
        functions: patterns! {
            "^void *(", "^public *(*)$", "^public *(*{", "^public *(*)=>", "^private *(*)$",
            "^private *(*{", "^protected *(*)$", "^internal *(*)$", "^static *(*)$", "^[*]*void *(",
        },
        tests: patterns! {
            "^[Fact", "^[Theory", "^[Test", "^[TestMethod", "^[TestCase", "^[DataTestMethod",
        },
        ..PLAIN
    },
    Language {
        extensions: "rb",
        has_hash_comments: true,
        has_slash_comments: false,
        test_files: patterns!["*_spec.rb$", "*_test.rb$", "^test_*.rb$"],
        attributes: patterns![],
        containers: patterns! {
            "^class *", "^module *", "^describe", "^RSpec.describe", "^context", "^xdescribe",
            "^xcontext", "^RSpec.xdescribe",
        },
        functions: patterns! {
            "^def *", "^it\"", "^it(", "^xit", "^fit", "^specify", "^scenario", "^test\"",
        },
        tests: patterns! {
            "^def test_*", "^it", "^xit", "^fit", "^specify", "^scenario", "^test\"",
        },
        ..PLAIN
    },
    Language {
        extensions: "php",
        has_hash_comments: true,
        test_files: patterns!["*Test.php$", "*Cest.php$"],
        attributes: patterns!["^#["],
        containers: CLASSES,
        functions: patterns!["function *(", "^it(", "^test("],
        tests: patterns!["function test*", "^#[Test]", "^it(", "^test("],
        ..PLAIN
    },
];

pub(crate) fn of(path: &str) -> Option<&'static Language> {
    LANGUAGES.iter().find(|it| among(extension(path), it.extensions))
}
