//! The facts that a body implies.

use crate::body::{Chain, Link};
use crate::kind::{Kind, Version};
use crate::record::Record;
use crate::statement::Triplet;

/// Two groups side by side give an edge for each pair, which without a bound is quadratic.
const MOST_EDGES: usize = 256;

/// How the two ends of an [`Edge`] are related.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Relation {
    /// An arrow.
    LeadsTo,
    /// An arrow in a GOTCHA.
    Causes,
    /// The `>` of Tier 2.
    ChosenOver,
}

impl Relation {
    /// `leads_to`, `causes` or `chosen_over`.
    pub fn predicate(self) -> &'static str {
        match self {
            Relation::LeadsTo => "leads_to",
            Relation::Causes => "causes",
            Relation::ChosenOver => "chosen_over",
        }
    }
}

/// A fact derived from a body. Its ends are as written, with any `!` or `?`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Edge<'a> {
    /// The earlier link, or what was chosen.
    pub subject: &'a str,
    /// The operator between them.
    pub relation: Relation,
    /// The later link, or what was passed over.
    pub object: &'a str,
}

impl Edge<'_> {
    /// The edge as a triplet, or `None` if an end holds only control characters.
    pub fn to_triplet(&self) -> Option<Triplet> {
        Triplet::new(self.subject, self.relation.predicate(), self.object)
    }
}

impl Record {
    /// One edge from a choice to each alternative, and one for each pair of neighbours in a chain,
    /// where each member of a group takes part. A DECISION with reasons gives only its choice, and
    /// prose gives nothing. There are at most 256.
    pub fn edges(&self) -> Vec<Edge<'_>> {
        if self.version() == Version::V1 {
            return Vec::new();
        }
        let body = self.body();
        let mut edges = Vec::new();
        let chosen = chain_members(&body.main);
        for alternative in &body.alternatives {
            connect(&mut edges, &chosen, Relation::ChosenOver, &chain_members(alternative));
        }
        if self.kind() != Some(Kind::Decision) || body.reasons.is_empty() {
            let arrow = if self.kind() == Some(Kind::Gotcha) {
                Relation::Causes
            } else {
                Relation::LeadsTo
            };
            for pair in body.chains().flat_map(|chain| chain.links.windows(2)) {
                connect(&mut edges, &members(&pair[0]), arrow, &members(&pair[1]));
            }
        }
        edges
    }
}

fn connect<'a>(edges: &mut Vec<Edge<'a>>, from: &[&'a str], relation: Relation, to: &[&'a str]) {
    let pairs = from
        .iter()
        .flat_map(|&subject| to.iter().map(move |&object| Edge { subject, relation, object }));
    edges.extend(pairs.take(MOST_EDGES - edges.len()));
}

fn members<'a>(link: &Link<'a>) -> Vec<&'a str> {
    if link.is_group { link.terms().map(|term| term.written).collect() } else { vec![link.text] }
}

fn chain_members<'a>(chain: &Chain<'a>) -> Vec<&'a str> {
    match chain.links.as_slice() {
        [] => Vec::new(),
        [link] => members(link),
        _ => vec![chain.text],
    }
}
