//! The keys of questions. A permission's is `may:HARM:COMMAND@WORKTREE/BRANCH`, each part a digest.
//!
//! A key ends before the `@` where no worktree is known, as in replays and in the answers that
//! the first release stored.

use sakshi_text::Digest;

use crate::event::Checkout;

const ABOUT_FILES: &str = "may:files";

/// The key of a permission, without its place. `names_files` is whether the harm is to a list of
/// files that the question shows.
pub fn permission(harm: Digest, command: Digest, names_files: bool) -> String {
    format!("{}:{harm}:{command}", if names_files { ABOUT_FILES } else { "may" })
}

/// Whether the question lists files, so that the same command may raise another one later.
pub fn names_files(key: &str) -> bool {
    key.starts_with(ABOUT_FILES)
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

/// A stuck question is settled when its command works.
pub fn stuck_topic(subject: Digest) -> String {
    format!("stuck:{subject}")
}
