//! Commands that stand in a sentence without backticks.

use super::{bare, ends_clause, has_digit, listed};

const PROGRAMS: &str = "apt apt-get aws brew bun bundle cargo cat cd chmod chown cmake cp curl deno docker \
    dotnet gcc gh git go gradle grep helm kill kubectl ln ls make mkdir mv mvn node npm npx pip pip3 pnpm \
    poetry psql pytest python python3 rails rake rm rsync rustup sed ssh sudo systemctl tar terraform uv yarn";

const SUBCOMMANDS: &str = "add apply bench build check checkout cherry-pick ci clean clippy clone commit \
    compose deploy destroy dev down exec fetch fmt generate init install lint merge migrate mod plan prune \
    publish pull push rebase reset restart restore revert run start stash sync test tidy uninstall up \
    update upgrade vet";

const SENTENCE_WORDS: &str = "a after an and are as at because before but by can does for from has if in \
    instead is it not of on or should so sure that the then to was when which will with";

/// How many of the words, from the first on, are a command: a known program as far as its last
/// subcommand, option or path, or else an option alone.
pub(super) fn length(words: &[&str]) -> Option<usize> {
    const MOST_WORDS: usize = 24;
    let first = words.first()?;
    if !listed(PROGRAMS, first.trim_start_matches(['(', '"', '\''])) {
        return is_option(bare(first)).then_some(1);
    }
    let mut length = None;
    for (index, &word) in words.iter().enumerate().take(MOST_WORDS).skip(1) {
        let argument = bare(word);
        if listed(SENTENCE_WORDS, argument) {
            break;
        }
        let follows = length.unwrap_or(1) == index;
        let is_name = matches!(words[index - 1], "run" | "install" | "add") && ends_clause(word);
        let is_operand = argument.contains(['/', '=']) || has_digit(argument) && length.is_some();
        let is_program = words[index - 1] == "sudo";
        if is_option(argument)
            || follows && (listed(SUBCOMMANDS, argument) || is_operand || is_name || is_program)
        {
            length = Some(index + 1);
        }
        if ends_clause(word) {
            break;
        }
    }
    length
}

fn is_option(word: &str) -> bool {
    let name = word.strip_prefix("--").or_else(|| word.strip_prefix('-'));
    name.is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))
}
