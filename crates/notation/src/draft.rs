//! Writing a valid record from any strings.

use crate::annotation::{Affect, Flag, Granularity, name};
use crate::fields::{Fields, keep_firsts};
use crate::kind::{Kind, Tier};
use crate::line::{Role, flattened};
use crate::phrase::Phrase;
use crate::record::Record;
use crate::statement::Triplet;

/// Why a [`Draft`] cannot be valid v0.4.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DraftError {
    /// The domain is blank.
    #[error("a record needs a domain")]
    NoDomain,
    /// Every link, or the choice, is blank.
    #[error("a record needs a body")]
    EmptyBody,
    /// `G:2` or above without [`Draft::with_derived_from`].
    #[error("a record at G:{} needs the memories that it was inferred from", .0.level())]
    NoProvenance(Granularity),
    /// A hint on a DECISION, PREFERENCE or FAILURE.
    #[error("a {0} takes no hint; give the text as a reason")]
    HintOnTierTwo(Kind),
    /// An alternative or a reason on any other kind, where `>` and `|` mean something else.
    #[error("only a DECISION, PREFERENCE or FAILURE has alternatives and reasons")]
    ChoiceOnTierOne,
}

/// A record being written. No string can make the result invalid or spill into another field, and
/// blank strings are left out. Unless told otherwise it is `G:0` with neutral affect.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Draft {
    fields: Fields,
    links: Vec<String>,
    alternatives: Vec<String>,
    reasons: Vec<String>,
}

impl Draft {
    /// A chain: `link→link→link`. The kind may be `None`.
    pub fn chain(
        kind: impl Into<Option<Kind>>,
        domain: &str,
        links: impl IntoIterator<Item = impl Into<Phrase>>,
    ) -> Draft {
        let kind = kind.into();
        let fields = Fields {
            kind,
            domain: domain_word(domain, kind),
            granularity: Some(Granularity::default()),
            affect: Some(Affect::default()),
            ..Fields::default()
        };
        let links = links.into_iter().filter_map(|link| link.into().written()).collect();
        Draft { fields, links, alternatives: Vec::new(), reasons: Vec::new() }
    }

    /// A choice, to which alternatives and reasons can be added if the kind is of Tier 2.
    pub fn choice(kind: Kind, domain: &str, choice: impl Into<Phrase>) -> Draft {
        Draft::chain(kind, domain, [choice])
    }

    /// Adds something that the choice was preferred to.
    pub fn with_alternative(mut self, alternative: impl Into<Phrase>) -> Draft {
        self.alternatives.extend(alternative.into().written_as_alternative());
        self
    }

    /// Adds a reason for the choice.
    pub fn with_reason(mut self, reason: impl Into<Phrase>) -> Draft {
        self.reasons.extend(reason.into().written());
        self
    }

    /// Sets `G:`.
    pub fn with_granularity(mut self, granularity: Granularity) -> Draft {
        self.fields.granularity = Some(granularity);
        self
    }

    /// Sets `A:`.
    pub fn with_affect(mut self, affect: Affect) -> Draft {
        self.fields.affect = Some(affect);
        self
    }

    /// Adds to `F:`.
    pub fn with_flag(mut self, flag: Flag) -> Draft {
        self.fields.flags.push(flag);
        self
    }

    /// Adds to `<=@`, each id as its [`name`].
    pub fn with_derived_from(mut self, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Draft {
        self.fields.derived_from.extend(names(ids));
        self
    }

    /// Adds to `→@`, each tag or id as its [`name`].
    pub fn with_refs(mut self, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Draft {
        self.fields.refs.extend(names(ids));
        self
    }

    /// Sets `src:`. White space, backticks and a leading colon are percent-encoded.
    pub fn with_source(mut self, source: &str) -> Draft {
        self.fields.source = one_word(source);
        self
    }

    /// Sets `@`, encoded as a source is.
    pub fn with_location(mut self, location: &str) -> Draft {
        self.fields.location = one_word(location);
        self
    }

    /// Adds lines to the hint. They are kept verbatim, except for blank lines at either end, white
    /// space at the end of a line, and the indentation of a line that looks like a marker or a fence.
    pub fn with_hint(mut self, text: &str) -> Draft {
        let lines: Vec<_> =
            text.lines().map(str::trim_end).skip_while(|line| line.is_empty()).collect();
        if !lines.is_empty() {
            let earlier = self.fields.hint.map_or(String::new(), |hint| hint + "\n");
            self.fields.hint = Some(earlier + lines.join("\n").trim_end());
        }
        self
    }

    /// Adds a triplet, as [`Triplet::new`] makes it.
    pub fn with_triplet(self, subject: &str, predicate: &str, object: &str) -> Draft {
        self.with_triplets(Triplet::new(subject, predicate, object))
    }

    /// Adds triplets.
    pub fn with_triplets(mut self, triplets: impl IntoIterator<Item = Triplet>) -> Draft {
        self.fields.triplets.extend(triplets);
        self
    }

    /// The record, which is valid v0.4.
    pub fn build(self) -> Result<Record, DraftError> {
        self.check()?;
        let Draft { mut fields, links, alternatives, reasons } = self;
        let choice = [vec![links.join("→")], alternatives].concat().join(">");
        fields.body = [vec![choice], reasons].concat().join("|");
        fields.drop_duplicates();
        keep_firsts(&mut fields.triplets);
        Ok(Record::parse(&fields.print()))
    }

    fn check(&self) -> Result<(), DraftError> {
        let fields = &self.fields;
        let granularity = fields.granularity.unwrap_or_default();
        let chooses = !self.alternatives.is_empty() || !self.reasons.is_empty();
        match fields.kind.filter(|kind| kind.tier() == Tier::Two) {
            _ if fields.domain.is_none() => Err(DraftError::NoDomain),
            _ if self.links.is_empty() => Err(DraftError::EmptyBody),
            _ if granularity >= Granularity::Claim && fields.derived_from.is_empty() => {
                Err(DraftError::NoProvenance(granularity))
            }
            Some(kind) if fields.hint.is_some() => Err(DraftError::HintOnTierTwo(kind)),
            None if chooses => Err(DraftError::ChoiceOnTierOne),
            _ => Ok(()),
        }
    }
}

pub(crate) fn names(
    ids: impl IntoIterator<Item = impl AsRef<str>>,
) -> impl Iterator<Item = String> {
    ids.into_iter().map(|id| name(id.as_ref())).filter(|name| !name.is_empty())
}

pub(crate) fn domain_word(text: &str, kind: Option<Kind>) -> Option<String> {
    let text = flattened(text).replace(['[', ']'], " ");
    let word = text.split_whitespace().collect::<Vec<_>>().join("-");
    // At the start of a line, `[GOTCHA]` or `[e]` would be no domain.
    let is_mark = kind.is_none() && Role::of(&format!("[{word}]")) != Role::Unmarked;
    (!word.is_empty()).then(|| if is_mark { word + "_" } else { word })
}

fn one_word(text: &str) -> Option<String> {
    let mut word = String::new();
    for c in text.trim().chars() {
        if c.is_whitespace() || c.is_control() || c == '`' || c == ':' && word.is_empty() {
            word.extend(c.to_string().bytes().map(|byte| format!("%{byte:02X}")));
        } else {
            word.push(c);
        }
    }
    (!word.is_empty()).then_some(word)
}
