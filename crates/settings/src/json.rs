//! Hooks and MCP servers in JSON settings, where most hosts write them alike.
//!
//! Each step makes one edit and the result is parsed again, so places are never stale and nothing
//! that fails to parse can be written.

mod entries;
mod env;
mod server;
mod splice;

use jsonc_parser::ast::Value;
use serde::Serialize;
use serde_json::json;

use self::entries::{HOOKS, Level, OurCommand, OurHook, our_hooks, our_status_line};
use self::splice::{Container, appended, removed, replaced};
use crate::disk::is_blank;
use crate::document::Document;
use crate::editor::{
    Editor, FoundHook, FoundHooks, Registration, Request, StatusLine, Uninstalled,
};
use crate::empty_places::EmptyPlaces;
use crate::error::TextError;
use crate::launcher::{Launcher, WindowsShell};
use crate::{powershell, variables};

const NEW_FILE: &str = "{}\n";

/// Edits a file that has groups of hooks under `hooks.EVENT`, servers under `mcpServers`, or both.
#[derive(Debug)]
pub struct JsonEditor {
    /// The hooks that belong in it.
    pub hooks: Option<HookList>,
    pub has_server: bool,
    /// Whether each entry must list our variables in its `env` to be given them.
    pub lists_variables: bool,
}

#[derive(Debug)]
pub struct HookList {
    /// The host's id, which the command passes to `sakshi hook`.
    pub host: &'static str,
    pub shell: WindowsShell,
    /// Each event with its time-out, in the host's unit.
    pub events: Vec<(&'static str, u64)>,
    /// The key of the status line, if the host has one.
    pub status_line: Option<&'static str>,
}

#[derive(Serialize)]
struct Command {
    r#type: &'static str,
    command: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout: Option<u64>,
}

#[derive(Serialize)]
struct Group {
    hooks: [Command; 1],
}

impl Editor for JsonEditor {
    fn has_hooks(&self) -> bool {
        self.hooks.is_some()
    }

    fn has_server(&self) -> bool {
        self.has_server
    }

    fn hooks(&self, text: &str) -> Result<FoundHooks, TextError> {
        let Some(list) = &self.hooks else { return Ok(FoundHooks::default()) };
        let document = Document::parse(or_new(text))?;
        let hooks = our_hooks(&document, list)?;
        let status_line = match list.status_line.and_then(|key| document.root.get(key)) {
            Some(_) if our_status_line(&document, list).is_some() => StatusLine::Ours,
            Some(_) => StatusLine::Taken,
            None => StatusLine::Free,
        };
        let lacks_variables = self.with_variables(&document, &hooks).is_some();
        let found = |OurHook { event, position, entry, .. }| {
            let is_posix = powershell::parse(&entry.command, list.host).is_none();
            FoundHook { event, position, launcher: entry.launcher, is_posix }
        };
        let has_comments = document.comments().next().is_some();
        let hooks = hooks.into_iter().map(found).collect();
        Ok(FoundHooks { hooks, status_line, has_comments, lacks_variables })
    }

    fn server(&self, text: &str) -> Result<Registration, TextError> {
        Ok(server::registration(&Document::parse(or_new(text))?))
    }

    fn holds_ours(&self, text: &str, _: Request) -> Result<bool, TextError> {
        Ok(self.last_entry(&Document::parse(or_new(text))?)?.is_some())
    }

    fn install(
        &self,
        text: &str,
        launcher: &Launcher,
        status_line: bool,
        server: bool,
        places: &mut EmptyPlaces,
    ) -> Result<String, TextError> {
        if !is_blank(text) {
            self.note_empty_containers(&Document::parse(text)?, server, places);
        }
        let hook_step = |document: &Document| {
            let Some(list) = &self.hooks else { return Ok(None) };
            let hooks = our_hooks(document, list)?;
            let command = launcher.hook_command(list.host, list.shell);
            Ok(list
                .with_missing_event(document, &hooks, &command)
                .or_else(|| Some(without(document, &list.surplus(&hooks)?.entry.nesting, places)))
                .or_else(|| {
                    hooks.iter().find_map(|hook| repointed(document, &hook.entry, &command))
                })
                .or_else(|| self.with_variables(document, &hooks))
                .or_else(|| list.with_status_line(document, launcher, status_line)))
        };
        let server_step = |document: &Document| match (self.has_server, server) {
            (false, _) => Ok(None),
            (true, false) => Ok(server::nesting(document).map(|it| without(document, &it, places))),
            (true, true) => {
                let variables =
                    || self.lists_variables.then(|| server::pass_variables(document))?;
                Ok(server::step(document, launcher)?.or_else(variables))
            }
        };
        until_settled(&until_settled(or_new(text), hook_step)?, server_step)
    }

