//! JSON lines, or one array of objects. A nested key is a column such as `result.score`.

use anyhow::{Result, bail};
use indexmap::{IndexMap, IndexSet};
use serde_json::value::RawValue;

use super::{LONGEST_NAME, MOST_COLUMNS, MOST_ROWS, Row, Sheet, Size, trimmed};

/// Deeper objects are kept as text.
const DEEPEST: usize = 4;

pub(super) fn fill(sheet: &mut Sheet, text: &str) -> Result<()> {
    let whole: serde_json::Result<Vec<&RawValue>> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::Deserializer::from_str(text).into_iter().take(MOST_ROWS + 1).collect(),
    };
    let objects: Vec<&str> = match whole {
        Ok(values) => values.into_iter().map(RawValue::get).collect(),
        // Line by line, one that was cut short costs only itself.
        Err(_)
            if text.lines().any(|line| line.starts_with('{') && line.trim_end().ends_with('}')) =>
        {
            let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
            lines.take(MOST_ROWS + 1).collect()
        }
        Err(error) => {
            bail!("{}:{}: not valid JSON: {}", sheet.name, error.line(), cause(&error));
        }
    };
    Size { rows: objects.len(), cells: 0 }.check(&sheet.name)?;
    let mut size = Size::default();
    let (mut columns, mut line, mut counted) = (IndexSet::new(), 1, 0);
    for object in objects {
        let start = object.as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count() as u64;
        counted = start;
        let mut row = Row { line, cells: Vec::new() };
        let outcome = spread(object, "", DEEPEST, &mut columns, &mut row.cells);
        size.add(&row, &sheet.name)?;
        match outcome {
            Ok(()) => sheet.rows.push(row),
            Err(error) => sheet.problems.push(format!(
                "{}:{line}: not a JSON object: {}",
                sheet.name,
                cause(&error)
            )),
        }
        if columns.len() > MOST_COLUMNS {
            let advice = "write one object for each task";
            bail!("{}:{line}: there are more than {MOST_COLUMNS} keys; {advice}", sheet.name);
        }
    }
    sheet.columns = columns.into_iter().collect();
    Ok(())
}

fn spread(
    object: &str,
    prefix: &str,
    depth: usize,
    columns: &mut IndexSet<String>,
    cells: &mut Vec<String>,
) -> serde_json::Result<()> {
    for (key, value) in serde_json::from_str::<IndexMap<String, &RawValue>>(object)? {
        if columns.len() > MOST_COLUMNS {
            break;
        }
        let (name, value) = (format!("{prefix}{key}"), value.get());
        if value.starts_with('{') && depth > 0 && name.len() <= LONGEST_NAME {
            spread(value, &format!("{name}."), depth - 1, columns, cells)?;
            continue;
        }
        let column = columns.insert_full(name).0;
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = match serde_json::from_str::<Option<String>>(value) {
            Ok(text) => trimmed(&text.unwrap_or_default()),
            Err(_) => value.to_owned(),
        };
    }
    Ok(())
}

fn cause(error: &serde_json::Error) -> String {
    sakshi_text::in_plain_words(&sakshi_text::cause_of(error))
}
