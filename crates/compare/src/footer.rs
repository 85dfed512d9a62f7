//! Rows at the foot of a sheet that sum up the others, known by their numbers.

use std::collections::BTreeSet;

use crate::columns::{Columns, Owner};
use crate::score::{Decimal, Score};
use crate::sheet::{Row, Sheet, plain};

/// What spreadsheets call a row that sums up the others.
const SUMMARIES: [&str; 12] = [
    "total",
    "totals",
    "grandtotal",
    "subtotal",
    "sum",
    "average",
    "avg",
    "mean",
    "median",
    "overall",
    "summe",
    "gesamt",
];
/// The most rows in a footer.
const DEEPEST: usize = 8;
/// Below this many tasks, a real one easily equals the sum or the mean of the others.
const ENOUGH: usize = 5;

/// Whether a row's name alone makes it a summary. A task that is really called `sum` is not at the
/// foot of its sheet.
pub(crate) fn is_named_summary(sheet: &Sheet, row: &Row, name: &str) -> bool {
    sheet.rows.iter().rev().take(4).any(|last| last.line == row.line)
        && SUMMARIES.contains(&&*plain(name))
}

/// How a row's name compares with those of the tasks above it.
#[derive(Clone, Copy, PartialEq)]
enum Name {
    /// `t9` below `t8`.
    Like,
    /// A word below numbered tasks.
    Unlike,
    Unknown,
}

/// What sets a cell that equals a sum or a mean apart from a score that does so by chance.
struct SummarySigns {
    /// It is none of its column's scores.
    novel: bool,
    /// It is above or below them all.
    beyond: bool,
    /// They are passes and failures, or have fewer decimals, and it is neither.
    foreign: bool,
    /// They vary, and are more than passes and failures.
    graded: bool,
}

pub(crate) struct Footer<'a> {
    pub(crate) sheet: &'a Sheet,
    pub(crate) columns: &'a Columns,
    pub(crate) decimal: Option<Decimal>,
}

