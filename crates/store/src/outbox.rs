//! Letters on their way to the person. Posting is part of the transaction that has the news, and
//! delivery is left to a flusher, so neither a slow transport nor a crash loses one.

mod letter;
mod round;

use rusqlite::params;
use sakshi_supervisor::{Policy, redact};

use crate::json::Json;
use crate::{StoreError, Writer};
pub use letter::{Choices, Letter};
pub use round::{Lease, Queue, Round, Undelivered};
pub use sakshi_supervisor::policy::LetterKind;

/// Milliseconds in which a subject is not taken up again.
const RESPITE: i64 = 60_000;

impl Writer<'_> {
    /// Queues a letter for each transport of the policy, except those for which a letter on its
    /// subject still waits or was posted in the last minute. False if it was queued for none.
    pub fn post(&mut self, letter: Letter, policy: &Policy) -> Result<bool, StoreError> {
        let rules = policy.notify();
        if rules.transports().next().is_none() || !rules.wants(letter.kind) {
            return Ok(false);
        }
        let (now, letter) = (letter.at.as_millisecond(), letter.for_sending());
        let spent = "DELETE FROM outbox WHERE due IS NULL AND posted <= ? AND leased <= ?";
        self.connection.execute(spent, [now - RESPITE, now])?;
        let insert =
            "INSERT INTO outbox (transport, subject, posted, due, leased, failures, letter)
            SELECT ?1, ?2, ?3, ?3, 0, 0, ?4
            WHERE NOT EXISTS (SELECT 1 FROM outbox WHERE transport = ?1 AND subject = ?2)";
        let mut queued = 0;
        for transport in rules.transports() {
            let row = params![Json(transport), letter.subject, now, Json(&letter)];
            queued += self.connection.execute(insert, row)?;
        }
        Ok(queued > 0)
    }

    /// Cancels the undelivered letters about a subject. False if there were none.
    pub fn cancel_letters(&mut self, subject: &str) -> Result<bool, StoreError> {
        let cancel = "UPDATE outbox SET due = NULL WHERE subject = ? AND due IS NOT NULL";
        Ok(self.connection.execute(cancel, [redact(subject)])? > 0)
    }
}
