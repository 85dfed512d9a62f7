//! Runs of `sakshi` itself that only a person may start.

use sakshi_policy::Protected;
use sakshi_shell::Command;
use sakshi_text::path::file_name;
use sakshi_text::{among, contains_any, head};

const MOST_OPERANDS: usize = 12;

/// `$(which sakshi)`
pub(super) fn is_found_program(word: &str) -> bool {
    word.starts_with(['$', '`']) && word.contains("sakshi")
}

pub(super) fn is_persons_command(command: &Command, protected: &Protected) -> bool {
    let is_ours = command.program() == "sakshi" || is_found_program(&command.path);
    if !is_ours {
        return false;
    }
    let operands = operands_among(command.args.iter().map(String::as_str));
    // Anywhere else, or after `--`, such a flag could be the text of an answer.
    let only_shows = matches!(&command.args[..], [.., last] if command.args.len() <= 3 && among(last, "--help -h") && !command.has("--"))
        || command.args == ["mute"]
        || (command.args.last().is_some_and(|last| last == "--dry-run")
            && among(command.operand(0), "install uninstall"))
        || (operands.first() == Some(&"observe") && command.has("--no-store"));
    let converts = command.value_of("--with").is_some_and(|it| spells_order(it, protected));
    let signs_as_person = command.value_of("--author") == Some("person")
        || command.args.iter().any(|it| it == "--author=person");
    let reaches_further = operands.first() == Some(&"memory")
        && (command.has("--global --undo --visibility=2")
            || command.value_of("--visibility") == Some("2"));
    !only_shows
        && (converts || signs_as_person || reaches_further || is_persons(&operands, protected))
}

/// Whether it writes memories where it could not tell that an agent runs it.
pub(super) fn hides_its_author(command: &Command, line: &str, protected: &Protected) -> bool {
    command.program() == "sakshi"
        && command.has("memory")
        && command.has("remember connect yajna distill")
        && (protected.hosts.iter().flat_map(|host| host.variables).any(|it| contains_any(line, it))
            || command.prefix.iter().any(|it| among(it, "-i - --ignore-environment sudo")))
}

/// Such as `m3k9x0c7d2qa`, or `p5da35e5e72` for what was learned.
fn is_memory_id(word: &str) -> bool {
    let id = word.trim_start_matches('#');
    id.starts_with(['m', 'p', 'e', 'c', 'o'])
        && (11..=12).contains(&id.len())
        && id.bytes().all(|it| it.is_ascii_alphanumeric())
        && id.contains(|it: char| it.is_ascii_digit())
}

/// The first words that are no flags. Only `--realm` takes a value and may precede a subcommand.
fn operands_among<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut previous = "";
    let words = words.filter(|word| std::mem::replace(&mut previous, word) != "--realm");
    let operands = words.filter(|word| !word.starts_with('-') || word.starts_with("--predicate="));
    operands.take(MOST_OPERANDS).collect()
}

fn is_persons(words: &[&str], protected: &Protected) -> bool {
    match words {
        [first, ..] if first.starts_with(['$', '`']) => true,
        _ if protected.commands.iter().any(|command| sakshi_text::begin_with(words, command)) => {
            true
        }
        ["memory", "connect", edge @ ..] => {
            let changes = |word: &str| {
                word.ends_with("supersedes") || word.ends_with("tagged") || is_memory_id(word)
            };
            edge.iter().any(|word| changes(&word.to_ascii_lowercase()))
        }
        // Here a flag's value or a variable may stand where the subcommand is looked for.
        ["runs", rest @ ..] => rest.contains(&"delete"),
        ["grants" | "budget", _, ..] => true,
        ["team", second, ..] => !among(second, "status sync"),
        _ => false,
    }
}

/// Whether code, or text on its way to a shell, has one of the person's commands in it.
pub(super) fn spells_order(text: &str, protected: &Protected) -> bool {
    if !text.contains("sakshi") {
        return false;
    }
    let is_gap = |c: char| c.is_whitespace() || "'\",[]()\\".contains(c);
    let words: Vec<_> =
        head(text, 16 << 10).split(is_gap).filter(|word| !word.is_empty()).collect();
    (0..words.len()).any(|at| {
        file_name(words[at]) == "sakshi"
            && is_persons(&operands_among(words[at + 1..].iter().copied()), protected)
    })
}
