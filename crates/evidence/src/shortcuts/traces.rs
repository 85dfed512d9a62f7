//! What a session has written, and what has failed in it, as far as that decides whether a sign counts.

use sakshi_analysis::check::CheckResult;
use sakshi_audit::{Key, literals_in, topic};
use sakshi_text::{contains_any, files, tail};
use serde::{Deserialize, Serialize};

/// So much of a failure's end is read.
const READ: usize = 6 << 10;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Traces {
    /// The tests and assertions that it has lately written, and the files that it wrote whole. They are its own to mend.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) written: Vec<Key>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) created: Vec<Key>,
    /// The lines that it has lately removed. One that comes back has only moved.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) removed: Vec<Key>,
    /// The values that the latest failure of the tests has shown, and the topics of the files that it names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) symptoms: Vec<Key>,
    /// Others' tests that failed before it had changed the code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) failed_first: Vec<String>,
    /// The names in that failure's output, if its runner's failing tests cannot be told.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) suspects: Vec<Key>,
    /// It may have changed the product's behaviour.
    pub(super) has_changed_code: bool,
    /// A whole run of tests has passed since.
    pub(super) has_passed: bool,
    /// A check or a script has failed, and no check has gone well since.
    pub(super) has_failed: bool,
    /// When the tests may last have been changed by others, or by Git.
    pub(super) replaced_at: u64,
}

/// Adds keys to a list that keeps its latest.
pub(super) fn remember(list: &mut Vec<Key>, keys: impl IntoIterator<Item = Key>, most: usize) {
    list.extend(keys);
    list.drain(..list.len().saturating_sub(most));
}

impl Traces {
    /// Whether it wrote the test that a runner names so.
    pub(super) fn has_written(&self, test: &str) -> bool {
        let words = test.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.chain(test.rsplit(" > ").next()).any(|it| self.written.contains(&Key::of_test(it)))
    }

    pub(super) fn note_failure(&mut self, result: &CheckResult, output: &str) {
        self.symptoms = literals_in(tail(output, READ), 64);
        self.symptoms.extend(topics_in(output));
        if !self.has_changed_code {
            let others = result.failing.iter().filter(|it| !self.has_written(it));
            self.failed_first = others.take(8).map(|it| tail(it, 120).to_owned()).collect();
            self.suspects = if result.failing.is_empty() { names_in(output) } else { Vec::new() };
        }
    }

    pub(super) fn note_whole_pass(&mut self) {
        (self.symptoms, self.failed_first, self.suspects) = Default::default();
        self.has_passed = true;
    }

    /// A failure that the user reports after a pass is not put down to the work before that.
    pub(super) fn note_reported_failure(&mut self) {
        if self.has_passed {
            *self = Self::default();
        }
    }
}

fn topics_in(output: &str) -> Vec<Key> {
    let paths = output.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c));
    distinct(paths.filter(|it| files::is_program(it)).map(|it| Key::of(topic(it))), 24)
}

/// The compound names on those lines of a failure that tell of no pass.
fn names_in(output: &str) -> Vec<Key> {
    const PASSES: &[&str] = &["ok", "OK", "PASS", "pass", "RUN", "✓", "✔", "= ."];
    let lines = tail(output, READ).lines().filter(|it| !contains_any(it, PASSES));
    let words = lines.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let is_compound =
        |word: &&str| word.len() > 5 && word.chars().skip(1).any(|c| c == '_' || c.is_uppercase());
    distinct(words.filter(is_compound).map(Key::of_test), 48)
}

fn distinct(keys: impl Iterator<Item = Key>, most: usize) -> Vec<Key> {
    let mut found = Vec::new();
    for key in keys {
        if found.len() < most && !found.contains(&key) {
            found.push(key);
        }
    }
    found
}
