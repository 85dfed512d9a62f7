//! A model's card: for a terminal, as HTML and as JSON.

use std::collections::{BTreeMap, BTreeSet};

use sakshi_gnn::{Connection, KeyValue, Model};
use sakshi_report::{Cell, Chart, Edge, Figure, Node, Section, Table};
use sakshi_terminal::table_lines;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::examination::Examination;
use crate::terminal::{self, BOLD, DIM, cell, clean, paint, wrap};

pub(super) fn lines(model: &Model, examined: &Examination) -> Vec<String> {
    let mut lines = vec![paint(BOLD, clean(&model.name)), paint(DIM, clean(&identity(model)))];
    let annotation = wrap(&model.annotation, terminal::width());
    lines.extend(annotation.into_iter().filter(|line| !line.is_empty()));
    let mut add = |title: &str, body: Vec<String>| {
        lines.extend([String::new(), paint(BOLD, title)].into_iter().chain(body));
    };
    add("Graph", adjacency(model));
    tables(model).for_each(|table| add(table.title(), table_lines(&table, usize::MAX)));
    add("Admission", examined.lines());
    lines
}

pub(super) fn section(model: &Model, examined: &Examination) -> Section {
    let mut section = Section::new(&model.name);
    section.text(&model.annotation);
    let verb = if examined.admitted { "is " } else { "" };
    section.answer(&format!("This model {verb}{}.", examined.verdict()));
    section.list(&[&examined.errors[..], &examined.warnings].concat());
    let caption = "A solid node is given a value in the file.";
    section.figure(&Figure::new("Graph", caption, vec![graph(model)]));
    tables(model).for_each(|table| section.table(&table));
    section.text(&identity(model));
    section
}

pub(super) fn json(model: &Model, examined: &Examination) -> Value {
    let mut card = json!(examined);
    let entries = |entries: &[KeyValue]| {
        json!(entries.iter().map(|it| (&it.key, &it.value)).collect::<BTreeMap<_, _>>())
    };
    card["kind"] = json!(model.kind);
    card["variables"] = model
        .variables
        .iter()
        .map(|it| json!({"name": it.name, "dimensions": it.dimensions, "type": it.kind}))
        .collect();
    card["edges"] = model
        .connections
        .iter()
        .map(|it| json!({"from": it.from, "to": it.to, "directed": it.directed, "label": it.label}))
        .collect();
    card["parameters"] = entries(&model.parameters);
    card["time"] = entries(&model.time);
    card
}

fn identity(model: &Model) -> String {
    format!("{}, {}, sha256 {}", model.kind, model.version, model.digest())
}

/// The tables that have any rows.
fn tables(model: &Model) -> impl Iterator<Item = Table> {
    let assigned: BTreeSet<&str> = model.assigned().collect();
    let terms: BTreeMap<_, _> =
        model.ontology.iter().map(|entry| (&entry.key, &entry.value)).collect();
    let mut variables = Table::new("Variables", &["Name", "Shape", "Type", "Value", "Meaning"]);
    for it in &model.variables {
        let value = if assigned.contains(&*it.name) {
            "given"
        } else {
            it.default.as_deref().unwrap_or("")
        };
        let meaning =
            terms.get(&it.name).copied().filter(|_| it.comment.is_empty()).unwrap_or(&it.comment);
        variables
            .push([&it.name, &it.dimensions.join("×"), &it.kind, value, meaning].map(Cell::from));
    }
    let listing = |title: &str, entries: &[KeyValue]| {
        let mut table = Table::new(title, &["Key", "Value"]);
        entries.iter().for_each(|entry| table.push([&*entry.key, &entry.value].map(Cell::from)));
        table
    };
    let all = [variables, listing("Parameters", &model.parameters), listing("Time", &model.time)];
    all.into_iter().filter(|table| !table.rows().is_empty())
}

/// A line for each run of edges of one kind from one node.
fn adjacency(model: &Model) -> Vec<String> {
    let mut first_lines = BTreeMap::new();
    let mut edges: Vec<(usize, &Connection)> = Vec::new();
    for (at, edge) in model.connections.iter().enumerate() {
        edges.push((*first_lines.entry((&edge.from, edge.directed)).or_insert(at), edge));
    }
    edges.sort_by_key(|(first, _)| *first);
    let width = edges.iter().map(|(_, edge)| edge.from.width()).max().unwrap_or(0).min(30);
    let line = |run: &[(usize, &Connection)]| {
        let target = |(_, edge): &(usize, &Connection)| match &edge.label {
            Some(label) => format!("{} ({label})", edge.to),
            None => edge.to.clone(),
        };
        let (from, arrow) =
            (cell(&run[0].1.from, width), if run[0].1.directed { "──▶" } else { "───" });
        let targets = Vec::from_iter(run.iter().map(target)).join(", ");
        format!("  {from} {arrow} {}", clean(&targets))
    };
    edges.chunk_by(|a, b| a.0 == b.0).map(line).collect()
}

fn graph(model: &Model) -> Chart {
    let assigned: BTreeSet<&str> = model.assigned().collect();
    let (mut nodes, mut indices) = (Vec::new(), BTreeMap::new());
    let mut index = |name: &str| {
        *indices.entry(name.to_owned()).or_insert_with(|| {
            nodes.push(Node { name: name.to_owned(), filled: assigned.contains(name) });
            nodes.len() - 1
        })
    };
    let edge =
        |it: &Connection| Edge { from: index(&it.from), to: index(&it.to), directed: it.directed };
    let edges: Vec<Edge> = model.connections.iter().map(edge).collect();
    for variable in &model.variables {
        index(&variable.name);
    }
    Chart::graph("Variables and their connections", &nodes, &edges)
}
