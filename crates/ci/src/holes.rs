//! Fills in a file's variables, and cuts what stays unknown from a command.

use sakshi_shell::Command;
use sakshi_text::among;

const DEEPEST: usize = 6;
/// Of the bytes that are filled into one text.
const MOST_FILLED: usize = 4096;
/// What even an empty value costs of those.
const LEAST_COST: usize = 64;
/// These take no value, so they stay when the next word is cut.
const SWITCHES: &str = "-- --check --check-only --noEmit --test --fix --write --locked --workspace \
    --all-targets --all-features --all-files -race -v -q";

/// What opens and closes a variable.
pub(crate) type Marks = (&'static str, &'static str);
pub(crate) type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A variable without a value becomes one of the shell's, which [`cut`] removes.
pub(crate) fn fill(text: &str, marks: Marks, lookup: Lookup<'_>) -> String {
    fill_within(text, marks, lookup, 0, &mut { MOST_FILLED })
}

fn fill_within(
    mut text: &str,
    marks: Marks,
    lookup: Lookup<'_>,
    depth: usize,
    left: &mut usize,
) -> String {
    let mut filled = String::new();
    while let Some((before, after)) = text.split_once(marks.0) {
        let Some(end) = closing(after, marks.1) else { break };
        filled.push_str(before);

        let value = (*left > 0 && depth < DEEPEST).then(|| lookup(after[..end].trim())).flatten();
        *left = left.saturating_sub(LEAST_COST + value.as_ref().map_or(0, String::len));
        match value.filter(|_| *left > 0) {
            Some(value) => filled.push_str(&fill_within(&value, marks, lookup, depth + 1, left)),
            None => filled.push_str("${_}"),
        }
        text = &after[end + marks.1.len()..];
    }
    filled + text
}

/// Where `close` stands, outside any inner brackets.
fn closing(text: &str, close: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let mut places = text.char_indices();
    let found = places.find(|(at, c)| {
        let is_end = depth == 0 && text[*at..].starts_with(close);
        depth = (depth + usize::from("({".contains(*c))).saturating_sub(")}".contains(*c).into());
        is_end
    });
    found.map(|(at, _)| at)
}

pub(crate) fn has_hole(word: &str) -> bool {
    // A pattern such as `^Test$` ends in a plain dollar sign.
    word.trim_end_matches('$').contains(['$', '`']) || word.contains("REDACTED_")
}

/// The command without the words that only CI or a task runner could fill in.
pub(crate) fn cut(mut command: Command) -> Command {
    let had_hole = command.args.iter().any(|word| has_hole(word));
    command.prefix = without_holes(command.prefix);
    command.args = without_holes(command.args);
    // Without a list of packages, Go would take only the one in its folder.
    let names_packages = command.operands().any(|word| word.starts_with('.'));
    if had_hole && command.program() == "go" && !names_packages {
        command.args.push("./...".to_owned());
    }
    command
}

fn without_holes(words: Vec<String>) -> Vec<String> {
    let (mut kept, mut wants_value) = (Vec::new(), false);
    for word in words {
        let is_flag = word.starts_with('-');
        if !has_hole(&word) {
            wants_value = is_flag && !word.contains('=') && !among(&word, SWITCHES);
            kept.push(word);
        } else if std::mem::take(&mut wants_value) && !is_flag {
            kept.pop();
        }
    }
    kept.pop_if(|last| last == "--");
    kept
}
