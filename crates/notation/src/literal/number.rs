//! Numbers, with the comparison, sign and unit that give them their meaning.

use std::ops::Range;

use super::listed;

/// Spellings of each comparison, the usual one first. The first match wins.
const COMPARISONS: [&[&str]; 6] = [
    &["<=", "≤", "at most", "up to", "no more than"],
    &[">=", "≥", "at least", "no less than", "no fewer than"],
    &["!=", "≠"],
    &["<", "less than", "fewer than", "under", "below"],
    &[">", "more than", "greater than", "over", "above", "exceeds"],
    &["~", "≈"],
];

/// Spellings of each unit that may stand apart from its number, the usual one first.
const UNITS: [&str; 23] = [
    "ns nanosecond nanoseconds",
    "µs us microsecond microseconds",
    "ms millisecond milliseconds 毫秒",
    "s sec secs second seconds 秒",
    "min mins minute minutes 分钟",
    "h hr hrs hour hours 小时",
    "d day days 天",
    "w week weeks",
    "mo month months",
    "y yr year years",
    "% percent",
    "x × times",
    "k K thousand",
    "M million",
    "bn billion",
    "B byte bytes",
    "bit bits",
    "KB kB kilobytes",
    "MB megabytes",
    "GB gigabytes",
    "TB terabytes",
    "px pixels",
    "°C ℃",
];
const OTHER_UNITS: &str =
    "KiB MiB GiB TiB Kb Mb Gb Kbps Mbps Gbps Hz kHz MHz GHz rps qps fps mm cm km kg mg °F USD EUR";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Quantity<'a> {
    pub(super) comparison: &'static str,
    pub(super) sign: &'static str,
    pub(super) currency: &'a str,
    /// With the separators between them: `1,000`, `2.1.3`, `2026-03-02`.
    pub(super) digits: &'a str,
    pub(super) unit: &'a str,
}

#[derive(Debug)]
pub(super) enum Numeral<'a> {
    Quantity {
        quantity: Quantity<'a>,
        span: Range<usize>,
        unit_apart: bool,
    },
    /// Letters and then digits: `v2.1.3`.
    Name(&'a str),
}

pub(super) fn numerals(text: &str) -> Vec<Numeral<'_>> {
    let mut numerals = Vec::new();
    let mut done = 0;
    while let Some(found) = text[done..].find(|c: char| c.is_ascii_digit()) {
        let at = done + found;
        let word_start =
            done + text[done..at].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
        if word_start < at {
            done = at + joined(&text[at..], u8::is_ascii_alphanumeric, b".");
            numerals.push(Numeral::Name(&text[word_start..done]));
            continue;
        }
        let is_fraction = text[done..at]
            .strip_suffix('.')
            .is_some_and(|before| !before.ends_with(|c: char| c.is_alphanumeric() || c == '.'));
        let start = at - usize::from(is_fraction);
        let end = at + digits(&text[at..]);
        let (before, currency) = strip(&text[..start], &["$", "€", "£", "¥"]);
        let (before, sign) = sign(before);
        let (before, comparison) = comparison(before);
        let (unit, length, unit_apart) = unit(&text[end..]);
        let quantity = Quantity { comparison, sign, currency, digits: &text[start..end], unit };
        done = end + length;
        numerals.push(Numeral::Quantity { quantity, span: before.len()..done, unit_apart });
    }
    numerals
}

/// The length of the number that starts `text`, with any exponent.
fn digits(text: &str) -> usize {
    let length = joined(text, u8::is_ascii_digit, b".,_:/-");
    match text.as_bytes()[length..] {
        [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] => {
            length + 2 + joined(&text[length + 2..], u8::is_ascii_digit, b"")
        }
        _ => length,
    }
}

/// The length of the run of `members` that starts `text`, crossing a separator that a digit follows.
fn joined(text: &str, member: fn(&u8) -> bool, separators: &[u8]) -> usize {
    let bytes = text.as_bytes();
    let continues = |at: usize| {
        member(&bytes[at])
            || separators.contains(&bytes[at]) && bytes.get(at + 1).is_some_and(u8::is_ascii_digit)
    };
    (0..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

fn strip<'a>(text: &'a str, ends: &[&'static str]) -> (&'a str, &'static str) {
    ends.iter().find_map(|&end| Some((text.strip_suffix(end)?, end))).unwrap_or((text, ""))
}

fn sign(text: &str) -> (&str, &'static str) {
    match strip(text, &["-", "−", "+", "±"]) {
        // A hyphen, or the `+` between two terms.
        (before, "-" | "+")
            if before.ends_with(|c: char| c.is_ascii_alphanumeric() || "%)-+".contains(c)) =>
        {
            (text, "")
        }
        (before, "−") => (before, "-"),
        signed => signed,
    }
}

fn comparison(text: &str) -> (&str, &'static str) {
    let near = text.strip_suffix([' ', '-', '_']).unwrap_or(text);
    let ends_with = |spelling: &str| {
        let (before, end) = near.split_at_checked(near.len().checked_sub(spelling.len())?)?;
        let same = end.replace(['-', '_'], " ").eq_ignore_ascii_case(spelling);
        let is_word = spelling.starts_with(char::is_alphabetic);
        let is_part = if is_word {
            before.ends_with(char::is_alphanumeric)
        } else {
            spelling == ">" && before.ends_with(['-', '=', '>'])
        };
        (same && !is_part).then_some(before)
    };
    let found = COMPARISONS
        .iter()
        .find_map(|spellings| Some((spellings.iter().find_map(|s| ends_with(s))?, spellings[0])));
    found.unwrap_or((text, ""))
}

/// The unit that starts `text`, how far it reaches, and whether it stands apart.
fn unit(text: &str) -> (&str, usize, bool) {
    let rest = text.strip_prefix([' ', '\u{a0}', '-', '_']).unwrap_or(text);
    let apart = rest.len() < text.len();
    let word = &rest[..rest
        .find(|c: char| !c.is_ascii_alphanumeric() && !"µ°".contains(c))
        .unwrap_or(rest.len())];
    let known = UNITS.iter().find_map(|spellings| {
        // Signs and Chinese units have no word boundary after them.
        let fits =
            |spelling: &&str| *spelling == word || word.is_empty() && rest.starts_with(spelling);
        Some((spellings.split(' ').next()?, spellings.split(' ').find(fits)?.len()))
    });
    match known {
        Some((unit, length)) => (unit, text.len() - rest.len() + length, apart),
        None if !apart || listed(OTHER_UNITS, word) => {
            (word, text.len() - rest.len() + word.len(), apart)
        }
        None => ("", 0, false),
    }
}
