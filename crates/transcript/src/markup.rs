//! The tags and prefixes that hosts put around text.

use std::borrow::Cow;

use sakshi_model::MARK;
use sakshi_text::starts_with_any;

/// What stands between the first `<tag>` and the last `</tag>`.
pub fn inside<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    Some(rest.rsplit_once(&format!("</{tag}>"))?.0)
}

/// The text without any of its `<tag>…</tag>` blocks.
pub fn without_blocks<'a>(text: &'a str, tag: &str) -> Cow<'a, str> {
    let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, block)) = rest.split_once(&open)
        && let Some((_, after)) = block.split_once(&close)
    {
        kept.push_str(before);
        rest = after;
    }
    if rest.len() == text.len() { Cow::Borrowed(text) } else { Cow::Owned(kept + rest) }
}

/// The text without the `<tag>…</tag>` blocks that were added at its end. One further up is part
/// of the output: a file may well mention the tag.
pub fn without_trailing_blocks<'a>(mut text: &'a str, tag: &str) -> &'a str {
    let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
    while let Some(unclosed) = text.trim_end().strip_suffix(&close)
        && let Some((before, _)) = unclosed.rsplit_once(&open)
    {
        text = before.trim_end_matches('\n');
    }
    text
}

/// The whole number that `text` begins with, and what follows it.
pub fn leading_integer(text: &str) -> Option<(i64, &str)> {
    let rest =
        text.strip_prefix('-').unwrap_or(text).trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// A command that the user ran and its output, as the text of a prompt.
pub fn terminal(command: &str, streams: &[&str]) -> String {
    let streams = streams.iter().map(|stream| stream.trim_matches(['\r', '\n']));
    let start = format!("$ {}", command.trim());
    streams.filter(|stream| !stream.is_empty()).fold(start, |all, stream| all + "\n" + stream)
}

/// The text trimmed, unless it is empty, the supervisor's own, or opens as one of `notices` does.
pub fn unless_notice(text: &str, notices: &[&str]) -> Option<String> {
    let text = text.trim();
    let is_notice = text.is_empty() || text.starts_with(MARK) || starts_with_any(text, notices);
    (!is_notice).then(|| text.to_owned())
}
