//! A file as a set of lines, by which work is followed from one version to the next.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;
use sakshi_text::Digest;

/// A line without its spacing and with one kind of quote, and which of its repeats it is. So a
/// formatter leaves most keys as they were.
pub(crate) type Key = u64;

#[derive(Debug, Default)]
pub(crate) struct Lines {
    /// Each with its text.
    pub(crate) all: HashMap<Key, Vec<u8>>,
    pub(crate) is_binary: bool,
    pub(crate) has_conflict: bool,
}

pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(8000)].contains(&0)
}

impl Lines {
    /// Lines without a letter or a digit say nothing of whose work they are, and are left out.
    pub(crate) fn of(bytes: &[u8]) -> Self {
        if is_binary(bytes) {
            return Self {
                all: [(Digest::of(bytes).low_bits(63), Vec::new())].into(),
                is_binary: true,
                has_conflict: false,
            };
        }
        let (mut lines, mut repeats, mut bare) =
            (Self::default(), HashMap::<_, u64>::new(), Vec::new());
        for line in bytes.lines().filter(|line| words(line).next().is_some()) {
            if [b"<<<<<<< ", b">>>>>>> ", b"||||||| "].iter().any(|mark| line.starts_with(*mark)) {
                lines.has_conflict = true;
                continue;
            }
            bare.clear();
            let solid = line.iter().filter(|byte| !byte.is_ascii_whitespace());
            bare.extend(solid.map(|byte| if *byte == b'\'' { b'"' } else { *byte }));
            let text = Digest::of(bare.trim_end_with(|c| c == ';' || c == ','));
            let repeat =
                repeats.entry(text.low_bits(63)).and_modify(|count| *count += 1).or_default();
            lines.all.insert(text.and_count(*repeat).low_bits(63), line.to_vec());
        }
        lines
    }

    pub(crate) fn has(&self, key: Key) -> bool {
        self.all.contains_key(&key)
    }

    /// Those that the other lacks.
    pub(crate) fn beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Key, &'a [u8])> {
        self.all
            .iter()
            .filter(|(key, _)| !other.has(**key))
            .map(|(key, text)| (*key, text.as_slice()))
    }

    pub(crate) fn words(&self) -> HashSet<&[u8]> {
        self.all.values().flat_map(|line| words(line)).collect()
    }
}

pub(crate) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_')
        .filter(|word| !word.is_empty())
}

/// How much of their words two lines share, in per cent, if one reads as an edit of the other.
pub(crate) fn likeness(one: &HashSet<&[u8]>, other: &HashSet<&[u8]>) -> Option<usize> {
    (200 * one.intersection(other).count())
        .checked_div(one.len() + other.len())
        .filter(|it| *it >= 60)
}
