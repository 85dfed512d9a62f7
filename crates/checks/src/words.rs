//! Lists written as one string of space-separated words, which keeps the tables short.

/// The standard search takes this many places at once. With fewer to try, it is slower than a loop.
pub const VECTOR: usize = 16;

/// Whether `word` is one of the space-separated words of `list`.
#[inline]
pub fn among(word: &str, list: &str) -> bool {
    let Some(first) = word.bytes().next() else { return false };
    let places = (list.len() + 1).saturating_sub(word.len());
    // The search for the bare letters is far quicker, and nearly always says no.
    if places > VECTOR && !list.contains(word) {
        return false;
    }
    let list = list.as_bytes();
    let stands_at = |at: usize| {
        list[at] == first
            && (at == 0 || list[at - 1] == b' ')
            && list[at..].split(|byte| *byte == b' ').next() == Some(word.as_bytes())
    };
    (0..places).any(stands_at)
}

/// Tells at once of most words that they are in none of many lists. It is filled while compiling.
pub(crate) struct Outlines([u32; 64]);

impl Outlines {
    pub(crate) const NONE: Self = Self([0; 64]);

    pub(crate) const fn add(&mut self, list: &str) {
        let (mut rest, mut length) = (list.as_bytes(), 0);
        while !rest.is_empty() {
            if length < rest.len() && rest[length] != b' ' {
                length += 1;
                continue;
            }
            let (word, after) = rest.split_at(length);
            let (row, bit) = outline(word);
            self.0[row] |= bit;
            (rest, length) = (after.trim_ascii_start(), 0);
        }
    }

    pub(crate) fn may_hold(&self, word: &str) -> bool {
        let (row, bit) = outline(word.as_bytes());
        self.0[row] & bit != 0
    }
}

/// A word's first byte, last byte and length.
const fn outline(word: &[u8]) -> (usize, u32) {
    match word {
        [first, .., last] => ((*first as usize + 7 * word.len()) % 64, 1 << (*last % 32)),
        _ => (0, 1),
    }
}

/// Whether an argument is one of the flags, alone or before `=`.
pub(crate) fn has_flag(args: &[String], flags: &str) -> bool {
    args.iter().any(|arg| among(arg.split(['=']).next().unwrap_or(arg), flags))
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
