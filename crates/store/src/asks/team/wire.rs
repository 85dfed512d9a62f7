//! An ask as it travels between a machine and its team.

use jiff::Timestamp;
use sakshi_budget::{Ask, Scope, Store as Seam};
use sakshi_supervisor::asking::{Matter, Permission, veil_context};
use sakshi_supervisor::policy::{Asker, BudgetRules};
use serde::{Deserialize, Serialize};

use crate::asks::entry::Entry;
use crate::asks::ruling::Plea;
use crate::asks::{Ruling, State};
use crate::team::{label, untrusted};

const LARGEST_CASE: usize = 256 << 10;

/// What is asked, and by whom. It never changes once the team has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub(super) ask: Ask<'static>,
    pub(super) matter: Matter,
    pub(super) command: Option<String>,
    pub(super) folder: String,
    pub(super) project: String,
    pub(super) run: Option<String>,
    agent: Option<String>,
    pub(super) is_unscored: bool,
}

impl Case {
    /// A case from another machine, if it is one.
    pub fn read(body: &str) -> Option<Self> {
        let case: Self = untrusted::read(body, LARGEST_CASE)?;
        let Ask { options, recommended, .. } = &case.ask;
        // A person must be choosing between the words that the asker will act on.
        let is_plain = case.matter != Matter::Permission
            || options.iter().map(|it| Permission::labelled(it)).eq(Permission::ALL.map(Some));
        (is_plain && (2..=4).contains(&options.len()) && *recommended < options.len())
            .then(|| case.labelled())
    }

    fn labelled(mut self) -> Self {
        let names = [&mut self.project].into_iter().chain(&mut self.run).chain(&mut self.agent);
        names.for_each(|name| *name = label(name));
        self.ask.source = label(&self.ask.source).into();
        self
    }

    /// The case as JSON.
    pub fn body(&self) -> String {
        serde_json::json!(self).to_string()
    }

    /// The project's name in the team.
    pub fn project(&self) -> &str {
        &self.project
    }

    /// The question with its scores.
    pub fn ask(&self) -> &Ask<'static> {
        &self.ask
    }

    /// Whether one answer may serve all who ask the same. Leave to run a command is for one machine.
    pub fn may_join(&self) -> bool {
        self.matter != Matter::Permission
    }

    /// Where an interruption is charged.
    pub fn scope(&self, rules: &BudgetRules) -> Scope {
        rules.for_asker(self.asker()).1
    }

    /// Decision 7, as a machine without a team makes it. `now` has whether it is a quiet time. The
    /// caller holds a transaction in which the counters stand still.
    pub fn judge<S: Seam>(
        &self,
        rules: &BudgetRules,
        now: (Timestamp, bool),
        counters: &mut S,
    ) -> Result<Ruling, S::Error> {
        Plea { ask: &self.ask, asker: self.asker(), is_unscored: self.is_unscored }
            .judge(rules, now, counters)
    }

    fn asker(&self) -> Asker<'_> {
        let (run, agent) = (self.run.as_deref(), self.agent.as_deref());
        Asker { project: Some(&self.project), run, agent }
    }
}

/// What has become of an ask on the machine that offers it.
#[derive(Debug, Clone, PartialEq)]
pub enum Fate {
    /// It waits for an answer.
    Waiting,
    /// It needs none any more.
    Gone,
    /// The person here has answered in these words.
    Answered(String),
}

impl Fate {
    pub(super) fn of_answer(entry: &Entry, text: &str) -> Self {
        Self::Answered(for_once(entry.matter, text).to_owned())
    }
}

/// An answer as it may pass between machines: a grant never does.
pub(in crate::asks) fn for_once(matter: Matter, text: &str) -> &str {
    match (matter, Permission::of(text)) {
        (Matter::Permission, Permission::Always) => Permission::AllowOnce.label(),
        (Matter::Permission, Permission::Never) => Permission::Refuse.label(),
        _ => text,
    }
}

/// All that a machine has to say about one ask. Saying it twice changes nothing.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Offer {
    /// Its id on this machine.
    pub id: String,
    /// Names this machine's asking. `None` if it only answers another's ask.
    pub origin: Option<String>,
    /// The team's ask, once that is known.
    pub target: Option<String>,
    /// The same for the same question in the project.
    pub key: String,
    /// What is asked.
    pub case: Case,
    /// When.
    pub asked: Timestamp,
    /// The ruling by which a person has been interrupted already.
    pub admitted: Option<Ruling>,
    /// What has become of it.
    pub fate: Fate,
}

/// An ask as the team has it. Its times are by this machine's clock.
#[derive(Debug, Clone, PartialEq)]
pub struct TeamAsk {
    /// Its id in the team.
    pub id: String,
    /// The name of the member that asked first.
    pub asker: String,
    /// Its [`Case`].
    pub body: String,
    /// When it was asked.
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
    /// Who gave it.
    pub by: String,
    /// Whether it was given on this machine.
    pub is_ours: bool,
}

impl Entry {
    pub(super) fn is_answered_here(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| !answer.is_teammates)
    }

    pub(super) fn offer(&self) -> Option<Offer> {
        let (tie, payer) = (self.team.as_ref()?, self.payer.as_ref());
        let mut ask = self.ask.clone();
        if self.matter == Matter::Stuck {
            ask.payload = veil_context(&ask.payload).into();
        }
        let case = Case {
            ask,
            matter: self.matter,
            command: self.command.clone(),
            folder: self.folder.clone(),
            project: tie.standing.project.clone(),
            run: payer.map(|payer| payer.run.clone()),
            agent: payer.and_then(|payer| payer.agent.clone()),
            is_unscored: self.is_unscored,
        };
        Some(Offer {
            id: self.id().to_owned(),
            origin: (!self.is_mirror()).then(|| tie.origin.clone()),
            target: tie.target.clone(),
            key: tie.key.clone(),
            case: case.labelled(),
            asked: self.asked,
            admitted: self.log.last().copied().filter(|last| last.admits() && !tie.is_past),
            fate: match (&self.answer, self.state) {
                _ if tie.is_past => Fate::Gone,
                (Some(answer), _) if !answer.is_teammates => Fate::of_answer(self, &answer.text),
                (_, State::Open | State::Deferred) => Fate::Waiting,
                _ => Fate::Gone,
            },
        })
    }
}
