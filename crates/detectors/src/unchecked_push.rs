//! `unchecked-push`: a push or a pull request, while checks that CI will run have not run here.

use sakshi_analysis::ParsedCall;
use sakshi_analysis::role::Role;
use sakshi_analysis::shipping::Shipment;
use sakshi_checks::CheckKind;
use sakshi_model::FindingKind;
use sakshi_model::event::tree::name_files;
use sakshi_policy::{Faculty, Trigger};
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::detection::VERIFY;
use crate::failing_commit::FAILING_COMMIT;
use crate::{Context, Detection, Detector, Kind};

pub const UNCHECKED_PUSH: FindingKind = FindingKind::named("unchecked-push");

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct UncheckedPush;

impl Detector for UncheckedPush {
    const KINDS: &[Kind] = &[Kind::new(
        UNCHECKED_PUSH,
        "Pushed unchecked",
        "The agent pushes code on which the project's checks have not run",
    )];

    fn before_running(&mut self, parsed: &ParsedCall, cx: &mut Context<'_>) {
        let Some(place) =
            parsed.each_command().position(|it| Shipment::of(it) == Some(Shipment::Push))
        else {
            return;
        };
        let (record, scope) = (&cx.tree.record, &*cx.scope);
        let checks_first =
            parsed.commands[..place].iter().any(|(_, role)| matches!(role, Role::Check(_)));
        if checks_first
            || scope.testing_waived
            || cx.has_found(FAILING_COMMIT)
            || record.may_be_checked_elsewhere(scope)
            || !cx.policy.has(Faculty::Evidence)
        {
            return;
        }
        let mut due = record.not_run(scope, cx.root());
        // Tests have built the code, and a task that CI does not run will not turn it red.
        due.retain(|it| it.kind != CheckKind::Build && (it.in_ci || it.kind == CheckKind::Test));
        let detail = match (due.first(), sakshi_evidence::finish::unchecked_logic(record, scope)) {
            (Some(first), _) => {
                let whose = if first.in_ci { "CI runs" } else { "the project has" };
                let names = name_files(due.iter().map(|it| &*it.command), 0);
                format!(
                    "This call pushes the work, and {whose} {names}, which did not run on this code."
                )
            }
            (None, Some(unproven)) if !record.knows_project() => {
                format!("This call pushes the work, and {}.", unproven.describe())
            }
            (None, _) => return,
        };
        let cause = Digest::of(&detail).and("unchecked");
        let found = Detection::new(UNCHECKED_PUSH, Trigger::Unshown, cause, detail, VERIFY);
        cx.report(found.advising(
            "Run what is missing before you call the work done, or tell the user what was not checked.",
        ));
    }
}
