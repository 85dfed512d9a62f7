//! Keeps snapshots within their age and size.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use gix_hash::ObjectId;
use jiff::Timestamp;

use crate::database::{lock, remove};
use crate::entry::Entry;
use crate::place::FOLDER;
use crate::{Error, Place, Result, Settings, Worktree};

const HOUR: i64 = 3_600_000_000;

impl Worktree {
    /// The bytes in use.
    pub(crate) fn size(&self) -> Result<u64> {
        let number = |name| self.db.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
        Ok(((number("page_count")? - number("freelist_count")?) * number("page_size")?)
            .cast_unsigned())
    }

    pub(crate) fn prune_if_due(&mut self, now: Timestamp) -> Result<()> {
        let (rules, now) = (self.place.settings.rules, now.as_microsecond());
        let room = u64::from(rules.tree_megabytes.min(rules.total_megabytes)) << 20;
        if (now - self.state.pruned_at).abs() < HOUR && self.size()? <= room {
            return Ok(());
        }
        if self.state.pruned_at != 0 {
            self.prune(now - i64::from(rules.days) * 24 * HOUR)?;
        }
        // A quarter goes at a time, so that the next look need not prune again.
        while self.size()? > room {
            let quarter = "SELECT position FROM changes ORDER BY position LIMIT 1 OFFSET (SELECT count(*) / 4 FROM changes)";
            let (until,): (i64,) = self.first(quarter, [])?.ok_or(Error::TooLarge)?;
            self.prune(until + 1)?;
        }
        self.state.pruned_at = now;
        prune_trees(&self.place.settings, Some(&self.place.file("db")));
        Ok(())
    }

    /// Forgets all before a position, and the content that only it needed.
    fn prune(&self, until: i64) -> Result<()> {
        for table in ["changes", "snapshots", "losses", "owners"] {
            self.run(&format!("DELETE FROM {table} WHERE position < ?"), [until])?;
        }
        self.run(
            "DELETE FROM runs WHERE heard < ? AND id NOT IN (SELECT run FROM snapshots)",
            [until],
        )?;
        self.run("DELETE FROM passing WHERE id NOT IN (SELECT id FROM snapshots)", [])?;
        self.collect_garbage()
    }

    fn collect_garbage(&self) -> Result<()> {
        let past: Vec<(Entry, Entry)> = self.all(
            "SELECT before, after FROM changes UNION ALL SELECT before, after FROM losses",
            [],
        )?;
        let present = self.entries_from("".into())?.into_iter().map(|it| it.entry);
        let needed: HashSet<_> = past
            .into_iter()
            .flat_map(<[Entry; 2]>::from)
            .chain(present)
            .filter_map(Entry::id)
            .collect();
        let is_needed = |id: &[u8]| ObjectId::try_from(id).is_ok_and(|id| needed.contains(&id));

        let blobs: Vec<(i64, Vec<u8>, Option<i64>)> =
            self.all("SELECT number, id, base FROM blobs ORDER BY number", [])?;
        let kept: HashMap<i64, bool> =
            blobs.iter().map(|(number, id, _)| (*number, is_needed(id))).collect();
        // Content past its time must not live on as the base of a later version.
        for (number, ..) in blobs.iter().filter(|(number, _, base)| {
            kept[number] && base.is_some_and(|it| kept.get(&it) == Some(&false))
        }) {
            self.detach(*number)?;
        }
        for (number, _) in kept.iter().filter(|(_, is_kept)| !**is_kept) {
            self.run("DELETE FROM blobs WHERE number = ?", [number])?;
        }
        for (id,) in self
            .all::<(Vec<u8>,)>("SELECT id FROM aliases", [])?
            .into_iter()
            .filter(|(id,)| !is_needed(id))
        {
            self.run("DELETE FROM aliases WHERE id = ?", [id])?;
        }
        // Each step of this statement gives one page back.
        let mut vacuum = self.db.prepare("PRAGMA incremental_vacuum")?;
        let mut steps = vacuum.query([])?;
        while steps.next()?.is_some() {}
        Ok(())
    }

    /// Forgets a run, and the content that only its changes needed.
    pub fn forget_run(&mut self, name: &str) -> Result<()> {
        let Some(run) = self.run_named(name)? else { return Ok(()) };
        self.transaction(true, |tree| {
            for delete in
                ["snapshots WHERE run", "losses WHERE run", "changes WHERE author", "runs WHERE id"]
            {
                tree.run(&format!("DELETE FROM {delete} = ?"), [run.id])?;
            }
            tree.collect_garbage()
        })?;
        Ok(self.db.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")?)
    }
}

impl Place {
    /// Deletes all of the tree's snapshots.
    pub fn delete_snapshots(&self, deadline: Instant) -> Result<()> {
        let _lock = lock(&self.file("lock"), deadline)?;
        remove(&self.file("db"))
    }

    /// The bytes that its snapshots take on the disk.
    pub fn size(&self) -> u64 {
        usage(&self.file("db")).0
    }
}

/// A database's bytes, and when it was last written.
fn usage(database: &Path) -> (u64, SystemTime) {
    let files =
        ["db", "db-wal"].map(|extension| fs::metadata(database.with_extension(extension)).ok());
    let written = files.iter().flatten().filter_map(|it| it.modified().ok()).max();
    (files.iter().flatten().map(fs::Metadata::len).sum(), written.unwrap_or(SystemTime::UNIX_EPOCH))
}

/// Deletes the snapshots of trees that are past their age, and of the longest unused while all take too much.
fn prune_trees(settings: &Settings, in_use: Option<&Path>) {
    let files = sakshi_files::private::files_starting(&settings.data_folder.join(FOLDER), "");
    let databases = files.into_iter().filter(|it| it.extension().is_some_and(|it| it == "db"));
    let mut all: Vec<((u64, SystemTime), PathBuf)> = databases.map(|it| (usage(&it), it)).collect();
    all.sort_by_key(|((_, written), path)| std::cmp::Reverse((Some(&**path) == in_use, *written)));
    let (age, mut total) = (Duration::from_hours(24 * u64::from(settings.rules.days)), 0);
    for ((size, written), path) in all {
        total += size;
        let is_due = total > u64::from(settings.rules.total_megabytes) << 20
            || written.elapsed().is_ok_and(|it| it > age);
        if is_due
            && Some(&*path) != in_use
            && let Ok(_lock) = lock(&path.with_extension("lock"), Instant::now())
        {
            // What cannot be deleted now is tried again in an hour.
            remove(&path).ok();
        }
    }
}
