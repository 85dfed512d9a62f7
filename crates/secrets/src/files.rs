//! Files that hold secrets. Every value in one is secret, whatever its name.

use std::ops::Range;

use sakshi_text::{among, contains_any, head};

use crate::rules::{FILES, NOT_SECRET, OBJECTS};
use crate::value::{is_generated, is_mixed, is_placeholder, quoted};
use crate::{is_word_byte, line_after, line_before, place_of, run_end};

pub use crate::rules::Layout;

/// Before a colon, these start a message and name no setting.
const SPEAKERS: &str =
    "error Error ERROR warning Warning fatal cat grep head tail sed awk ls bash zsh sh jq";

/// How the file is laid out, if it is one that holds secrets.
pub fn layout(path: &str) -> Option<Layout> {
    let (folder, name) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
    let name = [".bak", ".backup", ".old", ".orig", "~", "*"]
        .iter()
        .fold(name, |name, it| name.trim_end_matches(it));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    if name.is_empty() || among(extension, NOT_SECRET) {
        return None;
    }
    let fits = |pattern: &&str| {
        if !pattern.ends_with('*') && pattern.as_bytes().last() != name.as_bytes().last() {
            return false;
        }
        let (parent, pattern) = pattern.split_once('/').unwrap_or(("", pattern));
        let is_named = match pattern.split_once('*') {
            Some((start, end)) => name.strip_prefix(start).is_some_and(|it| it.ends_with(end)),
            None => name == pattern,
        };
        is_named && (parent.is_empty() || folder.rsplit(['/', '\\']).next() == Some(parent))
    };
    let (layout, _) = FILES.iter().find(|(_, patterns)| patterns.iter().any(fits))?;
    let is_template =
        stem.split(['.', '-', '_']).any(|part| among(part, "example sample template"));
    let is_field =
        folder.is_empty() && stem.rsplit('.').next().is_some_and(|it| among(it, OBJECTS));
    (!is_template && !is_field).then_some(*layout)
}

/// The values in some text of such a file. Its lines may be numbered, or marked as in a diff.
pub fn values(text: &str, layout: Layout) -> Vec<&str> {
    let is_bare = |line: &str| !line.contains([' ', '"', '\'', '<']) && !line.ends_with(':');
    let mut found = Vec::new();
    for line in text.lines().flat_map(|line| line.split("\\n")) {
        let line = unmarked(line);
        match assigned(line, layout) {
            Some(value) => found.push(value),
            None if layout != Layout::Variables && is_bare(line) => found.push(line),
            None => found.extend(loose_values(line, layout)),
        }
    }
    found.retain(|value| {
        !is_placeholder(value)
            || (value.starts_with('$')
                && is_mixed(value)
                && value.contains(char::is_lowercase)
                && !value.contains(['(', '{']))
    });
    found
}

/// The values of the lines that set a variable, as `env` prints them.
pub fn variables(text: &str) -> Vec<&str> {
    let is_variable = |line: &&str| {
        line.split_once('=').is_some_and(|(name, _)| !name.contains(char::is_lowercase))
    };
    let lines = text.lines().map(unmarked).filter(is_variable);
    let values = lines.filter_map(|line| assigned(line, Layout::Variables));
    values.filter(|it| !is_placeholder(it)).collect()
}

fn unmarked(line: &str) -> &str {
    let line = line.trim();
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let line = rest
        .strip_prefix(['→', '\t', ':', '|', '-'])
        .filter(|_| (1..=6).contains(&(line.len() - rest.len())))
        .unwrap_or(line);
    line.trim_start_matches(['+', '-', '#', '>', ' ', '\t'])
        .trim_start_matches("< ")
        .trim_start_matches("export ")
}

/// The value of a line that is one assignment.
fn assigned(line: &str, layout: Layout) -> Option<&str> {
    let name = &line[..run_end(line, 0, |byte| is_word_byte(byte) || b".$/@".contains(&byte))];
    let rest = line[name.len()..].trim_start();
    let has_colon = layout != Layout::Variables && !among(name, SPEAKERS);
    let value =
        rest.strip_prefix('=').or_else(|| rest.strip_prefix(": ").filter(|_| has_colon))?.trim();
    // Base64 ends in `=` too.
    let is_padding =
        value.trim_start_matches('=').is_empty() && name.len() >= 16 && is_generated(name);
    let content =
        quoted(value).filter(|content| value.len() <= content.len() + 4 || value.contains(" #"));
    (!name.is_empty() && !is_padding).then(|| content.unwrap_or(value))
}

