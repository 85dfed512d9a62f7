//! Destructive steps that the user has asked for in so many words.
//!
//! A prompt is cut into `clauses`; `requests` keeps those whose `phrasing` tells the agent to do
//! something or not to; `meaning` compares a request's verb and `objects` with a hazard.

mod clauses;
mod meaning;
mod objects;
mod phrasing;
mod reach;
mod requests;
mod verbs;

use serde::{Deserialize, Serialize};

use crate::text::{head, lowered};

use super::Hazard;
pub(super) use verbs::plain as plain_verb;

/// A wish lasts through the prompt that makes it and this many more, such as "go on".
const LASTS_PROMPTS: u8 = 2;
const MOST_WISHES: usize = 24;
const MOST_WORDS: usize = 48;
const LONGEST_WISH: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Stance {
    Asks,
    Forbids,
    /// It names something to be left alone.
    Spares,
}

/// What kind of text a wish is read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Source {
    Prompt,
    /// A prompt whose bans also hold against the command's text, which comes after it.
    SlashCommand,
    /// A list of steps: a plan, an offer, or the text of a slash command.
    Document,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Wish {
    /// Lower-case words and paths from the verb on, separated by spaces.
    words: String,
    stance: Stance,
    age: u8,
}

/// The wishes of recent prompts, oldest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Wishes(Vec<Wish>);

impl Wishes {
    /// The wishes of a plan or a command's text, without the many that no hazard could match.
    pub(super) fn of_document(text: &str) -> Self {
        let mut wishes = Self::default();
        requests::read(&lowered(text), Source::Document, &mut wishes);
        wishes
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn words(&self) -> String {
        self.0.iter().map(|wish| wish.words.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// Another prompt has come.
    pub(super) fn grow_older(&mut self) {
        self.0.retain_mut(|wish| {
            wish.age = wish.age.saturating_add(1);
            wish.age <= LASTS_PROMPTS
        });
    }

    /// The same wishes, ending with the next prompt.
    pub(super) fn for_this_turn(mut self) -> Self {
        self.0.iter_mut().for_each(|wish| wish.age = LASTS_PROMPTS);
        self
    }

    pub(super) fn hear(&mut self, prompt: &str) {
        let prompt = lowered(prompt);
        match slash_command(&prompt) {
            Some(words) => requests::read(&words, Source::SlashCommand, self),
            None => requests::read(&prompt, Source::Prompt, self),
        }
    }

    /// Adds wishes that override all others.
    pub(super) fn extend(&mut self, later: Self) {
        later.0.into_iter().for_each(|wish| self.push(wish));
    }

    /// Adds wishes that those of the latest prompt override.
    pub(super) fn underlay(&mut self, earlier: Self) {
        let latest = Self(self.0.extract_if(.., |wish| wish.age == 0).collect());
        self.extend(earlier);
        self.extend(latest);
    }

    /// Whether the user's latest word on this step is to take it.
    pub(super) fn cover(&self, hazard: &Hazard) -> bool {
        let latest = self.0.iter().rfind(|wish| meaning::speaks_of(wish, hazard));
        latest.is_some_and(|wish| wish.stance == Stance::Asks)
    }

    /// Drops what the latest prompt asks about this step.
    pub(super) fn drop_latest(&mut self, hazard: &Hazard) {
        self.0.retain(|wish| {
            wish.age > 0 || wish.stance != Stance::Asks || !meaning::speaks_of(wish, hazard)
        });
    }

    fn add(&mut self, source: Source, stance: Stance, words: &[&str]) {
        let is_kept = match source {
            // Without a request there is nothing to take back.
            Source::Prompt => stance == Stance::Asks || !self.0.is_empty(),
            Source::SlashCommand => true,
            Source::Document if stance == Stance::Spares => words.iter().any(|it| it.contains('/')),
            Source::Document => verbs::may_destroy(words),
        };
        if is_kept {
            let words = words[..words.len().min(MOST_WORDS)].join(" ");
            self.push(Wish { words: head(&words, LONGEST_WISH).to_owned(), stance, age: 0 });
        }
    }

    fn push(&mut self, wish: Wish) {
        self.0.push(wish);
        self.0.drain(..self.0.len().saturating_sub(MOST_WISHES));
    }

    fn withdraw(&mut self) {
        self.0.clear();
    }
}

/// `/git:force-push the branch` as its name's words and, on the next line, its arguments.
fn slash_command(prompt: &str) -> Option<String> {
    let typed = prompt.strip_prefix('/')?;
    let (name, arguments) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
    let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c));
    let name = name.rsplit(':').next()?.replace(['-', '_'], " ");
    is_name.then(|| format!("{name}\n{arguments}"))
}
