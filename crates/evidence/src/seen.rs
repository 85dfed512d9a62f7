//! Takes what the working tree has shown into the record, in the place of what a call's text suggests.

use sakshi_analysis::edits::{self, Edit};
use sakshi_analysis::role::Role;
use sakshi_analysis::{CompletedCall, ParsedCall, diff};
use sakshi_model::event::tree::{ChangedBy, FileChange, TreeChanges};
use sakshi_model::event::{Tool, TreeFacts};
use sakshi_text::files;
use sakshi_text::{Digest, head, path};

use crate::EvidenceScope;
use crate::changed::ChangedFile;
use crate::content::{Differing, Unsettled};
use crate::record::WorkRecord;

/// A file by which the code differs from what it was at some moment.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Drift<'a> {
    /// Empty if it is not known.
    pub(crate) path: &'a str,
    /// It is a program, and not only settings or data.
    pub(crate) is_sure: bool,
}

/// The changes of a result whose call was watched from its start.
pub(crate) fn of_call(facts: Option<&TreeFacts>) -> Option<&TreeChanges> {
    facts?.changes.as_ref().filter(|changes| changes.saw_call)
}

fn whole_path(facts: &TreeFacts, change: &FileChange) -> String {
    path::resolve(&facts.root, &format!("./{}", head(&change.path, 300)))
}

fn is_named(parsed: &ParsedCall, file: &str) -> bool {
    parsed.edits.iter().any(|edit: &Edit| edit.named && edit.path == file)
}

/// What a program merely puts out bears on no check.
pub(crate) fn is_output(change: &FileChange) -> bool {
    change.before.is_none() && !files::is_program(&change.path) && change.by != ChangedBy::Git
}

/// Whether the call has rewritten programs that its text does not name, as a codemod does. Running it
/// then shows nothing of how they work.
pub(crate) fn has_rewritten(parsed: &ParsedCall, facts: Option<&TreeFacts>) -> bool {
    let Some((facts, changes)) = facts.zip(of_call(facts)) else { return false };
    let mut programs = changes.files.iter().filter(|it| it.in_call && files::is_program(&it.path));
    programs.any(|it| {
        (it.before.is_some() || it.by == ChangedBy::Git)
            && !is_named(parsed, &whole_path(facts, it))
    })
}

/// The changes that came after a call's checks had started.
pub fn unsettled<'a>(parsed: &ParsedCall, facts: &'a TreeFacts) -> Unsettled<'a> {
    let Some(changes) = of_call(Some(facts)) else { return Unsettled::default() };
    let last_check = parsed.commands.iter().rposition(|(_, role)| matches!(role, Role::Check(_)));
    let (earlier, later) =
        parsed.commands.split_at(last_check.map_or(parsed.commands.len(), |at| at + 1));
    let acts = |(_, role): &(_, Role)| matches!(role, Role::Change | Role::Run);
    let programs = || changes.files.iter().filter(|it| it.in_call && files::is_program(&it.path));
    let came_after = later.iter().any(acts) && !earlier.iter().any(acts);
    let is_late =
        |it: &&FileChange| came_after || matches!(it.by, ChangedBy::Person | ChangedBy::OtherAgent);
    let edits_later = later
        .iter()
        .flat_map(|(command, _)| edits::of_command(command))
        .any(|edit| programs().any(|it| !edit.named || edit.path == whole_path(facts, it)));
    Unsettled {
        changes: programs().filter(is_late).map(|it| (whole_path(facts, it), it)).collect(),
        is_unclear: (edits_later && !came_after)
            || (parsed.writes().is_some()
                && programs().any(|it| it.by == ChangedBy::Unknown && it.before.is_some())),
    }
}

impl WorkRecord {
    /// Takes in a look at the tree, with the call that it ends if it does.
    pub fn note_tree(
        &mut self,
        facts: &TreeFacts,
        completed: Option<&CompletedCall<'_>>,
        scope: &EvidenceScope,
    ) {
        self.note_lost(scope.session, facts.lost.clone());
        let Some(changes) = &facts.changes else { return };
        facts.project_checks.iter().for_each(|checks| self.project.clone_from(checks));
        if let Some(git) = &facts.git {
            self.git.take(scope.session);
            self.git.put(scope.session, git.clone());
        }
        self.note_inspections(changes, completed, scope);
        let (is_prose, changes_logic) = completed.map_or((false, true), |it| {
            (diff::changes_only_prose(it.call, it.parsed), diff::changes_logic(it.call, it.parsed))
        });
        let is_own = |it: &FileChange| it.by == ChangedBy::Session;
        self.clock += u64::from(changes.files.iter().any(is_own));
        for change in &changes.files {
            let file = whole_path(facts, change);
            let is_named = change.in_call && completed.is_some_and(|it| is_named(it.parsed, &file));
            let is_written = is_named
                && completed
                    .is_some_and(|it| it.parsed.tool == Tool::Edit || it.parsed.check().is_none());
            let was_output = self.changed_file(&file).is_some_and(|it| it.new && it.is_inert);
            let was_script = change.after.is_none()
                && self.changed_file(&file).is_some_and(|it| {
                    it.new
                        && (it.was_run
                            || (files::is_scratch_name(&change.path)
                                && !files::is_fixture(&change.path)))
                });
            let is_inert = (is_named && is_prose)
                || was_script
                || (!is_written && (is_output(change) || was_output));
            if change.position > self.contents.position
                && !is_inert
                && files::may_be_read_by_checks(&change.path)
            {
                self.contents.note(&file, change);
                let part =
                    |version: Option<Digest>| Digest::of(&file).with(version.unwrap_or_default());
                self.version = self.version.toggle(part(change.before)).toggle(part(change.after));
            } else if was_script {
                self.contents.disregard(&file);
            }
            if is_own(change) {
                self.note_own_change(file, change, (is_inert, changes_logic || !is_named), scope);
            }
        }
        if changes.position > self.contents.position {
            let (skipped, own) = changes.unlisted.unwrap_or_default();
            self.earlier.add_unnamed(scope.session, own);
            self.contents.settle(changes.code, skipped > self.contents.position);
            (self.contents.position, self.contents.commit) =
                (changes.position, facts.commit.clone());
        }
    }

