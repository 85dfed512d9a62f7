//! An ask as it travels between a machine and its team.

use jiff::Timestamp;
use sakshi_budget::{Ask, Scope, Store as BudgetStore};
use sakshi_engine::with_error_signature;
use sakshi_model::question::{Permission, Question, QuestionKind};
use sakshi_policy::{Asker, BudgetRules};
use sakshi_secrets::redact_and_shorten;
use sakshi_secrets::untrusted::{self, label};
use serde::{Deserialize, Serialize};

use crate::record::{NO_PROJECT, TeamLink, is_short_id, short_id};
use crate::reply::LONGEST_ANSWER;
use crate::{AskRecord, AskState, BudgetRequest, Ruling, StoredAnswer, TeamStatus};

const LARGEST_BODY: usize = 256 << 10;

/// What is asked, and by whom. It never changes once the team has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AskBody {
    pub ask: Ask<'static>,
    pub matter: QuestionKind,
    /// For a permission: exactly what would run.
    pub command: Option<String>,
    /// For a permission: where.
    pub folder: String,
    /// The project's name in the team.
    pub project: String,
    /// The session that asked.
    pub run: Option<String>,
    agent: Option<String>,
    is_unscored: bool,
}

impl AskBody {
    /// Parses a body from another machine. `None` if it is malformed.
    pub fn read(body: &str) -> Option<Self> {
        let body: Self = untrusted::read(body, LARGEST_BODY)?;
        let Ask { options, recommended, .. } = &body.ask;
        // A person must be choosing between the words that the asker will act on.
        let is_plain = body.matter != QuestionKind::Permission
            || options.iter().map(|it| Permission::labelled(it)).eq(Permission::ALL.map(Some));
        (is_plain && (2..=4).contains(&options.len()) && *recommended < options.len())
            .then(|| body.labelled())
    }

    fn labelled(mut self) -> Self {
        let names = [&mut self.project].into_iter().chain(&mut self.run).chain(&mut self.agent);
        names.for_each(|name| *name = label(name));
        self.ask.source = label(&self.ask.source).into();
        self
    }

    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }

    /// Whether one answer may serve all who ask the same. An approval is for one machine.
    pub fn may_join(&self) -> bool {
        self.matter != QuestionKind::Permission
    }

    /// Where an interruption is charged.
    pub fn scope(&self, rules: &BudgetRules) -> Scope {
        rules.for_asker(self.asker()).1
    }

    /// Decision 7, as a machine without a team makes it. `now` has whether it is a quiet time. The
    /// caller holds a transaction in which the counters stand still.
    pub fn judge<S: BudgetStore>(
        &self,
        rules: &BudgetRules,
        now: (Timestamp, bool),
        counters: &mut S,
    ) -> Result<Ruling, S::Error> {
        BudgetRequest { ask: &self.ask, asker: self.asker(), is_unscored: self.is_unscored }
            .judge(rules, now, counters)
    }

    fn asker(&self) -> Asker<'_> {
        let (run, agent) = (self.run.as_deref(), self.agent.as_deref());
        Asker { project: Some(&self.project), run, agent }
    }
}

/// What has become of an ask on the machine that offers it.
#[derive(Debug, Clone, PartialEq)]
pub enum OfferState {
    Waiting,
    /// It needs none any more.
    Gone,
    /// The person here has answered in these words.
    Answered(String),
}

impl OfferState {
    /// An answer that was given on this machine.
    pub fn of_answer(record: &AskRecord, text: &str) -> Self {
        Self::Answered(for_once(record.matter, text).to_owned())
    }
}

/// An answer as it may pass between machines: a grant never does.
fn for_once(matter: QuestionKind, text: &str) -> &str {
    match (matter, Permission::of(text)) {
        (QuestionKind::Permission, Permission::Always) => Permission::AllowOnce.label(),
        (QuestionKind::Permission, Permission::Never) => Permission::Refuse.label(),
        _ => text,
    }
}

/// All that a machine has to say about one ask. Saying it twice changes nothing.
#[derive(Debug, Clone, PartialEq)]
pub struct Offer {
    pub id: String,
    /// Names this machine's asking. `None` if it only answers another's ask.
    pub origin: Option<String>,
    /// The team's ask, once that is known.
    pub target: Option<String>,
    /// Equal for two asks of the same question in the project.
    pub key: String,
    pub body: AskBody,
    pub asked: Timestamp,
    /// The ruling by which a person has been interrupted already.
    pub admitted: Option<Ruling>,
    pub state: OfferState,
}

/// An ask as the team has it. Its times are by this machine's clock.
#[derive(Debug, Clone, PartialEq)]
pub struct TeamAsk {
    pub id: String,
    /// The name of the member that asked first.
    pub asker: String,
    /// Its [`AskBody`] as JSON.
    pub body: String,
    pub asked: Timestamp,
    /// The latest ruling of the team's budget.
    pub ruling: Option<Ruling>,
    /// When it was answered, or when the last of its askers withdrew it.
    pub closed: Option<Timestamp>,
    /// The first answer.
    pub answer: Option<TeamAnswer>,
}

/// The answer that the team has recorded.
#[derive(Debug, Clone, PartialEq)]
pub struct TeamAnswer {
    /// An option's label, or the person's own words.
    pub text: String,
    pub by: String,
    /// Whether it was given on this machine.
    pub is_ours: bool,
}

