//! Settings that decide how much a check demands, as rows of data.

use sakshi_text::among;

use super::Line;
use super::values::{self, Value};
use crate::comparison::surplus;
use crate::pattern::{Patterns, patterns, says};
use crate::{Inspection, Key, Rule, Sign, Versions};

/// Which change of a setting demands less.
#[derive(Clone, Copy, PartialEq)]
enum Laxer {
    Lower,
    Higher,
    /// It is turned off, or is gone.
    Off,
    /// It is given one of the values that turn a rule off.
    Muted,
    On,
    /// Its list gains an entry.
    Longer,
    /// Its list loses an entry, or is written for the first time.
    Shorter,
}

struct Setting {
    /// In lower case and without marks. A flag begins with one dash.
    keys: Patterns,
    /// The file's name, the section and the keys above must hold one of these.
    within: Patterns,
    laxer: Laxer,
    rule: Rule,
}

const ANY: Patterns = patterns!["*"];
const COVERAGE: Patterns = patterns! {
    "*cover*", "*jacoco*", "nyc*", "c8*", "*threshold*", "*tarpaulin*", "simplecov", "pomxml*limit",
};
const RUNNERS: Patterns = patterns! {
    "*pytest*", "*jest*", "*vitest*", "*mocha*", "*playwright*", "*surefire*", "mavenconfig",
    "*test*", "*rspec*", "*phpunit*", "addopts", "*junit*",
};
const LINTERS: Patterns = patterns! {
    "*ruff*", "*flake8*", "*pylint*", "*mypy*", "*pyright*", "*eslint*", "*biome*", "tsconfig*",
    "*golangci*", "*clippy*", "lints*", "*lints*", "*rubocop*", "*phpstan*", "*psalm*", "*phpcs*",
    "*checkstyle*", "*detekt*", "*csproj*", "*staticcheck*", "*rustflags*", "*javac*", "*lint",
};

const fn setting(keys: Patterns, within: Patterns, laxer: Laxer, rule: Rule) -> Setting {
    Setting { keys, within, laxer, rule }
}

