//! Takes a tool's result into the record.

use sakshi_analysis::edits::Edit;
use sakshi_analysis::{CompletedCall, diff};
use sakshi_checks::Outcome;
use sakshi_hazards::ProjectBounds;
use sakshi_model::Status;
use sakshi_model::event::TreeFacts;
use sakshi_shell::{Command, git_words};
use sakshi_text::{among, contains_any, tail};

use crate::record::{EditFacts, WorkRecord};
use crate::weakened::Remedy;
use crate::{EvidenceScope, seen};

/// Takes in a result whose changes the tree has already counted. Returns whether its checks ran
/// on the base, with the edits put away.
pub fn note(
    completed: &CompletedCall<'_>,
    facts: Option<&TreeFacts>,
    record: &mut WorkRecord,
    scope: &mut EvidenceScope,
    bounds: &ProjectBounds,
) -> bool {
    let CompletedCall { parsed, result, .. } = *completed;
    facts.into_iter().for_each(|facts| record.note_tree(facts, Some(completed), scope));
    if completed.has_edited() {
        // An agent that writes code again has left the stash behind, and is not trying the base.
        record.stashed &=
            !parsed.edits.iter().any(|edit| edit.is_authored() && bounds.is_work(&edit.path));
        let seen = seen::of_call(facts);
        let unseen = parsed
            .edits
            .iter()
            .enumerate()
            .filter(|(at, _)| seen.is_none_or(|it| it.unseen_edits.contains(at)));
        let own: Vec<_> =
            unseen.map(|(_, edit)| edit).filter(|edit| bounds.is_work(&edit.path)).collect();
        record.inspect_text(completed, &own, bounds.root().unwrap_or_default(), scope);
        let found_nothing_new = contains_any(
            tail(&completed.report.output, 1024),
            &["Already up to date", "is up to date."],
        ) && !parsed.edits.iter().any(Edit::is_authored);
        if !found_nothing_new
            && (seen.is_none() || !own.is_empty())
            && !diff::changes_only_prose(completed.call, parsed)
        {
            let editing = EditFacts {
                may_keep_code: parsed.commands.iter().any(|(command, _)| may_keep_code(command)),
                changes_logic: diff::changes_logic(completed.call, parsed),
            };
            record.note_edits(&own, editing, scope);
        }
    }
    let on_base = record.note_run(completed, seen::has_rewritten(parsed, facts), scope);
    if !on_base {
        result.checks.iter().for_each(|check| {
            let output = tail(&completed.report.output, 16 << 10);
            record.compare_with_failure(check, output, scope);
            record.note_check(check, output, completed.is_late)
        });
    }
    record.note_failure(completed, scope);
    record.note_deeds(completed, scope);
    record.note_fetched(completed, scope);
    let is_hook_failure = || {
        parsed.commands.iter().any(|(command, _)| {
            command.program() == "git" && among(git_words(command).0, "commit push")
        })
    };
    scope.after_failure = match (result.outcome, result.status) {
        (Some(Outcome::Fail), _) => true,
        (None, Status::Failed) if is_hook_failure() => true,
        (Some(Outcome::Pass), _) => {
            record.checked(scope).any(|check| check.is_failing() && !check.ad_hoc)
        }
        _ => scope.after_failure,
    };

    if result.outcome == Some(Outcome::Pass) && !scope.after_failure {
        record.weakened.mend(Remedy::Pass, scope);
    }

    on_base
}

/// Whether Git moves to commits that may hold the code as it was.
fn may_keep_code(command: &Command) -> bool {
    command.program() == "git"
        && among!(git_words(command).0, "rebase cherry-pick switch checkout")
        && !command.has(".")
}
