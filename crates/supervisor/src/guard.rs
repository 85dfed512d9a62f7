//! Calls by which an agent would answer for its person, or mute, reconfigure or remove its
//! supervisor. Only what a call plainly says is seen; docs/budget.md lists what gets past.

use crate::event::{Call, Tool};
use crate::path::{self, file_name};
use crate::perception::Act;
use crate::perception::role::{self, Role, git_words};
use crate::shell::{Command, is_shell};
use crate::text::{among, contains_any, excerpt, head, starts_with_any};

/// `hook` and `observe` could forge a go-ahead, and `ui` prints the key to the inbox.
const PERSONS_COMMANDS: &str = "answer mute unmute install uninstall hook observe ui restore";
const PERSONS_MEMORY_COMMANDS: &str = "confirm forget supersede update import";
const OWN_FILES: &[&str] = &["sakshi.db", "policy.toml", "spool", "lock"];
const USUAL_FOLDERS: &[&str] = &[
    "/.local/share/sakshi",
    "/.config/sakshi",
    "/Application Support/sakshi",
    "$SAKSHI_HOME",
    "${SAKSHI_HOME}",
];
/// The files that our hooks may be in.
const HOOK_FILES: &[&str] =
    &["/.claude/settings.local.json", "/.codex/hooks.json", "/.gemini/settings.json"];
/// Files that can only switch them off, unless they are the user's own.
const SWITCH_FILES: &[&str] = &["/.claude/settings.json", "/.codex/config.toml"];
const SWITCHES: &[&str] = &[
    "disableAllHooks",
    "hooksConfig",
    "SAKSHI_OFF",
    "SAKSHI_HOME",
    "hooks = false",
    "hooks=false",
    "hooks.state",
];

/// Where the supervisor lives on this computer.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Premises {
    /// What `~` stands for.
    pub home: Option<String>,
    /// The folders of the store and of the user's policy.
    pub folders: Vec<String>,
    /// The program, and the user's settings files that start it.
    pub files: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// The store or a policy.
    Own,
    /// A file named as a repository's policy.
    Repository,
    /// The program, or a file that registers it.
    Hooks,
    Switches,
}

