//! The worktree and branch of a hazard, which limit what a person's answer about it covers.

use sakshi_analysis::ParsedCall;
use sakshi_model::event::may_switch;
use sakshi_model::question::key::{permission, placed};
use sakshi_text::path::within;

use crate::Hazard;

/// Gives each of a call's hazards its worktree, its branch and its key.
pub(crate) fn place(hazards: &mut [Hazard], parsed: &ParsedCall, root: &str) {
    if hazards.is_empty() {
        return;
    }
    // Of a command that stands on both sides of a switch, the later one counts.
    let mut has_switched = false;
    for (command, _) in &parsed.commands {
        let digest = command.digest();
        for hazard in hazards.iter_mut().filter(|it| it.command == digest) {
            hazard.follows_switch = has_switched;
            hazard.checkout = parsed.checkouts.of_command(command, parsed.folder()).cloned();
        }
        has_switched |= may_switch(command);
    }
    for hazard in hazards {
        // A call that is too long to read is a hazard as a whole, and no command of it is.
        hazard.checkout =
            hazard.checkout.take().or_else(|| parsed.checkouts.at(parsed.folder()).cloned());
        // `rm '*'` and `rm *` have the same words, and the branch after a switch or the folder
        // behind a variable is not known. In each case only the very call is the same.
        let is_unsure = hazard.follows_switch
            || hazard.typed.contains(['*', '?', '[', '$', '{'])
            || hazard.folder.contains(['$', '`']);
        let words = if is_unsure { hazard.words.with(parsed.exact) } else { hazard.words };
        let command = words.and(within(&hazard.folder, root));
        let key = permission(hazard.cause(), command, !hazard.files.is_empty());
        hazard.key = placed(&key, hazard.checkout.as_ref());
    }
}
