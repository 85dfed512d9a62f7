//! One clause as an order: its mood, how long it says that it holds, and what it is about.

use sakshi_language::sentence::{Word, after, has_any, holds};

use super::habit::{is_trigger, names_a_kind, recurs};
use super::vocabulary::*;
use crate::directive::vocabulary::OUTLAWED;
use crate::directive::{Lifetime, is_tool};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Mood {
    Do,
    Ban,
    /// "I prefer…"
    Liking,
    /// "We use…", "We never…"
    Custom,
    /// "Tests should…"
    Norm,
}

/// A clause that orders, and its words from the verb on; for a norm, from the subject on.
#[derive(Clone, Copy)]
pub(super) struct Demand<'a> {
    pub(super) mood: Mood,
    pub(super) words: &'a [Word],
}

/// The words past those that only lead in, or say for how long.
pub(super) fn plain(words: &[Word]) -> &[Word] {
    let skip = |rest: &&'_ [Word]| {
        let length = [FILLERS, FOR_GOOD].iter().find_map(|it| after(rest, it)).map(<[_]>::len);
        length.map(|length| &words[words.len() - length..])
    };
    std::iter::successors(Some(words), skip).last().unwrap_or(words)
}

pub(super) fn demand(words: &[Word]) -> Option<Demand<'_>> {
    let mut words = plain(words);
    // "After each change run the tests" has no comma.
    if (after(words, &["before|after every|each"]).or(after(words, WHENEVER)).is_some()
        || is_trigger(words))
        && !words[0].is("only")
    {
        let verb = (3..words.len()).find(|at| words[*at].is(VERBS) && !words[at - 1].is("you"))?;
        words = &words[verb..];
    }
    let of = |mood, words| Some(Demand { mood, words }).filter(|it| !it.words.is_empty());
    let asked = after(words, REQUESTS).map(plain);
    let is_asked = asked.is_some();
    // "You never listen" complains, and "I'd rather you never…" orders.
    let rest = asked.unwrap_or(words);
    if let Some(banned) = after(rest, BANS).or(asked.and_then(|it| after(it, &["not"]))) {
        let banned = after(banned, &["ever"]).unwrap_or(banned);
        let first = banned.first()?;
        let is_stop = rest[0].is("stop quit");
        let is_habit =
            first.text.ends_with("ing") && !first.is("running") && names_a_kind(&banned[1..]);
        let is_order = !first.is(NO_VERBS)
            && after(rest, &["you never"]).is_none()
            && (is_asked || !first.text.ends_with("ed") || first.is("embed"))
            && !(rest[0].is("never") && is_third_person(first))
            && (!is_stop || first.is(HABITS) || is_habit)
            && (is_asked || !rest[0].is("didn't didnt"));
        return of(Mood::Ban, banned).filter(|_| is_order);
    }
    if let Some(banned) = after(rest, &["no"]) {
        return match banned.first()?.is("use we i you it that this just keep don't the") {
            true => demand(banned),
            false => of(Mood::Ban, banned),
        };
    }
    if let [_, habit @ ..] = rest
        && (rest[0].is(ALWAYS) || rest[0].is("only"))
    {
        let habit = after(habit, &["always"]).unwrap_or(habit);
        let first = habit.first()?;
        let is_verb = !first.is(NO_VERBS)
            && !is_third_person(first)
            && !["ed", "ing", "ble"].iter().any(|it| first.text.ends_with(it));
        let is_verb = first.is(VERBS) || (is_verb && !rest[0].is("only")) || first.is("be");
        return of(Mood::Do, habit).filter(|_| is_verb);
    }
    let is_noun =
        (after(rest, &["commit|branch|test|type messages|message|names|descriptions|files"])
            .is_some()
            && after(rest, CONVENTIONS).is_none())
            || rest.iter().take(3).any(|it| it.is("should must is are"));
    if is_asked || (rest.first()?.is(VERBS) && !is_noun) {
        return of(Mood::Do, rest);
    }
    if let Some(liked) = after(words, LIKINGS) {
        return of(Mood::Liking, after(liked, &["to see|have", "to"]).unwrap_or(liked));
    }
    if let Some(custom) = after(words, &["we", "this|our repo|project|codebase|team"]) {
        let manner = ["should|must always|never", "always|never|only|don't|dont", "do not"];
        let custom = after(custom, &manner).unwrap_or(custom);
        return of(Mood::Custom, custom).filter(|it| {
            it.words[0].is(VERBS) || it.words[0].is("uses writes follows catch allow")
        });
    }
    let is_norm = |word: &Word| {
        word.is(MODALS) || word.is("always never") || (word.is("gets") && words[0].is("every each"))
    };
    let subject = words.iter().position(is_norm).filter(|at| (1..=6).contains(at));
    let is_only = holds(words, &["only in this|our repo|project|codebase"]);
    of(Mood::Norm, words).filter(|_| subject.is_some() || is_only || holds(words, OUTLAWED))
}

