//! `sakshi study`: run the paper's studies, as declared or changed.

mod changes;
mod output;

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use sakshi_studies::{Agreement, Findings, Lab, Progress, Study};

use self::changes::Changes;
use crate::{reports, terminal};

const EXAMPLES: &str = "Examples:
  sakshi study all --out report          everything, with CSV and an HTML report
  sakshi study recall --set seed=7       one setting changed
  sakshi study scene --print >scene.md   a declaration to edit
  sakshi study --model scene.md          and to run";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A study, or `all`; without one they are listed
    name: Option<String>,
    /// Print the study's built-in GNN declaration, and run nothing
    #[arg(long, requires = "name", conflicts_with_all = ["model", "set", "json", "out", "tables"])]
    print: bool,
    /// A GNN file to use in place of the declaration of the study that it names
    #[arg(long, value_name = "FILE")]
    model: Vec<PathBuf>,
    /// Change one parameter or tensor; write STUDY.KEY for a study that this one builds on
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print a line of JSON for each value
    #[arg(long)]
    json: bool,
    /// Also print every table of intervals, tests and levels
    #[arg(long, conflicts_with = "json")]
    tables: bool,
    /// Write report.html and CSV files into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many threads to use; it changes no result [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=255))]
    threads: Option<u8>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let mut changes = Changes::load(&args.model)?;
    let studies = match args.name.as_deref() {
        Some("all") => Study::ALL.to_vec(),
        Some(name) => vec![named(name)?],
        None => changes.replaced(),
    };
    if studies.is_empty() {
        ensure!(!args.json && args.set.is_empty() && args.out.is_none(), "name a study, or `all`");
        return terminal::print(output::menu());
    }
    if args.print {
        let texts: Vec<&str> = studies.iter().map(|study| study.declaration()).collect();
        return terminal::print_raw(texts.join("\n---\n\n").as_bytes());
    }
    changes.apply(&args.set, &studies)?;
    args.out.as_deref().map(reports::make_folder).transpose()?;

    let threads = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, usize::from));
    let all =
        threads.build().context("cannot start threads")?.install(|| run_all(&changes, &studies))?;
    if let Some(folder) = &args.out {
        output::write(folder, &all, &changes.described)?;
    }
    if args.json {
        terminal::print_json(all.iter().flat_map(output::json))?;
    } else {
        terminal::print(output::lines(&all, args.tables))?;
    }
    all.iter().find_map(failure).map_or(Ok(()), |failure| bail!(failure))
}

fn named(name: &str) -> anyhow::Result<Study> {
    let is_file = Study::named(name).is_none() && Path::new(name).is_file();
    ensure!(!is_file, "`{name}` is a file, not a study's name; run it with `--model {name}`");
    let known = Study::ALL.map(Study::name).join(", ");
    Study::named(name).with_context(|| format!("there is no study `{name}`; there are {known}"))
}

fn failure(findings: &Findings) -> Option<String> {
    let study = findings.study;
    if let Some(control) = findings.controls.iter().find(|control| !control.held) {
        return Some(format!("a control of the {study} study fails: {}", control.claim));
    }
    let differs = Agreement::of(std::slice::from_ref(findings)).contains(&Agreement::Differs);
    (differs && !findings.changed)
        .then(|| format!("the {study} study does not give the published values"))
}

/// Drawn on standard error, and only if that is a terminal.
struct Bar(ProgressBar);

impl Progress for Bar {
    fn begin(&self, stage: &str, jobs: usize) {
        self.0.set_position(0);
        self.0.set_length(jobs as u64);
        self.0.set_message(stage.to_owned());
    }

    fn advance(&self) {
        self.0.inc(1);
    }
}

fn run_all(changes: &Changes, studies: &[Study]) -> anyhow::Result<Vec<Findings>> {
    let bar = Bar(ProgressBar::new(1)
        .with_style(ProgressStyle::with_template("{prefix:19} {msg:24} {wide_bar} {elapsed}")?));
    let mut lab = Lab::new(&changes.declarations, &bar);
    let run = |(at, study): (usize, &Study)| {
        bar.0.set_prefix(format!("{}/{} {study}", at + 1, studies.len()));
        lab.run(*study).map_err(|error| changes.explained(error))
    };
    let all = studies.iter().enumerate().map(run).collect();
    bar.0.finish_and_clear();
    all
}
