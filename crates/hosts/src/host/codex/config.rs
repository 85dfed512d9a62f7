//! Codex's `config.toml`, and our entry under its `mcp_servers`.
//!
//! toml_edit finds the entry and writes it, and the text is then spliced: printing the whole
//! document again would change its line endings and the order of its dotted keys.

use std::ops::Range;
use std::path::{Path, PathBuf};

use sakshi_settings::variables::{self, HOME};
use sakshi_settings::{
    Editor, EmptyPlaces, FoundHooks, Launcher, Registration, Request, SERVER_ARGUMENT as ARGUMENT,
    SERVER_NAME as NAME, SettingsError, TextError, Uninstalled, read_text,
};
use toml_edit::{Array, Document, DocumentMut, InlineTable, Item, Table, TableLike, value};

const SERVERS: &str = "mcp_servers";
/// Codex hides from a server most variables that are not in this list.
const PASSED: &str = "env_vars";

/// The file that goes with one for hooks.
pub(super) fn beside(hooks: &Path) -> PathBuf {
    hooks.with_file_name("config.toml")
}

/// The settings, which are empty if there is no file.
pub(super) fn read(path: &Path) -> Result<toml::Value, SettingsError> {
    let parse = |text: &str| {
        text.parse()
            .map_err(|error: toml::de::Error| syntax_error(text, error.span(), error.message()))
    };
    Ok(toml::Value::Table(read_text(path, parse)?.0))
}

pub(super) struct ServerEditor;

impl Editor for ServerEditor {
    fn has_hooks(&self) -> bool {
        false
    }

    fn has_server(&self) -> bool {
        true
    }

    fn hooks(&self, _: &str) -> Result<FoundHooks, TextError> {
        Ok(FoundHooks::default())
    }

    fn server(&self, text: &str) -> Result<Registration, TextError> {
        registration(text)
    }

    fn holds_ours(&self, text: &str, request: Request) -> Result<bool, TextError> {
        match (registration(text), request) {
            (Err(_), Request::Uninstall) if !text.contains(NAME) => Ok(false),
            (found, _) => Ok(matches!(found?, Registration::Ours(_))),
        }
    }

    fn install(
        &self,
        text: &str,
        launcher: &Launcher,
        _: bool,
        _: bool,
        _: &mut EmptyPlaces,
    ) -> Result<String, TextError> {
        install(text, launcher)
    }

    fn uninstall(&self, text: &str, _: &EmptyPlaces) -> Result<Uninstalled, TextError> {
        let rest = uninstall(text)?;
        Ok(Uninstalled { is_empty: rest.is_empty(), rest, moves_other_hooks: false })
    }
}

fn syntax_error(text: &str, span: Option<Range<usize>>, message: &str) -> TextError {
    TextError::at(text, span.map_or(0, |span| span.start), format!("not valid TOML: {message}"))
}

fn parse(text: &str) -> Result<Document<&str>, TextError> {
    Document::parse(text).map_err(|error| syntax_error(text, error.span(), error.message()))
}

fn entry(root: &Table) -> Option<&Item> {
    root.get(SERVERS)?.get(NAME)
}

fn registration(text: &str) -> Result<Registration, TextError> {
    let document = parse(text)?;
    let Some(entry) = entry(&document) else { return Ok(Registration::Absent) };
    let arguments = entry.get("args").and_then(Item::as_array).into_iter().flatten();
    let is_plain = entry.get("env").is_none_or(Item::is_table_like);
    Ok(Registration::of(
        entry.get("command").and_then(Item::as_str).filter(|_| is_plain),
        &arguments.map(|it| it.as_str()).collect::<Vec<_>>(),
        entry.get("env").and_then(|env| env.get(HOME)?.as_str()),
    ))
}

/// The text with an entry for `launcher`. One that must change keeps the user's other keys.
fn install(text: &str, launcher: &Launcher) -> Result<String, TextError> {
    let (binary, home) = launcher.parts();
    let mut table = Table::new();
    let document = parse(text)?;
    let passed = entry(&document).and_then(|entry| entry.get(PASSED)?.as_array());
    let is_passed = |name: &&str| passed.into_iter().flatten().any(|it| it.as_str() == Some(name));
    let missing = Vec::from_iter(variables::all().filter(|name| !is_passed(name)));
    match registration(text)? {
        Registration::Absent => {
            table["command"] = value(binary);
            table["args"] = value(Array::from_iter([ARGUMENT]));
        }
        Registration::Ours(found) if found != *launcher || !missing.is_empty() => {
            let old = entry(&parse(text)?.into_mut()).cloned().unwrap_or_default();
            table.extend(old.into_table().unwrap_or_default());
            table["command"] = value(binary);
        }
        _ => return Ok(text.to_owned()),
    }
    if let Some(passed) = table.entry(PASSED).or_insert(value(Array::new())).as_array_mut() {
        passed.extend(missing);
    }
    let env = table.remove("env").and_then(|env| env.into_table().ok());
    let mut env = env.map(Table::into_inline_table).unwrap_or_default();
    env.remove(HOME);
    env.extend(home.map(|home| (HOME, home)));
    if !env.is_empty() {
        table["env"] = value(env);
    }
    checked(text, added(&uninstall(text)?, table)?)
}

