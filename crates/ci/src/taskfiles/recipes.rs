//! Makefiles and justfiles: variables, and rules with indented recipes.

use std::collections::BTreeMap;

use sakshi_text::{among, path, until};

use super::{BRACES, TaskFile};
use crate::files::Reader;
use crate::holes::fill;

const MOST_INCLUDES: usize = 4;
const MOST_TARGETS: usize = 32;
const MOST_LINES: usize = 4000;

type Variables = BTreeMap<String, String>;

fn joined(text: &str) -> String {
    text.replace("\\\n", " ")
}

/// The name, the mark before `=` and the value, if the line sets a variable.
fn assignment(line: &str) -> Option<(&str, &str, &str)> {
    let (left, value) = line.split_once('=')?;
    let name = left.trim_end_matches([':', '?', '+', '!']);
    let mark = &left[name.len()..];
    let name = name.trim().trim_start_matches("export ").trim_start_matches("override ");
    (!name.contains([':', ' ', '\t'])).then_some((name, mark, value.trim()))
}

/// A recipe's line without its marks, and whether one of them lets it fail.
fn unmarked(line: &str) -> (&str, bool) {
    let command = line.trim_start_matches(['@', '+', '-', ' ', '\t']);
    (command, line[..line.len() - command.len()].contains('-'))
}

pub(super) fn make(file: &mut TaskFile, text: &str, reader: &Reader<'_>) {
    let mut text = joined(text);
    let included =
        text.lines().filter_map(|it| it.trim_start_matches('-').strip_prefix("include "));
    let included = included.flat_map(str::split_whitespace).take(MOST_INCLUDES);
    let included = included.filter_map(|name| reader.text(&path::resolve(&file.folder, name)));
    let included = Vec::from_iter(included).join("\n");
    text.extend(["\n", &joined(&included)]);

    let built_in = [("MAKE", "make"), ("CURDIR", "."), ("PWD", "."), ("CC", "cc"), ("RM", "rm")];
    let mut variables = Variables::from(built_in.map(|(name, value)| (name.into(), value.into())));
    let settings = text.lines().filter(|line| !line.starts_with('\t'));
    for (name, mark, value) in settings.filter_map(|line| assignment(until(line, b'#'))) {
        // Of the branches of a condition, the first is taken.
        let known = variables.entry(name.to_owned()).or_default();
        if known.is_empty() || mark == "+" {
            let space = if known.is_empty() { "" } else { " " };
            known.extend([space, if mark == "!" { "$$_" } else { value }]);
        }
    }
    // Make leaves out a variable that nobody has set, whereas a function's result is not known.
    let lookup = |name: &str| {
        let value = variables.get(name).cloned();
        value.or_else(|| (!name.contains([' ', ':', '$'])).then(String::new))
    };
    let expand = |line: &str| {
        let line = line.replace("$$(", "$_(").replace("$${", "$_{");
        let line = fill(
            &fill(&line, ("${", "}"), &|name| Some(format!("$({name})"))),
            ("$(", ")"),
            &lookup,
        );
        line.replace("$_(", "$(").replace("$_{", "${").replace("$$", "$")
    };

    let (mut targets, mut first, mut is_in_definition) = (Vec::<String>::new(), None, false);
    let mut needs = Vec::new();
    for line in text.lines().take(MOST_LINES) {
        let keyword = until(line.trim_start(), b' ');
        if among(keyword, "define endef") || is_in_definition {
            is_in_definition = keyword != "endef";
        } else if line.starts_with('\t') {
            let line = expand(line);
            targets.iter().for_each(|target| file.add_line(target, unmarked(&line), ""));
        } else if let Some((names, rest)) = until(line, b'#').split_once(':')
            && assignment(line).is_none()
        {
            let (before, recipe) = rest.split_once(';').unwrap_or((rest, ""));
            let (names, before, recipe) = (expand(names), expand(before), expand(recipe));
            let is_plain = |name: &&str| !name.starts_with('.') && !name.contains(['%', '$']);
            let plain = |list: &str| {
                let names = list.split_whitespace().filter(is_plain).take(MOST_TARGETS);
                Vec::from_iter(names.map(str::to_owned))
            };
            targets = plain(&names);
            first = first.or(targets.first().cloned());
            targets.iter().for_each(|target| file.add_line(target, unmarked(&recipe), ""));
            // `target: NAME = value` names no prerequisite.
            if !before.contains('=') {
                needs.push((targets.clone(), plain(&before)));
            }
        }
    }
    for (targets, mut others) in needs {
        // The other prerequisites are files.
        others.retain(|other| file.tasks.contains_key(other));
        if !others.is_empty() {
            let line = Vec::from_iter(others.iter().map(|other| file.command(other))).join("\n");
            targets.iter().for_each(|target| file.add(target, &line));
        }
    }
    if let Some(goal) = variables.get(".DEFAULT_GOAL").or(first.as_ref()) {
        file.depend("", goal);
    }
}

pub(super) fn just(file: &mut TaskFile, text: &str) {
    let text = joined(text);
    let mut variables = Variables::new();
    for (name, _, value) in text.lines().filter_map(assignment) {
        variables.extend(literal(value).map(|value| (name.to_owned(), value.to_owned())));
    }
    let (mut recipe, mut parameters, mut folder) = (None, Variables::new(), "");
    let mut next_folder = "";
    for line in text.lines().take(MOST_LINES) {
        if line.starts_with([' ', '\t']) {
            let lookup = |name: &str| parameters.get(name).or(variables.get(name)).cloned();
            recipe.inspect(|name: &&str| {
                file.add_line(name, unmarked(&fill(line, BRACES, &lookup)), folder)
            });
        } else if let Some(rest) = line.strip_prefix("[working-directory") {
            next_folder = rest.trim_matches([':', '(', ')', ']', ' ', '\'', '"']);
        } else if let Some((alias, _, name)) = line.strip_prefix("alias ").and_then(assignment) {
            file.depend(alias, name);
        } else if let Some((heading, others)) = until(line, b'#').split_once(':')
            && !others.starts_with('=')
            && !line.starts_with('[')
        {
            let mut words = heading.trim_start_matches('@').split_whitespace();
            let Some(name) = words.next() else { continue };
            parameters = words.filter_map(default_of).collect();
            if recipe.replace(name).is_none() {
                file.depend("", name);
            }
            folder = std::mem::take(&mut next_folder);
            file.add(name, "");
            let others = others.split([' ', '(', ')']);
            let others = others
                .filter(|word| word.starts_with(char::is_alphabetic) || word.starts_with('_'));
            others.for_each(|other| file.depend(name, other));
        }
    }
}

fn literal(value: &str) -> Option<&str> {
    let inner = value.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
    (!inner.contains(['"', '\''])).then_some(inner)
}

/// What a parameter is when the recipe is given no arguments.
fn default_of(parameter: &str) -> Option<(String, String)> {
    let (name, value) = match parameter.split_once('=') {
        Some((name, value)) => (name, literal(value)?),
        None => (parameter.strip_prefix('*')?, ""),
    };
    Some((name.trim_start_matches(['*', '+', '$']).to_owned(), value.to_owned()))
}