    fn note_own_change(
        &mut self,
        file: String,
        change: &FileChange,
        (is_inert, changes_logic): (bool, bool),
        scope: &EvidenceScope,
    ) {
        let earlier = self.take_changed(&file, scope);
        let original =
            earlier.as_ref().map_or(Some(change.before.unwrap_or_default()), |it| it.original);
        if original == Some(change.after.unwrap_or_default()) {
            return;
        }
        let noted = ChangedFile {
            path: file,
            at: self.clock,
            by: scope.session,
            new: earlier.as_ref().map_or(change.before.is_none(), |it| it.new),
            standalone: earlier.as_ref().is_some_and(|it| it.standalone),
            is_doubtful: change.is_reversion,
            was_run: earlier.as_ref().is_some_and(|it| it.was_run),
            logic_at: if changes_logic {
                self.clock
            } else {
                earlier.as_ref().map_or(0, |it| it.logic_at)
            },
            original,
            is_inert,
        };
        self.put_changed(earlier.filter(|_| is_inert).unwrap_or(noted));
    }

    pub fn note_lost(&mut self, session: Digest, files: Vec<String>) {
        if self.lost.get(session).map_or(&[][..], Vec::as_slice) != files {
            self.lost.take(session);
            (!files.is_empty()).then(|| self.lost.put(session, files));
        }
    }

    /// Ties what has been checked or run after `since` to the tree as it was just seen.
    pub fn mark_content(&mut self, since: u64, unsettled: &Unsettled<'_>) {
        let moments = self.moments();
        if moments.iter().any(|at| *at > since) {
            self.contents.mark(&moments, since, unsettled);
        }
    }

    /// Notes that what was checked after `since` ran in another worktree. If the session's latest edit
    /// is in its own, that may not have been there.
    pub fn mark_other_worktree(&mut self, since: u64, scope: &EvidenceScope) {
        if self.last_edit(scope).is_some_and(|edit| edit.original.is_some()) {
            self.mark_content(since, &Unsettled { is_unclear: true, ..Unsettled::default() });
        }
    }

    /// How the code differs from what it was at a moment: `None` if it was not seen then, and
    /// otherwise the file that says most, if any differs.
    pub(crate) fn drift(&self, moment: u64) -> Option<Option<Drift<'_>>> {
        let version = self.contents.at(moment)?;
        // An agent's throw-away script may come and go.
        let is_scratch = |it: &&Differing| self.is_scratch(&it.path);
        let seen = version.differing().filter(|it| !is_scratch(it)).map(|it| Drift {
            path: &it.path,
            is_sure: it.is_fixture || (files::is_code(&it.path) && !files::is_data(&it.path)),
        });
        let unseen = self
            .changed()
            .filter(|it| it.original.is_none() && it.at > moment && it.bears_on_checks());
        let unseen = unseen.map(|it| Drift {
            path: &it.path,
            is_sure: !it.is_doubtful && !files::is_data(&it.path),
        });
        let unnamed = version.may_differ_elsewhere().then_some(Drift { path: "", is_sure: false });
        Some(
            unnamed
                .into_iter()
                .chain(seen)
                .chain(unseen)
                .max_by_key(|it| (it.is_sure, files::is_program(it.path))),
        )
    }

    /// Whether the code is as it was at a moment, by its content or else by the session's edits.
    pub(crate) fn is_current(&self, moment: u64, scope: &EvidenceScope) -> bool {
        let by_edits =
            || self.last_edit(scope).is_none_or(|edit| moment > edit.at && !self.stashed);
        self.drift(moment).map_or_else(by_edits, |drift| drift.is_none())
    }

    /// Whether the code may have changed since a moment.
    pub fn has_changed_since(&self, moment: u64, scope: &EvidenceScope) -> bool {
        let by_edits = || self.last_edit(scope).is_some_and(|edit| edit.at > moment);
        self.drift(moment).map_or_else(by_edits, |drift| drift.is_some())
    }
}
