//! Tells at once of nearly every word that no rule applies to it, and of the rest which kinds may.

use std::ops::Range;

use super::rules::{ADDRESSES, LISTS, NAMES, POSITIONS, QUALIFIERS, TOKENS};

pub(super) const NAME: u8 = 1;
pub(super) const QUALIFIER: u8 = 2;
pub(super) const COMMAND: u8 = 4;
pub(super) const LIST: u8 = 8;
pub(super) const SHAPE: u8 = 16;
pub(super) const FILE: u8 = 32;
/// This one is kept by a word's first letters, and the others by its last.
const TOKEN: u8 = 64;

const HASH_BITS: u32 = 13;
const SHORTEST_TOKEN: usize = 18;

/// For each hash of three or four letters, the kinds of rule that have them.
static KINDS: [u8; 1 << HASH_BITS] = {
    let mut kinds = [0; 1 << HASH_BITS];
    macro_rules! add {
        ($rows:expr, $word:pat => $letters:expr, $kind:expr) => {
            let mut rows: &[_] = $rows;
            while let [$word, rest @ ..] = rows {
                (kinds[hash(last_four($letters))], rows) =
                    (kinds[hash(last_four($letters))] | $kind, rest);
            }
        };
    }
    add!(NAMES, (word, ..) => word.as_bytes(), NAME);
    add!(QUALIFIERS, word => word.as_bytes(), QUALIFIER);
    add!(POSITIONS, (word, ..) => word.as_bytes(), COMMAND);
    add!(LISTS, (word, _) => word.as_bytes(), LIST);
    add!(ADDRESSES, (word, _) => word.as_bytes(), SHAPE);
    add!(TOKENS, (word, _) => word.as_bytes().split_at(3).0, TOKEN);
    add!(&["eyJ"], word => word.as_bytes(), TOKEN);
    add!(&["tcp", "unix", "Basic", "Bearer", "-END", "hvs", "hvb", "ya29"], word => word.as_bytes(), SHAPE);
    add!(&["diff", "env"], word => word.as_bytes(), FILE);
    kinds
};

/// Without their case.
const fn last_four(word: &[u8]) -> u32 {
    0x1f1f_1f1f
        & match *word {
            [.., one, two, three, four] => u32::from_le_bytes([one, two, three, four]),
            [two, three, four] => u32::from_le_bytes([0, two, three, four]),
            [three, four] => u32::from_le_bytes([0, 0, three, four]),
            _ => 0,
        }
}

const fn hash(letters: u32) -> usize {
    (letters.wrapping_mul(0x9e37_79b1) >> (32 - HASH_BITS)) as usize
}

/// The kinds of rule that have a word which ends like this one.
#[inline]
pub(super) fn by_end(word: &[u8]) -> u8 {
    by_letters(last_four(word))
}

#[inline]
fn by_letters(letters: u32) -> u8 {
    let is_pw = letters >> 16 == last_four(b"pw") >> 16;
    ((KINDS[hash(letters)] | KINDS[hash(letters & !0xff)]) & !TOKEN) | u8::from(is_pw)
}

/// The kinds of rule that may apply to the word.
#[inline]
pub(super) fn kinds(text: &[u8], place: &Range<usize>) -> u8 {
    let word = &text[place.clone()];
    // The byte before a short word is read with it and masked, which spares a branch on its length.
    let letters = text[..place.end].last_chunk().map_or_else(
        || last_four(word),
        |four: &[u8; 4]| last_four(four) & (u32::MAX << (8 * (4 - word.len().clamp(1, 4)))),
    );
    let (kinds, next) = (by_letters(letters), text.get(place.end).copied().unwrap_or(b'\n'));
    let (Some(first), Some(last)) = (word.first(), word.last()) else { return 0 };
    // One branch costs less than several that are each hard to predict.
    let is_marked = (kinds & !QUALIFIER != 0)
        | ((word.len() >= 7) & ((kinds != 0) | !last.is_ascii_lowercase()))
        | (word.len() >= SHORTEST_TOKEN)
        | (next == b':')
        | (next == b'$')
        | ((*first == b'-') & (word.len() > 1))
        | ((*last == b'G') & (word.len() == 2));
    if !is_marked { 0 } else { by_surroundings(text, place, kinds, next) }
}

#[inline]
fn by_surroundings(text: &[u8], place: &Range<usize>, mut kinds: u8, next: u8) -> u8 {
    let word = &text[place.clone()];
    let (before, beyond) = (text.get(place.start.wrapping_sub(1)), text.get(place.end + 1));
    let is_given = || {
        matches!(next, b'=' | b':' | b'"' | b'\'' | b'\\' | b'>' | b'\n')
            || (next == b' ' && matches!(beyond, Some(b'=' | b' ' | b':' | b'"')))
    };
    let is_unusual =
        kinds & QUALIFIER != 0 || word.last().is_some_and(|last| !last.is_ascii_lowercase());
    if is_unusual
        && word.len() >= 7
        && !word[0].is_ascii_digit()
        && (is_given() || word.starts_with(b"--p"))
    {
        kinds |= NAME;
    }
    if word.len() >= SHORTEST_TOKEN && KINDS[hash(last_four(&word[..3]))] & TOKEN != 0 {
        kinds |= SHAPE;
    }
    kinds |= match word {
        [b'-', b'-', b'-', .., b'N'] | b"SG" => SHAPE,
        [b'-', letter, ..] | [b'-', b'-', letter, ..]
            if letter.is_ascii_alphabetic() && before == Some(&b' ') =>
        {
            COMMAND
        }
        _ => 0,
    };
    kinds |= match (before, next, beyond) {
        (_, b':', Some(b'/')) | (Some(b'$'), b'$', _) => SHAPE,
        (_, b':', Some(b'A')) | (Some(b':'), b':', Some(b'*' | b'a'..=b'z')) => SHAPE,
        (Some(b'.' | b'/'), b':', _) => FILE,
        _ => 0,
    };
    kinds & !QUALIFIER
}

/// The last two letters of each row's word.
pub(super) const fn last_letters<T, const ROWS: usize>(rows: &[(&str, T, &str)]) -> [u16; ROWS] {
    let (mut letters, mut row) = ([0; ROWS], 0);
    while row < ROWS {
        letters[row] = (last_four(rows[row].0.as_bytes()) >> 16) as u16;
        row += 1;
    }
    letters
}

/// The rows whose last two letters are those of the word.
pub(super) fn rows_ending_like<'a, T>(
    rows: &'a [T],
    letters: &'a [u16],
    word: &str,
) -> impl Iterator<Item = &'a T> {
    let own = (last_four(word.as_bytes()) >> 16) as u16;
    rows.iter().zip(letters).filter(move |(_, letters)| **letters == own).map(|(row, _)| row)
}
