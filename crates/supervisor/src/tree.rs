//! What has happened to a working tree, whichever agent did it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::asking::held::{Held, Holds};
use crate::digest::Digest;
use crate::event::{Report, Tool};
use crate::evidence::record::Record;
use crate::hazard::{Finished, Footprint, Territory};
use crate::perception::Act;
use crate::perception::check::CheckKind;
use crate::perception::edits::Edit;
use crate::perception::result::Status;
use crate::perception::role::{self, Role};
use crate::recent::Recent;
use crate::text::tail;

/// The state that all agents in one working tree share.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tree {
    /// Counts calls that edited files.
    pub(crate) edits: u64,
    /// Counts everything after which a call might go differently, edits included.
    pub(crate) changes: u64,
    last_change: Digest,
    pub(crate) record: Record,
    /// By session, so that a yes to a parent counts for its subagent's step.
    held: Recent<Holds, 8>,
    /// By session, so that a parent may undo what its subagent made.
    #[serde(skip_serializing_if = "Recent::is_empty")]
    footprints: Recent<Footprint, 6>,
}

impl Tree {
    pub(crate) fn hold(&mut self, session: Digest, step: Held) {
        let mut holds = self.held.take(session).unwrap_or_default();
        holds.add(step);
        self.held.put(session, holds);
    }

    pub(crate) fn forget(&mut self, session: Digest, is_its_check: &mut dyn FnMut(&str) -> bool) {
        self.held.take(session);
        self.footprints.take(session);
        self.record.forget(session, is_its_check);
    }

    pub(crate) fn narrow_holds(&mut self, session: Digest, message: &str) {
        self.held.get_mut(session).into_iter().for_each(|holds| holds.narrow(message));
    }

    pub(crate) fn release(&mut self, session: Digest) -> Option<Held> {
        self.held.take(session)?.into_last()
    }

    /// Releases the step that the question asks about, if there is one.
    pub(crate) fn release_asked(&mut self, session: Digest, question: &str) -> Option<Held> {
        let mut holds = self.held.get(session)?.clone();
        holds.narrow(question);
        holds.into_last().inspect(|_| _ = self.held.take(session))
    }

    pub(crate) fn footprint(&self, session: Digest) -> Cow<'_, Footprint> {
        self.footprints.get(session).map(Cow::Borrowed).unwrap_or_default()
    }

    pub(crate) fn add_to_footprint(
        &mut self,
        session: Digest,
        call: &Finished<'_>,
        territory: &Territory,
    ) {
        let mut footprint = self.footprints.take(session).unwrap_or_default();
        footprint.learn(call, territory);
        if !call.act.edits.is_empty() {
            self.footprints.values_mut().for_each(Footprint::unsettle);
        }
        if footprint != Footprint::default() {
            self.footprints.queue(session, footprint);
        }
    }

    /// A person may have changed anything between two prompts.
    pub(crate) fn unsettle(&mut self) {
        self.changes += 1;
        self.last_change = Digest::default();
        self.footprints.values_mut().for_each(Footprint::unsettle);
        self.record.stashed = false;
    }

    pub(crate) fn record(&mut self, act: &Act, report: &Report, status: Status) {
        if !took_effect(act, status) {
            return;
        }
        // The same command with the same output as the last change has left things as they were.
        let appends = act.commands.iter().any(|(c, _)| c.redirects.iter().any(|r| r.appends));
        let output = if status == Status::Failed { "" } else { tail(&report.output, 1024) };
        let change = act.exact.and(output);
        if std::mem::replace(&mut self.last_change, change) != change
            || act.tool == Tool::Edit
            || appends
        {
            self.changes += 1;
            self.edits += u64::from(act.edits.iter().any(Edit::is_authored));
        }
    }
}

/// Whether the call may have changed something. Of a failed call, only the commands before the
/// last are believed to have worked.
pub(crate) fn took_effect(act: &Act, status: Status) -> bool {
    let changes = |role| matches!(role, Role::Change | Role::Run | Role::Check(CheckKind::Build));
    let mut roles = act.commands.iter().map(|(_, role)| *role).filter(|role| !role.only_looks());
    let sets_variables = act
        .commands
        .iter()
        .any(|(command, _)| role::changes_shell(command) && command.program() != "cd");
    match status {
        Status::NotRun => false,
        _ if sets_variables && act.check().is_some() => true,
        Status::Failed => {
            roles.next_back();
            roles.any(|role| role == Role::Change)
                || (!act.edits.is_empty()
                    && act.tool == Tool::Shell
                    && (act.check().is_some() || act.commands.len() > 1)
                    && act.role != Role::Change)
        }
        _ if act.role == Role::Inert => {
            act.commands.iter().any(|(command, _)| role::changes_shell(command))
        }
        _ => changes(act.role) || roles.any(changes) || !act.edits.is_empty(),
    }
}
