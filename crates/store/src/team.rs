//! This machine's side of a team. Nothing here reaches a network: the store says what it has not
//! sent, and takes in what a sync has fetched. All that it is given is checked, bounded and
//! redacted first, and taking the same in twice changes nothing.
//!
//! | What | Goes out by | Comes in by |
//! |---|---|---|
//! | Memories | [`Store::unsent_memories`], [`Writer::memories_sent`] | [`Writer::merge`] |
//! | Asks and answers | [`Store::offers`], [`Writer::offer_taken`] | [`Writer::receive_asks`] |
//! | Runs | [`Writer::unsent_runs`], [`Writer::runs_sent`] | [`Writer::keep_overview`] |

mod overview;
pub(crate) mod rows;
pub(crate) mod runs;

use rusqlite::Connection;
use sakshi_git::forges;
use serde::{Deserialize, Serialize};

use crate::sql::{self, Json, Sql};
use crate::{Result, Store, Writer};
use rows::TeamSection;

pub use overview::Overview;
pub use runs::RunReport;

/// Who this store is in its team.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Membership {
    /// The team's id, which its database made.
    pub team: String,
    /// The database that was joined, without any credentials.
    pub address: String,
    /// This store's id.
    pub member: String,
    /// What teammates see.
    pub name: String,
}

/// A project of this machine that is shared.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Share {
    #[serde(skip)]
    pub(crate) id: i64,
    /// Its name on this machine.
    pub project: String,
    /// Its name in the team, which all clones have in common.
    pub key: String,
}

impl Share {
    /// The names under which an earlier release may have shared the same repository.
    pub fn former_keys(&self) -> Vec<String> {
        forges::other_names(&self.key)
    }
}

/// What a sync remembers of the database.
#[derive(Debug, Clone, Copy)]
pub enum Bookmark<'a> {
    /// The proof that the database has lost nothing that this store has seen.
    Witness,
    /// How far the asks have been read.
    Asks,
    /// How far a project's memories have been read.
    Memories(&'a Share),
}

impl Bookmark<'_> {
    pub(crate) fn place(self) -> (i64, &'static str) {
        match self {
            Self::Witness => (0, "witness"),
            Self::Asks => (0, "asks"),
            Self::Memories(share) => (share.id, "memories"),
        }
    }
}

/// What waits to go up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Unsent {
    /// New, changed and forgotten memories.
    pub memories: u32,
    /// Asks, answers and withdrawals.
    pub asks: u32,
}

pub(crate) fn shares(db: &Connection) -> Result<Vec<Share>> {
    let select = "SELECT id, name, value FROM team JOIN projects ON id = project WHERE book = ?";
    let share = |(id, project, key)| Share { id, project, key };
    Ok(db.all(select, [TeamSection::Shared], sql::tuple)?.into_iter().map(share).collect())
}

impl Store {
    pub fn membership(&self) -> Result<Option<Membership>> {
        self.read(|it| TeamSection::Member.json(it, 0, ""))
    }

    pub fn shares(&self) -> Result<Vec<Share>> {
        self.read(shares)
    }

    pub fn bookmark(&self, bookmark: Bookmark<'_>) -> Result<Option<String>> {
        let (project, key) = bookmark.place();
        self.read(|it| TeamSection::Marks.text(it, project, key))
    }

    pub fn unsent(&self) -> Result<Unsent> {
        let count = |section: TeamSection| self.read(|it| section.count(it));
        Ok(Unsent {
            memories: count(TeamSection::UnsentMemories)?,
            asks: count(TeamSection::UnsentAsks)?,
        })
    }
}

impl Writer<'_> {
    /// Makes this store a member, or changes its membership.
    pub fn join(&mut self, membership: &Membership) -> Result<()> {
        TeamSection::Member.set(self.db, 0, "", Json(membership))
    }

    pub fn set_bookmark(&mut self, bookmark: Bookmark<'_>, value: &str) -> Result<()> {
        let (project, key) = bookmark.place();
        TeamSection::Marks.set(self.db, project, key, value)
    }
}

/// 128 bits that no other machine will draw.
pub fn random_id() -> String {
    use std::hash::{BuildHasher, RandomState};
    // Its keys come from the system's randomness, and differ for each call.
    let half = || RandomState::new().hash_one(std::process::id());
    format!("{:016x}{:016x}", half(), half())
}
