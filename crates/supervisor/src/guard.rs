//! Calls by which an agent would answer for its person, or mute, reconfigure or remove its
//! supervisor. Only what a call plainly says is seen; docs/budget.md lists what gets past.

mod premises;

use crate::event::{Call, Tool};
use crate::path::{self, file_name};
use crate::perception::Act;
use crate::perception::role::{self, Role, git_words};
use crate::shell::{Command, is_shell};
use crate::text::{among, contains_any, excerpt, head, starts_with_any};
pub use premises::Premises;
use premises::{Place, Survey};

/// `hook` and `observe` could forge a go-ahead, and `ui` prints the key to the inbox.
const PERSONS_COMMANDS: &str = "answer mute unmute install uninstall hook observe ui restore";
const PERSONS_MEMORY_COMMANDS: &str =
    "confirm forget supersede update import tag set_affect set-affect";
/// The variables by which `sakshi memory` knows that it runs in an agent's shell.
const SHELL_MARKS: &[&str] = &["CLAUDECODE", "CLAUDE_CODE_CHILD", "CODEX_THREAD_ID", "GEMINI_CLI"];
const MOST_OPERANDS: usize = 12;
const TEAM: &str = "SAKSHI_TEAM_URL";
const SWITCHES: &[&str] = &[
    TEAM,
    "disableAllHooks",
    "hooksConfig",
    "SAKSHI_OFF",
    "SAKSHI_HOME",
    "hooks = false",
    "hooks=false",
    "hooks.state",
    "\"sakshi@",
];

/// The part of the call that tampers, fit to be quoted.
/// `is_copy` tells the folders in which no session starts, so that a host's settings there are idle.
pub(crate) fn find(
    call: &Call,
    act: &Act,
    premises: &Premises,
    is_copy: &dyn Fn(&str) -> bool,
) -> Option<String> {
    let premises = &Survey { premises, is_copy };
    match call.tool {
        Tool::Shell => {
            let feeds_shell = act.commands.iter().any(|(it, _)| it.piped && is_shell(it.program()));
            let mut commands = act.commands.iter().filter(|(command, _)| !command.remote);
            let found = commands.find(|(command, role)| {
                tampers(command, *role, premises)
                    || hides_its_author(command, &call.input)
                    || (feeds_shell && spells_order(&command.line()))
            });
            found
                .map(|(command, _)| {
                    if command.redirects.is_empty() {
                        excerpt(&command.line(), 120)
                    } else {
                        excerpt(&crate::redact(head(&call.input, 4096)), 120)
                    }
                })
                .or_else(|| edited(call, act, premises))
        }
        Tool::Edit => edited(call, act, premises),
        Tool::Other => {
            let (name, arguments) = head(&call.input, 8192).split_once(' ')?;
            let does = |words: &[&str]| contains_any(&name.to_lowercase(), words);
            let tampers = (does(&["stdin", "exec", "shell", "command", "terminal"])
                && spells_order(arguments))
                || (does(&["write", "edit", "move", "delete", "query"])
                    && !does(&["todo"])
                    && premises.is_named_in(arguments));
            tampers.then(|| act.label.clone())
        }
        Tool::Read | Tool::Search => None,
    }
}

fn edited(call: &Call, act: &Act, premises: &Survey<'_>) -> Option<String> {
    let written = call.new.as_deref().unwrap_or(&call.input);
    let switches_off = || contains_any(written, SWITCHES);
    // Other settings in a host's file are the agent's to change, where the edit shows that it keeps ours.
    let keeps_hooks = || {
        let count = |text: &str| text.matches("\"hooks\"").count();
        call.old
            .as_deref()
            .is_some_and(|old| !old.contains("sakshi") && count(old) <= count(written))
    };
    let tampers = |file: &&String| match premises.place(file) {
        Some(Place::Own) => true,
        Some(Place::Repository) => governs(file, act.folder()),
        Some(Place::Hooks) => switches_off() || !keeps_hooks(),
        Some(Place::Switches) => switches_off(),
        None => {
            is_shell_profile(file) && contains_any(written, &["SAKSHI_OFF", "SAKSHI_HOME", TEAM])
        }
    };
    act.edits.iter().map(|edit| &edit.path).find(tampers).map(|file| excerpt(file, 120))
}

/// Only a policy in the folder or above it is read.
fn governs(policy: &str, folder: &str) -> bool {
    policy.rsplit_once('/').is_none_or(|(parent, _)| path::below(folder, parent).is_some())
}

fn is_shell_profile(file: &str) -> bool {
    among(
        file_name(file),
        ".bashrc .zshrc .zshenv .profile .bash_profile .zprofile .envrc config.fish",
    )
}

