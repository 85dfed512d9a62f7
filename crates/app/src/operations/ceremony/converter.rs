//! Hands batches to a model, several at a time.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, SyncSender};

use sakshi_recall::ceremony::{Judgement, Task, TaskBatch};

use crate::Result;

/// A converter that fails this often in a row is broken, and is not waited for again.
pub(super) const MOST_FAILURES: usize = 8;

pub struct Converter<'a> {
    /// Gives it a prompt, and returns its reply.
    pub ask: &'a (dyn Fn(String) -> Result<String, ConverterFailure> + Sync),
    /// How many prompts are under way at once.
    pub jobs: usize,
    pub batch: usize,
}

pub struct ConverterFailure {
    /// Such as "exited with 1". It quotes nothing.
    pub cause: String,
    /// The last line that it printed.
    pub last_words: Option<String>,
}

/// What is final for some tasks.
pub(super) enum BatchResult {
    Judged(Vec<(Task, Judgement)>),
    Failed(TaskBatch, ConverterFailure),
    Untried(TaskBatch),
}

/// The batches, and what the workers share.
struct Work<'a> {
    converter: &'a Converter<'a>,
    batches: Vec<TaskBatch>,
    next: AtomicUsize,
    failures_in_a_row: AtomicUsize,
}

impl Converter<'_> {
    /// Gives each result to `take_in`, on this thread.
    pub(super) fn convert(
        &self,
        tasks: Vec<Task>,
        take_in: impl FnMut(BatchResult) -> Result<()>,
    ) -> Result<()> {
        let batches = TaskBatch::pack(tasks, self.batch);
        let work = Work { converter: self, batches, next: 0.into(), failures_in_a_row: 0.into() };
        std::thread::scope(|scope| {
            // Without room to wait in, a worker goes on only when its results are being stored.
            let (sender, results) = mpsc::sync_channel(0);
            for sender in vec![sender; self.jobs] {
                let work = &work;
                scope.spawn(move || work.convert_batches(&sender));
            }
            results.into_iter().try_for_each(take_in)
        })
    }
}

impl BatchResult {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Judged(judged) => judged.len(),
            Self::Failed(batch, _) | Self::Untried(batch) => batch.tasks().len(),
        }
    }
}

impl Work<'_> {
    /// `None` once nobody is listening.
    fn convert_batches(&self, results: &SyncSender<BatchResult>) -> Option<()> {
        while let Some(batch) = self.batches.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            let mut first = self.ask(batch.clone());
            let mut refused = Vec::new();
            if let BatchResult::Judged(judged) = &mut first {
                let taken = judged.extract_if(.., |(_, it)| matches!(it, Judgement::Refused));
                refused.extend(taken.map(|(task, _)| task));
            }
            results.send(first).ok()?;
            for again in TaskBatch::pack(refused, self.converter.batch) {
                results.send(self.ask(again)).ok()?;
            }
        }
        Some(())
    }

    fn ask(&self, batch: TaskBatch) -> BatchResult {
        if self.failures_in_a_row.load(Ordering::Relaxed) >= MOST_FAILURES {
            return BatchResult::Untried(batch);
        }
        match (self.converter.ask)(batch.prompt()) {
            Ok(reply) => {
                self.failures_in_a_row.store(0, Ordering::Relaxed);
                BatchResult::Judged(batch.judge(&reply))
            }
            Err(failure) => {
                self.failures_in_a_row.fetch_add(1, Ordering::Relaxed);
                BatchResult::Failed(batch, failure)
            }
        }
    }
}
