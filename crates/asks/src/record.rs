//! The life of one ask.

use jiff::{SignedDuration, Timestamp};
use sakshi_budget::Ask;
use sakshi_model::event::Checkout;
use sakshi_model::question::{self, Permission, Permit, Question, QuestionKind, Settlement, key};
use sakshi_policy::Policy;
use serde::{Deserialize, Serialize};

use crate::{AskState, AskingRun, Proposal, Ruling, StoredAnswer, StoredAsk, TeamStatus};

/// How long an answer that is not kept stands for the same question.
pub const ANSWER_LIFETIME: SignedDuration = SignedDuration::from_hours(24);
/// How long an answer that one run has had waits for the other runs that asked.
const UNTOLD_LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);
const MOST_RULINGS: usize = 32;
/// The project of another machine's ask, which is kept where no hook meets it.
pub const NO_PROJECT: i64 = 0;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AskError(pub String);

/// One ask, as it is stored. Its field names are stored keys.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AskRecord {
    pub ask: Ask<'static>,
    /// Equal for two asks of the same question.
    pub key: String,
    /// The name under which the loop withdraws it.
    pub topic: String,
    pub matter: QuestionKind,
    /// For a permission: exactly what would run.
    pub command: Option<String>,
    /// For a permission: where, from the project's top.
    pub folder: String,
    /// The worktrees and branches that it is about. Empty for any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checkouts: Vec<Checkout>,
    /// The project's row, or [`NO_PROJECT`].
    pub project: i64,
    pub project_name: String,
    /// The asker whose scope is charged, if it is a known run.
    pub payer: Option<AskingRun>,
    /// Its key is that of a request, and not the loop's.
    pub is_requested: bool,
    /// It was given no scores, so it is admitted exactly while its scope is under its ceiling.
    pub is_unscored: bool,
    /// When it was first asked.
    pub asked: Timestamp,
    pub state: AskState,
    /// The budget's rulings, the latest last.
    pub log: Vec<Ruling>,
    pub askers: Vec<AskingRun>,
    /// The askers that named no run and have not had the answer.
    #[serde(rename = "strangers")]
    pub unnamed_askers: u32,
    /// Someone has had the answer.
    pub is_heard: bool,
    pub answer: Option<StoredAnswer>,
    /// How it came to need none.
    pub settlement: Option<Settlement>,
    /// When it left the inbox.
    pub closed: Option<Timestamp>,
    /// Its answer no longer stands: it was used up or revoked.
    pub is_spent: bool,
    /// Set if its project is shared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<TeamLink>,
    /// Set if it asks whether a rule is to hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<Proposal>,
}

/// What is kept about an ask of a shared project.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TeamLink {
    /// The part that people are shown.
    pub standing: TeamStatus,
    /// Names this machine's asking, however often it is offered. Empty in another machine's ask.
    pub origin: String,
    /// The ask's key as it was first offered.
    pub key: String,
    /// The team's ask, once that is known.
    pub target: Option<String>,
    /// The team has yet to hear of its latest change.
    pub is_unsent: bool,
    /// It was over long before it was offered again, and must not come back as a fresh answer.
    pub is_past: bool,
}

/// A command as it was typed, and where it runs.
#[derive(Clone, Copy)]
pub(crate) struct PlacedCommand<'a> {
    pub(crate) command: &'a str,
    pub(crate) folder: &'a str,
    pub(crate) checkouts: &'a [Checkout],
}

impl PlacedCommand<'_> {
    /// Whether an answer about this is one about the other.
    pub(crate) fn covers(self, other: Self) -> bool {
        (self.command, self.folder) == (other.command, other.folder)
            && (self.checkouts.is_empty() || self.checkouts == other.checkouts)
    }
}

impl AskingRun {
    /// A run that has not had the answer. Its names are redacted.
    pub fn new(run: &str, agent: Option<&str>) -> Self {
        let clean = |name| sakshi_secrets::redact(name).into_owned();
        Self { run: clean(run), agent: agent.filter(|it| !it.is_empty()).map(clean), told: false }
    }

    fn is(&self, other: &Self) -> bool {
        self.run == other.run && self.agent == other.agent
    }
}

