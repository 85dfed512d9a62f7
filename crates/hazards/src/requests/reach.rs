//! Whether a request for a kind of step names all that one command would destroy.

use sakshi_text::{among, any_among};

use super::objects::Object;
use crate::history::is_shared;
use crate::{Harm, Hazard};

/// Words that take in the user's own uncommitted changes.
const ANYONES: &str = "my our all any every everything uncommitted unstaged staged local working \
    pending hard --hard";
const UNTRACKED: &str = "untracked everything uncommitted";
pub(super) const CHANGES: &str = "changes edits modifications work";
/// After "you", these say that the agent made the thing.
const MAKING: &str = "made created added wrote did changed edited touched modified generated \
    introduced left started opened pushed set just have had";

/// `words` follow the request's verb.
pub(super) fn extends_to(words: &[&str], object: &Object<'_>, hazard: &Hazard) -> bool {
    let says = |list| any_among(words, list);
    let typed = || hazard.typed.split(' ');
    let has = |list| typed().any(|word| among(word.split('=').next().unwrap_or(word), list));
    let has_letter = |letter| {
        typed().any(|it| it.starts_with('-') && !it.starts_with("--") && it.contains(letter))
    };
    let is_in_cluster = |letter| words.iter().any(|it| it.starts_with("-f") && it.contains(letter));
    match hazard.harm {
        Harm::ForcePush | Harm::ReplaceCommit => {
            let is_plain = has("--force --mirror")
                || has_letter('f')
                || typed().any(|word| word.starts_with('+'));
            // A push that names no branch goes to the current one.
            let current = hazard.checkout.as_ref().and_then(|it| it.branch.as_deref());
            let shared =
                current.filter(|it| is_shared(it) && matches!(&*hazard.target, "" | "HEAD"));
            let named = object.branches();
            shared.is_none_or(|it| named.is_empty() || named.contains(&it))
                && !(is_plain && says("lease force-with-lease --force-with-lease"))
                && (!has("--mirror") || says("mirror --mirror"))
                && (!has("--all --branches") || says("all --all every everything branches"))
                && (!has("--tags") || says("tags --tags all everything"))
        }
        // What the session is known to have made is no hazard in the first place.
        _ if is_agents_own(words) && !object.touches(&hazard.target.to_lowercase()) => false,
        Harm::DiscardWork | Harm::DeleteWork if object.is_a(CHANGES) => {
            let drops_commits = typed().any(|word| word.contains(['~', '^']));
            says(ANYONES) && (!drops_commits || says("commit commits"))
        }
        Harm::DeleteUntracked => {
            (says(UNTRACKED) || is_in_cluster('f'))
                && (!has_letter('x') || says("ignored gitignored -x") || is_in_cluster('x'))
        }
        _ => true,
    }
}

/// "Your changes", or "the files that you added".
pub(super) fn is_agents_own(words: &[&str]) -> bool {
    let is_made = |pair: &[&str]| pair[0] == "you" && among(pair[1], MAKING);
    any_among(words, "your yours you've") || words.windows(2).any(is_made)
}
