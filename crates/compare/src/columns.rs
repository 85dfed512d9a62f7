//! Which column holds what.

use std::collections::BTreeSet;
use std::iter::zip;

use anyhow::{Result, bail};
use indexmap::IndexSet;

use crate::listed;
use crate::measures::{is_cost, is_score, paired};
use crate::score::{Decimal, Score};
use crate::sheet::{Sheet, plain};

/// Usual names, as [`plain`] writes them, the likeliest first.
pub(crate) const TASKS: [&str; 16] = [
    "task",
    "taskid",
    "taskname",
    "instanceid",
    "instance",
    "problem",
    "problemid",
    "case",
    "caseid",
    "testcase",
    "test",
    "question",
    "questionid",
    "sampleid",
    "item",
    "id",
];
const AGENTS: [&str; 11] = [
    "agent",
    "agentname",
    "policy",
    "variant",
    "arm",
    "condition",
    "system",
    "model",
    "modelname",
    "config",
    "version",
];
pub(crate) const SCORES: [&str; 12] = [
    "score",
    "resolved",
    "isresolved",
    "passed",
    "pass",
    "success",
    "solved",
    "correct",
    "reward",
    "result",
    "outcome",
    "status",
];
/// Numbers that describe a row, and are nobody's score.
const LABELS: [&str; 16] = [
    "seed",
    "trial",
    "repeat",
    "run",
    "runid",
    "attempt",
    "epoch",
    "difficulty",
    "level",
    "group",
    "stratum",
    "index",
    "id",
    "diff",
    "difference",
    "delta",
];

/// What the caller knows of the columns. Whatever is not said is found by its name or its cells.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Layout {
    /// The column that pairs rows.
    pub task: Option<String>,
    /// In a long file, the column that says whose a row is.
    pub agent: Option<String>,
    /// The columns of scores. In a wide file each is an agent, or an agent's measure such as
    /// `old_cost`, and otherwise each is a measure.
    pub scores: Vec<String>,
    /// A column of fixed groups to stratify by.
    pub group: Option<String>,
    /// The decimal mark, for numbers such as `1,234`.
    pub decimal: Option<Decimal>,
}

/// Whose the scores in a sheet are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    /// Each column is an agent.
    Columns,
    /// This column names the agent.
    Cell(usize),
    /// The whole file is one agent.
    File,
}

pub(crate) struct Columns {
    /// Without one, each row is a task.
    pub(crate) task: Option<usize>,
    pub(crate) group: Option<usize>,
    pub(crate) owner: Owner,
    pub(crate) scores: Vec<usize>,
    /// The agent and the measure of each score, in a wide file whose headings name both.
    pub(crate) pairs: Option<Vec<(String, String)>>,
}

impl Layout {
    pub(crate) fn columns(&self, sheets: &[Sheet]) -> Result<Vec<Columns>> {
        let agents = sheets.iter().map(|sheet| chosen(sheet, &self.agent, &AGENTS));
        let agents = agents.collect::<Result<Vec<_>>>()?;
        let names = zip(sheets, &agents).filter_map(|(sheet, agent)| Some(sheet.cells((*agent)?)));
        let several =
            names.flatten().filter(|it| !it.is_empty()).collect::<BTreeSet<_>>().len() > 1;
        let by_name = self.agent.is_some() || (several && agents.iter().all(Option::is_some));
        let columns = |(sheet, agent): (&Sheet, Option<usize>)| {
            let group = self.group.as_deref().map(|name| sheet.named(name)).transpose()?;
            let task = self.task_column(sheet, [agent, group], sheets.len())?;
            // In one file, agents that share no task are only labels.

            let is_long = by_name
                && (sheets.len() > 1
                    || self.agent.is_some()
                    || task.is_some_and(|task| repeats(sheet, task)));
            let owner = match agent {
                Some(agent) if is_long => Owner::Cell(agent),
                _ if sheets.len() > 1 => Owner::File,
                _ => Owner::Columns,
            };
            let scores =
                self.score_columns(sheet, owner, [task, group, agent.filter(|_| is_long)])?;
            let pairs = if owner == Owner::Columns { pairs(sheet, &scores)? } else { None };
            Ok(Columns { task, group, owner, scores, pairs })
        };
        sheets.iter().zip(agents).map(columns).collect()
    }

    fn task_column(
        &self,
        sheet: &Sheet,
        taken: [Option<usize>; 2],
        files: usize,
    ) -> Result<Option<usize>> {
        let free = |column: &usize| {
            !taken.contains(&Some(*column)) && sheet.cells(*column).any(|it| !it.is_empty())
        };
        let first = (0..sheet.columns.len()).find(free);
        let counts_rows = |column: &usize| {
            let ids: Option<BTreeSet<u64>> =
                sheet.cells(*column).map(|cell| cell.parse().ok()).collect();
            sheet.columns.len() > 2 && ids.is_some_and(|ids| ids.len() == sheet.rows.len())
        };
        let is_wide = files == 1 && taken[0].is_none();
        let guessed =
            first.filter(|first| !is_wide || !sheet.holds_scores(*first) || counts_rows(first));
        match (chosen(sheet, &self.task, &TASKS)?, guessed) {
            // It could as well be a column of groups, or of agents.
            (None, Some(first)) if taken[0].is_none() && repeats(sheet, first) => bail!(
                "{}: no column is known to name the tasks, and {} repeats itself; choose with --task",
                sheet.name,
                listed([&sheet.columns[first]]),
            ),
            (named, guessed) => Ok(named.or(guessed)),
        }
    }

