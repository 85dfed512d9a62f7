//! All that a member does with its team.

use std::path::Path;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use sakshi_asks::{Answered, UserReply};
use sakshi_policy::Policy;
use sakshi_secrets::untrusted::label;
use sakshi_store::team::{Membership, random_id};
use sakshi_store::{Store, StoreError};
use serde::Serialize;

use crate::address::{Address, libpq_folder};
use crate::database::Database;
use crate::session::Session;
use crate::settings::TeamSettings;
use crate::{Migrated, Protection, Result, SyncSchedule, TeamBudget, TeamError, ledger, schema};

/// Asks have a lock of their own, so that none waits for a project's first hundred thousand lessons.
pub(crate) const ASKS_LOCK: &str = "sync-asks.lock";
pub(crate) const MEMORIES_LOCK: &str = "sync-memories.lock";
/// How long a person waits for a database that failed the last time.
const DOUBTFUL: Duration = Duration::from_secs(2);
/// How long after an ask its answer is looked for often.
const EAGER: SignedDuration = SignedDuration::from_mins(15);

/// How much a sync does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SyncScope {
    /// Asks and answers.
    Asks,
    /// Those, and a fresh look at the team's budget and runs.
    View,
    /// Asks, memories and this machine's runs: all that agents need.
    Work,
    /// All of it.
    Everything,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct SyncReport {
    pub memories_sent: u64,
    /// Memories that were added, changed or removed here.
    pub memories_received: u64,
    /// Asks, answers and withdrawals that went up.
    pub asks_sent: u64,
    /// Asks that are new or have changed here.
    pub asks_received: u64,
    pub runs_sent: u64,
    /// Rows that were no memory, and were passed over.
    pub unreadable: u64,
    /// The database was restored or made anew, so everything was compared.
    #[serde(rename = "started_over")]
    pub has_started_over: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Joined {
    pub membership: Membership,
    /// It was in another team, and has left that with all its shares.
    pub has_left_another: bool,
}

/// The team that a policy names, for the store in one folder. Each call makes its own connection,
/// and waits for no reply for longer than the policy's time-out.
#[derive(Debug, Clone)]
pub struct Team<'a> {
    schedule: SyncSchedule,
    policy: &'a Policy,
    deadline: Option<Instant>,
}

impl<'a> Team<'a> {
    /// It does not connect.
    pub fn new(folder: &Path, policy: &'a Policy) -> Self {
        Self { schedule: SyncSchedule::of(folder), policy, deadline: None }
    }

