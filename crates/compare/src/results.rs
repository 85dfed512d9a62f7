//! Every agent's score on every task.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;

use crate::columns::{Columns, Layout, Owner};
use crate::footer::{Footer, is_named_summary};
use crate::score::{Decimal, Score};
use crate::sheet::{Row, Sheet};
use crate::{listed, quoted};

const MOST_AGENTS: usize = 64;
const MOST_GROUPS: usize = 200;

/// A task, by its group and its name. In this order the order of the rows changes no result.
pub(crate) type Task = (String, String);

/// What one agent has for one task in one measure.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TaskScores {
    /// One for each row with a score.
    pub(crate) scores: Vec<f64>,
    /// The file and line of its first row.
    pub(crate) place: String,
    /// Whether one of its cells is already named as a problem.
    pub(crate) unreadable: bool,
}

/// The scores in some sheets, by task, measure and agent.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Results {
    /// In the order met.
    pub(crate) agents: IndexSet<String>,
    pub(crate) measures: Vec<String>,
    /// Keyed by the indices of a measure and an agent.
    pub(crate) tasks: BTreeMap<Task, BTreeMap<(usize, usize), TaskScores>>,
    notes: Vec<String>,
    problems: Vec<String>,
}

impl Results {
    /// One wide sheet, long sheets, or one sheet for each agent.
    pub fn gather(sheets: &[Sheet], layout: &Layout) -> Result<Self> {
        let mut results = Self::default();
        for ((sheet, columns), label) in
            sheets.iter().zip(layout.columns(sheets)?).zip(labels(sheets)?)
        {
            if results.measures.is_empty() {
                results.measures = columns.measures(sheet);
            }
            results.notes.push(columns.described(sheet));
            results.problems.extend(sheet.problems.iter().cloned());
            let decimal = layout.decimal.or_else(|| decimal_mark(sheet, &columns));
            let footer = Footer { sheet, columns: &columns, decimal }.start();
            for (at, row) in sheet.rows.iter().enumerate() {
                let name = columns.task.map_or("", |task| row.cell(task));
                if at < footer || is_named_summary(sheet, row, name) {
                    results.add(sheet, &columns, &label, decimal, row)?;
                } else {
                    let name = if name.is_empty() { "the row".to_owned() } else { quoted(name) };
                    results.problems.push(format!(
                        "{}:{}: {name} is skipped, as part of a footer with the sums or means of the rows above",
                        sheet.name, row.line
                    ));
                }
            }
        }
        let groups: BTreeSet<&String> = results.tasks.keys().map(|(group, _)| group).collect();
        let count = groups.len();
        ensure!(count <= MOST_GROUPS, "there are {count} groups, and the most is {MOST_GROUPS}");
        if let (true, Some(problem)) = (results.agents.is_empty(), results.problems.first()) {
            bail!("no row can be used; for one, {problem}");
        }
        if results.agents.len() < 2 {
            bail!("there is nothing to compare {} with", listed(&results.agents));
        }
        let mut spellings = BTreeMap::new();
        for agent in &results.agents {
            if let Some(other) = spellings.insert(agent.to_lowercase(), agent) {
                let both = format!("{} and {}", quoted(other), quoted(agent));
                results.problems.push(format!("{both} are read as two agents; is one a typo?"));
            }
        }
        let repeated =
            results.tasks.values().filter(|entries| entries.values().any(|it| it.scores.len() > 1));
        if let count @ 1.. = repeated.count() {
            results.notes.push(format!(
                "{count} of the tasks have several scores from one agent, which are averaged"
            ));
        }
        Ok(results)
    }

    /// How the sheets were read.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Each row and cell that could not be used, with its file, line and cause.
    pub fn problems(&self) -> &[String] {
        &self.problems
    }

