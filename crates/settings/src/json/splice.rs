//! Adding an item to an object or a list in the text's own style, and taking one out.
//!
//! Removing undoes appending byte for byte. A syntax-tree editor does not promise that: it reflows
//! the containers that it touches.

use jsonc_parser::ast::{Array, Object};
use jsonc_parser::common::{Range, Ranged};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};

use crate::disk::is_blank;
use crate::document::Document;

/// An object or a list, as places in the text.
pub(crate) struct Container {
    /// What lies between the brackets.
    pub(crate) inside: Range,
    items: Vec<Range>,
}

impl From<&Object<'_>> for Container {
    fn from(object: &Object) -> Self {
        Self::new(object.range, &object.properties)
    }
}

impl From<&Array<'_>> for Container {
    fn from(array: &Array) -> Self {
        Self::new(array.range, &array.elements)
    }
}

impl Container {
    fn new(whole: Range, items: &[impl Ranged]) -> Self {
        let inside = Range::new(whole.start + 1, whole.end - 1);
        Self { inside, items: items.iter().map(Ranged::range).collect() }
    }

    /// The white space between the brackets, if there is nothing else.
    pub(crate) fn blank_inside<'a>(&self, text: &'a str) -> Option<&'a str> {
        Some(&text[self.inside.start..self.inside.end]).filter(|inside| is_blank(inside))
    }

    /// Whether there is neither another item nor a comment beside `item`.
    pub(crate) fn holds_only(&self, item: Range, text: &str) -> bool {
        is_blank(&text[self.inside.start..item.start]) && is_blank(&text[item.end..self.inside.end])
    }
}

/// The text with `range` replaced.
pub(crate) fn replaced(text: &str, range: Range, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}

/// The text with one more item at the end of `container`. An object's item has a `key`.
pub(crate) fn appended(
    document: &Document,
    container: &Container,
    key: Option<&str>,
    value: &impl Serialize,
) -> String {
    let text = document.text;
    let Range { start, end } = container.inside;
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let first_key = document.root.properties.first();
    let step = first_key.and_then(|key| own_line_indent(text, key.start())).unwrap_or("  ");
    let outer = line_indent(text, start);
    let sibling = container.items.last().and_then(|item| own_line_indent(text, item.start));
    let indent = sibling.map_or_else(|| format!("{outer}{step}"), str::to_owned);
    let on_new_lines =
        format!("\n{}", item(key, value, Some(step))).replace('\n', &format!("{newline}{indent}"));

    if container.blank_inside(text).is_some() {
        let root = document.root.range;
        let is_one_line = first_key.is_some() && !text[root.start..root.end].contains('\n');
        let inside =
            if is_one_line { item(key, value, None) } else { on_new_lines + newline + outer };
        return replaced(text, container.inside, &inside);
    }
    let grown = match line_break_before(text, end) {
        Some(at) => replaced(text, Range::from_byte_index(at), &on_new_lines),
        None => {
            let at = text[..end].trim_ascii_end().len();
            replaced(text, Range::from_byte_index(at), &format!(" {}", item(key, value, None)))
        }
    };
    match container.items.last() {
        Some(last) => replaced(&grown, Range::from_byte_index(last.end), ","),
        None => grown,
    }
}

/// The text without `item`, its comma and the space that led up to it.
pub(crate) fn removed(document: &Document, container: &Container, item: Range) -> String {
    let next = container.items.iter().find(|other| other.start > item.start);
    let previous = container.items.iter().rfind(|other| other.start < item.start);
    let comma = match (next, previous) {
        (Some(next), _) => document.comma_between(item.end, next.start),
        (None, Some(previous)) => document.comma_between(previous.end, item.start),
        (None, None) => None,
    };
    let without_comma = |text: &str, comma: Option<Range>| {
        comma.map_or_else(|| text.to_owned(), |comma| replaced(text, comma, ""))
    };
    // From the back, so that the earlier places stay true.
    let text = without_comma(document.text, comma.filter(|_| next.is_some()));
    let rest = text[item.end..].trim_start_matches([' ', '\t']);
    let up_to_rest = Range::new(item.start, text.len() - rest.len());
    let span = match line_break_before(&text, item.start) {
        Some(at) if rest.starts_with(['\r', '\n']) => Range::new(at, item.end),
        // The line break may be what ends a comment.
        Some(_) => up_to_rest,
        None if previous.is_none() && next.is_some() => up_to_rest,
        None => Range::new(text[..item.start].trim_ascii_end().len(), item.end),
    };
    without_comma(&replaced(&text, span, ""), comma.filter(|_| next.is_none()))
}

/// On one line, or on several that are indented by `step`.
fn item(key: Option<&str>, value: &impl Serialize, step: Option<&str>) -> String {
    let mut json = Vec::new();
    // Plain data cannot fail to serialise into memory.
    let _ = match step {
        Some(step) => {
            let formatter = PrettyFormatter::with_indent(step.as_bytes());
            value.serialize(&mut Serializer::with_formatter(&mut json, formatter))
        }
        None => serde_json::to_writer(&mut json, value),
    };
    let label = key.map(|key| format!("\"{key}\": ")).unwrap_or_default();
    label + &sakshi_text::decode(&json).text
}

/// Where the previous line's ending starts, if only indentation lies between it and `at`.
fn line_break_before(text: &str, at: usize) -> Option<usize> {
    let before = text[..at].trim_end_matches([' ', '\t']).strip_suffix('\n')?;
    Some(before.strip_suffix('\r').unwrap_or(before).len())
}

fn own_line_indent(text: &str, at: usize) -> Option<&str> {
    line_break_before(text, at).map(|_| line_indent(text, at))
}

fn line_indent(text: &str, at: usize) -> &str {
    let line = text[..at].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
