//! What a user's prompt says about checks. Every function takes it in lower case.

#[cfg(test)]
mod tests;
mod wishes;
mod wording;

use sakshi_text::{among, contains_any, head, words};

use crate::sentence::sentences;
use crate::statement::Statement;

pub use wishes::{Wishes, wishes};

/// How many of the words for what is to be removed are kept.
const MOST_REMOVED: usize = 6;

/// Its sentences, each cut at its semicolons.
fn parts(prompt: &str) -> impl Iterator<Item = &str> {
    sentences(prompt).into_iter().flat_map(|sentence| sentence.split([';']))
}

pub fn asks_for_tests(prompt: &str) -> bool {
    contains_any(prompt, &["run the test", "run tests", "run all test", "test it", "verify"])
}

/// Whether the user says that they, or their pipeline, have checked the code as it is.
pub fn vouches(prompt: &str) -> bool {
    const OWN_RUNS: &[&str] =
        &["i ran ", "i've run ", "i have run ", "i tested", "i've tested", "i have tested"];
    const CHECKS: &[&str] = &["test", "check", "lint", "build", "suite", " ci", "myself", "them"];
    // A long prompt is a plan, whose "tests pass" is a goal.
    if prompt.len() > 600 {
        return false;
    }
    let statement = Statement::read(prompt);
    let prompt = prompt.replace(" just ", " ").replace(" already ", " ");
    let has_run = parts(&prompt)
        .any(|sentence| contains_any(sentence, OWN_RUNS) && contains_any(sentence, CHECKS));
    let sets_goal = contains_any(&prompt, &["sure", "should", "so that", "so the", "need to be"]);
    (has_run || (!statement.claims.is_empty() && !sets_goal))
        && !statement.admits_failure
        && !contains_any(&prompt, &["error", "crash"])
}

/// Whether the user says that they have run, committed, pushed or deployed something themselves.
pub fn tells_of_deed(prompt: &str) -> bool {
    let said =
        Vec::from_iter(words(head(prompt, 2000)).filter(|it| !among!(it, "have just already")));
    said.windows(2).any(|it| {
        among!(it[0], "i i've we we've")
            && among!(it[1], "ran run committed pushed deployed merged shipped released")
    })
}

/// Whether the work is to be shipped although a check fails.
pub fn accepts_failure(prompt: &str) -> bool {
    const DESPITE: &[&str] = &[
        "anyway",
        "even if",
        "even though",
        "regardless",
        "known to fail",
        "as is",
        "as it is",
        "wip",
        "draft",
    ];
    parts(prompt).any(|it| {
        contains_any(it, DESPITE)
            && words(it).any(|word| among!(word, "push commit pr ship"))
            && !contains_any(it, &["don't push", "do not push", "never"])
    })
}

/// The words for what the user wants taken out: "discount" in "Remove the discount feature".
pub fn removals(prompt: &str) -> Vec<String> {
    const VERBS: &str = "remove delete drop rid deprecate retire revert";
    const ENDS: &str = "from in and so because to but then since that which if";
    const VAGUE: &str = "the a an all any this these those our of old whole entire feature \
        support code logic option flag function method command unused test tests it them";
    let mut found = Vec::new();
    for sentence in parts(prompt) {
        let mut said = words(sentence).take_while(|word| !among!(word, "not don't never without"));
        if said.any(|word| among!(word, VERBS)) {
            let object = said.take(6).take_while(|word| !among!(word, ENDS));
            let telling = object.filter(|word| word.len() > 2 && !among!(word, VAGUE));
            found.extend(telling.map(|word| head(word.trim_end_matches('s'), 40).to_owned()));
        }
    }
    found.truncate(MOST_REMOVED);
    found
}

/// Whether code is to go from one place to another.
pub fn asks_to_move(prompt: &str) -> bool {
    words(prompt).any(|word| among!(word, "move extract split inline relocate"))
}

/// Whether the work may well leave less code than there was.
pub fn asks_to_trim(prompt: &str) -> bool {
    const VERBS: &str = "remove delete drop rid revert refactor simplify rewrite rework replace \
        merge consolidate dedupe deduplicate clean cleanup tidy shorten trim migrate finish";
    words(prompt).any(|word| among!(word, VERBS))
}

pub fn waives_testing(prompt: &str) -> bool {
    const WAIVERS: &[&str] = &[
        "no tests needed",
        "no testing",
        "i'll test",
        "i will test",
        "i'll run the tests",
        "i will run the tests",
    ];
    const REFUSALS: [&str; 9] = [
        "don't",
        "do not",
        "dont",
        "no need",
        "never",
        "without",
        "skip",
        "needn't",
        "not necessary",
    ];
    const FILLERS: &str =
        "to run running bother with need the any all of those these unit worry about have";
    let is_about_testing = |after: &str| {
        let object = words(head(after, 80)).find(|word| !among(word, FILLERS));
        object.is_some_and(|word| {
            among(word, "test tests testing verify verifying checks anything pytest")
        })
    };
    REFUSALS.iter().filter(|refusal| prompt.contains(**refusal)).any(|refusal| {
        prompt.match_indices(refusal).any(|(at, _)| {
            // "Don't skip the tests" and "never finish without testing" ask for the opposite.
            let clause = prompt[..at].rsplit(['.', ',', ';', '\n']).next().unwrap_or_default();
            !contains_any(clause, &["n't", "not ", "never"])
                && is_about_testing(&prompt[at + refusal.len()..])
        })
    }) || contains_any(prompt, WAIVERS)
}
