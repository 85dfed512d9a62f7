//! Answers that a person has chosen to keep.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use sakshi_git::{Project, checkouts};
use sakshi_supervisor::asking::{Permission, key, parts};
use sakshi_supervisor::event::{Checkout, switches_branch};
use serde::{Deserialize, Serialize};

use super::entry::{Entry, STANDING, Subject};
use super::rows;
use crate::json::Json;
use crate::{Store, StoreError, Writer};

/// What a grant does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct Grant {
    /// Its name, for revoking it.
    pub id: String,
    /// What it does.
    pub effect: Effect,
    /// The project's name.
    pub project: String,
    /// For a permission: exactly the command.
    pub command: Option<String>,
    /// For a permission: its folder, from the project's top.
    pub folder: String,
    /// For a permission: the worktrees and branches that it holds in. Empty for all of the project.
    #[serde(default)]
    pub checkouts: Vec<Checkout>,
    /// The question.
    pub question: String,
    /// The answer.
    pub answer: String,
    /// The ask that it answered.
    pub ask: String,
    /// When.
    pub at: Timestamp,
    /// When it lapses, if it is not kept.
    #[serde(default)]
    pub until: Option<Timestamp>,
}

/// What a person has already said about a command line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cover {
    /// All of it is allowed.
    Allow,
    /// This grant refuses a part of it.
    Deny(Box<Grant>),
}

impl Grant {
    fn new(id: String, entry: &Entry, (effect, answer): (Effect, &str), at: Timestamp) -> Self {
        Self {
            id,
            effect,
            project: entry.project_name.clone(),
            command: entry.command.clone(),
            folder: entry.folder.clone(),
            checkouts: entry.checkouts.clone(),
            question: entry.ask.question().into_owned(),
            answer: answer.to_owned(),
            ask: entry.id().to_owned(),
            at,
            until: None,
        }
    }

    /// The ask's answer, if that is not kept and is neither used up nor revoked.
    fn for_a_day(entry: &Entry) -> Option<Self> {
        let at = entry.closed.filter(|_| !entry.is_spent)?;
        let answer = match &entry.answer {
            _ if entry.allows_once() => (Effect::Once, Permission::AllowOnce.label()),
            _ if entry.is_declined() => (Effect::Refused, Permission::Refuse.label()),
            Some(answer) if answer.grant.is_none() => {
                (answer.allows.map_or(Effect::Answer, |_| Effect::Refused), &*answer.text)
            }
            _ => return None,
        };
        let until = at.checked_add(STANDING).ok();
        Some(Self { until, ..Self::new(entry.id().to_owned(), entry, answer, at) })
    }

    pub(super) fn is_about(&self, subject: Subject<'_>) -> bool {
        let (folder, checkouts) = (&*self.folder, &*self.checkouts);
        self.command
            .as_deref()
            .is_some_and(|command| Subject { command, folder, checkouts }.covers(subject))
    }
}

/// Each with the key of its question.
pub(super) fn of_project(
    connection: &Connection,
    project: i64,
) -> rusqlite::Result<Vec<(String, Grant)>> {
    let mut select =
        connection.prepare_cached("SELECT key, terms FROM grants WHERE project = ?")?;
    let grant = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0));
    select.query_map([project], grant)?.collect()
}

fn all(connection: &Connection) -> rusqlite::Result<Vec<Grant>> {
    let mut select =
        connection.prepare("SELECT terms FROM grants ORDER BY project, terms ->> 'at'")?;
    select.query_map([], |row| row.get(0).map(|Json(grant)| grant))?.collect()
}

pub(super) fn keep(
    connection: &Connection,
    entry: &Entry,
    answer: (Effect, &str),
    now: Timestamp,
) -> rusqlite::Result<Grant> {
    // The id is unique, since the ask's is and the ask is kept as long.
    let mut grant = Grant::new(entry.id().replacen('a', "g", 1), entry, answer, now);
    // Only leave to run a command stays with its worktree and branch.
    let is_placed = grant.effect == Effect::Always;
    grant.checkouts.retain(|_| is_placed);
    let key = if is_placed { &entry.key } else { key::unplaced(&entry.key) };
    save(connection, entry.project, key, &grant)?;
    Ok(grant)
}

pub(super) fn save(
    connection: &Connection,
    project: i64,
    key: &str,
    grant: &Grant,
) -> rusqlite::Result<()> {
    let insert = "INSERT OR REPLACE INTO grants (project, key, terms) VALUES (?, ?, ?)";
    connection.execute(insert, params![project, key, Json(grant)]).map(drop)
}

