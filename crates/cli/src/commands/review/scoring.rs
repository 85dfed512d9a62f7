//! `sakshi review --labels`: the policy's scores on labelled runs, beside the baselines'.

use std::path::PathBuf;

use anyhow::ensure;
use sakshi_review::{Review, Scores};
use sakshi_scoring::{Labels, Omission};

use crate::input;
use crate::terminal;

/// How many omissions of each cause are named on standard error.
const MOST_NAMED: usize = 5;

#[derive(clap::Args)]
#[command(next_help_heading = "Scoring")]
pub(super) struct Flags {
    /// Score the policy beside the baselines. FILE is CSV with `file` and `resolved`, or SWE-bench's results
    #[arg(long, value_name = "FILE", conflicts_with_all = ["html", "why", "learn"])]
    labels: Option<PathBuf>,
    /// Break the scores down by this column of the labels [default: source]
    #[arg(long, value_name = "COLUMN", requires = "labels")]
    by: Option<String>,
    /// Score only these sources
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "labels")]
    sources: Vec<String>,
    /// Leave these sources out
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "labels")]
    skip_sources: Vec<String>,
    /// Fix the step cap [default: tuned to 5% false alarms]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), requires = "labels")]
    cap: Option<u64>,
    /// Also score the policy with each of the five faculties off in turn
    #[arg(long, requires = "labels")]
    pub(super) ablate: bool,
}

impl Flags {
    /// Read before the runs, so that a mistake in them costs no wait.
    pub(super) fn labels(&self) -> anyhow::Result<Option<Labels>> {
        let Some(path) = &self.labels else { return Ok(None) };
        let (name, text) = input::read_sheet(Some(path))?;
        let mut labels = Labels::read(&name, &text, self.by.as_deref())?;
        labels.choose_sources(&self.sources, &self.skip_sources)?;
        Ok(Some(labels))
    }

    /// Prints the scores of a review, and of its variants.
    pub(super) fn report(
        &self,
        labels: &Labels,
        (review, variants): (&Review, &[(String, Review)]),
        json: bool,
    ) -> anyhow::Result<()> {
        let pairing = review.pair(labels);
        warn(&pairing.omissions);
        ensure!(!pairing.pairs.is_empty(), "no run has a label, so there is nothing to score");
        let scores = Scores::of(review, variants, (labels, pairing), self.cap);
        if json {
            return terminal::print_json([scores]);
        }
        terminal::print(terminal::review::scores::draw(&scores, self.cap.is_some()))
    }
}

fn warn(omissions: &[Omission]) {
    for alike in omissions.chunk_by(|a, b| a.cause == b.cause) {
        let rest = |more| format!("and {more} more like that; --json lists them all");
        terminal::warn_of_first(alike.iter().map(|it| &it.detail), MOST_NAMED, rest);
    }
}
