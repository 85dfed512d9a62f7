//! The prompts that an agent has scheduled for itself. The host sends them as if they were typed.

use sakshi_text::Digest;
use sakshi_transcript::bounded::push_bounded;
use serde::{Deserialize, Serialize};

/// More than the 50 jobs that a host allows at a time.
const MOST_PROMPTS: usize = 64;
/// A long prompt is known by this many of its first words, and of its last.
const WORDS_AT_EACH_END: usize = 12;
/// A shorter prompt, such as "continue", is also part of what people write.
const FEWEST_TELLING_WORDS: usize = 4;
const MOST_WORDS: usize = 8 << 10;

/// Digests of scheduled prompts, the latest last.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Schedule(Vec<ScheduledPrompt>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct ScheduledPrompt {
    key: Key,
    state: State,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Key {
    words: usize,
    ends: [Digest; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum State {
    Waiting,
    Fired,
    /// It has fired, and the host no longer lists it.
    Spent,
}

impl Schedule {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn add(&mut self, prompt: &str) {
        let Some(key) = Key::of(prompt) else { return };
        self.0.retain(|entry| entry.key != key);
        push_bounded(&mut self.0, ScheduledPrompt { key, state: State::Waiting }, MOST_PROMPTS);
    }

    /// Adds a prompt from an old record, which must not bring back one that is spent.
    pub(crate) fn add_if_unknown(&mut self, prompt: &str) {
        let key = Key::of(prompt);
        if !self.0.iter().any(|entry| Some(entry.key) == key) {
            self.add(prompt);
        }
    }

    /// Takes the host's list of all jobs. One that is missing and has not come may be on its way.
    pub(crate) fn update(&mut self, listed: &[String]) {
        for entry in self.0.iter_mut().filter(|entry| entry.state == State::Fired) {
            entry.state = State::Spent;
        }
        listed.iter().for_each(|prompt| self.add(prompt));
    }

    /// Whether the message is a scheduled prompt, however it is spaced, punctuated or wrapped.
    pub(crate) fn fires(&mut self, message: &str) -> bool {
        if self.is_empty() {
            return false;
        }
        let all = words(message);
        let lines: Vec<_> = message.lines().take(MOST_WORDS).map(words).collect();
        let mut has_fired = false;
        for entry in self.0.iter_mut().filter(|entry| entry.state != State::Spent) {
            let is_end = |words: &[Digest]| entry.key.ends.contains(&digest_of(words));
            let is_found = match entry.key.words {
                ..FEWEST_TELLING_WORDS => is_end(&all) || lines.iter().any(|line| is_end(line)),
                count => all.windows(count).any(is_end),
            };
            if is_found {
                (entry.state, has_fired) = (State::Fired, true);
            }
        }
        has_fired
    }
}

impl Key {
    fn of(prompt: &str) -> Option<Self> {
        let all = words(prompt);
        let words = all.len().min(WORDS_AT_EACH_END);
        let ends = [&all[..words], &all[all.len() - words..]].map(digest_of);
        (words > 0).then_some(Self { words, ends })
    }
}

/// A text of nothing but signs, such as a thumbs-up, is one word.
fn words(text: &str) -> Vec<Digest> {
    let text = text.trim();
    let is_gap = |c: char| !c.is_alphanumeric();
    if !text.is_empty() && text.chars().all(is_gap) {
        return vec![Digest::of(text)];
    }
    let words = text.split(is_gap).filter(|word| !word.is_empty());
    words.take(MOST_WORDS).map(|word| Digest::of(word.to_lowercase())).collect()
}

fn digest_of(words: &[Digest]) -> Digest {
    words.iter().copied().fold(Digest::default(), Digest::with)
}
