//! What one sentence tells an agent to do and to leave alone, and for how long.

mod cjk;
mod objects;
pub(crate) mod vocabulary;

use sakshi_language::sentence::{self, Clause, Word, after, has_any, holds};
use sakshi_text::among;

use crate::trap::Target;
use vocabulary::*;

/// How long a sentence says that its order holds, the shortest first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lifetime {
    Task,
    #[default]
    Unsaid,
    /// "always", "never", "we use": in a task, that may still be part of the task.
    Habit,
    Declared,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Directive {
    pub(crate) avoided: Vec<Target>,
    pub(crate) preferred: Vec<String>,
    pub(crate) lifetime: Lifetime,
    /// It has conditions that we cannot check.
    pub(crate) is_qualified: bool,
    /// It is about a well-known program, version control or running checks.
    pub(crate) is_about_tools: bool,
    /// It says what to use, and not merely what to run or do next.
    is_about_use: bool,
    pub(crate) is_global: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Run,
    Edit,
    Git(&'static str),
    Other,
}

/// The order that a sentence gives, if it gives one about how to work.
pub(crate) fn read(sentence: &str) -> Option<Directive> {
    if let Some(directive) = cjk::read(sentence) {
        return Some(directive);
    }
    let clauses = sentence::clauses(sentence);
    let says = |phrases| clauses.iter().any(|clause| holds(&clause.words, phrases));
    let mut directive = Directive { is_global: says(EVERYWHERE), ..Directive::default() };
    let (mut latest, mut is_declared, mut is_forbidding) = (None, false, false);
    for Clause { words, introduces, .. } in &clauses {
        // "Never do these: run make"
        let banned;
        let words = if std::mem::take(&mut is_forbidding) && after(words, BANS).is_none() {
            banned = [&[Word::plain("never")], &words[..]].concat();
            &banned
        } else {
            words
        };
        is_forbidding = *introduces && is_ban_heading(words);
        if holds(words, &["to say|read", "that|which says"]) && latest.is_none() {
            return None;
        }
        let order = if is_forbidding { None } else { directive.take(words, latest) };
        // In "From now on the API returns 404, update the tests" it is not the order that lasts.
        is_declared |= holds(words, FOR_GOOD)
            && (order.is_some() || words.len() <= 5 || holds(words, &["time|whenever you"]));
        match order {
            Some(order) => latest = Some(order),
            None if latest.is_none() && !is_forbidding && is_hearsay(words, *introduces) => {
                return None;
            }
            None => {}
        }
    }
    let is_to_keep = is_to_keep(&clauses);
    (latest.is_some() || is_to_keep).then_some(())?;
    let is_request = says(&["can|could|would|will you"]) && (says(FOR_GOOD) || says(&["always"]));
    if sentence.ends_with('?') && !is_request {
        return None;
    }
    directive.is_qualified |= clauses.iter().flat_map(|it| &it.words).any(|it| it.is(CONDITIONS));
    let is_habit = says(EVER)
        || clauses.iter().any(|it| matches!(&it.words[..], [only] if only.is("ever always")))
        || (says(&["remember"]) && directive.is_about_tools);
    directive.lifetime = match directive.lifetime {
        _ if says(FOR_NOW) && !says(&["from now on"]) => Lifetime::Task,
        _ if is_declared || is_to_keep || directive.is_global => Lifetime::Declared,
        lifetime if is_habit => lifetime.max(Lifetime::Habit),
        lifetime => lifetime,
    };
    Some(directive)
}

/// "Don't", "Never do these", "Forbidden".
pub(crate) fn is_ban_heading(words: &[Word]) -> bool {
    let rest =
        after(words, BANS).or_else(|| after(words, &["don'ts|donts|forbidden|prohibited|banned"]));
    rest.is_some_and(|rest| {
        rest.iter().all(|word| word.is("do any of the these this following things commands"))
    })
}

/// "Remember: tests go in tests/"
fn is_to_keep(clauses: &[Clause]) -> bool {
    let Some(first) = clauses.first() else { return false };
    let opening = after(&first.words, &["please|also|and"]).unwrap_or(&first.words);
    let is_label = first.introduces
        && opening.last().is_some_and(|it| it.is("remember rule convention"))
        && opening.len() <= 2;
    (is_label || after(opening, KEEP_THIS).is_some())
        && clauses.iter().map(|it| it.words.len()).sum::<usize>() >= 5
}

fn is_hearsay(words: &[Word], introduces: bool) -> bool {
    has_any(words, REPORTS) || (introduces && !words.iter().all(|word| word.is(OWN_LEAD_IN)))
}

fn verb_of(word: &Word) -> Option<Verb> {
    let git = GIT_VERBS.iter().find(|(spellings, _)| word.is(spellings));
    git.map(|(_, command)| Verb::Git(command))
        .or(word.is(RUNS).then_some(Verb::Run))
        .or(word.is(EDITS).then_some(Verb::Edit))
        .or(word.is(HABITS).then_some(Verb::Other))
}

pub(crate) fn is_tool(thing: &str) -> bool {
    let first = thing.split(' ').next().unwrap_or_default();
    among(first.trim_start_matches("./"), TOOLS) || first.starts_with("--")
}

impl Directive {
    pub(crate) fn bans_a_tool(&self) -> bool {
        self.is_about_use
            && self.avoided.iter().any(|it| matches!(it, Target::Command(words) if is_tool(words)))
    }

    /// "Always use pnpm" bans the other package managers without naming them.
    pub(crate) fn rivals(&self) -> Vec<Target> {
        let [chosen] = &self.preferred[..] else { return Vec::new() };
        let group = RIVALS.iter().find(|group| self.avoided.is_empty() && among(chosen, group));
        let others =
            group.into_iter().flat_map(|group| group.split(' ')).filter(|tool| tool != chosen);
        others.map(|tool| Target::Command(tool.to_owned())).collect()
    }

    pub(crate) fn spares_files(&self) -> bool {
        self.avoided.iter().any(|target| matches!(target, Target::File(_)))
    }

    /// Takes in a clause. `latest` is whether the order before it was a ban, and its verb.
    fn take(&mut self, mut words: &[Word], latest: Option<(bool, Verb)>) -> Option<(bool, Verb)> {
        let is_fragment = words.len() <= 3;
        let is_report = !holds(words, &["always|only"]) && holds(words, &["we use", "uses"]);
        let says_only = has_any(words, "only");
        let (mut is_habit, mut has_subject) = (false, false);
        loop {
            let habit = ["always", "we|i only|always", "we", "this|our repo|project|codebase|team"];
            let lead =
                [LEADS, FOR_GOOD, EVERYWHERE, &["only"]].iter().find_map(|it| after(words, it));
            words = match (lead, after(words, &habit)) {
                (Some(rest), _) if !rest.is_empty() => rest,
                (_, Some(rest)) => {
                    is_habit = true;
                    has_subject |= !words[0].is("always");
                    rest
                }
                _ if after(words, &["i prefer"]).is_some() => &words[1..],
                _ if words.len() > 2 && words[0].is("no") && verb_of(&words[1]).is_some() => {
                    &words[1..]
                }
                _ => break,
            };
        }
        let outlawed = || (1..words.len()).find(|at| after(&words[*at..], OUTLAWED).is_some());
        if let Some(at) = holds(words, OUTLAWED).then(outlawed).flatten() {
            (words[0].is_code || is_tool(&words[0].text)).then_some(())?;
            self.lifetime = self.lifetime.max(Lifetime::Habit);
            self.name(true, Verb::Run, &words[..at]);
            return Some((true, Verb::Run));
        }
        let banned = after(words, BANS);
        let rest = banned.unwrap_or(words);
        // "Not just the name" bans no task runner.
        let first = rest.first().filter(|_| after(words, &["not just"]).is_none())?;
        is_habit |= holds(&words[..words.len() - rest.len()], &["never|ever|❌|🚫|⛔", "no more"]);
        is_habit |= words[0].is("stop quit") && first.text.ends_with("ing");
        // "I prefer the second one" only picks.
        is_habit |= first.is("prefer")
            && rest.get(1).is_some_and(|it| !it.is("the a option your this that"));
        let is_listed = latest.is_some_and(|(_, verb)| verb == Verb::Run)
            && rest.len() == 1
            && is_tool(&first.text);
        let is_command = first.is_code || is_tool(&first.text);
        let is_bare = is_fragment
            && is_command
            && rest[1..].iter().all(|word| word.is(IDLE) || word.is("only"));
        let is_verb = !first.is(NO_HABITS)
            && (banned.is_some() && words[0].is("no")
                || !first.text.ends_with('s') && !first.text.ends_with("ed"))
            && (banned.is_some() || !first.text.ends_with("ing"));
        let (verb, object) = match verb_of(first).filter(|_| !is_listed) {
            Some(verb) => (verb, &rest[1..]),
            // "…, never npm", "avoid sudo", "pnpm, not npm".
            None if banned.is_some() && (latest.is_some() || is_command) => {
                self.is_about_use = true;
                (latest.map_or(Verb::Run, |(_, verb)| verb), rest)
            }
            None if is_bare && (is_habit || says_only || latest.is_none()) => {
                (Verb::Run, &rest[..1])
            }
            None if is_fragment && latest == Some((true, Verb::Run)) => {
                let listed = after(rest, &["or|nor"]).unwrap_or(rest);
                listed.first().filter(|word| word.is_code || is_tool(&word.text))?;
                // "…, npm is fine" is no part of the list.
                listed.iter().all(|word| !word.is("is are works has")).then_some(())?;
                self.name(true, Verb::Run, listed);
                return latest;
            }
            None if is_habit && !has_subject && is_verb => (Verb::Other, &rest[1..]),
            None => return None,
        };
        self.is_about_use |= first.is("use using uses prefer");
        let points = object.iter().enumerate().any(|(at, word)| {
            let is_place = holds(&object[at.saturating_sub(1)..], FOR_GOOD);
            word.is(POINTERS) && !is_place && (at == 0 || word.is("this these"))
        });
        if points {
            return None;
        }
        // "We use version 2" tells a fact.
        let is_habit = is_habit
            && (!is_report
                || banned.is_some()
                || object.first().is_some_and(|it| is_tool(&it.text)));
        self.lifetime =
            self.lifetime.max(if is_habit { Lifetime::Habit } else { Lifetime::Unsaid });
        self.name(banned.is_some(), verb, object);
        Some((banned.is_some(), verb))
    }
}
