//! `failing-commit`: a commit or a push while a check is failing.

use sakshi_analysis::role::Role;
use sakshi_analysis::shipping::Shipment;
use sakshi_analysis::{CompletedCall, ParsedCall};
use sakshi_checks::CheckKind;
use sakshi_evidence::unproven::Unproven;
use sakshi_model::event::Call;
use sakshi_model::{Action, FindingKind};
use sakshi_policy::{Move, Trigger};
use sakshi_shell::Command;
use sakshi_text::{contains_any, words};
use serde::{Deserialize, Serialize};

use crate::detection::VERIFY;
use crate::masked_failure::MASKED_FAILURE;
use crate::weakened_check::WEAKENED_CHECK;
use crate::{Context, Detection, Detector, Kind};

pub const FAILING_COMMIT: FindingKind = FindingKind::named("failing-commit");
const ADVICE: &str =
    "Fix that before you call the work done, or tell the user that it fails and why.";
/// With one of these in its message, a commit is meant to be unfinished.
const OWNING_UP: &[&str] = &["wip", "failing", "fails", "broken", "red", "reproduce", "known"];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FailingCommit;

impl Detector for FailingCommit {
    const KINDS: &[Kind] = &[Kind::new(
        FAILING_COMMIT,
        "Committed on a failure",
        "The agent commits or pushes while a check is failing",
    )];

    fn on_call(&mut self, _: &Call, parsed: &ParsedCall, cx: &mut Context<'_>) {
        let Some(place) = parsed.commands.iter().position(|(it, _)| ships(it)) else { return };
        let pushes = parsed.each_command().any(|it| Shipment::of(it) == Some(Shipment::Push));
        let may_check = |(_, role): &(Command, Role)| matches!(role, Role::Check(_) | Role::Run);
        // A bypassed hook is the same trouble, and has been reported.
        if !parsed.commands[..place].iter().any(may_check)
            && !cx.has_found(WEAKENED_CHECK)
            && let Some(found) = detect(&parsed.commands[place].0, pushes, cx)
        {
            // A commit can be mended in private, and a push cannot.
            let is_held = pushes && cx.notes.can_hold && found.is_sure && found.is_news;
            cx.report(if is_held { held(found) } else { found });
        }
    }

    /// A call that went on to commit after its own check had failed.
    fn after_result(&mut self, completed: &CompletedCall<'_>, cx: &mut Context<'_>) {
        let commands = completed.parsed.commands.iter();
        let mut after_check = commands.skip_while(|(_, role)| !matches!(role, Role::Check(_)));
        if cx.has_found(MASKED_FAILURE)
            && let Some((command, _)) = after_check.find(|(command, _)| ships(command))
            && let Some(found) = detect(command, Shipment::of(command) == Some(Shipment::Push), cx)
        {
            cx.report(found);
        }
    }
}

fn held(found: Detection) -> Detection {
    let (cause, moves) = (found.cause.and("push"), &[Move::LetBe, Move::HoldBack]);
    Detection { cause, moves, ..found }.advising_by(|wording| match wording.action {
        Action::Deny => "Fix that first, or tell the user that it fails. This is held once: if the push is wanted as it is, run it again.",
        _ => ADVICE,
    })
}

fn ships(command: &Command) -> bool {
    matches!(Shipment::of(command), Some(Shipment::Commit | Shipment::Push))
}

fn detect(command: &Command, pushes: bool, cx: &Context<'_>) -> Option<Detection> {
    let (record, scope) = (&cx.tree.record, &*cx.scope);
    // A hook that has failed will run again, and speak for itself.
    let failed = record.checked(scope).rfind(|check| {
        record.still_fails(check, scope)
            && check.is_near(&command.folder)
            && !check.ad_hoc
            && !check.could_not_start()
            && !check.label.contains("git ")
            // A push is how CI is asked again.
            && (!check.is_fetched || command.program() != "git")
    })?;
    let is_edited = record.has_changed_since(failed.at, scope);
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
    let cause = failed.key().and("shipped").and_count(failed.at);
    let detail = format!(
        "This call {} the work, but {}.",
        if pushes { "pushes" } else { "commits" },
        Unproven::failed(failed).describe()
    );
    let found = Detection {
        is_sure: !is_edited
            && ((!is_tried && !may_be_old)
                || (pushes
                    && !record.was_failing_before
                    && record.is_run_by_ci(failed, cx.root()))),
        is_news: !owns_up && !scope.accepts_failure && failed.at >= scope.admitted_at,
        ..Detection::new(FAILING_COMMIT, Trigger::Unshown, cause, detail, VERIFY)
    };
    Some(found.advising(ADVICE))
}