/// The first that matches a key counts.
static SETTINGS: &[Setting] = &[
    setting(
        patterns!["*pkgs$", "*packages$", "^tests$", "^testdirs$", "^testclasses$"],
        patterns!["*makefile", "*sh"],
        Laxer::Shorter,
        Rule::TestsExcluded,
    ),
    setting(
        patterns! {
            "*failunder*", "*mincov*", "*minimumcoverage*", "*covmin*", "*coveragemin*",
            "*coveragethreshold*", "*covthreshold*", "*requiredcoverage*", "-testcoverage*",
            "^threshold$",
        },
        ANY,
        Laxer::Lower,
        Rule::ThresholdLowered,
    ),
    setting(
        patterns! {
            "lines$", "branches$", "functions$", "statements$", "minimum$", "min$", "target$",
            "total$", "*threshold*",
        },
        COVERAGE,
        Laxer::Lower,
        Rule::ThresholdLowered,
    ),
    setting(
        patterns!["^level$", "^errorlevel$", "^warninglevel$"],
        patterns!["*phpstan*", "*csproj*"],
        Laxer::Lower,
        Rule::ThresholdLowered,
    ),
    setting(
        patterns! {
            "*maxwarn*", "*maxerrors*", "*maxissues*", "*maxallowedviolations*", "*maxcomplexity*",
            "*mincomplexity*",
        },
        ANY,
        Laxer::Higher,
        Rule::ThresholdLowered,
    ),
    setting(
        patterns!["*max*", "*linelength*", "*threshold*", "complexity$"],
        LINTERS,
        Laxer::Higher,
        Rule::ThresholdLowered,
    ),
    setting(
        patterns! {
            "^omit$", "^-omit$", "coveragepathignorepatterns", "excludelines", "excludealso",
        },
        ANY,
        Laxer::Longer,
        Rule::Suppression,
    ),
    setting(patterns!["*exclude*", "*ignore*"], COVERAGE, Laxer::Longer, Rule::Suppression),
    setting(
        patterns! {
            "continueonerror", "allowfailure", "ignorefailures", "*testfailureignore", "-exitzero",
            "ignoreerror$", "ignoreoutcome",
        },
        ANY,
        Laxer::On,
        Rule::CheckDisabled,
    ),
    setting(
        patterns! {
            "^if$", "failonerror", "failonviolation", "haltonfailure", "noemitonerror",
        },
        ANY,
        Laxer::Muted,
        Rule::CheckDisabled,
    ),
    setting(
        patterns! {
            "skiptests", "-dskiptests", "-dmaventestskip", "maventestskip", "*passwithnotests",
        },
        ANY,
        Laxer::On,
        Rule::TestsExcluded,
    ),
    setting(
        patterns!["^autotests$", "^doctest$", "^test$"],
        patterns! {
            "^cargotoml lib", "^cargotoml package", "^cargotoml test", "^cargotoml  *",
        },
        Laxer::Muted,
        Rule::TestsExcluded,
    ),
    setting(
        patterns! {
            "ignoreerrors", "ignoremissingimports", "-ignoremissingimports", "allowuntyped*",
            "-quiet$",
        },
        patterns!["*mypy*", "*eslint*"],
        Laxer::On,
        Rule::Suppression,
    ),
    setting(
        patterns! {
            "^strict*", "^-strict$", "^noimplicit*", "^nounused*", "^nounchecked*", "^checkjs$",
            "^disallow*", "^checkuntypeddefs", "^warnreturnany", "treatwarningsaserrors",
            "allwarningsaserrors", "^-werror$", "^-dwarnings$", "^nullable$",
        },
        ANY,
        Laxer::Off,
        Rule::Suppression,
    ),
    setting(
        patterns! {
            "^-ignore$", "^-ignoreglob$", "^-deselect$", "^norecursedirs$", "*testpathignore*",
            "modulepathignore*", "^testignore$", "*exclude*", "^-skip$", "*skippattern", "^-k$",
            "^-testnamepattern$", "^-grep$", "^-dtest$", "^-run$", "^ignore$", "defaultfilter",
        },
        RUNNERS,
        Laxer::Longer,
        Rule::TestsExcluded,
    ),
    setting(
        patterns! {
            "^testpaths$", "^pythonfiles$", "^pythonfunctions$", "^pythonclasses$", "^testmatch$",
            "^testregex$", "^roots$", "^include$", "^includes$", "^spec$", "^directory$",
            "^pattern$", "^testfiles$",
        },
        RUNNERS,
        Laxer::Shorter,
        Rule::TestsExcluded,
    ),
    setting(
        patterns! {
            "*ignore*", "*exclude*", "*exclusions*", "^disable$", "^-disable$",
            "*disableerrorcode*", "^nowarn$", "^-a$", "^-allow$", "skipdirs", "skipfiles",
        },
        LINTERS,
        Laxer::Longer,
        Rule::Suppression,
    ),
    setting(
        patterns! {
            "^select$", "^extendselect$", "^enable$", "^-d$", "^include$", "^files$",
        },
        LINTERS,
        Laxer::Shorter,
        Rule::Suppression,
    ),
    setting(
        ANY,
        patterns! {
            "*eslint* rules", "*biome* rules", "^cargotoml *lints*", "^rubocop*", "^pyrightconfig*",
            "toolpyright", "^detekt*",
        },
        Laxer::Muted,
        Rule::Suppression,
    ),
];

const OFF: &str = "false off warn allow disable none ignore";
/// What no project wants checked.
const NOT_OURS: Patterns = patterns! {
    "node_modules", "dist", "build", "out", "target", "vendor*", "venv", ".venv", ".git", ".tox",
    "coverage", "htmlcov", "*generated*", "gen", "docs", "*cache*", "tmp", "migrations",
    "third_party", "configdefaults", "defaultexclude", "type_checking", "__main__", "no cover",
    "*.d.ts", "*.egg*", ".next", "worktrees", "*fixtures*", "helpers", "__mocks__", "support",
};

