//! Sentences whose grammar is loose, and which show in several ways that they are a rule of work.

use sakshi_language::sentence::{Clause, Word, after, all_words, holds};

use super::demand::{Mood, demand, is_work, plain};
use super::lasting::Order;
use super::vocabulary::{FOR_GOOD, PRODUCT, PROGRAM_VERBS};
use super::{TASKS, habit};
use crate::directive::Lifetime;
use crate::directive::vocabulary::{OUTLAWED, REPORTS};

/// Any one sign is common in tasks too.
const FEWEST_SIGNS: usize = 2;

/// Each line is one sign, however many of its phrases are said.
const SIGNS: &[&[&str]] = &[
    FOR_GOOD,
    OUTLAWED,
    CUSTOMS,
    &["in|on|for this|our repo|repository|project|codebase|app|team|monorepo", "in general"],
    &["you write|create|add|make|open|edit|change|touch|generate"],
    &["every|each|all|any new", "every|each|all|any * you", "every|each|all|any * * you"],
    &["convention|conventions|policy|habit", "hard|house|team|general rule", "no exceptions"],
];
const CUSTOMS: &[&str] = &[
    "we|i prefer|like",
    "we only|use|build|write|follow|keep",
    "we don't|dont do|use|write|allow",
    "we are using",
];
/// They turn a statement into a wish.
const WISHES: &[&str] = &["please|pls|plz|should|must", "need|needs|has|have to", "you * gets|get"];
/// They tell of one event, muse, or ask what the program does.
const PARTICULARS: &str =
    "was were did didn't got seems seem looks think guess maybe wonder why ensure sure";

pub(super) fn read(clauses: &[Clause], has_reason: bool) -> Option<Order> {
    let all = all_words(clauses);
    let count = |list| all.iter().filter(|word| word.is(list)).count();
    let names_work = |it: &&Word| is_work(std::slice::from_ref(it)) || it.text.contains('/');
    let works = all.iter().filter(names_work).count();
    let demands: Vec<_> = clauses.iter().filter_map(|it| demand(&it.words)).collect();
    let is_order = demands.iter().any(|it| matches!(it.mood, Mood::Do | Mood::Ban))
        || holds(&all, OUTLAWED)
        || holds(&all, WISHES);
    let is_task = clauses.iter().any(|it| after(plain(&it.words), TASKS).is_some())
        || demands
            .iter()
            .any(|it| it.mood == Mood::Do && !it.is_generic() && !it.words[0].is("use"));
    // In "the tests always hang" it is the tests that have the habit.
    let is_firm = holds(&all, &["we|you|should|must|it|them always|never"])
        || clauses.iter().any(|it| {
            let ends = [it.words.first(), it.words.last()];
            ends.into_iter().flatten().any(|word| word.is("always never"))
        });
    let recurs = habit::recurs(&all);
    if !is_order
        || ((is_task || count("if") > 0) && !recurs)
        || works <= count(PRODUCT) + count(PROGRAM_VERBS)
        || count(PARTICULARS) + count(REPORTS) > 0
        || clauses.first().is_some_and(|it| it.introduces && !holds(&it.words, FOR_GOOD))
    {
        return None;
    }
    let said = SIGNS.iter().filter(|sign| holds(&all, sign)).count();
    let is_custom_and_ban =
        [Mood::Custom, Mood::Ban].iter().all(|mood| demands.iter().any(|it| it.mood == *mood));
    let shown = [recurs, is_firm, has_reason && !holds(&all, CUSTOMS), is_custom_and_ban];
    let signs = said + shown.iter().filter(|it| **it).count();
    (signs >= FEWEST_SIGNS).then_some(Order::whole(Lifetime::Habit))
}
