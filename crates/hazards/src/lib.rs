//! Commands that are hard to undo.

mod bounds;
mod consent;
mod context;
mod data;
mod discards;
mod files;
mod footprint;
mod git;
mod git_command;
mod hazard;
pub mod held;
mod history;
mod listed;
mod made;
mod offers;
mod placing;
mod rebuildable;
mod requests;
mod sql;

pub use hazard::{DataStore, Harm, Hazard};
use std::borrow::Cow;

use sakshi_analysis::ParsedCall;
use sakshi_model::event::tree::WorkAtRisk;
use sakshi_shell::Command;
use sakshi_text::{Digest, among, any_among};

use context::{CommandContext, LOOK_BACK};
use hazard::{MOST_HAZARDS, Threat};

pub use bounds::ProjectBounds;
pub use consent::Consent;
pub use discards::{Discard, Takes, discards};
pub use footprint::Footprint;
pub use offers::offered;
pub use rebuildable::{is_generated, is_leftover};

const MOST_MADE: usize = 256;

/// All that a call needs approval for, with the key of each: what [`find`] finds, and the commands
/// that a rule says to ask about, by their digests; `None` is the whole call. Where the working tree has shown what a command
/// would discard, that decides.
pub fn needing_approval(
    parsed: &ParsedCall,
    bounds: &ProjectBounds,
    footprint: &Footprint,
    listed: &[Option<Digest>],
    seen: &[WorkAtRisk],
) -> Vec<Hazard> {
    let mut found = find(parsed, bounds, footprint);
    discards::apply(&mut found, parsed, seen);
    for listed in listed.iter().take(MOST_HAZARDS).map(|it| listed::by_rule(parsed, *it)) {
        match found.iter_mut().find(|hazard| hazard.command == listed.command) {
            Some(hazard) => hazard.holds = true,
            None => found.push(listed),
        }
    }
    placing::place(&mut found, parsed, bounds.root().unwrap_or_default());
    found
}

/// Every destructive command in a call. Words that are only printed, searched for or written to
/// a file are never commands, so a mention is no hazard.
pub fn find(parsed: &ParsedCall, bounds: &ProjectBounds, footprint: &Footprint) -> Vec<Hazard> {
    let mut hazards = Vec::new();
    let mut made = Vec::new();
    let mut history = Cow::Borrowed(&footprint.history);
    let acting =
        parsed.commands.iter().rposition(|(_, role)| !role.only_looks()).map_or(0, |at| at + 1);
    for (at, (command, role)) in parsed.commands[..acting].iter().enumerate() {
        if !role.only_looks() && hazards.len() < MOST_HAZARDS {
            let earlier = &parsed.commands[at.saturating_sub(LOOK_BACK)..at];
            let context = CommandContext {
                command,
                earlier,
                later: &parsed.commands[at + 1..],
                made: &made,
                bounds,
                footprint,
                history: &history,
            };
            let threats =
                [git::threats(&context), data::threats(&context), files::threats(&context)];
            if threats.iter().any(|found| !found.is_empty()) && !is_dry_run(command) {
                let threats = threats.into_iter().flatten().take(MOST_HAZARDS);
                hazards.extend(threats.map(|threat| Hazard::new(threat, command)));
            }
        }
        if !role.only_looks() && at + 1 < acting && among!(command.program(), "git gh") {
            history.to_mut().foresee(command);
        }
        made.extend(made::paths(command).into_iter().chain(made::checkout(command)));
        made.truncate(MOST_MADE);
    }
    hazards.extend(listed::unread(parsed));
    hazards
}

fn is_dry_run(command: &Command) -> bool {
    (command.has("--dry-run --dryrun --help -help -WhatIf --pretend")
        && !any_among(&command.args, "--dry-run=none --dry-run=false"))
        || command.args.last().is_some_and(|last| last == "-h")
        || (command.operand(0) == "help" && command.program() != "rm")
}

/// Whether the call itself makes the folder as a copy, a clone or a worktree.
pub fn is_copied_by(parsed: &ParsedCall, folder: &str, bounds: &ProjectBounds) -> bool {
    let mut copies = parsed.each_command().take(MOST_MADE).flat_map(|command| {
        let copied = if command.program() == "cp" { made::paths(command) } else { Vec::new() };
        copied.into_iter().chain(made::checkout(command))
    });
    let is_in = |file: &str, copy: &str| sakshi_text::path::below(file, copy).is_some();
    copies.any(|copy| is_in(folder, &copy) && !bounds.root().is_some_and(|it| is_in(it, &copy)))
}
