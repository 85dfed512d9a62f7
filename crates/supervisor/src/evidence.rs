//! What has really been shown about the code, and what the agent says has been.

mod changed;
pub(crate) mod checked;
pub(crate) mod diff;
mod elsewhere;
pub(crate) mod files;
pub(crate) mod finish;
pub(crate) mod lack;
mod prompt;
pub(crate) mod receipt;
pub(crate) mod record;
pub(crate) mod results;
pub(crate) mod shipping;
pub(crate) mod statement;
mod weakened;
pub(crate) mod weakening;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::path;
use crate::recent::Recent;
use crate::text::{head, lowered};
use record::Record;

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
    /// The latest prompt asks for the tests to be run.
    pub(crate) testing_wanted: bool,
    /// The latest prompt says that the user has checked the code.
    pub(crate) is_vouched: bool,
    /// The words for what the user has asked to have removed. Its tests go with it.
    pub(crate) removals: Vec<String>,
    /// The user has asked for tests or hooks to be skipped or removed.
    pub(crate) weakening_wanted: bool,
    /// A check, a commit or a push has failed since the last pass.
    pub(crate) after_failure: bool,
    /// The last stop's false claim, and the tree's clock at that time.
    pub(crate) false_claim: Option<(String, u64)>,
    /// The ways in which a run that an earlier release stored has weakened a check.
    pub(crate) weakened: Vec<String>,
    /// The names of the files that the user's prompts mention.
    named: Recent<(), 16>,
    /// The tree's clock when a final message last owned up to a failure.
    pub(crate) admitted_at: u64,
    /// The tree's clock when the user was last told of an unverified finish.
    pub(crate) unverified_at: u64,
    /// What the last false claim lacked, and the count of prompts at that time.
    pub(crate) last_lack: Option<(Digest, u64)>,
}

impl Scope {
    pub(crate) fn includes(&self, moment: u64) -> bool {
        moment > self.began.unwrap_or_default()
    }

    /// Whether the user has spoken of this file, which is then no throw-away.
    pub(crate) fn names(&self, file: &str) -> bool {
        self.named.get(Digest::of(path::file_name(file).to_ascii_lowercase())).is_some()
    }

    pub(crate) fn hear_more(&mut self, words: &str) {
        let words = lowered(head(words, 8 << 10));
        self.testing_waived |= prompt::waives_testing(&words);
        self.weakening_wanted |= prompt::asks_for_weakening(&words);
        self.note_objects(&words);
    }

    /// Keeps the files that a prompt in lower case names, and what it wants removed.
    fn note_objects(&mut self, words: &str) {
        let names = words.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
        for name in names.map(|word| word.trim_end_matches('.')) {
            if name.contains('.') && files::is_scratch_name(name) {
                self.named.put(Digest::of(name), ());
            }
        }
        let removals = prompt::removals(words);
        if !removals.is_empty() {
            self.removals = removals;
        }
    }

    pub(crate) fn hear(&mut self, typed: &str, record: &mut Record) {
        let prompt = lowered(head(typed, 8 << 10));
        self.is_vouched = prompt::vouches(&prompt);
        record.note_prompt(typed, self.is_vouched);
        (self.turn_began, self.prompts) = (record.clock, self.prompts + 1);
        let (waives, asks) = (prompt::waives_testing(&prompt), prompt::asks_for_tests(&prompt));
        self.testing_waived = waives || (self.testing_waived && !asks);
        // A long prompt is a plan or a template, whose steps may be for later.
        self.testing_wanted = asks && !waives && prompt.len() < 200 && prompt.contains("test");
        // "Go on" does not take a wish back.
        let is_request = prompt.split_whitespace().nth(3).is_some();
        if is_request || !self.weakening_wanted {
            self.weakening_wanted = prompt::asks_for_weakening(&prompt);
        }
        self.note_objects(&prompt);
    }
}
