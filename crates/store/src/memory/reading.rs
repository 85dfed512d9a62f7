//! What the store takes from a memory's text, be it SSL or prose.

use sakshi_notation::{Flag, Record, Version};

use super::{Affect, Edge, Memory, model};

pub(super) const TAGGED: &str = "tagged";
pub(super) const ABSTRACTED_FROM: &str = "abstracted_from";
pub(super) const SUPERSEDES: &str = "supersedes";
const LONGEST_LABEL: usize = 40;

pub(super) struct Reading {
    record: Record,
    /// In prose, what looks like an annotation is there by chance.
    is_notation: bool,
}

impl Reading {
    pub(super) fn of(text: &str) -> Self {
        let record = Record::parse(text);
        Self { is_notation: record.version() > Version::V1, record }
    }

    pub(super) fn version(&self) -> Version {
        self.record.version()
    }

    pub(super) fn kind(&self) -> Option<String> {
        self.record.kind().map(|kind| kind.tag().to_lowercase())
    }

    pub(super) fn affect(&self) -> Option<Affect> {
        self.record.affect().map(|it| Affect { valence: it.valence(), arousal: it.arousal() })
    }

    pub(super) fn flags(&self) -> &[Flag] {
        self.record.flags()
    }

    pub(super) fn level(&self) -> Option<u8> {
        self.record.granularity().map(|granularity| granularity.level())
    }

    pub(super) fn searchable(&self) -> String {
        self.record.searchable()
    }

    /// What it is about: its domain, or a short label before a colon, as in `Deploys: use make`.
    pub(super) fn subject(&self) -> Option<&str> {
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
    pub(super) fn stated(&self) -> Vec<Edge> {
        let lines = self.record.triplets().iter();
        let lines = lines.map(|it| Edge::new(it.subject(), it.predicate(), it.object()));
        let implied = self.record.edges().into_iter();
        lines
            .chain(implied.map(|it| Edge::new(it.subject, it.relation.predicate(), it.object)))
            .collect()
    }

    pub(super) fn edges(&self, memory: &Memory) -> Vec<Edge> {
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
        model::distinct(edges)
    }
}
