//! What is taken from a memory's text, be it SSL or prose.

use sakshi_notation::{Flag, Record, Version};

use crate::{Affect, Edge, Memory, MemoryError, distinct};

/// The predicate from a memory to one of its tags.
pub const TAGGED: &str = "tagged";
pub(crate) const ABSTRACTED_FROM: &str = "abstracted_from";
/// The predicate from a memory to the one that it replaces.
pub const SUPERSEDES: &str = "supersedes";
const LONGEST_LABEL: usize = 40;

pub(crate) struct ParsedText {
    record: Record,
    /// In prose, what looks like an annotation is there by chance.
    is_notation: bool,
}

impl ParsedText {
    pub(crate) fn of(text: &str) -> Self {
        let record = Record::parse(text);
        Self { is_notation: record.version() > Version::V1, record }
    }

    pub(crate) fn version(&self) -> Version {
        self.record.version()
    }

    pub(crate) fn kind(&self) -> Option<String> {
        self.record.kind().map(|kind| kind.tag().to_lowercase())
    }

    pub(crate) fn affect(&self) -> Option<Affect> {
        self.record.affect().map(|it| Affect { valence: it.valence(), arousal: it.arousal() })
    }

    pub(crate) fn flags(&self) -> &[Flag] {
        self.record.flags()
    }

    pub(crate) fn level(&self) -> Option<u8> {
        self.record.granularity().map(|granularity| granularity.level())
    }

    pub(crate) fn searchable(&self) -> String {
        self.record.searchable()
    }

    /// What it is about: its domain, or a short label before a colon, as in `Deploys: use make`.
    pub(crate) fn subject(&self) -> Option<&str> {
        let label = || {
            let (label, _) = self.record.text().split_once(':')?;
            let rest = &self.record.text()[label.len() + 1..];
            (label.len() <= LONGEST_LABEL && label.split_whitespace().count() <= 3)
                .then_some(label)
                .filter(|_| rest.starts_with([' ', '\n', '*']))
        };
        self.record.domain().or_else(label)
    }

    /// The triplet lines, and what the arrows imply.
    pub(crate) fn stated(&self) -> Vec<Edge> {
        let lines = self.record.triplets().iter();
        let lines = lines.map(|it| Edge::new(it.subject(), it.predicate(), it.object()));
        let implied = self.record.edges().into_iter();
        lines
            .chain(implied.map(|it| Edge::new(it.subject, it.relation.predicate(), it.object)))
            .collect()
    }

    pub(crate) fn edges(&self, memory: &Memory) -> Vec<Edge> {
        let mut edges = self.stated();
        edges.extend_from_slice(&memory.connected);
        let mut add =
            |predicate, object: &str| edges.push(Edge::new(&memory.id, predicate, object));
        memory.tags.iter().for_each(|tag| add(TAGGED, tag));
        if self.is_notation {
            let record = &self.record;
            record.flags().iter().for_each(|flag| add("has_flag", flag.tag()));
            self.level().iter().for_each(|level| add("granularity", &level.to_string()));
            record.derived_from().iter().for_each(|name| add(ABSTRACTED_FROM, name));
            record.source().iter().for_each(|source| add("source_loc", source));
            record.refs().iter().for_each(|name| add("references", name));
        }
        edges.extend(
            memory.superseded_by.iter().map(|heir| Edge::new(heir, SUPERSEDES, &memory.id)),
        );
        distinct(edges)
    }
}

impl Memory {
    /// [Prepares](Self::prepare) a new memory, and fills in what its text says of it.
    pub fn complete(&mut self, is_global: bool) -> Result<(), MemoryError> {
        self.prepare()?;
        self.global = is_global;
        let parsed = ParsedText::of(&self.text);
        self.affect = self.affect.or(parsed.affect());
        if self.kind.is_empty() {
            self.kind = parsed.kind().unwrap_or_else(|| "episode".to_owned());
        }
        Ok(())
    }

    /// All its edges: stated in its text, derived from its arrows, connected, and from its id to
    /// its tags, flags, level, sources and references.
    pub fn edges(&self) -> Vec<Edge> {
        ParsedText::of(&self.text).edges(self)
    }

    /// The ids or tags of what it was inferred from.
    pub fn derived_from(&self) -> Vec<String> {
        let edges = self.edges().into_iter();
        let own = edges.filter(|edge| edge.subject == self.id && edge.predicate == ABSTRACTED_FROM);
        own.map(|edge| edge.object).collect()
    }
}

/// The edges that a text states, by its triplets and its arrows.
pub fn stated_edges(text: &str) -> Vec<Edge> {
    ParsedText::of(text).stated()
}
