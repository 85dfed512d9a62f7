//! The timer that moves the outbox on while no agent runs.

use std::env;
use std::process::Command;
use std::time::Duration;

use anyhow::Context;
use sakshi_live::process;
use sakshi_settings::{Launcher, Timer};
use serde_json::json;

use super::CommonArgs;
use super::report::Outcome;
use crate::terminal::{self, BOLD, paint};
use crate::{places, policy_files};

pub(super) fn find() -> anyhow::Result<Timer> {
    places::timer().context(
        "a timer needs systemd or launchd, and a home folder; schedule `sakshi flush --due` yourself",
    )
}

pub(super) fn install(timer: &Timer, launcher: &Launcher, args: &CommonArgs) -> anyhow::Result<()> {
    let outcome = match (timer.is_current(launcher), timer.is_present()) {
        (true, _) => Outcome::Unchanged,
        (_, true) => Outcome::Updated,
        _ => Outcome::Installed,
    };
    let mut notes = Vec::new();
    if !args.dry_run && outcome != Outcome::Unchanged {
        if outcome == Outcome::Updated {
            tell_manager(timer, Order::Stop);
        }
        timer.install(launcher)?;
        if !tell_manager(timer, Order::Start) {
            notes.push("The service manager was not reached, so it starts at your next login.");
        }
    }
    if policy_files::own().notify().transports().next().is_none() {
        notes.push(
            "It has nothing to send until you set a transport under [notify] in your policy.",
        );
    }
    report(timer, outcome, &notes, args)
}

pub(super) fn uninstall(timer: &Timer, args: &CommonArgs) -> anyhow::Result<()> {
    let outcome = if timer.is_present() { Outcome::Removed } else { Outcome::Absent };
    if !args.dry_run && outcome == Outcome::Removed {
        tell_manager(timer, Order::Stop);
        timer.uninstall()?;
    }
    report(timer, outcome, &[], args)
}

enum Order {
    Start,
    Stop,
}

/// False if the service manager is not there, or refuses.
fn tell_manager(timer: &Timer, order: Order) -> bool {
    let path = timer.path();
    let (file, unit) = (path.to_string_lossy(), path.file_name().unwrap_or_default());
    let unit = unit.to_string_lossy();
    let run = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments);
        // Without PATH, the system would look in its own folders.
        env::var_os("PATH").is_some()
            && process::run(command, Vec::new(), Duration::from_secs(10), 1 << 20).is_ok()
    };
    match (timer, order) {
        (Timer::Launchd(_), Order::Start) => run("launchctl", &["load", &file]),
        (Timer::Launchd(_), Order::Stop) => run("launchctl", &["unload", &file]),
        (_, Order::Start) => {
            run("systemctl", &["--user", "daemon-reload"])
                && run("systemctl", &["--user", "start", &unit])
        }
        (_, Order::Stop) => run("systemctl", &["--user", "stop", &unit]),
    }
}

fn report(
    timer: &Timer,
    outcome: Outcome,
    notes: &[&str],
    args: &CommonArgs,
) -> anyhow::Result<()> {
    let (file, dry_run) = (timer.path(), args.dry_run);
    if args.json {
        let file = file.display().to_string();
        let report = json!({"timer": true, "file": file, "outcome": outcome, "dry_run": dry_run, "notes": notes});
        return terminal::print_json([report]);
    }
    let place = terminal::clean(&places::shorten(&file));
    let mut lines = vec![format!("{}: {} {place}", paint(BOLD, "Timer"), outcome.words(dry_run))];
    lines.extend(notes.iter().map(|note| format!("  {note}")));
    terminal::print(&lines)
}
