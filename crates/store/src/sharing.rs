//! Starting and ending what is shared with a team, which touches memories, asks and runs alike.

use jiff::Timestamp;
use sakshi_git::{Project, forges};
use sakshi_policy::Policy;
use sakshi_secrets::untrusted::label;

use crate::team::rows::{TeamSection, shared_as};
use crate::team::{Bookmark, Share, runs};
use crate::{Result, Store, StoreError, Writer};

impl Store {
    /// Gives each share that has one of the [former names](Share::former_keys) its present one.
    pub fn rename_shares(&mut self) -> Result<()> {
        for share in self.shares()? {
            let key = forges::common_name(&share.key);
            if key != share.key {
                self.change(|writer| {
                    TeamSection::Shared.set(writer.db, share.id, "", &key)?;
                    let (project, mark) = Bookmark::Memories(&share).place();
                    TeamSection::Marks.remove(writer.db, project, mark)?;
                    writer.offer_afresh(share.id)
                })?;
            }
        }
        Ok(())
    }
}

impl Writer<'_> {
    /// Ends every share and the membership. Memories stay, whoever wrote them.
    pub fn leave(&mut self, policy: &Policy, now: Timestamp) -> Result<()> {
        self.unlink_asks(None, policy, now)?;
        // Without their replicas, teammates' memories would go up as new ones after a return.
        self.db.execute("DELETE FROM team WHERE book != ?", [TeamSection::Replicas])?;
        Ok(())
    }

    /// Shares a project under a name, with the memories and the waiting asks that it has already.
    pub fn share(&mut self, project: &Project, key: &str) -> Result<Share> {
        if key.is_empty() || label(key) != key {
            let fault = "a project's name in a team is one short line without secrets";
            return Err(StoreError::Refused(fault.to_owned()));
        }
        let id = self.project_id(project)?;
        let share = Share { id, project: project.name().to_owned(), key: key.to_owned() };
        match shared_as(self.db, id)? {
            Some(known) if known == key => return Ok(share),
            Some(known) => {
                let fault =
                    format!("it is shared as `{known}`; `sakshi team share --stop` ends that");
                return Err(StoreError::Refused(fault));
            }
            None => TeamSection::Shared.set(self.db, id, "", key)?,
        }
        self.offer_afresh(id)?;
        self.link_asks(&share)?;
        Ok(share)
    }

    /// Stops sharing a project. What has gone up stays there. False if it was not shared.
    pub fn unshare(&mut self, project: &Project, policy: &Policy, now: Timestamp) -> Result<bool> {
        let id = self.project_id(project)?;
        let was_shared = shared_as(self.db, id)?.is_some();
        let delete = "DELETE FROM team WHERE project = ? AND book != ?";
        self.db.execute(delete, (id, TeamSection::Replicas))?;
        self.unlink_asks(Some(id), policy, now)?;
        Ok(was_shared)
    }

    /// For a database that has lost something: all is to be read again, and all offered again.
    pub fn start_over(&mut self, shares: &[Share], now: Timestamp) -> Result<()> {
        self.db.execute("DELETE FROM team WHERE book = ?", [TeamSection::Marks])?;
        shares.iter().try_for_each(|share| self.offer_afresh(share.id))?;
        self.offer_asks_afresh(now)
    }

    fn offer_afresh(&mut self, project: i64) -> Result<()> {
        crate::memory::merging::offer_all(self.db, project)?;
        runs::offer_all(self.db, project)
    }
}
