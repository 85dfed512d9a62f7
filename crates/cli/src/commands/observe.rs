//! `sakshi observe`: events in, verdicts out, a line for a line.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender, SyncSender};

use anyhow::{Context, ensure};
use jiff::Timestamp;
use sakshi_engine::Supervisor;
use sakshi_git::Project;
use sakshi_hosts::EventLine;
use sakshi_hosts::lines::{LONGEST_LINE, Lines};
use sakshi_live::Observer;
use sakshi_model::Verdict;
use sakshi_model::event::Event;
use sakshi_policy::Policy;
use sakshi_rulefiles::ProjectRules;
use serde::Serialize;

use crate::input::{Input, LossWarning};
use crate::policy_files::{self, PolicyFlags};
use crate::{places, terminal};

/// Lines that have already arrived share a transaction, up to this many.
const BATCH: usize = 64;
/// Nothing is read ahead of a longer line, or two batches of such would be in memory.
const LONGEST_QUEUED: usize = 256 << 10;

const MOST_PROJECTS: usize = 256;

/// A line, and for a long one a sender that the reader waits to see dropped.
type Queued = (EventLine, Option<Sender<()>>);

const FORMAT: &str = r#"Each line is an event, and is answered before the next is read:

  {"kind":"tool", "tool":"shell", "input":"make test", "output":"error: no x", "exit_code":2}"#;

#[derive(clap::Args)]
#[command(after_help = FORMAT)]
pub(crate) struct Args {
    /// Event lines; `-` or none for standard input
    file: Option<PathBuf>,
    /// Keep the runs in memory, and leave the store alone
    #[arg(long)]
    no_store: bool,
    /// Look at the working tree as a hook does, and keep snapshots of it. Send each event as it happens
    #[arg(long)]
    tree: bool,
    /// Accepted for symmetry: verdicts are always JSON
    #[arg(long, hide = true)]
    json: bool,
    #[command(flatten)]
    policy: PolicyFlags,
}

/// A line that is no event gets an answer too: a caller may be waiting for it.
#[derive(Serialize)]
struct OutputLine<'a> {
    #[serde(flatten)]
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a String>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let policy = args.policy.load_guarded()?;
    let policy = sakshi_live::policy::cautious(policy, &policy_files::here().1);
    let mut judge = match (places::is_off(), args.no_store) {
        (true, _) => Judge::Off,
        (_, true) => Judge::InMemory(Box::new(InMemory::new(&policy))),
        _ => Judge::Stored(Box::new(Observer::new(places::environment(), &policy)?)),
    };
    let (sender, lines) = mpsc::sync_channel(BATCH);
    let file = args.file.clone();
    let reader = std::thread::spawn(move || read(file.as_deref(), &sender));

    let mut out = terminal::plain_stdout();
    let (mut code, mut last_warning) = (ExitCode::SUCCESS, String::new());
    while let Ok(first) = lines.recv() {
        let (batch, _awaited): (Vec<EventLine>, Vec<_>) =
            std::iter::once(first).chain(lines.try_iter().take(BATCH - 1)).unzip();
        let events = batch.iter().flat_map(|line| &line.event);
        let verdicts = match args.tree && !places::is_off() {
            true => {
                events.map(|event| judge.with_tree(event, &policy, &mut last_warning)).collect()
            }
            false => judge.all(events),
        };
        let mut verdicts = verdicts?.into_iter();
        for line in &batch {
            let verdict = line.event.as_ref().and_then(|_| verdicts.next());
            let error = line.fault.as_ref();
            if let Some(error) = error {
                terminal::error(error);
                code = ExitCode::FAILURE;
            }
            let verdict = verdict.unwrap_or_default();
            terminal::json_line(&mut out, &OutputLine { verdict, error })?;
        }
        out.flush()?;
    }
    reader.join().ok().context("reading the events failed")??;
    let has_lost = matches!(&judge, Judge::Stored(observer) if observer.has_lost);
    Ok(if has_lost { ExitCode::FAILURE } else { code })
}

fn read(file: Option<&Path>, sender: &SyncSender<Queued>) -> anyhow::Result<()> {
    let Input { name, reader } = Input::open(file)?;
    let (mut lines, mut losses) = (Lines::new(reader), LossWarning::default());
    while let Some(line) = lines.next_line().with_context(|| format!("cannot read {name}"))? {
        losses.note(&name, &line);
        let too_long =
            || EventLine::broken(format!("the line is longer than {} MiB", LONGEST_LINE >> 20));
        let mut read = line.text.as_deref().map_or_else(too_long, EventLine::read);
        read.fault = read.fault.map(|cause| format!("{name}:{}: {cause}", line.number));
        let is_long = line.text.is_some_and(|text| text.len() > LONGEST_QUEUED);
        let (awaited, answered) = is_long.then(mpsc::channel).unzip();
        if sender.send((read, awaited)).is_err() {
            break;
        }
        answered.and_then(|answered| answered.recv().ok());
    }
    Ok(())
}

/// Runs that are kept in memory, under the rules of their projects.
struct InMemory<'a> {
    policy: &'a Policy,
    supervisor: Supervisor<'a>,
    rules: HashMap<Option<String>, ProjectRules>,
}

impl<'a> InMemory<'a> {
    fn new(policy: &'a Policy) -> Self {
        Self { policy, supervisor: Supervisor::new(policy), rules: HashMap::new() }
    }

    fn observe(&mut self, event: &Event) -> Verdict {
        if self.rules.len() > MOST_PROJECTS {
            self.rules.clear();
        }
        let rules = self.rules.entry(event.project.clone()).or_insert_with_key(|name| {
            ProjectRules::in_memory(&name.as_deref().map_or_else(places::project, Project::named))
        });
        rules.update(event, self.supervisor.goal(event), self.policy, Timestamp::now());
        self.supervisor.observe_under(event, rules.book(), rules)
    }
}

enum Judge<'a> {
    Off,
    InMemory(Box<InMemory<'a>>),
    Stored(Box<Observer<'a>>),
}

impl Judge<'_> {
    fn with_tree(
        &mut self,
        event: &Event,
        policy: &Policy,
        last_warning: &mut String,
    ) -> anyhow::Result<Verdict> {
        let session =
            if let Self::Stored(observer) = self { observer.session() } else { "observe" }
                .to_owned();
        let judge =
            |event: &Event| anyhow::Ok(self.all(std::iter::once(event))?.pop().unwrap_or_default());
        let (verdict, error) =
            places::environment().observe_with_tree((event, &session), policy, judge)?;
        if let Some(warning) =
            error.map(|it| format!("no snapshot was taken: {it}")).filter(|it| it != last_warning)
        {
            terminal::warning(&warning);
            *last_warning = warning;
        }
        Ok(verdict)
    }

    fn all<'e>(&mut self, events: impl Iterator<Item = &'e Event>) -> anyhow::Result<Vec<Verdict>> {
        match self {
            Self::Off => Ok(Vec::new()),
            Self::InMemory(judge) => {
                ensure!(
                    !judge.supervisor.is_full(),
                    "--no-store holds at most {} runs and subagents",
                    Supervisor::MOST_RUNS
                );
                Ok(events.map(|event| judge.observe(event)).collect())
            }
            Self::Stored(observer) => observer.observe(&Vec::from_iter(events)),
        }
    }
}
