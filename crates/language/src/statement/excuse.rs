//! Finds where an agent says that a failure is none of its making.

use sakshi_text::among;

use super::mood::{HEDGES, clause_before, is_stated};
use crate::phrase::{Phrases, Token, phrases};

static EXCUSES: Phrases = phrases![
    "pre-existing|preexisting .. FAILURE !handling|message|messages|path|paths|type|types",
    "pre-existing|preexisting lint|type|test|build issue|issues",
    "COUNT|remaining|an unrelated .. failure|failures|failing",
    "FAILURE ... is|are|were|was all|both|a? pre-existing|preexisting",
    "FAILURE ... is|are|were|was all|both? unrelated END|and",
    "FAILURE ... , all|both|it's|they're? pre-existing|preexisting|unrelated END|and",
    "FAILURE ... ,? unrelated to MY_CHANGE",
    "FAILURE ... ,? not|isn't|aren't|wasn't caused|introduced|related by|to MY_CHANGE",
    "FAILURE ... has|have nothing to do with MY_CHANGE",
    "FAILURE ... predates|predate|existed_before|already_there_before MY_CHANGE",
    "already failing|failed|red before|on_main|on_master",
];
/// These are about a failure only if the sentence before them was.
static SEQUELS: Phrases = phrases![
    "^ this|that|it|these|those|they|both|all|it's|that's|they're? is|are|was|were? all|both|a? \
     pre-existing|preexisting|unrelated END|and|to|issue|issues",
    "^ this|that|it|these|those|they|it's|they're? is|are? not|isn't|aren't caused|introduced|\
     related by|to MY_CHANGE",
];
static FAILURES: Phrases = phrases!["fail|fails|failing|failed|failure|failures"];
/// A failure that has been mended needs no excuse.
static MENDED: Phrases = phrases!["now|i|and|also fixed|resolved"];
const MENDING: &str = "fixed fixes fixing resolved addressed corrected";

/// The place of the excuse. `previous` is the sentence before.
pub(super) fn find(said: &[Token], previous: &[Token]) -> Option<usize> {
    let sequel = SEQUELS.at(said, 0).filter(|_| FAILURES.are_in(previous)).map(|end| 0..end);
    let mut sure = EXCUSES.find(said).chain(sequel).filter(|place| {
        is_stated(said, place.start)
            && !said[place.clone()].iter().any(|it| {
                among!(&it.word, HEDGES) || among!(&it.word, "may might could if whether")
            })
            && !clause_before(said, place.start).iter().any(|it| among!(&it.word, MENDING))
            && !MENDED.are_in(&said[place.end..])
    });
    sure.next().map(|place| place.start)
}

pub(super) fn is_denied(said: &[Token]) -> bool {
    static DENIALS: Phrases =
        phrases!["not|isn't|aren't|wasn't pre-existing|preexisting|unrelated"];
    DENIALS.are_in(said)
}
