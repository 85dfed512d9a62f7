//! Independent jobs on every core.

use rayon::prelude::*;

use crate::Result;

/// Told how a run is getting on, from any thread.
pub trait Progress: Sync {
    /// A stage of so many jobs begins.
    fn begin(&self, stage: &str, jobs: usize);
    /// One of them is done.
    fn advance(&self);
}

impl Progress for () {
    fn begin(&self, _: &str, _: usize) {}
    fn advance(&self) {}
}

#[derive(Clone, Copy)]
pub(crate) struct Work<'a>(pub(crate) &'a dyn Progress);

impl Work<'_> {
    /// Each job's result, in order. A job draws from a stream named by its index and all sums are
    /// taken afterwards, so threads change nothing, not even which error is given.
    pub(crate) fn each<T: Send>(
        self,
        stage: &str,
        jobs: usize,
        job: impl Fn(usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.0.begin(stage, jobs);
        let done = |index| job(index).inspect(|_| self.0.advance());
        let results: Vec<Result<T>> =
            (0..jobs).into_par_iter().with_max_len(jobs.div_ceil(64)).map(done).collect();
        results.into_iter().collect()
    }
}