fn added(text: &str, table: Table) -> Result<String, TextError> {
    let document = parse(text)?;
    if let Some(servers) = document.get(SERVERS).and_then(Item::as_inline_table) {
        let (at, comma) = match inline_items(servers).last() {
            Some(last) => (last.end, ","),
            None => (servers.span().map_or(0, |span| span.start + 1), ""),
        };
        let entry = table.into_inline_table().to_string();
        return Ok(format!("{}{comma} {NAME} = {}{}", &text[..at], entry.trim(), &text[at..]));
    }
    let mut servers = Table::new();
    servers.set_implicit(true);
    servers[NAME] = Item::Table(table);
    let mut alone = DocumentMut::new();
    alone[SERVERS] = Item::Table(servers);
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let block = alone.to_string().trim().replace('\n', newline);
    let body = without_line_end(text).unwrap_or(text);
    Ok(match text {
        "" => block + newline,
        _ => format!("{body}{newline}{newline}{block}{}", &text[body.len()..]),
    })
}

/// The text without our entry, however it is written.
fn uninstall(text: &str) -> Result<String, TextError> {
    let Registration::Ours(_) = registration(text)? else { return Ok(text.to_owned()) };
    let document = parse(text)?;
    let mut rest = text.to_owned();
    if let Some(servers) = document.get(SERVERS).and_then(Item::as_inline_table) {
        rest.replace_range(inline_span(servers).unwrap_or_default(), "");
    } else {
        let mut places = Vec::new();
        entry(&document).into_iter().for_each(|entry| gather(entry, &mut places));
        places.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
        places.into_iter().for_each(|(place, is_header)| remove_lines(&mut rest, place, is_header));
    }
    checked(text, rest)
}

/// The places of an item's headers and values, and which of them are headers.
fn gather(item: &Item, places: &mut Vec<(Range<usize>, bool)>) {
    let Item::Table(table) = item else {
        return places.extend(item.span().map(|span| (span, false)));
    };
    if !table.is_implicit() && !table.is_dotted() {
        places.extend(table.span().map(|span| (span.start..span.start, true)));
    }
    table.iter().for_each(|(_, item)| gather(item, places));
}

/// A header takes the empty line before it along.
fn remove_lines(text: &mut String, place: Range<usize>, is_header: bool) {
    let start = text[..place.start].rfind('\n').map_or(0, |at| at + 1);
    let end = text[place.end..].find(['\r', '\n']).map_or(text.len(), |at| place.end + at);
    let span = match without_line_end(&text[..start]) {
        Some(before) => without_line_end(before).filter(|_| is_header).unwrap_or(before).len()..end,
        None => 0..text[end..].find('\n').map_or(end, |at| end + at + 1),
    };
    text.replace_range(span, "");
}

fn without_line_end(text: &str) -> Option<&str> {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n'))
}

/// From each key to the end of its value, in the order of the text.
fn inline_items(table: &InlineTable) -> Vec<Range<usize>> {
    let place = |(keys, value): (Vec<&toml_edit::Key>, &toml_edit::Value)| {
        Some(keys.first()?.span()?.start..value.span()?.end)
    };
    let mut items: Vec<_> = table.get_values().into_iter().filter_map(place).collect();
    items.sort_by_key(|item| item.end);
    items
}

/// Our item of an inline table, with its comma.
fn inline_span(servers: &InlineTable) -> Option<Range<usize>> {
    let (items, end) = (inline_items(servers), TableLike::get(servers, NAME)?.span()?.end);
    let place = items.iter().position(|item| item.end == end)?;
    Some(match (place.checked_sub(1), items.get(place + 1)) {
        (Some(previous), _) => items[previous].end..end,
        (None, Some(next)) => items[place].start..next.start,
        (None, None) => servers.span()?.start + 1..end,
    })
}

/// An edit that would change any other setting is refused.
fn checked(before: &str, after: String) -> Result<String, TextError> {
    let others = |text: &str| {
        let mut settings = text.parse::<toml::Table>().ok()?;
        let mut servers = settings.remove(SERVERS).unwrap_or(toml::Table::new().into());
        servers.as_table_mut()?.remove(NAME);
        // As text, since a NaN is not equal to itself.
        Some(format!("{:?}", serde_json::to_value((settings, servers)).ok()?))
    };
    if before.trim_ascii().is_empty()
        || (others(before).is_some() && others(before) == others(&after))
    {
        return Ok(after);
    }
    let offset = before.find(SERVERS).unwrap_or_default();
    Err(TextError::at(before, offset, "`mcp_servers` must be a table, written plainly"))
}
