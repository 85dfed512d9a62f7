//! Days that a query names, to be matched with when a memory was made.

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The first and the last day of a time that was named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Period {
    pub(crate) first: Date,
    pub(crate) last: Date,
}

pub(crate) fn day_of(at: Timestamp) -> Date {
    Offset::UTC.to_datetime(at).date()
}

/// Whether a term can be part of a date.
pub(crate) fn is_part(term: &str) -> bool {
    term.bytes().all(|byte| byte.is_ascii_digit())
        || term == "yesterday"
        || (term.len() > 2
            && MONTHS.iter().any(|month| month.starts_with(term.trim_end_matches('i'))))
}

/// The term of a day. No text gives one that starts with `@`.
pub(crate) fn term(day: Date) -> String {
    format!("@{day}")
}

/// The first day or month that the text names: `2026-03-02`, `2 March, 2026`, `March 2nd 2026`,
/// `March 2026`, `yesterday`. Without a year it is the last such before `today`.
pub(crate) fn named(text: &str, today: Date) -> Option<Period> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    (0..words.len()).find_map(|at| {
        let one_day = |day| Period { first: day, last: day };
        match words[at] {
            word if word.eq_ignore_ascii_case("yesterday") => today.yesterday().ok().map(one_day),
            word if word.len() == 10 && word.as_bytes()[4] == b'-' => {
                word.parse().ok().map(one_day)
            }
            _ => around_month(&words, at, today),
        }
    })
}

fn around_month(words: &[&str], at: usize, today: Date) -> Option<Period> {
    let name = words[at];
    let is_it =
        |month: &&str| name.eq_ignore_ascii_case(month) || name.eq_ignore_ascii_case(&month[..3]);
    let month = MONTHS.iter().position(is_it)? as i8 + 1;
    let word = |offset: isize| at.checked_add_signed(offset).and_then(|at| words.get(at)).copied();
    let day = |offset| {
        let number = word(offset)?.trim_end_matches(|c| "stndrh".contains(c));
        number.parse::<i8>().ok().filter(|day| (1..=31).contains(day))
    };
    let year = |offset| word(offset).filter(|it| it.len() == 4)?.parse::<i16>().ok();
    let before = day(-1).or_else(|| day(-2).filter(|_| word(-1) == Some("of")));
    let (day, year) = (day(1).or(before), year(1).or_else(|| day(1).and(year(2))));
    // "May" and "march" are also verbs.
    if day.is_none() && year.is_none() && word(-1) != Some("in") {
        return None;
    }
    let mut first = Date::new(year.unwrap_or(today.year()), month, day.unwrap_or(1)).ok()?;
    if year.is_none() && first > today {
        first = first.checked_sub(1.year()).ok()?;
    }
    Some(Period { first, last: if day.is_some() { first } else { first.last_of_month() } })
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    #[test]
    fn days_and_months_are_read() {
        for (text, expected) in [
            ("what broke on 2025-03-02?", Some("2025-03-02 2025-03-02")),
            ("on 2 March, 2025", Some("2025-03-02 2025-03-02")),
            ("on the 3rd of Dec", Some("2025-12-03 2025-12-03")),
            ("since March 2nd, 2024", Some("2024-03-02 2024-03-02")),
            ("February 2024", Some("2024-02-01 2024-02-29")),
            ("Yesterday's crash", Some("2026-06-09 2026-06-09")),
            ("it may fail on 31 February", None),
        ] {
            let period = super::named(text, date(2026, 6, 10));
            assert_eq!(period.map(|it| format!("{} {}", it.first, it.last)).as_deref(), expected);
        }
    }
}
