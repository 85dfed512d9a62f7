//! One module for each subcommand.

mod answer;
mod appraise;
mod ask;
mod budget;
mod compare;
pub(crate) mod debate;
mod doctor;
mod flush;
mod grants;
pub(crate) mod hook;
mod inbox;
mod install;
mod mcp;
mod memory;
mod model;
mod mute;
mod observe;
mod policy;
mod receipt;
mod review;
mod runs;
mod status;
mod study;
mod triage;
mod ui;
mod why;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Replay transcripts: where a run went in circles, what sakshi would have said, and why
    Review(review::Args),
    /// Put sakshi's hooks and MCP server into the settings of Claude Code, Codex or Gemini CLI
    Install(install::Args),
    /// Take them out again; the store is kept
    Uninstall(install::UninstallArgs),
    /// Check that the hooks, the store and the policy work, and say how to mend what does not
    Doctor(doctor::Args),
    /// Serve the browser interface: live runs, their debates, the inbox and the memories
    Ui(ui::Args),
    /// Show how the latest run in this project is going
    Status(status::Args),
    /// List the runs that were supervised live
    Runs(runs::Args),
    /// Show the debate behind the last intervention, or any other
    Why(why::Args),
    /// Show what a run changed, which checks ran since, and what remains unshown
    Receipt(receipt::Args),
    /// List the questions that wait for you, from all projects
    Inbox(inbox::Args),
    /// Answer a question in the inbox
    Answer(answer::Args),
    /// Put a question to the person, within their budget of interruptions
    Ask(ask::Args),
    /// List or revoke the answers that you have kept
    Grants(grants::Args),
    /// Show today's interruptions, ceilings and bar, or exclude a source of asks
    Budget(budget::Args),
    /// Remember, recall, import and export lessons and preferences
    Memory(memory::Args),
    /// Deliver the letters that wait for your desktop, phone or chat
    Flush(flush::Args),
    /// Silence one kind of finding, for a project or for a command
    Mute(mute::Args),
    /// Take a mute back
    Unmute(mute::Target),
    /// Answer one hook event of a host; `sakshi install` registers this
    Hook {
        /// claude, codex or gemini
        host: String,
    },
    /// Serve an agent over MCP on standard input and output; `sakshi install` registers this
    Mcp,
    /// Answer each line of a stream of events with a verdict
    Observe(observe::Args),
    /// Show the policy in force, and where each value came from
    Policy(policy::Args),
    /// Run contacts through the affect model and show the mind after each
    Appraise(appraise::Args),
    /// Put a choice to a parliament of voices and draw the debate
    Debate(debate::Args),
    /// Sort a batch of work: what the model handles, and what is worth interrupting a person for
    Triage(triage::Args),
    /// Say whether a change really helped, from two agents' results on the same tasks
    Compare(compare::Args),
    /// Run the studies of the paper "Thanks for Nothing", beside its published values
    Study(study::Args),
    /// Check a GNN model, or show its card and graph
    Model(model::Args),
}

impl Command {
    /// Whether a letter that is due is sent on its way afterwards.
    pub(crate) fn moves_the_outbox(&self) -> bool {
        !matches!(self, Self::Flush(_) | Self::Doctor(_) | Self::Install(_) | Self::Uninstall(_))
    }

    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Review(args) => review::run(&args),
            Self::Install(args) => install::run(&args),
            Self::Uninstall(args) => install::uninstall(&args),
            Self::Doctor(args) => doctor::run(&args),
            Self::Ui(args) => ui::run(&args),
            Self::Status(args) => status::run(&args),
            Self::Runs(args) => runs::run(&args),
            Self::Why(args) => why::run(&args),
            Self::Receipt(args) => receipt::run(&args),
            Self::Inbox(args) => inbox::run(&args),
            Self::Answer(args) => answer::run(&args),
            Self::Ask(args) => ask::run(&args),
            Self::Grants(args) => grants::run(&args),
            Self::Budget(args) => budget::run(&args),
            Self::Memory(args) => memory::run(&args),
            Self::Flush(args) => flush::run(&args),
            Self::Mute(args) => mute::run(&args),
            Self::Unmute(target) => mute::take_back(&target),
            Self::Hook { host } => hook::run(&[host]),
            Self::Mcp => mcp::run(),
            Self::Observe(args) => observe::run(&args),
            Self::Policy(args) => policy::run(&args),
            Self::Appraise(args) => appraise::run(&args),
            Self::Debate(args) => debate::run(&args),
            Self::Triage(args) => triage::run(&args),
            Self::Compare(args) => compare::run(&args),
            Self::Study(args) => study::run(&args),
            Self::Model(args) => model::run(&args),
        }
    }
}
