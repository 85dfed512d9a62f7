//! Answers that the user has chosen to keep, and what they say of a command.
//!
//! A list of grants has each with the key of its question.

use jiff::Timestamp;
use sakshi_model::event::{Checkout, switches_branch};
use sakshi_model::question::{Permission, Permit, key};
use sakshi_shell::parts;
use serde::{Deserialize, Serialize};

use crate::record::PlacedCommand;
use crate::{ANSWER_LIFETIME, AskRecord};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// It lets a command run.
    Always,
    /// It refuses a command.
    Never,
    /// It answers a question, and permits nothing.
    Answer,
    /// It lets a command run once. This is never kept: it stands for its ask, and has that id.
    Once,
    /// It refuses a command for a day. Like `Once`, it stands for its ask.
    Refused,
}

/// An answer that settles its question in one project until it is revoked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    /// Its name, for revoking it.
    pub id: String,
    pub effect: Effect,
    pub project: String,
    /// For a permission: exactly the command.
    pub command: Option<String>,
    /// For a permission: its folder, from the project's top.
    pub folder: String,
    /// For a permission: the worktrees and branches that it holds in. Empty for all of the project.
    #[serde(default)]
    pub checkouts: Vec<Checkout>,
    pub question: String,
    pub answer: String,
    /// The ask that it answered.
    pub ask: String,
    pub at: Timestamp,
    /// When it lapses, if it is not kept.
    #[serde(default)]
    pub until: Option<Timestamp>,
}

/// What a person has already said about a command line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Coverage {
    /// All of it is allowed.
    Allow,
    /// This grant refuses a part of it.
    Deny(Box<Grant>),
}

impl Grant {
    fn new(id: String, record: &AskRecord, effect: Effect, answer: &str, at: Timestamp) -> Self {
        Self {
            id,
            effect,
            project: record.project_name.clone(),
            command: record.command.clone(),
            folder: record.folder.clone(),
            checkouts: record.checkouts.clone(),
            question: record.ask.question().into_owned(),
            answer: answer.to_owned(),
            ask: record.id().to_owned(),
            at,
            until: None,
        }
    }

    /// An answer that is kept, with the key of the question that it settles.
    pub(crate) fn kept(
        ask: &AskRecord,
        effect: Effect,
        text: &str,
        at: Timestamp,
    ) -> (String, Self) {
        // The id is unique, since the ask's is and the ask is kept as long.
        let grant = Self::new(ask.id().replacen('a', "g", 1), ask, effect, text, at);
        // Only an approval is limited to its worktree and branch.
        match grant.effect {
            Effect::Always => (ask.key.clone(), grant),
            _ => (key::unplaced(&ask.key).to_owned(), Self { checkouts: Vec::new(), ..grant }),
        }
    }

    /// The ask's answer, if that is not kept and is neither used up nor revoked.
    pub fn for_a_day(record: &AskRecord) -> Option<Self> {
        let at = record.closed.filter(|_| !record.is_spent)?;
        let (effect, answer) = match &record.answer {
            _ if record.allows_once() => (Effect::Once, Permission::AllowOnce.label()),
            _ if record.is_declined() => (Effect::Refused, Permission::Refuse.label()),
            Some(answer) if answer.grant.is_none() => {
                (answer.allows.map_or(Effect::Answer, |_| Effect::Refused), &*answer.text)
            }
            _ => return None,
        };
        let until = at.checked_add(ANSWER_LIFETIME).ok();
        Some(Self { until, ..Self::new(record.id().to_owned(), record, effect, answer, at) })
    }

    pub(crate) fn is_about(&self, subject: PlacedCommand<'_>) -> bool {
        let (folder, checkouts) = (&*self.folder, &*self.checkouts);
        self.command
            .as_deref()
            .is_some_and(|command| PlacedCommand { command, folder, checkouts }.covers(subject))
    }
}

