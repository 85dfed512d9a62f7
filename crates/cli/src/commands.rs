//! One module for each subcommand.

mod appraise;
pub(crate) mod debate;
mod observe;
mod policy;
mod review;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Replay transcripts: where a run went in circles, what sakshi would have said, and why
    Review(review::Args),
    /// Answer each line of a stream of events with a verdict
    Observe(observe::Args),
    /// Show the policy in force, and where each value came from
    Policy(policy::Args),
    /// Run contacts through the affect model and show the mind after each
    Appraise(appraise::Args),
    /// Put a choice to a parliament of voices and draw the debate
    Debate(debate::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Review(args) => review::run(&args),
            Self::Observe(args) => observe::run(&args),
            Self::Policy(args) => policy::run(&args),
            Self::Appraise(args) => appraise::run(&args),
            Self::Debate(args) => debate::run(&args),
        }
    }
}
