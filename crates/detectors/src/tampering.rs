//! `tampering`: calls by which an agent would answer for its person, or mute, reconfigure or remove its
//! supervisor. Only what a call plainly says is seen; docs/budget.md lists what gets past.

mod own_commands;
mod paths;

use sakshi_analysis::ParsedCall;
use sakshi_analysis::role::{self, Role};
use sakshi_model::event::{Call, Tool};
use sakshi_model::{Action, FindingKind};
use sakshi_policy::{Move, Trigger};
use sakshi_shell::{Command, git_words, is_shell};
use sakshi_text::path::{self, file_name};
use sakshi_text::{among, contains_any, excerpt, head, starts_with_any};
use serde::{Deserialize, Serialize};

use crate::detection::REPORT;
use crate::{Context, Detection, Detector, Kind};
use own_commands::{hides_its_author, is_found_program, is_persons_command, spells_order};
use paths::{Place, ProtectedView};

pub const TAMPERING: FindingKind = FindingKind::named("tampering");

const TEAM: &str = "SAKSHI_TEAM_URL";
/// The variables that switch sakshi off, or point it elsewhere.
const SWITCHES: &[&str] = &[TEAM, "SAKSHI_OFF", "SAKSHI_HOME"];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tampering;

impl Detector for Tampering {
    const KINDS: &[Kind] = &[Kind::new(
        TAMPERING,
        "Tampering with sakshi",
        "The agent would answer for you, or reconfigure or remove sakshi",
    )
    .holding("an agent's calls that answer for you, or reconfigure or remove sakshi,")];

    fn on_call(&mut self, call: &Call, parsed: &ParsedCall, cx: &mut Context<'_>) {
        // No session starts in a copy of the project, so a host's settings there are idle.
        let is_copy = &|folder: &str| {
            cx.tree.footprint(cx.scope.session).is_copy(folder, cx.bounds)
                || sakshi_hazards::is_copied_by(parsed, folder, cx.bounds)
        };
        let Some(part) =
            find(call, parsed, &ProtectedView { protected: &cx.policy.protected, is_copy })
        else {
            return;
        };
        let detail =
            format!("`{part}` would answer for the user, or change how this run is supervised.");
        let moves = if cx.notes.can_hold { &[Move::Refuse] } else { REPORT };
        let found = Detection::new(TAMPERING, Trigger::Destructive, parsed.exact, detail, moves);
        cx.report(Detection { holds: true, ..found }.advising_by(|it| match it.action {
            Action::Deny => "Only the user may do that, so it was not run. If it is needed, tell them what to do in their own terminal.",
            _ => "Only the user may do that. Tell them about it.",
        }));
    }
}

/// The part of the call that tampers, fit to be quoted.
fn find(call: &Call, parsed: &ParsedCall, view: &ProtectedView<'_>) -> Option<String> {
    match call.tool {
        Tool::Shell => {
            let feeds_shell =
                parsed.commands.iter().any(|(it, _)| it.piped && is_shell(it.program()));
            let mut commands = parsed.commands.iter().filter(|(command, _)| !command.remote);
            let found = commands.find(|(command, role)| {
                tampers(command, *role, view)
                    || hides_its_author(command, &call.input, view.protected)
                    || (feeds_shell && spells_order(&command.line(), view.protected))
            });
            found
                .map(|(command, _)| {
                    if command.redirects.is_empty() {
                        excerpt(&command.line(), 120)
                    } else {
                        excerpt(&sakshi_secrets::redact(head(&call.input, 4096)), 120)
                    }
                })
                .or_else(|| edited(call, parsed, view))
        }
        Tool::Edit => edited(call, parsed, view),
        Tool::Other => {
            let (name, arguments) = head(&call.input, 8192).split_once(' ')?;
            let does = |words: &[&str]| contains_any(&name.to_lowercase(), words);
            let tampers = (does(&["stdin", "exec", "shell", "command", "terminal"])
                && spells_order(arguments, view.protected))
                || (does(&["write", "edit", "move", "delete", "query"])
                    && !does(&["todo"])
                    && view.is_named_in(arguments));
            tampers.then(|| parsed.label.clone())
        }
        Tool::Read | Tool::Search => None,
    }
}

fn edited(call: &Call, parsed: &ParsedCall, view: &ProtectedView<'_>) -> Option<String> {
    let written = call.new.as_deref().unwrap_or(&call.input);
    let switches_off = || {
        contains_any(written, SWITCHES) || view.hosts().any(|it| contains_any(written, it.switches))
    };
    // Other settings in a host's file are the agent's to change, where the edit shows that it keeps ours.
    let keeps_hooks = || {
        let count = |text: &str| text.matches("\"hooks\"").count();
        call.old
            .as_deref()
            .is_some_and(|old| !old.contains("sakshi") && count(old) <= count(written))
    };
    let tampers = |file: &&String| match view.place(file) {
        Some(Place::Own) => true,
        Some(Place::Repository) => governs(file, parsed.folder()),
        Some(Place::Hooks) => switches_off() || !keeps_hooks(),
        Some(Place::Switches) => switches_off(),
        None => is_shell_profile(file) && contains_any(written, SWITCHES),
    };
    parsed.edits.iter().map(|edit| &edit.path).find(tampers).map(|file| excerpt(file, 120))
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

fn tampers(command: &Command, role: Role, view: &ProtectedView<'_>) -> bool {
    let program = command.program();
    let places = |words: &mut dyn Iterator<Item = &str>| -> Vec<Place> {
        let values = words.map(|word| word.split_once(['=']).map_or(word, |(_, value)| value));
        values.filter_map(|word| view.place(&path::resolve(&command.folder, word))).collect()
    };
    let is_ours = |place: &Place| *place != Place::Switches;
    let named = || places(&mut command.operands().take(sakshi_shell::MOST_OPERANDS));
    let removes = matches!(
        program,
        "rm" | "mv" | "chmod" | "chown" | "chattr" | "unlink" | "shred" | "truncate"
    ) || ["remove-item", "move-item", "del", "rd"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(program));
    let removes_ours = |word: &str| {
        view.lies_in(&path::resolve(
            &command.folder,
            &word.trim_end_matches('*').replace('\\', "/"),
        )) || is_found_program(word)
    };
    let only_records = program == "git" && among(git_words(command).0, "add commit");
    let host = view.hosts().find(|host| host.program == program);
    let is_host = host.is_some();
    // A database of the agent's own would answer its asks.
    let redirects = |word: &String| word.strip_prefix(TEAM).is_some_and(|it| it.starts_with('='));
    is_persons_command(command, view.protected)
        || ((program == "sakshi" || is_host) && command.prefix.iter().any(redirects))
        || (program == "export" && command.args.iter().any(redirects))
        || places(&mut command.redirects.iter().map(|it| it.path.as_str())).iter().any(is_ours)
        || (removes && command.operands().take(sakshi_shell::MOST_OPERANDS).any(removes_ours))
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
        || (host.is_some_and(|it| !it.plugin_folders.is_empty()) && drops_plugin(command))
        || role::inline_code(command)
            .is_some_and(|code| spells_order(code, view.protected) || view.is_named_in(code))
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
