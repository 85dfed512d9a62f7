//! One memory's text, with an index over it.

use crate::annotation::{Affect, Flag, Granularity};
use crate::body::Body;
use crate::fields::{Fields, Reading};
use crate::kind::{Kind, Tier, Version};
use crate::problem::{Problem, Rule, locate};
use crate::statement::{Cite, Triplet};

/// A text and what the notation makes of it.
///
/// The fields hold whatever could be read. In prose ([`Version::V1`]) that is by chance: the
/// "location" of `ask @dana` is `dana`.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    text: String,
    pub(crate) fields: Fields,
    version: Version,
    faults: Vec<Problem>,
    warnings: Vec<Problem>,
}

impl Record {
    /// Reads one memory. Any text is a record of some version.
    pub fn parse(text: &str) -> Record {
        let reading = Reading::of(text);
        let version = reading.version();
        Record {
            text: text.to_owned(),
            version,
            faults: locate(text, reading.faults(text, version)),
            warnings: locate(text, reading.warnings(version)),
            fields: reading.fields,
        }
    }

    /// The text, exactly as it was given.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The version that the text is written in, valid or not.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Whether this is v0.4 without a fault.
    pub fn is_valid(&self) -> bool {
        self.faults.is_empty()
    }

    /// What keeps this from being valid v0.4, in reading order.
    pub fn faults(&self) -> &[Problem] {
        &self.faults
    }

    /// What a good record would have and a valid one may lack, in reading order.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The TYPE tag.
    pub fn kind(&self) -> Option<Kind> {
        self.fields.kind
    }

    /// The tier of the kind. A record without a kind is Tier 1.
    pub fn tier(&self) -> Tier {
        self.fields.tier()
    }

    /// The word in brackets that says what the record is about.
    pub fn domain(&self) -> Option<&str> {
        self.fields.domain.as_deref()
    }

    /// The head without its brackets and annotations, as a structure.
    pub fn body(&self) -> Body<'_> {
        Body::parse(&self.fields.body, self.tier())
    }

    /// `@`: where in the code this applies.
    pub fn location(&self) -> Option<&str> {
        self.fields.location.as_deref()
    }

    /// `G:`.
    pub fn granularity(&self) -> Option<Granularity> {
        self.fields.granularity
    }

    /// `A:`.
    pub fn affect(&self) -> Option<Affect> {
        self.fields.affect
    }

    /// `F:`, in reading order.
    pub fn flags(&self) -> &[Flag] {
        &self.fields.flags
    }

    /// `<=@`: the memories that this one was inferred from.
    pub fn derived_from(&self) -> &[String] {
        &self.fields.derived_from
    }

    /// `src:`: an outside reference.
    pub fn source(&self) -> Option<&str> {
        self.fields.source.as_deref()
    }

    /// `→@`: related memories, by tag or id.
    pub fn refs(&self) -> &[String] {
        &self.fields.refs
    }

    /// The `[ε]` lines and their continuations, joined by line feeds.
    pub fn hint(&self) -> Option<&str> {
        self.fields.hint.as_deref()
    }

    /// The `[TRIPLET]` lines. For what the body implies, see [`Record::edges`].
    pub fn triplets(&self) -> &[Triplet] {
        &self.fields.triplets
    }

    /// The `[CITE]` lines.
    pub fn cites(&self) -> &[Cite] {
        &self.fields.cites
    }

    pub(crate) fn breaks(&self, rule: Rule) -> bool {
        self.faults.iter().any(|fault| fault.rule == rule)
    }

    /// Whether an annotation or a triplet line could not be read.
    pub(crate) fn is_garbled(&self) -> bool {
        let rules = [Rule::MalformedAnnotation, Rule::RepeatedAnnotation, Rule::ShortTriplet];
        rules.into_iter().any(|rule| self.breaks(rule))
    }
}
