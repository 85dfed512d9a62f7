//! The commands and files that an order names.

use sakshi_language::sentence::{Word, after, holds};

use super::vocabulary::{BOUNDS, IDLE};
use super::{Directive, Verb, is_tool};
use crate::trap::Target;

const LONGEST_THING: usize = 5;

impl Directive {
    /// Notes the things that a verb's object names.
    pub(super) fn name(&mut self, is_ban: bool, verb: Verb, object: &[Word]) {
        // "Never commit or push" bans both.
        let second = after(object, &["or|nor|and"]).and_then(<[_]>::split_first);
        if let (Verb::Git(command), Some((word, object))) = (verb, second)
            && let Some(other @ Verb::Git(_)) = super::verb_of(word).filter(|_| is_ban)
        {
            self.name_git(command, object);
            return self.name(is_ban, other, object);
        }
        let rest = match verb {
            Verb::Run => self.name_commands(is_ban, object),
            Verb::Git(command) if is_ban => self.name_git(command, object),
            Verb::Edit if is_ban => self.name_file(object),
            _ => &[],
        };
        self.is_about_tools |= matches!(verb, Verb::Git(_))
            || (verb == Verb::Run && holds(object, &["tests|linter|formatter|checks"]))
            || object.iter().any(|word| is_tool(&word.text) && !word.is("go make just find"));
        self.is_qualified |= !rest.iter().all(|word| word.is(IDLE));
    }

    fn name_commands<'a>(&mut self, is_ban: bool, object: &'a [Word]) -> &'a [Word] {
        let (named, rest) = thing(object);
        match named {
            Some(command) if is_ban => self.avoided.push(Target::Command(command)),
            named => self.preferred.extend(named),
        }
        let contrast = ["instead of", "rather than", "over|not|never"];
        let contrasted = (0..rest.len()).find_map(|at| Some((at, after(&rest[at..], &contrast)?)));
        match (contrasted, after(rest, &["or|nor"])) {
            (Some((at, other)), _) if !is_ban => {
                self.is_qualified |= !rest[..at].iter().all(|word| word.is(IDLE));
                self.name_commands(true, after(other, &["using|running"]).unwrap_or(other))
            }
            _ if is_ban
                && let (Some([flag, ..]), Some(Target::Command(command))) =
                    (after(rest, &["without"]), self.avoided.last())
                && flag.text.starts_with('-') =>
            {
                self.preferred.push(format!("{command} {}", flag.text));
                rest
            }
            (_, Some(more)) if !more.is_empty() => self.name_commands(is_ban, more),
            _ => rest,
        }
    }

    fn name_git<'a>(&mut self, command: &str, object: &'a [Word]) -> &'a [Word] {
        let mut rest = after(object, &["push|pushing"]).unwrap_or(object);
        rest = after(rest, &["directly|straight"]).unwrap_or(rest);
        rest = after(rest, &["to|on|onto|into|with|using"]).unwrap_or(rest);
        let rest = after(rest, &["my|the|any|existing|published commit|commits", "commits"])
            .filter(|_| command.ends_with("--amend"))
            .unwrap_or(rest);
        let (named, rest) = thing(rest);
        let named = named.as_deref().map(|it| it.trim_end_matches(" branch"));
        let words = named.map_or(command.to_owned(), |named| format!("{command} {named}"));
        self.avoided.push(Target::Command(words));
        rest
    }

    fn name_file<'a>(&mut self, object: &'a [Word]) -> &'a [Word] {
        let is_path = |at: &usize| {
            let is_folder = object.get(at + 1).is_some_and(|next| next.is("folder directory dir"));
            object[*at].is_code || object[*at].text.contains(['/', '.']) || is_folder
        };
        let Some(at) = (0..object.len()).find(is_path) else { return &[] };
        self.avoided.push(Target::File(object[at].text.clone()));
        let names_whole = |word: &Word| word.is("the any anything file files in under inside");
        self.is_qualified |= !object[..at].iter().all(names_whole);
        match after(&object[at + 1..], &["or|nor|and"]) {
            Some(more) => self.name_file(more),
            None => &object[at + 1..],
        }
    }
}

/// The thing that the words begin with, and the words after it.
fn thing(words: &[Word]) -> (Option<String>, &[Word]) {
    let words = after(words, &["the|a|an|plain|bare|raw|any"]).unwrap_or(words);
    let length = match words.first() {
        Some(first) if first.is_code => 1,
        _ => words.iter().take_while(|word| !word.is(BOUNDS) && !word.is("use")).count(),
    };
    let (named, rest) = words.split_at(length);
    let texts: Vec<_> = named.iter().map(|word| word.text.as_str()).collect();
    (Some(texts.join(" ")).filter(|it| !it.is_empty() && length <= LONGEST_THING), rest)
}
