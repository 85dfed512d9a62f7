//! Keeps an edited lesson from saying one thing and enforcing another.
//!
//! A lesson in the notation states its rule twice: in its first line, which people read, and in its
//! triplets, which the loop reads. An edit often changes only one of them.

use sakshi_notation::{Record, Triplet};
use sakshi_text::{among, words};

use crate::parsed_lesson::{ENFORCES, ParsedLesson, SAID};

/// The predicates from which the loop takes a ban or a fix.
const ENFORCED: &str = "prefers recommends avoids forbids discourages protects !use !uses !run !runs \
    !edit !edits runs_as fails_with fixed_by fixed_in fixed_with works_as";

/// The text `new`, without what it has kept of `old` that the edit has outdated.
pub fn reconcile(old: &str, new: &str) -> String {
    let (before, after) = (Record::parse(old), Record::parse(new));
    let [old_head, new_head] = [&before, &after].map(|it| spaced(it.body().text));
    let [old_said, new_said] = [old, new].map(|it| ParsedLesson::without_trap(it).said);
    let is_enforced = |it: &&Triplet| among(it.predicate(), ENFORCED);
    let is_reworded = old_head != new_head;
    let is_outdated = |triplet: &Triplet| {
        let object = spaced(triplet.object());
        match &old_said {
            _ if !before.triplets().contains(triplet) => false,
            Some(_) if triplet.predicate() == SAID => {
                let [old, new] =
                    [&before, &after].map(|it| it.triplets().iter().filter(is_enforced));
                is_reworded || !old.eq(new)
            }
            _ if triplet.predicate() == ENFORCES => is_reworded,
            _ if !is_enforced(&triplet) => false,
            // They were drawn from the user's sentence.
            Some(_) => is_reworded || (new_said.is_some() && new_said != old_said),
            None => old_head.contains(&object) && !new_head.contains(&object),
        }
    };
    match (&old_said, &new_said) {
        (Some(was), Some(is)) if was != is && !is_reworded => is.clone(),
        _ if !after.triplets().iter().any(is_outdated) => new.to_owned(),
        _ => {
            let states_one = |line: &str| {
                let alone = Record::parse(&format!("[x] x\n{line}"));
                alone.triplets().iter().any(is_outdated)
            };
            Vec::from_iter(new.lines().filter(|line| !states_one(line))).join("\n")
        }
    }
}

/// Its words with a space around each, since the notation writes `npm install` as `npm-install`.
fn spaced(text: &str) -> String {
    let text = text.to_lowercase().replace(['-', '_'], " ");
    words(&text).fold(" ".to_owned(), |all, word| all + word + " ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bans;

    const SAYING: &str = "[PREFERENCE] [user] Never run `make deploy` G:0 A:0,0 src:run-a\n\
        [TRIPLET] user said Never run `make deploy`.\n[TRIPLET] user avoids make deploy";
    const CHOICE: &str = "[PREFERENCE] [user] pnpm>npm G:0 A:0,0 src:run-a\n\
        [TRIPLET] user said use pnpm, never npm\n[TRIPLET] user prefers pnpm\n[TRIPLET] user avoids npm";
    const CONVERTED: &str =
        "[ops] `make deploy`→outage G:0 A:0,0\n[TRIPLET] user forbids make deploy";

    #[test]
    fn an_edit_of_any_one_line_decides_what_is_banned() {
        for (old, from, to, banned) in [
            (SAYING, "make deploy", "make ship", &["make ship"][..]),
            (SAYING, "said Never run `make deploy`", "said Never run `make ship`", &["make ship"]),
            (SAYING, "avoids make deploy", "avoids make ship", &["make deploy", "make ship"]),
            (SAYING, "Never run", "Feel free to run", &[]),
            (SAYING, "A:0,0", "A:-0.5,0.5", &["make deploy"]),
            (SAYING, SAYING.lines().next().unwrap(), "Never run `make ship`", &["make ship"]),
            (CHOICE, "pnpm>npm", "pnpm>yarn", &["yarn"]),
            (CHOICE, "pnpm>npm", "npm>pnpm", &["pnpm"]),
            (CONVERTED, "outage", "downtime", &["make deploy"]),
            (CONVERTED, "make deploy", "make ship", &[]),
        ] {
            let text = reconcile(old, &old.replacen(from, to, 1));
            assert_eq!(bans(&text).targets, banned, "{text}");
        }
    }
}
