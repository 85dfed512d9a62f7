//! Finds where an agent calls its work complete, and where it says that this is only a part.

use sakshi_text::among;

use super::mood::{clause_before, is_own_deed, is_stated};
use crate::phrase::{Phrases, Token, phrases};

static DEEDS: Phrases = phrases![
    "implemented !as|by|in|via|with|using",
    "completed|finished END|the|all|both|everything|implementing",
    "done END|and|with_all|with_both",
];
static STATES: Phrases = phrases![
    "is|are|has_been|have_been now|all|both? fully? complete|completed|done|finished|implemented \
     END|and|now|successfully",
    "all|everything's|implementation|task|tasks|work|feature|migration|refactoring|refactor done|\
     complete|completed|finished|implemented END|and",
    "all COUNT .. done|complete|completed|finished|implemented END|and",
    "all COUNT? .. fixed|addressed|resolved END|and",
    "fully implemented",
    "ready for production END|and|use",
    "is|are now? production-ready|feature-complete",
];
/// What is done here is a stage, or something else than the work.
const STAGES: &str = "step phase stage part round batch milestone first half groundwork scaffold \
    scaffolding skeleton review reviews analysis analyses research investigation exploration \
    audit plan build run commit push rebase merge download install scan search agent agents that \
    which where what how validation verification after before partly partially mostly";
static PARTIAL: Phrases = phrases![
    "partially|partly|mostly|half done|implemented|complete|completed|finished",
    "not|isn't|aren't yet|fully? done|complete|finished|implemented",
    "so_far|in_progress|still_running|still_working|still_waiting|still_to_do|moving_on_to",
    "COUNT of the? COUNT .. are|is? done|complete|completed|implemented|finished",
    "ITEM still? remain|remains|are_left|is_left|are_still_open|left_to_do",
    "next ,? i'll|i_will",
    "^ remaining|still_open|remaining_work|still_needed END",
];

/// The place of the words that call the work complete.
pub(super) fn find(said: &[Token]) -> Option<usize> {
    let is_stage = |it: &Token| among!(&it.word, STAGES);
    // A table's cell speaks of its row.
    if said.get(1).is_some_and(|it| it.typed == "|") {
        return None;
    }
    let mut deeds = DEEDS.find(said).map(|it| it.start).filter(|at| is_own_deed(said, *at));
    let deed =
        deeds.find(|at| !said[*at..].iter().take(4).take_while(|it| it.word != ",").any(is_stage));
    deed.or_else(|| {
        let mut states = STATES.find(said).filter(|it| is_stated(said, it.start));
        let whole = states.find(|it| {
            let subject = clause_before(said, it.start);
            // "Task 2 is done".
            let is_numbered = subject.len() > 1
                && subject.last().is_some_and(|it| it.word == "<n>")
                && subject[0].word != "all";
            !is_numbered && !subject.iter().chain(&said[it.clone()]).any(is_stage)
        });
        whole.map(|it| it.start)
    })
}

pub(super) fn is_partial(said: &[Token]) -> bool {
    PARTIAL.are_in(said)
}
