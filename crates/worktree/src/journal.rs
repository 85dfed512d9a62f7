//! Every change to the tree, with who made it.

use bstr::BString;
use gix_hash::ObjectId;
use jiff::Timestamp;

use crate::author::{Author, RunId};
use crate::entry::Entry;
use crate::{Result, Worktree};

/// A session that was heard from this lately is taken to be at work.
const AT_WORK: i64 = 3_600_000_000;

#[derive(Debug, Clone)]
pub(crate) struct Change {
    pub(crate) position: i64,
    pub(crate) path: BString,
    pub(crate) before: Entry,
    pub(crate) after: Entry,
    /// The blob in the commit that was checked out before.
    pub(crate) committed: Option<ObjectId>,
    /// The file was as it was committed, before and after.
    pub(crate) was_clean: bool,
    pub(crate) is_clean: bool,
    pub(crate) is_ignored: bool,
    /// Its author has only moved it here, from where no snapshot sees.
    pub(crate) is_moved_in: bool,
    pub(crate) author: Author,
    /// The open call whose result will make it that call's.
    pub(crate) call: Option<i64>,
}

impl Change {
    /// Whether it is a file's, and not only a folder's.
    pub(crate) fn is_of_file(&self) -> bool {
        self.before.content().or(self.after.content()).is_some()
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Run {
    pub(crate) id: RunId,
    pub(crate) name: String,
    pub(crate) began: i64,
    pub(crate) heard: i64,
    pub(crate) told: i64,
    /// It has left something running.
    pub(crate) has_job: bool,
    pub(crate) has_stopped: bool,
    /// The position of its latest prompt.
    pub(crate) turn: i64,
}

impl Run {
    pub(crate) fn is_at_work(&self, position: i64) -> bool {
        position - self.heard < AT_WORK
    }
}

type Row = (i64, Vec<u8>, Entry, Entry, Option<Vec<u8>>, u8, i64, Option<i64>);

impl Worktree {
    pub(crate) fn put_change(&self, it: &Change) -> Result<()> {
        let flags = u8::from(it.was_clean)
            | u8::from(it.is_clean) << 1
            | u8::from(it.is_ignored) << 2
            | u8::from(it.is_moved_in) << 3;
        let (path, committed) = (it.path.as_slice(), it.committed.as_ref().map(|id| id.as_bytes()));
        let row = (
            it.position,
            path,
            it.before,
            it.after,
            committed,
            flags,
            i64::from(it.author),
            it.call,
        );
        self.run("INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    }

    /// Oldest first.
    pub(crate) fn changes_after(&self, position: i64) -> Result<Vec<Change>> {
        let rows: Vec<Row> =
            self.all("SELECT * FROM changes WHERE position > ? ORDER BY position", [position])?;
        let change =
            |(position, path, before, after, committed, flags, author, call): Row| Change {
                position,
                path: path.into(),
                before,
                after,
                committed: committed.and_then(|id| ObjectId::try_from(&id[..]).ok()),
                was_clean: flags & 1 != 0,
                is_clean: flags & 2 != 0,
                is_ignored: flags & 4 != 0,
                is_moved_in: flags & 8 != 0,
                author: author.into(),
                call,
            };
        Ok(rows.into_iter().map(change).collect())
    }

    fn select_runs(&self, condition: &str, parameters: impl rusqlite::Params) -> Result<Vec<Run>> {
        let select = format!(
            "SELECT id, name, began, heard, told, has_job, has_stopped, turn FROM runs {condition}"
        );
        let run = |(id, name, began, heard, told, has_job, has_stopped, turn)| Run {
            id,
            name,
            began,
            heard,
            told,
            has_job,
            has_stopped,
            turn,
        };
        Ok(self.all(&select, parameters)?.into_iter().map(run).collect())
    }

    /// The one that was heard from last comes first.
    pub(crate) fn runs(&self) -> Result<Vec<Run>> {
        self.select_runs("ORDER BY heard DESC", [])
    }

    pub(crate) fn run_with_id(&self, id: RunId) -> Result<Option<Run>> {
        Ok(self.select_runs("WHERE id = ?", [id])?.pop())
    }

    pub(crate) fn run_named(&self, name: &str) -> Result<Option<Run>> {
        Ok(self.select_runs("WHERE name = ?", [name])?.pop())
    }

    /// The run with this name, which is entered if it is new.
    pub(crate) fn hear_from(&self, name: &str, now: Timestamp) -> Result<Run> {
        let upsert = "INSERT INTO runs (name, began, heard, told) VALUES (?1, ?2, ?2, ?3)
            ON CONFLICT DO UPDATE SET heard = ?2";
        self.run(upsert, (name, now.as_microsecond(), self.state.position))?;
        self.run_named(name)?.ok_or(crate::Error::Damaged)
    }
}
