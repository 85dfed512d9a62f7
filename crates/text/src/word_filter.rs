//! A bit filter that rules out most words without searching the list that it was made from.
//!
//! It is filled while compiling. An automaton would have to be built anew in every hook's process.

/// The first and last bytes and the lengths of some words, as bits.
#[derive(Clone, Copy)]
pub struct WordFilter([u32; 64]);

impl WordFilter {
    pub const NONE: Self = Self([0; 64]);

    /// With the space-separated words of `list` too.
    pub const fn and(mut self, list: &str) -> Self {
        let (mut rest, mut length) = (list.as_bytes(), 0);
        while !rest.is_empty() {
            if length < rest.len() && rest[length] != b' ' {
                length += 1;
                continue;
            }
            let (word, after) = rest.split_at(length);
            let (row, bit) = place(word);
            self.0[row] |= bit;
            (rest, length) = (after.trim_ascii_start(), 0);
        }
        self
    }

    /// With the words of all these lists too.
    pub const fn and_all(mut self, mut lists: &[&str]) -> Self {
        while let [list, rest @ ..] = lists {
            (self, lists) = (self.and(list), rest);
        }
        self
    }

    #[inline]
    pub fn may_hold(&self, word: &str) -> bool {
        let (row, bit) = place(word.as_bytes());
        self.0[row] & bit != 0
    }
}

#[inline]
const fn place(word: &[u8]) -> (usize, u32) {
    match word {
        [first, .., last] => ((*first as usize + 7 * word.len()) % 64, 1 << (*last % 32)),
        _ => (0, 1),
    }
}

/// [`among`](crate::among()) for a constant list that is asked about every word or command.
#[macro_export]
macro_rules! among {
    ($word:expr, $list:expr $(,)?) => {{
        let word: &str = $word;
        const { &$crate::WordFilter::NONE.and($list) }.may_hold(word) && $crate::among(word, $list)
    }};
}
