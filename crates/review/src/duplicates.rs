//! A benchmark's folder often records one run in several forms, which must count once.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use sakshi_hosts::{ATIF, Layout};
use sakshi_model::event::{Call, Tool};

use crate::run::RunReview;

/// Two runs may make fewer calls alike by chance.
const FEWEST_CALLS: usize = 3;

/// What all records of one run have in common, and the form that this one has.
pub(crate) struct Fingerprint {
    layout: Layout,
    calls: usize,
    digest: DefaultHasher,
}

impl Fingerprint {
    pub(crate) fn new(layout: Layout) -> Self {
        Self { layout, calls: 0, digest: DefaultHasher::new() }
    }

    /// Forms word the other tools, and what follows a path, each in its own way.
    pub(crate) fn follow(&mut self, call: &Call) {
        let input = match call.tool {
            Tool::Shell => &call.input,
            Tool::Read | Tool::Edit => call.input.split(" [").next().unwrap_or_default(),
            Tool::Search | Tool::Other => return,
        };
        (call.tool, input.trim()).hash(&mut self.digest);
        self.calls += 1;
    }

    fn calls(&self) -> Option<u64> {
        (self.calls >= FEWEST_CALLS).then(|| self.digest.finish())
    }
}

/// Sets `duplicate_of` on each record of a run that another holds in a fuller form. Two agents that
/// did the same made two runs, so only ATIF, which is converted from the others, crosses formats.
pub(crate) fn mark(runs: &mut [RunReview]) {
    let is_converted = |run: &RunReview| run.format == ATIF;
    mark_alike(runs, |run, fingerprint| {
        Some(((run.format.id, fingerprint.calls()?), fingerprint.layout))
    });
    mark_alike(runs, |run, _| {
        // A scaffold's id names the task, which many runs share.
        let has_session = is_converted(run) || !run.format.is_trajectory();
        Some((run.run.clone().filter(|_| has_session)?, is_converted(run)))
    });
    mark_alike(runs, |run, fingerprint| Some((fingerprint.calls()?, is_converted(run))));
}

/// `describe` gives what the records of a run share, and a record's form: the fullest sorts first.
fn mark_alike<Likeness: Hash + Eq, Form: Ord>(
    runs: &mut [RunReview],
    describe: impl Fn(&RunReview, &Fingerprint) -> Option<(Likeness, Form)>,
) {
    let mut groups: HashMap<Likeness, Vec<(Form, usize)>> = HashMap::new();
    for (at, run) in runs.iter().enumerate() {
        if let (Some(fingerprint), None, None) = (&run.fingerprint, &run.agent, run.duplicate_of)
            && let Some((likeness, form)) = describe(run, fingerprint)
        {
            groups.entry(likeness).or_default().push((form, at));
        }
    }
    for mut group in groups.into_values() {
        group.sort_unstable();
        // Records in one form are separate attempts, which each form lists in the same order.
        let mut originals = Vec::new();
        for in_one_form in group.chunk_by(|one, next| one.0 == next.0) {
            for (place, &(_, at)) in in_one_form.iter().enumerate() {
                match originals.get(place) {
                    None => originals.push(at),
                    Some(&original) => {
                        runs[at].duplicate_of = Some(original);
                        runs[at].same_as = Some(runs[original].file.clone());
                    }
                }
            }
        }
    }
}
