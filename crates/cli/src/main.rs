//! The `sakshi` command: thin adapters between a terminal and the library crates.

#[allow(rustdoc::broken_intra_doc_links, reason = "its doc comments are the text of --help")]
mod commands;
mod html;
mod input;
mod json;
mod manual;
mod models;
mod operations;
mod places;
mod policy_files;
mod reports;
mod terminal;
mod tips;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{FromArgMatches, Parser};

const AFTER: &str = "`sakshi COMMAND --help` explains a command.

Environment:
  SAKSHI_HOME      The folder of the store and of your policy.toml
  SAKSHI_OFF       Set it to 1, and the hooks do nothing
  SAKSHI_TEAM_URL  A team's database";

/// A supervisor for coding agents: it speaks up when one goes in circles or claims too much
#[derive(Parser)]
#[command(name = "sakshi", bin_name = "sakshi", version, max_term_width = 100, after_help = AFTER)]
struct Cli {
    #[command(subcommand)]
    command: Option<commands::Command>,
}

fn main() -> ExitCode {
    // Before clap, which is slow to build and exits with 2 on a bad flag: hosts take that as a block.
    if let Some(arguments) = commands::hook::arguments() {
        commands::hook::run(&arguments);
    }
    let parsed = manual::parser().try_get_matches().and_then(|it| Cli::from_arg_matches(&it));
    let Some(command) = parsed.unwrap_or_else(|error| exit_with_usage_error(&error)).command else {
        return terminal::print(manual::welcome())
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    };
    let flushes_afterwards = command.flushes_afterwards();
    let sync_priority = command.sync_priority();
    let result = command.run();
    sync_priority.and_then(|it| places::environment().start_sync_if_due(it));
    if flushes_afterwards {
        places::environment().start_flush_if_due();
    }
    match result {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// The parser quotes what it does not understand, which may be a database's URL or steer a terminal.
fn exit_with_usage_error(error: &clap::Error) -> ! {
    let words = error.to_string();
    let redacted = sakshi_secrets::redact(&words);
    let has_secret = words.contains("://") && redacted != words;
    let steers = std::env::args_os().any(|it| it.to_string_lossy().contains(sakshi_text::steers));
    if !error.use_stderr() {
        error.exit();
    } else if has_secret || steers {
        terminal::error(redacted.trim().trim_start_matches("error: "));
    } else {
        error.print().ok();
    }
    let word = |place| std::env::args_os().nth(place).and_then(|it| it.into_string().ok());
    if let Some(tip) = tips::for_words(&word(1).unwrap_or_default(), &word(2).unwrap_or_default()) {
        terminal::note(&tip);
    }
    std::process::exit(error.exit_code())
}

/// `sakshi … | head` is not a failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref::<std::io::Error>().map(std::io::Error::kind);
    kind == Some(ErrorKind::BrokenPipe)
}
