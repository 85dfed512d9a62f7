//! Orders that are rules of work by their form or their reason, and do not say how long they hold.

use sakshi_language::sentence::{after, has_any, holds};

use super::demand::{Demand, Mood};
use super::habit::{names_a_kind, past_written};
use super::vocabulary::*;

impl Demand<'_> {
    /// Whether it is for all things of a kind that an agent writes: "…in integration tests".
    pub(super) fn ranges_over_a_kind(&self) -> bool {
        let words = self.words;
        (1..words.len())
            .any(|at| words[at - 1].is("in for") && past_written(&words[at..]).is_some())
    }

    /// Whether a reason that lasts makes it last. "Fix the build" is a task for any reason.
    pub(super) fn could_be_a_rule(&self, has_reason: bool) -> bool {
        let (verb, object) = (&self.words[0], &self.words[1..]);
        match self.mood {
            Mood::Do if verb.is("use") => self.is_generic() && after(object, &["a|an"]).is_none(),
            Mood::Do => {
                let is_manner = verb.is(MANNERS) && names_a_kind(object);
                let is_way = verb.is("run")
                    && (holds(object, &["through|via|inside"])
                        || (self.is_generic() || self.points()) && holds(object, &["with|using"]));
                has_reason && (is_manner || is_way || verb.is("stick rebase"))
            }
            // A custom is not its own reason.
            Mood::Custom => !has_reason,
            _ => true,
        }
    }

    /// Whether it is a rule of work by its form alone, with no word on how long it holds.
    pub(super) fn is_general(&self) -> bool {
        let (verb, object) = (&self.words[0], &self.words[1..]);
        if has_any(self.words, MOMENT) {
            return false;
        }
        match self.mood {
            Mood::Ban => {
                let is_style = (holds(self.words, STYLE)
                    || holds(self.words, &["to|in prs|commits"]))
                    && !verb.is("remove delete change touch edit fix address modify update");
                // "Don't touch tests" is for one task, and "…tests that others wrote" is not.
                let is_kind = past_written(object).is_some_and(|rest| {
                    after(rest, &["that|which|you|with|without|in|into|inside"]).is_some()
                        && (!rest[1..].iter().any(|word| word.is(DEFINITE))
                            || holds(rest, &["the code|codebase|repo"]))
                });
                self.is_generic()
                    && (is_style || is_kind || self.ranges_over_a_kind())
                    && !holds(self.words, &["review|pr comments", "comments to|on the|this"])
            }
            Mood::Do => {
                // "Write tests for the parser" is a task, and "write tests first" a manner.
                let how = past_written(object).and_then(<[_]>::first);
                after(self.words, CONVENTIONS).is_some()
                    || (verb.is(MANNERS)
                        && how.is_some_and(|it| !it.is("for to that of about and from")))
                    || (verb.is("use") && self.is_generic() && self.ranges_over_a_kind())
            }
            Mood::Norm => past_written(self.words).is_some_and(|rest| {
                rest.first().is_some_and(|it| it.is(MODALS))
                    && !rest.iter().skip(1).take(2).any(|it| {
                        it.is(COMPLAINTS) || it.is(PROGRAM_VERBS) || it.text.ends_with("ing")
                    })
            }),
            Mood::Liking | Mood::Custom => false,
        }
    }
}
