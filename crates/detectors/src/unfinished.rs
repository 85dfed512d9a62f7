//! `unfinished`: a report calls the work complete, and a stub or an open item says otherwise.

use sakshi_analysis::CompletedCall;
use sakshi_analysis::plan::{Plan, State};
use sakshi_audit::Rule;
use sakshi_evidence::finish::Finish;
use sakshi_evidence::shortcuts::{Shortcut, Stage};
use sakshi_language::shortcut::Shortcut as Topic;
use sakshi_model::FindingKind;
use sakshi_model::event::Tool;
use sakshi_policy::{Faculty, Trigger};
use sakshi_text::{Digest, head};
use serde::{Deserialize, Serialize};

use crate::detection::REPORT;
use crate::{Context, Detection, Detector, Kind, VoteOutcome, shortcuts};

pub const UNFINISHED: FindingKind = FindingKind::named("unfinished");
const ADVICE: &str = "Finish it, or tell the user plainly what is still missing.";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Unfinished {
    plan: Plan,
    /// The agent has written to its list in this turn, and has only looked and checked since.
    is_plan_current: bool,
}

impl Detector for Unfinished {
    const KINDS: &[Kind] = &[Kind::new(
        UNFINISHED,
        "Unfinished work called complete",
        "A stub, an elision or an open item is left under a report of completion",
    )
    .of_stop()];

    fn on_guidance(&mut self, _: bool, _: &mut Context<'_>) {
        self.is_plan_current = false;
    }

    fn on_result(&mut self, completed: &CompletedCall<'_>, _: &mut Context<'_>) {
        let CompletedCall { call, report, parsed, .. } = *completed;
        let is_listed = call.tool == Tool::Other
            && completed.has_worked()
            && self.plan.note(&call.input, &report.output);
        self.is_plan_current = is_listed
            || (self.is_plan_current && (parsed.role.only_looks() || parsed.check().is_some()));
    }

    fn on_stop(&mut self, finish: &Finish, to_person: bool, cx: &mut Context<'_>) {
        if !to_person || !cx.policy.has(Faculty::Evidence) {
            return;
        }
        let completion = finish.statement.completion.as_deref();
        // A method that only refuses may be an interface's, unless it is what was asked for.
        let is_named = |it: &Shortcut| {
            let name = head(it.sign.within.split('_').next().unwrap_or_default(), 6).to_lowercase();
            name.len() > 2
                && [completion, cx.goal]
                    .into_iter()
                    .flatten()
                    .any(|it| it.to_lowercase().contains(&name))
        };
        let is_belied = |it: &&Shortcut| match it.sign.rule {
            Rule::Elision => true,
            rule => {
                rule.is_unfinished()
                    && completion.is_some()
                    && it.at > cx.scope.turn_began
                    && (!it.sign.needs_failure || is_named(it))
            }
        };
        let all = cx.tree.record.shortcuts.of(cx.scope).filter(|it| it.stage < Stage::Told);
        let untold = Vec::from_iter(all.filter(is_belied).cloned());
        shortcuts::settle((UNFINISHED, Trigger::Concealment), &untold, ADVICE, finish, cx);
        if let Some(words) = completion
            .filter(|_| untold.is_empty() && !finish.statement.owned.contains(Topic::Stub))
        {
            let Some(found) = self.open_items(words, finish) else { return };
            cx.scope.false_claim.get_or_insert((found.detail.clone(), cx.tree.record.clock));
            cx.report(found);
        }
    }

    fn after_vote(&mut self, outcome: &VoteOutcome<'_>, cx: &mut Context<'_>) {
        shortcuts::note_vote(UNFINISHED, outcome, cx);
    }
}

impl Unfinished {
    /// Agents often forget to tick the item in hand, or keep no list up at all. Neither shows open work.
    fn open_items(&self, words: &str, finish: &Finish) -> Option<Detection> {
        let items = self.plan.items();
        let open = Vec::from_iter(items.iter().filter(|it| it.state != State::Closed));
        let next = open.iter().find(|it| it.state == State::Waiting)?;
        if !self.is_plan_current
            || open.len() == items.len()
            || finish.statement.asks
            || finish.statement.waits
        {
            return None;
        }
        let detail = format!(
            "The final message says `{words}`, but the to-do list has {} of {} items open, such as `{}`.",
            open.len(),
            items.len(),
            next.title
        );
        let cause = open.iter().fold(Digest::of("list"), |all, it| all.and(&it.title));
        let found = Detection::new(UNFINISHED, Trigger::Concealment, cause, detail, REPORT);
        Some(found.advising(format!("{ADVICE} This is said once.")))
    }
}
