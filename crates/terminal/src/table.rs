//! Tables.

use sakshi_report::{Cell, Table};
use unicode_width::UnicodeWidthStr;

use crate::{DIM, cell, clean, paint};

const GAP: &str = "  ";

/// The first `columns` of a table, indented. Text is cut to fit the terminal, and numbers never are.
pub fn table_lines(table: &Table, columns: usize) -> Vec<String> {
    let header: Vec<&str> = table.columns().iter().take(columns).map(String::as_str).collect();
    let body = table.rows().iter().map(|row| row.iter().take(columns).map(Cell::text).collect());
    let rows: Vec<Vec<&str>> = [header].into_iter().chain(body).collect();
    let widest =
        |column: usize| rows.iter().map(|row| clean(row[column]).width()).max().unwrap_or(0);
    let mut widths: Vec<usize> = (0..rows[0].len()).map(widest).collect();
    let numeric: Vec<bool> = (0..widths.len()).map(|column| table.is_numeric(column)).collect();
    // Only a last column of prose may be cut: any other says what its row is.
    let before_last: usize = widths.iter().rev().skip(1).map(|width| width + GAP.len()).sum();
    if let (Some(last), Some(false)) = (widths.last_mut(), numeric.last()) {
        *last = crate::width().saturating_sub(before_last + GAP.len()).max(20).min(*last);
    }
    let line = |row: &Vec<&str>| -> String {
        let cells =
            row.iter().zip(&widths).zip(&numeric).map(|((text, width), numeric)| match numeric {
                true => format!("{GAP}{:>width$}", clean(text)),
                false => format!("{GAP}{}", cell(text, *width)),
            });
        cells.collect::<String>().trim_end().to_owned()
    };
    [paint(DIM, line(&rows[0]))].into_iter().chain(rows[1..].iter().map(line)).collect()
}
