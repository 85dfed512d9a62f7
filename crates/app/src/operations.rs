//! The operations, and the one list of them.

pub mod asks;
pub mod budget;
pub mod ceremony;
pub mod introspection;
pub mod memory;
pub mod mutes;
pub mod receipt;
pub mod report;
pub mod runs;

use crate::listing::{Listing, only};

/// Every operation, with the front ends that lead to it. Tools are listed in this order.
///
/// A new one is a module above and a line here: `Listing::everywhere::<module::Name>()`.
pub const OPERATIONS: &[Listing] = &[
    only::<introspection::Reflect>().tool().list(),
    only::<introspection::Appraise>().tool().list(),
    only::<introspection::Transform>().tool().list(),
    only::<introspection::Deliberate>().tool().list(),
    only::<receipt::GetReceipt>().commands(&["receipt"]).tool().list(),
    only::<runs::ListRuns>().commands(&["runs"]).list(),
    only::<runs::ExportEvents>().commands(&["runs"]).list(),
    only::<runs::DeleteRun>().commands(&["runs delete"]).list(),
    only::<runs::GetStatus>().commands(&["status"]).list(),
    only::<runs::Why>().commands(&["why"]).list(),
    only::<runs::Pulse>().route("pulse").list(),
    only::<runs::Overview>().route("now").list(),
    only::<runs::ShowRun>().route("run").list(),
    only::<runs::ShowRecord>().route("record").list(),
    only::<report::Report>().commands(&["report"]).list(),
    only::<asks::Ask>().commands(&["ask"]).tool().list(),
    only::<asks::PollAsk>().commands(&["ask"]).list(),
    only::<asks::CollectAnswer>().commands(&["ask"]).list(),
    only::<asks::ListAsks>().commands(&["inbox"]).list(),
    only::<asks::ShowInbox>().route("inbox").list(),
    only::<asks::ShowAsk>().route("ask").list(),
    only::<asks::Answer>().commands(&["answer"]).route("answer").list(),
    only::<asks::ListGrants>().commands(&["grants"]).list(),
    only::<asks::Revoke>().commands(&["grants revoke"]).route("revoke").list(),
    only::<budget::ShowBudget>().commands(&["budget"]).list(),
    only::<budget::Exclude>().commands(&["budget exclude"]).list(),
    only::<budget::Retract>().commands(&["budget retract"]).list(),
    only::<mutes::ListMutes>().commands(&["mute"]).list(),
    only::<mutes::SetMute>().commands(&["mute", "unmute"]).list(),
    only::<mutes::MuteFinding>().route("mute").list(),
    only::<memory::Remember>().commands(&["memory remember"]).route("remember").tool().list(),
    only::<memory::Recall>().commands(&["memory recall"]).tool().list(),
    only::<memory::Revise>().guarded_commands(REVISING_COMMANDS).route("revise").tool().list(),
    only::<memory::Connect>().commands(&["memory connect"]).tool().list(),
    only::<memory::Forget>().guarded_commands(&["memory forget"]).route("forget").tool().list(),
    only::<memory::ListMemories>().commands(&["memory list"]).list(),
    only::<memory::GetMemory>().commands(&["memory get"]).list(),
    only::<memory::ListSources>().commands(&["memory sources"]).list(),
    only::<memory::ListEdges>().commands(&["memory query"]).list(),
    only::<memory::LookUpName>().list(),
    only::<memory::BrowseMemories>().route("memories").list(),
    only::<memory::ShowMemory>().route("memory").list(),
    only::<memory::Import>().commands(&["memory import"]).list(),
    only::<memory::Export>().commands(&["memory export"]).list(),
    only::<memory::Learn>().commands(&["review"]).list(),
    only::<ceremony::Convert>().commands(&["memory yajna"]).list(),
    // `memory yajna --undo`, which the guard knows by its flag.
    only::<ceremony::Undo>().list(),
    only::<ceremony::NextBatch>().tool().list(),
    only::<ceremony::SubmitRewrites>().tool().list(),
];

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
