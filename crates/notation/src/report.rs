//! A record as plain data.

use serde::Serialize;

use crate::annotation::{Affect, Granularity};
use crate::kind::{Kind, Version};
use crate::problem::Problem;
use crate::record::Record;

/// What [`Record::report`] serialises to.
///
/// It always has `text`, `version`, `valid`, `why`, `faults` and `warnings`. It has `kind`,
/// `domain`, `granularity`, `valence`, `arousal`, `flags`, `derived_from`, `source`, `refs`,
/// `location`, `hint` and `triplets` unless the text is v0.1, or an annotation or a triplet line
/// cannot be read.
#[derive(Debug, Clone, Serialize)]
pub struct Report<'a> {
    text: &'a str,
    version: Version,
    valid: bool,
    why: &'a str,
    #[serde(flatten)]
    index: Option<Index<'a>>,
    faults: &'a [Problem],
    warnings: &'a [Problem],
}

#[derive(Debug, Clone, Serialize)]
struct Index<'a> {
    kind: Option<Kind>,
    domain: Option<&'a str>,
    granularity: Option<u8>,
    valence: Option<f64>,
    arousal: Option<f64>,
    flags: Vec<&'static str>,
    derived_from: &'a [String],
    source: Option<&'a str>,
    refs: &'a [String],
    location: Option<&'a str>,
    hint: Option<&'a str>,
    triplets: Vec<[&'a str; 3]>,
}

impl Record {
    /// The record as data to serialise.
    pub fn report(&self) -> Report<'_> {
        let readable = self.version() > Version::V1 && !self.is_garbled();
        Report {
            text: self.text(),
            version: self.version(),
            valid: self.is_valid(),
            why: self.faults().first().map_or("no faults", |fault| &fault.message),
            index: readable.then(|| Index {
                kind: self.kind(),
                domain: self.domain(),
                granularity: self.granularity().map(Granularity::level),
                valence: self.affect().map(Affect::valence),
                arousal: self.affect().map(Affect::arousal),
                flags: self.flags().iter().map(|flag| flag.tag()).collect(),
                derived_from: self.derived_from(),
                source: self.source(),
                refs: self.refs(),
                location: self.location(),
                hint: self.hint(),
                triplets: self
                    .triplets()
                    .iter()
                    .map(|t| [t.subject(), t.predicate(), t.object()])
                    .collect(),
            }),
            faults: self.faults(),
            warnings: self.warnings(),
        }
    }
}
