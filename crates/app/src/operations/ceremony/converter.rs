//! Hands parcels to a model, several at a time.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, SyncSender};

use sakshi_store::memory::ceremony::{Judgement, Parcel, Task};

use crate::Result;

/// A converter that fails this often in a row is broken, and is not waited for again.
pub(super) const MOST_FAILURES: usize = 8;

/// A model that rewrites memories.
pub struct Converter<'a> {
    /// Gives it a prompt, and returns its reply.
    pub ask: &'a (dyn Fn(String) -> Result<String, ConverterFailure> + Sync),
    /// How many prompts are under way at once.
    pub jobs: usize,
    /// The most memories in one prompt.
    pub batch: usize,
}

/// Why a converter gave no reply.
pub struct ConverterFailure {
    /// Such as "exited with 1". It quotes nothing.
    pub cause: String,
    /// The last line that it printed.
    pub last_words: Option<String>,
}

/// What is final for some tasks.
pub(super) enum ParcelResult {
    Judged(Vec<(Task, Judgement)>),
    Failed(Parcel, ConverterFailure),
    Untried(Parcel),
}

/// The parcels, and what the workers share.
struct Work<'a> {
    converter: &'a Converter<'a>,
    parcels: Vec<Parcel>,
    next: AtomicUsize,
    failures_in_a_row: AtomicUsize,
}

impl Converter<'_> {
    /// Gives each result to `take_in`, on this thread.
    pub(super) fn convert(
        &self,
        tasks: Vec<Task>,
        take_in: impl FnMut(ParcelResult) -> Result<()>,
    ) -> Result<()> {
        let parcels = Parcel::pack(tasks, self.batch);
        let work = Work { converter: self, parcels, next: 0.into(), failures_in_a_row: 0.into() };
        std::thread::scope(|scope| {
            // Without room to wait in, a worker goes on only when its results are being stored.
            let (sender, results) = mpsc::sync_channel(0);
            for sender in vec![sender; self.jobs] {
                let work = &work;
                scope.spawn(move || work.take_turns(&sender));
            }
            results.into_iter().try_for_each(take_in)
        })
    }
}

impl ParcelResult {
    /// How many memories it is about.
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Judged(judged) => judged.len(),
            Self::Failed(parcel, _) | Self::Untried(parcel) => parcel.tasks().len(),
        }
    }
}

impl Work<'_> {
    /// `None` once nobody is listening.
    fn take_turns(&self, results: &SyncSender<ParcelResult>) -> Option<()> {
        while let Some(parcel) = self.parcels.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            let mut first = self.ask(parcel.clone());
            let mut refused = Vec::new();
            if let ParcelResult::Judged(judged) = &mut first {
                let taken = judged.extract_if(.., |(_, it)| matches!(it, Judgement::Refused));
                refused.extend(taken.map(|(task, _)| task));
            }
            results.send(first).ok()?;
            for again in Parcel::pack(refused, self.converter.batch) {
                results.send(self.ask(again)).ok()?;
            }
        }
        Some(())
    }

    fn ask(&self, parcel: Parcel) -> ParcelResult {
        if self.failures_in_a_row.load(Ordering::Relaxed) >= MOST_FAILURES {
            return ParcelResult::Untried(parcel);
        }
        match (self.converter.ask)(parcel.prompt()) {
            Ok(reply) => {
                self.failures_in_a_row.store(0, Ordering::Relaxed);
                ParcelResult::Judged(parcel.judge(&reply))
            }
            Err(failure) => {
                self.failures_in_a_row.fetch_add(1, Ordering::Relaxed);
                ParcelResult::Failed(parcel, failure)
            }
        }
    }
}
