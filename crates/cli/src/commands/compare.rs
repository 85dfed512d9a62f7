//! `sakshi compare`: did a change really help?

mod drawing;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use sakshi_compare::{Comparison, Decimal, Layout, Method, Results, Sheet};
use sakshi_inference::intervals::Confidence;
use sakshi_report::slug;
use serde::Serialize;

use crate::input;
use crate::{reports, terminal};

const FORMATS: &str = "Results are CSV or JSON lines. A score is a number, true/false or pass/fail.

  one wide file     one long file       a file for each agent
  task,old,new      task,agent,score    task,score
  t1,fail,pass      t1,old,0.4          t1,0.4
  t2,pass,pass      t1,new,0.7          t2,0.9

Columns are found by their names and cells, and the output says which were used.";

/// The most problems that are shown as text.
const MOST_SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(after_help = FORMATS)]
pub(crate) struct Args {
    /// One file with every agent's results, or one for each; standard input if absent or `-`
    files: Vec<PathBuf>,
    /// The column that pairs rows
    #[arg(long, value_name = "COLUMN")]
    task: Option<String>,
    /// The column that says whose a row is, in a long file
    #[arg(long, value_name = "COLUMN")]
    agent: Option<String>,
    /// A column of scores; repeat it for several measures, or to pick agents in a wide file
    #[arg(long, value_name = "COLUMN")]
    score: Vec<String>,
    /// Stratify by this column, such as a repository, and report each group too
    #[arg(long, value_name = "COLUMN", visible_alias = "stratify")]
    by: Option<String>,
    /// The agent to compare the others with [default: one called baseline, old or the like, or the first]
    #[arg(long, value_name = "AGENT")]
    baseline: Option<String>,
    /// Less is better, in every measure or in those named [default: in cost, time, tokens and the like]
    #[arg(long, value_name = "MEASURE", num_args = 0.., require_equals = true, value_delimiter = ',')]
    lower_is_better: Option<Vec<String>>,
    /// More is better, whatever a measure is called: in every one, or in those named
    #[arg(long, value_name = "MEASURE", num_args = 0.., require_equals = true, value_delimiter = ',')]
    higher_is_better: Option<Vec<String>>,
    /// Give this score where one is missing, such as 0 for a crash [default: leave the task out]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    missing: Option<f64>,
    /// The decimal mark, if numbers such as 1,234 leave it in doubt
    #[arg(long, value_enum)]
    decimal: Option<DecimalMark>,
    /// The confidence level of the intervals and the tests
    #[arg(long, value_name = "SHARE", default_value_t = Method::default().confidence.get())]
    confidence: f64,
    /// How many resamples to draw
    #[arg(long, value_name = "N", default_value_t = Method::default().resamples as u32,
          value_parser = clap::value_parser!(u32).range(100..=1_000_000))]
    resamples: u32,
    /// The random seed of the resamples
    #[arg(long, default_value_t = Method::default().seed)]
    seed: u64,
    /// Fail if any row, cell or task has to be left out
    #[arg(long)]
    strict: bool,
    /// Print a line of JSON for each comparison
    #[arg(long)]
    json: bool,
    /// Write comparison.html, SVG plots and CSV files into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DecimalMark {
    Point,
    Comma,
}

#[derive(Serialize)]
struct Line<'a> {
    answer: String,
    #[serde(flatten)]
    comparison: &'a Comparison,
    problems: &'a [String],
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let method = args.method()?;
    let results = Results::gather(&args.sheets()?, &args.layout())?;
    warn(results.problems());
    let comparisons = results.compare(&method)?;
    let mut seen = BTreeSet::new();
    let unpaired: Vec<&String> =
        comparisons.iter().flat_map(Comparison::warnings).filter(|it| seen.insert(*it)).collect();
    warn(&unpaired);
    let complete = results.problems().is_empty() && unpaired.is_empty();
    ensure!(complete || !args.strict, "something would be left out, and --strict forbids that");

    if let Some(folder) = &args.out {
        write(folder, &results, &comparisons)?;
    }
    if args.json {
        results.notes().iter().for_each(|note| terminal::note(note));
        let problems = results.problems();
        terminal::print_json(comparisons.iter().map(|comparison| Line {
            answer: comparison.headline(),
            comparison,
            problems,
        }))
    } else {
        terminal::print(drawing::lines(&results, &comparisons))
    }
}

impl Args {
    fn sheets(&self) -> anyhow::Result<Vec<Sheet>> {
        let read = |path: Option<&Path>| {
            let (name, text) = input::read_sheet(path)?;
            Sheet::read(&name, &text, self.task.as_deref())
        };
        let standard_input = self.files.is_empty().then_some(None);
        self.files.iter().map(|path| Some(&**path)).chain(standard_input).map(read).collect()
    }

    fn layout(&self) -> Layout {
        let decimal = self.decimal.map(|mark| match mark {
            DecimalMark::Point => Decimal::Point,
            DecimalMark::Comma => Decimal::Comma,
        });
        let (task, agent, group) = (self.task.clone(), self.agent.clone(), self.by.clone());
        Layout { task, agent, group, scores: self.score.clone(), decimal }
    }

    fn method(&self) -> anyhow::Result<Method> {
        ensure!(self.missing.is_none_or(f64::is_finite), "--missing must be a finite number");
        Ok(Method {
            baseline: self.baseline.clone(),
            all_lower_is_better: self.lower_is_better.as_ref().is_some_and(Vec::is_empty),
            lower_is_better: self.lower_is_better.clone().unwrap_or_default(),
            all_higher_is_better: self.higher_is_better.as_ref().is_some_and(Vec::is_empty),
            higher_is_better: self.higher_is_better.clone().unwrap_or_default(),
            missing: self.missing,
            confidence: Confidence::new(self.confidence).context("--confidence")?,
            resamples: self.resamples as usize,
            seed: self.seed,
        })
    }
}

fn warn(problems: &[impl AsRef<str>]) {
    terminal::warn_of_first(problems, MOST_SHOWN, |more| {
        format!("and {more} more; --json lists them all")
    });
}

fn write(folder: &Path, results: &Results, comparisons: &[Comparison]) -> anyhow::Result<()> {
    reports::make_folder(folder)?;
    for (at, chart) in sakshi_compare::charts(comparisons).iter().enumerate() {
        reports::write(&folder.join(format!("comparison-{}.svg", at + 1)), &chart.svg())?;
    }
    for table in sakshi_compare::tables(comparisons) {
        let name = format!("comparison-{}.csv", slug(table.title()));
        reports::write(&folder.join(name), &table.csv())?;
    }
    let page = folder.join("comparison.html");
    reports::write(&page, &sakshi_compare::page(results, comparisons).html())?;
    terminal::note(&format!("wrote {}, and plots and CSV files beside it", page.display()));
    Ok(())
}
