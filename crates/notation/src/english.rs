//! A record in plain English.

mod sentence;

use std::fmt;

use crate::annotation::{Affect, Flag, Granularity};
use crate::code;
use crate::kind::Version;
use crate::line::flattened;
use crate::problem::Rule;
use crate::record::Record;
use crate::statement::Triplet;

/// A record's renderings for people. It displays as the [full](English::full) one.
///
/// Prose renders as itself. Code, paths, flags, numbers and identifiers are never altered.
#[derive(Debug, Clone, Copy)]
pub struct English<'a>(&'a Record);

impl Record {
    /// The record in plain English.
    pub fn english(&self) -> English<'_> {
        English(self)
    }
}

impl English<'_> {
    /// One line with the body alone: "Prefer pnpm over npm (lockfile)."
    pub fn headline(&self) -> String {
        flattened(&if self.is_prose() { self.0.text().to_owned() } else { sentence::of(self.0) })
    }

    /// One line with all that is needed to act: the headline, the location and the hint. A line
    /// break in the hint shows as `⏎`.
    pub fn short(&self) -> String {
        let mut line = self.headline();
        if self.is_prose() {
            return line;
        }
        if let Some(location) = self.0.location() {
            line += &format!(" See {}.", code::quoted(location));
        }
        if let Some(hint) = self.hint() {
            line += &format!(" Detail: {}", hint.lines().collect::<Vec<_>>().join(" ⏎ "));
        }
        flattened(&line)
    }

    /// Everything in the record, one thing to a line.
    pub fn full(&self) -> String {
        let record = self.0;
        if self.is_prose() {
            return record.text().to_owned();
        }
        let list = |items: Vec<String>| (!items.is_empty()).then(|| items.join("; "));
        let names = |names: &[String]| (!names.is_empty()).then(|| names.join(", "));
        let rows = [
            ("Detail", self.hint().map(indented)),
            ("About", record.domain().map(str::to_owned)),
            ("Where", record.location().map(str::to_owned)),
            ("Scope", record.granularity().map(|granularity| scope(granularity).to_owned())),
            ("Feeling", record.affect().map(feeling)),
            (
                "Marks",
                list(record.flags().iter().map(|&flag| significance(flag).to_owned()).collect()),
            ),
            ("Inferred from", names(record.derived_from())),
            ("Source", record.source().map(str::to_owned)),
            ("Related", names(record.refs())),
            ("Facts", list(record.triplets().iter().map(fact).collect())),
            ("Cites", list(record.cites().iter().map(ToString::to_string).collect())),
        ];
        let rows = rows.into_iter().filter_map(|(label, value)| {
            let value = value?;
            let gap = if value.starts_with('\n') { "" } else { " " };
            Some(format!("\n{label}:{gap}{value}"))
        });
        self.headline() + &rows.collect::<String>()
    }

    fn is_prose(&self) -> bool {
        self.0.version() == Version::V1
            || self.0.breaks(Rule::Prose)
            || self.0.breaks(Rule::EmptyBody)
    }

    fn hint(&self) -> Option<&str> {
        self.0.hint().filter(|hint| !hint.is_empty())
    }
}

impl fmt::Display for English<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.full())
    }
}

fn indented(hint: &str) -> String {
    if hint.contains('\n') {
        hint.lines().map(|line| format!("\n    {line}")).collect()
    } else {
        hint.to_owned()
    }
}

fn scope(granularity: Granularity) -> &'static str {
    match granularity {
        Granularity::Atom => "a single fact",
        Granularity::Episode => "one episode",
        Granularity::Claim => "a claim drawn from episodes",
        Granularity::Procedure => "a reusable procedure",
        Granularity::Invariant => "an invariant",
    }
}

fn feeling(affect: Affect) -> String {
    let (valence, arousal) = (affect.valence(), affect.arousal());
    let tone = match valence {
        0.6.. => "very good",
        0.15.. => "good",
        ..=-0.6 => "very bad",
        ..=-0.15 => "bad",
        _ => "neutral",
    };
    let pitch = match arousal {
        ..0.3 => "routine",
        ..=0.5 => "notable",
        _ => "intense",
    };
    format!("{tone} and {pitch} (valence {valence}, arousal {arousal})")
}

fn significance(flag: Flag) -> &'static str {
    match flag {
        Flag::Origin => "where an idea began",
        Flag::Core => "a foundation",
        Flag::Pivot => "a change of course",
        Flag::Genesis => "the birth of a component",
        Flag::Turning => "a breakthrough",
    }
}

fn fact(triplet: &Triplet) -> String {
    let not = if triplet.is_negated() { "never " } else { "" };
    let predicate = triplet.predicate();
    let verb = predicate.strip_prefix('!').unwrap_or(predicate).replace('_', " ");
    let since = triplet.since().map_or(String::new(), |day| format!(" (since {day})"));
    format!("{} {not}{verb} {}{since}", triplet.subject(), triplet.object())
}
