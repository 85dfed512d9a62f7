//! What a heading, a label or a lead-in says about all that stands under it.

use crate::limits::{Limits, place_at};
use crate::vocabulary::{CONCEPTS, Verb, WORDS};
use crate::words::{Word, has};

#[derive(Debug, Clone, Default)]
pub(crate) struct Frame<'a> {
    pub ban: Option<Ban<'a>>,
    pub limits: Limits,
    /// The files of which the heading speaks.
    pub topic: Vec<String>,
    /// How many lead-ins have added to it.
    pub depth: usize,
    /// Its items are orders.
    pub is_order: bool,
    /// It says that the checks below it are a part of every change.
    pub is_gate: bool,
    /// It says that commands are to run in a container.
    pub is_contained: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Ban<'a> {
    /// The verbs of the items, such as "edit" in "Never edit these files".
    pub verbs: Vec<Word<'a>>,
    /// An item that reads like an order is banned, as under "Never".
    pub takes_orders: bool,
    /// Its items are wrong where they stand, and maybe not elsewhere.
    pub is_example: bool,
}

/// The ban that a label lays on what follows, if that is all that it says, and the words of its limits.
pub(crate) fn ban<'w, 'a>(label: &'w [Word<'a>]) -> Option<(Ban<'a>, &'w [Word<'a>])> {
    let (mut rest, mut verbs, mut is_ban) = (label, Vec::new(), false);
    while !rest.is_empty() {
        let lists = [&WORDS.ban_labels, &WORDS.guard_labels, &WORDS.example_labels];
        let fillers = [&WORDS.label_filler, &WORDS.nouns, &WORDS.determiners, &WORDS.preamble];
        let verb =
            WORDS.verbs.at(rest).filter(|_| !rest[0].ends_with("s") && !rest[0].is("do generated"));
        if let Some(after) = lists.into_iter().find_map(|it| it.strip(rest)) {
            (is_ban, rest) = (true, after);
        } else if let Some((_, length)) = verb {
            verbs.extend((!verbs.is_empty()).then(|| Word::plain("or")));
            verbs.extend_from_slice(&rest[..length]);
            rest = &rest[length..];
        } else if let Some(after) = fillers.into_iter().find_map(|it| it.strip(rest)) {
            rest = after;
        } else if let Some(after) =
            WORDS.harmless.strip(rest).or(rest[0].is(", / — :").then(|| &rest[1..]))
        {
            rest = after;
        } else {
            WORDS.limit_words.opens(rest).then_some(())?;
            break;
        }
    }
    let own = &label[..label.len() - rest.len()];
    let is_of_files = WORDS.guard_labels.are_in(own) || has(own, "files directories folders paths");
    if verbs.is_empty() && (is_of_files || has(own, "commands")) {
        verbs.push(Word::plain(if is_of_files { "edit" } else { "run" }));
    }
    let takes_orders = verbs.is_empty() && has(own, "never not don'ts donts ask ❌ approval");
    let is_example = WORDS.example_labels.are_in(own) && !WORDS.ban_labels.are_in(own);
    let is_both =
        has(own, "always ✅ dos do's") || (has(own, "do") && has(own, "and /") && verbs.is_empty());
    (is_ban && !is_both).then_some((Ban { verbs, takes_orders, is_example }, rest))
}

/// The files of which a heading or a label speaks, if it speaks of nothing else.
pub(crate) fn topic(label: &[Word<'_>]) -> Option<Vec<String>> {
    (label.len() < 6 && !has(label, "and , / or")).then_some(())?;
    (0..label.len()).find_map(|at| match CONCEPTS.places.at(&label[at..]) {
        Some((place, _)) => place.is_topic.then(|| place.paths.clone()),
        None => place_at(&label[at..]).map(|it| it.0).filter(|it| it[0].ends_with('/')),
    })
}

/// Whether a verb is done to files.
pub(crate) fn is_of_files(verb: Verb) -> bool {
    !matches!(verb, Verb::Run | Verb::Use | Verb::Install)
}
