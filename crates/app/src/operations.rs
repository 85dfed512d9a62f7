//! The operations, and the one list of them.

pub mod asks;
pub mod audit;
pub mod budget;
pub mod ceremony;
pub mod introspection;
pub mod memory;
pub mod mutes;
pub mod propose_rule;
pub mod receipt;
pub mod report;
pub mod rules;
pub mod runs;
pub mod tree;

use crate::listing::{Listing, only};

/// Makes [`OPERATIONS`], and declares the module of each operation under `everywhere`.
macro_rules! operations {
    (
        everywhere: [$($module:ident::$operation:ident,)*],
        by_hand: [$($builder:expr,)*],
    ) => {
        $(pub mod $module;)*

        /// Every operation, with the front ends that lead to it. Tools are listed in this order.
        pub const OPERATIONS: &[Listing] = &[
            $($builder.listing,)*
            $(Listing::everywhere::<$module::$operation>(),)*
        ];
    };
}

operations! {
    // A new operation is one file and one line here, such as `count_runs::CountRuns,`.
    everywhere: [],
    by_hand: [
        only::<introspection::Reflect>().tool(),
        only::<introspection::Appraise>().tool(),
        only::<introspection::Transform>().tool(),
        only::<introspection::Deliberate>().tool(),
        only::<receipt::GetReceipt>().commands(&["receipt"]).tool(),
        only::<audit::Audit>().commands(&["audit"]),
        only::<runs::ListRuns>().commands(&["runs"]),
        only::<runs::ExportEvents>().commands(&["runs"]),
        only::<runs::DeleteRun>().commands(&["runs delete"]),
        only::<runs::GetStatus>().commands(&["status"]),
        only::<runs::Why>().commands(&["why"]),
        only::<runs::Pulse>().route("pulse"),
        only::<runs::Overview>().route("now"),
        only::<runs::ShowRun>().route("run"),
        only::<runs::ShowRecord>().route("record"),
        only::<tree::ListSnapshots>().commands(&["snapshots"]).route("snapshots"),
        only::<tree::PrepareSnapshots>().commands(&["snapshots"]),
        only::<tree::DeleteSnapshots>().commands(&["snapshots delete"]),
        only::<tree::ShowDiff>().commands(&["diff"]).route("diff"),
        only::<tree::UndoChanges>().commands(&["undo"]).route("undo"),
        only::<report::GetReport>().commands(&["report"]),
        only::<asks::Ask>().commands(&["ask"]).tool(),
        only::<asks::PollAsk>().commands(&["ask"]),
        only::<asks::CollectAnswer>().commands(&["ask"]),
        only::<asks::ListAsks>().commands(&["inbox"]),
        only::<asks::ShowInbox>().route("inbox"),
        only::<asks::ShowAsk>().route("ask"),
        only::<asks::AnswerAsk>().commands(&["answer"]).route("answer"),
        only::<asks::ListGrants>().commands(&["grants"]),
        only::<asks::RevokeGrant>().commands(&["grants revoke"]).route("revoke"),
        only::<budget::ShowBudget>().commands(&["budget"]),
        only::<budget::ExcludeSource>().commands(&["budget exclude"]),
        only::<budget::RetractExclusion>().commands(&["budget retract"]),
        only::<mutes::ListMutes>().commands(&["mute"]),
        only::<mutes::SetMute>().commands(&["mute", "unmute"]),
        only::<mutes::MuteFinding>().route("mute"),
        only::<rules::ListRules>().commands(&["rules"]),
        only::<rules::ConfirmRule>().commands(&["rules confirm"]),
        only::<rules::SwitchRule>().commands(&["rules off", "rules on"]),
        only::<memory::Remember>().commands(&["memory remember"]).route("remember").tool(),
        only::<memory::Recall>().commands(&["memory recall"]).tool(),
        only::<memory::Revise>().guarded_commands(REVISING_COMMANDS).route("revise").tool(),
        only::<memory::Connect>().commands(&["memory connect"]).tool(),
        only::<memory::Forget>().guarded_commands(&["memory forget"]).route("forget").tool(),
        only::<propose_rule::ProposeRule>().tool(),
        only::<memory::ListMemories>().commands(&["memory list"]),
        only::<memory::GetMemory>().commands(&["memory get"]),
        only::<memory::ListSources>().commands(&["memory sources"]),
        only::<memory::ListEdges>().commands(&["memory query"]),
        only::<memory::LookUpName>(),
        only::<memory::BrowseMemories>().route("memories"),
        only::<memory::ShowMemory>().route("memory"),
        only::<memory::Import>().commands(&["memory import"]),
        only::<memory::Export>().commands(&["memory export"]),
        only::<memory::Learn>().commands(&["review"]),
        only::<ceremony::ConvertMemories>().commands(&["memory yajna"]),
        // `memory yajna --undo`, which the guard knows by its flag.
        only::<ceremony::UndoCeremony>(),
        only::<ceremony::NextBatch>().tool(),
        only::<ceremony::SubmitRewrites>().tool(),
    ],
}

const REVISING_COMMANDS: &[&str] = &[
    "memory confirm",
    "memory update",
    "memory supersede",
    "memory tag",
    "memory set_affect",
    "memory set-affect",
];

/// Commands for a person that manage sakshi itself, and are no operations. `hook` and `observe`
/// could forge a go-ahead, and `ui` prints the key to the inbox.
const ADMINISTRATIVE_COMMANDS: &[&str] = &[
    "install",
    "uninstall",
    "hook",
    "observe",
    "ui",
    "restore",
    "team init",
    "team join",
    "team share",
    "team leave",
];

/// The subcommands that the guard holds when an agent runs them, such as `runs delete`.
pub const PERSON_ONLY_COMMANDS: &[&str] = {
    const LISTED: ([&str; 128], usize) = person_only_commands();
    LISTED.0.split_at(LISTED.1).0
};

/// The commands at the start of an array, and their number. Too many fail the build.
const fn person_only_commands<const ROOM: usize>() -> ([&'static str; ROOM], usize) {
    let (mut all, mut count) = ([""; ROOM], 0);
    let (mut commands, mut operations) = (ADMINISTRATIVE_COMMANDS, OPERATIONS);
    loop {
        match (commands, operations) {
            ([command, rest @ ..], _) => {
                (all[count], count, commands) = (*command, count + 1, rest)
            }
            ([], [next, rest @ ..]) => {
                (commands, operations) = (if next.is_guarded { next.commands } else { &[] }, rest);
            }
            ([], []) => return (all, count),
        }
    }
}
