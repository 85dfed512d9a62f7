//! Lists of phrases, as the vocabulary writes them.
//!
//! Commas part the phrases, and spaces their slots. `a|b_c` is "a" or "b c", and a slot that ends
//! in `?` may be left out. A word stands for all its forms, and `a~b` is one code span.

use foldhash::HashMap;
use serde::{Deserialize, Deserializer};

use crate::words::{Key, Word, key};

/// An automaton over words. Its states are numbered from [`START`].
#[derive(Debug, Default)]
pub(crate) struct Phrases {
    /// The first of the steps that leave a state with a word.
    firsts: HashMap<(usize, Key), usize>,
    /// Where a step leads, and the next step with the same state and word.
    steps: Vec<(usize, Option<usize>)>,
    /// For each state but the start, the number of the list that has a phrase ending there.
    ends: Vec<Option<usize>>,
}

const START: usize = usize::MAX;

impl Phrases {
    pub(crate) fn of<'a>(lists: impl IntoIterator<Item = &'a str>) -> Self {
        let mut phrases = Self::default();
        for (number, list) in lists.into_iter().enumerate() {
            list.split(',').for_each(|phrase| phrases.add(phrase, number));
        }
        phrases
    }

    fn add(&mut self, phrase: &str, number: usize) {
        let mut states = vec![START];
        for slot in phrase.split_ascii_whitespace() {
            let end = self.state();
            for choice in slot.trim_end_matches('?').split('|') {
                let mut to = end;
                let (first, others) = choice.split_once('_').unwrap_or((choice, ""));
                for word in others.rsplit('_').filter(|it| !it.is_empty()) {
                    let from = self.state();
                    self.join(from, key_of(word), std::mem::replace(&mut to, from));
                }
                let first = key_of(first);
                states.iter().for_each(|from| self.join(*from, first, to));
            }
            states.retain(|_| slot.ends_with('?'));
            states.push(end);
        }
        for state in states.into_iter().filter(|it| *it != START) {
            self.ends[state] = Some(number);
        }
    }

    fn state(&mut self) -> usize {
        self.ends.push(None);
        self.ends.len() - 1
    }

    fn join(&mut self, from: usize, word: Key, to: usize) {
        let other = self.firsts.insert((from, word), self.steps.len());
        self.steps.push((to, other));
    }

    fn longest(&self, state: usize, words: &[Word<'_>], in_code: bool) -> Option<(usize, usize)> {
        let mut best = self.ends.get(state).copied().flatten().map(|number| (0, number));
        let word = words.first().filter(|it| in_code || !it.is_code);
        let mut step = word.and_then(|it| self.firsts.get(&(state, it.key)).copied());
        while let Some((to, other)) = step.map(|it| self.steps[it]) {
            let found = self.longest(to, &words[1..], in_code).map(|(len, it)| (len + 1, it));
            best = found.filter(|it| best.is_none_or(|best| it.0 >= best.0)).or(best);
            step = other;
        }
        best
    }

    /// The length of the longest phrase with which the words begin, and the number of its list. A
    /// code span counts as the word that it holds.
    pub(crate) fn name(&self, words: &[Word<'_>]) -> Option<(usize, usize)> {
        self.longest(START, words, true)
    }

    /// What follows the phrase with which the words begin.
    pub(crate) fn strip<'w, 'a>(&self, words: &'w [Word<'a>]) -> Option<&'w [Word<'a>]> {
        self.longest(START, words, false).map(|(length, _)| &words[length..])
    }

    pub(crate) fn opens(&self, words: &[Word<'_>]) -> bool {
        self.strip(words).is_some()
    }

    /// What follows all the phrases with which the words begin.
    pub(crate) fn skip<'w, 'a>(&self, mut words: &'w [Word<'a>]) -> &'w [Word<'a>] {
        while let Some(rest) = self.strip(words) {
            words = rest;
        }
        words
    }

    /// Where the first phrase begins.
    pub(crate) fn find(&self, words: &[Word<'_>]) -> Option<usize> {
        (0..words.len()).find(|at| self.opens(&words[*at..]))
    }

    pub(crate) fn are_in(&self, words: &[Word<'_>]) -> bool {
        self.find(words).is_some()
    }
}

fn key_of(word: &str) -> Key {
    if word.contains('~') { key(&word.replace('~', " ")) } else { key(word) }
}

impl<'de> Deserialize<'de> for Phrases {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::of([String::deserialize(deserializer)?.as_str()]))
    }
}