impl Footer<'_> {
    /// The index of the footer's first row, or the number of rows if there is no footer.
    pub(crate) fn start(&self) -> usize {
        let rows = &self.sheet.rows;
        let starts = |at: &usize| {
            let body: Vec<&Row> = rows[..*at].iter().filter(|row| !self.is_no_task(row)).collect();
            // Below a mean there may be other figures, such as a deviation.
            let follows = |row: &Row| {
                self.is_no_task(row)
                    || self.name(row, &body) == Name::Unlike
                    || self.signs(row, &body).is_some()
            };
            self.sums_up(&rows[*at], &body) && rows[at + 1..].iter().all(follows)
        };
        (rows.len().saturating_sub(DEEPEST)..rows.len()).find(starts).unwrap_or(rows.len())
    }

    fn is_no_task(&self, row: &Row) -> bool {
        let name = self.columns.task.map(|task| row.cell(task));
        name.is_some_and(|name| name.is_empty() || is_named_summary(self.sheet, row, name))
    }

    fn sums_up(&self, row: &Row, body: &[&Row]) -> bool {
        let Some(signs) = self.signs(row, body) else { return false };
        let count = |sign: fn(&SummarySigns) -> bool| signs.iter().filter(|it| sign(it)).count();
        let (novel, graded) = (count(|it| it.novel), count(|it| it.graded));
        let (beyond, foreign) = (count(|it| it.beyond) > 0, count(|it| it.foreign) > 0);
        match (self.name(row, body), self.summed_rows(row, body).count()) {
            (_, ..2) => false,
            (Name::Unlike, _) => novel + graded > 0,
            (Name::Like, tasks) => tasks >= ENOUGH && beyond && (foreign || graded > 0),
            (Name::Unknown, ..ENOUGH) => foreign,
            (Name::Unknown, _) => foreign || beyond || (novel > 0 && graded > 1),
        }
    }

    fn name(&self, row: &Row, body: &[&Row]) -> Name {
        let Some(task) = self.columns.task else { return Name::Unknown };
        let stem = |row: &Row| row.cell(task).replace(char::is_numeric, "");
        let is_numbered = |row: &Row| row.cell(task).contains(char::is_numeric);
        let stems: BTreeSet<String> = body.iter().map(|row| stem(row)).collect();
        if stems.contains(&stem(row)) {
            Name::Like
        } else if body.iter().all(|row| is_numbered(row)) && (stems.len() == 1 || !is_numbered(row))
        {
            Name::Unlike
        } else {
            Name::Unknown
        }
    }

    /// The rows that `row` would sum up: in a long file, those of its agent.
    fn summed_rows<'r>(&self, row: &'r Row, body: &'r [&'r Row]) -> impl Iterator<Item = &'r Row> {
        let owner = self.columns.owner;
        body.iter().copied().filter(move |other| match owner {
            Owner::Cell(agent) => other.cell(agent) == row.cell(agent),
            _ => true,
        })
    }

    /// For each filled cell, if every one is its column's sum or mean.
    fn signs(&self, row: &Row, body: &[&Row]) -> Option<Vec<SummarySigns>> {
        let filled = |column: &&usize| Score::read(row.cell(**column)) != Score::Blank;
        let of_column = |column: &usize| {
            let above = self.summed_rows(row, body).map(|other| other.cell(*column));
            self.cell_signs(row.cell(*column), &above.collect::<Vec<_>>())
        };
        self.columns.scores.iter().filter(filled).map(of_column).collect()
    }

    fn cell_signs(&self, cell: &str, above: &[&str]) -> Option<SummarySigns> {
        let (value, unit) = self.printed(cell).filter(|_| cell.contains(char::is_numeric))?;
        let (scores, units): (Vec<f64>, Vec<f64>) =
            above.iter().filter_map(|cell| self.printed(cell)).unzip();
        let finest = units.into_iter().filter(|unit| *unit > 0.0).fold(1.0, f64::min);
        let (sum, count) = (scores.iter().sum::<f64>(), scores.len() as f64);
        let pass_fail = scores.iter().all(|score| *score == 0.0 || *score == 1.0);
        // Fractions may have been rounded after they were added up.
        let drift = if finest < 1.0 && !pass_fail { finest * count.sqrt() / 2.0 } else { 0.0 };
        let equals = |divisor: f64| {
            // Any mean of fractions rounds to 0 or 1, so a bare 1 must be exact.
            let unit = if value == 1.0 && !pass_fail { unit.min(finest) } else { unit };
            (sum / divisor - value).abs() <= unit * 0.500_001 + drift / divisor
        };
        let is_rate = pass_fail && value > 1.0 && equals(count / 100.0);
        let novel = !scores.contains(&value);
        let signs = SummarySigns {
            novel,
            beyond: scores.iter().all(|it| *it < value) || scores.iter().all(|it| *it > value),
            foreign: if pass_fail {
                value != 0.0 && value != 1.0
            } else {
                novel && unit < finest / 2.0
            },
            graded: !pass_fail && scores.iter().any(|score| *score != scores[0]),
        };
        let matches = is_rate || [1.0, count, above.len() as f64].into_iter().any(equals);
        (matches && !scores.is_empty()).then_some(signs)
    }

    /// A cell's value, and that of its last digit. A zero and a word are exact.
    fn printed(&self, cell: &str) -> Option<(f64, f64)> {
        let value = match (Score::read(cell), self.decimal) {
            (Score::Plain(value, _), _)
            | (Score::Ambiguous { comma: value, .. }, Some(Decimal::Comma))
            | (Score::Ambiguous { point: value, .. }, _) => value,
            _ => return None,
        };
        let digits: String = cell.split(['e', 'E']).next()?.matches(char::is_numeric).collect();
        let whole = digits.parse::<f64>().ok().filter(|whole| *whole > 0.0);
        Some((value, whole.map_or(0.0, |whole| value.abs() / whole)))
    }
}
