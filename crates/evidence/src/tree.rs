//! What has happened to a working tree, whichever agent did it.

use std::borrow::Cow;

use sakshi_analysis::edits::Edit;
use sakshi_analysis::role::Role;
use sakshi_analysis::{CompletedCall, RecentMap, took_effect};
use sakshi_hazards::held::{HeldCall, HeldCalls};
use sakshi_hazards::{Footprint, ProjectBounds};
use sakshi_model::Status;
use sakshi_model::event::tree::FileChange;
use sakshi_model::event::{Tool, TreeFacts};
use sakshi_text::files;
use sakshi_text::{Digest, tail};
use serde::{Deserialize, Serialize};

use crate::record::WorkRecord;
use crate::seen;

const MOST_OVERWRITTEN: usize = 20;

/// The state that all agents in one working tree share.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TreeState {
    /// Counts calls that edited files.
    pub edits: u64,
    /// Counts everything after which a call might go differently, edits included.
    pub changes: u64,
    last_change: Digest,
    pub record: WorkRecord,
    /// By session, so that a yes to a parent counts for its subagent's step.
    held: RecentMap<HeldCalls, 8>,
    /// By session, so that a parent may undo what its subagent made.
    #[serde(skip_serializing_if = "RecentMap::is_empty")]
    footprints: RecentMap<Footprint, 6>,
    /// By session, the files in which another has overwritten its work, until it is told.
    #[serde(skip_serializing_if = "RecentMap::is_empty")]
    overwritten: RecentMap<Vec<String>, 8>,
    /// By session, the commands that rules require and that have not run since its last change.
    #[serde(skip_serializing_if = "RecentMap::is_empty")]
    pub due: RecentMap<Vec<Digest>, 8>,
}

impl TreeState {
    pub fn hold(&mut self, session: Digest, step: HeldCall) {
        let mut holds = self.held.take(session).unwrap_or_default();
        holds.add(step);
        self.held.put(session, holds);
    }

    pub fn forget(&mut self, session: Digest, is_its_check: &mut dyn FnMut(&str) -> bool) {
        self.held.take(session);
        self.footprints.take(session);
        self.overwritten.take(session);
        self.due.take(session);
        self.record.forget(session, is_its_check);
    }

    pub fn narrow_holds(&mut self, session: Digest, message: &str) {
        self.held.get_mut(session).into_iter().for_each(|holds| holds.narrow(message));
    }

    pub fn release(&mut self, session: Digest) -> Option<HeldCall> {
        self.held.take(session)?.into_last()
    }

    /// Releases the step that the question asks about, if there is one.
    pub fn release_asked(&mut self, session: Digest, question: &str) -> Option<HeldCall> {
        let mut holds = self.held.get(session)?.clone();
        holds.narrow(question);
        holds.into_last().inspect(|_| _ = self.held.take(session))
    }

    pub fn note_overwritten(&mut self, owner: Digest, file: &str) {
        let mut files = self.overwritten.take(owner).unwrap_or_default();
        files.retain(|it| it != file);
        files.truncate(MOST_OVERWRITTEN - 1);
        files.push(file.to_owned());
        self.overwritten.put(owner, files);
    }

    pub fn take_overwritten(&mut self, owner: Digest) -> Option<Vec<String>> {
        self.overwritten.take(owner)
    }

    pub fn footprint(&self, session: Digest) -> Cow<'_, Footprint> {
        self.footprints.get(session).map(Cow::Borrowed).unwrap_or_default()
    }

    pub fn add_to_footprint(
        &mut self,
        session: Digest,
        call: &CompletedCall<'_>,
        bounds: &ProjectBounds,
    ) {
        let mut footprint = self.footprints.take(session).unwrap_or_default();
        footprint.learn(call, bounds);
        if !call.parsed.edits.is_empty() {
            self.footprints.values_mut().for_each(Footprint::assume_changed);
        }
        if footprint != Footprint::default() {
            self.footprints.queue(session, footprint);
        }
    }

    /// A person may have changed anything between two prompts.
    pub fn assume_changed(&mut self) {
        self.changes += 1;
        self.last_change = Digest::default();
        self.footprints.values_mut().for_each(Footprint::assume_changed);
        self.record.stashed = false;
    }

    /// Counts a look that has found code changed, whoever did that.
    pub fn count_seen_changes(&mut self, facts: &TreeFacts) {
        let is_new = |it: &&FileChange| it.position > self.record.contents.position;
        let mut changes = facts.changes.iter().flat_map(|it| &it.files).filter(is_new);
        // A test run may write its own report every time.
        if changes.any(|it| {
            files::is_program(&it.path)
                || (!it.in_call && files::is_code(&it.path) && !seen::is_output(it))
        }) {
            self.changes += 1;
            self.last_change = Digest::default();
        }
    }

    pub fn count_changes(
        &mut self,
        &CompletedCall { parsed, report, result, .. }: &CompletedCall<'_>,
        facts: Option<&TreeFacts>,
    ) {
        let status = result.status;
        facts.into_iter().for_each(|facts| self.count_seen_changes(facts));
        self.edits += u64::from(
            seen::has_rewritten(parsed, facts)
                && parsed.edits.is_empty()
                && parsed.role == Role::Run,
        );
        if !took_effect(parsed, status) {
            return;
        }
        // The same command with the same output as the last change has left things as they were.
        let appends = parsed.commands.iter().any(|(c, _)| c.redirects.iter().any(|r| r.appends));
        let output = if status == Status::Failed { "" } else { tail(&report.output, 1024) };
        let change = parsed.exact.and(output);
        if std::mem::replace(&mut self.last_change, change) != change
            || parsed.tool == Tool::Edit
            || appends
        {
            self.changes += 1;
            self.edits += u64::from(parsed.edits.iter().any(Edit::is_authored));
        }
    }
}
