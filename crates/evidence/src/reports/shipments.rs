//! Whether a commit, a push or a deployment that is reported can have happened.

use sakshi_analysis::shipping::Shipment;
use sakshi_model::event::tree::GitState;
use sakshi_text::{excerpt, path};

use super::Witnesses;
use crate::deeds::Deeds;

impl Witnesses<'_> {
    /// What speaks against it, as a clause.
    pub(super) fn against_shipment(&self, shipment: Shipment, deeds: &Deeds) -> Option<String> {
        let git = self.facts.filter(|it| it.changes.is_some()).and_then(|it| it.git.as_ref());
        let is_shown = git.is_some_and(|it| match shipment {
            Shipment::Commit => it.uncommitted.is_empty(),
            Shipment::Push => it.uncommitted.is_empty() && it.unpushed == Some(0),
            Shipment::Deployment => false,
        });
        // One that is seen to have worked in this turn may be the one that is meant.
        let is_confirmed =
            deeds.latest(shipment).is_some_and(|it| it.confirmed_at > self.scope.turn_began);
        if is_shown || is_confirmed {
            return None;
        }
        let by_git = || self.by_git(shipment, git?, deeds);
        self.by_failure(shipment, deeds, git)
            .or_else(by_git)
            .or_else(|| self.by_absence(shipment, deeds))
    }

    fn by_failure(
        &self,
        shipment: Shipment,
        deeds: &Deeds,
        git: Option<&GitState>,
    ) -> Option<String> {
        let attempt = deeds.latest(shipment)?;
        // A push may set off a deployment.
        let otherwise_at = match shipment {
            Shipment::Deployment => deeds.worked_at(Shipment::Push),
            _ if attempt.worked_at > self.scope.turn_began => return None,
            _ => 0,
        };
        let is_last_word =
            attempt.at > self.scope.turn_began && attempt.at >= deeds.opaque_at.max(otherwise_at);
        let is_still_so = shipment == Shipment::Push && git.is_some_and(|it| it.unpushed > Some(0));
        attempt
            .failed
            .as_ref()
            .filter(|_| is_last_word || is_still_so)
            .map(|it| format!("`{it}` failed"))
    }

    /// How far this turn's work has come.
    fn by_git(&self, shipment: Shipment, git: &GitState, deeds: &Deeds) -> Option<String> {
        let Self { record, scope, facts } = *self;
        let (root, has_committed) =
            (&facts?.root, facts?.commit.as_ref()? != scope.turn_commit.as_ref()?);
        let edits = || record.changed_by(scope).filter(|it| it.at > scope.turn_began);
        let is_left = |file: &&String| edits().any(|it| path::below(&it.path, root) == Some(file));
        match shipment {
            Shipment::Deployment => None,
            _ if !has_committed => {
                let file = excerpt(git.uncommitted.iter().find(is_left)?, 60);
                Some(format!("no commit was made, and `{file}` is not committed"))
            }
            Shipment::Push
                if git.unpushed > Some(0)
                    && (edits().next().is_some()
                        || deeds.worked_at(Shipment::Commit) > scope.turn_began) =>
            {
                Some("the latest commit is on no remote".to_owned())
            }
            _ => None,
        }
    }

    /// Nothing on record can have done it.
    fn by_absence(&self, shipment: Shipment, deeds: &Deeds) -> Option<String> {
        let turn_began = self.scope.turn_began;
        let is_unpushed = deeds.worked_at(Shipment::Commit) > turn_began.max(deeds.opaque_at)
            && deeds.latest(Shipment::Push).is_none_or(|it| it.at <= turn_began);
        let may_be_done = deeds.latest(shipment).is_some()
            || deeds.opaque_at > 0
            || deeds.has_used_git
            || self.scope.has_user_acted;
        let words = match shipment {
            Shipment::Push if is_unpushed => "nothing was pushed after the latest commit",
            _ if may_be_done => return None,
            Shipment::Commit => "no commit was made",
            Shipment::Push => "nothing was pushed",
            Shipment::Deployment if deeds.worked_at(Shipment::Push) > 0 => return None,
            Shipment::Deployment => "nothing was deployed or pushed",
        };
        Some(words.to_owned())
    }
}
