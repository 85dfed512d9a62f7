//! What a prompt asks for. No lesson stands against that in the same turn.

use sakshi_language::sentence::{Clause, Word, after, holds};
use sakshi_text::words;

use super::{past_leads, word_key};

/// How a request to run or to change something begins.
const REQUESTS: &[&str] = &[
    "you can|may",
    "feel free to",
    "go ahead and",
    "run|rerun|use|do|execute|try|call|install|push|force-push|force|commit|amend|rebase|merge|stash|deploy|edit|update|change|modify",
];
/// Requests that cannot be met without a commit and a push.
const PUBLISHING: &[&str] = &[
    "open|create|make|raise|draft|submit a|the|an pr|pull|draft|mr",
    "open|create|make|draft pr",
    "ship it|this",
];

/// The keys of the words that a clause asks for.
pub(super) fn by(clause: &Clause, is_question: bool) -> Vec<u16> {
    let all = &clause.words[..];
    if is_question && !holds(all, &["can|could|would you|we"]) {
        return Vec::new();
    }
    let refusal =
        all.iter().position(|word| word.is("not never instead rather without over don't dont"));
    let all = &all[..refusal.unwrap_or(all.len())];
    let mut keys = Vec::new();
    // "Fix it and commit" asks for two things.
    for part in all.split(|word| word.is("then")).map(past_leads) {
        let starts = (0..part.len()).filter(|at| *at == 0 || part[at - 1].is("and & + we"));
        let request = starts.map(|at| &part[at..]).find(|rest| is_request(rest));
        keys.extend(request.into_iter().flatten().flat_map(|it| words(&it.text)).map(word_key));
    }
    if holds(all, PUBLISHING) {
        keys.extend(["commit", "push"].map(word_key));
    } else if holds(all, &["create|make a|the commit"]) {
        keys.push(word_key("commit"));
    }
    keys
}

fn is_request(words: &[Word]) -> bool {
    // A slash command, or "commit/push".
    let is_slashed = |word: &Word| {
        word.text.contains('/')
            && word.text.split(['/', '-']).any(|it| it == "commit" || it == "push")
    };
    after(words, REQUESTS).is_some() || words.first().is_some_and(is_slashed)
}
