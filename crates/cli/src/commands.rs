//! One module for each subcommand.

mod answer;
mod appraise;
mod ask;
mod audit;
mod backup;
mod budget;
mod compare;
mod completions;
mod debate;
mod diff;
mod doctor;
mod flush;
mod generated;
mod grants;
pub(crate) mod hook;
mod inbox;
mod install;
mod man;
mod mcp;
mod memory;
mod model;
mod mute;
mod observe;
mod policy;
mod receipt;
mod report;
mod restore;
mod review;
mod rules;
mod runs;
mod snapshots;
mod status;
mod study;
mod team;
mod triage;
mod ui;
mod undo;
mod why;

use std::process::ExitCode;

use sakshi_hosts::Host;
use sakshi_team::SyncPriority;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Replay your agents' transcripts: where they went wrong, and what sakshi would say
    Review(review::Args),
    #[command(about = format!("Add sakshi's hooks and MCP server to {}", Host::names("or")))]
    Install(install::Args),
    /// Take sakshi out of your agents' settings; its runs and lessons are kept
    Uninstall(install::UninstallArgs),
    /// Check that sakshi is working, and say how to mend what is not
    Doctor(doctor::Args),
    /// Show live runs, questions and memories in a browser
    Ui(ui::Args),
    /// Show how the latest run in this project is going
    Status(status::Args),
    /// List the runs that were supervised live
    Runs(runs::Args),
    /// Sum up the last week: what sakshi said, what followed, and what it asked of you
    Report(report::Args),
    /// Explain why sakshi last spoke up, or why it did at another time
    Why(why::Args),
    /// Show what a run changed, which checks ran since, and what is still unchecked
    Receipt(receipt::Args),
    /// Find weakened checks and unfinished work in any diff, with no transcript
    Audit(audit::Args),
    /// Show what a run changed in the working tree, apart from what others did
    Diff(diff::Args),
    /// List the states of the working tree that `undo` can go back to
    Snapshots(snapshots::Args),
    /// Bring back work that an agent lost, or take its changes back to a snapshot
    Undo(undo::Args),
    /// List your agents' questions that wait for you, from all projects
    Inbox(inbox::Args),
    /// Answer a question in the inbox
    Answer(answer::Args),
    /// Put a question in the inbox, from a script or an agent
    Ask(ask::Args),
    /// List or revoke your answers that still hold: always, never, kept, or once and not yet used
    Grants(grants::Args),
    /// Show how often you were interrupted today and the limits, or silence a source
    Budget(budget::Args),
    /// Remember, recall, import and export lessons and preferences
    Memory(memory::Args),
    /// Share lessons, one budget and one inbox with other machines, through PostgreSQL
    Team(team::Args),
    /// Copy the store and your policy into one file, while agents go on
    Backup(backup::Args),
    /// Put a backup in the place of the store, and keep what it replaces
    Restore(restore::Args),
    /// Send the notifications that wait for your desktop, phone or chat
    Flush(flush::Args),
    /// Show the rules that agents are held to here, and try new ones
    Rules(rules::Args),
    /// Silence one kind of finding, for a project or for a command
    Mute(mute::Args),
    /// Let a muted kind of finding be heard again
    Unmute(mute::Target),
    /// Answer one event of an agent's hooks; `sakshi install` registers this
    Hook {
        #[arg(help = format!("The agent whose JSON is on standard input: {}", Host::ids("or")))]
        host: String,
    },
    /// Serve MCP on standard input and output; `sakshi install` registers this
    Mcp,
    /// Supervise an agent of your own: events in, verdicts out, as lines of JSON
    Observe(observe::Args),
    /// Show the settings in force, and the file that each came from
    Policy(policy::Args),
    /// Run events through the affect model, and show its state after each
    Appraise(appraise::Args),
    /// Put a choice to a vote among weighted voices, and draw the debate
    Debate(debate::Args),
    /// Sort a batch of work: what a model can handle, and what needs a person
    Triage(triage::Args),
    /// Say whether a change really helped, from two agents' results on the same tasks
    Compare(compare::Args),
    /// Run the studies of the paper "Thanks for Nothing", beside its published values
    Study(study::Args),
    /// Check or show a study's model, written in Generalized Notation Notation (GNN)
    Model(model::Args),
    /// Print a script that completes sakshi's commands in your shell
    Completions(completions::Args),
    /// Print a command's manual page, or write them all into a folder
    Man(man::Args),
    #[command(flatten)]
    Generated(generated::Invocation),
}

impl Command {
    /// Whether a notification that is due is sent on its way afterwards.
    pub(crate) fn flushes_afterwards(&self) -> bool {
        !matches!(self, Self::Flush(_) | Self::Doctor(_) | Self::Install(_) | Self::Uninstall(_))
            && !matches!(self, Self::Completions(_) | Self::Man(_) | Self::Audit(_))
            && !matches!(self, Self::Backup(_) | Self::Restore(_))
    }

    /// How soon a team is to be synced with afterwards, if at all.
    pub(crate) fn sync_priority(&self) -> Option<SyncPriority> {
        match self {
            Self::Observe(_) => Some(SyncPriority::News),
            Self::Team(_) => None,
            _ => self.flushes_afterwards().then_some(SyncPriority::Routine),
        }
    }

    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Review(args) => return review::run(&args),
            Self::Install(args) => return install::run(&args),
            Self::Uninstall(args) => return install::uninstall(&args),
            Self::Doctor(args) => return doctor::run(&args),
            Self::Ui(args) => ui::run(&args),
            Self::Status(args) => status::run(&args),
            Self::Runs(args) => runs::run(&args),
            Self::Report(args) => report::run(&args),
            Self::Why(args) => why::run(&args),
            Self::Receipt(args) => return receipt::run(&args),
            Self::Audit(args) => return Ok(audit::run(&args)),
            Self::Diff(args) => diff::run(&args),
            Self::Snapshots(args) => snapshots::run(&args),
            Self::Undo(args) => return undo::run(&args),
            Self::Inbox(args) => inbox::run(&args),
            Self::Answer(args) => answer::run(&args),
            Self::Ask(args) => return ask::run(&args),
            Self::Grants(args) => grants::run(&args),
            Self::Budget(args) => budget::run(&args),
            Self::Memory(args) => return memory::run(&args),
            Self::Team(args) => team::run(&args),
            Self::Backup(args) => backup::run(&args),
            Self::Restore(args) => restore::run(&args),
            Self::Flush(args) => return flush::run(&args),
            Self::Rules(args) => return rules::run(&args),
            Self::Mute(args) => mute::run(&args),
            Self::Unmute(target) => mute::unmute(&target),
            Self::Hook { host } => hook::run(&[host]),
            Self::Mcp => mcp::run(),
            Self::Observe(args) => return observe::run(&args),
            Self::Policy(args) => return policy::run(&args),
            Self::Appraise(args) => appraise::run(&args),
            Self::Debate(args) => debate::run(&args),
            Self::Triage(args) => triage::run(&args),
            Self::Compare(args) => compare::run(&args),
            Self::Study(args) => study::run(&args),
            Self::Model(args) => return model::run(&args),
            Self::Completions(args) => completions::run(&args),
            Self::Man(args) => man::run(&args),
            Self::Generated(invocation) => invocation.run(),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}
