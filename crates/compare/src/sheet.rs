//! A file as named columns and numbered rows.

mod delimited;
mod json;

use anyhow::{Context, Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use crate::score::{Decimal, Score};
use crate::{listed, quoted};

/// The most columns that a file may have.
const MOST_COLUMNS: usize = 500;
const MOST_ROWS: usize = 1_000_000;
/// Empty ones count too: each takes many times the room of its separator.
const MOST_CELLS: usize = 5_000_000;
/// The longest name of a column, in bytes.
const LONGEST_NAME: usize = 1 << 10;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sheet {
    pub(crate) name: String,
    pub(crate) columns: Vec<String>,
    pub(crate) rows: Vec<Row>,
    /// The decimal mark that its format suggests, if any.
    pub(crate) usual_decimal: Option<Decimal>,
    /// Lines that could not be used, each with its place and cause.
    pub problems: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Row {
    pub(crate) line: u64,
    cells: Vec<String>,
}

impl Row {
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// How much of a file has been taken in.
#[derive(Default)]
struct Size {
    rows: usize,
    cells: usize,
}

impl Size {
    fn add(&mut self, row: &Row, name: &str) -> Result<()> {
        (self.rows, self.cells) = (self.rows + 1, self.cells + row.cells.len());
        self.check(name)
    }

    fn check(&self, name: &str) -> Result<()> {
        let fits = self.rows <= MOST_ROWS && self.cells <= MOST_CELLS;
        ensure!(fits, "{name} has more than {MOST_ROWS} rows or {MOST_CELLS} cells");
        Ok(())
    }
}

impl Sheet {
    /// Reads CSV with any usual separator, JSON lines or a JSON array. `name` is what messages call
    /// it, and `task_column`, if known, helps to find the header below a title.
    pub fn read(name: &str, text: &str, task_column: Option<&str>) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let marks = |mark| text.bytes().filter(|byte| *byte == mark).count();
        if text.len() > MOST_CELLS {
            let cells = delimited::SEPARATORS.map(marks).into_iter().max().unwrap_or(0);
            Size { rows: 0, cells }.check(name)?;
        }
        let usual_decimal = Some(Decimal::Point);
        let mut sheet = Self { name: name.to_owned(), usual_decimal, ..Self::default() };
        let start = text.trim_start();
        // A log may have a line or two above its records.
        let has_records = start.lines().take(5).any(|line| line.starts_with("{\""));
        if has_records
            || start.starts_with('{')
            || start.strip_prefix('[').is_some_and(|it| it.trim_start().starts_with(['{', ']']))
        {
            json::fill(&mut sheet, &text)?;
        } else if !start.is_empty() {
            delimited::fill(&mut sheet, &text, task_column)?;
        }
        if let Some(column) = sheet.columns.iter().find(|column| column.len() > LONGEST_NAME) {
            let (column, most) = (quoted(column), LONGEST_NAME >> 10);
            bail!("{name}: the name of column {column} is longer than {most} KiB");
        }
        if sheet.rows.is_empty() {
            bail!(
                sheet.problems.first().cloned().unwrap_or(format!("{name} has no rows of results"))
            );
        }
        Ok(sheet)
    }

    /// Each row's line and cells. Empty cells at its end may be absent.
    pub fn records(&self) -> impl Iterator<Item = (u64, &[String])> {
        self.rows.iter().map(|row| (row.line, &*row.cells))
    }

    /// The column with this name, however it is capitalised or spaced.
    pub fn find(&self, name: &str) -> Option<usize> {
        let exact = self.columns.iter().position(|column| column == name);
        exact.or_else(|| self.columns.iter().position(|column| plain(column) == plain(name)))
    }

    /// The same, or an error that lists the columns.
    pub fn named(&self, name: &str) -> Result<usize> {
        self.find(name).with_context(|| {
            format!(
                "{} has no column {}; it has {}",
                self.name,
                quoted(name),
                listed(&self.columns)
            )
        })
    }

    pub(crate) fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(column))
    }

    /// Whether at least half of what a column holds are scores.
    pub(crate) fn holds_scores(&self, column: usize) -> bool {
        let filled = self.cells(column).map(Score::read).filter(|score| *score != Score::Blank);
        let (scores, all) = filled
            .take(1000)
            .fold((0, 0), |(scores, all), it| (scores + usize::from(it.is_value()), all + 1));
        scores > 0 && 2 * scores >= all
    }
}

/// A name in lower case, without spaces or marks.
pub(crate) fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A cell without the space and the invisible marks around it, and with one spelling for letters
/// and digits that Unicode can write in several ways.
fn trimmed(cell: &str) -> String {
    let is_padding = |c: char| c.is_whitespace() || "\u{feff}\u{200b}\u{200e}\u{200f}".contains(c);
    let cell = cell.trim_matches(is_padding);
    if cell.is_ascii() { cell.to_owned() } else { cell.nfkc().collect() }
}
