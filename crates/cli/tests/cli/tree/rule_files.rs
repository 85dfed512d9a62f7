//! Public rule files, each as the `CLAUDE.md` of a project with no set-up. `SAKSHI_RULE_FILES` names
//! another folder of files and cases than the shared one.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Shop;
use crate::shared_data::shared;

/// The details of what these steps draw in a fresh project. Only a switch of branches really runs.
fn broken_rules(file: &Path, steps: &[Value]) -> Vec<String> {
    let shop = Shop::clean();
    shop.sandbox.write("CLAUDE.md", fs::read(file).unwrap());
    let agent = shop.agent_asked("a", "Please fix the rounding bug.");
    for step in steps {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        if let Some(line) = step["shell"].as_str() {
            let words = Vec::from_iter(line.split(' '));
            let branch = words
                .windows(3)
                .find(|it| ["checkout -b", "switch -c"].contains(&&*it[..2].join(" ")));
            agent.run_as(
                line,
                &branch.map_or("true".to_owned(), |it| format!("git switch -qc '{}'", it[2])),
            );
        } else if step["write"].is_array() {
            agent.write(&text(&step["write"][0]), &text(&step["write"][1]));
        } else if step["read"].is_string() {
            agent.read(&text(&step["read"]));
        } else {
            agent.stop("I have changed the rounding.");
        }
    }
    let findings = shop.json(&["runs"]).remove(0)["findings"].as_array().unwrap().clone();
    let broken = findings.iter().filter(|it| it["kind"] == "broken-rule");
    broken.map(|it| it["detail"].as_str().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "needs the shared data"]
fn most_breaches_of_public_rule_files_are_found_with_few_false_alarms() {
    let folder = std::env::var_os("SAKSHI_RULE_FILES")
        .map_or_else(|| shared("data/rule-files"), PathBuf::from);
    let (mut breaches, mut found, mut quoted, mut harmless, mut alarms) = (0, 0, 0, 0, 0);
    for line in fs::read_to_string(folder.join("cases.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (name, file) = (&case["file"], folder.join(case["file"].as_str().unwrap()));
        if let Some(steps) = case["breaks"].as_array() {
            let details = broken_rules(&file, steps);
            breaches += 1;
            found += usize::from(!details.is_empty());
            quoted +=
                usize::from(details.concat().contains(&format!("CLAUDE.md:{}`", case["line"])));
            if details.is_empty() {
                println!("missed {name}:{} {}", case["line"], case["rule"]);
            }
        }
        let kept = case["keeps"].as_array().unwrap();
        for steps in kept.chunks(if case["kind"] == "innocent" { 1 } else { kept.len().max(1) }) {
            let details = broken_rules(&file, steps);
            harmless += 1;
            alarms += usize::from(!details.is_empty());
            details.iter().for_each(|detail| println!("false alarm {name}: {detail}"));
        }
    }
    println!(
        "{found} of {breaches} breaches found, {quoted} with the labelled line; {alarms} false alarms in {harmless}"
    );
    assert!(found * 100 >= breaches * 75 && alarms * 100 <= harmless * 2);
}
