//! A prefilter: which kinds of rule may apply to a word. For nearly every word, none may.

use std::ops::Range;

use crate::rules::{DOTTED_TOKENS, LISTS, NAMES, POSITIONS, QUALIFIERS, TOKENS};

pub(crate) const NAME: u8 = 1;
pub(crate) const QUALIFIER: u8 = 2;
pub(crate) const COMMAND: u8 = 4;
pub(crate) const LIST: u8 = 8;
pub(crate) const SHAPE: u8 = 16;
pub(crate) const FILE: u8 = 32;
/// This one is kept by a word's first letters, and the others by its last.
const TOKEN: u8 = 64;

const HASH_BITS: u32 = 12;
const SHORTEST_TOKEN: usize = 18;

/// For each hash of three or four letters, the kinds of rule that have them.
static KINDS: [u8; 1 << HASH_BITS] = TABLES.0;
/// For each hash of a word's last three letters, the least length at which a rule may apply to it.
static LEAST_LENGTHS: [u8; 1 << HASH_BITS] = TABLES.1;

const TABLES: ([u8; 1 << HASH_BITS], [u8; 1 << HASH_BITS]) = {
    let (mut kinds, mut least) = ([0; 1 << HASH_BITS], [SHORTEST_TOKEN as u8; 1 << HASH_BITS]);
    macro_rules! add {
        ($rows:expr, $row:pat => $word:expr, $kind:expr) => {
            let mut rows: &[_] = $rows;
            while let [$row, rest @ ..] = rows {
                let (letters, length) = (
                    last_four($word.as_bytes()),
                    $word.len() + if $kind == QUALIFIER { 3 } else { 0 },
                );
                kinds[hash(letters)] |= $kind;
                // Of a word of two letters, the byte before it is read too.
                let mut before = 0;
                while before < if $word.len() == 2 { 32 } else { 1 } && $kind != TOKEN {
                    let least = &mut least[hash(letters & !0xff | before << 8)];
                    *least = if length < *least as usize { length as u8 } else { *least };
                    before += 1;
                }
                rows = rest;
            }
        };
    }
    add!(NAMES, (word, ..) => word, NAME);
    add!(QUALIFIERS, word => word, QUALIFIER);
    add!(POSITIONS, (word, ..) => word, COMMAND);
    add!(LISTS, (word, _) => word, LIST);
    add!(DOTTED_TOKENS, word => word, SHAPE);
    add!(TOKENS, (word, _) => word.split_at(3).0, TOKEN);
    add!(&["eyJ"], word => word, TOKEN);
    add!(&["tcp", "unix", "Basic", "Bearer", "-END", "services", "webhooks", "webhookb2"], word => word, SHAPE);
    add!(&["diff", "env"], word => word, FILE);
    (kinds, least)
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
pub(crate) fn by_end(word: &[u8]) -> u8 {
    let letters = last_four(word);
    let is_pw = letters >> 16 == last_four(b"pw") >> 16;
    ((KINDS[hash(letters)] | KINDS[hash(letters & !0xff)]) & !TOKEN) | u8::from(is_pw)
}

/// The kinds of rule that may apply to the word.
#[inline]
pub(crate) fn kinds(text: &[u8], place: &Range<usize>) -> u8 {
    let Some(&[one, two, three, last, next]) = text.get(place.end.wrapping_sub(4)..=place.end)
    else {
        return by_surroundings(text, place);
    };
    let by_end = LEAST_LENGTHS[hash(u32::from_le_bytes([one, two, three, last]) & 0x1f1f_1f00)];
    let least = by_end
        .min(if next == b':' || next == b'$' { 1 } else { u8::MAX })
        .min(if last.is_ascii_lowercase() { u8::MAX } else { 7 });
    // One branch costs less than several that are each hard to predict.
    let is_marked = (usize::from(least) <= place.len()) | (text.get(place.start) == Some(&b'-'));
    if is_marked { by_surroundings(text, place) } else { 0 }
}

#[inline]
fn by_surroundings(text: &[u8], place: &Range<usize>) -> u8 {
    let (word, next) = (&text[place.clone()], text.get(place.end).copied().unwrap_or(b'\n'));
    if word.is_empty() {
        return 0;
    }
    let mut kinds = by_end(word);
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
        (_, b':', Some(b'/')) | (Some(b'@'), b':', Some(b'0'..=b'9')) | (Some(b'$'), b'$', _) => {
            SHAPE
        }
        (_, b':', Some(b'A')) | (Some(b':'), b':', Some(b'*' | b'a'..=b'z')) => SHAPE,
        (Some(b'.' | b'/'), b':', _) => FILE,
        _ => 0,
    };
    if word[0] != b'-' && !matches!(next, b' ' | b'(' | b'=' | b':' | b'\n' | b'"' | b'\'' | b';') {
        kinds &= !COMMAND;
    }
    // No value follows the owner of a field, or a folder.
    if matches!(next, b'.' | b'/' | b';') && word[0] != b'-' {
        kinds &= SHAPE | FILE | COMMAND;
    }
    kinds & !QUALIFIER
}

/// The last two letters of each row's word.
pub(crate) const fn last_letters<T, const ROWS: usize>(rows: &[(&str, T, &str)]) -> [u16; ROWS] {
    let (mut letters, mut row) = ([0; ROWS], 0);
    while row < ROWS {
        letters[row] = (last_four(rows[row].0.as_bytes()) >> 16) as u16;
        row += 1;
    }
    letters
}

/// The rows whose last two letters are those of the word.
pub(crate) fn rows_ending_like<'a, T>(
    rows: &'a [T],
    letters: &'a [u16],
    word: &str,
) -> impl Iterator<Item = &'a T> {
    let own = (last_four(word.as_bytes()) >> 16) as u16;
    rows.iter().zip(letters).filter(move |(_, letters)| **letters == own).map(|(row, _)| row)
}
