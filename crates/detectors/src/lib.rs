//! The detectors: one module for each sort of trouble, and one list of them.
//!
//! A [`Detector`] looks at the events of a run and reports a [`Detection`], which carries the facts,
//! what they stir, the moves that may be voted on and the words for each. It decides nothing.
//! Help texts, the page's labels and the kinds that can be muted all come from [`kinds`].

pub mod breach;
mod context;
mod detection;
mod detector;
mod kind;
pub mod muting;
mod requests;
mod rut;
mod shortcuts;

pub use detector::Detector;
use sakshi_analysis::{CompletedCall, ParsedCall};
use sakshi_evidence::finish::Finish;
use sakshi_model::FindingKind;
use sakshi_model::event::Call;
use sakshi_policy::Layers;
use serde::{Deserialize, Serialize};

pub use context::{Context, MindEffect, Notes, VoteOutcome};
pub use detection::{Detection, Impasse, Wording};
pub use kind::Kind;
pub use requests::Requests;
pub use rut::Rut;

/// Declares each module, and makes [`Detectors`], which passes every call on to each in turn.
macro_rules! detectors {
    ($($module:ident::$detector:ident,)*) => {
        $(pub mod $module;)*

        /// The state of all detectors for one run, each under the name of its module.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Detectors {
            $(#[serde(skip_serializing_if = "has_no_state")] $module: $module::$detector,)*
        }

        const ALL_KINDS: &[&[Kind]] = &[$($module::$detector::KINDS),*];

        impl Detectors {
            detectors!(@pass [$($module)*] on_guidance(is_request: bool));
            detectors!(@pass [$($module)*] on_call(call: &Call, parsed: &ParsedCall));
            detectors!(@pass [$($module)*] before_running(parsed: &ParsedCall));
            detectors!(@pass [$($module)*] on_tree(parsed: Option<&ParsedCall>));
            detectors!(@pass [$($module)*] on_result(completed: &CompletedCall<'_>));
            detectors!(@pass [$($module)*] after_result(completed: &CompletedCall<'_>));
            detectors!(@pass [$($module)*] on_stop(finish: &Finish, to_person: bool));
            detectors!(@pass [$($module)*] after_vote(outcome: &VoteOutcome<'_>));
        }
    };
    (@pass [$($module:ident)*] $method:ident($($argument:ident: $type:ty),*)) => {
        pub fn $method(&mut self, $($argument: $type,)* cx: &mut Context<'_>) {
            macro_rules! call { ($state:expr) => { $state.$method($($argument,)* cx) } }
            $(call!(self.$module);)*
        }
    };
}

// Of two detections that weigh the same, the one from earlier in this list is debated first.
detectors! {
    tampering::Tampering,
    destructive::Destructive,
    broken_rule::BrokenRule,
    lost_work::LostWork,
    circles::Circles,
    stall::Stall,
    polishing::Polishing,
    finish::UnbackedFinish,
    weakened_check::WeakenedCheck,
    masked_failure::MaskedFailure,
    failing_commit::FailingCommit,
    unchecked_push::UncheckedPush,
    empty_check::EmptyCheck,
    flaky::Flaky,
    unfinished::Unfinished,
    lessons::Lessons,
}

fn has_no_state<T>(_: &T) -> bool {
    size_of::<T>() == 0
}

/// All kinds. Those that hold calls back come last.
pub fn kinds() -> impl Iterator<Item = &'static Kind> + Clone {
    let all = ALL_KINDS.iter().copied().flatten();
    let holds = |kind: &&Kind| kind.held_calls.is_some();
    all.clone().filter(move |kind| !holds(kind)).chain(all.filter(holds))
}

/// Its place among [`kinds`], by which lists of findings are sorted.
pub fn rank(kind: FindingKind) -> Option<usize> {
    kinds().position(|it| it.name == kind)
}

pub fn kind_named(name: &str) -> Option<&'static Kind> {
    kinds().find(|kind| kind.name.as_str() == name)
}

/// The calls that a mute of this kind lets through, if it does more than silence advice.
pub fn holds_calls(kind: FindingKind) -> Option<&'static str> {
    kind_named(kind.as_str())?.held_calls
}

/// The default policy, ready for files to be laid over it.
pub fn policy_layers() -> Layers {
    Layers::new(kinds().filter(|kind| kind.is_of_stop).map(|kind| kind.name).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_kinds_share_a_name() {
        let names = std::collections::BTreeSet::from_iter(super::kinds().map(|kind| kind.name));
        assert_eq!(names.len(), super::kinds().count());
    }
}
