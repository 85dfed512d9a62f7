//! Finds the words of a text in blocks of bits. A loop over bytes mispredicts at each end of each word.

use std::ops::Range;

const BLOCK: usize = 64;

pub(crate) fn is_word_byte(byte: u8) -> bool {
    const IS_WORD_BYTE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
            byte += 1;
        }
        table
    };
    IS_WORD_BYTE[usize::from(byte)]
}

pub(crate) struct Words<'a> {
    bytes: &'a [u8],
    /// Where the last word ended, and where the next block starts.
    end: usize,
    next_block: usize,
    /// The places in the current block where a word starts or ends, of those not yet passed.
    edges: u64,
    /// 1 if the current block ends within a word.
    carry: u64,
}

impl<'a> Words<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        Self { bytes: text.as_bytes(), end: 0, next_block: 0, edges: 0, carry: 0 }
    }

    #[inline]
    pub(crate) fn next_from(&mut self, from: usize) -> Option<Range<usize>> {
        if from != self.end {
            (self.next_block, self.edges, self.carry) = (from, 0, 0);
        }
        let (bytes, first) = (self.bytes, self.next_edge()?);
        self.end = self.next_edge()?;
        // In JSON and in quoted code, `\n` ends a line and is no part of the next word.
        let is_escape = bytes.get(first.wrapping_sub(1)) == Some(&b'\\')
            && matches!(bytes[first], b'n' | b't' | b'r');
        Some(first + usize::from(is_escape)..self.end)
    }

    #[inline]
    fn next_edge(&mut self) -> Option<usize> {
        while self.edges == 0 {
            let bits = word_bits(self.bytes.get(self.next_block..)?);
            (self.edges, self.carry) = (bits ^ (bits << 1 | self.carry), bits >> (BLOCK - 1));
            self.next_block += BLOCK;
        }
        let edge = self.next_block - BLOCK + self.edges.trailing_zeros() as usize;
        self.edges &= self.edges - 1;
        Some(edge)
    }
}

/// A bit for each word byte of the first block. It is written so that it compiles to vector code.
#[inline(never)]
fn word_bits(bytes: &[u8]) -> u64 {
    let mut block = bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut block = [0; BLOCK];
        block[..bytes.len()].copy_from_slice(bytes);
        block
    });
    for byte in &mut block {
        let is_letter = (*byte | 0x20).wrapping_sub(b'a') < 26;
        *byte = u8::from(
            is_letter | (byte.wrapping_sub(b'0') < 10) | (*byte == b'_') | (*byte == b'-'),
        );
    }
    // The product gathers the lowest bits of eight bytes in its highest byte.
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    block.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight))
}

#[cfg(test)]
mod tests {
    use super::{Words, is_word_byte};

    #[test]
    fn words_are_found_wherever_a_block_ends() {
        for (gap, length) in (0..140).flat_map(|gap| [1, 63, 64, 65, 130].map(|it| (gap, it))) {
            for ending in ["", "é b-2"] {
                let text = format!("{}{}{ending}", " ".repeat(gap), "a".repeat(length));
                let mut words = Words::of(&text);
                let first = words.next_from(0);
                let found = std::iter::successors(first, |word| words.next_from(word.end));
                let expected = text.split(|c| !u8::try_from(c).is_ok_and(is_word_byte));
                assert!(found.map(|word| &text[word]).eq(expected.filter(|it| !it.is_empty())));
            }
        }
    }
}
