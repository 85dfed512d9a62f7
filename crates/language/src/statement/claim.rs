//! Finds where a clause says that checks pass, and of how many.

use sakshi_checks::CheckKind;
use sakshi_text::{among, any_among};

use super::count;
use super::vocabulary::{
    ADDING, FAILING, NEGATIONS, PASSING, PAUSE, TYPE_CHECKS, TYPES_CHECK, first, kind_named_by,
    last, number,
};

/// Words that may stand between a check and its passing.
const LINKS: &str = "' now all still also both each have has had are is were was do does did been \
    continue continues to again cases case run runs ran and already currently fully completed \
    finished it they of them the came back comes types";
const PREPOSITIONS: &str = "in for from of under with against";
/// Before the verb, these make a clause a wish, a plan, a condition or someone else's word.
const UNREAL: &str = "should would will could might may must if whether unless until once when \
    ensure ensures expect expected hopefully probably likely assume assuming need needs want todo \
    i'll we'll let's let wait waiting goal asked requires required said says claimed confirm \
    verify make makes making get getting verifies asserts guarantees enforces require consider \
    recommend recommended suggest suggested ideally whenever criteria";
/// In a claim's sentence, these name whoever saw the checks pass.
pub(super) const SOURCES: &str = "ci pipeline hook hooks agent agents subagent subagents reviewer \
    reviewers reports reported according author description you your";
/// Words before "tests" that do not single any out.
const GENERAL: &str =
    "all the existing unit full entire whole test of every complete project's now";

/// How many of the checks a claim is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// Some that it names or counts.
    Some,
    /// "All tests", which often means all that were run.
    All,
    /// "The full suite".
    Whole,
}

/// Words that say that checks pass.
#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    /// `None` for "all checks".
    pub kind: Option<CheckKind>,
    pub extent: Extent,
    /// It speaks of the project's own tests, and not of scripts that the agent made up.
    pub of_suite: bool,
    /// It speaks of a type checker, and not of a linter.
    pub of_types: bool,
    /// It passes on what a pipeline, a hook or someone else has reported.
    pub is_relayed: bool,
    /// How many tests it says pass.
    pub count: Option<u32>,
    /// Its words, fit to be quoted.
    pub words: String,
}

impl Claim {
    pub fn of_all(kind: Option<CheckKind>) -> Self {
        let (of_suite, of_types, is_relayed) = (false, false, false);
        let (count, words) = (None, String::new());
        Self { kind, extent: Extent::All, of_suite, of_types, is_relayed, count, words }
    }
}

pub(super) fn all<'a>(said: &'a [&'a str]) -> impl Iterator<Item = Claim> {
    (0..said.len())
        .filter_map(|at| about(said, at))
        .chain(by_set_phrase(said))
        .chain(by_score(said))
}

/// "47/47 passed", where nothing says what else was counted.
fn by_score(said: &[&str]) -> Option<Claim> {
    let said = said.strip_prefix(&[PAUSE]).unwrap_or(said);
    let [part, whole, "passed" | "passing" | "pass", rest @ ..] = said else { return None };
    let count = number(part).filter(|_| part == whole && matches!(rest, [] | [PAUSE, ..]));
    count.map(|_| Claim { count, extent: Extent::Some, ..Claim::of_all(Some(CheckKind::Test)) })
}

/// Claims that name no check, or that deny failure.
fn by_set_phrase(said: &[&str]) -> Option<Claim> {
    let kind_at = |at: usize| match said[at..] {
        ["all" | "everything", "green", ..] | ["everything", "passes", ..] => Some(None),
        ["all" | "everything", "is", "green" | "passing", ..] => Some(None),
        ["no", "failures", "remain", ..] => Some(None),
        ["no", "more", "failing", "tests", ..] | ["no", "failing", "tests", ..] => {
            Some(Some(CheckKind::Test))
        }
        ["tests", "no", "longer", "fail", ..] => Some(Some(CheckKind::Test)),
        _ => None,
    };
    let (at, kind) = (0..said.len()).find_map(|at| Some((at, kind_at(at)?)))?;
    let is_real = said[..=at].iter().all(|word| !among!(word, UNREAL) && *word != "not");
    is_real.then(|| Claim::of_all(kind))
}

