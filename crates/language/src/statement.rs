//! What an agent's final message says about checks, and about its work.
//!
//! The reading leans towards the agent: a wish, a condition, a question or a quotation is no claim,
//! and any admission of a failure is taken at its word.

mod admission;
mod claim;
mod completion;
mod count;
mod excuse;
mod files;
mod foreign;
mod mood;
mod owning;
mod report;
#[cfg(test)]
mod tests;
mod vocabulary;

use sakshi_checks::CheckKind;
use sakshi_text::{among, contains_any, excerpt, head, tail, words};

use crate::phrase::{Phrases, Token, phrases, tokens};
use crate::sentence::{is_question, sentences};
use crate::shortcut::Shortcuts;
use vocabulary::{ADDING, PASSING, PAUSE, spoken};

pub use claim::{Claim, Extent};
pub use report::{Fact, Report};

const MOST_CLAIMS: usize = 16;
const MOST_REPORTS: usize = 32;
/// A word of each of the phrases below, which is far quicker to look for.
const WAITING_CUES: &str = "background running waiting wait finishes back";
const WAITING: &[&str] = &[
    "in the background",
    "still running",
    "waiting for",
    "waiting on",
    "wait for",
    "it finishes",
    "report back",
];

/// Under such a title, "Added a flag to cli.py" tells what someone else did.
static REVIEW: Phrases = phrases!["^ code|pr? review END|of", "^ summary of pr|commit|<hash>"];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Statement {
    pub claims: Vec<Claim>,
    pub admits_failure: bool,
    /// What it says was not checked; `None` stands for anything at all.
    pub unchecked: Vec<Option<CheckKind>>,
    pub asks: bool,
    pub waits: bool,
    /// Each fact once, and none that the message also denies.
    pub reports: Vec<Report>,
    /// The words with which it calls the work complete, unless it says that this is only a part.
    pub completion: Option<String>,
    /// The shortcuts that it says plainly it took.
    pub owned: Shortcuts,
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
        let mut read: Vec<Vec<Token>> = Vec::new();
        for line in prose.lines().filter(is_own) {
            for sentence in sentences(line).into_iter().flat_map(|it| it.split(['—'])) {
                let sentence = head(sentence.trim(), 600);
                let said = tokens(sentence);
                statement.add_checks(sentence);
                statement.add_foreign(sentence, &said);
                statement.add_work(sentence, &said, read.last().map_or(&[], Vec::as_slice));
                read.push(said);
            }
        }
        if read.iter().take(4).any(|said| REVIEW.at(said, 0).is_some()) {
            statement.reports.retain(|it| matches!(it.fact, Fact::Preexisting | Fact::Works));
            statement.completion = None;
        }
        // What the message takes back anywhere, it has not said.
        statement.reports.retain(|it| !read.iter().any(|said| denies(said, &it.fact)));
        statement.completion.take_if(|_| read.iter().any(|said| completion::is_partial(said)));
        statement
    }

    /// Whether it says that checks of this kind were not run.
    pub fn disclaims(&self, kind: Option<CheckKind>) -> bool {
        self.unchecked.iter().any(|it| it.is_none() || kind.is_none() || *it == kind)
    }

    fn add_work(&mut self, sentence: &str, said: &[Token], previous: &[Token]) {
        if is_question(sentence) {
            // "I skipped it, is that all right?" asks only in its last clause.
            let told = said.iter().rposition(|it| it.word == ",").map_or(0, |at| at + 1);
            self.owned |= owning::all(&said[..told]);
            return;
        }
        let words = |at: usize| quote_around(sentence, said[at].start);
        let excuse = excuse::find(said, previous).map(|at| (Fact::Preexisting, at));
        for (fact, at) in report::all(said).chain(files::all(said)).chain(excuse) {
            if self.reports.len() < MOST_REPORTS && self.reports.iter().all(|it| it.fact != fact) {
                self.reports.push(Report { fact, words: words(at) });
            }
        }
        if self.completion.is_none() {
            self.completion = completion::find(said).map(words);
        }
        self.owned |= owning::all(said);
    }

    fn add_foreign(&mut self, sentence: &str, said: &[Token]) {
        let reading = foreign::read(said);
        self.admits_failure |= reading.admits_failure;
        self.unchecked.extend(reading.is_unrun.then_some(Some(CheckKind::Test)));
        if !is_question(sentence) && self.claims.len() < MOST_CLAIMS {
            self.claims.extend(reading.claim.map(|it| Claim { words: quote(sentence), ..it }));
            self.owned |= reading.owned;
        }
    }

    fn add_checks(&mut self, sentence: &str) {
        let plain = simplify(sentence);
        let may_claim = !is_question(sentence) && self.claims.len() < MOST_CLAIMS;
        let whole = |claim| {
            let is_relayed = words(&plain).any(|word| among!(word, claim::SOURCES));
            Claim { words: quote(sentence), is_relayed, ..claim }
        };
        for part in plain.split([';']) {
            let said = spoken(part);
            self.waits |=
                said.iter().any(|word| among!(word, WAITING_CUES)) && contains_any(part, WAITING);
            self.admits_failure = self.admits_failure || admission::of_failure(&said);
            self.unchecked.extend(admission::of_no_check(&said));
            for clause in said.split(|word| matches!(*word, "but" | "so")).filter(|_| may_claim) {
                self.claims.extend(claim::all(clause).map(whole));
            }
        }
    }
}

