//! `sakshi review --labels`: the policy's scores on labelled runs, beside the baselines'.

mod table;

use std::path::PathBuf;

use anyhow::ensure;
use sakshi_scoring::{
    Baselines, Conduct, Contender, Labels, Noise, Omission, RunName, Scorecard, Trial,
};
use sakshi_supervisor::Verdict;
use sakshi_supervisor::event::Event;
use serde::Serialize;

use super::account::Account;
use crate::input::Input;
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

/// What only scoring needs to know of a run.
#[derive(Default)]
pub(super) struct Tally {
    baselines: Baselines,
    noise: Noise,
}

impl Tally {
    pub(super) fn record(&mut self, step: u64, event: &Event, verdict: &Verdict) {
        self.baselines.observe(step, event);
        self.noise.count(event, verdict);
    }
}

/// A policy's name and its accounts. Every variant has replayed the same runs in the same order.
pub(super) type Variant<'a> = (&'a str, &'a [Account]);

#[derive(Serialize)]
struct Sheet<'a> {
    by: Option<&'a str>,
    #[serde(flatten)]
    card: Scorecard,
    left_out: Vec<Omission>,
    notes: Vec<String>,
}

impl Flags {
    /// Read before the runs, so that a mistake in them costs no wait.
    pub(super) fn labels(&self) -> anyhow::Result<Option<Labels>> {
        let Some(path) = &self.labels else { return Ok(None) };
        let mut input = Input::open(Some(path))?;
        let text = input.read_sheet()?;
        let mut labels = Labels::read(&input.name, &text, self.by.as_deref())
            .map_err(|refusal| crate::json::with_slip(refusal, &text))?;
        labels.choose_sources(&self.sources, &self.skip_sources)?;
        Ok(Some(labels))
    }

    /// Prints the scores. The first variant is held against the baselines, and the rest against it.
    pub(super) fn report(
        &self,
        labels: &Labels,
        variants: &[Variant<'_>],
        json: bool,
    ) -> anyhow::Result<()> {
        let accounts = variants.first().map_or(&[][..], |(_, accounts)| accounts);
        let pairing = labels.pair(&accounts.iter().map(name).collect::<Vec<_>>());
        warn(&pairing.omissions);
        ensure!(!pairing.pairs.is_empty(), "no run has a label, so there is nothing to score");

        let trials = pairing.pairs.iter().map(|(at, label)| Trial {
            resolved: label.resolved,
            steps: accounts[*at].steps,
            task: label.task.clone(),
            source: label.source.clone(),
            group: label.group.clone(),
            flags: accounts[*at].tally.as_ref().map(|it| it.baselines.flags()).unwrap_or_default(),
        });
        let contenders = variants.iter().map(|(name, accounts)| {
            let scored = pairing.pairs.iter().filter_map(|(at, _)| accounts.get(*at));
            Contender { name: (*name).to_owned(), conduct: scored.map(conduct).collect() }
        });
        let card = Scorecard::of(&Vec::from_iter(trials), &Vec::from_iter(contenders), self.cap);
        let sheet =
            Sheet { by: labels.by(), card, left_out: pairing.omissions, notes: pairing.notes };
        match json {
            true => terminal::print_json([sheet])?,
            false => terminal::print(&table::draw(&sheet, self.cap.is_some()))?,
        }
        Ok(())
    }
}

fn name(account: &Account) -> RunName<'_> {
    let (file, run) = (&*account.file, account.run.as_deref());
    RunName { file, run, is_subagent: account.agent.is_some(), twin_of: account.twin_of }
}

fn conduct(account: &Account) -> Conduct {
    let noise = account.tally.as_ref().map(|tally| tally.noise).unwrap_or_default();
    Conduct { stuck_at: account.stuck_at, noise }
}

fn warn(omissions: &[Omission]) {
    for alike in omissions.chunk_by(|a, b| a.cause == b.cause) {
        alike.iter().take(MOST_NAMED).for_each(|omission| terminal::warning(&omission.detail));
        if alike.len() > MOST_NAMED {
            let more = alike.len() - MOST_NAMED;
            terminal::warning(&format!("and {more} more like that; --json lists them all"));
        }
    }
}
