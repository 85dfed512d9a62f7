//! The life of one ask, apart from how it is stored.

use jiff::{SignedDuration, Timestamp};
use sakshi_budget::Ask;
use sakshi_supervisor::asking::{Matter, Permission, Permit, Question, Settlement};
use sakshi_supervisor::event::Checkout;
use serde::{Deserialize, Serialize};

use super::team::Tie;
use super::{Answer, Asker, Ruling, State, StoredAsk};

/// How long an answer that is not kept stands for the same question.
pub const STANDING: SignedDuration = SignedDuration::from_hours(24);
/// How long an answer that one run has had waits for the other runs that asked.
const LINGERING: SignedDuration = SignedDuration::from_hours(30 * 24);
const MOST_RULINGS: usize = 32;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) ask: Ask<'static>,
    pub(super) key: String,
    pub(super) topic: String,
    pub(super) matter: Matter,
    pub(super) command: Option<String>,
    pub(super) folder: String,
    /// The worktrees and branches that it is about. Empty for any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) checkouts: Vec<Checkout>,
    pub(super) project: i64,
    pub(super) project_name: String,
    /// The asker whose scope is charged, if it is a known run.
    pub(super) payer: Option<Asker>,
    /// Its key is that of a request, and not the loop's.
    pub(super) is_requested: bool,
    /// It was given no scores, so it is admitted exactly while its scope is under its ceiling.
    pub(super) is_unscored: bool,
    pub(super) asked: Timestamp,
    pub(super) state: State,
    pub(super) log: Vec<Ruling>,
    pub(super) askers: Vec<Asker>,
    /// The askers that named no run and have not had the answer.
    pub(super) strangers: u32,
    /// Someone has had the answer.
    pub(super) is_heard: bool,
    pub(super) answer: Option<Answer>,
    pub(super) settlement: Option<Settlement>,
    pub(super) closed: Option<Timestamp>,
    /// Its answer no longer stands: it was used up or revoked.
    pub(super) is_spent: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) team: Option<Tie>,
}

/// A command as it was typed, and where it runs.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) command: &'a str,
    pub(super) folder: &'a str,
    pub(super) checkouts: &'a [Checkout],
}

impl Subject<'_> {
    /// Whether an answer about this is one about the other.
    pub(super) fn covers(self, other: Self) -> bool {
        (self.command, self.folder) == (other.command, other.folder)
            && (self.checkouts.is_empty() || self.checkouts == other.checkouts)
    }
}

impl Asker {
    pub(super) fn new(run: &str, agent: Option<&str>) -> Self {
        let clean = |name| sakshi_supervisor::redact(name).into_owned();
        Self { run: clean(run), agent: agent.filter(|it| !it.is_empty()).map(clean), told: false }
    }

    fn is(&self, other: &Self) -> bool {
        self.run == other.run && self.agent == other.agent
    }
}

impl Entry {
    /// A question that the budget has yet to see.
    pub(super) fn new(
        question: &Question,
        (project, project_name): (i64, String),
        payer: Option<Asker>,
        now: Timestamp,
    ) -> Self {
        Self {
            ask: question.ask.clone(),
            key: question.key.clone(),
            topic: question.topic.clone(),
            matter: question.matter,
            command: question.command.clone(),
            folder: sakshi_supervisor::redact(&question.folder).into_owned(),
            checkouts: Vec::new(),
            project,
            project_name,
            payer,
            is_requested: false,
            is_unscored: false,
            asked: now,
            state: State::Deferred,
            log: Vec::new(),
            askers: Vec::new(),
            strangers: 0,
            is_heard: false,
            answer: None,
            settlement: None,
            closed: None,
            is_spent: false,
            team: None,
        }
    }

    pub(super) fn id(&self) -> &str {
        &self.ask.id
    }

