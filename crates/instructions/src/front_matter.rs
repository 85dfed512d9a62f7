//! The files for which a rule file says that it holds.

use sakshi_text::among;

const KEYS: &str = "globs paths applyTo";
const EVERYTHING: &str = "* ** **/* **/** */** **/*.* *.*";
const MOST_PATHS: usize = 64;

/// The patterns that the front matter names, and its length in lines. None stands for all files.
pub(crate) fn read(text: &str) -> (Vec<String>, usize) {
    let mut lines = text.lines().map(str::trim_end);
    let is_field = |line: &str| {
        line.split_once(':').is_some_and(|(key, _)| !key.contains([' ', '*', '#', '`']))
    };
    if lines.next() != Some("---") || !lines.clone().next().is_some_and(is_field) {
        return (Vec::new(), 0);
    }
    let Some(length) = lines.clone().position(|it| it == "---") else { return (Vec::new(), 0) };
    let (mut paths, mut key, mut is_always) = (Vec::new(), "", false);
    for line in lines.take(length) {
        let value = match line.trim_start().strip_prefix("- ") {
            Some(item) => item,
            None if is_field(line) => {
                let (name, value) = line.split_once(':').unwrap_or_default();
                key = name;
                value
            }
            None => line,
        };
        is_always |= key == "alwaysApply" && value.trim() == "true";
        if among(key, KEYS) {
            paths.extend(patterns(value.split(" #").next().unwrap_or_default()));
        }
    }
    if is_always || paths.len() > MOST_PATHS || paths.iter().any(|it| among(it, EVERYTHING)) {
        paths.clear();
    }
    (paths, length + 2)
}

/// A comma between braces belongs to its pattern.
fn patterns(list: &str) -> impl Iterator<Item = String> {
    let mut is_braced = false;
    let parts = list.split(move |c| {
        is_braced = c == '{' || (is_braced && c != '}');
        c == ',' && !is_braced
    });
    let bare = parts.map(|it| it.trim_matches([' ', '\t', '"', '\'', '[', ']']));
    bare.filter(|it| !it.is_empty()).map(String::from)
}
