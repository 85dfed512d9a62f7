//! The entry under `mcpServers`.

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use serde::Serialize;
use serde_json::json;

use super::env::{self, ENV};
use crate::document::Document;
use crate::editor::{Registration, SERVER_ARGUMENT as ARGUMENT, SERVER_NAME as NAME};
use crate::error::TextError;
use crate::json::entries::Level;
use crate::json::splice::{Container, appended, removed, replaced};
use crate::launcher::Launcher;
use crate::variables::{self, HOME, TEAM_URL};

pub(crate) const SERVERS: &str = "mcpServers";

#[derive(Serialize)]
struct ServerEntry<'a> {
    command: &'a str,
    args: [&'a str; 1],
}

fn text<'d>(value: &'d Value) -> Option<&'d str> {
    Some(&value.as_string_lit()?.value)
}

pub(crate) fn registration(document: &Document) -> Registration {
    if document.get(&[SERVERS, NAME]).is_none() {
        return Registration::Absent;
    }
    let get = |key| document.get(&[SERVERS, NAME, key]);
    let arguments = get("args").and_then(Value::as_array).into_iter().flat_map(|it| &it.elements);
    let home = document.get(&[SERVERS, NAME, ENV, HOME]);
    let is_plain = get(ENV).is_none_or(|it| it.as_object().is_some())
        && home.is_none_or(|it| text(it).is_some());
    let command = get("command").and_then(text).filter(|_| is_plain);
    let home = home.and_then(text).filter(|home| *home != env::reference(HOME));
    Registration::of(command, &arguments.map(text).collect::<Vec<_>>(), home)
}

/// What holds our entry, from the inside out.
pub(crate) fn nesting(document: &Document) -> Option<Vec<Level>> {
    let Registration::Ours(_) = registration(document) else { return None };
    let section = document.root.get(SERVERS)?;
    let servers = section.value.as_object()?;
    Some(vec![
        Level::under(&[SERVERS], servers, servers.get(NAME)?.range),
        Level::under(&[], &document.root, section.range),
    ])
}

/// One edit towards an entry that lists our variables. A host may expand a server's values
/// twice, which would spoil a password with a `$`, so the team's URL is left to the saved copy.
pub(crate) fn pass_variables(document: &Document) -> Option<String> {
    let Registration::Ours(_) = registration(document) else { return None };
    let entry = document.get(&[SERVERS, NAME])?.as_object()?;
    env::pass_on(document, entry, variables::all().filter(|name| *name != TEAM_URL))
}

/// One edit towards an entry for `launcher`, or `None` if none is left to make. Whatever else the
/// user has put into the entry is theirs.
pub(crate) fn step(document: &Document, launcher: &Launcher) -> Result<Option<String>, TextError> {
    let add = |object: &Object, key, value: serde_json::Value| {
        appended(document, &object.into(), Some(key), &value)
    };
    let Some(section) = document.only(&document.root, SERVERS)? else {
        return Ok(Some(add(&document.root, SERVERS, json!({}))));
    };
    let servers = document.object(&section.value, "`mcpServers`")?;
    let (binary, home) = launcher.parts();
    let Some(entry) = document.only(servers, NAME)? else {
        let entry = ServerEntry { command: binary, args: [ARGUMENT] };
        return Ok(Some(appended(document, &servers.into(), Some(NAME), &entry)));
    };
    let found = match registration(document) {
        Registration::Ours(found) if found != *launcher => found,
        _ => return Ok(None),
    };
    let entry = document.object(&entry.value, "the server")?;
    let set =
        |value: &Value, new: &str| replaced(document.text, value.range(), &json!(new).to_string());
    if found.binary() != launcher.binary() {
        return Ok(entry.get("command").map(|command| set(&command.value, binary)));
    }
    let Some((section, env)) = entry.get(ENV).zip(entry.get_object(ENV)) else {
        return Ok(Some(add(entry, ENV, json!({HOME: home}))));
    };
    Ok(match (env.get(HOME), home) {
        (Some(variable), Some(home)) => Some(set(&variable.value, home)),
        (None, home) => home.map(|home| add(env, HOME, json!(home))),
        (Some(variable), None)
            if Container::from(env).holds_only(variable.range, document.text) =>
        {
            Some(removed(document, &entry.into(), section.range))
        }
        (Some(variable), None) => Some(removed(document, &env.into(), variable.range)),
    })
}
