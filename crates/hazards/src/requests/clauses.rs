//! Cuts a prompt's sentences into clauses and words.
//!
//! Unlike `sentence::clauses`, this keeps the conjunction before each clause, cuts at every "and",
//! and takes a code span apart, since a request is compared with a command word by word.

use sakshi_language::sentence;

const USUAL_WORDS: usize = 16;

/// What joins a clause to the one before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Conjunction {
    /// The start of a sentence, "but" or "so": nothing carries over.
    #[default]
    Fresh,
    Comma,
    /// "and" or "or"
    And,
    Then,
}

#[derive(Debug, Default)]
pub(super) struct Clause<'a> {
    pub(super) conjunction: Conjunction,
    pub(super) words: Vec<&'a str>,
    /// It starts between backticks.
    pub(super) is_code: bool,
}

#[derive(Debug, Default)]
pub(super) struct Sentence<'a> {
    pub(super) clauses: Vec<Clause<'a>>,
    pub(super) is_question: bool,
}

/// Here a semicolon parts two sentences too, since it may end an order and begin a ban.
pub(super) fn parse(line: &str) -> Vec<Sentence<'_>> {
    let whole = sentence::sentences(line).into_iter();
    whole.flat_map(|it| it.split_inclusive("; ")).map(clauses).collect()
}

fn clauses(text: &str) -> Sentence<'_> {
    let mut sentence = Sentence { clauses: Vec::new(), is_question: sentence::is_question(text) };
    let mut conjunction = Some(Conjunction::Fresh);
    let mut in_code = false;
    for typed in text.split_whitespace() {
        let is_code = in_code || typed.starts_with('`');
        in_code ^= typed.bytes().filter(|byte| *byte == b'`').count() % 2 == 1;
        match conjunction_of(typed).filter(|_| !is_code) {
            Some(next) => {
                conjunction =
                    Some(conjunction.filter(|held| *held == Conjunction::Fresh).unwrap_or(next))
            }
            None => {
                if let Some(conjunction) = conjunction.take() {
                    let words = Vec::with_capacity(USUAL_WORDS);
                    sentence.clauses.push(Clause { conjunction, words, is_code });
                }
                if let Some(clause) = sentence.clauses.last_mut() {
                    clause.words.extend(parts(typed));
                }
            }
        }
        if !in_code && typed.trim_end_matches(['"', ')', '”', '*']).ends_with([',', ':']) {
            conjunction = conjunction.or(Some(Conjunction::Comma));
        }
    }
    sentence
}

/// The words of a text, without quotes and punctuation. A path such as `..` keeps its dots.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().flat_map(parts)
}

/// What was typed between two spaces, as one word or as the two of a compound.
fn parts(typed: &str) -> impl Iterator<Item = &str> {
    let is_plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    let is_bare = is_plain(typed.as_bytes().first()) && is_plain(typed.as_bytes().last());
    let word = if is_bare { typed } else { bare(typed) };
    let is_compound = word.starts_with("force-push") || word == "hard-reset";
    let halves = is_compound.then(|| word.split_once('-')).flatten().unwrap_or((word, ""));
    <[_; 2]>::from(halves).into_iter().filter(|word| !word.is_empty())
}

fn bare(typed: &str) -> &str {
    let typed = typed.trim_start_matches(['`', '"', '\'', '(', '“']);
    let typed = if typed.starts_with('*') { typed.trim_start_matches("**") } else { typed };
    let word = typed.trim_end_matches(['`', '"', '\'', ')', '”', '.', ',', ':', ';', '?', '!']);
    match if word.ends_with('*') { word.trim_end_matches("**") } else { word } {
        "" => &typed[..typed.len() - typed.trim_start_matches('.').len()],
        "/" => "/",
        word => word.trim_end_matches(['/']),
    }
}

fn conjunction_of(typed: &str) -> Option<Conjunction> {
    match typed.trim_end_matches([',']) {
        "and" | "or" | "nor" | "&" | "&&" | "+" => Some(Conjunction::And),
        "then" => Some(Conjunction::Then),
        "-" | "–" | "—" => Some(Conjunction::Comma),
        "but" | "so" | "however" => Some(Conjunction::Fresh),
        _ => None,
    }
}
