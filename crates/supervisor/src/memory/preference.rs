//! The standing orders in a person's prompt.

mod own_words;
#[cfg(test)]
mod tests;

use crate::digest::Digest;
use crate::perception::chat::Tone;
use crate::text::words;

use super::directive::vocabulary::{FOR_GOOD, FOR_NOW, LEADS};
use super::directive::{self, Directive, Span};
use super::sentence::{self, after, holds};
use super::trap::Target;

const MOST_PREFERENCES: usize = 6;
const LONGEST_SENTENCE: usize = 280;
pub(super) const MOST_WANTED: usize = 48;

const TASKS: &[&str] = &[
    "fix|implement|create|refactor|migrate|debug|investigate|port|convert|optimize|optimise|rename|upgrade|solve|resolve|design|generate|finish|find",
    "add|write|build|make|update|change|remove a|an|the|this|these|some|me|support|it|tests",
    "your task|job|goal",
];
/// The orders that follow one of these are for the thing that is to be written.
const COMPOSING: &[&str] = &["write|draft|create|generate a|an|me|some"];
/// How a request to run or to change something begins.
const REQUESTS: &[&str] = &[
    "you can|may",
    "feel free to",
    "go ahead and",
    "run|rerun|use|do|execute|try|call|install|push|force-push|force|commit|amend|rebase|merge|stash|deploy|edit|update|change|modify",
];
const RETRACTIONS: &[&str] = &["kidding|joking", "scratch|forget|ignore that"];

#[derive(Debug)]
pub(super) struct Preference {
    /// The sentence as it was typed.
    pub(super) said: String,
    pub(super) directive: Directive,
}

/// What a prompt means for memory.
#[derive(Debug, Default)]
pub(super) struct Heard {
    pub(super) preferences: Vec<Preference>,
    /// The words of what it asks for. No lesson stands against those in this turn.
    pub(super) wanted: Vec<u16>,
}

pub(super) fn hear(prompt: &str, tone: Tone) -> Heard {
    let own = own_words::of(prompt);
    let last = own.sentences.len().saturating_sub(1);
    let mut heard = Heard::default();
    let (mut has_task, mut is_for_now, mut is_declared) = (!own.is_chat, false, false);
    // A long brief is full of orders for its task. Only its ends can be its author's asides.
    let read =
        own.sentences.iter().enumerate().filter(|(at, _)| own.is_chat || *at == 0 || *at == last);
    for (_, said) in read.filter(|(_, said)| said.len() <= LONGEST_SENTENCE) {
        let clauses = sentence::clauses(said);
        let says = |phrases| clauses.iter().any(|clause| holds(&clause.words, phrases));
        for clause in &clauses {
            let words = std::iter::successors(Some(&clause.words[..]), |rest| after(rest, LEADS))
                .last()
                .unwrap_or_default();
            has_task |= after(words, TASKS).is_some();
            is_for_now |= after(words, COMPOSING).is_some();
            if after(words, REQUESTS).is_some()
                && (!said.ends_with('?') || says(&["can|could|would you"]))
            {
                let asked = words
                    .iter()
                    .take_while(|word| !word.is("not never instead rather without over don't"));
                heard
                    .wanted
                    .extend(asked.flat_map(|word| crate::text::words(&word.text)).map(word_key));
            }
        }
        if says(RETRACTIONS) {
            heard.preferences.clear();
        }
        match directive::read(said) {
            Some(mut directive) => {
                heard
                    .wanted
                    .extend(directive.preferred.iter().flat_map(|it| words(it)).map(word_key));
                directive.span = match directive.span {
                    Span::Unsaid | Span::Habit if is_for_now => Span::Task,
                    Span::Unsaid | Span::Habit if is_declared => Span::Declared,
                    span => span,
                };
                is_for_now |= directive.span == Span::Task;
                match heard.preferences.last_mut().filter(|it| it.is_completed_by(&directive)) {
                    Some(earlier) => earlier.complete(said, directive),
                    None => {
                        heard.preferences.push(Preference { said: (*said).to_owned(), directive })
                    }
                }
            }
            // "For this task:" and "From now on:" govern what follows.
            None => {
                is_for_now |= says(FOR_NOW) && (said.ends_with(':') || says(&["just|only for"]));
                is_declared |= said.ends_with(':') && says(FOR_GOOD);
            }
        }
    }
    heard.preferences.retain(|Preference { directive, .. }| match directive.span {
        Span::Task => false,
        Span::Declared => own.is_chat || directive.is_outright,
        Span::Habit => {
            !has_task || (own.is_chat && directive.is_about_tools && !directive.spares_files())
        }
        // "Use pnpm, not npm" is about the project, though it does not say for how long.
        Span::Unsaid => {
            directive.bans_a_tool()
                && !has_task
                && (!directive.is_qualified || tone == Tone::Correction)
        }
    });
    heard.preferences.truncate(MOST_PREFERENCES);
    heard.wanted.truncate(MOST_WANTED);
    heard
}

pub(super) fn word_key(word: &str) -> u16 {
    Digest::of(word.to_lowercase()).low_bits(16) as u16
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
        own.span = if next.span == Span::Task || own.span == Span::Task {
            Span::Task
        } else {
            own.span.max(next.span)
        };
        own.is_qualified |= next.is_qualified;
        own.is_global |= next.is_global;
        own.avoided.extend(next.avoided);
        own.preferred.extend(next.preferred);
    }

    /// The same for every wording of one choice between tools.
    pub(super) fn identity(&self) -> Digest {
        let Directive { avoided, preferred, is_qualified, .. } = &self.directive;
        if avoided.is_empty() || *is_qualified {
            let clauses = sentence::clauses(&self.said);
            let words = clauses.iter().flat_map(|it| &it.words);
            let telling = words
                .filter(|word| !word.is("please the a and also again no from now on remember to"));
            return telling.fold(Digest::of("said"), |digest, word| digest.and(&word.text));
        }
        let named =
            avoided.iter().map(Target::text).chain([""]).chain(preferred.iter().map(|it| &**it));
        named.fold(Digest::of("choice"), Digest::and)
    }
}