/// Values in a line of unknown syntax.
pub fn loose_values(line: &str, layout: Layout) -> Vec<&str> {
    let words = line.split([' ', '\t', '"', '\'', '`', '\\', ',', ';', '(', ')', '|', '<', '>']);
    let mut found: Vec<_> = words
        .filter_map(|word| match word.split_once('=') {
            Some((name, value)) if !value.trim_start_matches('=').is_empty() => name
                .ends_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit())
                .then_some(value),
            _ => (is_generated(word) && !word.starts_with('/') && !word.contains("://"))
                .then(|| word.trim_end_matches(':')),
        })
        .collect();
    let mut at = 0;
    while let Some(mark) =
        line[at..].find([',', ':', '=', '>']).filter(|_| layout != Layout::Variables)
    {
        at += mark + 1;
        let rest = head(line[at..].trim_start(), 8 << 10);
        let element = || {
            rest.split_once('<')
                .filter(|it| line[..at].ends_with('>') && it.1.starts_with('/'))
                .map(|it| it.0)
        };
        if let Some(value) = quoted(rest).or_else(element) {
            at = place_of(line, value).end;
            let is_name = line[at..].trim_start_matches(['"', '\'', ' ']).starts_with([':', '=']);
            found.extend((!is_name).then_some(value));
        }
    }
    found.retain(|value| !is_placeholder(value));
    found
}

/// Adds the values in text that says which file it quotes: a diff, a hit of a search, or an error.
/// Says where that text ends.
pub(crate) fn find_quoted(
    text: &str,
    word: &Range<usize>,
    found: &mut Vec<Range<usize>>,
) -> Option<usize> {
    let (name, after) = (&text[word.clone()], &text[word.end..]);
    let mut add = |values: Vec<&str>| found.extend(values.into_iter().map(|it| place_of(text, it)));
    if name == "diff" && after.starts_with(" --git ") {
        let layout = layout(line_after(text, word.end).rsplit(' ').next()?)?;
        let diff = after.split("\ndiff --git ").next()?;
        let lines = diff.lines().skip_while(|line| !line.starts_with("@@"));
        let lines = lines
            .take_while(|line| line.is_empty() || line.starts_with(['@', '+', '-', ' ', '\\']));
        lines.filter(|line| !line.starts_with('@')).for_each(|line| add(values(line, layout)));
        return Some(word.end + diff.len());
    }
    let may_be_file =
        text[..word.start].ends_with(['.', '/']) && (name == "env" || after.starts_with(':'));
    if !may_be_file || among(name, NOT_SECRET) {
        return None;
    }
    let before = line_before(text, word.start);
    let is_path = |byte: u8| is_word_byte(byte) || b"./~".contains(&byte);
    let start = word.start - before.bytes().rev().take_while(|byte| is_path(*byte)).count();
    let end = word.end + run_end(head(after, 40), 0, is_path);
    let layout = layout(&text[start..end])?;
    let line = line_after(text, end);
    let line = if line.starts_with(':') { line } else { head(line, 300) };
    let is_error =
        |part| contains_any(part, &["line ", "rror", "ailed", "nvalid", "nexpected", "not found"]);
    let hit = line.strip_prefix(':').filter(|_| !before.trim_start().contains(' '));
    if (is_error(line) || is_error(before)) && !line.contains("\\u001b") {
        add(loose_values(line, layout));
        // A shell takes a stray part of a value for a command, and parsers quote the bad line.
        let stray = line.strip_suffix(": command not found").and_then(|it| it.rsplit(": ").next());
        add(Vec::from_iter(stray));
        add(Vec::from_iter(line.rsplit_once("command not found: ").map(|it| it.1)));
        let quotations = line.split(['"', '\'', '`']).skip(1).step_by(2);
        add(quotations.filter(|it| it.len() >= 6 && line.starts_with(':')).collect());
    }
    add(hit.filter(|it| !it.starts_with(' ')).map(|hit| values(hit, layout)).unwrap_or_default());
    Some(end + line.len())
}