impl Demand<'_> {
    /// For how long the clause itself says that the order holds.
    pub(super) fn lifetime(&self, clause: &[Word]) -> Lifetime {
        let (lead, verb) = (&clause[..clause.len() - self.words.len()], &self.words[0]);
        let ends_with = |phrases| {
            let is_end = |rest: &[Word]| rest.iter().all(|it| it.is("on please too again thanks"));
            (0..clause.len()).any(|at| after(&clause[at..], phrases).is_some_and(is_end))
        };
        // "Keep it small, to add more in the future" looks ahead for the program.
        let closings =
            &["from now", "from here on", "going forward", "next time", "my|all projects|repos"];
        let is_declared = holds(lead, FOR_GOOD)
            || ends_with(closings)
            || (ends_with(FOR_GOOD) && (self.mood == Mood::Ban || verb.is("use ask run")));
        let main = main_part(clause);
        let is_habit = match self.mood {
            Mood::Liking => true,
            // "We don't use it anymore" reports dead code.
            Mood::Custom if holds(clause, &["anymore"]) => false,
            Mood::Custom => {
                holds(main, SWEEPING)
                    || has_any(clause, "here")
                    || holds(lead, &["our team"])
                    || (holds(clause, &["don't|dont|not use"])
                        && self.words.len() <= 4
                        && self.is_generic())
                    || (holds(lead, &["don't|dont|not"]) && self.ranges_over_a_kind())
            }
            Mood::Ban => {
                holds(main, SWEEPING)
                    || (holds(lead, &["stop|quit", "no more", "must not"]) && self.is_generic())
            }
            // In "Make the job always retry" it is the job that has the habit.
            Mood::Do => {
                lead.iter().chain(self.words.get(1)).chain(clause.last()).any(|it| it.is(ALWAYS))
                    || (verb.is("use") && (holds(main, SWEEPING) || holds(main, &["for all"])))
                    || (holds(clause, &["by default"])
                        && (verb.is(MANNERS) || verb.is("use run create")))
                    || (holds(clause, HANDING_OVER) && verb.is("run ask check format lint show"))
                    || (verb.is("prefer")
                        && holds(clause, &["over"])
                        && names_a_kind(&self.words[1..]))
                    || (verb.is("use prefer")
                        && (verb.is("prefer")
                            || holds(clause, &["where|wherever|when|whenever possible"]))
                        && clause.iter().any(is_kind))
                    || (ends_with(&["every|each time"]) && !verb.is("make add"))
                    || (holds(lead, &["remember to"])
                        && (verb.is("use") || holds(clause, &["before|after"])))
            }
            Mood::Norm => holds(main, SWEEPING) || holds(clause, OUTLAWED) || verb.is("every"),
        };
        match is_habit || recurs(clause) {
            _ if is_declared => Lifetime::Declared,
            true => Lifetime::Habit,
            false => Lifetime::Unsaid,
        }
    }

    /// Whether its object is a kind of thing, and not one that is at hand.
    pub(super) fn is_generic(&self) -> bool {
        let object = usize::from(!matches!(self.mood, Mood::Liking | Mood::Norm));
        !self.words[0].is(DEFINITE) && self.words.get(object).is_none_or(|it| !it.is(DEFINITE))
    }

    /// "…do that", "…to this file": it cannot be understood in another session.
    pub(super) fn points(&self) -> bool {
        let is_pointer = |at: usize| {
            let is_scope = self.words.get(at + 1).is_some_and(|it| {
                it.is("repo repository project codebase monorepo workspace team machine big large size")
            });
            (self.words[at].is("this these those") && !is_scope)
                || (at <= usize::from(self.mood != Mood::Liking)
                    && self.words[at].is("that it them"))
        };
        (0..self.words.len()).any(is_pointer)
            || holds(self.words, &["the new|other|same|second", "like that"])
    }

    /// `topic` is its clause with those that lead up to it.
    pub(super) fn lasts(&self, lifetime: Lifetime, topic: &[Word]) -> bool {
        let Self { mood, words } = *self;
        let is_about_agent = holds(topic, WHENEVER)
            || holds(topic, STYLE)
            || (0..topic.len()).any(|at| is_trigger(&topic[at..]));
        let works =
            topic.chunks(1).filter(|word| is_work(word)).count() + usize::from(is_about_agent);
        // A condition on anything but the two who talk is a rule for the program.
        let is_conditional = holds(words, &["if|when|whenever the|it|a|an|there"]);
        let products = main_part(words).iter().filter(|word| word.is(PRODUCT)).count();
        if self.points()
            || is_conditional
            || words[0].is(PROGRAM_VERBS)
            || (products > 0 && products >= works)
        {
            return lifetime == Lifetime::Declared && works > 0 && !self.points();
        }
        let is_use = words[0].is("use using uses prefer write writing saying") || words[0].is_code;
        match (mood, lifetime) {
            (_, Lifetime::Task) => false,
            (_, Lifetime::Unsaid) => self.is_general(),
            (Mood::Norm, _) => self.is_a_norm_of_work(lifetime),
            (_, Lifetime::Declared) => true,
            // "I prefer the second" only picks.
            (Mood::Liking, _) => {
                self.is_generic()
                    && (holds(words, STYLE)
                        || words.iter().any(is_kind)
                        || (works > 0
                            && holds(topic, &["over|always|never", "instead of", "rather than"])))
            }
            (Mood::Do | Mood::Ban | Mood::Custom, _) => {
                works > 0 || is_use || words.iter().any(names_path)
            }
        }
    }

    fn is_a_norm_of_work(&self, lifetime: Lifetime) -> bool {
        let words = self.words;
        let verb = words.iter().position(|it| it.is(MODALS) || it.is("always never is are gets"));
        let (subject, rest) = words.split_at(verb.unwrap_or_default());
        let has_modal =
            has_any(rest, MODALS) || (has_any(rest, "gets") && words[0].is("every each"));
        let is_person = has_any(subject, "i you we it there they he she which");
        self.is_generic()
            && !is_person
            && (has_any(subject, WRITTEN)
                || holds(words, OUTLAWED) && (is_work(subject) || subject.iter().any(names_path))
                || holds(words, &["only in this|our"])
                || (lifetime == Lifetime::Declared && has_modal))
            && (has_modal || !has_any(rest, COMPLAINTS))
    }
}

fn main_part(words: &[Word]) -> &[Word] {
    let end = (1..words.len()).find(|at| words[*at].is(SUBORDINATE));
    &words[..end.unwrap_or(words.len())]
}

/// "…and never releases it" describes.
fn is_third_person(verb: &Word) -> bool {
    !verb.is_code && !is_tool(&verb.text) && verb.text.ends_with('s') && !verb.text.ends_with("ss")
}

/// "Tests" in general, and not "the code".
fn is_kind(word: &Word) -> bool {
    word.is(WRITTEN) && word.text.ends_with('s')
}

fn names_tool(word: &Word) -> bool {
    is_tool(&word.text) && (word.is_code || !word.is("go make just find node black"))
}

fn names_path(word: &Word) -> bool {
    word.is_code || word.text.contains(['/', '.']) || word.is("folder directory")
}

pub(super) fn is_work(words: &[Word]) -> bool {
    words.iter().any(|word| word.is(WORK) || names_tool(word)) || holds(words, STYLE)
}
