//! Checks the packs, and lays them out as a rulebook's text, so that a hook parses no TOML.

use std::collections::HashSet;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use sakshi_rules::{Effect, Entry, Origin, Rule, Rulebook, Source};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=packs");
    let mut files = Vec::from_iter(fs::read_dir("packs")?.flatten().map(|it| it.path()));
    files.retain(|it| it.extension().is_some_and(|it| it == "toml"));
    files.sort();
    let (mut entries, mut ids) = (Vec::new(), HashSet::new());
    for file in files {
        let fail = |line: usize, cause: &str| format!("{}:{line}: {cause}", file.display());
        let (rules, faults) = sakshi_rules::read(&fs::read_to_string(&file)?);
        if let Some(fault) = faults.first() {
            return Err(fail(fault.line, &fault.cause).into());
        }
        for (line, rule) in rules {
            let texts = [&rule.id, &rule.harm, &rule.reason];
            if texts.iter().any(|it| it.is_empty())
                || rule.breaks.is_empty()
                || rule.keeps.is_empty()
            {
                return Err(fail(line, "a rule needs id, harm, reason, breaks and keeps").into());
            } else if !ids.insert(rule.id.clone()) {
                return Err(fail(line, "another rule has this id").into());
            }
            let file = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let source = Source { origin: Origin::Pack, file, ..Source::default() };
            entries.push(Entry::new(Rule { effect: Effect::Ask, ..rule }, source));
        }
    }
    // The first rule that matches counts, so those for any program go last.
    entries.sort_by_key(|it| it.rule.command.iter().any(|it| it.starts_with('*')));
    let book = PathBuf::from(env::var("OUT_DIR")?).join("packs.txt");
    Ok(fs::write(book, Rulebook::new(&entries).text())?)
}
