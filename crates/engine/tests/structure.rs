//! The shape of the workspace: no crate is too large to hold in mind, and none has a tangle.
#![cfg(test)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

const MOST_LINES: usize = 10_000;
const LARGEST_CIRCLE: usize = 3;
/// Stands for what `lib.rs` or `main.rs` defines itself.
const ROOT: &str = "(root)";

type Graph = BTreeMap<String, BTreeSet<String>>;

fn crates() -> Vec<PathBuf> {
    let all = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).unwrap();
    let folders = Vec::from_iter(all.map(|entry| entry.unwrap().path().join("src")));
    assert!(folders.len() > 20);
    folders
}

/// Each Rust file's path within `src`, and its text.
fn sources(src: &Path) -> Vec<(PathBuf, String)> {
    let files = walkdir::WalkDir::new(src).into_iter().map(|entry| entry.unwrap().into_path());
    let read =
        |file: PathBuf| (file.strip_prefix(src).unwrap().into(), fs::read_to_string(file).unwrap());
    files.filter(|file| file.extension().is_some_and(|it| it == "rs")).map(read).collect()
}

/// The words and marks of the code outside its tests.
fn tokens(text: &str) -> Vec<String> {
    fn add(stream: TokenStream, all: &mut Vec<String>) {
        for tree in stream {
            let TokenTree::Group(group) = tree else {
                all.push(tree.to_string());
                continue;
            };
            if all.ends_with(&["mod".into(), "tests".into()]) {
                continue;
            }
            let is_braced = group.delimiter() == Delimiter::Brace;
            all.push(if is_braced { "{" } else { "(" }.into());
            add(group.stream(), all);
            all.push(if is_braced { "}" } else { ")" }.into());
        }
    }
    let mut all = Vec::new();
    add(text.parse().unwrap(), &mut all);
    all
}

/// The first names of the paths that begin here: `a` for `a::b`, and `a` and `c` for `{a::b, c}`.
fn first_names(path: &[String]) -> Vec<&str> {
    let (mut names, mut depth) = (Vec::new(), 0);
    for (at, token) in path.iter().enumerate() {
        depth += i32::from(token == "{") - i32::from(token == "}");
        if (at == 0 && token != "{")
            || (depth == 1 && at > 0 && ["{", ","].contains(&&*path[at - 1]))
        {
            names.push(&**token);
        }
        if depth == 0 {
            break;
        }
    }
    names
}

/// Which top-level modules name which, directly or through a name that the root imports.
fn graph(files: &[(PathBuf, String)]) -> Graph {
    let module_of = |file: &Path| match file.iter().next().unwrap().to_str().unwrap() {
        "lib.rs" | "main.rs" => ROOT.to_owned(),
        name => name.trim_end_matches(".rs").to_owned(),
    };
    let mut graph = Graph::from_iter(files.iter().map(|(file, _)| (module_of(file), [].into())));
    let mut homes = BTreeMap::from_iter(graph.keys().map(|it| (it.clone(), it.clone())));
    let root = tokens(&files.iter().find(|(file, _)| module_of(file) == ROOT).unwrap().1);
    let mut roots_own = Vec::new();
    for statement in root.split_inclusive(|token| token == ";") {
        match statement.iter().position(|token| token == "use" || token == "mod") {
            Some(at) if !statement.contains(&"fn".into()) => {
                let Some(home) = statement[at..].iter().find(|it| graph.contains_key(*it)) else {
                    continue;
                };
                for name in statement[at..].iter().filter(|it| it.starts_with(char::is_alphabetic))
                {
                    homes.entry(name.clone()).or_insert(home.clone());
                }
            }
            _ => roots_own.extend(statement),
        }
    }
    homes.retain(|name, _| !["use", "mod", "crate", "self", "as"].contains(&&**name));
    graph.insert(ROOT.into(), roots_own.iter().filter_map(|it| homes.get(*it).cloned()).collect());
    for (file, text) in
        files.iter().filter(|it| module_of(&it.0) != ROOT && !it.0.ends_with("tests.rs"))
    {
        let tokens = tokens(text);
        let up = Vec::from_iter(file.iter().flat_map(|_| ["super", ":", ":"]));
        for at in 0..tokens.len() {
            for start in [&["crate", ":", ":"][..], &up] {
                if tokens[at..].iter().take(start.len()).eq(start) {
                    let named = first_names(&tokens[at + start.len()..])
                        .into_iter()
                        .filter(|it| *it != "}");
                    let modules =
                        named.map(|name| homes.get(name).map_or(ROOT, |it| it).to_owned());
                    graph.get_mut(&module_of(file)).unwrap().extend(modules);
                }
            }
        }
    }
    graph
}

/// The groups of modules in which each leads to every other.
fn circles(graph: &Graph) -> BTreeSet<Vec<&String>> {
    let reach = |start| {
        let (mut reached, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(module) = open.pop() {
            open.extend(graph[module].iter().filter(|next| reached.insert(*next)));
        }
        reached
    };
    let with = |one| reach(one).into_iter().filter(|other| reach(other).contains(one)).collect();
    graph.keys().map(with).collect()
}

#[test]
fn no_crate_is_too_large() {
    for src in crates() {
        let lines: usize = sources(&src).iter().map(|(_, text)| text.lines().count()).sum();
        assert!(lines <= MOST_LINES, "{} has {lines} lines", src.display());
    }
}

#[test]
fn no_crate_has_a_large_circle_of_modules() {
    let mut tangles = String::new();
    for src in crates() {
        let graph = graph(&sources(&src));
        for circle in circles(&graph).iter().filter(|circle| circle.len() > LARGEST_CIRCLE) {
            tangles += &format!("\n{}", src.display());
            for module in circle {
                let named = graph[*module].iter().filter(|it| circle.contains(it) && it != module);
                tangles += &format!("\n  {module} -> {:?}", Vec::from_iter(named));
            }
        }
    }
    assert!(tangles.is_empty(), "{tangles}");
}

#[test]
fn a_circle_is_found_however_its_paths_are_spelled() {
    let files = [
        ("lib.rs", "mod a; mod b; mod c; mod d; mod e; pub use c::C; struct Own(d::D);"),
        ("a.rs", "use crate::{b::B, e::E};"),
        ("b/inner.rs", "fn f() { super::super::C::new(); }"),
        ("c.rs", "use super::Own;"),
        ("d.rs", "type D = crate::a::A;"),
        ("e.rs", "// crate::a\n#[cfg(test)] mod tests { use crate::a; }"),
    ];
    let graph = graph(&files.map(|(file, text)| (file.into(), text.into())));
    assert_eq!(circles(&graph).pop_last().unwrap(), [ROOT, "a", "b", "c", "d"]);
}
