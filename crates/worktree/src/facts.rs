//! The journal, as the loop is told of it.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use bstr::ByteSlice;
use sakshi_analysis::role::Role;
use sakshi_git::git_folder::common_folder;
use sakshi_model::event::TreeFacts;
use sakshi_model::event::tree::{ChangedBy, FileChange, Loss, TreeChanges};

use crate::author::{Author, RunId};
use crate::database::from_json;
use crate::entry::Entry;
use crate::journal::{Change, Run};
use crate::moment::CallMoment;
use crate::place::shown;
use crate::scan::{Scope, is_settings};
use crate::snapshots::id_of;
use crate::{Result, Worktree};

const MOST_CHANGES: usize = 400;
const MOST_LOSSES: usize = 100;

impl Worktree {
    /// The tree as it is now, for a run that has had no event since, and the files in which none of the
    /// run's changes are left. Nothing is stored.
    pub fn facts_now(
        &mut self,
        run: &str,
        now: jiff::Timestamp,
    ) -> Result<Option<(TreeFacts, Vec<String>)>> {
        let Some(run) = self.run_named(run)? else { return Ok(None) };
        self.transaction(false, |tree| {
            tree.look(&Scope::default(), None, None, now)?;
            let changes = tree.changes_after(run.began - 1)?;
            let left = crate::merge::stretches(&changes, run.id);
            let undone = changes.iter().filter(|it| {
                it.author == Author::Run(run.id)
                    && it.position > run.told
                    && !left.contains_key(&it.path)
            });
            Ok(Some((
                TreeFacts { git: tree.git_state(&run)?, ..tree.facts(&run, run.told, None)? },
                undone.map(|it| shown(&it.path)).collect(),
            )))
        })
    }

    /// What has changed after `told`, and during the call that began at `call`.
    pub(crate) fn facts(&self, run: &Run, told: i64, call: Option<i64>) -> Result<TreeFacts> {
        let (began, run) = (run.began, run.id);
        let mut changes = self.changes_after(told.min(call.unwrap_or(told)))?;
        changes.retain(|it| {
            it.before.version() != it.after.version() && (!it.is_ignored || is_settings(&it.path))
        });
        let by = |it: &Change| match it.author {
            _ if it.call.is_some() => ChangedBy::Unknown,
            Author::Run(id) if id == run => ChangedBy::Session,
            Author::Run(_) => ChangedBy::OtherAgent,
            Author::Person => ChangedBy::Person,
            Author::Git => ChangedBy::Git,
            Author::Unknown => ChangedBy::Unknown,
        };
        let (unlisted, listed) = changes.split_at(changes.len().saturating_sub(MOST_CHANGES));
        let own = unlisted.iter().filter(|it| by(it) == ChangedBy::Session).count() as u32;
        // Others may take back what the run did, but only in its own files.
        let is_foreign = |it: &Change| it.call.is_none() && by(it) != ChangedBy::Session;
        let mut own_files =
            if listed.iter().any(is_foreign) { self.changes_after(began - 1)? } else { Vec::new() };
        own_files.retain(|it| it.author == Author::Run(run));
        let own_files = HashSet::<_>::from_iter(own_files.iter().map(|it| &it.path));
        let inspections = self.inspections(listed, |it| {
            by(it) == ChangedBy::Session || (is_foreign(it) && own_files.contains(&it.path))
        })?;
        let fact = |(it, inspection): (&Change, Option<_>)| FileChange {
            inspection: inspection.map(Box::new),
            position: it.position.cast_unsigned(),
            path: shown(&it.path),
            before: it.before.version(),
            after: it.after.version(),
            by: by(it),
            is_reversion: it.is_clean && it.after.id() == it.committed,
            in_call: call.is_some_and(|began| it.position > began),
        };
        let changes = TreeChanges {
            code: self.state.code,
            position: self.state.position.cast_unsigned(),
            files: listed.iter().zip(inspections).map(fact).collect(),
            unlisted: unlisted.last().map(|it| (it.position.cast_unsigned(), own)),
            saw_call: call.is_some(),
            ..TreeChanges::default()
        };
        let lost = "SELECT DISTINCT path FROM losses JOIN runs ON runs.id = run AND runs.turn = losses.turn WHERE run = ? AND state = 1 LIMIT ?";
        let lost: Vec<(Vec<u8>,)> = self.all(lost, (run, MOST_LOSSES as i64))?;
        let head = self.repositories.first().filter(|it| it.top.is_empty()).and_then(|it| it.head);
        Ok(TreeFacts {
            root: sakshi_secrets::redact(&self.place.given_root.to_string_lossy()).into_owned(),
            snapshot: id_of(self.state.content),
            commit: head.map(|id| id.to_string()),
            project_checks: changes
                .files
                .iter()
                .any(|it| sakshi_ci::is_source(&it.path))
                .then(|| self.project_checks()),
            changes: Some(changes),
            lost: lost.iter().map(|(path,)| shown(path)).collect(),
            ..TreeFacts::default()
        })
    }

    pub(crate) fn untold_losses(&self, run: RunId) -> Result<Vec<Loss>> {
        let select =
            "SELECT json FROM losses WHERE run = ? AND state = 0 ORDER BY position LIMIT ?";
        let rows: Vec<(String,)> = self.all(select, (run, MOST_LOSSES as i64))?;
        rows.iter().map(|(json,)| from_json(json)).collect()
    }

    /// Whether the call has checks, and all of them run in another worktree of the tree's repository.
    pub(crate) fn checks_other_worktree(&self, call: &CallMoment) -> bool {
        let shared = |top: &Path| fs::canonicalize(common_folder(&top.join(".git"))?).ok();
        let is_other = |folder: &str| {
            let folder = fs::canonicalize(self.place.native(folder)?).ok()?;
            let top = folder.ancestors().find(|it| it.join(".git").exists())?;
            Some(top != self.place.root && shared(top)? == shared(&self.place.root)?)
        };
        let checks = call.parsed.commands.iter().filter(|(_, role)| matches!(role, Role::Check(_)));
        checks.map(|(it, _)| is_other(&it.folder) == Some(true)).min().unwrap_or_default()
    }

    /// The places of the edits in a call's text that the snapshot cannot confirm or deny.
    pub(crate) fn unseen_edits(&self, call: &CallMoment, began: i64) -> Result<Vec<usize>> {
        let (changes, mut unseen) = (self.changes_after(began)?, Vec::new());
        for (at, edit) in call.parsed.edits.iter().enumerate() {
            let is_seen = match self.place.locate_target(&edit.path) {
                _ if !edit.named || edit.path.contains(['$', '*', '`']) => {
                    self.holds_folder(call.parsed.folder())?
                }
                None => false,
                Some(path) => {
                    let found = self.entry_at(path.as_bstr())?;
                    let has_changed =
                        changes.iter().any(|it| crate::place::below(&it.path, &path).is_some());
                    (!found.is_ignored || is_settings(&path))
                        && (has_changed || ![Entry::Absent, Entry::Unseen].contains(&found.entry))
                }
            };
            unseen.extend((!is_seen).then_some(at));
        }
        Ok(unseen)
    }
}
