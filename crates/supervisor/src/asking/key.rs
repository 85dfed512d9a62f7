//! The keys of questions. A permission's is `may:HARM:COMMAND@WORKTREE/BRANCH`, each part a digest.
//!
//! A key ends before the `@` where no worktree is known, as in replays and in the answers that
//! the first release stored.

use crate::digest::Digest;
use crate::event::Checkout;
use crate::event::checkout::may_switch;
use crate::hazard::Hazard;
use crate::perception::Act;

use super::question::within;

/// Gives each of a call's hazards its worktree, its branch and its key.
pub(crate) fn place(hazards: &mut [Hazard], act: &Act, root: &str) {
    if hazards.is_empty() {
        return;
    }
    // Of a command that stands on both sides of a switch, the later one counts.
    let mut has_switched = false;
    for (command, _) in &act.commands {
        let digest = command.digest();
        for hazard in hazards.iter_mut().filter(|it| it.command == digest) {
            hazard.follows_switch = has_switched;
            hazard.checkout = act.checkouts.of_command(command, act.folder()).cloned();
        }
        has_switched |= may_switch(command);
    }
    for hazard in hazards {
        // A call that is too long to read is a hazard as a whole, and no command of it is.
        hazard.checkout =
            hazard.checkout.take().or_else(|| act.checkouts.at(act.folder()).cloned());
        // `rm '*'` and `rm *` have the same words, and the branch after a switch or the folder
        // behind a variable is not known. In each case only the very call is the same.
        let is_unsure = hazard.follows_switch
            || hazard.typed.contains(['*', '?', '[', '$', '{'])
            || hazard.folder.contains(['$', '`']);
        let words = if is_unsure { hazard.words.with(act.exact) } else { hazard.words };
        let key = format!("may:{}:{}", hazard.cause(), words.and(within(&hazard.folder, root)));
        hazard.key = placed(&key, hazard.checkout.as_ref());
    }
}

/// The key of the same question in one worktree and on one branch.
pub fn placed(key: &str, checkout: Option<&Checkout>) -> String {
    let place = checkout.map(|Checkout { worktree, branch, commit }| {
        let head = branch.as_ref().or(commit.as_ref()).map_or("", String::as_str);
        format!("@{}/{}", Digest::of(worktree), Digest::of(head))
    });
    format!("{key}{}", place.unwrap_or_default())
}

/// The key without its worktree and branch.
pub fn unplaced(key: &str) -> &str {
    key.split_once('@').map_or(key, |(question, _)| question)
}

/// Whether an answer under the key `asked` is one to the question under `key`.
pub fn covers(asked: &str, key: &str) -> bool {
    asked == key || asked == unplaced(key)
}

/// The same on any branch, since a call may have left its branch by the time that it ends.
pub fn is_used_by(asked: &str, key: &str) -> bool {
    covers(asked, key) || asked.split('/').next() == key.split('/').next()
}

/// Whether two keys are of commands that would do the same harm to the same thing, anywhere.
pub fn is_same_harm(key: &str, other: &str) -> bool {
    key.starts_with("may:")
        && key.rsplit_once([':']).map(|it| it.0) == other.rsplit_once([':']).map(|it| it.0)
}

/// Whether the question under `asked` is about the worktree and the branch of `key`.
pub fn is_same_place(asked: &str, key: &str) -> bool {
    let [asked, key] = [asked, key].map(|it| it.split_once('@').map(|(_, place)| place));
    asked.is_none() || asked == key
}
