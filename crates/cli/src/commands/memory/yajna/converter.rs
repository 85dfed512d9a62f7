//! Hands parcels to the user's model CLI, several at a time.

use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use clap::value_parser;
use sakshi_store::memory::ceremony::{Judgement, Parcel, Task};

use super::Ceremony;
use crate::child::{self, Mishap};
use crate::terminal;

const MOST_OUTPUT: usize = 4 << 20;
/// A converter that fails this often in a row is broken, and is not waited for again.
const MOST_FAILURES: usize = 8;

#[derive(clap::Args)]
pub(super) struct Flags {
    /// A shell command that reads a prompt on stdin and prints a model's reply, such as 'claude -p'
    #[arg(long, value_name = "COMMAND", value_parser = NonEmptyStringValueParser::new())]
    pub(super) with: Option<String>,
    /// How many converters run at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..=64))]
    jobs: u16,
    /// The most memories in one prompt
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u16).range(1..))]
    batch: u16,
    /// How long one prompt may take
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
}

/// What is final for some tasks.
enum News {
    Judged(Vec<(Task, Judgement)>),
    Failed(Parcel, Mishap),
    Untried(Parcel),
}

/// The parcels, and what the workers share.
struct Work<'a> {
    flags: &'a Flags,
    parcels: Vec<Parcel>,
    next: AtomicUsize,
    failures_in_a_row: AtomicUsize,
}

pub(super) fn convert(
    flags: &Flags,
    tasks: Vec<Task>,
    ceremony: &mut Ceremony<'_>,
) -> anyhow::Result<()> {
    let progress = terminal::progress("converting", tasks.len());
    progress.enable_steady_tick(Duration::from_millis(500));
    let parcels = Parcel::pack(tasks, flags.batch.into());
    let work = Work { flags, parcels, next: 0.into(), failures_in_a_row: 0.into() };
    std::thread::scope(|scope| {
        // Without room to wait in, a worker goes on only when its results are being stored.
        let (sender, all_news) = mpsc::sync_channel(0);
        for sender in vec![sender; flags.jobs.into()] {
            let work = &work;
            scope.spawn(move || work.take_turns(&sender));
        }
        all_news.into_iter().try_for_each(|news| {
            progress.inc(match &news {
                News::Judged(judged) => judged.len(),
                News::Failed(parcel, _) | News::Untried(parcel) => parcel.tasks().len(),
            } as u64);
            take_in(news, ceremony)
        })
    })
}

fn take_in(news: News, ceremony: &mut Ceremony<'_>) -> anyhow::Result<()> {
    let (report, mut passed) = (&mut ceremony.report, Vec::new());
    match news {
        News::Judged(judged) => {
            for (task, judgement) in judged {
                match judgement {
                    Judgement::Passed(rewrite) => passed.push((task, rewrite)),
                    Judgement::Declined => report.tally.skip(),
                    Judgement::Refused => report.leave(&task, task.objections()),
                }
            }
        }
        News::Failed(parcel, mishap) => {
            let cause = format!("the converter {mishap}");
            parcel.tasks().iter().for_each(|task| report.leave(task, &[&cause]));
            let said = mishap.last_words().map(|words| format!(": {words}")).unwrap_or_default();
            report.failure.get_or_insert(format!("{cause}{said}"));
        }
        News::Untried(parcel) => {
            let cause =
                format!("not tried, after {MOST_FAILURES} failures of the converter in a row");
            parcel.tasks().iter().for_each(|task| report.leave(task, &[&cause]));
        }
    }
    ceremony.keep(&passed)
}

impl Work<'_> {
    /// `None` once nobody is listening.
    fn take_turns(&self, news: &SyncSender<News>) -> Option<()> {
        while let Some(parcel) = self.parcels.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            let mut first = self.ask(parcel.clone());
            let mut refused = Vec::new();
            if let News::Judged(judged) = &mut first {
                let taken = judged.extract_if(.., |(_, it)| matches!(it, Judgement::Refused));
                refused.extend(taken.map(|(task, _)| task));
            }
            news.send(first).ok()?;
            for again in Parcel::pack(refused, self.flags.batch.into()) {
                news.send(self.ask(again)).ok()?;
            }
        }
        Some(())
    }

    fn ask(&self, parcel: Parcel) -> News {
        if self.failures_in_a_row.load(Ordering::Relaxed) >= MOST_FAILURES {
            return News::Untried(parcel);
        }
        let command = shell(self.flags.with.as_deref().unwrap_or_default());
        let timeout = Duration::from_secs(self.flags.timeout.into());
        match child::run(command, parcel.prompt().into_bytes(), timeout, MOST_OUTPUT) {
            Ok(reply) => {
                self.failures_in_a_row.store(0, Ordering::Relaxed);
                let reply = String::from_utf8_lossy(&reply);
                News::Judged(parcel.judge(&anstream::adapter::strip_str(&reply).to_string()))
            }
            Err(mishap) => {
                self.failures_in_a_row.fetch_add(1, Ordering::Relaxed);
                News::Failed(parcel, mishap)
            }
        }
    }
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/S /C \"{line}\""));
    command
}
