//! Looking for an original's literals in a rewrite.

use std::collections::HashSet;

use super::formula::tight;
use super::gather::{gather, is_measure};
use super::number::{Numeral, Quantity, numerals};
use super::{Literal, LiteralKind};
use crate::record::Record;

/// All that a text says, in the forms that literals are compared in.
pub(crate) struct Kept {
    /// With single spaces, and a NUL between two fields.
    spaced: String,
    tight: String,
    hint: String,
    /// Without `G:` and `A:` words.
    counted: String,
    own: HashSet<Literal>,
}

impl Kept {
    /// What a rewrite says. Granularity, affect, flags and the names of other memories are left out.
    pub(crate) fn by(record: &Record) -> Kept {
        let fields = [
            record.domain(),
            Some(&record.fields.body),
            record.location(),
            record.source(),
            record.hint(),
        ];
        let mut parts: Vec<String> = fields.into_iter().flatten().map(spaced).collect();
        parts.extend(record.triplets().iter().map(|triplet| spaced(&triplet.to_string())));
        parts.extend(record.cites().iter().map(|cite| spaced(&cite.to_string())));
        let spaced = parts.join(" \0 ");
        let hint: Vec<_> =
            record.hint().unwrap_or_default().lines().filter(|line| !line.is_empty()).collect();
        Kept {
            tight: tight(&spaced),
            hint: format!("\n{}\n", hint.join("\n").trim_start()),
            counted: spaced
                .split(' ')
                .filter(|word| !is_measure(word))
                .collect::<Vec<_>>()
                .join(" "),
            own: gather(record).into_iter().collect(),
            spaced,
        }
    }

    /// Those of `literals` that are not there.
    pub(crate) fn lacks(&self, mut literals: Vec<Literal>) -> Vec<Literal> {
        let quantities = quantities(&self.counted);
        literals.retain(|literal| !self.own.contains(literal) && !self.has(literal, &quantities));
        literals
    }

    fn has(&self, Literal { kind, text }: &Literal, quantities: &HashSet<Quantity<'_>>) -> bool {
        match kind {
            LiteralKind::Block => {
                let forms = [text.clone(), dedented(text)];
                forms.iter().any(|form| {
                    let form = form.trim_start();
                    self.hint.contains(&format!("\n{form}\n"))
                        || self.hint.contains(&format!(" {form}\n"))
                })
            }
            LiteralKind::Number => numerals(text).iter().all(|numeral| match numeral {
                Numeral::Quantity { quantity, .. } => quantities.contains(quantity),
                Numeral::Name(name) => stands_in(&self.spaced, name, &['.']),
            }),
            LiteralKind::Name => stands_in(&self.spaced, text, &['.']),
            LiteralKind::Formula => {
                stands_in(&self.spaced, text, &['.'])
                    || stands_in(&self.tight, &tight(text), &['.'])
            }
            _ => stands_in(&self.spaced, &spaced(text), JOINERS),
        }
    }

    /// Whether `text` holds `place` whole, perhaps with its line number elsewhere.
    pub(crate) fn mentions(text: &str, place: &str) -> bool {
        let (file, line) = place.rsplit_once(':').unwrap_or((place, ""));
        stands_in(text, place, JOINERS)
            || line.parse::<u32>().is_ok()
                && stands_in(text, file, JOINERS)
                && stands_in(text, line, &['.'])
    }
}

/// What makes `--force-with-lease` something other than `--force`, and `a/b.rs.bak` than `b.rs`.
const JOINERS: &[char] = &['.', '-', '_', '/', '\\'];

/// Whether `needle` is in `text`, other than as part of a longer word.
fn stands_in(text: &str, needle: &str, joiners: &[char]) -> bool {
    let in_word = |c: char| c.is_ascii_alphanumeric();
    let reaches = |edge: Option<char>, next: Option<char>, beyond: Option<char>| {
        let joined = next.is_some_and(|c| joiners.contains(&c)) && beyond.is_some_and(in_word);
        edge.is_some_and(|c| c.is_alphanumeric() || joiners.contains(&c))
            && (next.is_some_and(in_word) || joined)
    };
    text.match_indices(needle).any(|(at, _)| {
        let (mut before, mut after) = (text[..at].chars(), text[at + needle.len()..].chars());
        let is_rooted = joiners.contains(&'/') && text[..at].ends_with(['/', '~']);
        !is_rooted
            && !reaches(needle.chars().next(), before.next_back(), before.next_back())
            && !reaches(needle.chars().next_back(), after.next(), after.next())
    })
}

fn spaced(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").replace("\\rightarrow", "→")
}

fn dedented(block: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = block.lines().map(indent).min().unwrap_or(0);
    block.lines().map(|line| &line[common..]).collect::<Vec<_>>().join("\n")
}

/// Every quantity that `text` can be said to state: `<5 days` keeps `5 days` and `5`, and `3-5s`
/// keeps `3` and `5s`.
fn quantities(text: &str) -> HashSet<Quantity<'_>> {
    const MOST_PARTS: usize = 32;
    let mut all = HashSet::new();
    for numeral in numerals(text) {
        let Numeral::Quantity { quantity, unit_apart, .. } = numeral else { continue };
        let is_thousands = quantity.digits.split(',').skip(1).all(|group| group.len() == 3);
        let parts = quantity.digits.split(|c| matches!(c, '-' | '/') || c == ',' && !is_thousands);
        for (index, digits) in
            std::iter::once(quantity.digits).chain(parts.take(MOST_PARTS)).enumerate()
        {
            let sign = if index > 1 { "" } else { quantity.sign };
            let may_omit_unit = unit_apart || digits != quantity.digits;
            for comparison in [quantity.comparison, ""] {
                for sign in [sign, sign.trim_start_matches('+')] {
                    let stated = Quantity { comparison, sign, digits, ..quantity };
                    all.insert(stated);
                    all.extend(may_omit_unit.then_some(Quantity { unit: "", ..stated }));
                }
            }
        }
    }
    all
}
