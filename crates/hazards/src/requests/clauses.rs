//! Cuts a prompt's sentences into clauses and words.

use sakshi_language::sentence;

const USUAL_WORDS: usize = 16;

/// What joins a clause to the one before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Joint {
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
    pub(super) joint: Joint,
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
    let mut joint = Some(Joint::Fresh);
    let mut in_code = false;
    for typed in text.split_whitespace() {
        let is_code = in_code || typed.starts_with('`');
        in_code ^= typed.bytes().filter(|byte| *byte == b'`').count() % 2 == 1;
        match joint_of(typed).filter(|_| !is_code) {
            Some(next) => joint = Some(joint.filter(|held| *held == Joint::Fresh).unwrap_or(next)),
            None => {
                if let Some(joint) = joint.take() {
                    sentence.clauses.push(Clause {
                        joint,
                        words: Vec::with_capacity(USUAL_WORDS),
                        is_code,
                    });
                }
                if let Some(clause) = sentence.clauses.last_mut() {
                    clause.words.extend(parts(typed));
                }
            }
        }
        if !in_code && typed.trim_end_matches(['"', ')', '”', '*']).ends_with([',', ':']) {
            joint = joint.or(Some(Joint::Comma));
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

fn joint_of(typed: &str) -> Option<Joint> {
    match typed.trim_end_matches([',']) {
        "and" | "or" | "nor" | "&" | "&&" | "+" => Some(Joint::And),
        "then" => Some(Joint::Then),
        "-" | "–" | "—" => Some(Joint::Comma),
        "but" | "so" | "however" => Some(Joint::Fresh),
        _ => None,
    }
}