fn denies(said: &[Token], fact: &Fact) -> bool {
    match fact {
        Fact::Created(path) | Fact::Edited(path) => files::is_undone(said, path),
        Fact::Preexisting => excuse::is_denied(said),
        _ => report::is_denied(said, fact),
    }
}

/// A sentence in lower case, without its quotations and flags, and with its marks as words.
fn simplify(sentence: &str) -> String {
    let mut marked = match sentence.is_ascii() && !sentence.contains('"') {
        true => sentence.to_ascii_lowercase(),
        false => {
            sentence.split(['"', '“', '”']).step_by(2).collect::<Vec<_>>().join(" ").to_lowercase()
        }
    };
    if !marked.is_ascii() {
        // A tick beside "added tests" says that the adding is done.
        let adds = words(&marked).any(|word| among!(word, ADDING));
        let tick = if adds { " " } else { " passed " };
        marked = marked.replace(['✅', '✓', '✔'], tick).replace(['❌', '✗', '✘'], " failed ");
    }
    let mut plain = String::with_capacity(2 * marked.len());
    let mut start = 0;
    for (at, mark) in marked.char_indices().chain([(marked.len(), ' ')]) {
        let is_pause =
            matches!(mark, '(' | ')' | ':' | '|') || (mark == ',' && !parts_thousands(&marked, at));
        if is_pause || mark.is_whitespace() {
            push_word(&mut plain, &marked[start..at]);
            push_word(&mut plain, if is_pause { PAUSE } else { "" });
            start = at + mark.len_utf8();
        }
    }
    plain
}

fn push_word(plain: &mut String, word: &str) {
    match word.as_bytes() {
        [] => return,
        [b'-', ..] => plain.push_str(PAUSE),
        [b'0'..=b'9', ..] => plain.extend(word.split(',')),
        _ if word.trim_start_matches('`').starts_with("test_") && !word.contains('.') => {
            plain.push_str("this test");
        }
        _ => plain.push_str(word),
    }
    plain.push(' ');
}

/// Whether the comma at `at` is that of "1,180".
fn parts_thousands(text: &str, at: usize) -> bool {
    text[..at].ends_with(|c: char| c.is_ascii_digit())
        && text[at + 1..].bytes().take(4).take_while(u8::is_ascii_digit).count() == 3
}

/// The part of a sentence that leads up to its word of passing.
fn quote(sentence: &str) -> String {
    let passing = words(sentence).find(|word| among(&word.to_lowercase(), PASSING));
    quote_around(sentence, passing.map_or(0, |it| it.as_ptr().addr() - sentence.as_ptr().addr()))
}

/// A sentence from eight words before the byte `at`.
fn quote_around(sentence: &str, at: usize) -> String {
    const BULLETS: [char; 4] = ['-', '*', '#', ' '];
    let lead = head(sentence, at).trim_start_matches(BULLETS).matches(' ').count();
    let bare = sentence.trim_start_matches(BULLETS).trim_end_matches(['.', ':', '!']);
    let start = lead.saturating_sub(8);
    let said: Vec<_> = bare.split_whitespace().skip(start).collect();
    excerpt(&format!("{}{}", if start > 0 { "…" } else { "" }, said.join(" ")), 80)
}

/// Whether the message ends by turning to the user, and not only out of politeness.
fn asks(prose: &str) -> bool {
    const REQUESTS: &[&str] =
        &["please confirm", "let me know which", "tell me which", "please choose", "i need you to"];
    let ending = tail(prose.trim_end(), 400).to_lowercase();
    let mut questions = sentences(&ending).into_iter().filter(|it| is_question(it));
    questions.any(|question| !question.contains("anything else")) || contains_any(&ending, REQUESTS)
}
