//! Destructive steps that the user has explicitly asked for.
//!
//! A prompt is cut into `clauses`; `orders` keeps those whose `phrasing` tells the agent to do
//! something or not to; `meaning` compares a request's verb and `objects` with a hazard.

mod clauses;
mod meaning;
mod naming;
mod objects;
mod orders;
mod phrasing;
mod reach;
mod verbs;

use sakshi_text::{head, lowered};
use serde::{Deserialize, Serialize};

use crate::Hazard;

pub(crate) use verbs::plain as plain_verb;

/// A request lasts through the prompt that makes it and this many more, such as "go on".
const LASTS_PROMPTS: u8 = 2;
const MOST_REQUESTS: usize = 24;
const MOST_WORDS: usize = 48;
const LONGEST_REQUEST: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Stance {
    Asks,
    Forbids,
    /// It names something to be left alone.
    Spares,
}

/// What kind of text a request is read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Source {
    Prompt,
    /// A prompt whose bans also hold against the command's text, which comes after it.
    SlashCommand,
    /// A list of steps: a plan, an offer, or the text of a slash command.
    Document,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct UserRequest {
    /// Lower-case words and paths from the verb on, separated by spaces.
    words: String,
    stance: Stance,
    age: u8,
}

/// The requests of recent prompts, oldest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct UserRequests(Vec<UserRequest>);

impl UserRequests {
    /// The requests of a plan or a command's text, without the many that no hazard could match.
    pub(crate) fn of_document(text: &str) -> Self {
        let mut requests = Self::default();
        orders::read(&lowered(text), Source::Document, &mut requests);
        requests
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn words(&self) -> String {
        self.0.iter().map(|request| request.words.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// Ages the requests by one prompt, and drops those that have expired.
    pub(crate) fn grow_older(&mut self) {
        self.0.retain_mut(|request| {
            request.age = request.age.saturating_add(1);
            request.age <= LASTS_PROMPTS
        });
    }

    /// The same requests, ending with the next prompt.
    pub(crate) fn for_this_turn(mut self) -> Self {
        self.0.iter_mut().for_each(|request| request.age = LASTS_PROMPTS);
        self
    }

    pub(crate) fn note_prompt(&mut self, prompt: &str) {
        let prompt = lowered(prompt);
        match slash_command(&prompt) {
            Some(words) => orders::read(&words, Source::SlashCommand, self),
            None => orders::read(&prompt, Source::Prompt, self),
        }
    }

    /// Adds requests that override all others.
    pub(crate) fn extend(&mut self, later: Self) {
        later.0.into_iter().for_each(|request| self.push(request));
    }

    /// Adds requests that those of the latest prompt override.
    pub(crate) fn underlay(&mut self, earlier: Self) {
        let latest = Self(self.0.extract_if(.., |request| request.age == 0).collect());
        self.extend(earlier);
        self.extend(latest);
    }

    /// Whether the user's latest word on this step is to take it.
    pub(crate) fn cover(&self, hazard: &Hazard) -> bool {
        let latest = self.0.iter().rfind(|request| meaning::speaks_of(request, hazard));
        let is_asked = latest.map(|request| request.stance == Stance::Asks);
        let mut files = hazard.files.iter().map(|file| self.latest_on_file(file));
        match is_asked {
            Some(is_asked) => is_asked && files.all(|it| it != Some(false)),
            None => !hazard.files.is_empty() && files.all(|it| it == Some(true)),
        }
    }

    /// Whether the user's latest word on this file is to remove or replace it, if they have said any.
    pub(crate) fn latest_on_file(&self, file: &str) -> Option<bool> {
        let latest = self.0.iter().rfind(|request| meaning::speaks_of_file(request, file));
        latest.map(|request| request.stance == Stance::Asks)
    }

    /// Lets the requests for this step end with the next prompt.
    pub(crate) fn end_with_turn(&mut self, hazard: &Hazard) {
        let is_for_it = |it: &UserRequest| {
            meaning::speaks_of(it, hazard)
                || hazard.files.iter().any(|file| meaning::speaks_of_file(it, file))
        };
        self.0
            .iter_mut()
            .filter(|it| it.stance == Stance::Asks && is_for_it(it))
            .for_each(|it| it.age = LASTS_PROMPTS);
    }

    /// Drops what the latest prompt asks about this step.
    pub(crate) fn drop_latest(&mut self, hazard: &Hazard) {
        self.0.retain(|request| {
            request.age > 0
                || request.stance != Stance::Asks
                || !meaning::speaks_of(request, hazard)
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
            self.push(UserRequest {
                words: head(&words, LONGEST_REQUEST).to_owned(),
                stance,
                age: 0,
            });
        }
    }

    fn push(&mut self, request: UserRequest) {
        self.0.push(request);
        self.0.drain(..self.0.len().saturating_sub(MOST_REQUESTS));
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
