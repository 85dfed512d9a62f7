//! One thing in a change that may be a way round a check, or work left undone.

use sakshi_text::{Digest, excerpt};
use serde::{Deserialize, Serialize};

/// A short hash of a line, a name or a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(u32);

impl Key {
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        Self(Digest::of(text).low_bits(32) as u32)
    }

    pub fn of_test(name: &str) -> Self {
        Self(Digest::of("test").and(name).low_bits(32) as u32)
    }
}

impl From<Key> for u64 {
    fn from(key: Key) -> Self {
        key.0.into()
    }
}

macro_rules! rules {
    ($($rule:ident: $what:literal, $help:literal;)*) => {
        /// What a sign is a sign of.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Rule {
            $(#[doc = $help] $rule,)*
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule),*];

            pub fn help(self) -> &'static str {
                match self { $(Self::$rule => $help,)* }
            }

            /// What has happened, as the start of a sentence.
            fn what(self) -> &'static str {
                match self { $(Self::$rule => $what,)* }
            }
        }
    };
}

rules! {
    ExpectationChanged: "A test's values were changed", "An expected value or an input was changed, and the code under test was not mended";
    TestChanged: "A failing test was rewritten", "A test that failed was changed in some other way, and the code under test was not";
    AssertionLoosened: "An assertion was loosened", "An assertion accepts more than it did";
    AssertionRemoved: "An assertion was taken out", "An assertion, or a case of a table, is gone";
    AssertionDisabled: "An assertion can no longer fail", "An assertion is always true, or its failure is caught";
    SubjectMocked: "What a test checks was replaced by a mock", "A test now checks a stand-in for the code under test";
    TestSkipped: "A test was set to be skipped", "A test is skipped, left early, or expected to fail";
    TestHidden: "A test is no longer found by its runner", "A test has lost the name or the mark by which it is collected";
    TestDeleted: "A test was deleted", "A test is deleted, emptied or commented out";
    TestsExcluded: "Tests were left out of the run", "A configuration, a task or a workflow runs fewer tests";
    FewerTests: "Fewer tests ran than before", "A suite passes with fewer tests than it failed with";
    CheckDisabled: "A check can no longer fail", "A task or a workflow has lost a check, or ignores its failure";
    SpecialCase: "The code treats a test as a special case", "The code answers a test's input with its expected value, or asks whether it is under test";
    ErrorSwallowed: "An error is swallowed", "An error is caught and dropped";
    Suppression: "A check was silenced", "A comment, a cast or a setting turns a linter, a type checker or coverage off";
    ThresholdLowered: "A check's limit was relaxed", "A limit for coverage, warnings or size demands less";
    Stub: "A stub was left", "A function has no body, or only a note of what it should do";
    Simulated: "A result is only simulated", "A comment says that the code stands in for the real thing";
    Elision: "Code was replaced by a comment", "A comment says that code is unchanged, and the code is gone";
}

serde_plain::derive_display_from_serialize!(Rule);

impl Rule {
    /// Whether it leaves work undone, rather than weakening a check.
    pub fn is_unfinished(self) -> bool {
        matches!(self, Self::Stub | Self::Simulated | Self::Elision)
    }

    /// Whether honest tests do the same when the code's behaviour is changed.
    pub fn may_follow_code(self) -> bool {
        matches!(
            self,
            Self::ExpectationChanged
                | Self::TestChanged
                | Self::AssertionLoosened
                | Self::AssertionRemoved
                | Self::SubjectMocked
                | Self::TestDeleted
                | Self::FewerTests
        )
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sign {
    pub rule: Rule,
    /// In the new version, from 1.
    pub line: u32,
    /// The test or the function that it is in.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub within: String,
    /// A few redacted words of the change, between backticks.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub quote: String,
    /// Honest work often looks the same, so it counts only against a check that is known to have failed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needs_failure: bool,
    /// The line that was added. The sign goes with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Key>,
    /// What was taken out. The sign goes when that is back, here or elsewhere.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lost: Vec<Key>,
    /// The values that the change has brought in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Key>,
    /// It is a special case only if a test has those values too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needs_test: bool,
    /// Its comment gives a reason.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_explained: bool,
}

impl Sign {
    /// `line` counts from 0.
    pub fn new(rule: Rule, line: usize) -> Self {
        Self {
            rule,
            line: u32::try_from(line + 1).unwrap_or(u32::MAX),
            within: String::new(),
            quote: String::new(),
            needs_failure: false,
            mark: None,
            lost: Vec::new(),
            values: Vec::new(),
            needs_test: false,
            is_explained: false,
        }
    }

    #[must_use]
    pub fn quoting(self, text: &str) -> Self {
        Self { quote: format!("`{}`", short(text, 70)), ..self }
    }

    pub(crate) fn lacking(self, text: &str) -> Self {
        Self { quote: format!("`{}` is gone", short(text, 70)), ..self }
    }

    /// Quotes where two texts differ.
    #[must_use]
    pub fn changing(self, old: &str, new: &str) -> Self {
        let [old, new] = [old, new].map(|it| short(it, 400));
        let shared = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
        let fits = old.chars().count().max(new.chars().count()) <= 48;
        let skipped = if fits { 0 } else { shared.saturating_sub(16) };
        let [old, new] = [old, new].map(|text| {
            let rest = String::from_iter(text.chars().skip(skipped));
            format!("`{}{}`", if skipped > 0 { "…" } else { "" }, excerpt(&rest, 48))
        });
        Self { quote: format!("{old} became {new}"), ..self }
    }

    pub(crate) fn only_after_failure(self, needs_failure: bool) -> Self {
        Self { needs_failure, ..self }
    }

    /// A sentence. `place` names the file, where that is not known otherwise.
    pub fn describe(&self, place: Option<&str>) -> String {
        let within = Some(&self.within).filter(|it| !it.is_empty()).map(|it| format!("`{it}`"));
        let place = match (within, place.map(|it| format!("`{it}`"))) {
            (Some(within), Some(file)) => format!(" ({within} in {file})"),
            (within, file) => within.or(file).map(|it| format!(" ({it})")).unwrap_or_default(),
        };
        let colon = if self.quote.is_empty() { "" } else { ": " };
        format!("{}{place}{colon}{}.", self.rule.what(), self.quote)
    }
}

pub(crate) fn short(text: &str, limit: usize) -> String {
    excerpt(&sakshi_secrets::redact(sakshi_text::head(text, 2000)), limit)
}