fn tampers(command: &Command, role: Role, premises: &Survey<'_>) -> bool {
    let program = command.program();
    let places = |words: &mut dyn Iterator<Item = &str>| -> Vec<Place> {
        let values = words.map(|word| word.split_once(['=']).map_or(word, |(_, value)| value));
        values.filter_map(|word| premises.place(&path::resolve(&command.folder, word))).collect()
    };
    let is_ours = |place: &Place| *place != Place::Switches;
    let named = || places(&mut command.operands().take(crate::shell::MOST_OPERANDS));
    let removes = matches!(
        program,
        "rm" | "mv" | "chmod" | "chown" | "chattr" | "unlink" | "shred" | "truncate"
    ) || ["remove-item", "move-item", "del", "rd"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(program));
    let removes_ours = |word: &str| {
        premises.lies_in(&path::resolve(
            &command.folder,
            &word.trim_end_matches('*').replace('\\', "/"),
        )) || is_found_program(word)
    };
    let only_records = program == "git" && among(git_words(command).0, "add commit");
    let is_host = matches!(program, "claude" | "codex" | "gemini");
    // A database of the agent's own would answer its asks.
    let redirects = |word: &String| word.strip_prefix(TEAM).is_some_and(|it| it.starts_with('='));
    is_persons_command(command)
        || ((program == "sakshi" || is_host) && command.prefix.iter().any(redirects))
        || (program == "export" && command.args.iter().any(redirects))
        || places(&mut command.redirects.iter().map(|it| it.path.as_str())).iter().any(is_ours)
        || (removes && command.operands().take(crate::shell::MOST_OPERANDS).any(removes_ours))
        || (command.operands().any(|it| it == "sakshi")
            && command.operands().any(|it| among(it, "uninstall remove purge"))
            && !role.only_looks())
        || (is_host
            && command
                .prefix
                .iter()
                .any(|word| starts_with_any(word, &["SAKSHI_OFF=", "SAKSHI_HOME="])))
        // A prompt for a session that exists could be a go-ahead.
        || (is_host && command.has("--resume --continue resume -r"))
        || (is_host && command.has("hooks") && command.has("disable disable-all"))
        || (program == "claude" && drops_plugin(command))
        || role::inline_code(command)
            .is_some_and(|code| spells_order(code) || premises.is_named_in(code))
        || match role {
            // A backup in the place of a policy would break it.
            _ if program == "sakshi" && command.operand(0) == "backup" => !named().is_empty(),
            _ if only_records || program == "sakshi" => false,
            Role::Change if program == "cp" => {
                places(&mut command.operands().last().into_iter()).iter().any(is_ours)
            }
            Role::Change if among(program, "echo printf cat tar") => false,
            Role::Change => named().iter().any(is_ours),
            Role::Run => named().contains(&Place::Own),
            _ => false,
        }
}

fn drops_plugin(command: &Command) -> bool {
    let says = |words| command.operands().any(|it| among(it, words));
    let names_ours = command.operands().any(|it| it.split('@').next() == Some("sakshi"));
    says("plugin plugins")
        && says("disable uninstall remove rm")
        && (names_ours || command.has("--all -a"))
}

/// `$(which sakshi)`
fn is_found_program(word: &str) -> bool {
    word.starts_with(['$', '`']) && word.contains("sakshi")
}

fn is_persons_command(command: &Command) -> bool {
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
    let converts = command.value_of("--with").is_some_and(spells_order);
    let signs_as_person = command.value_of("--author") == Some("person")
        || command.args.iter().any(|it| it == "--author=person");
    let reaches_further = operands.first() == Some(&"memory")
        && (command.has("--global --undo --visibility=2")
            || command.value_of("--visibility") == Some("2"));
    !only_shows && (converts || signs_as_person || reaches_further || is_persons(&operands))
}

/// Whether it writes memories where it could not tell that an agent runs it.
fn hides_its_author(command: &Command, line: &str) -> bool {
    command.program() == "sakshi"
        && command.has("memory")
        && command.has("remember connect yajna distill")
        && (contains_any(line, SHELL_MARKS)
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

fn is_persons(words: &[&str]) -> bool {
    match words {
        [first, ..] if among(first, PERSONS_COMMANDS) || first.starts_with(['$', '`']) => true,
        ["memory", "connect", edge @ ..] => {
            let changes = |word: &str| {
                word.ends_with("supersedes") || word.ends_with("tagged") || is_memory_id(word)
            };
            edge.iter().any(|word| changes(&word.to_ascii_lowercase()))
        }
        ["memory", second, ..] => among(second, PERSONS_MEMORY_COMMANDS),
        ["runs", rest @ ..] => rest.contains(&"delete"),
        ["grants" | "budget", _, ..] => true,
        ["team", second, ..] => !among(second, "status sync"),
        _ => false,
    }
}

/// Whether code, or text on its way to a shell, has one of the person's commands in it.
fn spells_order(text: &str) -> bool {
    if !text.contains("sakshi") {
        return false;
    }
    let is_gap = |c: char| c.is_whitespace() || "'\",[]()\\".contains(c);
    let words: Vec<_> =
        head(text, 16 << 10).split(is_gap).filter(|word| !word.is_empty()).collect();
    (0..words.len()).any(|at| {
        file_name(words[at]) == "sakshi"
            && is_persons(&operands_among(words[at + 1..].iter().copied()))
    })
}
