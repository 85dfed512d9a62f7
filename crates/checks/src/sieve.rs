//! Rules out most patterns for a whole output, so that it is searched for only a few.

use crate::output::lines_with;
use crate::pattern;

const CLASSES: usize = 64;
/// Each letter is a class of its own. So are all digits together, and all blanks.
const CLASS: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0_u8;
    while byte < u8::MAX {
        byte += 1;
        classes[byte as usize] = match byte {
            b'\t' | b' ' => 0,
            b'0'..=b'9' => 1,
            b'a'..=b'z' => 2 + (byte - b'a'),
            b'A'..=b'Z' => 28 + (byte - b'A'),
            _ => 54 + byte % 10,
        };
    }
    classes
};

/// An output, and which classes of bytes follow one another anywhere in it.
pub struct Sieve<'a> {
    output: &'a str,
    pairs: [bool; CLASSES * CLASSES],
}

fn pair(first: u8, second: u8) -> usize {
    let class = |byte: u8| usize::from(CLASS[usize::from(byte)]) % CLASSES;
    class(first) * CLASSES + class(second)
}

impl<'a> Sieve<'a> {
    pub fn of(output: &'a str) -> Self {
        let mut sieve = Self { output, pairs: [false; CLASSES * CLASSES] };
        let mut previous = b'\n';
        for &byte in output.as_bytes() {
            sieve.pairs[pair(previous, byte)] = true;
            previous = byte;
        }
        sieve
    }

    /// False only if the output does not hold the text.
    pub fn may_hold(&self, text: &str) -> bool {
        text.as_bytes().windows(2).all(|bytes| self.pairs[pair(bytes[0], bytes[1])])
    }

    /// The lines that may match the pattern, each with the offset of its end.
    pub(crate) fn candidates<'p>(
        &self,
        pattern: &'p str,
    ) -> Option<impl Iterator<Item = (usize, &'a str)> + use<'a, 'p>> {
        pattern::has_only_pairs(pattern, |first, second| self.pairs[pair(first, second)])
            .then(|| lines_with(self.output, pattern::keyword(pattern)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// Pieces of a pattern, each with a text that it matches.
    const PIECES: &[(&str, &str)] = &[
        ("ok", "ok"),
        ("E:", "E:"),
        ("✕", "✕"),
        ("7", "7"),
        (" ", "\t "),
        ("*", ""),
        ("*", "any"),
        (r"\*", "*"),
        (r"\{", "{"),
        (r"\ ", " "),
        (r"\é", "é"),
        ("{n}", "1.25"),
        ("{passed}", "12"),
        ("{name}", "a name"),
        ("{counts}", "3 passed"),
    ];

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Config::default() })]

        #[test]
        fn no_matching_line_is_ruled_out(pieces in prop::collection::vec(prop::sample::select(PIECES), 1..7)) {
            let (pattern, line): (String, String) = pieces.into_iter().unzip();
            if pattern::matches(&pattern, &line).is_some() {
                prop_assert_eq!(Sieve::of(&line).candidates(&pattern).into_iter().flatten().count(), 1);
            }
        }
    }

    #[test]
    fn a_pattern_whose_keyword_is_there_can_still_be_ruled_out() {
        let sieve = Sieve::of("nothing in here");
        assert!(sieve.candidates("* in {n}s").is_none());
        assert!(sieve.candidates("* in here").is_some());
    }
}
