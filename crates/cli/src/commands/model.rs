//! `sakshi model`: check GNN files, or show a model's card.

mod card;
mod examination;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use sakshi_report::Page;

use self::examination::Examination;
use crate::models::Source;
use crate::{reports, terminal};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Say whether models can be run, and if not why; fails unless all can
    Check {
        /// GNN files, folders of them, or studies' names; standard input if absent or `-`
        files: Vec<PathBuf>,
        /// Print a line of JSON for each model
        #[arg(long)]
        json: bool,
    },
    /// Show a model's variables, graph, parameters and digest
    Show {
        /// A GNN file or a study's name; standard input if absent or `-`
        file: Option<PathBuf>,
        /// Print a line of JSON for each model
        #[arg(long)]
        json: bool,
        /// Also write the card as HTML, with the graph drawn
        #[arg(long, value_name = "FILE")]
        html: Option<PathBuf>,
    },
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match &args.action {
        Action::Check { files, json } => check(files, *json),
        Action::Show { file, json, html } => show(file.as_deref(), *json, html.as_deref()),
    }
}

fn check(paths: &[PathBuf], json: bool) -> anyhow::Result<ExitCode> {
    let mut examinations = Vec::new();
    for source in sources(paths)? {
        match sakshi_gnn::parse(&source.text) {
            Ok(models) => {
                examinations.extend(models.iter().map(|model| Examination::of(&source.name, model)))
            }
            Err(problems) => examinations.push(Examination::unreadable(&source.name, &problems)),
        }
    }
    if json {
        terminal::print_json(&examinations)?;
    } else {
        terminal::print(examinations.iter().flat_map(Examination::lines))?;
    }
    let are_admitted = examinations.iter().all(|it| it.admitted);
    Ok(if are_admitted { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn sources(paths: &[PathBuf]) -> anyhow::Result<Vec<Source>> {
    if paths.is_empty() {
        return Ok(vec![Source::open(None)?]);
    }
    let mut sources = Vec::new();
    for path in paths {
        if !path.is_dir() {
            sources.push(Source::open(Some(path))?);
            continue;
        }
        let before = sources.len();
        for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
            let file =
                entry.with_context(|| format!("cannot read {}", path.display()))?.into_path();
            if file.is_file() && file.extension().is_some_and(|it| it == "md" || it == "gnn") {
                let is_declared =
                    [".gnn", ".gnn.md"].iter().any(|end| file.to_string_lossy().ends_with(end));
                let source = Source::open(Some(&file))?;
                if is_declared || sakshi_gnn::resembles_model(&source.text) {
                    sources.push(source);
                } else {
                    terminal::note(&format!("{} is not a GNN model, and is skipped", source.name));
                }
            }
        }
        ensure!(sources.len() > before, "{} holds no GNN model", path.display());
    }
    Ok(sources)
}

fn show(path: Option<&Path>, json: bool, html: Option<&Path>) -> anyhow::Result<ExitCode> {
    let source = Source::open(path)?;
    let models = source.models()?;
    let cards = || models.iter().map(|model| (model, Examination::of(&source.name, model)));
    if let Some(file) = html {
        let mut sections = cards().map(|(model, examined)| card::section(model, &examined));
        let opening = sections.next().context("there is no model")?;
        reports::write(file, &Page { opening, sections: sections.collect() }.html())?;
    }
    if json {
        terminal::print_json(cards().map(|(model, examined)| card::json(model, &examined)))?;
    } else {
        let cards: Vec<_> =
            cards().map(|(model, examined)| card::lines(model, &examined)).collect();
        terminal::print(cards.join(&String::new()))?;
    }
    Ok(ExitCode::SUCCESS)
}
