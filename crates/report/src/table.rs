//! Rows of text and numbers.

use maud::{Markup, html};

use crate::text::{number, sanitized};

#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    shown: String,
    value: Option<f64>,
}

impl Cell {
    /// A number that people see as `shown`, and that CSV holds in full.
    pub fn shown_as(value: f64, shown: impl Into<String>) -> Self {
        Self { shown: shown.into(), value: Some(value) }
    }

    /// What people see.
    pub fn text(&self) -> &str {
        &self.shown
    }

    fn csv(&self) -> String {
        match self.value {
            Some(value) if value.is_finite() => {
                format!("{:?}", value + 0.0).trim_end_matches(".0").into()
            }
            _ => inert(&self.shown),
        }
    }
}

impl From<f64> for Cell {
    fn from(value: f64) -> Self {
        Self::shown_as(value, number(value))
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::shown_as(count as f64, count.to_string())
    }
}

impl From<String> for Cell {
    fn from(shown: String) -> Self {
        Self { shown, value: None }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// Text that a spreadsheet will not run, even one that splits it at semicolons. A number stays one.
fn inert(text: &str) -> String {
    if text.parse().is_ok_and(f64::is_finite) {
        return text.to_owned();
    }
    let quiet = |part: &str| {
        let live = part
            .trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if live { "'" } else { "" })
    };
    sanitized(text).split(';').map(quiet).collect::<Vec<_>>().join(";")
}

#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    title: String,
    note: String,
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(title: impl Into<String>, columns: &[&str]) -> Self {
        let columns = columns.iter().map(|&column| column.to_owned()).collect();
        Self { title: title.into(), note: String::new(), columns, rows: Vec::new() }
    }

    /// Adds a line on how to read it.
    pub fn noted(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// Adds a row, filled or cut to the number of columns.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        let filled = row.into_iter().chain(std::iter::repeat(Cell::from("")));
        self.rows.push(filled.take(self.columns.len()).collect());
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Its rows, each as long as [`Self::columns`].
    pub fn rows(&self) -> &[Vec<Cell>] {
        &self.rows
    }

    /// Whether a column holds any number, and so is aligned to the right.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row.get(column).is_some_and(|cell| cell.value.is_some()))
    }

    /// The header and the rows, with numbers in full. Text that a spreadsheet would take for a
    /// formula gets a leading apostrophe.
    pub fn csv(&self) -> String {
        let header = self.columns.iter().map(|column| inert(column)).collect::<Vec<_>>();
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::csv).collect());
        let mut writer = csv::Writer::from_writer(Vec::new());
        // Writing rows of one length to memory cannot fail.
        std::iter::once(header).chain(rows).for_each(|row| drop(writer.write_record(row)));
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    pub(crate) fn markup(&self, open: bool) -> Markup {
        let numeric: Vec<bool> = (0..self.columns.len()).map(|at| self.is_numeric(at)).collect();
        html! {
            details open[open] {
                summary { (sanitized(&self.title)) }
                @if !self.note.is_empty() { p.note { (sanitized(&self.note)) } }
                .scroll { table {
                    thead { tr { @for (column, numeric) in self.columns.iter().zip(&numeric) {
                        th.number[*numeric] scope="col" { (sanitized(column)) }
                    } } }
                    tbody { @for row in &self.rows { tr { @for (cell, numeric) in row.iter().zip(&numeric) {
                        td.number[*numeric] { (sanitized(&cell.shown)) }
                    } } } }
                } }
            }
        }
    }
}
