//! A store's membership and shares, carried across a restore. A backup must not send a project to a
//! team that it has been taken from, or make two machines one member.

use jiff::Timestamp;
use rusqlite::Connection;
use sakshi_git::Project;
use sakshi_policy::Policy;

use crate::team::rows::TeamSection;
use crate::team::{Membership, Share, shares};
use crate::{Result, Writer, projects};

pub(super) struct PreservedMembership {
    membership: Option<Membership>,
    /// Each with its name in the team.
    shared: Vec<(Project, String)>,
}

impl PreservedMembership {
    pub(super) fn of(db: &Connection) -> Result<Self> {
        let named = |share: Share| Ok((projects::load(db, share.id)?, share.key));
        Ok(Self {
            membership: TeamSection::Member.json(db, 0, "")?,
            shared: shares(db)?.into_iter().map(named).collect::<Result<_>>()?,
        })
    }

    /// Writes these over a backup's. Returns the address of its team, if that is thereby left.
    pub(super) fn reapply(
        &self,
        writer: &mut Writer<'_>,
        policy: &Policy,
        now: Timestamp,
    ) -> Result<Option<String>> {
        let old = Self::of(writer.db)?;
        let is_ours =
            |it: &Membership| self.membership.as_ref().is_some_and(|we| we.team == it.team);
        let left = old.membership.filter(|it| !is_ours(it));
        if left.is_some() {
            writer.leave(policy, now)?;
        }
        for (project, _) in old.shared.iter().filter(|share| !self.shared.contains(share)) {
            writer.unshare(project, policy, now)?;
        }
        self.membership.iter().try_for_each(|membership| writer.join(membership))?;
        for (project, key) in &self.shared {
            writer.share(project, key)?;
        }
        Ok(left.map(|membership| membership.address))
    }

    /// Has the next sync compare everything, which brings back what the team has had since.
    pub(super) fn read_afresh(&self, writer: &mut Writer<'_>, now: Timestamp) -> Result<()> {
        match self.membership {
            Some(_) => writer.start_over(&shares(writer.db)?, now),
            None => Ok(()),
        }
    }
}
