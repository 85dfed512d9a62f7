//! The `sakshi` command: thin adapters between a terminal and the library crates.

mod child;
mod commands;
mod courier;
mod html;
mod input;
mod json;
mod models;
mod places;
mod policy_files;
mod reasons;
mod receipts;
mod reports;
mod storage;
mod terminal;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// A supervisor for coding agents: it speaks up when one goes in circles or claims too much
#[derive(Parser)]
#[command(name = "sakshi", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    // Before clap, which is slow to build and exits with 2 on a bad flag: hosts take that as a block.
    if let Some(arguments) = commands::hook::arguments() {
        commands::hook::run(&arguments);
    }
    let command = Cli::parse().command;
    let moves_the_outbox = command.moves_the_outbox();
    let result = command.run();
    if moves_the_outbox {
        courier::summon_if_due();
    }
    match result {
        Ok(code) => code,
        Err(error) if reader_left(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// `sakshi … | head` is not a failure.
fn reader_left(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref::<std::io::Error>().map(std::io::Error::kind);
    kind == Some(ErrorKind::BrokenPipe)
}
