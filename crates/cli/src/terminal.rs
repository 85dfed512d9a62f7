//! Styles, widths and safe text for a terminal.

mod harmless;

use std::fmt::Display;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use self::harmless::Harmless;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const ALERT: Style = AnsiColor::Yellow.on_default().bold();

/// Standard output, buffered, with colour only where a terminal wants it. Flush it when done.
pub(crate) fn stdout() -> impl Write {
    Harmless::new(anstream::stdout().lock())
}

/// The same for a host, which reads through a pipe and still shows colour.
pub(crate) fn coloured_stdout() -> impl Write {
    let choice = if anstyle_query::no_color() { ColorChoice::Never } else { ColorChoice::Always };
    Harmless::new(AutoStream::new(io::stdout(), choice))
}

/// The same as [`stdout`] for standard error. It is flushed when it is dropped.
pub(crate) fn stderr() -> impl Write {
    Harmless::new(anstream::stderr().lock())
}

/// Standard output for JSON, which needs no filter for colour. Flush it when done.
pub(crate) fn plain_stdout() -> impl Write {
    io::BufWriter::new(io::stdout().lock())
}

/// Writes a value as one line of JSON, in which nothing can steer a terminal.
pub(crate) fn json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    writeln!(out, "{}", sakshi_supervisor::escaped(&serde_json::to_string(value)?))
}

/// The columns to draw in: the terminal's or `COLUMNS`, within what reads well.
pub(crate) fn width() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || terminal_size::terminal_size().map(|(width, _)| usize::from(width.0));
    asked.or_else(measured).unwrap_or(100).clamp(40, 120)
}

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Someone else's text as one line that cannot move the cursor or reorder what is shown.
pub(crate) fn clean(text: &str) -> String {
    let harmless = |c: char| match c {
        '\n' | '\r' | '\t' => ' ',
        c if sakshi_supervisor::steers(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(harmless).collect()
}

/// [`clean`] text, cut with an ellipsis to at most `columns`.
pub(crate) fn clip(text: &str, columns: usize) -> String {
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
pub(crate) fn cell(text: &str, columns: usize) -> String {
    let text = clip(text, columns);
    let filling = " ".repeat(columns.saturating_sub(text.width()));
    text + &filling
}

/// [`clean`] text, broken into lines of at most `columns`.
pub(crate) fn wrap(text: &str, columns: usize) -> Vec<String> {
    let options = textwrap::Options::new(columns.max(10))
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&clean(text), options).into_iter().map(String::from).collect()
}

/// Lines with a label before the first, and as many spaces before the rest. `label` may be painted,
/// and takes `columns`.
pub(crate) fn beside(
    label: &str,
    columns: usize,
    lines: impl IntoIterator<Item = String>,
) -> Vec<String> {
    let line = |(place, text)| match place {
        0 => format!("{label}{text}"),
        _ => format!("{:columns$}{text}", ""),
    };
    lines.into_iter().enumerate().map(line).collect()
}

/// [`beside`] a dim label.
pub(crate) fn labelled(
    label: &str,
    columns: usize,
    lines: impl IntoIterator<Item = String>,
) -> Vec<String> {
    beside(&paint(DIM, cell(label, columns)), columns, lines)
}

/// A bar on standard error, if that is a terminal, which goes away when it is dropped.
pub(crate) fn progress(doing: &'static str, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {elapsed}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total as u64).with_style(style).with_message(doing)
}

pub(crate) fn error(message: &str) {
    tell(BAD.bold(), "error", message);
}

pub(crate) fn warning(message: &str) {
    tell(ALERT, "warning", message);
}

pub(crate) fn note(message: &str) {
    tell(DIM, "note", message);
}

fn tell(style: Style, label: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(clean).collect();
    // With stderr closed there is nobody left to tell.
    let _ = writeln!(stderr(), "{}: {}", paint(style, label), lines.join("\n"));
}

/// Such as "1 step" and "2 steps".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as "5 min ago".
pub(crate) fn ago(at: jiff::Timestamp) -> String {
    match jiff::Timestamp::now().duration_since(at).as_secs() {
        ..60 => "just now".to_owned(),
        seconds @ ..3600 => format!("{} min ago", seconds / 60),
        seconds @ ..172_800 => format!("{} h ago", seconds / 3600),
        seconds => format!("{} days ago", seconds / 86_400),
    }
}

/// Prints lines that have been made safe.
pub(crate) fn print(lines: &[String]) -> io::Result<()> {
    let mut out = stdout();
    lines.iter().try_for_each(|line| writeln!(out, "{}", line.trim_end()))?;
    out.flush()
}

/// Prints each value as a line of JSON.
pub(crate) fn print_json<T: Serialize>(values: impl IntoIterator<Item = T>) -> io::Result<()> {
    let mut out = plain_stdout();
    values.into_iter().try_for_each(|value| json_line(&mut out, &value))?;
    out.flush()
}

/// Prints a value as a line of JSON, or else a sentence about it.
pub(crate) fn print_either(json: bool, value: &impl Serialize, sentence: &str) -> io::Result<()> {
    if json { print_json([value]) } else { print(&[clean(sentence)]) }
}
