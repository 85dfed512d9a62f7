//! Taking notifications out of the outbox. A transport is leased to one flush at a time, for one
//! notification, and a lease that runs out puts the notification back.

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Row, params};
use sakshi_asks::Notification;
use sakshi_policy::Transport;
use serde::Serialize;

use crate::sql::{self, Json, Sql};
use crate::{Result, Store, Writer};

/// Milliseconds to wait after a first failure. Each further one doubles it, up to an hour.
const FIRST_WAIT: i64 = 15_000;
const LONGEST_WAIT: i64 = 3_600_000;

/// One pass over a transport's notifications, oldest first, which offers each at most once.
#[derive(Debug)]
pub struct DeliveryRound {
    transport: Transport,
    only_due: bool,
    passed: i64,
}

/// A notification that only its holder may send, until the lease runs out.
#[derive(Debug)]
pub struct Lease {
    pub notification: Notification,
    transport: Transport,
    row: i64,
    until: i64,
}

/// Why a notification was not delivered. The text is stored and shown, so it must hold no secret.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Undelivered {
    /// The transport is down, so its other notifications wait too.
    Down(String),
    /// The transport would not take this notification, and may take the next.
    Refused(String),
}

/// The notifications that wait for one transport.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Queue {
    pub transport: Transport,
    pub waiting: u32,
    /// When the first of them may be tried.
    pub due: Timestamp,
    /// The most failures of any of them.
    pub failures: u32,
    /// The last error of the one that has failed most.
    pub error: Option<String>,
}

impl DeliveryRound {
    /// Without `only_due`, it also takes the notifications that are waiting out a failure.
    pub fn new(transport: Transport, only_due: bool) -> Self {
        Self { transport, only_due, passed: 0 }
    }
}

impl Undelivered {
    pub fn cause(&self) -> &str {
        let (Self::Down(cause) | Self::Refused(cause)) = self;
        cause
    }
}

impl Writer<'_> {
    /// Leases the round's next notification, unless another flush holds its transport.
    pub fn lease(
        &mut self,
        round: &mut DeliveryRound,
        now: Timestamp,
        term: SignedDuration,
    ) -> Result<Option<Lease>> {
        let claim = "UPDATE outbox SET leased = ?1
            WHERE id = (SELECT min(id) FROM outbox WHERE transport = ?2 AND id > ?3 AND due <= ?4)
                AND NOT EXISTS (SELECT 1 FROM outbox WHERE transport = ?2 AND leased > ?5)
            RETURNING id, letter";
        let (transport, now) = (round.transport, now.as_millisecond());
        let until = now.saturating_add(term.as_secs().saturating_mul(1000));
        let due = if round.only_due { now } else { i64::MAX };
        let values = params![until, Json(transport), round.passed, due, now];
        let claimed = self.db.first(claim, values, sql::tuple)?;
        Ok(claimed.map(|(row, Json(notification))| {
            round.passed = row;
            Lease { notification, transport, row, until }
        }))
    }

    /// Ends a lease with what came of it.
    pub fn settle(
        &mut self,
        lease: &Lease,
        outcome: Result<(), &Undelivered>,
        now: Timestamp,
    ) -> Result<()> {
        let (transport, now) = (Json(lease.transport), now.as_millisecond());
        let release = "UPDATE outbox SET leased = 0 WHERE id = ? AND leased = ?";
        let is_ours = self.db.execute(release, [lease.row, lease.until])? == 1;
        match outcome {
            Ok(()) => {
                let done = "UPDATE outbox SET due = NULL WHERE id = ? AND posted = ?";
                self.db.execute(done, [lease.row, lease.notification.at.as_millisecond()])?;
                // The transport works, so what waited for it need wait no longer.
                let hasten = "UPDATE outbox SET due = ?1 WHERE transport = ?2 AND due > ?1";
                self.db.execute(hasten, params![now, transport])?;
            }
            Err(failure) if is_ours => {
                let put_off = "UPDATE outbox SET failures = failures + 1, error = ?,
                        due = ? + min(? << min(failures, 16), ?)
                    WHERE transport = ? AND due IS NOT NULL AND (? OR id = ?)";
                let (cause, is_down) = (failure.cause(), matches!(failure, Undelivered::Down(_)));
                let row = (cause, now, FIRST_WAIT, LONGEST_WAIT, transport, is_down, lease.row);
                self.db.run(put_off, row)?;
            }
            Err(_) => {}
        }
        Ok(())
    }

    /// Gives up a transport's notifications that were posted before a time, and returns them, so that
    /// the person can be told.
    pub fn give_up_notifications(
        &mut self,
        transport: Transport,
        before: Timestamp,
    ) -> Result<Vec<Notification>> {
        let give_up = "UPDATE outbox SET due = NULL
            WHERE transport = ? AND posted < ? AND due IS NOT NULL RETURNING letter";
        self.db.all(give_up, (Json(transport), before.as_millisecond()), sql::json)
    }
}

impl Store {
    /// What waits, for each transport that has any.
    pub fn queues(&self) -> Result<Vec<Queue>> {
        let select = "SELECT transport, count(due), max(min(due), max(leased)),
                max(failures) FILTER (WHERE due IS NOT NULL),
                (SELECT error FROM outbox WHERE transport = rows.transport AND due IS NOT NULL
                    ORDER BY failures DESC LIMIT 1)
            FROM outbox AS rows GROUP BY transport HAVING count(due) > 0";
        self.read(|db| {
            // Hooks ask, and this is the cheaper statement to compile.
            if !db.prepare("SELECT 1 FROM outbox WHERE due IS NOT NULL")?.exists([])? {
                return Ok(Vec::new());
            }
            let queue = |row: &Row<'_>| {
                let (Json(transport), waiting, due, failures, error) = row.try_into()?;
                let due = Timestamp::from_millisecond(due).unwrap_or(Timestamp::MAX);
                Ok(Queue { transport, waiting, due, failures, error })
            };
            db.all(select, [], queue)
        })
    }
}
