//! `sakshi memory check`.

use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::Style;
use sakshi_notation::{Problem, Record, Version};
use unicode_width::UnicodeWidthStr;

use crate::input;
use crate::terminal::{self, ALERT, BAD, BOLD, GOOD, clean, clean_lines, clip, paint};

/// Prose has a fault on every line.
const MOST_PROBLEMS: usize = 12;
/// The characters shown before a fault.
const LEAD: usize = 60;

#[derive(clap::Args)]
#[command(
    after_help = "Exit code: 1 if the memory is not valid. With --json it is 0 either way; read `valid`."
)]
pub(super) struct Args {
    /// A file with one memory; `-` or none reads standard input
    file: Option<PathBuf>,
    /// The memory itself
    #[arg(long, value_name = "TEXT", conflicts_with = "file", allow_hyphen_values = true)]
    content: Option<String>,
}

pub(super) fn run(args: &Args, json: bool) -> anyhow::Result<ExitCode> {
    let (name, text) = match &args.content {
        Some(text) => ("content".to_owned(), text.clone()),
        None => input::read(args.file.as_deref(), super::LARGEST_INPUT)?,
    };
    let record = Record::parse(&text);
    if json {
        terminal::print_json([record.report()])?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut lines = vec![match (record.is_valid(), record.version()) {
        (true, _) => paint(GOOD, "Valid SSL v0.4."),
        (false, Version::V4) => paint(BAD, "SSL v0.4, but not valid."),
        (false, Version::V1) => paint(BAD, "Not SSL v0.4: this is prose (v0.1)."),
        (false, older) => paint(BAD, format!("Not SSL v0.4: this is {older}.")),
    }];
    let faults = record.faults().iter().map(|fault| (BAD.bold(), "fault", fault));
    let warnings = record.warnings().iter().map(|warning| (ALERT, "warning", warning));
    let problems: Vec<_> = faults.chain(warnings).collect();
    for (style, label, problem) in problems.iter().take(MOST_PROBLEMS) {
        let place = clean(&format!("{name}:{}:{}", problem.line, problem.column));
        lines.push(format!("\n{place}: {}: {}", paint(*style, label), problem.message));
        lines.extend(point_at(problem, &text, *style).into_iter().flatten());
    }
    if problems.len() > MOST_PROBLEMS {
        lines.push(format!("\nAnd {} more; --json lists all.", problems.len() - MOST_PROBLEMS));
    }
    if record.version() > Version::V1 {
        lines.push(format!("\n{}", paint(BOLD, "In English")));
        lines.extend(clean_lines(&record.english().full()).map(|line| format!("  {line}")));
    }
    terminal::print(&lines)?;
    Ok(if record.is_valid() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The line around a problem, and carets under it.
fn point_at(problem: &Problem, text: &str, style: Style) -> Option<[String; 2]> {
    let (before, rest) = text.split_at_checked(problem.span.start)?;
    let before = before.rsplit('\n').next()?;
    let cut = before.char_indices().nth_back(LEAD).map(|(at, _)| format!("…{}", &before[at..]));
    let before = clean(cut.as_deref().unwrap_or(before));
    let room = terminal::width().saturating_sub(before.width() + 2).max(20);
    let rest = clip(rest.lines().next().unwrap_or_default(), room);
    let carets = "^".repeat(clean(text.get(problem.span.clone())?).width().clamp(1, room));
    Some([
        format!("  {before}{rest}"),
        format!("  {}{}", " ".repeat(before.width()), paint(style, carets)),
    ])
}
