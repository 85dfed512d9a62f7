//! Edges: adding them, asking for them, and walking down a memory's sources.

use std::collections::HashSet;

use jiff::Timestamp;
use sakshi_git::Project;
use sakshi_recall::index::{KeyKind, loose_key};
use sakshi_recall::{Change, Edge, Memory, SUPERSEDES, Scope, TAGGED, distinct};
use serde::Serialize;

use super::{Memories, keys};
use crate::sql::Json;
use crate::{Result, Writer};

/// A step of the walk from a memory down to what it was inferred from.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct MemorySource {
    /// 0 for the memory itself, 1 for its sources, and so on.
    pub depth: usize,
    /// The id or tag by which it was named.
    pub name: String,
    /// `None` where the name leads to nothing that is stored.
    pub memory: Option<Memory>,
}

impl Writer<'_> {
    /// Adds an edge, and returns it redacted. It belongs to the memory that its subject or else its
    /// object names, or else to the project. `tagged` and `supersedes` do what they say.
    pub fn connect(
        &mut self,
        project: Option<&Project>,
        mut edge: Edge,
        now: Timestamp,
    ) -> Result<Edge> {
        edge.prepare()?;
        let memories = self.memories(project)?;
        let Edge { subject, predicate, object } = &edge;
        let (id, change) = match (memories.get(subject)?, &**predicate, memories.get(object)?) {
            (Some(_), TAGGED, _) => (subject, Change::Tag(object.clone())),
            (Some(_), SUPERSEDES, Some(_)) => (object, Change::SupersededBy(Some(subject.clone()))),
            (Some(_), ..) => (subject, Change::Connect(edge.clone())),
            (.., Some(_)) => (object, Change::Connect(edge.clone())),
            _ => {
                keys::insert(self.db, &loose_key(&edge), self.scope(project)?.nowhere())?;
                return Ok(edge);
            }
        };
        self.revise(project, id, [change], now)?;
        Ok(edge)
    }
}

impl Memories<'_> {
    /// The edges from `subject` and those to `object`, of one predicate if that is given. A
    /// superseded memory's edges are left out, unless it is asked for by its id.
    pub fn edges(
        &self,
        subject: Option<&str>,
        predicate: Option<&str>,
        object: Option<&str>,
    ) -> Result<Vec<Edge>> {
        let mut edges = Vec::new();
        for name in subject.iter().chain(&object) {
            edges.extend(self.get(name)?.iter().flat_map(Memory::edges));
            for (_, memory) in self.under((KeyKind::Node, name))? {
                let memory = self.as_seen_here(memory)?;
                let holds =
                    |it: &Edge| memory.superseded_by.is_none() || it.predicate == SUPERSEDES;
                edges.extend(memory.edges().into_iter().filter(holds));
            }
        }
        edges.extend(self.loose_edges()?.into_iter().map(|(_, edge)| edge));
        edges.retain(|edge| {
            (subject == Some(&edge.subject) || object == Some(&edge.object))
                && predicate.is_none_or(|predicate| predicate == edge.predicate)
        });
        Ok(distinct(edges))
    }

    /// A memory and, depth first, all that it was inferred from. Each is given once.
    pub fn sources(&self, id: &str) -> Result<Vec<MemorySource>> {
        let mut waiting =
            vec![MemorySource { depth: 0, name: id.to_owned(), memory: Some(self.require(id)?) }];
        let (mut walk, mut passed) = (Vec::new(), HashSet::new());
        while let Some(step) = waiting.pop() {
            if let Some(memory) = &step.memory {
                if !passed.insert(memory.id.clone()) {
                    continue;
                }
                for name in memory.derived_from().into_iter().rev() {
                    let below =
                        |memory| MemorySource { depth: step.depth + 1, name: name.clone(), memory };
                    let named = self.named(&name)?;
                    waiting.extend(named.is_empty().then(|| below(None)));
                    waiting.extend(named.into_iter().rev().map(Some).map(below));
                }
            }
            walk.push(step);
        }
        Ok(walk)
    }

    /// The memory with this id, or else those with this tag.
    fn named(&self, name: &str) -> Result<Vec<Memory>> {
        Ok(match self.get(name)? {
            Some(memory) => vec![memory],
            None => self.under((KeyKind::Tag, name))?.into_iter().map(|(_, it)| it).collect(),
        })
    }

    pub(super) fn loose_edges(&self) -> Result<Vec<(Scope, Edge)>> {
        let mut edges = Vec::new();
        for scope in &self.scopes {
            let found = keys::all(self.db, *scope, KeyKind::LooseEdge)?;
            edges.extend(found.into_iter().map(|(Json(edge), _)| (*scope, edge)));
        }
        Ok(edges)
    }
}
