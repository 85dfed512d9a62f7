//! How a command calls an operation.

use std::time::Duration;

use sakshi_app::{App, Caller, FrontEnd, Operation, Progress};

use crate::{places, terminal};

/// Runs an operation for whoever has run this command.
pub(crate) fn call<O: Operation>(operation: O) -> sakshi_app::Result<O::Output> {
    app().call(&caller(), operation)
}

pub(crate) fn app() -> App {
    App::new(places::environment(), FrontEnd::Terminal(progress))
}

pub(crate) fn caller() -> Caller {
    if places::is_agents_shell() { Caller::AgentShell } else { Caller::Person }
}

fn progress(doing: &'static str, total: usize) -> Progress {
    let bar = terminal::progress(doing, total);
    bar.enable_steady_tick(Duration::from_millis(500));
    Box::new(move |done| bar.inc(done as u64))
}
