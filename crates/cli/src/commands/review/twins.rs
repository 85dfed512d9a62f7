//! A benchmark's folder often records one run in several forms, which must count once.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use sakshi_hosts::{Format, Layout};
use sakshi_supervisor::event::{Call, Tool};

use super::account::Account;

/// Two runs may make fewer calls alike by chance.
const FEWEST_CALLS: usize = 3;

/// What all records of one run have in common, and the form that this one has.
pub(super) struct Trace {
    layout: Layout,
    calls: usize,
    digest: DefaultHasher,
}

impl Trace {
    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, calls: 0, digest: DefaultHasher::new() }
    }

    /// Forms word the other tools, and what follows a path, each in its own way.
    pub(super) fn follow(&mut self, call: &Call) {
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

/// Sets `twin_of` on each account of a run that another holds in a fuller form. Two agents that
/// did the same made two runs, so only ATIF, which is converted from the others, crosses formats.
pub(super) fn mark(accounts: &mut [Account]) {
    let is_converted = |account: &Account| account.format == Format::Atif;
    mark_alike(accounts, |account, trace| Some(((account.format, trace.calls()?), trace.layout)));
    mark_alike(accounts, |account, _| {
        // A scaffold's id names the task, which many runs share.
        let has_session = is_converted(account) || !account.format.is_trajectory();
        Some((account.run.clone().filter(|_| has_session)?, is_converted(account)))
    });
    mark_alike(accounts, |account, trace| Some((trace.calls()?, is_converted(account))));
}

/// `describe` gives what the records of a run share, and a record's form: the fullest sorts first.
fn mark_alike<Likeness: Hash + Eq, Form: Ord>(
    accounts: &mut [Account],
    describe: impl Fn(&Account, &Trace) -> Option<(Likeness, Form)>,
) {
    let mut groups: HashMap<Likeness, Vec<(Form, usize)>> = HashMap::new();
    for (at, account) in accounts.iter().enumerate() {
        if let (Some(trace), None, None) = (&account.trace, &account.agent, account.twin_of)
            && let Some((likeness, form)) = describe(account, trace)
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
                        accounts[at].twin_of = Some(original);
                        accounts[at].same_as = Some(accounts[original].file.clone());
                    }
                }
            }
        }
    }
}

/// Leaves one account of each run. Returns a line for the user if that leaves any out.
pub(super) fn leave_out(accounts: &mut Vec<Account>) -> Option<String> {
    let twins: Vec<_> = accounts.extract_if(.., |account| account.twin_of.is_some()).collect();
    let (first, others) = twins.split_first()?;
    let more = match others.len() {
        0 => String::new(),
        more => format!(", and {more} more like it (--json has them under `same_as`)"),
    };
    let (twin, original) = (&first.file, first.same_as.as_deref()?);
    Some(format!("left out {twin}, a second record of a run in {original}{more}"))
}
