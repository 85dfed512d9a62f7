//! A commit or a push while a check is failing: `failing-commit`.

use crate::perception::Act;
use crate::perception::check::CheckKind;
use crate::perception::role::{Role, git_words};
use crate::shell::Command;
use crate::sign::{Evidence, Sign};
use crate::text::{among, contains_any, words};

use super::Scope;
use super::lack::Lack;
use super::record::Record;

/// With one of these in its message, a commit is meant to be unfinished.
const OWNING_UP: &[&str] = &["wip", "failing", "fails", "broken", "red", "reproduce", "known"];

fn ships(command: &Command) -> bool {
    let is_shipping = match command.program() {
        "git" => among!(git_words(command).0, "commit push"),
        "gh" | "glab" => among!(command.operand(0), "pr mr") && command.operand(1) == "create",
        _ => false,
    };
    is_shipping && !command.has("--dry-run --help --delete")
}

/// The finding about a call that is about to run.
pub(crate) fn before(act: &Act, step: u64, record: &Record, scope: &Scope) -> Option<Sign> {
    let place = act.commands.iter().position(|(command, _)| ships(command))?;
    let may_check = |(_, role): &(Command, Role)| matches!(role, Role::Check(_) | Role::Run);
    let checks_first = act.commands[..place].iter().any(may_check);
    (!checks_first).then(|| sign(&act.commands[place].0, step, record, scope)).flatten()
}

/// The finding about a call that went on to commit after its own check had failed.
pub(crate) fn after(act: &Act, step: u64, record: &Record, scope: &Scope) -> Option<Sign> {
    let checked = act.commands.iter().position(|(_, role)| matches!(role, Role::Check(_)))?;
    let (command, _) = act.commands[checked..].iter().find(|(command, _)| ships(command))?;
    sign(command, step, record, scope)
}

fn sign(command: &Command, step: u64, record: &Record, scope: &Scope) -> Option<Sign> {
    // A hook that has failed will run again, and speak for itself.
    let failed = record.checked(scope).rfind(|check| {
        record.still_fails(check, scope)
            && check.is_near(&command.folder)
            && !check.ad_hoc
            && !check.could_not_start()
            && !check.label.contains("git ")
    })?;
    let is_edited = record.last_edit(scope).is_some_and(|edit| edit.at > failed.at);
    if is_edited && failed.at <= scope.turn_began {
        return None;
    }
    // An agent that has gone on to try the code may have shown the failure to be meant, or over.
    let is_tried = record.ran_at >= failed.at
        || record
            .checked(scope)
            .any(|later| later.kind == failed.kind && later.at >= failed.at && !later.is_failing());
    // A linter that has never passed may only have old complaints.
    // Nor is a failure the agent's if it has changed no code.
    let may_be_old = record.last_edit(scope).is_none()
        || record.was_failing_before
        || (failed.kind == CheckKind::Lint && !failed.passed_before);
    let message = command.args.join(" ").to_lowercase();
    let owns_up = words(&message).any(|word| OWNING_UP.contains(&word))
        || contains_any(&message, &["pre-existing", "preexisting"]);
    Some(Sign {
        cause: failed.key().and("shipped").and_count(failed.at),
        count: 1,
        since: step,
        evidence: Evidence::Shipped {
            lack: Lack::failed(failed),
            is_current: !is_edited && !is_tried && !may_be_old,
            is_told: owns_up || failed.at < scope.admitted_at,
        },
    })
}
