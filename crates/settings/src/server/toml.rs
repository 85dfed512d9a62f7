//! The entry under `mcp_servers`, for Codex.
//!
//! toml_edit finds the entry and writes it, and the text is then spliced: printing the whole
//! document again would change its line endings and the order of its dotted keys.

use std::ops::Range;

use toml_edit::{Array, Document, DocumentMut, InlineTable, Item, Table, TableLike, value};

use super::{ARGUMENT, NAME, Registration, classify};
use crate::document::is_blank;
use crate::error::Flaw;
use crate::launcher::Launcher;
use crate::variables::{self, HOME};

const SERVERS: &str = "mcp_servers";
/// Codex hides from a server most variables that are not in this list.
const PASSED: &str = "env_vars";

fn parse(text: &str) -> Result<Document<&str>, Flaw> {
    Document::parse(text).map_err(|error| Flaw::of_toml(text, error.span(), error.message()))
}

fn entry(root: &Table) -> Option<&Item> {
    root.get(SERVERS)?.get(NAME)
}

pub(crate) fn registration(text: &str) -> Result<Registration, Flaw> {
    let document = parse(text)?;
    let Some(entry) = entry(&document) else { return Ok(Registration::Absent) };
    let arguments = entry.get("args").and_then(Item::as_array).into_iter().flatten();
    let is_plain = entry.get("env").is_none_or(Item::is_table_like);
    Ok(classify(
        entry.get("command").and_then(Item::as_str).filter(|_| is_plain),
        &arguments.map(|it| it.as_str()).collect::<Vec<_>>(),
        entry.get("env").and_then(|env| env.get(HOME)?.as_str()),
    ))
}

/// The text with an entry for `launcher`. One that must change keeps the user's other keys.
pub(crate) fn install(text: &str, launcher: &Launcher) -> Result<String, Flaw> {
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

fn added(text: &str, table: Table) -> Result<String, Flaw> {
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
pub(crate) fn uninstall(text: &str) -> Result<String, Flaw> {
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
fn checked(before: &str, after: String) -> Result<String, Flaw> {
    let others = |text: &str| {
        let mut settings = text.parse::<::toml::Table>().ok()?;
        let mut servers = settings.remove(SERVERS).unwrap_or(::toml::Table::new().into());
        servers.as_table_mut()?.remove(NAME);
        // As text, since a NaN is not equal to itself.
        Some(format!("{:?}", serde_json::to_value((settings, servers)).ok()?))
    };
    if is_blank(before) || (others(before).is_some() && others(before) == others(&after)) {
        return Ok(after);
    }
    let offset = before.find(SERVERS).unwrap_or_default();
    Err(Flaw::at(before.as_bytes(), offset, "`mcp_servers` must be a table, written plainly"))
}
