//! What an edit took out and put in.

use sakshi_model::event::Call;
use sakshi_text::{among, contains_any, difference, head, starts_with_any, until, words};

use crate::ParsedCall;
use crate::role::Role;

/// Whether a line, without its indentation, is a comment in most languages. `#include` is not.
pub fn is_comment(line: &str) -> bool {
    starts_with_any(line, &["//", "/*", "* ", "*/", "# ", "-- "]) || line == "#"
}

/// Whether the call's one edit touches only comments, blank lines and sentences such as a docstring's.
pub fn changes_only_prose(call: &Call, parsed: &ParsedCall) -> bool {
    fn code(text: &str) -> impl Iterator<Item = &str> {
        let is_directive =
            |line: &str| contains_any(line, &["go:", "@ts-", "type:", "noqa", "eslint", "```"]);
        text.lines().filter(move |line| {
            !line.trim().is_empty() && (!is_comment(line.trim()) || is_directive(line))
        })
    }
    let sides = sides(call, parsed).filter(|(old, new)| parsed.edits.len() == 1 && old != new);
    let Some((old, new)) = sides else { return false };
    let (old, new): (Vec<_>, Vec<_>) = (code(&old).collect(), code(&new).collect());
    let changed: [_; 2] = difference(&old, &new).into();
    changed.iter().all(|lines| lines.is_empty() || reads_as_sentences(lines))
}

/// Whether the call's one edit touches only prose or spacing.
pub fn is_cosmetic(call: &Call, parsed: &ParsedCall) -> bool {
    let [edit] = &parsed.edits[..] else { return false };
    let indentation_counts =
        [".py", ".yml", ".yaml", ".hs", "Makefile"].iter().any(|it| edit.path.ends_with(it));
    let code = |text: &str| -> Vec<String> {
        let is_prose = |line: &str| is_comment(line) || line.starts_with("\"\"\"");
        let lines = text.lines().filter(|line| !is_prose(line.trim()));
        let bare = lines.map(|line| match line.rsplit_once(" # ").or(line.rsplit_once("; //")) {
            Some((code, comment)) if !comment.contains(['"', '\'']) => code,
            _ => line,
        });
        let even = |line: &str| {
            let depth = if indentation_counts { line.len() - line.trim_start().len() } else { 0 };
            " ".repeat(depth) + &line.trim_end_matches(';').split_whitespace().collect::<String>()
        };
        bare.filter(|line| !line.trim().is_empty()).map(even).collect()
    };
    changes_only_prose(call, parsed)
        || sides(call, parsed).is_some_and(|(old, new)| code(&old) == code(&new))
}

/// Whether the call may change more of its one file than its wording, markup, logging and spacing.
pub fn changes_logic(call: &Call, parsed: &ParsedCall) -> bool {
    let is_logic = |line: &&str| {
        let is_text = !line.contains(['=', '(', '{', '['])
            && !line.ends_with(';')
            && (words(line).nth(5).is_some()
                || line.starts_with(char::is_uppercase) && line.contains(' '));
        let is_markup =
            line.starts_with(['<', '>']) || (line.contains("=\"") && !line.contains(" ="));
        let callee = until(line, b'(');
        let logs = callee.len() < line.len()
            && !callee.contains(' ')
            && contains_any(callee, &["log.", "logger.", "logging.", "console.", "println"]);
        !(is_comment(line) || is_text || logs || is_markup)
    };
    let skeleton = |text: &str| -> String {
        let lines: String = text.lines().map(str::trim).filter(is_logic).collect();
        let unquoted = lines.split(['"', '\'', '`']).step_by(2).flat_map(str::chars);
        unquoted.filter(|c| !c.is_whitespace() && *c != ',').collect()
    };
    let sides = sides(call, parsed).filter(|_| parsed.edits.len() == 1);
    sides.is_none_or(|(old, new)| skeleton(&old) != skeleton(&new))
}

fn reads_as_sentences(lines: &[&str]) -> bool {
    const COMMON: &str = "the a an of to be will are used that this when all by";
    let is_statement = |line: &&str| {
        line.contains(" = ")
            || line.trim_end().ends_with([';', '{', '(', ')', ':', '"', '\''])
            || starts_with_any(line.trim(), &["return ", "raise "])
    };
    let said: Vec<_> = lines.iter().flat_map(|line| words(line)).collect();
    let common = said.iter().filter(|word| among(word, COMMON)).count();
    !lines.iter().any(is_statement) && said.len() >= 10 && common * 8 >= said.len()
}

/// The text before and after, from an editing tool, a patch or a `sed` script.
pub fn sides(call: &Call, parsed: &ParsedCall) -> Option<(String, String)> {
    if let Some(old) = &call.old {
        return Some((old.clone(), call.new.clone().unwrap_or_default()));
    }
    let input = head(&call.input, 256 << 10);
    if contains_any(input, &["*** Begin Patch", "\n+++ "]) {
        let side = |mark| {
            input.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>().join("\n")
        };
        return Some((side('-'), side('+')));
    }
    let mut editors = parsed.commands.iter().filter(|(_, role)| *role == Role::Change);
    let (sed, _) = editors.find(|(command, _)| command.program() == "sed")?;
    of_sed(sed)
}

pub(crate) fn of_sed(sed: &sakshi_shell::Command) -> Option<(String, String)> {
    let script =
        sed.operands().find(|script| !script.is_empty())?.replace("\\n", "\n").replace('\\', "");
    let substitution = sakshi_shell::sed::substitution(&script);
    let is_substitution = substitution.is_some();
    Some(match substitution.unwrap_or_else(|| script.split('/').collect())[..] {
        [old, new, _flags] if is_substitution => {
            let old = old.trim_start_matches('^');
            (old.to_owned(), new.replace('&', old))
        }
        ["", matched, "d"] => (matched.to_owned(), String::new()),
        // What is left inserts or appends lines.
        [.., added] => (String::new(), added.to_owned()),
        [] => return None,
    })
}