    fn add(
        &mut self,
        sheet: &Sheet,
        columns: &Columns,
        label: &str,
        decimal: Option<Decimal>,
        row: &Row,
    ) -> Result<()> {
        let place = format!("{}:{}", sheet.name, row.line);
        let name = columns
            .task
            .map_or_else(|| format!("line {:>7}", row.line), |task| row.cell(task).to_owned());
        if name.is_empty()
            || matches!(columns.owner, Owner::Cell(agent) if row.cell(agent).is_empty())
        {
            let lacking = if name.is_empty() { "task" } else { "agent" };
            self.problems.push(format!("{place}: the row names no {lacking}"));
            return Ok(());
        }
        if is_named_summary(sheet, row, &name) {
            self.notes.push(format!(
                "{place}: {} is taken for a summary of the other rows, and skipped",
                quoted(&name)
            ));
            return Ok(());
        }
        let group = columns.group.map_or("", |group| {
            Some(row.cell(group)).filter(|it| !it.is_empty()).unwrap_or("(none)")
        });
        let entries = self.tasks.entry((group.to_owned(), name)).or_default();
        for (index, column) in columns.scores.iter().enumerate() {
            let (heading, cell) = (&sheet.columns[*column], row.cell(*column));
            let (measure, agent) = match columns.owner {
                Owner::Columns => columns.pairs.as_ref().map_or((0, &**heading), |pairs| {
                    let (agent, measure) = &pairs[index];
                    (self.measures.iter().position(|it| it == measure).unwrap_or(0), &**agent)
                }),
                Owner::Cell(agent) => (index, row.cell(agent)),
                Owner::File => (index, label),
            };
            let agent = self.agents.insert_full(agent.to_owned()).0;
            ensure!(agent < MOST_AGENTS, "{place}: there are more than {MOST_AGENTS} agents");
            let entry = entries.entry((measure, agent)).or_insert_with(|| TaskScores {
                scores: Vec::new(),
                place: place.clone(),
                unreadable: false,
            });
            match (Score::read(cell), decimal) {
                (Score::Blank, _) => {}
                (Score::Plain(score, _), _)
                | (Score::Ambiguous { point: score, .. }, Some(Decimal::Point))
                | (Score::Ambiguous { comma: score, .. }, Some(Decimal::Comma)) => {
                    entry.scores.push(score)
                }
                (Score::Ambiguous { point, comma }, None) => {
                    bail!(
                        "{place}: {} could be {point} or {comma}; say --decimal point or --decimal comma",
                        quoted(cell)
                    );
                }
                (Score::Unreadable, _) => {
                    entry.unreadable = true;
                    self.problems.push(format!(
                        "{place}: {} under {} is no number, pass or fail",
                        quoted(cell),
                        quoted(heading)
                    ));
                }
            }
        }
        Ok(())
    }
}

/// The one mark that a sheet's other scores show, or else its format's, if no comma is in doubt.
fn decimal_mark(sheet: &Sheet, columns: &Columns) -> Option<Decimal> {
    let cells = || columns.scores.iter().flat_map(|column| sheet.cells(*column));
    let shows = |mark| {
        cells().any(|cell| matches!(Score::read(cell), Score::Plain(_, Some(it)) if it == mark))
    };
    if !cells().any(|cell| cell.contains(',')) && sheet.usual_decimal.is_some() {
        return sheet.usual_decimal;
    }
    match (shows(Decimal::Point), shows(Decimal::Comma)) {
        (true, false) => Some(Decimal::Point),
        (false, true) => Some(Decimal::Comma),
        _ => None,
    }
}

/// What each file's agent is called: the file's stem, its folder, or else its whole name.
fn labels(sheets: &[Sheet]) -> Result<Vec<String>> {
    let ways: [fn(&Path) -> Option<&std::ffi::OsStr>; 3] =
        [Path::file_stem, |path| path.parent()?.file_name(), |path| Some(path.as_os_str())];
    let named = |way: fn(&Path) -> Option<&std::ffi::OsStr>| {
        let label =
            |sheet: &Sheet| Some(way(Path::new(&sheet.name))?.to_string_lossy().into_owned());
        let labels: Vec<String> = sheets.iter().map(label).collect::<Option<_>>()?;
        (labels.iter().collect::<BTreeSet<_>>().len() == labels.len()).then_some(labels)
    };
    ways.into_iter().find_map(named).context("a file is named twice")
}