    /// The command that it asks about, if that can be spelled out.
    pub(super) fn subject(&self) -> Option<Subject<'_>> {
        let (folder, checkouts) = (&*self.folder, &*self.checkouts);
        Some(Subject { command: self.command.as_deref()?, folder, checkouts })
    }

    pub(super) fn is_about(&self, subject: Subject<'_>) -> bool {
        self.subject().is_some_and(|own| own.covers(subject))
    }

    /// Adds an asker. One that asks again after the answer is told again.
    pub(super) fn join(&mut self, asker: Option<&Asker>) {
        match asker {
            Some(asker) => self.mark(asker, false),
            None => self.strangers = self.strangers.saturating_add(1),
        }
    }

    /// Notes that an asker has had the answer.
    pub(super) fn tell(&mut self, asker: Option<&Asker>) {
        self.is_heard = true;
        match asker {
            Some(asker) => self.mark(asker, true),
            None => self.strangers = self.strangers.saturating_sub(1),
        }
    }

    fn mark(&mut self, asker: &Asker, told: bool) {
        match self.askers.iter_mut().find(|known| known.is(asker)) {
            Some(known) => known.told = told,
            None => self.askers.push(Asker { told, ..asker.clone() }),
        }
    }

    /// Whether this run is to get the answer now.
    pub(super) fn is_for(
        &self,
        run: &Asker,
        is_near: impl Fn() -> bool,
        is_starting: bool,
    ) -> bool {
        match self.askers.iter().find(|known| known.is(run)) {
            Some(known) => !known.told,
            None => (self.strangers > 0 || (is_starting && !self.is_heard)) && is_near(),
        }
    }

    pub(super) fn is_untold(&self) -> bool {
        self.answer.is_some() && (self.strangers > 0 || self.askers.iter().any(|it| !it.told))
    }

    /// Logs a ruling, unless it only repeats the last within the same day.
    pub(super) fn record(&mut self, ruling: Ruling, day_start: Timestamp) {
        let repeats = |last: &Ruling| last.reason == ruling.reason && last.at >= day_start;
        if !self.log.last().is_some_and(repeats) {
            self.log.push(ruling);
        }
        if self.log.len() > MOST_RULINGS {
            self.log.remove(1);
        }
    }

    pub(super) fn close(&mut self, state: State, now: Timestamp) {
        (self.state, self.closed) = (state, Some(now));
        self.queue();
    }

    /// Its answer no longer stands.
    pub(super) fn annul(&mut self) {
        self.answer.iter_mut().for_each(|answer| answer.grant = None);
        // No run may now be told what no longer holds.
        self.askers.retain(|asker| asker.told);
        (self.is_spent, self.strangers) = (true, 0);
    }

    /// Whether what closed it still holds for the same question.
    pub(super) fn stands(&self, now: Timestamp) -> bool {
        !self.is_spent && self.closed.is_some_and(|at| now.duration_since(at) < STANDING)
    }

    pub(super) fn allows_once(&self) -> bool {
        let allows = |answer: &Answer| answer.allows == Some(true) && answer.grant.is_none();
        !self.is_spent
            && (self.settlement == Some(Settlement::GoAhead)
                || self.answer.as_ref().is_some_and(allows))
    }

    pub(super) fn is_declined(&self) -> bool {
        self.settlement == Some(Settlement::Declined)
    }

    /// What it says about its command, grants aside.
    pub(super) fn permit(&self, now: Timestamp) -> Option<Permit> {
        match &self.answer {
            _ if self.state.is_waiting() => Some(Permit::Pending(self.key.clone())),
            _ if !self.stands(now) => None,
            _ if self.allows_once() => Some(Permit::Allowed),
            _ if self.is_declined() => Some(Permit::Refused(Permission::Refuse.label().to_owned())),
            Some(answer) if answer.allows == Some(false) => {
                Some(Permit::Refused(answer.text.clone()))
            }
            _ => None,
        }
    }

    /// When it stops bearing on any run.
    pub(super) fn until(&self) -> Timestamp {
        let Some(closed) = self.closed else { return Timestamp::MAX };
        let span = match self.is_untold() {
            true if !self.is_heard => return Timestamp::MAX,
            // A kept answer may be asked for again long after it was given.
            true if self.answer.as_ref().is_some_and(|it| it.grant.is_some()) => {
                return Timestamp::MAX;
            }
            true => LINGERING,
            false
                if self.allows_once()
                    || self.is_declined()
                    || (self.answer.is_some() && !self.is_spent) =>
            {
                STANDING
            }
            false => SignedDuration::ZERO,
        };
        closed.checked_add(span).unwrap_or(Timestamp::MAX)
    }

    pub(super) fn view(self) -> StoredAsk {
        StoredAsk {
            question: self.ask.question().into_owned(),
            id: self.ask.id.into_owned(),
            state: self.state,
            options: self.ask.options.into_owned(),
            recommended: self.ask.recommended,
            context: self.ask.payload.into_owned(),
            project: self.project_name,
            matter: self.matter,
            command: self.command,
            folder: self.folder,
            checkouts: self.checkouts,
            source: self.ask.source.into_owned(),
            stakes: self.ask.stakes,
            ask_confidence: self.ask.confidence,
            asked: self.asked,
            askers: self.askers,
            log: self.log,
            answer: self.answer,
            settlement: self.settlement,
            closed: self.closed,
            team: self.team.map(|tie| tie.standing),
            debate: None,
        }
    }
}