    fn score_columns(
        &self,
        sheet: &Sheet,
        owner: Owner,
        taken: [Option<usize>; 3],
    ) -> Result<Vec<usize>> {
        let is_label = |name: &str| {
            name.is_empty() || LABELS.contains(&&*plain(name)) || name.starts_with("Unnamed: ")
        };
        let holds_scores = |column: &usize| {
            !taken.contains(&Some(*column))
                && !is_label(&sheet.columns[*column])
                && sheet.holds_scores(*column)
        };
        let likely: Vec<usize> = (0..sheet.columns.len()).filter(holds_scores).collect();
        let ends_in = |column: &usize, name: &str| {
            sheet.columns[*column].rsplit('.').next().is_some_and(|it| plain(it) == name)
        };
        let usual =
            SCORES.iter().find_map(|name| likely.iter().find(|column| ends_in(column, name)));
        let scores: Vec<usize> = match (owner, usual) {
            _ if !self.scores.is_empty() => {
                self.scores.iter().map(|name| sheet.named(name)).collect::<Result<_>>()?
            }
            (Owner::Cell(_) | Owner::File, Some(usual)) => vec![*usual],
            _ => likely,
        };
        let (name, all) = (&sheet.name, listed(&sheet.columns));
        // `score` and `cost` are two measures of one agent, but `score` and `score_new` are two agents.
        let names = || scores.iter().map(|column| plain(&sheet.columns[*column]));
        let are_measures =
            names().any(|one| SCORES.contains(&&*one) && !names().all(|it| it.contains(&one)));
        match (owner, scores.len()) {
            (_, 0) => {
                bail!("{name} has no column of numbers, or of passes and failures; it has {all}")
            }
            (Owner::Columns, 1) => bail!(
                "{name} has the scores of only one agent, in {}; give a second file, a second column, or --agent COLUMN",
                listed([&sheet.columns[scores[0]]]),
            ),
            (Owner::Columns, _) if are_measures && self.scores.is_empty() => bail!(
                "{name}: {} look like measures, not agents; give a second file, or --agent COLUMN, or name the agents' columns with --score",
                listed(scores.iter().map(|column| &sheet.columns[*column])),
            ),
            (Owner::Cell(_) | Owner::File, 2..) if self.scores.is_empty() => {
                let likely = listed(scores.iter().map(|column| &sheet.columns[*column]));
                bail!("{name}: the score could be any of {likely}; choose with --score")
            }
            _ if scores.iter().collect::<BTreeSet<_>>().len() < scores.len() => {
                bail!("--score names a column twice")
            }
            _ => Ok(scores),
        }
    }
}

/// Headings that do not pair are agents, which must then be scored in one way.
fn pairs(sheet: &Sheet, scores: &[usize]) -> Result<Option<Vec<(String, String)>>> {
    let heading = |column: &usize| &sheet.columns[*column];
    let pairs = paired(&scores.iter().map(|it| heading(it).as_str()).collect::<Vec<_>>());
    let is_pass_fail = |column: &usize| {
        let scores = sheet.cells(*column).map(Score::read).filter(|score| score.is_value());
        // A footer may hold other numbers.
        let (passes, others): (Vec<_>, Vec<_>) =
            scores.partition(|score| matches!(score, Score::Plain(0.0 | 1.0, _)));
        passes.len() > 2 * others.len()
    };
    let cost = scores.iter().find(|it| is_cost(heading(it)));
    let outcome = scores
        .iter()
        .find(|it| !is_cost(heading(it)) && (is_score(heading(it)) || is_pass_fail(it)));
    match (&pairs, outcome, cost) {
        (None, Some(outcome), Some(cost)) if is_score(heading(outcome)) || !is_pass_fail(cost) => {
            bail!(
                "{}: {} measure different things; give every agent the same measures, named like `old_cost` and `new_cost`, or pick like columns with --score",
                sheet.name,
                listed([heading(outcome), heading(cost)]),
            )
        }
        _ => Ok(pairs),
    }
}

fn repeats(sheet: &Sheet, column: usize) -> bool {
    let mut seen = BTreeSet::new();
    sheet.cells(column).any(|cell| !cell.is_empty() && !seen.insert(cell))
}

fn chosen(sheet: &Sheet, given: &Option<String>, usual: &[&str]) -> Result<Option<usize>> {
    match given {
        Some(name) => sheet.named(name).map(Some),
        None => Ok(usual.iter().find_map(|name| sheet.find(name))),
    }
}

impl Columns {
    /// What is scored, in the order of the columns.
    pub(crate) fn measures(&self, sheet: &Sheet) -> Vec<String> {
        match (&self.pairs, self.owner) {
            (Some(pairs), _) => {
                let measures: IndexSet<&String> = pairs.iter().map(|pair| &pair.1).collect();
                measures.into_iter().cloned().collect()
            }
            (None, Owner::Columns) => vec!["score".to_owned()],
            _ => self.scores.iter().map(|column| sheet.columns[*column].clone()).collect(),
        }
    }

    /// How a sheet was read, for its reader to check.
    pub(crate) fn described(&self, sheet: &Sheet) -> String {
        let name = |column: usize| match &sheet.columns[column] {
            unnamed if unnamed.is_empty() => format!("column {}", column + 1),
            name => listed([name]),
        };
        let scores = self.scores.iter().map(|column| name(*column)).collect::<Vec<_>>().join(", ");
        let mut parts =
            vec![self.task.map_or("each row is a task".to_owned(), |task| {
                format!("tasks in {}", name(task))
            })];
        if let Owner::Cell(agent) = self.owner {
            parts.push(format!("agents in {}", name(agent)));
        }
        parts.push(format!("scores in {scores}"));
        parts.extend(self.group.map(|group| format!("groups in {}", name(group))));
        format!("{}: {}", sheet.name, parts.join("; "))
    }
}
