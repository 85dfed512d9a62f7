//! The transports, as far as the outbox knows them. None is tried.

use sakshi_store::Store;
use sakshi_store::outbox::Queue;

use super::{Diagnosis, Severity};
use crate::policy_files;
use crate::terminal::counted;

const SUBJECT: &str = "Transport";

pub(super) fn examine(store: Option<&Store>) -> Vec<Diagnosis> {
    let policy = policy_files::own();
    let set: Vec<_> = policy.notify().transports().collect();
    let queues = store.and_then(|store| store.queues().ok()).unwrap_or_default();
    let idle = set.iter().filter(|it| queues.iter().all(|queue| queue.transport != **it));
    let idle =
        idle.map(|transport| Severity::Ok.of(SUBJECT, format!("{transport}: nothing waiting")));
    let diagnose = |Queue { transport, waiting, failures, error, .. }: &Queue| {
        let waiting = format!("{} waiting", counted((*waiting).into(), "letter"));
        match error {
            _ if !set.contains(transport) => Severity::Warning
                .of(SUBJECT, format!("{transport} is no longer set, with {waiting}"))
                .remedy("Set it again, or run `sakshi flush` to list them and give them up."),
            Some(error) => {
                let times = counted((*failures).into(), "time");
                Severity::Problem
                    .of(SUBJECT, format!("{transport} has failed {times}, with {waiting}: {error}"))
                    .remedy(format!(
                        "Check notify.{transport} in your policy, then run `sakshi flush`."
                    ))
            }
            None => Severity::Note.of(SUBJECT, format!("{transport}: {waiting}")),
        }
    };
    idle.chain(queues.iter().map(diagnose)).collect()
}
