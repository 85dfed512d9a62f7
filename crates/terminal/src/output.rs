//! Standard output and standard error.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::filter::SafeWriter;
use crate::text::{ALERT, BAD, DIM, clean, paint, wrap};

/// Standard output, buffered, with colour only where a terminal wants it. Flush it when done.
pub fn stdout() -> impl Write {
    SafeWriter::new(anstream::stdout().lock())
}

/// The same for a host, which reads through a pipe and still shows colour.
pub fn coloured_stdout() -> impl Write {
    let choice = if anstyle_query::no_color() { ColorChoice::Never } else { ColorChoice::Always };
    SafeWriter::new(AutoStream::new(io::stdout(), choice))
}

/// The same as [`stdout`] for standard error. It is flushed when it is dropped.
pub fn stderr() -> impl Write {
    SafeWriter::new(anstream::stderr().lock())
}

/// Standard output for JSON, which needs no filter for colour. Flush it when done.
pub fn plain_stdout() -> impl Write {
    io::BufWriter::new(io::stdout().lock())
}

/// Writes a value as one line of JSON, in which nothing can steer a terminal.
pub fn json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    writeln!(out, "{}", sakshi_text::escaped(&serde_json::to_string(value)?))
}

/// The columns to draw in: the terminal's or `COLUMNS`, within what reads well.
pub fn width() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || terminal_size::terminal_size().map(|(width, _)| usize::from(width.0));
    asked.or_else(measured).unwrap_or(100).clamp(40, 120)
}

/// A bar on standard error, if that is a terminal, which goes away when it is dropped.
pub fn progress(doing: &'static str, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {elapsed}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total as u64).with_style(style).with_message(doing)
}

pub fn error(message: &str) {
    tell(BAD.bold(), "error", message);
}

pub fn warning(message: &str) {
    tell(ALERT, "warning", message);
}

pub fn note(message: &str) {
    tell(DIM, "note", message);
}

fn tell(style: Style, label: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(clean).collect();
    // With stderr closed there is nobody left to tell.
    let _ = writeln!(stderr(), "{}: {}", paint(style, label), lines.join("\n"));
}

/// Warns of the first `most` problems, and then with `rest` of how many more there are.
pub fn warn_of_first(
    problems: impl IntoIterator<Item: AsRef<str>>,
    most: usize,
    rest: impl Fn(usize) -> String,
) {
    let mut problems = problems.into_iter();
    problems.by_ref().take(most).for_each(|problem| warning(problem.as_ref()));
    if let more @ 1.. = problems.count() {
        warning(&rest(more));
    }
}

/// Prints lines that have been made safe.
pub fn print(lines: impl IntoIterator<Item: AsRef<str>>) -> anyhow::Result<()> {
    let mut out = stdout();
    lines.into_iter().try_for_each(|line| writeln!(out, "{}", line.as_ref().trim_end()))?;
    Ok(out.flush()?)
}

/// Prints each paragraph, [`wrap`]ped to the terminal's width.
pub fn print_wrapped(paragraphs: impl IntoIterator<Item: AsRef<str>>) -> anyhow::Result<()> {
    print(paragraphs.into_iter().flat_map(|it| wrap(it.as_ref(), width())))
}

/// Prints what is for another program, past the filter.
pub fn print_raw(bytes: &[u8]) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes)?;
    Ok(out.flush()?)
}

/// Prints each value as a line of JSON.
pub fn print_json<T: Serialize>(values: impl IntoIterator<Item = T>) -> anyhow::Result<()> {
    let mut out = plain_stdout();
    values.into_iter().try_for_each(|value| json_line(&mut out, &value))?;
    Ok(out.flush()?)
}

/// Prints a value as a line of JSON, or else a sentence about it.
pub fn print_either(json: bool, value: &impl Serialize, sentence: &str) -> anyhow::Result<()> {
    if json { print_json([value]) } else { print([clean(sentence)]) }
}
