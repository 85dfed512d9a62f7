//! The standing orders in a person's prompt.

mod demand;
mod general;
mod habit;
mod languages;
mod lasting;
mod memo;
mod own_words;
mod signs;
#[cfg(test)]
mod tests;
mod vocabulary;

use sakshi_language::sentence::{self, Clause, Word, after, holds};
use sakshi_language::tone::Tone;
use sakshi_text::{Digest, contains_any};

use crate::directive::vocabulary::{FOR_NOW, LEADS};
use crate::directive::{self, Directive, Lifetime};
use crate::trap::Target;
use lasting::Order;

const MOST_PREFERENCES: usize = 6;
/// An order is kept whole or not at all.
pub(crate) const LONGEST_ORDER: usize = 320;

const TASKS: &[&str] = &[
    "fix|implement|create|refactor|migrate|debug|investigate|port|convert|optimize|optimise|rename|upgrade|solve|resolve|design|generate|finish|find",
    "add|write|build|make|update|change|remove a|an|the|this|these|some|me|support|it|tests",
    "your task|job|goal",
];
/// The orders that follow one of these are for the thing that is to be written.
const COMPOSING: &[&str] =
    &["write|draft|create|generate a|an|me|some", "review|audit the|this|these|all"];
const RETRACTIONS: &[&str] = &["kidding|joking", "scratch|forget|ignore that"];

#[derive(Debug)]
pub(crate) struct Preference {
    /// The sentence as it was typed.
    pub(crate) said: String,
    pub(crate) directive: Directive,
}

/// What the sentences so far say of the orders that follow them.
#[derive(Default)]
struct PromptContext {
    has_task: bool,
    is_for_now: bool,
    heading: Lifetime,
}

impl PromptContext {
    fn take(&mut self, said: &str, clauses: &[Clause], is_order: bool) {
        let says = |phrases| clauses.iter().any(|clause| holds(&clause.words, phrases));
        for words in clauses.iter().map(|clause| past_leads(&clause.words)) {
            self.has_task |= after(words, TASKS).is_some();
            let composed = after(words, COMPOSING).and_then(<[_]>::first);
            self.is_for_now |= composed.is_some_and(|it| !it.is("pr commit branch pull draft"));
        }
        self.is_for_now |=
            says(FOR_NOW) && (is_order || said.ends_with(':') || says(&["just|only for"]));
        if said.ends_with(':')
            && clauses.iter().any(|it| lasting::lifetime_of(&it.words) == Lifetime::Declared)
        {
            self.heading = Lifetime::Declared;
        }
    }
}

fn past_leads(words: &[Word]) -> &[Word] {
    std::iter::successors(Some(words), |rest| after(rest, LEADS)).last().unwrap_or_default()
}

/// A sentence that may be a standing order, until the whole prompt has been read.
struct Candidate {
    preference: Preference,
    order: Option<Order>,
}

pub(crate) fn read(prompt: &str, tone: Tone) -> Vec<Preference> {
    let own = own_words::of(prompt);
    let last = own.sentences.len().saturating_sub(1);
    let mut context = PromptContext { has_task: !own.is_chat, ..PromptContext::default() };
    let mut candidates = Vec::<Candidate>::new();
    // A long brief is full of orders for its task. Only its ends can be its author's asides.
    let read =
        own.sentences.iter().enumerate().filter(|(at, _)| own.is_chat || *at == 0 || *at == last);
    for (at, said) in read.filter(|(_, said)| said.len() <= LONGEST_ORDER) {
        let clauses = sentence::clauses(said);
        let beside = &own.sentences[at.saturating_sub(1)..(at + 2).min(last + 1)];
        let has_reason = || beside.iter().any(|it| habit::is_lasting_reason(&words_of(it)));
        let order = languages::read(said)
            .or_else(|| lasting::read(said, &clauses, context.heading, own.is_chat && has_reason()))
            .filter(|order| order.lifetime == Lifetime::Declared || !context.is_for_now);
        let text = match order {
            Some(order) => in_context(order, &own.sentences, at),
            None => Some((*said).to_owned()),
        };
        let start = order.map_or(0, |order| order.start);
        let directive = directive::read(said.get(start..).unwrap_or(said));
        if clauses.iter().any(|clause| holds(&clause.words, RETRACTIONS)) {
            candidates.clear();
        }
        let was_for_now = context.is_for_now;
        context.take(said, &clauses, directive.is_some());
        let Some(said) = text.filter(|_| order.is_some() || directive.is_some()) else { continue };
        let mut directive = directive.unwrap_or_default();
        if order.is_none() && (was_for_now || context.is_for_now) {
            directive.lifetime = Lifetime::Task;
        }
        // An order that points back takes the place of the sentence that it has taken in.
        if order.is_some_and(|it| it.points_back) {
            candidates.retain(|it| !said.contains(&it.preference.said));
        }
        match candidates.last_mut().filter(|it| it.preference.is_completed_by(&directive)) {
            Some(earlier) => {
                earlier.preference.complete(&said, directive);
                earlier.order = earlier.order.or(order);
            }
            None => {
                candidates.push(Candidate { preference: Preference { said, directive }, order })
            }
        }
    }
    let stands = |Candidate { preference: Preference { said, directive }, order }: &Candidate| {
        match order {
            Some(order) if order.lifetime == Lifetime::Declared => own.is_chat || is_outright(said),
            Some(order) => {
                !context.has_task
                    || (own.is_chat && order.is_about_work && !directive.spares_files())
            }
            // "Use pnpm, not npm" is about the project, though it does not say for how long.
            None => {
                directive.lifetime != Lifetime::Task
                    && directive.bans_a_tool()
                    && (!context.has_task || (own.is_chat && directive.lifetime >= Lifetime::Habit))
                    && (!directive.is_qualified || tone == Tone::Correction)
            }
        }
    };
    let standing = candidates.into_iter().filter(stands).take(MOST_PREFERENCES);
    standing.map(|it| it.preference).collect()
}

