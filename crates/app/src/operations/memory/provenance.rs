//! What a memory came from, and what has come of it.

use std::collections::HashMap;

use sakshi_memory::source_name;
use sakshi_recall::Memory;
use sakshi_store::Store;
use sakshi_store::memory::Memories;
use serde::Serialize;
use serde_json::Value;

use crate::Result;

const MOST_NODES: usize = 40;

#[derive(Default, Serialize)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    links: Vec<Link>,
    /// Whether some nodes were left out.
    more: bool,
}

#[derive(Serialize)]
struct Node {
    name: String,
    /// 0 for the memory itself, less for its sources, 1 for what came of it.
    layer: isize,
    memory: Option<Value>,
    /// The stored run that the name stands for.
    run: Option<String>,
}

/// From the earlier to the later, as places among the nodes.
#[derive(PartialEq, Serialize)]
struct Link {
    from: usize,
    to: usize,
    supersedes: bool,
}

pub(super) fn of(store: &Store, memories: &Memories<'_>, memory: &Memory) -> Result<Graph> {
    let mut graph = Graph::default();
    let own = graph.node(&memory.id, 0, Some(memory));
    // The walk is depth first, so a source's heir is the last one seen a level above it.
    let mut path = Vec::new();
    for source in memories.sources(&memory.id)? {
        let layer = -source.depth.cast_signed();
        let node = graph.node(&source.name, layer, source.memory.as_ref());
        path.truncate(source.depth);
        graph.link(node, path.last().copied().flatten(), false);
        path.push(node);
        // What was drawn from other memories owes more to them than to the run that drew it.
        let first_hand = source.memory.filter(|it| it.derived_from().is_empty());
        if let Some(origin) = first_hand.and_then(|it| it.source) {
            let origin = graph.node(&origin, layer - 1, None);
            graph.link(origin, node, false);
        }
    }
    for edge in memories.edges(Some(&memory.id), Some("supersedes"), None)? {
        let earlier = graph.node(&edge.object, -1, memories.get(&edge.object)?.as_ref());
        graph.link(earlier, own, true);
    }
    let derived = memories.edges(None, Some("abstracted_from"), Some(&memory.id))?;
    let derived = derived.iter().map(|edge| (&edge.subject, false));
    for (name, supersedes) in derived.chain(memory.superseded_by.iter().map(|heir| (heir, true))) {
        let later = graph.node(name, 1, memories.get(name)?.as_ref());
        graph.link(own, later, supersedes);
    }
    let mut outside = graph.nodes.iter_mut().filter(|node| node.memory.is_none()).peekable();
    let runs = if outside.peek().is_some() { store.runs(None, usize::MAX)? } else { Vec::new() };
    let names =
        runs.iter().flat_map(|it| [(source_name(&it.run), &it.run), (it.run.clone(), &it.run)]);
    let names: HashMap<_, _> = names.collect();
    outside.for_each(|node| node.run = names.get(&node.name).map(|run| (*run).clone()));
    Ok(graph)
}

impl Graph {
    /// Its place, unless there is no room for another.
    fn node(&mut self, name: &str, layer: isize, memory: Option<&Memory>) -> Option<usize> {
        let name = memory.map_or(name, |memory| &memory.id);
        let known = self.nodes.iter().position(|node| node.name == name);
        if known.is_some() || self.nodes.len() == MOST_NODES {
            self.more |= known.is_none();
            return known;
        }
        let memory = memory.map(super::browse::brief);
        self.nodes.push(Node { name: name.to_owned(), layer, memory, run: None });
        Some(self.nodes.len() - 1)
    }

    fn link(&mut self, from: Option<usize>, to: Option<usize>, supersedes: bool) {
        let link = from.zip(to).map(|(from, to)| Link { from, to, supersedes });
        self.links.extend(link.filter(|link| link.from != link.to && !self.links.contains(link)));
    }
}
