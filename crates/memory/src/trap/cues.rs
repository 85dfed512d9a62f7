//! The keys by which a call finds the lessons that it could break. They are stored, so they stay.

use indexmap::IndexSet;
use sakshi_rules::{Act, Kind, Rule, command};
use sakshi_text::path::file_name;
use sakshi_text::until;

use super::Target;

/// Each finds the lessons about any such act. There are few, and each is then compared with it.
const EDIT: &str = "edit";
const READ: &str = "read";
const TOOL: &str = "tool";
const DEPEND: &str = "depend";
const ANY_COMMAND: &str = "run:";
const GIT: &str = "run:git";
pub(crate) const REQUIRE: &str = "require";

pub(crate) fn of_command(words: &str) -> String {
    let first = file_name(until(words, b' '));
    let mut cue =
        [ANY_COMMAND, first.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')].concat();
    if !cue.is_ascii() {
        return cue.to_lowercase();
    }
    cue.make_ascii_lowercase();
    cue
}

pub(crate) fn of_target(target: &Target) -> String {
    match target {
        Target::Command(words) | Target::Line(words) => of_command(words),
        Target::File(_) => EDIT.to_owned(),
    }
}

pub(crate) fn of_rule(rule: &Rule) -> Vec<String> {
    let of_pattern = |pattern: &String| -> Vec<String> {
        let first = command::words_of(pattern).first().copied().unwrap_or_default();
        match first.starts_with("--") && !first.contains(['*', '|']) {
            true => vec![of_command(until(first, b'='))],
            false => command::keys_of_pattern(pattern).map(|key| of_command(&key)).collect(),
        }
    };
    let cues: &[&str] = match rule.kind() {
        Kind::Command => return rule.command.iter().flat_map(of_pattern).collect(),
        Kind::Path => {
            let uses =
                [(&rule.edit, EDIT), (&rule.create, EDIT), (&rule.read, READ), (&rule.commit, GIT)];
            return uses.iter().filter(|it| !it.0.is_empty()).map(|it| it.1.to_owned()).collect();
        }
        Kind::Tool => &[TOOL],
        Kind::Content => &[EDIT],
        Kind::Branch => &[GIT],
        Kind::Dependency => &[DEPEND, EDIT],
        Kind::Require => &[REQUIRE],
    };
    cues.iter().map(|cue| (*cue).to_owned()).collect()
}

pub(crate) fn of_acts(acts: &[Act<'_>]) -> Vec<String> {
    let mut cues = IndexSet::new();
    for act in acts {
        let cue = match act {
            Act::Run { command, .. } => {
                let flags = command.args.iter().filter(|arg| arg.starts_with("--"));
                cues.extend(command::keys(command).map(|key| of_command(&key)));
                cues.extend(command.front().map(|word| of_command(word)));
                cues.extend(flags.map(|flag| of_command(until(flag, b'='))));
                ANY_COMMAND
            }
            Act::Edit(_) | Act::Write { .. } => EDIT,
            Act::Read(_) => READ,
            Act::Tool(_) => TOOL,
            Act::Depend { .. } => DEPEND,
            Act::Commit(_) | Act::Branch { .. } => GIT,
        };
        cues.insert(cue.to_owned());
    }
    cues.into_iter().collect()
}
