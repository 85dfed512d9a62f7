//! Takes phrases apart while compiling, since a hook's process has no time to.

use super::classes;
use super::token::{WIDE_FIRST, WIDE_LAST};

/// Some words as bits, by their [`key`]. It rules out most others without a search.
#[derive(Clone, Copy)]
pub(super) struct Bits<const N: usize>([u64; N]);

impl<const N: usize> Bits<N> {
    pub(super) const NONE: Self = Self([0; N]);

    /// With the first word of each of these choices too.
    pub(super) const fn and(mut self, mut choices: &str) -> Self {
        while !choices.is_empty() {
            let (choice, rest) = cut(choices, b'|');
            choices = rest;
            let key = match choice.as_bytes() {
                [b'A'..=b'Z', ..] => {
                    self = self.and(classes::named(choice));
                    continue;
                }
                [WIDE_FIRST..=WIDE_LAST, ..] => key(choice.as_bytes().split_at(3).0),
                _ => key(cut(choice, b'_').0.as_bytes()),
            };
            self = self.with(key);
        }
        self
    }

    pub(super) const fn with(mut self, key: usize) -> Self {
        self.0[key / 64 % N] |= 1 << (key % 64);
        self
    }

    #[inline]
    pub(super) fn may_hold(&self, key: usize) -> bool {
        self.0[key / 64 % N] & (1 << (key % 64)) != 0
    }
}

/// A hash of a word's length and three of its bytes.
pub(super) const fn key(word: &[u8]) -> usize {
    let [first, ..] = word else { return 0 };
    let packed = [*first, word[word.len() / 2], word[word.len() - 1], word.len() as u8];
    (u32::from_le_bytes(packed).wrapping_mul(0x9E37_79B1) >> 20) as usize
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Needed,
    Optional,
    Barred,
    ShortGap,
    LongGap,
}

/// It holds places and no pointers, which every process would have to relocate.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(super) kind: Kind,
    pub(super) words: Bits<8>,
    /// Where its choices stand in its phrase.
    pub(super) choices: (u16, u16),
    /// How many slots its phrase has.
    pub(super) in_phrase: u8,
}

/// What stands before and after the first `mark`.
pub(super) const fn cut(text: &str, mark: u8) -> (&str, &str) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() {
        if bytes[at] == mark {
            return (text.split_at(at).0, text.split_at(at + 1).1);
        }
        at += 1;
    }
    (text, "")
}

pub(crate) const fn count(mut phrases: &[&str]) -> usize {
    let mut slots = 0;
    while let [phrase, others @ ..] = phrases {
        let mut rest = *phrase;
        while !rest.is_empty() {
            (slots, rest) = (slots + 1, cut(rest, b' ').1);
        }
        phrases = others;
    }
    slots
}

/// The slots of all the phrases in a row. `N` is their [`count`].
pub(crate) const fn all<const N: usize>(mut phrases: &[&str]) -> [Slot; N] {
    let blank = Slot { kind: Kind::Needed, words: Bits::NONE, choices: (0, 0), in_phrase: 0 };
    let (mut slots, mut filled) = ([blank; N], 0);
    while let [phrase, others @ ..] = phrases {
        let (mut rest, in_phrase) = (*phrase, count(&[*phrase]) as u8);
        while !rest.is_empty() {
            let (text, after) = cut(rest, b' ');
            let start = phrase.len() - rest.len();
            let (kind, start, text) = match text.as_bytes() {
                b".." => (Kind::ShortGap, start, ""),
                b"..." => (Kind::LongGap, start, ""),
                [b'!', ..] => (Kind::Barred, start + 1, text.split_at(1).1),
                [.., b'?'] => (Kind::Optional, start, text.split_at(text.len() - 1).0),
                _ => (Kind::Needed, start, text),
            };
            let choices = (start as u16, (start + text.len()) as u16);
            slots[filled] = Slot { kind, words: Bits::NONE.and(text), choices, in_phrase };
            (filled, rest) = (filled + 1, after);
        }
        phrases = others;
    }
    slots
}
