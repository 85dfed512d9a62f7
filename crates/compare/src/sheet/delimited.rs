//! CSV and its kin: finding the separator and the header.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::{MOST_COLUMNS, Row, Sheet, Size, plain, trimmed};
use crate::columns::TASKS;
use crate::quoted;
use crate::score::Score;

/// A tie goes to the last, since a file that has tabs or semicolons may have decimal commas too.
pub(super) const SEPARATORS: [u8; 4] = *b"|,;\t";

/// How many rows are looked at to find the separator and the header.
const GLANCE: usize = 200;

pub(super) fn fill(sheet: &mut Sheet, text: &str, task_column: Option<&str>) -> Result<()> {
    let separator = SEPARATORS.into_iter().max_by_key(|it| regularity(text, *it)).unwrap_or(b',');
    if separator == b';' {
        sheet.usual_decimal = None;
    }
    let (name, mut size) = (&sheet.name, Size::default());
    let rows = rows(text, separator).map(|row| size.add(&row, name).map(|()| row));
    let mut rows: Vec<Row> = rows.collect::<Result<_>>()?;
    let Some(at) = header(&rows[..rows.len().min(GLANCE)], task_column) else {
        bail!(
            "{name}: no row names the columns; put one above the results, such as `task,old,new`"
        );
    };
    let (body, Some(header)) = (rows.split_off(at + 1), rows.pop()) else { return Ok(()) };
    let place = |row: &Row| format!("{name}:{}", row.line);
    if header.cells.len() > MOST_COLUMNS {
        bail!("{}: there are more than {MOST_COLUMNS} columns", place(&header));
    }
    let repeated =
        |(at, name): &(usize, &String)| !name.is_empty() && header.cells[..*at].contains(name);
    if let Some((_, name)) = header.cells.iter().enumerate().find(repeated) {
        bail!("{}: two columns are called {}", place(&header), quoted(name));
    }
    // Files joined end to end repeat their header.
    for row in body.into_iter().filter(|row| row.cells != header.cells) {
        if row.cells.len() > header.cells.len() {
            let counts = format!("{} cells under {} names", row.cells.len(), header.cells.len());
            sheet
                .problems
                .push(format!("{}: it has {counts}; is a decimal comma not quoted?", place(&row)));
        } else if row.cells.iter().any(|cell| {
            cell.matches('\n').count() > 1
                && cell.lines().skip(1).all(|it| it.contains(char::from(separator)))
        }) {
            bail!("{}: a quotation mark opens here and swallows the rows below", place(&row));
        } else {
            sheet.rows.push(row);
        }
    }
    sheet.columns = header.cells;
    Ok(())
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Text in memory, of any width, cannot fail to be read.
    reader.into_records().flatten()
}

/// The rows that hold anything, without their empty last cells.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let row = move |record: csv::StringRecord| {
        // The reader skips a space before a quotation mark, and so leaves the marks.
        let unquoted = |cell: String| {
            cell.strip_prefix('"').and_then(|it| it.strip_suffix('"')).map_or(cell.clone(), trimmed)
        };
        let mut cells: Vec<String> = record.iter().map(trimmed).map(unquoted).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        // A record's position is that of the blank lines before it.
        let start = record.position()?;
        let blank = text.as_bytes()[start.byte() as usize..]
            .iter()
            .take_while(|byte| **byte == b'\n')
            .count();
        let is_rule = cells.iter().all(|cell| cell.chars().all(|c| "-:=".contains(c)));
        (!is_rule).then_some(Row { line: start.line() + blank as u64, cells })
    };
    records(text, separator).filter_map(row)
}

/// How many rows a separator cuts into the commonest number of cells, if that is more than one.
fn regularity(text: &str, separator: u8) -> usize {
    let mut widths = BTreeMap::new();
    for record in records(text, separator).take(GLANCE).filter(|record| record.len() > 1) {
        *widths.entry(record.len()).or_insert(0) += 1;
    }
    widths.into_values().max().unwrap_or(0)
}

/// The first row that names a column of tasks, or else the first that names every column in use.
fn header(rows: &[Row], task_column: Option<&str>) -> Option<usize> {
    let is_score = |cell: &String| Score::read(cell).is_value();
    let width = rows.iter().map(|row| row.cells.len()).max()?.min(MOST_COLUMNS);
    let is_used = |column: &usize| {
        2 * rows.iter().filter(|row| !row.cell(*column).is_empty()).count() > rows.len()
    };
    let used: Vec<usize> = (0..width).filter(is_used).collect();
    // The first column may have no name, as a data frame's index has none.
    let fills =
        |row: &Row| row.cells.len() > 1 && used.iter().skip(1).all(|it| !row.cell(*it).is_empty());
    let is_task = |cell: &String| {
        task_column.map_or(TASKS.contains(&&*plain(cell)), |name| plain(name) == plain(cell))
    };
    let heads = |at: &usize| {
        let above_scores = rows.get(at + 1).is_some_and(|next| next.cells.iter().any(is_score));
        fills(&rows[*at]) && above_scores && !rows[*at].cells.iter().any(is_score)
    };
    rows.iter()
        .position(|row| fills(row) && row.cells.iter().any(is_task))
        .or_else(|| (0..rows.len().min(20)).find(heads))
}
