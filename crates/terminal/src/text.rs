//! Styles, and safe text that is fitted to a width.

pub use sakshi_text::clean;
use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// For titles and ids.
pub const BOLD: Style = Style::new().bold();
/// For labels and hints.
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
/// For what needs attention.
pub const ALERT: Style = AnsiColor::Yellow.on_default().bold();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// The same for a text that keeps its lines and tabs.
pub fn clean_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| Vec::from_iter(line.split('\t').map(clean)).join("\t"))
}

/// [`clean`] text, cut with an ellipsis to at most `columns`.
pub fn clip(text: &str, columns: usize) -> String {
    let text = clean(text);
    if text.width() <= columns {
        return text;
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// [`clip`]ped text, filled with spaces to exactly `columns`.
pub fn cell(text: &str, columns: usize) -> String {
    let text = clip(text, columns);
    let filling = " ".repeat(columns.saturating_sub(text.width()));
    text + &filling
}

/// [`clean`] text, broken into lines of at most `columns`.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let options = textwrap::Options::new(columns.max(10))
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&clean(text), options).into_iter().map(String::from).collect()
}

/// [`wrap`]ped text, each line in a style.
pub fn wrap_painted(style: Style, text: &str, columns: usize) -> Vec<String> {
    wrap(text, columns).into_iter().map(|line| paint(style, line)).collect()
}

/// Lines with a label before the first, and as many spaces before the rest. `label` may be painted,
/// and takes `columns`.
pub fn beside(label: &str, columns: usize, lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let line = |(place, text)| match place {
        0 => format!("{label}{text}"),
        _ => format!("{:columns$}{text}", ""),
    };
    lines.into_iter().enumerate().map(line).collect()
}

/// [`beside`] a dim label.
pub fn labelled(
    label: &str,
    columns: usize,
    lines: impl IntoIterator<Item = String>,
) -> Vec<String> {
    beside(&paint(DIM, cell(label, columns)), columns, lines)
}

/// Such as "1 step" and "2 steps".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as "5 min ago".
pub fn ago(at: jiff::Timestamp) -> String {
    match jiff::Timestamp::now().duration_since(at).as_secs() {
        ..60 => "just now".to_owned(),
        seconds @ ..3600 => format!("{} min ago", seconds / 60),
        seconds @ ..172_800 => format!("{} h ago", seconds / 3600),
        seconds => format!("{} days ago", seconds / 86_400),
    }
}

/// Such as "2026-03-01 09:00".
pub(crate) fn local_time(at: jiff::Timestamp) -> String {
    at.to_zoned(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}