impl AskRecord {
    /// A question that the budget has yet to see.
    pub fn new(
        question: &Question,
        (project, project_name): (i64, String),
        payer: Option<AskingRun>,
        now: Timestamp,
    ) -> Self {
        Self {
            ask: question.ask.clone(),
            key: question.key.clone(),
            topic: question.topic.clone(),
            matter: question.matter,
            command: question.command.clone(),
            folder: sakshi_secrets::redact(&question.folder).into_owned(),
            checkouts: Vec::new(),
            project,
            project_name,
            payer,
            is_requested: false,
            is_unscored: false,
            asked: now,
            state: AskState::Deferred,
            log: Vec::new(),
            askers: Vec::new(),
            unnamed_askers: 0,
            is_heard: false,
            answer: None,
            settlement: None,
            closed: None,
            is_spent: false,
            team: None,
            rule: None,
        }
    }

    /// Its name in the inbox.
    pub fn id(&self) -> &str {
        &self.ask.id
    }

    /// Whether it is another machine's ask.
    pub fn is_remote(&self) -> bool {
        self.project == NO_PROJECT
    }

    /// Whether the team's budget rules on it. With no database to reach, the user's own does.
    pub fn is_under_team_budget(&self, policy: &Policy) -> bool {
        self.is_remote() || (self.team.is_some() && policy.team().url.is_some())
    }

    pub fn is_queued(&self) -> bool {
        self.team.as_ref().is_some_and(|link| link.standing.is_queued)
    }

    /// Marks it as unsent, and as queued for the team's budget if it is deferred.
    pub fn queue(&mut self) {
        if let Some(link) = &mut self.team {
            (link.is_unsent, link.standing.is_queued) = (true, self.state == AskState::Deferred);
        }
    }

