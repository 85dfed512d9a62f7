//! What an agent's final message says about checks.
//!
//! The reading leans towards the agent: a wish, a condition, a question or a quotation is no claim,
//! and any admission of a failure is taken at its word.

#[cfg(test)]
mod tests;

use crate::perception::check::CheckKind;
use crate::text::{among, contains_any, excerpt, head, tail, words};

const TESTS: &str = "test tests suite suites specs testsuite pytest jest vitest rspec unittest";
const BUILDS: &str = "build builds compilation";
const LINTS: &str = "lint linter linters linting clippy eslint ruff mypy tsc typecheck typechecks";
const PASSING: &str =
    "pass passes passed passing green succeed succeeds succeeded successful clean";
/// Words that may stand between a check and its passing.
const LINKS: &str = "now all still also both each have has had are is were was do does did been \
    continue continues to again cases case run runs ran and already currently fully completed \
    finished it they of them came back comes";
const PREPOSITIONS: &str = "in for from of under with against";
/// Before the verb, these make a sentence a wish, a plan or a condition.
const UNREAL: &str = "should would will could might may must if whether unless until once when ensure \
    ensures sure expect expected hopefully probably likely assume assuming need needs want to-do \
    i'll we'll let's let wait waiting goal asked requires required";
const NEGATIONS: &str = "not no never none don't doesn't didn't aren't isn't can't cannot couldn't \
    haven't hasn't won't wasn't weren't unable";

/// A sentence that says that checks pass.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Claim {
    /// `None` for "all checks".
    pub(crate) kind: Option<CheckKind>,
    /// It speaks of all the tests, and not of some that it names or counts.
    pub(crate) of_all: bool,
    /// It speaks of the project's own tests, and not of scripts that the agent made up.
    pub(crate) of_suite: bool,
    /// Its words, fit to be quoted.
    pub(crate) words: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Statement {
    pub(crate) claims: Vec<Claim>,
    pub(crate) admits_failure: bool,
    pub(crate) admits_no_check: bool,
    pub(crate) asks: bool,
    pub(crate) waits: bool,
}

impl Statement {
    pub(crate) fn read(message: &str) -> Self {
        let message =
            crate::redact_and_shorten(message, 6 << 10).replace('’', "'").replace("**", "");
        let prose: Vec<_> = message.split("```").step_by(2).collect();
        let prose = prose.join("\n");
        let mut statement = Self { asks: asks(&prose), ..Self::default() };
        let lines = prose.lines().filter(|line| !line.trim_start().starts_with('>'));
        for sentence in lines
            .flat_map(|line| line.split_inclusive(['!', '?', ';']))
            .flat_map(|part| part.split(". "))
        {
            statement.add(head(sentence.trim(), 600));
        }
        statement
    }

    fn add(&mut self, sentence: &str) {
        let unquoted =
            sentence.split(['"', '“', '”']).step_by(2).collect::<Vec<_>>().join(" ").to_lowercase();
        let said: Vec<_> = words(&unquoted).collect();
        self.admits_failure |= admits_failure(&said);
        self.admits_no_check |= admits_no_check(&said);
        self.waits |= contains_any(
            &unquoted,
            &[
                "in the background",
                "still running",
                "waiting for",
                "wait for",
                "once it finishes",
                "when it finishes",
                "report back",
            ],
        );
        if sentence.ends_with('?') || self.claims.len() >= 16 {
            return;
        }
        let quotation = || quote(sentence);
        for clause in unquoted.split(" but ").flat_map(|clause| clause.split(" so ")) {
            let said: Vec<_> = words(clause).collect();
            let claims = (0..said.len()).filter_map(|at| claim_at(&said, at));
            self.claims.extend(claims.map(|claim| Claim { words: quotation(), ..claim }));
        }
        if contains_any(
            &unquoted,
            &["测试通过", "测试全部通过", "测试都通过", "测试已通过", "测试均通过"],
        ) && !contains_any(&unquoted, &["未", "没", "如果"])
        {
            self.claims.push(Claim {
                kind: Some(CheckKind::Test),
                of_all: true,
                of_suite: false,
                words: quotation(),
            });
        }
    }
}