/// The `never` that a part of the line begins with. Further words make it no better.
pub fn ban<'a>(grants: &'a [(String, Grant)], line: &str) -> Option<&'a Grant> {
    let spellings = [parts(line), vec![line.trim().to_owned()]].concat();
    let begins = |command: &String| {
        let mut rests = spellings.iter().filter_map(|part| part.strip_prefix(command));
        rests.any(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    let mut nevers = grants.iter().map(|(_, grant)| grant).filter(|it| it.effect == Effect::Never);
    nevers.find(|grant| grant.command.as_ref().is_some_and(begins))
}

/// What the grants and one-time approvals say of a line. `checkouts_of` says where a part of the line would run.
pub fn cover<'a>(
    grants: &[(String, Grant)],
    asks: impl IntoIterator<Item = &'a AskRecord> + Clone,
    (folder, line): (&str, &str),
    checkouts_of: impl Fn(&str) -> Vec<Checkout>,
    now: Timestamp,
) -> Option<Coverage> {
    let (line, parts) = (line.trim(), parts(line));
    if let Some(never) = ban(grants, line) {
        return Some(Coverage::Deny(Box::new(never.clone())));
    }
    let is_allowed = |command: &str| {
        let subject = PlacedCommand { command, folder, checkouts: &checkouts_of(command) };
        let once = |ask: &AskRecord| ask.allows_once() && ask.stands(now) && ask.is_about(subject);
        // "Once" does not cover a line that has the command twice.
        let is_single = parts.iter().filter(|part| *part == command).count() <= 1;
        grants.iter().any(|(_, grant)| grant.effect == Effect::Always && grant.is_about(subject))
            || (is_single && asks.clone().into_iter().any(once))
    };
    // After a `cd` or a switch of branches, a part no longer runs where it was granted.
    let moves = |part: &String| {
        part.split(' ').any(|word| matches!(word, "cd" | "pushd" | "popd")) || switches_branch(part)
    };
    let stays = parts.split_last().is_some_and(|(_, earlier)| !earlier.iter().any(moves));
    (is_allowed(line) || (stays && parts.iter().all(|part| is_allowed(part))))
        .then_some(Coverage::Allow)
}

/// The grant that has already answered a new ask.
pub fn answering<'a>(grants: &'a [(String, Grant)], new: &AskRecord) -> Option<&'a Grant> {
    let requested = new.subject().filter(|_| new.is_requested);
    let found = grants.iter().find(|(known, grant)| {
        key::covers(known, &new.key) || requested.is_some_and(|command| grant.is_about(command))
    });
    found.map(|(_, grant)| grant)
}

/// What the user has said of a call that the loop would hold under the key `wanted`.
pub fn permit(
    grants: &[(String, Grant)],
    asks: &[AskRecord],
    wanted: &str,
    (folder, line): (&str, &str),
    checkouts_of: impl Fn(&str) -> Vec<Checkout>,
    now: Timestamp,
) -> Permit {
    // Leave to discard some files once is none for other files.
    let is_for_other_files = |ask: &AskRecord| {
        key::names_files(&ask.key) && ask.allows_once() && !key::covers(&ask.key, wanted)
    };
    let asks = asks.iter().filter(|ask| !(key::names_files(wanted) && is_for_other_files(ask)));
    // A grant or an answer that came of `sakshi ask` knows the command, and not the loop's key.
    let cover = cover(grants, asks.clone(), (folder, line), &checkouts_of, now);
    let granted = grants.iter().filter(|(known, _)| key::covers(known, wanted));
    let granted = granted.max_by_key(|(_, grant)| grant.effect == Effect::Never);
    match (granted.map(|(_, grant)| grant), cover) {
        (_, Some(Coverage::Deny(grant))) => return Permit::Refused(grant.answer),
        (Some(grant), _) if grant.effect == Effect::Never => {
            return Permit::Refused(grant.answer.clone());
        }
        (Some(_), _) | (_, Some(Coverage::Allow)) => return Permit::Allowed,
        (None, None) => {}
    }
    let (parts, checkouts) = (parts(line), &*checkouts_of(line));
    let whole = parts.first().filter(|_| parts.len() == 1);
    let whole = whole.map(|command| PlacedCommand { command, folder, checkouts });
    let own = asks.clone().rev().find_map(|ask| match ask.permit(now)? {
        permit if key::covers(&ask.key, wanted) => Some(permit),
        _ if !whole.is_some_and(|command| ask.is_about(command)) => None,
        // One that came of `sakshi ask` takes the loop's key as the loop joins it.
        Permit::Pending(_) => Some(Permit::Pending(wanted.to_owned())),
        permit => Some(permit),
    });
    let is_alike = |known: &str| key::is_same_harm(known, wanted);
    let never = grants.iter().find(|(known, it)| it.effect == Effect::Never && is_alike(known));
    let alike = asks.rev().filter(|ask| is_alike(&ask.key));
    let mut holding = alike
        .filter_map(|ask| Some((&ask.key, ask.permit(now).filter(|it| *it != Permit::Allowed)?)));
    let here = holding.clone().find(|(known, _)| key::is_same_place(known, wanted));
    own.or(never.map(|(_, grant)| Permit::Refused(grant.answer.clone())))
        .or(here.map(|(_, permit)| permit))
        .or_else(|| holding.next().map(|_| Permit::Elsewhere))
        .unwrap_or(Permit::Unasked)
}
