//! A cell as a score.

const PASSES: [&str; 20] = [
    "pass",
    "passed",
    "true",
    "yes",
    "y",
    "ok",
    "success",
    "succeeded",
    "resolved",
    "solved",
    "correct",
    "✓",
    "✔",
    "✅",
    "wahr",
    "vrai",
    "verdadero",
    "vero",
    "ja",
    "oui",
];
const FAILURES: [&str; 20] = [
    "fail",
    "failed",
    "false",
    "no",
    "n",
    "failure",
    "unresolved",
    "unsolved",
    "incorrect",
    "wrong",
    "✗",
    "✘",
    "❌",
    "falsch",
    "faux",
    "falso",
    "nein",
    "non",
    "not resolved",
    "not solved",
];
const BLANKS: [&str; 10] = ["", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"];

/// Larger scores could overflow a sum of squares.
const LARGEST: f64 = 1e50;

/// The mark between a number's whole part and its fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// What a cell holds. Each number is given as read with a decimal point, and with a decimal comma.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Score {
    Blank,
    /// It has one reading, which may show which mark its file uses.
    Plain(f64, Option<Decimal>),
    /// Such as `1,234`.
    Ambiguous {
        point: f64,
        comma: f64,
    },
    Unreadable,
}

impl Score {
    pub(crate) fn read(cell: &str) -> Self {
        let word = cell.to_lowercase();
        match (number(&word, '.', ','), number(&word, ',', '.')) {
            (Some(point), Some(comma)) if point != comma => Self::Ambiguous { point, comma },
            (Some(value), Some(_)) => Self::Plain(value, None),
            (Some(value), None) => Self::Plain(value, Some(Decimal::Point)),
            (None, Some(value)) => Self::Plain(value, Some(Decimal::Comma)),
            _ if BLANKS.contains(&&*word) => Self::Blank,
            _ if PASSES.contains(&&*word) => Self::Plain(1.0, None),
            _ if FAILURES.contains(&&*word) => Self::Plain(0.0, None),
            _ => Self::Unreadable,
        }
    }

    pub(crate) fn is_value(self) -> bool {
        matches!(self, Self::Plain(..) | Self::Ambiguous { .. })
    }
}

/// A cell as a pass or a failure: 1 or 0, or a word such as `true` or `failed`.
pub fn has_passed(cell: &str) -> Option<bool> {
    match Score::read(cell) {
        Score::Plain(1.0, _) | Score::Ambiguous { point: 1.0, .. } => Some(true),
        Score::Ambiguous { comma: 1.0, .. } => Some(true),
        Score::Plain(0.0, _) => Some(false),
        _ => None,
    }
}

/// A number as a spreadsheet shows it: with a sign or brackets, a currency or a percent sign, and
/// its thousands in groups.
fn number(text: &str, decimal: char, grouping: char) -> Option<f64> {
    let bare = |text: &'_ str| {
        text.trim_matches(|c: char| c.is_whitespace() || "$€£¥".contains(c)).to_owned()
    };
    let text = bare(&text.replace(['−', '–'], "-"));
    let bracketed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    let (text, sign) = match bracketed.or_else(|| text.strip_prefix('-')) {
        Some(text) => (text, -1.0),
        None => (text.strip_prefix('+').unwrap_or(&text), 1.0),
    };
    let (text, percent) = text.strip_suffix('%').map_or((text, false), |text| (text, true));
    let text = bare(text);
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups: Vec<&str> =
        whole.split(|c: char| c == grouping || c.is_whitespace() || "'’".contains(c)).collect();
    let grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let whole = groups.concat();
    let all_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    if !all_digits || (groups.len() > 1 && !grouped) {
        return None;
    }
    // The point is moved in the text, so that 85.3% is the very number that 0.853 is.
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(2 * i32::from(percent))?;
    let value: f64 = format!("{whole}.{fraction}e{exponent}").parse().ok()?;
    (value <= LARGEST).then_some(sign * value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_read_as_spreadsheets_show_them() {
        for (cell, expected) in [
            ("0,853", 0.853),
            ("85.3 %", 0.853),
            ("1.234,5", 1234.5),
            ("1,234,567", 1_234_567.0),
            ("1\u{a0}234,5", 1234.5),
            ("1'234.5", 1234.5),
            ("−,5", -0.5),
            ("($2.50)", -2.5),
            ("-$2", -2.0),
            ("1,5E-03", 0.0015),
            ("3 €", 3.0),
            ("PASS", 1.0),
            ("FALSCH", 0.0),
            ("1.000", f64::NAN),
        ] {
            match Score::read(cell) {
                Score::Plain(value, _) => assert_eq!(value, expected, "{cell}"),
                other => assert_eq!(
                    (cell, other),
                    ("1.000", Score::Ambiguous { point: 1.0, comma: 1000.0 })
                ),
            }
        }
        for cell in [
            "1,2,3",
            "inf",
            "1e999",
            "timeout",
            "#DIV/0!",
            "3/4",
            "e5",
            ".",
            "1 2",
            "--1",
            "2024-01-02",
        ] {
            assert_eq!(Score::read(cell), Score::Unreadable, "{cell}");
        }
    }
}
