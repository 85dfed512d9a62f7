//! The manual, held against the product. ARCHITECTURE.md, under "Checks", gives the marks.
#![cfg(test)]
#![cfg(unix)]

mod line;
mod links;
mod page;
mod project;
mod samples;
mod session;
mod tree;

use std::collections::{BTreeMap, BTreeSet};

use line::Line;
use page::{Example, Page};
use project::Project;
use tree::Tree;

#[track_caller]
fn assert_none(complaints: &[String]) {
    assert!(complaints.is_empty(), "\n{}\n", complaints.join("\n\n"));
}

/// The studies take most of the time, and so have a test of their own.
fn runs_a_study(example: &Example) -> bool {
    example.steps.iter().any(|step| step.line.text.starts_with("sakshi study "))
}

/// A page's blocks follow one another in one home. Each inline command has a fresh one.
fn run(pages: &[Page], chosen: impl Fn(&Example) -> bool) -> Vec<String> {
    let (project, mut seen, mut complaints) = (Project::new(), BTreeSet::new(), Vec::new());
    for page in pages {
        project.reset();
        let blocks = page.blocks.iter().filter(|block| chosen(block));
        complaints.extend(blocks.filter_map(|block| session::play(&project, block).err()));
        for span in page.spans.iter().filter(|span| chosen(span)) {
            let line = &span.steps[0].line;
            if line.is_complete() && span.steps[0].is_local && seen.insert(&line.text) {
                project.reset();
                complaints.extend(session::play(&project, span).err());
            }
        }
    }
    complaints
}

fn is_name(tree: &Tree, example: &Example) -> bool {
    example.is_inline && tree.is_name(&example.steps[0].line)
}

#[test]
fn the_examples_run_and_print_what_they_show() {
    let tree = Tree::new();
    assert_none(&run(&Page::all(), |it| !runs_a_study(it) && !is_name(&tree, it)));
}

#[test]
fn the_examples_of_studies_run() {
    assert_none(&run(&Page::all(), runs_a_study));
}

/// Each command that is named must be in an example, be marked, or work by its name alone.
fn unshown(pages: &[Page], tree: &Tree) -> Vec<String> {
    let (mut named, mut shown) = (BTreeMap::new(), BTreeSet::new());
    for example in pages.iter().flat_map(Page::examples) {
        for step in &example.steps {
            let is_run = !example.is_inline || step.line.is_complete() && !is_name(tree, example);
            for command in tree.commands(&step.line) {
                shown.extend((is_run || !step.is_local).then(|| command.clone()));
                named.entry(command).or_insert(&example.place);
            }
        }
    }
    let project = Project::new();
    let complain = |(command, place): (String, &String)| {
        project.reset();
        let alone = Example::inline(place, Line::new(&command), true);
        let failure = session::play(&project, &alone).err()?;
        Some(format!("no example runs `{command}`, and it fails alone:\n{failure}"))
    };
    named.into_iter().filter(|it| !shown.contains(&it.0)).filter_map(complain).collect()
}

#[test]
fn every_command_that_is_named_is_run() {
    assert_none(&unshown(&Page::all(), &Tree::new()));
}

#[test]
fn every_command_and_flag_exists() {
    let (pages, tree) = (Page::all(), Tree::new());
    let complaints = pages.iter().flat_map(|page| [page.faults.clone(), tree.unknown(page)]);
    assert_none(&complaints.flatten().collect::<Vec<_>>());
}

#[test]
fn the_samples_of_toml_and_json_load() {
    assert_none(&samples::unloadable(&Page::all()));
}

#[test]
fn the_links_resolve() {
    assert_none(&links::broken(&Page::all()));
}

#[test]
fn a_wrong_page_fails_each_check() {
    let pages = [Page::parse("docs/wrong.md", include_str!("wrong.txt"))];
    let tree = Tree::new();
    let lines = |complaints: Vec<String>| -> Vec<usize> {
        let line = |it: &String| {
            let (_, rest) = it.split_once("docs/wrong.md:").unwrap();
            rest.split(':').next().unwrap().parse().unwrap()
        };
        complaints.iter().map(line).collect()
    };
    assert_eq!(lines(run(&pages, |it| !is_name(&tree, it))), [3, 7, 11, 15, 20, 28]);
    assert_eq!(lines(pages[0].faults.clone()), [30, 34, 38]);
    assert_eq!(lines(tree.unknown(&pages[0])), [40, 41, 42, 46]);
    assert_eq!(lines(unshown(&pages, &tree)), [48]);
    assert_eq!(lines(samples::unloadable(&pages)), [50, 55, 59]);
    assert_eq!(lines(links::broken(&pages)), [61, 62]);
}