    fn uninstall(&self, text: &str, places: &EmptyPlaces) -> Result<Uninstalled, TextError> {
        let document = Document::parse(text)?;
        let hooks = self.hooks.as_ref().map(|list| our_hooks(&document, list)).transpose()?;
        let moves_other_hooks = hooks.iter().flatten().any(|hook| hook.is_followed);
        let rest = until_settled(text, |document| {
            Ok(self.last_entry(document)?.map(|nesting| without(document, &nesting, places)))
        })?;
        let is_empty = rest.trim() == "{}" && places.space_in(&[]).is_none();
        Ok(Uninstalled { rest, is_empty, moves_other_hooks })
    }
}

impl JsonEditor {
    /// What holds the entry of ours that is to be taken out first.
    fn last_entry(&self, document: &Document) -> Result<Option<Vec<Level>>, TextError> {
        let mut command = None;
        if let Some(list) = &self.hooks {
            let hook = our_hooks(document, list)?.pop().map(|hook| hook.entry);
            command = hook.or_else(|| our_status_line(document, list));
        }
        let server = server::nesting(document).filter(|_| self.has_server);
        Ok(server.or(command.map(|command| command.nesting)))
    }

    fn note_empty_containers(&self, document: &Document, server: bool, places: &mut EmptyPlaces) {
        let mut note = |keys: &[&str]| {
            let container: Container = match (document.get(keys), keys.len()) {
                (_, 0) => (&document.root).into(),
                (Some(Value::Object(section)), 1) => section.into(),
                (Some(Value::Array(groups)), 2) => groups.into(),
                _ => return,
            };
            if let Some(space) = container.blank_inside(document.text) {
                places.note(keys, space);
            }
        };
        note(&[]);
        if server && self.has_server {
            note(&[server::SERVERS]);
        }
        if let Some(list) = &self.hooks {
            note(&[HOOKS]);
            list.events.iter().for_each(|(event, _)| note(&[HOOKS, event]));
        }
    }

    fn with_variables(&self, document: &Document, hooks: &[OurHook]) -> Option<String> {
        hooks.iter().filter(|_| self.lists_variables).find_map(|hook| {
            let (groups, (group, place)) = (document.get(&[HOOKS, &hook.event])?, hook.position);
            let list = groups.as_array()?.elements.get(group)?.as_object()?.get_array(HOOKS)?;
            env::pass_on(document, list.elements.get(place)?.as_object()?, variables::all())
        })
    }
}

impl HookList {
    fn has_event(&self, name: &str) -> bool {
        self.events.iter().any(|(event, _)| *event == name)
    }

    /// Ours goes last, because a host may file its trust in a hook under the hook's position.
    fn with_missing_event(
        &self,
        document: &Document,
        hooks: &[OurHook],
        command: &str,
    ) -> Option<String> {
        let &(event, timeout) =
            self.events.iter().find(|(event, _)| !hooks.iter().any(|hook| hook.event == *event))?;
        let Some(events) = document.root.get_object(HOOKS) else {
            return Some(appended(document, &(&document.root).into(), Some(HOOKS), &json!({})));
        };
        let hook = Command { r#type: "command", command: command.into(), timeout: Some(timeout) };
        let group = Group { hooks: [hook] };
        Some(match events.get_array(event) {
            Some(groups) => appended(document, &groups.into(), None, &group),
            None => appended(document, &events.into(), Some(event), &[group]),
        })
    }

    /// A second copy of a hook, or one for an event that only another version listened to.
    fn surplus<'h>(&self, hooks: &'h [OurHook]) -> Option<&'h OurHook> {
        hooks.iter().enumerate().find_map(|(index, hook)| {
            let is_same =
                |other: &OurHook| other.event == hook.event && other.matcher == hook.matcher;
            (!self.has_event(&hook.event) || hooks.iter().take(index).any(is_same)).then_some(hook)
        })
    }

    fn with_status_line(
        &self,
        document: &Document,
        launcher: &Launcher,
        is_asked_for: bool,
    ) -> Option<String> {
        let (key, command) = (self.status_line?, launcher.status_command());
        if let Some(entry) = our_status_line(document, self) {
            return repointed(document, &entry, &command);
        }
        let line = Command { r#type: "command", command, timeout: None };
        (is_asked_for && document.root.get(key).is_none())
            .then(|| appended(document, &(&document.root).into(), Some(key), &line))
    }
}

fn or_new(text: &str) -> &str {
    if is_blank(text) { NEW_FILE } else { text }
}

fn until_settled(
    text: &str,
    step: impl Fn(&Document) -> Result<Option<String>, TextError>,
) -> Result<String, TextError> {
    let mut text = text.to_owned();
    loop {
        let Some(edited) = step(&Document::parse(&text)?)? else { return Ok(text) };
        text = edited;
    }
}

/// Takes out an entry, and with it each container that was only there to hold it.
fn without(document: &Document, nesting: &[Level], places: &EmptyPlaces) -> String {
    let text = document.text;
    let mut levels = nesting.iter().peekable();
    while let Some(Level { container, item, keys }) = levels.next() {
        if !container.holds_only(*item, text) {
            return removed(document, container, *item);
        }
        let blank_inside = keys.as_ref().and_then(|keys| places.space_in(keys));
        let is_commented =
            levels.peek().is_some_and(|outer| document.has_comment_around(*item, outer.item));
        if blank_inside.is_some() || is_commented {
            return replaced(text, container.inside, blank_inside.unwrap_or_default());
        }
    }
    replaced(text, Container::from(&document.root).inside, "")
}

/// Only the command changes: a timeout or matcher that the user has tuned is theirs.
fn repointed(document: &Document, entry: &OurCommand, command: &str) -> Option<String> {
    (entry.command != command)
        .then(|| replaced(document.text, entry.command_place, &json!(command).to_string()))
}
