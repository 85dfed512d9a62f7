//! A store and its team's database, for the length of one sync.

use std::fs::File;

use jiff::Timestamp;
use sakshi_policy::Policy;
use sakshi_store::team::{Bookmark, Membership};
use sakshi_store::{Store, StoreError, Writer};

use crate::database::{Database, get};
use crate::settings::TeamSettings;
use crate::{Result, SyncReport, TeamError};

pub(crate) struct Session<'a> {
    pub(crate) database: &'a Database,
    pub(crate) settings: &'a TeamSettings,
    pub(crate) policy: &'a Policy,
    pub(crate) membership: Membership,
    pub(crate) store: &'a mut Store,
    pub(crate) report: SyncReport,
    /// The lock on whatever this session is syncing, against the machine's other processes.
    pub(crate) turn: Option<File>,
}

impl Session<'_> {
    /// A team may move, or be made anew where it was. Any other must not be sent this one's work.
    pub(crate) fn check_team(&mut self) -> Result<()> {
        let (membership, named) = (&mut self.membership, &self.database.address);
        if membership.address == *named {
            return Ok(());
        }
        let joined = std::mem::replace(&mut membership.address, named.clone());
        if membership.team != self.settings.team {
            return Err(TeamError::Elsewhere { joined, named: named.clone() });
        }
        Ok(self.store.change(|writer| writer.join(membership))?)
    }

    /// Starts over if the database is not the one that this store last saw, or has lost anything
    /// since. A backup has the member's row as it was before its last witness, and a dump has it
    /// written by another transaction than the one that it names.
    pub(crate) fn check_witness(&mut self) -> Result<()> {
        let is_same = self.membership.team == self.settings.team;
        let select = "SELECT FROM sakshi.members WHERE id = $1 AND changed >= $2::xid8
            AND xmin::text::numeric = changed::text::numeric % 4294967296";
        let is_whole = match self.store.bookmark(Bookmark::Witness)? {
            Some(witness) => {
                !self.database.rows(select, &[&self.membership.member, &witness])?.is_empty()
            }
            None => true,
        };
        if !(is_same && is_whole) {
            self.membership.team.clone_from(&self.settings.team);
            let (shares, membership) = (self.store.shares()?, &self.membership);
            self.store.change(|writer| {
                writer.join(membership).and_then(|()| writer.start_over(&shares, Timestamp::now()))
            })?;
            self.report.has_started_over = true;
        }
        Ok(())
    }

    /// Changes the store in the light of what the database has just said. The witness is written
    /// there first, so a backup that has it also has all of that.
    pub(crate) fn commit<T>(
        &mut self,
        work: impl FnOnce(&mut Writer<'_>, Timestamp) -> Result<T, StoreError>,
    ) -> Result<T> {
        let upsert = "INSERT INTO sakshi.members (id, name) VALUES ($1, $2) ON CONFLICT (id)
            DO UPDATE SET name = $2, seen = DEFAULT, changed = DEFAULT RETURNING changed::text";
        let row = self.database.row(upsert, &[&self.membership.member, &self.membership.name])?;
        let witness: String = get(&row, "changed")?;
        Ok(self.store.change(|writer| {
            writer.set_bookmark(Bookmark::Witness, &witness)?;
            work(writer, Timestamp::now())
        })?)
    }
}