impl AskRecord {
    /// A local copy of another machine's ask, if that can be read.
    pub fn of_remote(theirs: &TeamAsk) -> Option<Self> {
        let mut body = AskBody::read(&theirs.body).filter(|_| label(&theirs.id) == theirs.id)?;
        if !is_short_id(&body.ask.id) {
            body.ask.id = short_id('a', &theirs.id).into();
        }
        let mut question = Question::new(String::new(), body.matter, body.ask, theirs.asked);
        (question.command, question.folder) = (body.command, body.folder);
        let record = Self::new(&question, (NO_PROJECT, body.project.clone()), None, theirs.asked);
        let (project, asker, run) = (body.project, Some(label(&theirs.asker)), body.run);
        let standing = TeamStatus { project, asker, run, ..TeamStatus::default() };
        let link = TeamLink { standing, target: Some(theirs.id.clone()), ..TeamLink::default() };
        Some(Self { team: Some(link), ..record })
    }

    /// Takes over the team's ruling, answer or withdrawal. None of that is news to send back.
    pub fn follow(&mut self, theirs: &TeamAsk, day_start: Timestamp) {
        let was_unsent = self.team.as_ref().is_some_and(|it| it.is_unsent);
        let body = AskBody::read(&theirs.body);
        let name = body.as_ref().map(|body| body.ask.id.to_string());
        let alias = name.filter(|name| name != self.id() && is_short_id(name) && !self.is_remote());
        if let Some(ruling) = theirs.ruling.filter(|_| self.state == AskState::Deferred) {
            self.log_ruling(ruling, day_start);
            self.state = if ruling.admits() { AskState::Open } else { AskState::Deferred };
        }
        match (&theirs.answer, theirs.closed) {
            (Some(answer), Some(at)) => self.take_answer(answer, body.as_ref(), at),
            (None, Some(at)) if self.is_remote() => {
                self.answer = None;
                self.close(AskState::Withdrawn, at);
            }
            _ => {}
        }
        if let Some(link) = &mut self.team {
            (link.standing.id, link.is_unsent) = (alias, was_unsent);
            link.standing.is_queued &= self.state == AskState::Deferred;
        }
    }

    /// Takes the team's answer, unless one that was given here must stand.
    fn take_answer(&mut self, theirs: &TeamAnswer, body: Option<&AskBody>, at: Timestamp) {
        let said = redact_and_shorten(theirs.text.trim(), LONGEST_ANSWER / 2);
        let is_permission = self.matter == QuestionKind::Permission;
        // An approval counts only if the person was shown what would run here.
        let was_shown = body.is_some_and(|body| {
            (&body.command, &body.folder) == (&self.command, &self.folder)
                && body.ask.question() == self.ask.question()
        });
        let text = match is_permission && !was_shown {
            true => Permission::Refuse.label(),
            false => for_once(self.matter, &said),
        };
        let allows = is_permission.then(|| Permission::of(text).allows());
        let by = Some(label(&theirs.by));
        let is_replaced = match &mut self.answer {
            Some(own) if own.is_teammates => false,
            Some(own) if theirs.is_ours => {
                own.by = by;
                return;
            }
            // Given here while the database was away, and later than the team's. It stands if the
            // agent may have acted on it, and a teammate never undoes a refusal or a grant.
            Some(own) => {
                let is_firm = own.grant.is_some() || own.allows == Some(false);
                self.is_remote() || !(is_firm || (self.is_heard && allows != Some(false)))
            }
            None => self.state.is_waiting() || self.is_remote(),
        };
        if is_replaced {
            let option = self.ask.options.iter().position(|label| label == text);
            let (text, grant) = (text.to_owned(), None);
            self.answer =
                Some(StoredAnswer { text, option, allows, grant, by, is_teammates: true, at });
            self.askers.iter_mut().for_each(|asker| asker.told = false);
            self.close(AskState::Answered, at);
        }
    }

    /// What the team is to be told of it. `None` unless its project is shared.
    pub fn offer(&self) -> Option<Offer> {
        let (link, payer) = (self.team.as_ref()?, self.payer.as_ref());
        let mut ask = self.ask.clone();
        if self.matter == QuestionKind::Stuck {
            ask.payload = with_error_signature(&ask.payload).into();
        }
        let body = AskBody {
            ask,
            matter: self.matter,
            command: self.command.clone(),
            folder: self.folder.clone(),
            project: link.standing.project.clone(),
            run: payer.map(|payer| payer.run.clone()),
            agent: payer.and_then(|payer| payer.agent.clone()),
            is_unscored: self.is_unscored,
        };
        Some(Offer {
            id: self.id().to_owned(),
            origin: (!self.is_remote()).then(|| link.origin.clone()),
            target: link.target.clone(),
            key: link.key.clone(),
            body: body.labelled(),
            asked: self.asked,
            admitted: self.log.last().copied().filter(|last| last.admits() && !link.is_past),
            state: match (&self.answer, self.state) {
                _ if link.is_past => OfferState::Gone,
                (Some(answer), _) if !answer.is_teammates => {
                    OfferState::of_answer(self, &answer.text)
                }
                (_, AskState::Open | AskState::Deferred) => OfferState::Waiting,
                _ => OfferState::Gone,
            },
        })
    }
}
