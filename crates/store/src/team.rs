//! This machine's side of a team. Nothing here reaches a network: the store says what it has not
//! sent, and takes in what a sync has fetched. All that it is given is checked, bounded and
//! redacted first, and taking the same in twice changes nothing.
//!
//! | What | Goes out by | Comes in by |
//! |---|---|---|
//! | Memories | [`Store::unsent_memories`], [`Writer::memories_sent`] | [`Writer::merge`] |
//! | Asks and answers | [`Store::offers`], [`Writer::offer_taken`] | [`Writer::hear`] |
//! | Runs | [`Writer::unsent_runs`], [`Writer::runs_sent`] | [`Writer::keep_overview`] |

pub(crate) mod books;

mod overview;

pub(crate) mod runs;
pub(crate) mod ties;
pub(crate) mod untrusted;

use jiff::Timestamp;
use sakshi_git::{Project, forges};
use sakshi_supervisor::Policy;
use serde::{Deserialize, Serialize};

pub use crate::asks::team::{Case, Fate, Offer, TeamAnswer, TeamAsk};
pub use crate::memory::merging::{Merged, Parcel};
use crate::{Store, StoreError, Writer};
use books::Book;
pub use overview::Overview;
pub use runs::RunReport;
pub use untrusted::label;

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
#[non_exhaustive]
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
    fn place(self) -> (i64, &'static str) {
        match self {
            Self::Witness => (0, "witness"),
            Self::Asks => (0, "asks"),
            Self::Memories(share) => (share.id, "memories"),
        }
    }
}

/// What waits to go up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unsent {
    /// New, changed and forgotten memories.
    pub memories: u32,
    /// Asks, answers and withdrawals.
    pub asks: u32,
}

fn shares(connection: &rusqlite::Connection) -> rusqlite::Result<Vec<Share>> {
    let select = "SELECT id, name, value FROM team JOIN projects ON id = project WHERE book = ?";
    let share = |row: &rusqlite::Row<'_>| {
        row.try_into().map(|(id, project, key)| Share { id, project, key })
    };
    connection.prepare(select)?.query_map([Book::Shared.name()], share)?.collect()
}

impl Store {
    /// Its membership, if it has joined a team.
    pub fn membership(&self) -> Result<Option<Membership>, StoreError> {
        self.read(|it| books::json(it, Book::Member, 0, ""))
    }

    /// The projects that are shared.
    pub fn shares(&self) -> Result<Vec<Share>, StoreError> {
        self.read(shares)
    }

    /// Gives each share that has one of the [former names](Share::former_keys) its present one.
    pub fn rename_shares(&mut self) -> Result<(), StoreError> {
        for share in self.shares()? {
            let key = forges::common_name(&share.key);
            if key != share.key {
                self.change(|writer| {
                    books::set(writer.connection, Book::Shared, share.id, "", &key)?;
                    let (project, mark) = Bookmark::Memories(&share).place();
                    books::remove(writer.connection, Book::Marks, project, mark)?;
                    writer.offer_afresh(share.id)
                })?;
            }
        }
        Ok(())
    }

    /// A bookmark as it was last set.
    pub fn bookmark(&self, bookmark: Bookmark<'_>) -> Result<Option<String>, StoreError> {
        let (project, key) = bookmark.place();
        self.read(|it| books::get(it, Book::Marks, project, key))
    }

    /// How much waits to go up.
    pub fn unsent(&self) -> Result<Unsent, StoreError> {
        let count = |book| self.read(|it| books::count(it, book));
        Ok(Unsent { memories: count(Book::UnsentMemories)?, asks: count(Book::UnsentAsks)? })
    }
}

impl Writer<'_> {
    /// Makes this store a member, or changes its membership.
    pub fn join(&mut self, membership: &Membership) -> Result<(), StoreError> {
        Ok(books::set_json(self.connection, Book::Member, 0, "", membership)?)
    }

    /// Ends every share and the membership. Memories stay, whoever wrote them.
    pub fn leave(&mut self, policy: &Policy, now: Timestamp) -> Result<(), StoreError> {
        self.untie_asks(None, policy, now)?;
        // Without their replicas, teammates' memories would go up as new ones after a return.
        self.connection.execute("DELETE FROM team WHERE book != ?", [Book::Replicas.name()])?;
        Ok(())
    }

    /// Shares a project under a name, with the memories and the waiting asks that it has already.
    pub fn share(&mut self, project: &Project, key: &str) -> Result<Share, StoreError> {
        if key.is_empty() || label(key) != key {
            let fault = "a project's name in a team is one short line without secrets";
            return Err(StoreError::Refused(fault.to_owned()));
        }
        let id = self.project_id(project)?;
        let share = Share { id, project: project.name().to_owned(), key: key.to_owned() };
        match books::get(self.connection, Book::Shared, id, "")? {
            Some(known) if known == key => return Ok(share),
            Some(known) => {
                let fault =
                    format!("it is shared as `{known}`; `sakshi team share --stop` ends that");
                return Err(StoreError::Refused(fault));
            }
            None => books::set(self.connection, Book::Shared, id, "", key)?,
        }
        self.offer_afresh(id)?;
        self.tie_asks(&share)?;
        Ok(share)
    }

    /// Stops sharing a project. What has gone up stays there. False if it was not shared.
    pub fn unshare(
        &mut self,
        project: &Project,
        policy: &Policy,
        now: Timestamp,
    ) -> Result<bool, StoreError> {
        let id = self.project_id(project)?;
        let was_shared = books::get(self.connection, Book::Shared, id, "")?.is_some();
        let delete = "DELETE FROM team WHERE project = ? AND book != ?";
        self.connection.execute(delete, (id, Book::Replicas.name()))?;
        self.untie_asks(Some(id), policy, now)?;
        Ok(was_shared)
    }

    /// Sets a bookmark.
    pub fn set_bookmark(&mut self, bookmark: Bookmark<'_>, value: &str) -> Result<(), StoreError> {
        let (project, key) = bookmark.place();
        Ok(books::set(self.connection, Book::Marks, project, key, value)?)
    }

    /// For a database that has lost something: all is to be read again, and all offered again.
    pub fn start_over(&mut self, shares: &[Share], now: Timestamp) -> Result<(), StoreError> {
        self.connection.execute("DELETE FROM team WHERE book = ?", [Book::Marks.name()])?;
        shares.iter().try_for_each(|share| self.offer_afresh(share.id))?;
        self.offer_asks_afresh(now)
    }

    fn offer_afresh(&mut self, project: i64) -> Result<(), StoreError> {
        crate::memory::merging::offer_all(self.connection, project)?;
        Ok(runs::offer_all(self.connection, project)?)
    }
}

/// 128 bits that no other machine will draw.
pub fn random_id() -> String {
    use std::hash::{BuildHasher, RandomState};
    // Its keys come from the system's randomness, and differ for each call.
    let half = || RandomState::new().hash_one(std::process::id());
    format!("{:016x}{:016x}", half(), half())
}
