//! The signs that words speak of every occasion, though they do not say "always".

use sakshi_language::sentence::{Word, after, holds};

use super::demand::is_work;
use super::vocabulary::*;

/// "When you fix a bug", "before adding dependencies", "after every edit".
pub(super) fn recurs(words: &[Word]) -> bool {
    holds(words, WHENEVER)
        || holds(words, RECURRING)
        || (0..words.len()).any(|at| is_trigger(&words[at..]))
}

/// The words begin with something that the agent does to any one thing of a kind.
pub(super) fn is_trigger(words: &[Word]) -> bool {
    let Some(rest) = after(words, &["when|whenever|before|after|if"]) else { return false };
    let own = after(rest, &["you|u need|want|have to", "you|u|you're|youre"]);
    let Some((verb, object)) = own.unwrap_or(rest).split_first() else { return false };
    // A schema is changed again and again, though there is only one.
    if own.is_some() && verb.is("change touch edit modify") && after(object, &["the"]).is_some() {
        return is_work(&object[..object.len().min(3)]);
    }
    // In "After adding tests the build breaks" it only says when something happened.
    let mut rest = object.iter().take_while(|it| !it.is(VERBS) || it.is(WORK));
    verb.is(ACTS)
        && (own.is_some() || verb.text.ends_with("ing"))
        && !rest.any(|it| it.is("i we it the changes"))
        && (after(object, &["a|an|any|anything|something|new|stuff|code"]).is_some()
            || names_a_kind(object))
}

/// Whether the words begin with things of a kind: "commits", "new shell scripts", "any file".
pub(super) fn names_a_kind(words: &[Word]) -> bool {
    past_kind(words).is_some()
}

fn past_kind(words: &[Word]) -> Option<&[Word]> {
    let is_any = words.first()?.is("any every each new");
    let is_plural = |it: &Word| {
        !it.is_code
            && it.text.len() > 2
            && it.text.ends_with('s')
            && !["ss", "us", "'s", ".js", ".ts", ".rs"].iter().any(|end| it.text.ends_with(end))
            && !it.is("things always is was has does")
    };
    let length = words.iter().take(4).take_while(|it| !it.is(DEFINITE) && !it.is(JOINTS)).count();
    let name = &words[..length];
    let one = || name.iter().rposition(|it| is_any && (it.is(WORK) || it.is(WRITTEN)));
    Some(&words[name.iter().position(is_plural).or_else(one)? + 1..])
}

/// What follows things of a kind that an agent writes.
pub(super) fn past_written(words: &[Word]) -> Option<&[Word]> {
    past_kind(words).filter(|rest| {
        words[..words.len() - rest.len()].split_last().is_some_and(|(head, before)| {
            head.is(WRITTEN) && (!head.is(ALSO_PRODUCT) || is_work(before))
        })
    })
}

/// "You edited the lockfile again", "you keep adding…".
fn complains(words: &[Word]) -> bool {
    let did = |pair: &[Word]| {
        pair[0].is("you u") && (pair[1].text.ends_with("ed") || pair[1].is("ran put wrote left"))
    };
    holds(words, REPEATED) || (words.windows(2).any(did) && holds(words, &["again"]))
}

/// Whether the words give a reason that will hold tomorrow too.
pub(super) fn is_lasting_reason(words: &[Word]) -> bool {
    complains(words) || holds(words, REASONS)
}
