//! `sakshi ui`: the browser interface.

use std::time::Duration;

use anyhow::Context;
use sakshi_app::{App, FrontEnd};
use sakshi_files::Spool;
use sakshi_team::{SyncPriority, SyncScope};
use sakshi_web::Server;

use crate::places::environment;
use crate::terminal;

const TICK: Duration = Duration::from_secs(1);
/// With nothing spooled, the store is opened once in this many ticks.
const IDLE_TICKS: u32 = 30;
const BETWEEN_VIEWS: Duration = Duration::from_secs(4);

#[derive(clap::Args)]
#[command(after_help = "It prints an address to open, and serves only this computer until Ctrl-C.")]
pub(crate) struct Args {
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 0, value_name = "N")]
    port: u16,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let folder = environment().folder()?;
    environment().open_existing_store()?;
    let port = args.port;
    let server =
        Server::bind(port, App::new(environment(), FrontEnd::Page)).with_context(|| {
            format!("cannot listen on port {port} of 127.0.0.1 (`--port 0` picks a free one)")
        })?;
    terminal::print([server.address()])?;
    terminal::note(
        "open this address, and keep it to yourself: it can answer for you. Ctrl-C ends it",
    );
    std::thread::spawn(move || maintain_store(&Spool::of(folder)));
    std::thread::spawn(follow_team);
    server.run().context("the server has failed")
}

/// The page reads only the store, so a database that hangs never holds it up.
fn follow_team() {
    loop {
        // The page shows how old its view of the team is.
        if environment().start_sync_if_due(SyncPriority::Routine).is_some()
            && let Ok(Some(mut store)) = environment().open_existing_store()
        {
            environment().sync_now(&mut store, SyncScope::View).ok();
            environment().start_flush_if_due();
        }
        std::thread::sleep(BETWEEN_VIEWS);
    }
}

/// Takes in the spool and sends notifications, as other commands do when they open the store.
fn maintain_store(spool: &Spool) {
    for tick in (1..=IDLE_TICKS).cycle() {
        std::thread::sleep(TICK);
        if tick == IDLE_TICKS || !spool.waiting().is_empty() {
            // The page meets the same fault, and shows it.
            environment().open_existing_store().ok();
            environment().start_flush_if_due();
        }
    }
}
