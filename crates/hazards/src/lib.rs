//! Commands that are hard to undo.

mod bounds;
mod consent;
mod context;
mod data;
mod discards;
mod examples;
mod files;
mod footprint;
mod git;
mod git_command;
mod hazard;
pub mod held;
mod history;
mod judging;
mod listed;
mod made;
mod offers;
mod overwriting;
mod packs;
mod placing;
mod rebuildable;
mod requests;
mod sql;
mod staging;
mod steps;
mod targets;
mod wrapped;

pub use hazard::{Behind, DataStore, Harm, Hazard};
use std::borrow::Cow;

use sakshi_analysis::ParsedCall;
use sakshi_model::event::tree::WorkAtRisk;
use sakshi_text::{Digest, among};

use context::{CommandContext, LOOK_BACK};
use hazard::{MOST_HAZARDS, Threat};
use steps::Steps;

pub use bounds::ProjectBounds;
pub use consent::Consent;
pub use discards::{Discard, Takes, discards};
pub use examples::failed_examples;
pub use footprint::Footprint;
pub use offers::offered;
pub use packs::packs;
pub use rebuildable::{is_generated, is_leftover};
pub use staging::{Sweep, Sweeps, may_hold_secrets, sweeps};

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

/// Every destructive command in a call, and behind its tasks, scripts and tools. Words that are only
/// printed, searched for or written to a file are never commands, so a mention is no hazard.
pub fn find(parsed: &ParsedCall, bounds: &ProjectBounds, footprint: &Footprint) -> Vec<Hazard> {
    let (mut hazards, mut made) = (Vec::new(), Vec::new());
    let mut history = Cow::Borrowed(&footprint.history);
    let steps = Steps::of(parsed);
    let acting = steps.all.iter().rposition(judging::may_act).map_or(0, |at| at + 1);
    for (at, step @ (command, role)) in steps.all[..acting].iter().enumerate() {
        if judging::may_act(step) && hazards.len() < MOST_HAZARDS {
            let context = CommandContext {
                command,
                earlier: &steps.all[at.saturating_sub(LOOK_BACK)..at],
                later: &steps.all[at + 1..],
                behind: steps.behind(at),
                made: &made,
                bounds,
                footprint,
                history: &history,
            };
            let outer = steps.outer(at);
            let mut found = judging::hazards(&context, *role, parsed);
            found.retain(|it| {
                !steps.is_dry_run(at) && outer.is_none_or(|by| judging::counts_behind(it, by.1))
            });
            hazards.extend(found.into_iter().map(|it| it.started_by(outer.map(|by| &by.0))));
        }
        if !role.only_looks() && at + 1 < acting && among!(command.program(), "git gh") {
            history.to_mut().foresee(command);
        }
        made.extend(made::paths(command).into_iter().chain(made::checkout(command)));
        made.truncate(MOST_MADE);
    }
    hazards.extend(overwriting::by_editor(parsed, bounds, footprint));
    hazards.extend(listed::unread(parsed));
    hazards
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
