//! Nodes on a ring, where no edge passes through one however the graph cycles.

use std::f64::consts::TAU;

use maud::html;

use super::{CHARACTER, Chart, colour_class};
use crate::axis::tenths;
use crate::text::shortened;

const LONGEST_NAME: usize = 22;
const RADIUS: f64 = 7.0;

/// A node of [`Chart::graph`].
#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub name: String,
    /// Whether its mark is solid or hollow.
    pub filled: bool,
}

/// An edge of [`Chart::graph`], between nodes by index.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// Whether it has an arrowhead.
    pub directed: bool,
}

impl Chart {
    /// A graph. Edges to nodes that are not there are left out.
    pub fn graph(title: &str, nodes: &[Node], edges: &[Edge]) -> Self {
        let edges: Vec<Edge> =
            edges.iter().copied().filter(|it| it.from.max(it.to) < nodes.len()).collect();
        let ring = (9.0 * nodes.len() as f64).max(130.0);
        let centre = (ring + CHARACTER * LONGEST_NAME as f64 + 20.0, ring + 60.0);
        let angles = angles(nodes.len(), &edges);
        let at = |node: usize, reach: f64| {
            let (sine, cosine) = angles[node].sin_cos();
            (tenths(centre.0 + reach * cosine), tenths(centre.1 + reach * sine))
        };
        let body = html! {
            @for edge in &edges {
                @let ((x1, y1), (x2, y2)) = (at(edge.from, ring), at(edge.to, ring));
                @if edge.from == edge.to {
                    @let (x, y) = at(edge.from, ring - 13.0);
                    circle.thin cx=(x) cy=(y) r="11" {}
                } @else {
                    line.thin x1=(x1) y1=(y1) x2=(x2) y2=(y2) {}
                    @if edge.directed {
                        @let degrees = tenths((y2 - y1).atan2(x2 - x1).to_degrees());
                        path.solid.tone5 d=(format!("M-{},0l-11,-4v8z", RADIUS + 1.0))
                            transform=(format!("translate({x2},{y2}) rotate({degrees})")) {}
                    }
                }
            }
            @for (index, node) in nodes.iter().enumerate() {
                @let ((x, y), (label_x, label_y)) = (at(index, ring), at(index, ring + 16.0));
                @let mark = if node.filled { "solid" } else { "hollow" };
                circle class={ (mark) " " (colour_class(0)) } cx=(x) cy=(y) r=(RADIUS) {}
                text.end[label_x < centre.0] x=(label_x) y=(label_y) { (shortened(&node.name, LONGEST_NAME)) }
            }
        };
        Self::new(title, (2.0 * centre.0).round(), centre.1 + ring + 30.0, body)
    }
}

/// Each node's place on the ring: in depth-first order, which keeps most neighbours side by side.
fn angles(nodes: usize, edges: &[Edge]) -> Vec<f64> {
    let mut neighbours = vec![Vec::new(); nodes];
    for edge in edges.iter().rev() {
        neighbours[edge.from].push(edge.to);
        neighbours[edge.to].push(edge.from);
    }
    let mut angles = vec![None; nodes];
    let (mut waiting, mut placed): (Vec<usize>, _) = ((0..nodes).rev().collect(), 0.0);
    while let Some(node) = waiting.pop() {
        if angles[node].is_none() {
            angles[node] = Some(TAU * (0.5 + placed / nodes as f64));
            placed += 1.0;
            waiting.extend(&neighbours[node]);
        }
    }
    angles.into_iter().flatten().collect()
}
