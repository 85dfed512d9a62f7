//! Hooks that could not reach the store: spooled now, taken in by whoever reaches it next.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Instant;

use jiff::Timestamp;
use sakshi_store::{Spool, Store, StoreError};
use sakshi_supervisor::redact_and_shorten;

use super::Part;
use super::delivery::Delivery;

/// As much of each end of a text as the loop reads of an output.
const SPOOLED_EDGE: usize = 40 << 10;
/// Files to a transaction, so that others get their turn at the store.
const BATCH: usize = 32;

pub(super) fn put(delivery: &Delivery, folder: &Path) -> std::io::Result<()> {
    let mut delivery = delivery.clone();
    delivery.hook.redact_file_values();
    delivery.hook.edit_text(|text| *text = redact_and_shorten(text, SPOOLED_EDGE));
    Spool::of(folder).put(delivery.now, &serde_json::to_vec(&delivery)?)
}

/// Takes in what waits, oldest first. False if some of it was still waiting at the deadline.
pub(crate) fn take_in(
    store: &mut Store,
    folder: &Path,
    deadline: Instant,
) -> Result<bool, StoreError> {
    let mut waiting = Spool::of(folder).waiting();
    while !waiting.is_empty() && Instant::now() < deadline {
        let batch: Vec<_> = waiting.drain(..waiting.len().min(BATCH)).collect();
        store.set_patience(deadline.saturating_duration_since(Instant::now()));
        let usable = store.write(|writer| {
            let take = |file: &sakshi_store::Spooled| {
                // Another process may have taken it in, and removed it, since it was listed.
                let Ok(content) = file.read() else { return Ok(true) };
                let Ok(delivery) = serde_json::from_slice::<Delivery>(&content) else {
                    return Ok(false);
                };
                if !writer.first_sight(&file.name(), Timestamp::now())? {
                    return Ok(true);
                }
                // One event that cannot be judged must not stop all behind it.
                let judged = catch_unwind(AssertUnwindSafe(|| delivery.record(writer, folder)));
                judged.map_or(Ok(false), |stored| stored.map(|()| true))
            };
            batch.iter().map(take).collect::<Result<Vec<_>, _>>()
        })?;
        for (file, usable) in batch.into_iter().zip(usable) {
            if usable {
                file.remove();
            } else {
                Part::Store.log(
                    folder,
                    &format!(
                        "the spooled event {} could not be taken in, and was kept as .rejected",
                        file.name()
                    ),
                );
                file.reject();
            }
        }
    }
    Ok(waiting.is_empty())
}