fn is_outright(said: &str) -> bool {
    contains_any(&said.to_lowercase(), &["from now on", "going forward", "for future reference"])
}

fn words_of(sentence: &str) -> Vec<Word> {
    sentence::clauses(sentence).into_iter().flat_map(|clause| clause.words).collect()
}

/// The order with the sentence that it points at, or the one that says what to do instead.
fn in_context(order: Order, sentences: &[&str], at: usize) -> Option<String> {
    let own = sentences[at].get(order.start..)?;
    if order.points_back {
        // "Since that is…" only continues the sentence before it.
        let earlier = &sentences[at.saturating_sub(2)..at];
        let from = earlier.iter().rposition(|it| demand::is_work(&words_of(it)))?;
        // "Remember that" adds nothing to it, but "Never do that" does.
        let adds = !holds(&words_of(own), &["remember|memorize|memorise"]);
        let text = [&earlier[from..], &[own][..usize::from(adds)]].concat().join(" ");
        // The choices of this talk are unknown to the next.
        let picks = holds(&words_of(&text), &["option|approach|alternative 1|2|3|4|a|b|c"]);
        return (text.len() <= LONGEST_ORDER && !picks).then_some(text);
    }
    let offers_other_way = |next: &&&str| {
        let words = words_of(next);
        holds(&words_of(own), &["never|don't|dont|not|stop"])
            && (holds(&words, &["instead", "ask me"]) || after(&words, &["use"]).is_some())
            && directive::read(next).is_none_or(|it| !it.is_about_tools)
            && own.len() + next.len() < LONGEST_ORDER
    };
    Some(match sentences.get(at + 1).filter(offers_other_way) {
        Some(next) => format!("{own} {next}"),
        None => own.to_owned(),
    })
}

impl Preference {
    /// Whether one names the tool to use and the other the tool to leave: "Not npm. Use pnpm."
    fn is_completed_by(&self, next: &Directive) -> bool {
        let halves = |ban: &Directive, choice: &Directive| {
            ban.bans_a_tool()
                && ban.preferred.is_empty()
                && choice.is_about_tools
                && choice.avoided.is_empty()
                && !choice.preferred.is_empty()
        };
        halves(&self.directive, next) || halves(next, &self.directive)
    }

    fn complete(&mut self, said: &str, next: Directive) {
        self.said = format!("{} {said}", self.said);
        let own = &mut self.directive;
        own.lifetime = if next.lifetime == Lifetime::Task || own.lifetime == Lifetime::Task {
            Lifetime::Task
        } else {
            own.lifetime.max(next.lifetime)
        };
        own.is_qualified |= next.is_qualified;
        own.is_global |= next.is_global;
        own.avoided.extend(next.avoided);
        own.preferred.extend(next.preferred);
    }

    /// The same for every wording of one choice between tools.
    pub(crate) fn identity(&self) -> Digest {
        let Directive { avoided, preferred, is_qualified, .. } = &self.directive;
        if avoided.is_empty() || *is_qualified {
            const IDLE: &str = "please the a and also again no from now on remember to";
            let telling = words_of(&self.said).into_iter().filter(|word| !word.is(IDLE));
            return telling.fold(Digest::of("said"), |digest, word| digest.and(&word.text));
        }
        let named =
            avoided.iter().map(Target::text).chain([""]).chain(preferred.iter().map(|it| &**it));
        named.fold(Digest::of("choice"), Digest::and)
    }
}
