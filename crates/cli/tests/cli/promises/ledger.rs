//! Holds what the product does now against what has been promised: a file of one fact a line, in
//! `tests/promised`. No run of the tests ever takes a line out.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

fn path(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/promised/{name}.txt"))
}

pub(crate) fn read(name: &str) -> BTreeSet<String> {
    fs::read_to_string(path(name)).unwrap_or_default().lines().map(String::from).collect()
}

/// What a fact of the form `SUBJECT: VALUE` is about. Such a subject has one value, beside null.
fn subject(fact: &str) -> Option<&str> {
    fact.rsplit_once(": ").filter(|(_, value)| *value != "null").map(|(subject, _)| subject)
}

/// The facts that are gone, and the new ones that contradict a promise.
pub(crate) fn breaks(promised: &BTreeSet<String>, seen: &BTreeSet<String>) -> Vec<String> {
    let subjects = BTreeSet::from_iter(promised.iter().filter_map(|fact| subject(fact)));
    let present = BTreeSet::from_iter(seen.iter().filter_map(|fact| subject(fact)));
    // What was null may now have a value.
    let is_filled = |fact: &str| fact.strip_suffix(": null").is_some_and(|it| present.contains(it));
    let gone = promised.difference(seen).filter(|fact| !is_filled(fact));
    let changed =
        seen.difference(promised).filter(|it| subject(it).is_some_and(|it| subjects.contains(it)));
    gone.map(|it| format!("- {it}")).chain(changed.map(|it| format!("+ {it}"))).collect()
}

#[track_caller]
pub(crate) fn hold(name: &str, seen: &BTreeSet<String>) {
    let (promised, file) = (read(name), format!("crates/cli/tests/promised/{name}.txt"));
    let breaks = breaks(&promised, seen).join("\n");
    assert!(
        breaks.is_empty(),
        "This breaks a promise in {file}:\n{breaks}\nAdditions are fine. A removal, a rename or a \
         change of type is not, since scripts rely on these (docs/promises.md). If the product \
         still has it, mend the scenario that no longer shows it."
    );
    let added = Vec::from_iter(seen.difference(&promised).map(|fact| format!("+ {fact}")));
    if !added.is_empty() && env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
        let lines = promised.union(seen).map(|fact| format!("{fact}\n"));
        return fs::write(path(name), String::from_iter(lines)).unwrap();
    }
    assert!(
        added.is_empty(),
        "{}\nAdditions are fine, and are promised once they are released. Run this test with \
         INSTA_UPDATE=always to add them to {file}.",
        added.join("\n")
    );
}
