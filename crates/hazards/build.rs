//! Checks the packs, and lays them out as a rulebook's text, so that a hook parses no TOML.

use std::collections::{BTreeMap, BTreeSet, HashSet};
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
    let of_rule = |it: &Entry| (it.rule.id.clone(), cues(&it.rule));
    let cues = BTreeMap::from_iter(entries.iter().map(of_rule));
    let rows = cues.iter().map(|(id, cues)| format!("({id:?}, &{:?}),", Vec::from_iter(cues)));
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("cues.rs"), format!("&[{}]", String::from_iter(rows)))?;
    Ok(fs::write(folder.join("packs.txt"), Rulebook::new(&entries).text())?)
}

/// Texts in lower case, one of which is in every command that the rule matches: for each pattern,
/// the letters of its first subcommand, or else those of its program. Flags have other spellings.
fn cues(rule: &Rule) -> BTreeSet<String> {
    let of_word = |word: &str| {
        let runs = |choice: &str| {
            let runs = choice.split(|c: char| !c.is_ascii_alphabetic());
            runs.max_by_key(|it| it.len()).unwrap_or_default().to_ascii_lowercase()
        };
        Vec::from_iter(word.split('|').map(runs))
    };
    let of_pattern = |pattern: &String| {
        let words = sakshi_rules::command::words_of(pattern);
        let later = words.iter().skip(1).filter(|it| !it.starts_with('-') && **it != "run");
        let telling = later.map(|it| of_word(it)).find(|all| all.iter().all(|it| !it.is_empty()));
        telling.unwrap_or_else(|| of_word(words.first().unwrap_or(&"")))
    };
    rule.command.iter().flat_map(of_pattern).collect()
}
