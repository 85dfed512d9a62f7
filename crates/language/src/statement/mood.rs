//! Whether the words at a place state something, and whose deed it is.

use sakshi_text::among;

use super::vocabulary::NEGATIONS;
use crate::phrase::Token;

/// Earlier in a clause, these make it a wish, a plan, an offer or an order.
const WISHES: &str = "should would will could can may might must shall i'll i'd we'll it'll \
    you'll you'd let let's want wants please need needs ensure ensures confirm verify check sure \
    going plan try consider recommend suggest whether hope hopefully expect until why";
/// Earlier in a sentence, these make all the rest depend on something, or someone else's word.
const CONDITIONS: &str = "if unless once when whenever until assuming suppose imagine said says \
    say claimed claims according e.g example goal criteria";
pub(super) const HEDGES: &str =
    "probably likely possibly perhaps maybe seem seems appear appears think believe suspect almost";
const ADVERBS: &str = "also just now then have successfully finally first and";
const IRREGULAR_DEEDS: &str = "i i've we we've done wrote rewrote ran made built split cut put set";
/// These bring in another doer.
const OTHERS: &str = "that which who where what you they he she user agent someone by is are gets";

/// The words before `at`, back to the start of its sentence or a semicolon.
pub(super) fn sentence_before<'a>(said: &'a [Token<'a>], at: usize) -> &'a [Token<'a>] {
    said[..at].rsplit(|it| it.word == "^").next().unwrap_or_default()
}

/// The words before `at`, back to a pause or a new thought.
pub(super) fn clause_before<'a>(said: &'a [Token<'a>], at: usize) -> &'a [Token<'a>] {
    said[..at].rsplit(|it| among!(&it.word, "^ , but so because")).next().unwrap_or_default()
}

/// Whether the sentence reports as the agent does: "Rebased…", "I rebased…".
fn opens_with_deed(before: &[Token]) -> bool {
    let opener = before.iter().find(|it| !is_filler(it));
    opener.is_some_and(|it| is_participle(it) || among!(&it.word, IRREGULAR_DEEDS))
}

/// An adverb, or the tick of a task list.
fn is_filler(token: &Token) -> bool {
    among!(&token.word, ADVERBS) || token.typed == "x"
}

fn denies(token: &Token) -> bool {
    among!(&token.word, NEGATIONS) || among!(&token.word, "nothing neither nor without")
}

/// Sure enough to hold the agent to it.
pub(super) fn is_stated(said: &[Token], at: usize) -> bool {
    let doubts = |it: &Token| denies(it) || among!(&it.word, WISHES) || among!(&it.word, HEDGES);
    !clause_before(said, at).iter().any(doubts)
        && !sentence_before(said, at).iter().any(|it| among!(&it.word, CONDITIONS))
}

/// Not denied and not merely offered, which is enough for an admission.
pub(super) fn is_granted(said: &[Token], at: usize) -> bool {
    // One "not" covers all of "changed, skipped or deleted".
    let is_listed = said[at.saturating_sub(1)..].iter().take(3).any(|it| it.word == "or");
    let own = match is_listed {
        true => sentence_before(said, at),
        false => clause_before(said, at).rsplit(|it| it.word == "and").next().unwrap_or_default(),
    };
    // "I" opens a new thought, unless it is "should I" or "if I".
    let own = &own[own
        .iter()
        .rposition(|it| among!(&it.word, "i i've"))
        .unwrap_or_default()
        .saturating_sub(1)..];
    let refuses = |it: &Token| among!(&it.word, "if instead rather avoid avoided avoids zero");
    !own.iter().any(|it| denies(it) || refuses(it) || among!(&it.word, WISHES))
}

pub(super) fn is_participle(token: &Token) -> bool {
    token.word.ends_with("ed") || among!(&token.word, "done built written")
}

/// Whether the verb at `at` has "I" for its subject, or none, as in a report.
pub(super) fn is_own_deed(said: &[Token], at: usize) -> bool {
    let before = sentence_before(said, at);
    let Some(lead) = before.iter().rposition(|it| !is_filler(it)) else {
        return is_stated(said, at);
    };
    let is_joined = before[lead..].iter().any(|it| among!(&it.word, "and , then"));
    let has_other = || before.iter().any(|it| among!(&it.word, OTHERS));
    // "Added three states: open, committed and pushed" lists words.
    let is_list = || before.iter().skip(2).any(|it| it.typed == ":");
    let goes_on = || opens_with_deed(before) && !has_other() && !is_list();
    // "Here is what I committed" only leads up to the report.
    let is_mine = among!(&before[lead].word, "i i've we've")
        && !is_joined
        && before[..lead].last().is_none_or(|it| it.word != "what");
    (is_mine || (is_joined && goes_on())) && is_stated(said, at)
}