    pub fn is_answered_here(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| !answer.is_teammates)
    }

    /// The command that it asks about, if that can be spelled out.
    pub(crate) fn subject(&self) -> Option<PlacedCommand<'_>> {
        let (folder, checkouts) = (&*self.folder, &*self.checkouts);
        Some(PlacedCommand { command: self.command.as_deref()?, folder, checkouts })
    }

    pub(crate) fn is_about(&self, subject: PlacedCommand<'_>) -> bool {
        self.subject().is_some_and(|own| own.covers(subject))
    }

    /// Adds an asker. One that asks again after the answer is told again.
    pub fn join(&mut self, asker: Option<&AskingRun>) {
        match asker {
            Some(asker) => self.mark(asker, false),
            None => self.unnamed_askers = self.unnamed_askers.saturating_add(1),
        }
    }

    /// Notes that an asker has had the answer.
    pub fn tell(&mut self, asker: Option<&AskingRun>) {
        self.is_heard = true;
        match asker {
            Some(asker) => self.mark(asker, true),
            None => self.unnamed_askers = self.unnamed_askers.saturating_sub(1),
        }
    }

    fn mark(&mut self, asker: &AskingRun, told: bool) {
        match self.askers.iter_mut().find(|known| known.is(asker)) {
            Some(known) => known.told = told,
            None => self.askers.push(AskingRun { told, ..asker.clone() }),
        }
    }

    /// Whether its answer is also one to `new`, or will be once it is given.
    pub fn is_precedent_for(&self, new: &Self, now: Timestamp) -> bool {
        // Joined to an ask that it cannot find by key, the loop would hold a step with none to answer.
        let by_command = new.is_requested || (self.is_requested && self.state.is_waiting());
        let is_same = key::covers(&self.key, &new.key)
            || new.subject().is_some_and(|command| by_command && self.is_about(command));
        is_same && (self.state.is_waiting() || (self.answer.is_some() && self.stands(now)))
    }

    /// Its answer as an agent is told it.
    pub fn into_agents_answer(self, now: Timestamp) -> Option<question::AnswerDelivery> {
        const LAPSED: &str = "that has since been used or has lapsed, and allows nothing now";
        let (id, question) = (self.id().to_owned(), self.ask.question().into_owned());
        let (has_lapsed, answer) = (!self.stands(now), self.answer?);
        let text = match (answer.allows, answer.grant) {
            (Some(true), None) if has_lapsed => format!("{} ({LAPSED})", answer.text),
            _ if let Some(name) = answer.by.filter(|_| answer.is_teammates) => {
                format!("{} (from {name}, for the team)", answer.text)
            }
            _ => answer.text,
        };
        Some(question::AnswerDelivery { id, question, allows: answer.allows, text })
    }

    /// Whether this run is to get the answer now.
    pub fn is_for(&self, run: &AskingRun, is_near: impl Fn() -> bool, is_starting: bool) -> bool {
        match self.askers.iter().find(|known| known.is(run)) {
            Some(known) => !known.told,
            None => (self.unnamed_askers > 0 || (is_starting && !self.is_heard)) && is_near(),
        }
    }

    /// Whether some asker has yet to get its answer.
    pub fn is_untold(&self) -> bool {
        self.answer.is_some() && (self.unnamed_askers > 0 || self.askers.iter().any(|it| !it.told))
    }

    /// Logs a ruling, unless it only repeats the last within the same day.
    pub fn log_ruling(&mut self, ruling: Ruling, day_start: Timestamp) {
        let repeats = |last: &Ruling| last.reason == ruling.reason && last.at >= day_start;
        if !self.log.last().is_some_and(repeats) {
            self.log.push(ruling);
        }
        if self.log.len() > MOST_RULINGS {
            self.log.remove(1);
        }
    }

    /// Takes it out of the inbox.
    pub fn close(&mut self, state: AskState, now: Timestamp) {
        (self.state, self.closed) = (state, Some(now));
        self.queue();
    }

    /// Revokes its answer, and the link to any grant.
    pub fn annul(&mut self) {
        self.answer.iter_mut().for_each(|answer| answer.grant = None);
        // No run may now be told what no longer holds.
        self.askers.retain(|asker| asker.told);
        (self.is_spent, self.unnamed_askers) = (true, 0);
    }

    /// Whether what closed it still holds for the same question.
    pub fn stands(&self, now: Timestamp) -> bool {
        !self.is_spent && self.closed.is_some_and(|at| now.duration_since(at) < ANSWER_LIFETIME)
    }

    /// Whether it holds a one-time approval that is not used up.
    pub fn allows_once(&self) -> bool {
        let allows = |answer: &StoredAnswer| answer.allows == Some(true) && answer.grant.is_none();
        !self.is_spent
            && (self.settlement == Some(Settlement::GoAhead)
                || self.answer.as_ref().is_some_and(allows))
    }

    /// Whether it is a proposal to which the user has said yes.
    pub fn is_agreed(&self) -> bool {
        self.rule.is_some()
            && self.answer.as_ref().is_some_and(|it| it.option == Some(Proposal::YES))
    }

    pub(crate) fn is_declined(&self) -> bool {
        self.settlement == Some(Settlement::Declined)
    }

    /// What it says about its command, grants aside.
    pub(crate) fn permit(&self, now: Timestamp) -> Option<Permit> {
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
    pub fn until(&self) -> Timestamp {
        if self.rule.is_some() {
            return self.closed.map_or(Timestamp::UNIX_EPOCH, |_| self.asked);
        }
        let Some(closed) = self.closed else { return Timestamp::MAX };
        // A kept answer may be asked for again long after it was given.
        let is_kept = self.answer.as_ref().is_some_and(|it| it.grant.is_some());
        let is_answered = self.answer.is_some() && !self.is_spent;
        let span = match self.is_untold() {
            true if !self.is_heard || is_kept => return Timestamp::MAX,
            true => UNTOLD_LIFETIME,
            false if is_answered || self.allows_once() || self.is_declined() => ANSWER_LIFETIME,
            false => SignedDuration::ZERO,
        };
        closed.checked_add(span).unwrap_or(Timestamp::MAX)
    }

    /// What people and scripts see of it.
    pub fn view(self) -> StoredAsk {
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
            team: self.team.map(|link| link.standing),
            rule: self.rule,
            debate: None,
        }
    }
}

/// A name that is short enough to type.
pub fn short_id(initial: char, seed: &str) -> String {
    format!("{initial}{:06x}", xxhash_rust::xxh3::xxh3_64(seed.as_bytes()) & 0xff_ffff)
}

pub(crate) fn is_short_id(id: &str) -> bool {
    let is_hex = |code: &str| code.bytes().all(|it| b"0123456789abcdef".contains(&it));
    id.strip_prefix('a').is_some_and(|code| code.len() == 6 && is_hex(code))
}