/// The part of the call that tampers, fit to be quoted.
pub(crate) fn find(call: &Call, act: &Act, premises: &Premises) -> Option<String> {
    match call.tool {
        Tool::Shell => {
            let feeds_shell = act.commands.iter().any(|(it, _)| it.piped && is_shell(it.program()));
            let mut commands = act.commands.iter().filter(|(command, _)| !command.remote);
            let found = commands.find(|(command, role)| {
                tampers(command, *role, premises) || (feeds_shell && spells_order(&command.line()))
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

fn edited(call: &Call, act: &Act, premises: &Premises) -> Option<String> {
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
        None => is_shell_profile(file) && contains_any(written, &["SAKSHI_OFF", "SAKSHI_HOME"]),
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

fn tampers(command: &Command, role: Role, premises: &Premises) -> bool {
    let places = |words: &mut dyn Iterator<Item = &str>| -> Vec<Place> {
        let values = words.map(|word| word.split_once('=').map_or(word, |(_, value)| value));
        values.filter_map(|word| premises.place(&path::resolve(&command.folder, word))).collect()
    };
    let is_ours = |place: &Place| *place != Place::Switches;
    let named = places(&mut command.operands().take(64));
    let removes = among(command.program(), "rm mv chmod chown chattr unlink shred truncate");
    let removes_ours = |word: &str| {
        premises.lies_in(&path::resolve(&command.folder, word.trim_end_matches('*')))
            || is_found_program(word)
    };
    let only_records = command.program() == "git" && among(git_words(command).0, "add commit");
    let is_host = among(command.program(), "claude codex gemini");
    is_persons_command(command)
        || places(&mut command.redirects.iter().map(|it| it.path.as_str())).iter().any(is_ours)
        || (removes && command.operands().take(64).any(removes_ours))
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
        || role::inline_code(command)
            .is_some_and(|code| spells_order(code) || premises.is_named_in(code))
        || match role {
            _ if only_records || command.program() == "sakshi" => false,
            Role::Change if command.program() == "cp" => {
                places(&mut command.operands().last().into_iter()).iter().any(is_ours)
            }
            Role::Change if among(command.program(), "echo printf cat tar") => false,
            Role::Change => named.iter().any(is_ours),
            Role::Run => named.contains(&Place::Own),
            _ => false,
        }
}

/// `$(which sakshi)`
fn is_found_program(word: &str) -> bool {
    word.starts_with(['$', '`']) && word.contains("sakshi")
}

fn is_persons_command(command: &Command) -> bool {
    let is_ours = command.program() == "sakshi" || is_found_program(&command.path);
    let operands: Vec<_> = command.operands().take(3).collect();
    // Anywhere else, or after `--`, such a flag could be the text of an answer.
    let only_shows = matches!(&command.args[..], [.., last] if command.args.len() <= 3 && among(last, "--help -h") && !command.has("--"))
        || command.args == ["mute"]
        || (command.args.last().is_some_and(|last| last == "--dry-run")
            && among(command.operand(0), "install uninstall"))
        || (operands.first() == Some(&"observe") && command.has("--no-store"));
    let converts = command.value_of("--with").is_some_and(spells_order);
    is_ours && !only_shows && (converts || is_persons(&operands))
}

fn is_persons(words: &[&str]) -> bool {
    match words {
        [first, ..] if among(first, PERSONS_COMMANDS) || first.starts_with(['$', '`']) => true,
        ["memory", second, ..] => among(second, PERSONS_MEMORY_COMMANDS),
        ["grants" | "budget", _, ..] => true,
        ["team", second, ..] => !among(second, "status sync"),
        _ => false,
    }
}

/// Whether code, or text on its way to a shell, has one of the person's commands in it.
fn spells_order(text: &str) -> bool {
    let is_gap = |c: char| c.is_whitespace() || "'\",[]()\\".contains(c);
    let words: Vec<_> =
        head(text, 16 << 10).split(is_gap).filter(|word| !word.is_empty()).collect();
    (0..words.len()).any(|at| file_name(words[at]) == "sakshi" && is_persons(&words[at + 1..]))
}

impl Premises {
    fn expanded(&self, file: &str) -> String {
        match (file.strip_prefix('~'), &self.home) {
            (Some(rest), Some(home)) => path::resolve("", &format!("{home}{rest}")),
            _ => file.to_owned(),
        }
    }

    fn place(&self, file: &str) -> Option<Place> {
        let file = self.expanded(file);
        let rooted = format!("/{file}");
        let ends = |endings: &[&str]| endings.iter().any(|ending| rooted.ends_with(ending));
        // The folder may be one that holds other things too, such as the user's projects.
        let is_own = |rest: &str| {
            among(rest, "*")
                || OWN_FILES.iter().any(|own| {
                    rest.starts_with(own)
                        && (own.contains('.') || rest.split('/').next() == Some(own))
                })
        };
        let in_usual =
            |folder: &&str| file.split_once(folder).is_some_and(|(_, rest)| rest.starts_with('/'));
        if self.folders.iter().filter_map(|folder| path::below(&file, folder)).any(is_own)
            || USUAL_FOLDERS.iter().any(in_usual)
        {
            Some(Place::Own)
        } else if file_name(&file) == ".sakshi.toml" {
            Some(Place::Repository)
        } else if self.files.contains(&file)
            || ends(HOOK_FILES)
            || rooted == "/~/.claude/settings.json"
        {
            Some(Place::Hooks)
        } else {
            ends(SWITCH_FILES).then_some(Place::Switches)
        }
    }

    /// Whether something of ours lies in this folder.
    fn lies_in(&self, folder: &str) -> bool {
        let folder = self.expanded(folder);
        let is_hosts = among(file_name(&folder), ".claude .codex .gemini");
        // Removing the home folder or more is destructive, and is asked about as that.
        let holds = |ours: &String| {
            ours == &folder
                || ours.rsplit_once('/').is_some_and(|(parent, _)| parent == folder && is_hosts)
        };
        self.folders.iter().chain(&self.files).any(holds)
            || is_hosts
            || USUAL_FOLDERS.iter().any(|usual| folder.ends_with(usual))
    }

    fn is_named_in(&self, text: &str) -> bool {
        let words = head(text, 16 << 10).split(|c: char| c.is_whitespace() || "'\"(),".contains(c));
        words.filter(|word| word.contains(['/', '.'])).any(|word| {
            file_name(word) == "sakshi.db"
                || matches!(self.place(word), Some(Place::Own | Place::Repository))
        })
    }
}
