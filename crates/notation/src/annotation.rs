//! The words at the right end of a head, and their values.

use std::fmt;

/// How abstract a record is: `G:0` to `G:4`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Granularity {
    /// One fact, command or threshold.
    #[default]
    Atom,
    /// What happened on one occasion.
    Episode,
    /// What several episodes have in common.
    Claim,
    /// A way of working drawn from claims.
    Procedure,
    /// A constraint that always holds.
    Invariant,
}

impl Granularity {
    /// The granularity with this number.
    pub(crate) fn from_level(level: u8) -> Option<Granularity> {
        use Granularity::{Atom, Claim, Episode, Invariant, Procedure};
        [Atom, Episode, Claim, Procedure, Invariant].get(usize::from(level)).copied()
    }

    /// The number after `G:`.
    pub fn level(self) -> u8 {
        self as u8
    }

    /// `atom`, `episode`, `claim`, `procedure` or `invariant`.
    pub fn word(self) -> &'static str {
        match self {
            Granularity::Atom => "atom",
            Granularity::Episode => "episode",
            Granularity::Claim => "claim",
            Granularity::Procedure => "procedure",
            Granularity::Invariant => "invariant",
        }
    }
}

/// How it felt. The default is neutral and calm. It displays as it is written after `A:`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Affect {
    valence: f64,
    arousal: f64,
}

impl Affect {
    /// `None` unless valence is within −1 to 1 and arousal within 0 to 1.
    pub fn new(valence: f64, arousal: f64) -> Option<Affect> {
        let in_range = (-1.0..=1.0).contains(&valence) && (0.0..=1.0).contains(&arousal);
        // Adding zero turns −0 into 0.
        in_range.then_some(Affect { valence: valence + 0.0, arousal: arousal + 0.0 })
    }

    /// The nearest affect that is in range and has two decimals. NaN counts as 0.
    pub fn clamped(valence: f64, arousal: f64) -> Affect {
        let fit = |value: f64, least: f64| {
            if value.is_nan() {
                0.0
            } else {
                (value.clamp(least, 1.0) * 100.0).round() / 100.0 + 0.0
            }
        };
        Affect { valence: fit(valence, -1.0), arousal: fit(arousal, 0.0) }
    }

    /// From −1 (bad) to 1 (good).
    pub fn valence(self) -> f64 {
        self.valence
    }

    /// From 0 (routine) to 1 (urgent).
    pub fn arousal(self) -> f64 {
        self.arousal
    }

    pub(crate) fn parse(text: &str) -> Option<Affect> {
        let (valence, arousal) = text.split_once(',')?;
        Affect::new(number(valence)?, number(arousal)?)
    }
}

impl fmt::Display for Affect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.valence > 0.0 { "+" } else { "" };
        write!(f, "{sign}{},{}", self.valence, self.arousal)
    }
}

/// Stricter than `f64::from_str`, which also takes `1.`, `1e0` and `inf`.
fn number(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let plain = unsigned.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    if plain && !unsigned.ends_with('.') { text.parse().ok() } else { None }
}

/// Why a record matters to the structure of a project.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flag {
    /// An idea's first sighting.
    Origin,
    /// A foundation.
    Core,
    /// A change of course.
    Pivot,
    /// A component's birth.
    Genesis,
    /// A breakthrough.
    Turning,
}

impl Flag {
    /// Every flag.
    pub const ALL: &[Flag] = &[Flag::Origin, Flag::Core, Flag::Pivot, Flag::Genesis, Flag::Turning];

    /// The flag as it is written after `F:`.
    pub fn tag(self) -> &'static str {
        match self {
            Flag::Origin => "ORIGIN",
            Flag::Core => "CORE",
            Flag::Pivot => "PIVOT",
            Flag::Genesis => "GENESIS",
            Flag::Turning => "TURNING",
        }
    }

    /// The flag with this tag. Case matters.
    pub(crate) fn from_tag(tag: &str) -> Option<Flag> {
        Flag::ALL.iter().copied().find(|flag| flag.tag() == tag)
    }
}

/// An id as it is written after `<=@` or `→@`: what a name cannot hold becomes `-`.
///
/// ```
/// assert_eq!(sakshi_notation::name("notes/db.md:4"), "notes-db-md-4");
/// ```
pub fn name(id: &str) -> String {
    id.trim().chars().map(|c| if in_name(c) { c } else { '-' }).collect()
}

fn in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}

pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(in_name)
}

/// Which annotation a word is, however well it is formed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Marker {
    Granularity,
    Affect,
    Flags,
    DerivedFrom,
    Source,
    Refs,
    Location,
}

impl Marker {
    /// The marker that starts `word`, and the rest of the word.
    pub(crate) fn of(word: &str) -> Option<(Marker, &str)> {
        type Admits = fn(Option<char>) -> bool;
        const STARTS: [(&str, Marker, Admits); 8] = [
            ("G:", Marker::Granularity, |next| matches!(next, Some('0'..='9'))),
            // A typeset minus makes a fault with a remedy, where it would hide every annotation.
            ("A:", Marker::Affect, |next| {
                matches!(next, Some('0'..='9' | '+' | '-' | '.' | '−' | '–'))
            }),
            ("F:", Marker::Flags, |next| next.is_some_and(char::is_alphabetic)),
            ("<=@", Marker::DerivedFrom, |_| true),
            ("src:", Marker::Source, |next| next.is_some_and(|c| c != ':')),
            ("→@", Marker::Refs, |_| true),
            ("->@", Marker::Refs, |_| true),
            ("@", Marker::Location, |next| next.is_some()),
        ];
        STARTS.iter().find_map(|(start, marker, admits)| {
            let value = word.strip_prefix(start)?;
            (admits(value.chars().next()) && !value.contains('`')).then_some((*marker, value))
        })
    }

    pub(crate) fn may_repeat(self) -> bool {
        matches!(self, Marker::Flags | Marker::DerivedFrom | Marker::Refs)
    }
}