    /// The same, with syncs that begin no step after a time.
    #[must_use]
    pub fn until(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    fn address(&self) -> Result<Address> {
        let url = self.policy.team().url.as_ref().ok_or(TeamError::NoUrl)?;
        Address::parse(url.reveal(), libpq_folder().as_deref())
    }

    /// How connections are protected. Where the URL leaves a choice, as the last sync's was.
    pub fn protection(&self) -> Result<Protection> {
        let attempts = self.address()?.tls.attempts();
        let last = self.schedule.status().and_then(|status| status.protection);
        let likeliest = last.filter(|it| attempts.contains(it)).or(attempts.first().copied());
        Ok(likeliest.unwrap_or(Protection::Plain))
    }

    fn connect(&self, connect_timeout: Duration) -> Result<(Database, TeamSettings)> {
        let timeout = self.policy.team().timeout();
        let mut database = Database::open(&self.address()?, connect_timeout.min(timeout), timeout)?;
        database.deadline = self.deadline;
        let settings = TeamSettings::read(&database, self.policy)?;
        Ok((database, settings))
    }

    /// Makes or upgrades the tables. A new team gets the policy's budget, and any other if
    /// `sets_budget`.
    pub fn init(&self, sets_budget: bool) -> Result<Migrated> {
        const MIGRATING: Duration = Duration::from_secs(600);
        let database = Database::open(&self.address()?, self.policy.team().timeout(), MIGRATING)?;
        schema::migrate(&database, self.policy, sets_budget)
    }

    /// Makes the store a member, under this name, or else the one that it has, or else its role's.
    /// A member of the same team at another address moves there with all that it shares.
    pub fn join(&self, store: &mut Store, name: Option<&str>) -> Result<Joined> {
        let (database, settings) = self.connect(Duration::MAX)?;
        let before = store.membership()?;
        let role = self.address()?.config.get_user().map(String::from);
        let name = name.or(before.as_ref().map(|it| &*it.name)).or(role.as_deref()).map(label);
        let name = name.filter(|it| !it.is_empty()).unwrap_or_else(|| "unnamed".to_owned());
        let was_member = before.is_some();
        let kept = before.filter(|it| it.team == settings.team || it.address == database.address);
        let has_left_another = was_member && kept.is_none();
        // A team that was made anew keeps its old id here until a sync has started over.
        let (team, member) =
            kept.map_or_else(|| (settings.team, random_id()), |it| (it.team, it.member));
        let membership = Membership { team, address: database.address.clone(), member, name };
        store.change(|writer| {
            has_left_another.then(|| writer.leave(self.policy, Timestamp::now())).transpose()?;
            writer.join(&membership)
        })?;
        self.schedule.start();
        Ok(Joined { membership, has_left_another })
    }

    /// Syncs the store. If the asks cannot be put to the team, they are put to the fallback budget.
    pub fn sync(&self, store: &mut Store, scope: SyncScope) -> Result<SyncReport> {
        let is_whole = matches!(scope, SyncScope::Work | SyncScope::Everything);
        self.in_session(store, is_whole, |session| {
            if is_whole {
                // A person waits for another sync of this machine for as long as it takes.
                let patience = if self.deadline.is_some() { 5 } else { 3600 };
                session.turn = None;
                session.turn =
                    Some(self.schedule.lock(MEMORIES_LOCK, Duration::from_secs(patience))?);
                session.store.change(|writer| writer.note_active_runs())?;
                for share in session.store.shares()? {
                    session.push_runs(&share)?;
                    session.sync_memories(&share)?;
                }
                session.store.scrub_merged(Timestamp::now())?;
            }
            if matches!(scope, SyncScope::View | SyncScope::Everything) {
                session.fetch_overview()?;
            }
            Ok(std::mem::take(&mut session.report))
        })
    }

    /// Answers an ask for a person. The team's is answered in the database first, where the first
    /// answer wins. If that is away the answer is kept here, and comes with the reason.
    pub fn answer(
        &self,
        store: &mut Store,
        id: &str,
        reply: UserReply<'_>,
    ) -> Result<(Answered, Option<TeamError>)> {
        let is_ours_alone =
            store.membership()?.is_none() || store.ask(id).is_ok_and(|ask| ask.team.is_none());
        let here = |store: &mut Store| store.change(|it| it.answer(id, reply, Timestamp::now()));
        if is_ours_alone {
            return Ok((here(store)?, None));
        }
        let answered = self.in_session(store, false, |session| {
            let Some(offer) = session.store.offer_of_answer(id, reply)? else {
                return Ok(here(session.store));
            };
            if offer.origin.is_none() && !session.settings.may_answer {
                return Ok(Err(StoreError::Refused(
                    "this database role may not answer another machine's ask".to_owned(),
                )));
            }
            let (taken, policy) = (session.put(&offer)?, self.policy);
            let is_lost = taken.as_ref().is_some_and(|ask| match &ask.answer {
                Some(answer) => !answer.is_ours,
                None => offer.origin.is_none(),
            });
            session.commit(|writer, now| {
                if is_lost {
                    writer.receive_asks(taken.as_slice(), policy, now)?;
                }
                let answered = writer.answer(&offer.id, reply, now);
                if answered.is_ok() {
                    writer.offer_taken(&offer, taken.as_ref(), policy, now)?;
                }
                Ok(answered)
            })
        });
        match answered {
            Ok(answered) => {
                let mut answered = answered?;
                answered.ask.answer = store.ask(&answered.ask.id)?.answer;
                Ok((answered, None))
            }
            Err(TeamError::Store(error)) => Err(error.into()),
            Err(away) => match here(store) {
                // It may be an ask that this machine has not heard of.
                Err(StoreError::NoAsk(_)) => Err(away),
                answered => Ok((answered?, Some(away))),
            },
        }
    }

    /// Defers every ask from a source, for the whole team: for a time, or for good.
    pub fn exclude(&self, source: &str, span: Option<SignedDuration>) -> Result<()> {
        let source = Some(label(source)).filter(|it| !it.is_empty());
        let source =
            source.ok_or_else(|| StoreError::Refused("`source`: it is blank".to_owned()))?;
        ledger::exclude(&self.connect(Duration::MAX)?.0, &source, span)
    }

    /// Ends a source's transient exclusion. False if it had none.
    pub fn retract(&self, source: &str) -> Result<bool> {
        ledger::retract(&self.connect(Duration::MAX)?.0, &label(source))
    }

    /// The team's counters and exclusions, for a kernel of one's own.
    pub fn budget(&self) -> Result<TeamBudget> {
        let (database, settings) = self.connect(Duration::MAX)?;
        Ok(TeamBudget { database, day: settings.day })
    }

    /// Syncs the asks, does `work`, and notes how all that went.
    fn in_session<T>(
        &self,
        store: &mut Store,
        is_whole: bool,
        work: impl FnOnce(&mut Session<'_>) -> Result<T>,
    ) -> Result<T> {
        if store.membership()?.is_none() {
            self.schedule.stop();
            return Err(TeamError::NotMember);
        }
        let is_doubtful = !is_whole && self.schedule.status().is_some_and(|it| it.failures > 0);
        let (started, connect_timeout) =
            (Timestamp::now(), if is_doubtful { DOUBTFUL } else { Duration::MAX });
        let mut protection = None;
        let result = self.connect(connect_timeout).and_then(|(database, settings)| {
            protection = Some(database.protection);
            let turn = Some(self.schedule.lock(ASKS_LOCK, 2 * self.policy.team().timeout())?);
            let (database, settings, policy, report) =
                (&database, &settings, self.policy, SyncReport::default());
            let membership = store.membership()?.ok_or(TeamError::NotMember)?;
            let mut session =
                Session { database, settings, policy, membership, store, report, turn };
            session.check_team()?;
            session.check_witness()?;
            session.store.rename_shares()?;
            session.sync_asks()?;
            work(&mut session)
        });
        let failure = match &result {
            Ok(_) | Err(TeamError::OutOfTime | TeamError::NotMember) => None,
            Err(TeamError::Store(StoreError::Refused(_) | StoreError::NoAsk(_))) => None,
            Err(error) => Some(error),
        };
        let now = Timestamp::now();
        if failure.is_some_and(|error| !matches!(error, TeamError::Store(_))) {
            store.change(|writer| writer.fall_back(self.policy, now))?;
        }
        let is_eager = matches!(result, Err(TeamError::OutOfTime))
            || store.awaits_team(now.checked_sub(EAGER).unwrap_or(now))?;
        self.schedule.note(|status| {
            status.failures = failure.map_or(0, |_| status.failures.saturating_add(1));
            (status.error, status.is_eager) = (failure.map(ToString::to_string), is_eager);
            status.protection = protection.or(status.protection);
            if is_whole || failure.is_some() {
                status.tried = now;
            }
            if is_whole && result.is_ok() {
                status.synced = Some(started);
            }
        });
        result
    }
}
