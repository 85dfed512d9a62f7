//! Notifications on their way to the person. Posting is part of the transaction that has the news, and
//! delivery is left to a flush, so neither a slow transport nor a crash loses one.

mod round;

use rusqlite::{Connection, params};
use sakshi_asks::Notification;
use sakshi_policy::Policy;
use sakshi_secrets::redact;

use crate::sql::{Json, Sql};
use crate::{Result, Writer};

pub use round::{DeliveryRound, Lease, Queue, Undelivered};

/// Milliseconds in which a subject is not taken up again.
const REPEAT_AFTER: i64 = 60_000;

impl Writer<'_> {
    /// Queues a notification for each transport of the policy, except those for which one on its subject
    /// still waits or was posted in the last minute. False if it was queued for none.
    pub fn post(&mut self, notification: Notification, policy: &Policy) -> Result<bool> {
        post(self.db, notification, policy)
    }

    pub fn cancel_notifications(&mut self, subject: &str) -> Result<()> {
        cancel(self.db, subject)
    }
}

pub(crate) fn post(db: &Connection, notification: Notification, policy: &Policy) -> Result<bool> {
    let rules = policy.notify();
    if rules.transports().next().is_none() || !rules.wants(notification.kind) {
        return Ok(false);
    }
    let (now, notification) = (notification.at.as_millisecond(), notification.for_sending());
    let spent = "DELETE FROM outbox WHERE due IS NULL AND posted <= ? AND leased <= ?";
    db.execute(spent, [now - REPEAT_AFTER, now])?;
    let insert = "INSERT INTO outbox (transport, subject, posted, due, leased, failures, letter)
            SELECT ?1, ?2, ?3, ?3, 0, 0, ?4
            WHERE NOT EXISTS (SELECT 1 FROM outbox WHERE transport = ?1 AND subject = ?2)";
    let mut queued = 0;
    for transport in rules.transports() {
        let row = params![Json(transport), notification.subject, now, Json(&notification)];
        queued += db.execute(insert, row)?;
    }
    Ok(queued > 0)
}

pub(crate) fn cancel(db: &Connection, subject: &str) -> Result<()> {
    let cancel = "UPDATE outbox SET due = NULL WHERE subject = ? AND due IS NOT NULL";
    db.run(cancel, [redact(subject)])
}
