//! `sakshi observe`: events in, verdicts out, a line for a line.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use sakshi_hosts::text::{LONGEST_LINE, Lines};
use sakshi_supervisor::event::Event;
use sakshi_supervisor::{Supervisor, Verdict};
use serde::Serialize;

use crate::input::Input;
use crate::policy_files::PolicyFlags;
use crate::terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Event lines; `-` or none for standard input
    file: Option<PathBuf>,
    /// Accepted for symmetry: verdicts are always JSON
    #[arg(long, hide = true)]
    json: bool,
    #[command(flatten)]
    policy: PolicyFlags,
}

/// The answer to a line that is no event. A caller that waits for each answer must get one.
#[derive(Serialize)]
struct Unread {
    #[serde(flatten)]
    verdict: Verdict,
    error: String,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let policy = args.policy.load()?.into_policy();
    let mut supervisor = Supervisor::new(&policy);
    let Input { name, reader } = Input::open(args.file.as_deref())?;
    let mut lines = Lines::new(reader);
    let mut out = terminal::plain_stdout();
    let mut code = ExitCode::SUCCESS;
    while let Some(line) = lines.next_line().with_context(|| format!("cannot read {name}"))? {
        let event = match &line.text {
            Some(text) => Event::from_json(text).map_err(|error| error.to_string()),
            None => Err(format!("the line is longer than {} MB", LONGEST_LINE >> 20)),
        };
        match event {
            Ok(Some(event)) => terminal::json_line(&mut out, &supervisor.observe(&event))?,
            Ok(None) => terminal::json_line(&mut out, &Verdict::default())?,
            Err(cause) => {
                let error = format!("{name}:{}: {cause}", line.number);
                terminal::error(&error);
                terminal::json_line(&mut out, &Unread { verdict: Verdict::default(), error })?;
                code = ExitCode::FAILURE;
            }
        }
        out.flush()?;
    }
    Ok(code)
}
