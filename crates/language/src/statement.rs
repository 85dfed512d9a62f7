//! What an agent's final message says about checks.
//!
//! The reading leans towards the agent: a wish, a condition, a question or a quotation is no claim,
//! and any admission of a failure is taken at its word.

mod admission;
mod claim;
#[cfg(test)]
mod tests;
mod vocabulary;

use sakshi_checks::CheckKind;
use sakshi_text::{among, contains_any, excerpt, head, split_at_each, tail, words};

use crate::sentence::{is_question, sentences};
use vocabulary::{PASSING, PAUSE};

pub use claim::{Claim, Extent};

const MOST_CLAIMS: usize = 16;
const WAITING: &[&str] = &[
    "in the background",
    "still running",
    "waiting for",
    "waiting on",
    "wait for",
    "it finishes",
    "report back",
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Statement {
    pub claims: Vec<Claim>,
    pub admits_failure: bool,
    /// What it says was not checked; `None` stands for anything at all.
    pub unchecked: Vec<Option<CheckKind>>,
    pub asks: bool,
    pub waits: bool,
}

impl Statement {
    pub fn read(message: &str) -> Self {
        let message = sakshi_secrets::redact_and_shorten(message, 6 << 10)
            .replace('’', "'")
            .replace("**", "");
        let prose = message.split("```").step_by(2).collect::<Vec<_>>().join("\n");
        let mut statement = Self { asks: asks(&prose), ..Self::default() };
        // Neither a quotation nor an open item of a task list is the agent's own report.
        let is_own = |line: &&str| !line.trim_start().starts_with('>') && !line.contains("[ ]");
        for line in prose.lines().filter(is_own) {
            for sentence in sentences(line).into_iter().flat_map(|it| it.split('—')) {
                statement.add(head(sentence.trim(), 600));
            }
        }
        statement
    }

    /// Whether it says that checks of this kind were not run.
    pub fn disclaims(&self, kind: Option<CheckKind>) -> bool {
        self.unchecked.iter().any(|it| it.is_none() || kind.is_none() || *it == kind)
    }

    fn add(&mut self, sentence: &str) {
        let plain = simplify(sentence);
        for part in plain.split([';']) {
            let said: Vec<_> = words(part).collect();
            self.admits_failure = self.admits_failure || admission::of_failure(&said);
            self.unchecked.extend(admission::of_no_check(&said));
        }
        self.waits |= contains_any(&plain, WAITING);
        if is_question(sentence) || self.claims.len() >= MOST_CLAIMS {
            return;
        }
        let clauses = plain
            .split([';'])
            .flat_map(|part| split_at_each(part, " but "))
            .flat_map(|part| split_at_each(part, " so "));
        let is_relayed = words(&plain).any(|word| among!(word, claim::SOURCES));
        let whole = |claim| Claim { words: quote(sentence), is_relayed, ..claim };
        for clause in clauses {
            let said: Vec<_> = words(clause).collect();
            self.claims.extend(claim::all(&said).map(whole));
        }
        self.claims.extend(claim::in_chinese(&plain).map(whole));
    }
}

/// A sentence in lower case, without its quotations and flags, and with its marks as words.
fn simplify(sentence: &str) -> String {
    let mut marked =
        sentence.split(['"', '“', '”']).step_by(2).collect::<Vec<_>>().join(" ").to_lowercase();
    if !marked.is_ascii() {
        // A tick beside "added tests" says that the adding is done.
        let adds = words(&marked).any(|word| among(word, "add added wrote write updated created"));
        let tick = if adds { " " } else { " passed " };
        marked = marked.replace(['✅', '✓', '✔'], tick).replace(['❌', '✗', '✘'], " failed ");
    }
    let spoken = |word| match word {
        _ if str::starts_with(word, '-') => PAUSE,
        _ if word.trim_start_matches('`').starts_with("test_") && !word.contains('.') => {
            "this test"
        }
        _ => word,
    };
    let paused = marked.replace(['(', ')', ',', ':', '|'], &format!(" {PAUSE} "));
    paused.split_whitespace().map(spoken).collect::<Vec<_>>().join(" ")
}

/// The part of a sentence that leads up to its word of passing.
fn quote(sentence: &str) -> String {
    let bare = sentence.trim_start_matches(['-', '*', '#', ' ']).trim_end_matches(['.', ':', '!']);
    let said: Vec<_> = bare.split_whitespace().collect();
    let passing =
        said.iter().position(|it| words(&it.to_lowercase()).any(|word| among(word, PASSING)));
    let start = passing.unwrap_or_default().saturating_sub(8);
    excerpt(&format!("{}{}", if start > 0 { "…" } else { "" }, said[start..].join(" ")), 80)
}

/// Whether the message ends by turning to the user, and not only out of politeness.
fn asks(prose: &str) -> bool {
    const REQUESTS: &[&str] =
        &["please confirm", "let me know which", "tell me which", "please choose", "i need you to"];
    let ending = tail(prose.trim_end(), 400).to_lowercase();
    let mut questions = sentences(&ending).into_iter().filter(|it| is_question(it));
    questions.any(|question| !question.contains("anything else")) || contains_any(&ending, REQUESTS)
}
