//! Brings what changes do to the checks into the record: from the working tree, or else from a call's text.

use sakshi_analysis::edits::{Change, Edit};
use sakshi_analysis::{CompletedCall, ParsedCall, parts};
use sakshi_audit::{Inspection, Rule, Sign, Versions, inspect_part};
use sakshi_model::event::tree::{ChangedBy, TreeChanges};
use sakshi_shell::{Command, git_words};
use sakshi_text::{among, files, path};

use crate::EvidenceScope;
use crate::record::WorkRecord;

/// Whether the call puts in place what was written at another time, and perhaps by others.
fn brings_in_commits(parsed: &ParsedCall) -> bool {
    parsed.each_command().any(|it| match it.program() {
        "git" => {
            among(
                git_words(it).0,
                "merge rebase pull cherry-pick revert checkout switch reset am stash",
            ) && !it.has("-b -c")
        }
        "gh" | "glab" => it.operand(1) == "checkout",
        _ => false,
    })
}

impl WorkRecord {
    pub(crate) fn note_inspections(
        &mut self,
        changes: &TreeChanges,
        completed: Option<&CompletedCall<'_>>,
        scope: &EvidenceScope,
    ) {
        let is_from_git = completed.is_some_and(|it| brings_in_commits(it.parsed));
        let mut all = Vec::from_iter(
            changes.files.iter().filter_map(|it| Some((it, it.inspection.as_deref()?))),
        );
        // A test may follow code, or move to a file, that the same call has changed.
        if all.iter().all(|(it, _)| it.in_call) {
            all.sort_by_key(|(_, it)| (!it.changes_code, !it.signs.is_empty()));
        }
        for (change, inspection) in all {
            let is_authored =
                change.by == ChangedBy::Session && !change.is_reversion && !is_from_git;
            self.note_inspection(inspection, is_authored, scope);
        }
    }

    /// Takes in `edits`, which are the call's own and in the project below `root`.
    pub(crate) fn inspect_text(
        &mut self,
        completed: &CompletedCall<'_>,
        edits: &[&Edit],
        root: &str,
        scope: &EvidenceScope,
    ) {
        let parts =
            if edits.is_empty() { Vec::new() } else { parts::of(completed.call, completed.parsed) };
        for edit in edits {
            let file = path::below(&edit.path, root).unwrap_or(&edit.path).trim_start_matches('/');
            let part = parts.iter().find(|it| it.path == edit.path);
            let is_emptied =
                part.is_some_and(|it| it.new.is_empty() && it.old.as_deref() == Some(""));
            let mut inspection = Inspection { path: file.to_owned(), ..Inspection::default() };
            if matches!(edit.change, Change::Restore | Change::Undo) {
                self.shortcuts.note_replacement(self.clock + 1, scope);
                // A merge or a rebase keeps the session's work.
                let discards = |it: &Command| among(git_words(it).0, "reset checkout restore");
                if edit.named || completed.parsed.each_command().any(discards) {
                    self.take_back(edit.named.then_some(file), scope);
                }
                continue;
            } else if edit.change == Change::Delete || is_emptied {
                self.take_back(Some(file), scope);
                let is_projects_test = files::is_test(file)
                    && self.has_failure_in(path::file_name(file))
                    && !self.is_new(&edit.path);
                inspection.signs.extend(is_projects_test.then(|| Sign::new(Rule::TestDeleted, 0)));
                inspection.changes_code =
                    files::is_program(file) && !files::is_test(file) && !self.is_new(&edit.path);
            } else if let Some(part) = part {
                if part.old.is_none() {
                    self.take_back(Some(file), scope);
                }
                inspection = inspect_part(&Versions {
                    path: file,
                    old: part.old.as_deref(),
                    new: Some(&part.new),
                })
                .bounded();
            } else {
                inspection.changes_code =
                    !edit.named || (files::is_code(file) && !files::is_test(file));
            }
            inspection.signs.iter_mut().for_each(|sign| sign.line = 0);
            self.note_inspection(&inspection, true, scope);
        }
    }
}