/// The `never` that a part of the line begins with. Further words make it no better.
pub(super) fn ban<'a>(grants: &'a [(String, Grant)], line: &str) -> Option<&'a Grant> {
    let spellings = [parts(line), vec![line.trim().to_owned()]].concat();
    let begins = |command: &String| {
        let mut rests = spellings.iter().filter_map(|part| part.strip_prefix(command));
        rests.any(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    let mut nevers = grants.iter().map(|(_, grant)| grant).filter(|it| it.effect == Effect::Never);
    nevers.find(|grant| grant.command.as_ref().is_some_and(begins))
}

/// `checkouts_of` says where a part of the line would run.
pub(super) fn cover(
    grants: &[(String, Grant)],
    asks: &[Entry],
    (folder, line): (&str, &str),
    checkouts_of: impl Fn(&str) -> Vec<Checkout>,
    now: Timestamp,
) -> Option<Cover> {
    let (line, parts) = (line.trim(), parts(line));
    if let Some(never) = ban(grants, line) {
        return Some(Cover::Deny(Box::new(never.clone())));
    }
    let is_allowed = |command: &str| {
        let subject = Subject { command, folder, checkouts: &checkouts_of(command) };
        let once = |ask: &Entry| ask.allows_once() && ask.stands(now) && ask.is_about(subject);
        // "Once" does not cover a line that has the command twice.
        let is_single = parts.iter().filter(|part| *part == command).count() <= 1;
        grants.iter().any(|(_, grant)| grant.effect == Effect::Always && grant.is_about(subject))
            || (is_single && asks.iter().any(once))
    };
    // After a `cd` or a switch of branches, a part no longer runs where it was granted.
    let moves = |part: &String| {
        part.split(' ').any(|word| matches!(word, "cd" | "pushd" | "popd")) || switches_branch(part)
    };
    let stays = parts.split_last().is_some_and(|(_, earlier)| !earlier.iter().any(moves));
    (is_allowed(line) || (stays && parts.iter().all(|part| is_allowed(part))))
        .then_some(Cover::Allow)
}

impl Writer<'_> {
    /// What stands for a command line in a [folder](Project::folder): denied if a part is a
    /// `never`; allowed if the whole line, or each of its [`parts`], is exactly a command that is
    /// granted there or allowed once; otherwise nothing. It changes nothing: "once" is used up when
    /// the command is seen to have worked.
    pub fn cover(
        &self,
        project: &Project,
        folder: &str,
        line: &str,
        now: Timestamp,
    ) -> Result<Option<Cover>, StoreError> {
        let checkouts_of = |part: &str| checkouts::of_line(part, folder, project).distinct();
        let project = self.project_id(project)?;
        let grants = of_project(self.connection, project)?;
        let mut asks = rows::in_force(self.connection, project, now)?;
        // What a host lets run on this machine is for its user alone to say.
        asks.retain(|ask| !ask.answer.as_ref().is_some_and(|answer| answer.is_teammates));
        Ok(cover(&grants, &asks, (folder, line), checkouts_of, now))
    }

    /// Takes back the grant whose id is, or alone starts with, `id`, or that ask's answer.
    /// Its question is asked anew.
    pub fn revoke(&mut self, id: &str) -> Result<Grant, StoreError> {
        let start = id.trim().to_lowercase();
        let mut found = all(self.connection)?;
        found.retain(|grant| !start.is_empty() && grant.id.starts_with(&start));
        if found.len() > 1 {
            return Err(rows::ambiguous(id, found.into_iter().map(|grant| grant.id)));
        }
        let Some(grant) = found.pop() else { return self.revoke_answer(id) };
        self.connection.execute("DELETE FROM grants WHERE terms ->> 'id' = ?", [&grant.id])?;
        if let Some(mut entry) = rows::exact(self.connection, &grant.ask)? {
            entry.annul();
            rows::save(self.connection, &entry)?;
        }
        Ok(grant)
    }

    fn revoke_answer(&self, id: &str) -> Result<Grant, StoreError> {
        let found = rows::starting(self.connection, id)?;
        if found.is_empty() {
            return Err(StoreError::NoGrant(id.to_owned()));
        }
        let mut entry = rows::only(found, id)?;
        let id = entry.id().to_owned();
        if entry.is_mirror() {
            let cause = format!("ask {id} is another machine's, and can be revoked only there");
            return Err(StoreError::Refused(cause));
        }
        if let Some(kept) = entry.answer.as_ref().and_then(|answer| answer.grant.as_ref()) {
            let cause = format!("ask {id} is kept as a grant; revoke {kept}");
            return Err(StoreError::Refused(cause));
        }
        let Some(answer) = Grant::for_a_day(&entry) else {
            return Err(StoreError::Refused(format!(
                "ask {id} has no answer that still holds; `sakshi grants` lists the answers that hold"
            )));
        };
        entry.annul();
        rows::save(self.connection, &entry)?;
        Ok(answer)
    }
}

impl Store {
    /// The grants of all projects, by project and then by age.
    pub fn grants(&self) -> Result<Vec<Grant>, StoreError> {
        self.read(all)
    }

    /// All that can be [revoked](Writer::revoke): the grants, then the answers that hold for a day.
    pub fn answers_in_force(&self, now: Timestamp) -> Result<Vec<Grant>, StoreError> {
        self.read(|connection| {
            let asks = rows::select(connection, "until > ?", [now.as_millisecond()])?;
            let own = asks.iter().filter(|ask| ask.stands(now) && !ask.is_mirror());
            Ok(all(connection)?.into_iter().chain(own.filter_map(Grant::for_a_day)).collect())
        })
    }
}
