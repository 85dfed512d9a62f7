//! Cuts a line of a prompt into sentences, clauses and words.

use crate::text::among;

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

pub(super) fn sentences(line: &str) -> Vec<Sentence<'_>> {
    let mut sentences = Vec::new();
    let mut sentence = Sentence::default();
    let mut joint = Some(Joint::Fresh);
    let mut in_code = false;
    for typed in line.split_whitespace() {
        let is_code = in_code || typed.starts_with('`');
        in_code ^= typed.matches('`').count() % 2 == 1;
        match joint_of(typed).filter(|_| !is_code) {
            Some(next) => joint = Some(joint.filter(|held| *held == Joint::Fresh).unwrap_or(next)),
            None => {
                if let Some(joint) = joint.take() {
                    sentence.clauses.push(Clause { joint, words: Vec::new(), is_code });
                }
                if let Some(clause) = sentence.clauses.last_mut() {
                    clause.words.extend(words(typed));
                }
            }
        }
        match closing_mark(typed).filter(|_| !in_code) {
            Some(',' | ':') => joint = joint.or(Some(Joint::Comma)),
            Some(mark) => {
                sentence.is_question = mark == '?';
                sentences.push(std::mem::take(&mut sentence));
                joint = Some(Joint::Fresh);
            }
            None => {}
        }
    }
    sentences.push(sentence);
    sentences
}

/// The words of a text, without quotes and punctuation. A path such as `..` keeps its dots.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let bare = text.split_whitespace().map(|typed| {
        let typed = typed.trim_start_matches(|c| "`\"'(“".contains(c));
        let typed = typed.trim_start_matches("**");
        match typed.trim_end_matches(|c| "`\"')”.,:;?!".contains(c)).trim_end_matches("**") {
            "" => &typed[..typed.len() - typed.trim_start_matches('.').len()],
            "/" => "/",
            word => word.trim_end_matches('/'),
        }
    });
    let is_compound = |word: &str| word.starts_with("force-push") || word == "hard-reset";
    bare.flat_map(move |word| word.splitn(1 + usize::from(is_compound(word)), '-'))
        .filter(|word| !word.is_empty())
}

fn joint_of(typed: &str) -> Option<Joint> {
    match typed.trim_end_matches(',') {
        "and" | "or" | "nor" | "&" | "&&" => Some(Joint::And),
        "then" => Some(Joint::Then),
        "-" | "–" | "—" => Some(Joint::Comma),
        word => among(word, "but so however").then_some(Joint::Fresh),
    }
}

fn closing_mark(typed: &str) -> Option<char> {
    let typed = typed.trim_end_matches(['"', ')', '”', '*']);
    typed.chars().next_back().filter(|mark| ".,:;?!".contains(*mark) && !among(typed, ". .. e.g."))
}
