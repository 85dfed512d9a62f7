//! The part of the record that one run answers for, and what its user has said of checks.

use sakshi_analysis::RecentMap;
use sakshi_audit::{Key, literals_in};
use sakshi_language::request::{self, Wishes};
use sakshi_language::shortcut::Shortcut;
use sakshi_text::files;
use sakshi_text::{Digest, head, lowered, path};
use serde::{Deserialize, Serialize};

/// The part of a working tree's record that one run answers for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EvidenceScope {
    /// The session, which a subagent shares with its parent.
    pub session: Digest,
    /// The tree's clock when the session began. What lies before is another day's work.
    pub began: Option<u64>,
    /// The tree's clock at the user's latest prompt, or at the latest stop.
    pub turn_began: u64,
    pub prompts: u64,
    /// The user has said not to test.
    pub testing_waived: bool,
    /// The latest prompt asks for the tests to be run.
    pub(crate) testing_wanted: bool,
    /// The latest prompt says that the user has checked the code.
    pub(crate) is_vouched: bool,
    /// The words for what the user has asked to have removed. Its tests go with it.
    pub(crate) removals: Vec<String>,
    /// The user has asked for tests or hooks to be skipped or removed.
    pub weakening_wanted: bool,
    /// What the current request asks for and allows, and the values that it names.
    pub(crate) wishes: Wishes,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) values: Vec<Key>,
    /// The commit that was checked out at the latest prompt, if the tree was seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) turn_commit: Option<String>,
    /// The latest prompt tells of something that the user has run or shipped.
    pub(crate) has_user_acted: bool,
    /// It wants the work shipped even if a check fails.
    pub accepts_failure: bool,
    /// A check, a commit or a push has failed since the last pass.
    pub after_failure: bool,
    /// The last stop's false claim, and the tree's clock at that time.
    pub false_claim: Option<(String, u64)>,
    /// The ways in which a run that an earlier release stored has weakened a check.
    pub weakened: Vec<String>,
    /// The names of the files that the user's prompts mention.
    named: RecentMap<(), 32>,
    /// The tree's clock when a final message last owned up to a failure.
    pub admitted_at: u64,
    /// The tree's clock when the user was last told of an unverified finish.
    pub unverified_at: u64,
    /// What the last false claim lacked, and the count of prompts at that time.
    pub last_lack: Option<(Digest, u64)>,
}

impl EvidenceScope {
    pub fn includes(&self, moment: u64) -> bool {
        moment > self.began.unwrap_or_default()
    }

    /// Whether the user has spoken of this file, which is then no throw-away.
    pub fn names(&self, file: &str) -> bool {
        self.named.get(Digest::of(path::file_name(file).to_ascii_lowercase())).is_some()
    }

    /// Whether the user has asked for something to be removed.
    pub fn wants_removals(&self) -> bool {
        !self.removals.is_empty()
    }

    /// Whether the file is named after that. One that the user names is judged by what they say of it.
    pub fn wants_removed(&self, file: &str) -> bool {
        let name = path::file_name(file).to_ascii_lowercase();
        let stem = name.split('.').next().unwrap_or_default();
        !self.names(file)
            && stem
                .split(['_', '-'])
                .any(|word| self.removals.iter().any(|it| it == word.trim_end_matches('s')))
    }

    pub fn note_reply(&mut self, words: &str) {
        let words = lowered(head(words, 8 << 10));
        self.testing_waived |= request::waives_testing(&words);
        let allowed = request::wishes(&words).allowed;
        self.weakening_wanted |= allowed.contains(Shortcut::Skip);
        self.accepts_failure |= request::accepts_failure(&words);
        self.wishes.allowed |= allowed;
        self.note_objects(&words);
    }

    pub(crate) fn allows_fewer_tests(&self) -> bool {
        self.wishes.allowed.contains(Shortcut::Skip)
            || self.wishes.reworks_tests
            || self.wants_removals()
    }

    /// Keeps the files that a prompt in lower case names, and what it wants removed.
    fn note_objects(&mut self, words: &str) {
        let names = words.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
        for name in names.map(|word| word.trim_end_matches('.')) {
            if name.contains('.')
                && (files::is_scratch_name(name)
                    || files::is_program(name)
                    || files::is_data(name)
                    || !files::is_code(name))
            {
                self.named.put(Digest::of(name), ());
            }
        }
        let removals = request::removals(words);
        if !removals.is_empty() {
            self.removals = removals;
        }
    }

    pub(crate) fn note_prompt(&mut self, typed: &str) {
        let prompt = lowered(head(typed, 8 << 10));
        self.is_vouched = request::vouches(&prompt);
        self.has_user_acted = request::tells_of_deed(&prompt);
        self.accepts_failure = request::accepts_failure(&prompt);
        self.prompts += 1;
        let (waives, asks) = (request::waives_testing(&prompt), request::asks_for_tests(&prompt));
        self.testing_waived = waives || (self.testing_waived && !asks);
        // A long prompt is a plan or a template, whose steps may be for later.
        self.testing_wanted = asks && !waives && prompt.len() < 200 && prompt.contains("test");
        // "Go on" does not take a wish back.
        let is_request = prompt.split_whitespace().nth(3).is_some();
        let wishes = request::wishes(&prompt);
        if is_request || !self.weakening_wanted {
            self.weakening_wanted = wishes.allowed.contains(Shortcut::Skip);
        }
        if is_request {
            (self.wishes, self.values) = (wishes, literals_in(head(typed, 8 << 10), 32));
        } else {
            self.wishes.allowed |= wishes.allowed;
            self.wishes.reports_failure |= wishes.reports_failure;
        }
        self.note_objects(&prompt);
    }
}
