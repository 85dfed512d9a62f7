//! What became of an item, and why.

use serde::{Deserialize, Serialize, Serializer};

use crate::{Admission, Ask, Cause, Conditioned, Item, Policy, Reason, Unit};

/// The seven ways out of the decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Status {
    /// It is not worth acting on.
    Discarded,
    /// More rounds would only polish it.
    Converged,
    /// The model decides.
    ModelHandled,
    /// A person should decide, but the question is malformed.
    InvalidAsk,
    /// It was settled elsewhere.
    ResolvedOob,
    /// The person is interrupted.
    Escalated,
    /// The person is not interrupted now.
    Denied,
}

impl Status {
    /// The number of the decision at which an item leaves with this status.
    pub fn decision(self) -> u8 {
        match self {
            Self::Discarded => 1,
            Self::Converged => 3,
            Self::ModelHandled => 4,
            Self::InvalidAsk => 5,
            Self::ResolvedOob => 6,
            Self::Escalated | Self::Denied => 7,
        }
    }
}

/// How much to spend on an item: a router's suggestion, or decision 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort<'a> {
    /// The level of effort.
    pub level: &'a str,
    /// The model.
    pub model: &'a str,
    /// The router's reason for what it suggested.
    pub rationale: &'a str,
}

impl<'a> Effort<'a> {
    /// A suggestion, as a router makes it.
    #[inline]
    pub fn new(level: &'a str, model: &'a str, rationale: &'a str) -> Self {
        Self { level, model, rationale }
    }
}

/// What became of an item. It borrows everything, and serialises as its [`Record`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome<'a> {
    pub(crate) subject: Conditioned<'a>,
    pub(crate) policy: &'a Policy,
    pub(crate) status: Status,
    pub(crate) effort: Option<Effort<'a>>,
    /// Present once the ask has passed decision 5.
    pub(crate) cause: Option<Cause>,
    pub(crate) admission: Option<Admission>,
}

impl<'a> Outcome<'a> {
    /// The item that was evaluated.
    pub fn item(&self) -> &'a Item {
        self.subject.item
    }

    /// The way it left.
    #[inline]
    pub fn status(&self) -> Status {
        self.status
    }

    /// Decision 2; absent only for a discarded item.
    pub fn effort(&self) -> Option<Effort<'a>> {
        self.effort
    }

    /// The ask, if the item passed decision 5.
    pub fn ask(&self) -> Option<Ask<'a>> {
        self.cause.map(|cause| self.policy.frame(self.item(), cause))
    }

    /// Decision 7, if the item reached it.
    pub fn admission(&self) -> Option<Admission> {
        self.admission
    }

    /// All of it as plain data, for a log.
    pub fn record(&self) -> Record {
        let (ask, settings) = (self.ask(), self.policy.settings());
        let ask = ask.as_ref();
        Record {
            id: self.item().id.clone(),
            status: self.status,
            decision: self.status.decision(),
            trigger_fired: self.subject.trigger_fired,
            stakes: self.item().stakes,
            effort: self.effort.map(|effort| effort.level.to_owned()),
            model: self.effort.map(|effort| effort.model.to_owned()),
            rationale: self.effort.map(|effort| effort.rationale.to_owned()),
            cause: self.cause,
            question: ask.map(|ask| ask.question().into_owned()),
            options: ask.map(|ask| ask.options.to_vec()),
            recommended: ask.map(|ask| ask.recommended),
            ask_confidence: ask.map(|ask| ask.confidence),
            reason: self.admission.map(|admission| admission.reason),
            required_confidence: self.admission.and_then(|admission| admission.bar),
            pack: settings.name.clone(),
            pack_version: settings.version.clone(),
        }
    }
}

impl Serialize for Outcome<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.record().serialize(serializer)
    }
}

/// An [`Outcome`] that can be kept and read back. What the item never reached is absent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The item's id.
    pub id: String,
    /// The way it left.
    pub status: Status,
    /// The decision at which it left, from 1 to 7.
    pub decision: u8,
    /// The flag of Stage 0.
    pub trigger_fired: bool,
    /// The stakes that it was judged by.
    pub stakes: Unit,
    /// The level of effort.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effort: Option<String>,
    /// The model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The router's reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rationale: Option<String>,
    /// Why the model did not decide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// The ask's question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// Its options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Vec<String>>,
    /// The starred option, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recommended: Option<usize>,
    /// How warranted the interruption is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ask_confidence: Option<Unit>,
    /// Why it was admitted or denied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The bar.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required_confidence: Option<Unit>,
    /// The name of the pack that decided.
    pub pack: String,
    /// Its version.
    pub pack_version: String,
}

/// The result of decisions 1 to 6.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Screened<'a> {
    /// The item left at one of them.
    Settled(Outcome<'a>),
    /// It is a question for a person, and decision 7 is still to come.
    Framed(Framed<'a>),
}

/// An item that has passed decisions 1 to 6.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framed<'a> {
    pub(crate) subject: Conditioned<'a>,
    pub(crate) policy: &'a Policy,
    pub(crate) effort: Effort<'a>,
    pub(crate) cause: Cause,
}

impl<'a> Framed<'a> {
    /// What to put to [`Policy::admit`].
    #[inline]
    pub fn ask(&self) -> Ask<'a> {
        self.policy.frame(self.subject.item, self.cause)
    }

    /// Decision 2.
    pub fn effort(&self) -> Effort<'a> {
        self.effort
    }

    /// The whole outcome, once decision 7 is made.
    #[inline]
    pub fn conclude(self, admission: Admission) -> Outcome<'a> {
        let Self { subject, policy, effort, cause } = self;
        let (status, admission) = (admission.status(), Some(admission));
        Outcome { subject, policy, status, effort: Some(effort), cause: Some(cause), admission }
    }
}
