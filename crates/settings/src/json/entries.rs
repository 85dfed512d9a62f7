//! Finding our entries among the user's.

use jsonc_parser::ast::{Object, ObjectProp, StringLit, Value};
use jsonc_parser::common::{Range, Ranged};

use super::HookList;
use crate::document::Document;
use crate::error::TextError;
use crate::json::splice::Container;
use crate::launcher::Launcher;

pub(crate) const HOOKS: &str = "hooks";

/// A hook or a status line of ours.
pub(crate) struct OurCommand {
    pub(crate) launcher: Launcher,
    pub(crate) command: String,
    pub(crate) command_place: Range,
    /// What holds the entry, from the inside out.
    pub(crate) nesting: Vec<Level>,
}

/// One container around an entry.
pub(crate) struct Level {
    pub(crate) container: Container,
    /// The item of the container that is the entry, or holds it.
    pub(crate) item: Range,
    /// The keys that lead to the container, or `None` for the list inside a group.
    pub(crate) keys: Option<Vec<String>>,
}

/// The file is read again for each hook that is changed.
const MOST_HOOKS: usize = 100;

pub(crate) struct OurHook {
    pub(crate) event: String,
    pub(crate) matcher: Option<String>,
    /// The index of its group in the event, and its own in the group.
    pub(crate) position: (usize, usize),
    /// Whether other hooks would change position without it.
    pub(crate) is_followed: bool,
    pub(crate) entry: OurCommand,
}

/// Our hooks in the order of the text. A wrong shape is a fault wherever we would have to write.
pub(crate) fn our_hooks(document: &Document, list: &HookList) -> Result<Vec<OurHook>, TextError> {
    let Some(section) = document.only(&document.root, HOOKS)? else { return Ok(Vec::new()) };
    let events = document.object(&section.value, "`hooks`")?;
    let mut hooks = Vec::new();
    for event in &events.properties {
        match hooks_of_event(document, list.host, section, events, event) {
            Ok(found) => hooks.extend(found),
            Err(fault) if list.has_event(event.name.as_str()) => return Err(fault),
            // A host may keep switches among the events.
            Err(_) => {}
        }
        if hooks.len() > MOST_HOOKS {
            let cause =
                format!("it has more than {MOST_HOOKS} of sakshi's hooks; remove the copies");
            return Err(TextError::at(document.text, event.range.start, cause));
        }
    }
    Ok(hooks)
}

fn hooks_of_event<'a>(
    document: &Document<'a>,
    host: &str,
    section: &ObjectProp<'a>,
    events: &Object<'a>,
    event: &ObjectProp<'a>,
) -> Result<Vec<OurHook>, TextError> {
    let name = event.name.as_str();
    document.only(events, name)?;
    let groups = document.array(&event.value, &format!("`hooks.{name}`"))?;
    let mut found = Vec::new();
    for (group_index, group) in groups.elements.iter().enumerate() {
        let group = document.object(group, &format!("each item of `hooks.{name}`"))?;
        let Some(list) = document.only(group, HOOKS)? else { continue };
        let list = document.array(&list.value, &format!("`hooks` inside `hooks.{name}`"))?;
        for (index, hook) in list.elements.iter().enumerate() {
            let Some(command) = command_of(hook) else { continue };
            let Some(launcher) = Launcher::of_hook(&command.value, host) else { continue };
            let nesting = vec![
                Level { container: list.into(), item: hook.range(), keys: None },
                Level::under(&[HOOKS, name], groups, group.range),
                Level::under(&[HOOKS], events, event.range),
                Level::under(&[], &document.root, section.range),
            ];
            let is_followed = match list.elements.len() {
                1 => group_index + 1 < groups.elements.len(),
                length => index + 1 < length,
            };
            found.push(OurHook {
                event: name.to_owned(),
                matcher: group.get_string("matcher").map(|matcher| matcher.value.to_string()),
                position: (group_index, index),
                is_followed,
                entry: OurCommand::new(launcher, command, nesting),
            });
            if found.len() > MOST_HOOKS {
                return Ok(found);
            }
        }
    }
    Ok(found)
}

pub(crate) fn our_status_line(document: &Document, list: &HookList) -> Option<OurCommand> {
    let slot = document.root.get(list.status_line?)?;
    let command = command_of(&slot.value)?;
    let nesting = vec![Level::under(&[], &document.root, slot.range)];
    Some(OurCommand::new(Launcher::of_status_line(&command.value)?, command, nesting))
}

fn command_of<'d, 'a>(entry: &'d Value<'a>) -> Option<&'d StringLit<'a>> {
    entry.as_object()?.get_string("command")
}

impl OurCommand {
    fn new(launcher: Launcher, command: &StringLit, nesting: Vec<Level>) -> Self {
        Self { launcher, command: command.value.to_string(), command_place: command.range, nesting }
    }
}

impl Level {
    pub(crate) fn under(keys: &[&str], container: impl Into<Container>, item: Range) -> Self {
        let keys = Some(keys.iter().map(|&key| key.to_owned()).collect());
        Self { container: container.into(), item, keys }
    }
}
