//! Spreads work over a few threads that last no longer than it does.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use crate::{Error, Result};

const MOST_THREADS: usize = 8;

/// The results in the items' order. Each thread gets at least `least_each` items, since starting one
/// costs as much as a hundred `stat` calls.
pub(crate) fn map<T: Sync, R: Send>(
    items: &[T],
    least_each: usize,
    deadline: Instant,
    work: impl Fn(&T) -> R + Sync,
) -> Result<Vec<R>> {
    let wanted = (items.len() / least_each.max(1)).min(MOST_THREADS);
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let helpers = if wanted > 1 { wanted.min(cores()) - 1 } else { 0 };
    let next = AtomicUsize::new(0);
    let take = || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let places = places.take_while(|_| Instant::now() < deadline);
        Vec::from_iter(places.map_while(|at| Some((at, work(items.get(at)?)))))
    };
    let mut done = std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, take).ok();
        let started = Vec::from_iter((0..helpers).filter_map(start));
        let mut done = take();
        done.extend(started.into_iter().filter_map(|thread| thread.join().ok()).flatten());
        done
    });
    if done.len() < items.len() {
        return Err(Error::TimedOut);
    }
    done.sort_unstable_by_key(|(at, _)| *at);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}
