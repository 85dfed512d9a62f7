//! Tells at once of most words that they are not in a list.

/// The first and last bytes and the lengths of some words, as bits. It is made while compiling.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    starts: u64,
    ends: u64,
}

impl Outline {
    pub(crate) const NONE: Self = Self { starts: 0, ends: 0 };

    /// With the space-separated words of `list` too.
    pub(crate) const fn and(mut self, list: &str) -> Self {
        let (list, mut start, mut end) = (list.as_bytes(), 0, 0);
        while end <= list.len() {
            if end == list.len() || list[end] == b' ' {
                let word = Self::of_word(list.split_at(end).0.split_at(start).1);
                (self.starts, self.ends) = (self.starts | word.starts, self.ends | word.ends);
                start = end + 1;
            }
            end += 1;
        }
        self
    }

    /// With the words of all these lists too.
    pub(crate) const fn and_all(mut self, mut lists: &[&str]) -> Self {
        while let [list, rest @ ..] = lists {
            (self, lists) = (self.and(list), rest);
        }
        self
    }

    #[inline]
    pub(crate) fn may_hold(self, word: &str) -> bool {
        let word = Self::of_word(word.as_bytes());
        self.starts & word.starts != 0 && self.ends & word.ends != 0
    }

    #[inline]
    const fn of_word(word: &[u8]) -> Self {
        let (Some(first), Some(last)) = (word.first(), word.last()) else { return Self::NONE };
        Self {
            starts: 1 << ((*first as usize + 11 * word.len()) % 64),
            ends: 1 << ((5 * *last as usize + *first as usize + word.len()) % 64),
        }
    }
}

/// [`among`](super::among()) for a constant list that is asked about every word or command.
macro_rules! among_constant {
    ($word:expr, $list:expr $(,)?) => {{
        let word: &str = $word;
        const { $crate::text::Outline::NONE.and($list) }.may_hold(word)
            && $crate::text::among(word, $list)
    }};
}
pub(crate) use among_constant;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_word_passes_and_most_others_do_not() {
        let lists = ["a rm  rmdir", "", "é --force"];
        let outline = Outline::NONE.and_all(&lists);
        assert!(lists.iter().flat_map(|it| it.split_whitespace()).all(|it| outline.may_hold(it)));
        assert!(!["", "cat", "grep", "python"].iter().any(|word| outline.may_hold(word)));
    }
}
