//! The environments of tox, in INI or in TOML.

use sakshi_shell::quoted;
use sakshi_text::{among, until};

use super::{MOST_TASKS, TaskFile};
use crate::holes::fill;
use crate::node::Node;

/// Stands for every environment that has no commands of its own.
const BASE: &str = "py";

fn filled(line: &str) -> String {
    let lookup = |name: &str| match name.split_once(':').unwrap_or((name, "")) {
        ("posargs", default) => Some(default.to_owned()),
        ("env", variable) => Some(variable.split_once(':')?.1.to_owned()),
        ("envpython" | "env_python", _) => Some("python".to_owned()),
        ("toxinidir" | "tox_root", _) => Some(".".to_owned()),
        _ => None,
    };
    fill(line, ("{", "}"), &lookup)
}

pub(super) fn ini(file: &mut TaskFile, text: &str) {
    let (mut section, mut key, mut listed) = ("", "", Vec::new());
    let text = text.replace("\\\n", " ");
    for line in text.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
        let mut value = line.trim();
        if let Some(name) = line.strip_prefix('[') {
            (section, key) = (until(name, b']'), "");
        } else if !line.starts_with([' ', '\t'])
            && let Some((name, rest)) = line.split_once('=')
        {
            (key, value) = (name.trim(), rest.trim());
        }
        let own = section.strip_prefix("testenv:").or((section == "testenv").then_some(BASE));
        match (own, key) {
            (None, "envlist" | "env_list") => listed.extend(value.split([',', ' '])),
            // A leading dash lets a command fail.
            (Some(name), "commands") if !value.starts_with('-') => {
                // `lint: ruff check` runs only in the environments that it names.
                let condition = value.split_once(": ").filter(|it| !it.0.contains(' '));
                let (name, value) = match condition {
                    Some((factor, value)) if name == BASE && !factor.starts_with(['!', 'p']) => {
                        (factor, value)
                    }
                    Some((_, value)) => (name, value),
                    None => (name, value),
                };
                file.add(name, &filled(value));
            }
            _ => {}
        }
    }
    finish(file, listed);
}

pub(super) fn toml(file: &mut TaskFile, root: &Node) {
    let root = root.find("tool").map_or(root, |tools| tools.get("tox"));
    if let Some(text) = root.find("legacy_tox_ini") {
        return ini(file, text.text());
    }
    let base = [(BASE, root.get("env_run_base"))];
    for (name, environment) in root.get("env").entries().chain(base) {
        for command in environment.get("commands").items() {
            let words =
                command.items().iter().flat_map(|it| it.find("default").unwrap_or(it).texts());
            let words = Vec::from_iter(words.map(filled).filter(|word| !word.is_empty()));
            file.add(name, &Vec::from_iter(words.iter().map(|word| quoted(word))).join(" "));
        }
    }
    finish(file, root.get("env_list").texts().collect());
}

/// Plain `tox` runs the base and the listed environments.
fn finish(file: &mut TaskFile, mut listed: Vec<&str>) {
    listed.truncate(MOST_TASKS);
    file.base = Some(BASE);
    let factors = listed.iter().flat_map(|name| name.split(['-', '{', '}']));
    let factors = factors.filter(|it| !listed.contains(it) && among(it, "test tests"));
    for name in [BASE].into_iter().chain(listed.iter().copied()).chain(factors) {
        if !name.is_empty() && file.tasks.contains_key(name) {
            file.depend("", name);
        }
    }
}
