//! Whether a sentence gives an order that outlasts its task.
//!
//! Three things are read: whether a clause is an order at all, whether something says that it
//! lasts, and whether it is about how to work or about what the program does.

use sakshi_language::sentence::{Clause, Word, after, has_any, holds};

use super::demand::{Mood, demand, is_work, plain};
use super::vocabulary::{DEFINITE, FOR_GOOD, SWEEPING, WHENEVER};
use super::{habit, memo, signs};
use crate::directive::Lifetime;
use crate::directive::vocabulary::{FOR_NOW, OWN_LEAD_IN, REPORTS};

/// A standing order in a sentence.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Order {
    pub(super) lifetime: Lifetime,
    /// The byte at which it begins, past any task in the same sentence.
    pub(super) start: usize,
    pub(super) is_about_work: bool,
    /// It points at the sentence before it, and means nothing alone.
    pub(super) points_back: bool,
}

impl Order {
    /// An order about work that fills its sentence.
    pub(super) fn whole(lifetime: Lifetime) -> Self {
        Self { lifetime, start: 0, is_about_work: true, points_back: false }
    }
}

/// `heading` is the lifetime that a line such as "From now on:" has given to what follows it.
/// `has_reason` is whether this sentence or one beside it gives a reason that lasts.
pub(super) fn read(
    sentence: &str,
    clauses: &[Clause],
    heading: Lifetime,
    has_reason: bool,
) -> Option<Order> {
    let says = |phrases| clauses.iter().any(|clause| holds(&clause.words, phrases));
    if says(FOR_NOW) && !says(&["from now"]) {
        return None;
    }
    let is_question = sentence.ends_with('?');
    if let Some(order) = memo::read(sentence, clauses, is_question) {
        return Some(order);
    }
    if is_question && !says(&["can|could|would|will you|u"]) {
        return None;
    }
    by_grammar(clauses, heading, has_reason, is_question)
        .or_else(|| signs::read(clauses, has_reason).filter(|_| !is_question))
}

fn by_grammar(
    clauses: &[Clause],
    heading: Lifetime,
    has_reason: bool,
    is_question: bool,
) -> Option<Order> {
    // "From now on," and "When writing tests," speak for the clauses beside them.
    let asides = clauses.iter().map(|it| &it.words[..]).filter(|words| is_aside(words));
    let around = asides.clone().map(lifetime_of).fold(heading, Lifetime::max);
    // "In this repo" and "I told you" come before tasks as often as before rules.
    let is_stressed = has_reason || asides.into_iter().any(|words| holds(words, SWEEPING));
    let mut start = 0;
    for (at, clause) in clauses.iter().enumerate() {
        let next = clauses.get(at + 1);
        let Some(demand) = demand(&clause.words) else {
            let is_label = clause.introduces
                && around == Lifetime::Unsaid
                && !is_stressed
                && !clause.words.iter().all(|word| word.is(OWN_LEAD_IN));
            if is_label || has_any(&clause.words, REPORTS) {
                return None;
            }
            if plain(&clause.words).is_empty()
                && lifetime_of(&clause.words) == Lifetime::Unsaid
                && !holds(&clause.words, SWEEPING)
            {
                start = next.filter(|_| start == clause.start).map_or(start, |it| it.start);
            }
            continue;
        };
        let setting = clauses[..at].iter().filter(|it| it.start >= start).flat_map(|it| &it.words);
        let topic: Vec<_> = setting.chain(&clause.words).cloned().collect();
        let is_rule = is_stressed && demand.could_be_a_rule(has_reason);
        let stress = if is_rule { Lifetime::Habit } else { Lifetime::Unsaid };
        let lifetime = around.max(stress).max(demand.lifetime(&clause.words));
        let is_said = !is_question || states_lifetime(&clause.words);
        // "Don't write it up, just tell me" chooses for this once.
        let is_swap =
            next.is_some_and(|it| it.words[0].is("just i'll")) && lifetime == Lifetime::Unsaid;
        if is_said && !is_swap && demand.lasts(lifetime, &topic) {
            let is_about_work = is_work(&topic);
            return Some(Order { lifetime, start, is_about_work, points_back: false });
        }
        // "You skipped the linter. Always run it."
        let is_firm = lifetime == Lifetime::Declared
            || holds(&topic, WHENEVER)
            || (has_reason && (demand.mood == Mood::Ban || lifetime == Lifetime::Habit))
            || plain(&clause.words)[0].is("always never");
        let is_pronoun = demand.words.get(1).is_some_and(|it| it.is("it them"))
            || after(demand.words, &["do|doing that|this"]).is_some();
        if is_said && is_firm && is_pronoun {
            let setting = &topic[..topic.len() - clause.words.len()];
            let points_back = !is_work(setting) && !holds(setting, WHENEVER);
            return Some(Order { lifetime, start, is_about_work: true, points_back });
        }
        if demand.mood == Mood::Do && !demand.words[0].is("use prefer") {
            start = next.map_or(start, |it| it.start);
        }
    }
    None
}

/// What a heading, or a clause that gives no order, says of the orders beside it.
pub(super) fn lifetime_of(words: &[Word]) -> Lifetime {
    if holds(words, FOR_GOOD) {
        Lifetime::Declared
    } else if habit::recurs(words)
        || matches!(words, [only] if only.is("always ever"))
        || after(words, &["every|each time"]).is_some_and(<[_]>::is_empty)
    {
        Lifetime::Habit
    } else {
        Lifetime::Unsaid
    }
}

/// A polite question asks for a habit only if it says so explicitly.
fn states_lifetime(words: &[Word]) -> bool {
    holds(words, FOR_GOOD) || holds(words, &["you|u|please always|never|stop|remember"])
}

fn is_aside(words: &[Word]) -> bool {
    let rest = plain(words);
    rest.is_empty()
        || (rest.len() <= 2 && !rest[0].is(DEFINITE) && demand(words).is_none())
        || habit::is_trigger(rest)
        || after(rest, &["here and", "in|for anything|everything"]).is_some()
        || after(rest, WHENEVER).or(after(rest, &["when|after|before"])).is_some()
        || after(rest, &["don't|dont forget"]).is_some()
}
