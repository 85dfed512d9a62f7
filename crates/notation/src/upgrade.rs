//! Bringing older notation to v0.4 where that takes no judgement.

use crate::annotation::{Affect, Granularity};
use crate::code;
use crate::draft::{domain_word, names};
use crate::edge::Edge;
use crate::fields::{Fields, keep_firsts};
use crate::kind::{Kind, Tier, Version};
use crate::literal::is_sentence;
use crate::phrase::Phrase;
use crate::problem::{Problem, Rule};
use crate::record::Record;
use crate::rewrite::{Violation, check_rewrite};
use crate::statement::Triplet;

/// More would make a long chain's record several times its size.
const MOST_TRIPLETS: usize = 8;

/// What is known of a memory besides its text. What the text says comes first.
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use]
pub struct Known {
    affect: Option<Affect>,
    sources: Vec<String>,
    domain: String,
}

impl Known {
    /// The affect for a record without `A:`. Otherwise it is neutral.
    pub fn with_affect(self, affect: impl Into<Option<Affect>>) -> Known {
        Known { affect: affect.into(), ..self }
    }

    /// Adds the ids of memories that this one was inferred from.
    pub fn with_sources(mut self, ids: impl IntoIterator<Item = impl Into<String>>) -> Known {
        self.sources.extend(ids.into_iter().map(Into::into));
        self
    }

    /// The domain for a record without one.
    pub fn with_domain(self, domain: &str) -> Known {
        Known { domain: domain.to_owned(), ..self }
    }
}

/// Why [`upgrade`] gives no new record. All but the first call for judgement.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UpgradeError {
    /// There is nothing to do.
    #[error("it is valid v0.4 already")]
    AlreadyValid,
    /// It is sentences, or has a stray line.
    #[error("it is prose, and someone must decide what it comes down to")]
    Prose,
    /// It has a fault with more than one mend, such as `G:7` or an empty body.
    #[error("{}", .0.message)]
    Unclear(Problem),
    /// Neither the text nor [`Known`] gives a domain.
    #[error("it has no domain, and none is known")]
    NoDomain,
    /// It is `G:1` or above, and no source is known.
    #[error("it is G:{} but no source is known, and none is made up", .0.level())]
    NoProvenance(Granularity),
    /// It has no triplet, and its body implies none.
    #[error("it has no triplet, and its body implies none")]
    NoTriplet,
    /// It is of Tier 2, and its hint would be damaged in the body.
    #[error("its hint cannot move into the body unharmed")]
    UnfoldableHint,
    /// The result would not pass [`check_rewrite`].
    #[error("an upgrade would be refused: {0}")]
    Refused(Violation),
}

/// A v0.2, v0.3 or faulty v0.4 record as valid v0.4 that passes [`check_rewrite`].
///
/// A missing granularity is 0 without sources, 1 with one, and 2 with more. A Tier 2 hint becomes
/// reasons. A record without triplets gets those that its body implies.
pub fn upgrade(record: &Record, known: &Known) -> Result<Record, UpgradeError> {
    let mut fields = mendable_fields(record)?;
    fields.domain = fields.domain.or_else(|| domain_word(&known.domain, fields.kind));
    if fields.domain.is_none() {
        return Err(UpgradeError::NoDomain);
    }
    fields.affect = fields.affect.or(known.affect).or(Some(Affect::default()));
    fields.derived_from.extend(names(&known.sources));
    fields.drop_duplicates();
    fields.granularity = Some(granularity(&fields)?);
    if fields.triplets.is_empty() {
        fields.triplets = implied_triplets(&Record::parse(&fields.print()))?;
    }
    if fields.tier() == Tier::Two {
        fold_hint(&mut fields)?;
    }
    let upgraded = Record::parse(&fields.print());
    match check_rewrite(record, &upgraded, &known.sources).into_iter().next() {
        Some(violation) => Err(UpgradeError::Refused(violation)),
        None => Ok(upgraded),
    }
}

fn mendable_fields(record: &Record) -> Result<Fields, UpgradeError> {
    if record.is_valid() {
        return Err(UpgradeError::AlreadyValid);
    }
    if record.version() == Version::V1 {
        return Err(UpgradeError::Prose);
    }
    let mut fields = record.fields.clone();
    for fault in record.faults() {
        match fault.rule {
            Rule::Prose => {
                // The only prose that is mended is a full stop after the last word.
                let is_stop = &record.text()[fault.span.clone()] == ".";
                let is_last = !fields.body.contains(". ");
                let word = fields
                    .body
                    .strip_suffix('.')
                    .filter(|rest| rest.ends_with(char::is_alphanumeric));
                fields.body =
                    word.filter(|_| is_stop && is_last).ok_or(UpgradeError::Prose)?.to_owned();
            }
            Rule::MalformedAnnotation
            | Rule::RepeatedAnnotation
            | Rule::ShortTriplet
            | Rule::EmptyBody => {
                return Err(UpgradeError::Unclear(fault.clone()));
            }
            _ => {}
        }
    }
    Ok(fields)
}

fn granularity(fields: &Fields) -> Result<Granularity, UpgradeError> {
    match (fields.granularity, fields.derived_from.len()) {
        (None | Some(Granularity::Atom), 0) => Ok(Granularity::Atom),
        (Some(level), 0) => Err(UpgradeError::NoProvenance(level)),
        (Some(level), _) => Ok(level),
        (None, 1) => Ok(Granularity::Episode),
        (None, _) => Ok(Granularity::Claim),
    }
}

fn implied_triplets(record: &Record) -> Result<Vec<Triplet>, UpgradeError> {
    let mut triplets: Vec<_> =
        record.edges().iter().take(MOST_TRIPLETS).filter_map(Edge::to_triplet).collect();
    if triplets.is_empty() {
        let (main, domain) = (record.body().main.text, record.domain().unwrap_or_default());
        triplets.extend(match record.kind() {
            Some(Kind::Preference) => Triplet::new("user", "prefers", main),
            Some(Kind::Decision) => Triplet::new(domain, "uses", main),
            Some(Kind::Failure) => Triplet::new(domain, "failed_with", main),
            _ => record.location().and_then(|location| Triplet::new(main, "source_loc", location)),
        });
    }
    keep_firsts(&mut triplets);
    if triplets.is_empty() { Err(UpgradeError::NoTriplet) } else { Ok(triplets) }
}

fn fold_hint(fields: &mut Fields) -> Result<(), UpgradeError> {
    let Some(hint) = fields.hint.take() else { return Ok(()) };
    // One line has no indentation, and a lone backtick would pair with those of the reasons.
    let is_indented =
        hint.lines().any(|line| line.starts_with(char::is_whitespace) && !is_sentence(line));
    if is_indented || code::masked(&fields.body).contains('`') {
        return Err(UpgradeError::UnfoldableHint);
    }
    for line in hint.lines() {
        let phrase = if is_sentence(line) { Phrase::words(line) } else { Phrase::code(line) };
        // Glued to a sign, the bar could make `||` or an annotation.
        let bar = if fields.body.ends_with(['|', '@', ':']) { " | " } else { "|" };
        fields.body.extend(phrase.written().map(|reason| format!("{bar}{reason}")));
    }
    Ok(())
}