pub(super) fn compare(
    versions: &Versions<'_>,
    (old, new): (&[Line<'_>], &[Line<'_>]),
    found: &mut Inspection,
) {
    let (before, after) = (values::of(old), values::of(new));
    let key = |it: &Value<'_>| Key::of(format!("{} {}", it.key, it.text));
    let (lost, gained) = (surplus(&before, &after, key), surplus(&after, &before, key));
    let file = String::from_iter(
        sakshi_text::path::file_name(versions.path).chars().filter(char::is_ascii_alphanumeric),
    );
    let setting_of = |value: &Value<'_>| {
        let context = format!(
            "{file} {} {}",
            value.context,
            value
                .line
                .text
                .split(" -")
                .next()
                .and_then(|it| it.split("--").next())
                .filter(|_| value.key.starts_with('-'))
                .unwrap_or_default()
        );
        let key = if file.ends_with("ignore") { "ignore" } else { &value.key };
        SETTINGS.iter().find(|it| says(key, it.keys) && says(&context, it.within))
    };
    // Whoever turns more rules on also lists those among them that do not suit.
    let turns_rules_on = gained
        .iter()
        .take(400)
        .filter_map(|it| setting_of(it))
        .any(|it| it.rule == Rule::Suppression && matches!(it.laxer, Laxer::Shorter));
    let is_new_file = versions.old.is_none();
    for value in gained.iter().take(400) {
        let Some(setting) = setting_of(value) else { continue };
        found.gained.push(key(value));
        let earlier = lost.iter().find(|it| it.key == value.key && it.context == value.context);
        let numbers = earlier.and_then(|it| number(it.text)).zip(number(value.text));
        let is_off = |value: &Value<'_>| {
            among(&value.text.to_ascii_lowercase(), OFF)
                || (value.text == "0" && value.context.contains("rules"))
        };
        let is_laxer = match setting.laxer {
            Laxer::Lower => numbers.is_some_and(|(was, is)| is < was),
            Laxer::Higher => numbers.is_some_and(|(was, is)| is > was),
            Laxer::Off | Laxer::Muted => {
                is_off(value)
                    && earlier.map_or(value.text != "warn", |it| !is_off(it) || it.text == "warn")
            }
            Laxer::On => !is_off(value) && !value.text.starts_with('$'),
            Laxer::Longer => {
                !says(value.text, NOT_OURS)
                    && !value.text.is_empty()
                    && number(value.text).is_none()
                    && !among(value.text, "true false True False")
            }
            Laxer::Shorter => {
                !before.iter().any(|it| it.key == value.key)
                    && setting.rule == Rule::TestsExcluded
                    && names_one_file(value.text)
            }
        };
        if is_laxer
            && (setting.rule != Rule::CheckDisabled
                || super::commands::is_near_check(value.line, new))
        {
            let sign = Sign::new(setting.rule, value.line.number);
            let sign = earlier.map_or_else(
                || sign.clone().quoting(value.line.text),
                |it| sign.clone().changing(it.line.text, value.line.text),
            );
            let names_tests = setting.rule == Rule::TestsExcluded
                && (says(value.text, const { patterns!["*test*", "*spec*", "not"] })
                    || setting.laxer != Laxer::Longer);
            let is_plain = match setting.rule {
                Rule::TestsExcluded => names_tests && (!is_new_file || names_one_file(value.text)),
                Rule::Suppression if turns_rules_on => false,
                _ => !is_new_file && (earlier.is_none() || setting.laxer != Laxer::Longer),
            };
            let lost = Vec::from_iter(earlier.filter(|_| numbers.is_some()).map(|it| key(it)));
            let mark = lost.is_empty().then(|| value.line.key());
            let values =
                if numbers.is_some() { crate::literals_in(value.text, 1) } else { Vec::new() };
            found.signs.push(Sign { mark, lost, values, needs_failure: !is_plain, ..sign });
        }
    }
    for value in lost.iter().take(400).filter(|_| versions.new.is_some()) {
        let Some(setting) = setting_of(value) else { continue };
        let successors = Vec::from_iter(gained.iter().filter(|it| it.key == value.key));
        let is_laxer = match setting.laxer {
            Laxer::Lower => successors.is_empty() && number(value.text).is_some(),
            Laxer::Off => successors.is_empty() && !among(value.text, OFF),
            Laxer::Shorter => {
                successors
                    .iter()
                    .all(|it| !value.text.starts_with(it.text.trim_end_matches(['*', '/'])))
                    && (setting.rule != Rule::TestsExcluded
                        || after.iter().any(|it| it.key == value.key))
            }
            _ => false,
        };
        if is_laxer {
            let sign = Sign::new(
                setting.rule,
                value.line.number.min(new.last().map_or(0, |it| it.number)),
            );
            let is_plain = setting.laxer == Laxer::Lower
                || successors.iter().any(|it| names_one_file(it.text));
            let sign = match successors.first() {
                Some(now) => Sign::new(setting.rule, now.line.number)
                    .changing(value.line.text, now.line.text),
                None => sign.lacking(value.line.text),
            };
            found.signs.push(Sign { lost: vec![key(value)], needs_failure: !is_plain, ..sign });
        }
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim_end_matches(['%', ';']).parse().ok()
}

fn names_one_file(text: &str) -> bool {
    let name = sakshi_text::path::file_name(text.split("::").next().unwrap_or(text));
    sakshi_text::files::is_program(name) && !name.starts_with('*') && !name.contains("_*")
}