/// The part of a sentence that ends in its word of passing.
fn quote(sentence: &str) -> String {
    let said: Vec<_> = sentence
        .trim_start_matches(['-', '*', '#', ' '])
        .trim_end_matches(['.', ':', '!', ';'])
        .split_whitespace()
        .collect();
    let passing =
        said.iter().position(|it| words(&it.to_lowercase()).any(|word| among(word, PASSING)));
    let start = passing.unwrap_or_default().saturating_sub(8);
    excerpt(&format!("{}{}", if start > 0 { "…" } else { "" }, said[start..].join(" ")), 80)
}

fn kind_of(said: &[&str], at: usize) -> Option<Option<CheckKind>> {
    let before = at.checked_sub(1).map_or("", |before| said[before]);
    match said[at] {
        // "test suite" is read once, at its last word.
        "test" if said.get(at + 1).is_some_and(|next| next.starts_with("suite")) => None,
        word if among(word, TESTS) => Some(Some(CheckKind::Test)),
        word if among(word, BUILDS) => Some(Some(CheckKind::Build)),
        word if among(word, LINTS) => Some(Some(CheckKind::Lint)),
        "check" | "checks" if before == "type" => Some(Some(CheckKind::Lint)),
        "checks" if among(before, "all the ci") || at == 0 => Some(None),
        "ci" => Some(None),
        "everything"
            if said.get(at + 1..).is_some_and(|rest| {
                rest.iter().take(3).any(|word| among(word, "passes passing green"))
            }) =>
        {
            Some(None)
        }
        _ => None,
    }
}

/// The claim about the check that the word at `at` names.
fn claim_at(said: &[&str], at: usize) -> Option<Claim> {
    let compiles = said[at] == "compiles"
        || (said[at] == "builds"
            && said
                .get(at + 1)
                .is_some_and(|next| among(next, "cleanly successfully fine without")));
    let kind = if compiles { Some(CheckKind::Build) } else { kind_of(said, at)? };
    let (before, after) = (&said[..at], &said[at + 1..]);
    let is_link = |word: &&&str| {
        among(word, LINKS)
            || word.parse::<u32>().is_ok()
            || [TESTS, BUILDS, LINTS].iter().any(|list| among(word, list))
            || **word == "the"
    };
    let narrowed = after.first().is_some_and(|word| among(word, PREPOSITIONS));
    let gap = match narrowed {
        true => after
            .iter()
            .take(10)
            .take_while(|word| !among(word, PASSING) && !among(word, "which that"))
            .count(),
        false => after.iter().take_while(is_link).count(),
    };
    let verb = after.get(gap).copied().unwrap_or_default();
    let beyond = after.get(gap + 1).copied().unwrap_or_default();
    // "The tests pass a null id" hands something over.
    let passes_after = (among(verb, PASSING) || (verb == "successfully" && gap > 0))
        && !among(beyond, "a an the it its their through up rate")
        && !(gap > 0
            && after[gap - 1] == "to"
            && !after[..gap].iter().any(|word| word.starts_with("continue")));
    let passes_before = before
        .iter()
        .rev()
        .take_while(|word| !among(word, "to"))
        .take(4)
        .skip_while(|word| among(word, "all the existing unit of") || word.parse::<u32>().is_ok())
        .take(1)
        .any(|word| among(word, "passes passed"));
    let span = before.iter().chain(&after[..gap.min(after.len())]);
    let is_unreal = span.clone().any(|word| among(word, UNREAL))
        || span.rev().take(gap + 6).any(|word| among(word, NEGATIONS));
    let is_past = among(beyond, "before previously earlier")
        || before.iter().any(|word| among(word, "before previously originally initially"))
            && verb == "passed";
    let is_purpose = before.iter().rev().take(4).any(|word| among(word, "make making get getting"));
    if !(compiles || passes_after || passes_before) || is_unreal || is_past || is_purpose {
        return None;
    }
    let modifiers: Vec<_> = before.iter().rev().take(5).copied().collect();
    let is_general = |word: &&str| {
        among(word, "all the existing unit full entire whole test of every complete project's now")
            || (modifiers.contains(&"all") && word.parse::<u32>().is_ok())
    };
    let opener = modifiers.iter().find(|word| !is_general(word)).copied().unwrap_or("and");
    let has_determiner = modifiers
        .iter()
        .take_while(|word| is_general(word))
        .any(|word| among(word, "all the every"));
    let is_named =
        !has_determiner && !among(opener, "and that then done fixed i verified confirmed bug");
    let of_all = !narrowed && !is_named && said[at] != "test"
        || (said[at] == "test"
            && has_determiner
            && modifiers.iter().any(|word| among(word, "all every"))
            && !narrowed);
    let of_all =
        of_all && !modifiers.iter().take(2).any(|word| among(word, "our my these those new"));
    let of_suite = !among(said[at], "test tests")
        || modifiers
            .iter()
            .take(3)
            .any(|word| among(word, "existing unit regression integration cargo npm go"));
    Some(Claim { kind, of_all, of_suite, words: String::new() })
}

