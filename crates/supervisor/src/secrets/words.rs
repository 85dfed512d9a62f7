//! Finds the words of a text in blocks of bits. A loop over bytes mispredicts at each end of each word.

use std::ops::Range;

const BLOCK: usize = 64;

pub(super) fn is_word_byte(byte: u8) -> bool {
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

pub(super) struct Words<'a> {
    bytes: &'a [u8],
    /// The number of the block that was last looked at, and which of its bytes are of words.
    block: (usize, u64),
}

impl<'a> Words<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        Self { bytes: text.as_bytes(), block: (usize::MAX, 0) }
    }

    #[inline]
    pub(super) fn next_from(&mut self, from: usize) -> Option<Range<usize>> {
        let (bytes, first) = (self.bytes, self.find(from, true)?);
        let end = self.find(first, false).unwrap_or(bytes.len());
        // In JSON and in quoted code, `\n` ends a line and is no part of the next word.
        let is_escape =
            first > 0 && bytes[first - 1] == b'\\' && matches!(bytes[first], b'n' | b't' | b'r');
        Some(first + usize::from(is_escape)..end)
    }

    #[inline]
    fn find(&mut self, mut at: usize, is_word: bool) -> Option<usize> {
        while at < self.bytes.len() {
            let (number, offset) = (at / BLOCK, at % BLOCK);
            if self.block.0 != number {
                self.block = (number, word_bits(&self.bytes[at - offset..]));
            }
            match (if is_word { self.block.1 } else { !self.block.1 }) >> offset {
                0 => at += BLOCK - offset,
                bits => return Some(at + bits.trailing_zeros() as usize),
            }
        }
        None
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