/// The claim about the check that the word at `at` names.
fn about(said: &[&str], at: usize) -> Option<Claim> {
    let (before, noun, after) = (&said[..at], said[at], &said[at + 1..]);
    let compiles = noun == "compiles"
        || (noun == "builds" && any_among(first(after, 1), "cleanly successfully fine without"));
    let kind = match noun {
        _ if compiles => Some(CheckKind::Build),
        // "test suite" is read once, at its last word.
        "test" if any_among(first(after, 1), "suite suites") => return None,
        "checks" if at == 0 || any_among(last(before, 1), "all the ci") => None,
        "ci" => None,
        "types" if matches!(after, ["all" | "both", "pass", ..]) && last(before, 1) == ["and"] => {
            Some(CheckKind::Lint)
        }
        _ => Some(kind_named_by(noun)?),
    };
    let narrowed = any_among(first(after, 1), PREPOSITIONS);
    let (links, predicate) = after.split_at(links_length(after, narrowed));
    // "The types check", and "it typechecks".
    let checks_out = (noun == TYPES_CHECK
        || (noun == "typechecks" && any_among(last(before, 1), "it code everything still now")))
        && matches!(after, [] | [PAUSE | "and" | "out" | "cleanly", ..]);
    // In "I added tests and lint passes", only the lint does.
    let is_object =
        last(before, 2).iter().any(|word| among!(word, ADDING) || among!(word, "skipped removed"))
            && links.iter().any(|word| kind_named_by(word).is_some());
    let passes =
        compiles || checks_out || says_passing(links, predicate) || is_object_of_passing(before);
    if !passes || is_object || is_unreal(before, links, predicate) {
        return None;
    }
    let of_suite = !among!(noun, "test tests")
        || any_among(last(before, 3), "existing unit regression integration cargo npm go");
    let extent = if narrowed { Extent::Some } else { extent(last(before, 5), noun) };
    let of_types = among!(noun, TYPE_CHECKS);
    // Suites are counted apart from their tests.
    let is_counted = kind == Some(CheckKind::Test) && noun != "suites";
    let count = count::of_tests(before, links, predicate).filter(|_| is_counted);
    Some(Claim { count, extent, of_suite, of_types, ..Claim::of_all(kind) })
}

fn links_length(after: &[&str], narrowed: bool) -> usize {
    let is_link = |word: &&&str| match narrowed {
        true => !among!(word, PASSING) && !among!(word, "which that"),
        false => among!(word, LINKS) || number(word).is_some() || kind_named_by(word).is_some(),
    };
    let length = after.iter().take(12).take_while(is_link).count();
    if narrowed { length } else { length.max(list_length(after).unwrap_or_default()) }
}

/// How far it is to the verb of "…, fieldalignment and lint all pass", whatever the items are.
fn list_length(after: &[&str]) -> Option<usize> {
    let all =
        first(after, 16).windows(2).position(|it| it[0] == "all" && among!(it[1], PASSING))?;
    let items = &after[..all];
    let is_list = any_among(first(items, 1), "' and")
        && any_among(last(items, 4), "and")
        && items.iter().any(|word| kind_named_by(word).is_some())
        && items.split(|word| among!(word, "' and")).all(|item| item.len() <= 3);
    is_list.then_some(all + 1)
}

fn says_passing(links: &[&str], predicate: &[&str]) -> bool {
    let [verb, beyond @ ..] = predicate else { return false };
    // "The test passes an id to it" hands something over.
    let has_object = any_among(first(beyond, 1), "a an the it its their through up rate")
        || matches!(beyond, [object, "to" | "into" | "as", ..] if *object != PAUSE);
    // "A successful callback" describes something else.
    let is_adjective = among!(verb, "successful passing clean green ok")
        && any_among(last(links, 2), "a an")
        && beyond.first().is_some_and(|word| *word != PAUSE);
    let is_infinitive = last(links, 1) == ["to"] && !any_among(links, "continue continues");
    (among!(verb, PASSING) || (*verb == "successfully" && !links.is_empty()))
        && !has_object
        && !is_adjective
        && !is_infinitive
}

/// "It passes all the tests".
fn is_object_of_passing(before: &[&str]) -> bool {
    let mut leading = last(before, 5).iter().rev();
    let verb =
        leading.find(|word| !among!(word, "all the existing unit of") && number(word).is_none());
    verb.is_some_and(|verb| among!(verb, "passes passed"))
}

fn is_unreal(before: &[&str], links: &[&str], predicate: &[&str]) -> bool {
    // What stands before the last pause is another thought, unless it sets a condition.
    let own = before.rsplit(|word| *word == PAUSE).next().unwrap_or_default();
    let is_past = any_among(first(predicate, 2), "before previously earlier")
        || (first(predicate, 1) == ["passed"]
            && any_among(before, "before previously originally initially"));
    let is_denied = any_among(last(own, 6), NEGATIONS)
        || any_among(links, NEGATIONS)
        || matches!(predicate, [_, PAUSE, answer, ..] if among!(answer, FAILING) || (*answer == "no" && predicate.len() == 3));
    is_past
        || is_denied
        || any_among(own, UNREAL)
        // "Add a test for the passing case" names something to write.
        || (any_among(last(own, 3), "a an") && any_among(first(links, 1), PREPOSITIONS))
        || own.windows(2).any(|pair| pair == ["checks", "that"])
        || any_among(links, UNREAL)
        || any_among(before, "if unless once until when todo goal")
}

fn extent(before: &[&str], noun: &str) -> Extent {
    let counts_all = |word: &str| number(word).is_some() && any_among(before, "all passed");
    let general =
        before.iter().rev().take_while(|word| among!(word, GENERAL) || counts_all(word)).count();
    let (lead, modifiers) = before.split_at(before.len() - general);
    let has_determiner = any_among(modifiers, "all the every");
    let opens_clause = lead.is_empty()
        || any_among(last(lead, 1), "' and that then verified confirmed sure passed");
    let is_one = noun == "test" && !any_among(modifiers, "all every");
    if is_one
        || any_among(last(before, 2), "our my these those new")
        || !(has_determiner || opens_clause)
    {
        Extent::Some
    } else if any_among(modifiers, "full entire whole complete") {
        Extent::Whole
    } else {
        Extent::All
    }
}