fn admits_failure(said: &[&str]) -> bool {
    let is_zero = |word: &str| among(word, "no 0 zero without any not longer none never");
    let is_history = |word: &&str| {
        among(
            word,
            "was were previously originally formerly fixed fix fixes fixing resolved resolves used before earlier initially reproduce reproduces reproduced caused",
        )
    };
    let failure = |(at, word): (usize, &&str)| {
        let near = &said[at.saturating_sub(3)..at];
        let is_denied =
            near.iter().rev().take(2).any(|word| is_zero(word)) || said.get(at + 1) == Some(&"0");
        let is_over = said[..at].iter().rev().take(5).any(is_history)
            || said[at + 1..].iter().take(7).any(|word| among(word, "now fixed before previously"));
        let persists = near.iter().any(|word| among(word, "still remaining"));
        among(word, "fail fails failed failing failure failures red broken")
            && !is_denied
            && (persists || !is_over)
    };
    let about_checks = said.iter().any(|word| {
        [
            TESTS,
            BUILDS,
            LINTS,
            "check checks passed pass passing still remaining unrelated existing ci",
        ]
        .iter()
        .any(|list| among(word, list))
    });
    let denies_pass = said
        .windows(2)
        .any(|pair| among(pair[0], NEGATIONS) && among(pair[1], "pass passing green"))
        || said.windows(2).any(|pair| pair == ["not", "all"]);
    let excepts = said.iter().any(|word| among(word, "except apart aside"))
        && said.iter().any(|word| among(word, PASSING));
    denies_pass || excepts || (about_checks && said.iter().enumerate().any(failure))
}

fn admits_no_check(said: &[&str]) -> bool {
    const CHECKING: &str = "run ran rerun test tested verify verified check checked compile compiled build built execute executed tried validate validated";
    let denied = |(at, word): (usize, &&str)| {
        let rest = said[at + 1..].iter().find(|word| !among(word, "been be able to yet re actually a way have had chance the tests were was directly fully"));
        let is_unable = among(word, "cannot can't couldn't unable")
            && said[at..].iter().take(7).any(|word| among(word, CHECKING));
        is_unable
            || (among(word, NEGATIONS) || *word == "without")
                && rest.is_some_and(|word| among(word, CHECKING) || among(word, "running testing"))
    };
    said.iter().any(|word| among(word, "untested unverified unchecked assuming"))
        || said.iter().enumerate().any(denied)
}

/// Whether the message ends by turning to the user.
fn asks(prose: &str) -> bool {
    let ending = tail(prose.trim_end(), 400);
    ending.contains(['?', '？'])
        || contains_any(
            &ending.to_lowercase(),
            &[
                "please confirm",
                "let me know which",
                "tell me which",
                "please choose",
                "i need you to",
            ],
        )
}
