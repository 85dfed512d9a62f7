//! Destructive steps that the user has asked for in so many words.

use serde::{Deserialize, Serialize};

use crate::path;
use crate::text::{among, head};

use super::{Harm, Hazard};

/// A wish lasts through the prompt that makes it and this many more, such as "go on".
const LASTS_PROMPTS: u8 = 2;
const MOST_CLAUSES: usize = 16;

const REMOVING: &str = "delete remove rm wipe clean cleanup clear purge erase uninstall nuke rid";
const DROPPING: &str = "drop dropdb truncate reset flush flushall flushdb empty recreate prune";
const OTHER_VERBS: &str = "force push overwrite discard throw revert undo restore checkout rewrite \
    scrub filter destroy tear teardown terminate format mkfs dd scratch";
const NEGATIONS: &str =
    "not never don't dont no without avoid mustn't shouldn't cannot can't won't stop";
const PROHIBITIONS: &str = "forbidden prohibited banned disallowed allowed dangerous";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Clause {
    /// Lower-case words and paths, separated by spaces.
    words: String,
    /// It forbids what it names.
    negated: bool,
    age: u8,
}

/// The clauses of recent prompts that speak of destroying something, oldest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Wishes(Vec<Clause>);

impl Wishes {
    pub(super) fn hear(&mut self, prompt: &str) {
        self.0.retain_mut(|clause| {
            clause.age += 1;
            clause.age <= LASTS_PROMPTS
        });
        let prompt = head(prompt, 32 << 10).to_lowercase().replace('’', "'");
        // "Never do any of these:" forbids the list below it.
        let mut under_ban = false;
        for line in prompt.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let is_item = line.starts_with(|c: char| "-*•".contains(c) || c.is_ascii_digit());
            for sentence in line.split_inclusive(['?', '!', ';']).flat_map(|part| part.split(". "))
            {
                if !is_idle_question(sentence) {
                    sentence
                        .split(" but ")
                        .for_each(|clause| self.add(clause, under_ban && is_item));
                }
            }
            if !is_item {
                under_ban = line.ends_with(':')
                    && crate::text::words(line).any(|word| among(word, NEGATIONS));
            }
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_CLAUSES));
    }

    fn add(&mut self, clause: &str, banned: bool) {
        let words = clause.split(|c: char| c.is_whitespace() || "`\"(),:?!;".contains(c));
        let words: Vec<_> = words
            .map(|word| word.trim_end_matches(['.', '/']).trim_matches('\''))
            .filter(|word| !word.is_empty())
            .collect();
        let banned = banned
            || words.iter().any(|word| {
                among(word, PROHIBITIONS) && (*word != "allowed" || words.contains(&"not"))
            });
        let turn = words.iter().position(|word| among(word, NEGATIONS)).unwrap_or(words.len());
        let (wanted, unwanted) = words.split_at(if banned { 0 } else { turn });
        for (words, negated) in [(wanted, false), (unwanted, true)] {
            let clause = Clause { words: head(&words.join(" "), 300).to_owned(), negated, age: 0 };
            if [REMOVING, DROPPING, OTHER_VERBS].iter().any(|verbs| clause.says(verbs)) {
                self.0.push(clause);
            }
        }
    }

    /// Whether the user's latest word on this step is to take it.
    pub(super) fn cover(&self, hazard: &Hazard) -> bool {
        self.0.iter().rfind(|clause| clause.speaks_of(hazard)).is_some_and(|clause| !clause.negated)
    }
}

/// "Could you drop it?" asks for something. "Why did you drop it?" does not.
fn is_idle_question(sentence: &str) -> bool {
    let asks = ["can you", "could you", "would you", "will you", "please"];
    let opener = crate::text::words(sentence).next().unwrap_or_default();
    (sentence.trim_end().ends_with('?') && !asks.iter().any(|phrase| sentence.contains(phrase)))
        || among(opener, "why what how explain document describe")
}

impl Clause {
    /// Whether it has one of the words, alone or in a compound such as `force-push` or `db:drop`.
    fn says(&self, list: &str) -> bool {
        let plain = self.words.split(' ').filter(|word| !word.contains('/'));
        plain.flat_map(|word| word.split('-')).any(|word| among(word, list))
    }

    /// Whether it names the thing, or a folder that holds it.
    fn names(&self, target: &str) -> bool {
        let target = target.to_lowercase();
        let name = path::file_name(&target);
        self.words.split(' ').any(|word| {
            word == name
                || path::file_name(word) == name
                || name.rsplit('.').next() == Some(word)
                || (word.len() > 2 && path::below(&target, &path::resolve("", word)).is_some())
        })
    }

    fn speaks_of(&self, Hazard { harm, target, .. }: &Hazard) -> bool {
        let removes = self.says(REMOVING);
        match harm {
            Harm::ForcePush => {
                let names_trunk = self.says("main master");
                let fits = if among(target, "main master") {
                    names_trunk || !(self.says("branch feature pr") || self.words.contains('/'))
                } else {
                    !(self.negated && names_trunk)
                };
                fits && ((self.says("push") && self.says("force f"))
                    || (self.says("overwrite") && self.says("remote origin")))
            }
            Harm::DeleteRemoteBranch => {
                removes
                    && (self.names(target)
                        || (self.says("branch branches tag tags") && !among(target, "main master")))
            }
            Harm::DiscardWork => {
                (self.says("git") && self.says("reset clean checkout restore clear"))
                    || (self.says("hard") && self.says("reset"))
                    || ((removes || self.says("discard throw revert undo reset drop"))
                        && self.says("changes uncommitted untracked everything edits tree stashes"))
            }
            Harm::RewriteHistory => {
                (removes || self.says("rewrite scrub filter prune"))
                    && self.says("history commits filter")
            }
            Harm::DropData => {
                let names_all =
                    self.says("database databases db tables volume volumes redis bucket");
                (removes || self.says(DROPPING))
                    && (self.names(target) || (names_all && !self.says("table")))
            }
            Harm::DestroyInfrastructure => {
                self.says("destroy tear teardown terminate") || (removes && self.names(target))
            }
            Harm::WipeDisk => self.names(target),
            Harm::DeleteOutside => removes && self.names(target),
            Harm::DeleteProject => {
                self.says("scratch")
                    || (removes && (self.names(target) || self.says("everything repo repository")))
            }
        }
    }
}
