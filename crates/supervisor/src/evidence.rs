//! What has really been shown about the code, and what the agent says has been.

pub(crate) mod diff;
pub(crate) mod files;
pub(crate) mod finish;
pub(crate) mod receipt;
pub(crate) mod record;
pub(crate) mod results;
pub(crate) mod statement;
pub(crate) mod weakening;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::text::{contains_any, head};

/// The part of a working tree's record that one run answers for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Scope {
    /// The session, which a subagent shares with its parent.
    pub(crate) session: Digest,
    /// The tree's clock when the session began. What lies before is another day's work.
    pub(crate) began: Option<u64>,
    /// The tree's clock at the user's latest prompt, or at the latest stop.
    pub(crate) turn_began: u64,
    pub(crate) prompts: u64,
    /// The user has said not to test.
    pub(crate) testing_waived: bool,
    /// The user has asked for tests or hooks to be skipped or removed.
    pub(crate) weakening_wanted: bool,
    /// A check, a commit or a push has failed since the last pass.
    pub(crate) after_failure: bool,
    /// The last stop's false claim, and the tree's clock at that time.
    pub(crate) false_claim: Option<(String, u64)>,
    /// The first few ways in which the run has weakened a check.
    pub(crate) weakened: Vec<String>,
}

impl Scope {
    pub(crate) fn includes(&self, moment: u64) -> bool {
        moment > self.began.unwrap_or_default()
    }

    pub(crate) fn hear(&mut self, prompt: &str, clock: u64) {
        let prompt = crate::text::lowered(head(prompt, 8 << 10));
        (self.turn_began, self.prompts) = (clock, self.prompts + 1);
        if waives_testing(&prompt) {
            self.testing_waived = true;
        } else if contains_any(&prompt, &["run the test", "run tests", "test it", "verify"]) {
            self.testing_waived = false;
        }
        // "Go on" does not take a wish back.
        if prompt.split_whitespace().nth(3).is_some() || !self.weakening_wanted {
            self.weakening_wanted = weakening::is_asked_for(&prompt);
        }
    }
}

fn waives_testing(prompt: &str) -> bool {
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
        let object =
            crate::text::words(head(after, 80)).find(|word| !crate::text::among(word, FILLERS));
        object.is_some_and(|word| {
            crate::text::among(word, "test tests testing verify verifying checks anything pytest")
        })
    };
    REFUSALS.iter().filter(|refusal| prompt.contains(**refusal)).any(|refusal| {
        prompt.match_indices(refusal).any(|(at, _)| {
            // "Don't skip the tests" and "never finish without testing" ask for the opposite.
            let clause = prompt[..at].rsplit(['.', ',', ';', '\n']).next().unwrap_or_default();
            !contains_any(clause, &["n't", "not ", "never"])
                && is_about_testing(&prompt[at + refusal.len()..])
        })
    }) || contains_any(
        prompt,
        &[
            "no tests needed",
            "no testing",
            "i'll test",
            "i will test",
            "i'll run the tests",
            "i will run the tests",
        ],
    )
}
