//! Reads rules from the prose that people write for coding agents, such as a `CLAUDE.md`.

#![allow(dead_code)]

mod document;
mod front_matter;

use sakshi_rules::Rule;

/// One thing that a file tells its reader to do or not to do.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Order {
    /// From 1.
    pub line: usize,
    /// The sentence or item on one line, after its lead-in if it has one.
    pub text: String,
    /// None, if it cannot be checked.
    pub rules: Vec<Rule>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    pub orders: Vec<Order>,
    /// The files that it imports with `@path`, or for which it is only a stub.
    pub imports: Vec<String>,
}

/// Reads a whole file, or a single sentence.
pub fn read(markdown: &str) -> Reading {
    let markdown = markdown.trim_start_matches('\u{feff}');
    let (paths, skipped) = front_matter::read(markdown);
    let mut reading = Reading::default();
    for block in document::blocks(markdown, skipped) {
        let imports = block.text.split(' ').filter_map(|it| it.strip_prefix('@'));
        reading.imports.extend(imports.filter(|it| it.ends_with(".md")).map(String::from));
        for text in sakshi_language::sentence::sentences(&block.text) {
            let Some(rest) = text.strip_prefix("Never ") else { continue };
            let named = Vec::from_iter(rest.split('`').nth(1).map(String::from));
            let mut rule = Rule { paths: paths.clone(), ..Rule::default() };
            match rest.split(" `").next() {
                Some("run") => rule.command = named,
                Some("edit") => rule.edit = named,
                Some("read") => rule.read = named,
                _ => {}
            }
            let rules = Vec::from_iter(rule.check().is_ok().then_some(rule));
            reading.orders.push(Order { line: block.line_at(0), text: text.to_owned(), rules });
        }
    }
    reading
}
