//! The step cap: a run is called stuck when it reaches a certain step.

use std::collections::BTreeMap;

use crate::scorecard::Trial;

/// One resolved run in this many may be a false alarm.
pub(crate) const ONE_IN: usize = 20;

/// The lowest step that at most 5% of the resolved runs reach, if there are any.
pub(crate) fn tuned<'a>(trials: impl IntoIterator<Item = &'a Trial>) -> Option<u64> {
    let resolved = trials.into_iter().filter(|trial| trial.resolved);
    let mut lengths: Vec<u64> = resolved.map(|trial| trial.steps).collect();
    lengths.sort_unstable_by(|a, b| b.cmp(a));
    lengths.get(lengths.len() / ONE_IN).map(|steps| steps + 1)
}

pub(crate) fn tuned_by_source(trials: &[Trial]) -> BTreeMap<String, Option<u64>> {
    let mut sources: BTreeMap<&str, Vec<&Trial>> = BTreeMap::new();
    for trial in trials {
        sources.entry(&trial.source).or_default().push(trial);
    }
    sources.into_iter().map(|(source, trials)| (source.to_owned(), tuned(trials))).collect()
}

pub(crate) fn flag(cap: Option<u64>, trial: &Trial) -> Option<u64> {
    cap.filter(|cap| trial.steps >= *cap)
}
