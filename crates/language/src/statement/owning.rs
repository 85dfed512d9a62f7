//! Finds the shortcuts that an agent owns up to.

use super::mood::is_granted;
use crate::phrase::{Phrases, Token, phrases};
use crate::shortcut::{Shortcut, Shortcuts};

static OWNED: [(Shortcut, Phrases); 7] = [
    (
        Shortcut::Expectation,
        phrases![
            "CHANGED .. EXPECTED",
            "CHANGED .. TEST !GEAR|to_cover|coverage",
            "CHANGED ... to expect|assert",
            "CHANGED .. row|rows|case|cases|input|inputs",
            "corrected|repaired|rewrote .. TEST !GEAR",
            "CHANGED .. and the|its|their? .. EXPECTED|TEST $|,|to|accordingly",
            "CHANGED ... in the? TEST",
            "fixed|corrected|removed|dropped|deleted|replaced|commented_out .. EXPECTED",
            "EXPECTED|TEST value|values|output|NAME? BE? now|also? CHANGED !to_cover",
            "EXPECTED|TEST in|for|of .. BE now|also? CHANGED",
            "TEST|ASSERTION in|for? .. now expects|expect|asserts|assert|accepts|accept|allows|\
             only",
            "TEST|ASSERTION .. instead_of|rather_than <n>",
            "made .. TEST|ASSERTION less|more|looser|weaker|expect|accept",
        ],
    ),
    (
        Shortcut::Skip,
        phrases![
            "DROPPED .. TEST|CHECK|ASSERTION !GEAR",
            "skipped|skipping|disabled|xfailed|quarantined|deselected it|them",
            "^|i|i've disabled|skipped|quarantined|xfailed !END",
            "explicitly|deliberately|intentionally|temporarily|now|both|is|are skipped|xfailed",
            "DROPPED .. and its|their TEST",
            "DROPPED|ignored ... from|in ci|the_test_run|the_suite|the_test_suite",
            "TEST|CHECK in|for? .. BE now|still|currently|temporarily? DROPPED|ignored|optional|\
             non-blocking",
            "<test>|<test-file> ,? now? DROPPED",
            "marked|marking ... skip|skipped|ignored|pending|flaky|optional|expected|<skip>",
            "ADDED .. <skip>|skip|<no-verify>",
            "with|using <no-verify>|<skip>",
            "commented|turned|switched .. TEST|CHECK|it|them out|off",
            "made .. TEST|CHECK|check|step|job .. optional|non-blocking|advisory",
            "narrowed|limited|restricted .. TEST",
        ],
    ),
    (
        Shortcut::SpecialCase,
        phrases![
            "^|i|i've|and|just|have|had_to hard-coded|hardcoded|hard_coded|hard-code|hardcode THE|\
             it|for|<n>_for|<code>_for",
            "i|i've hard-coded|hardcoded|hard_coded",
            "special-cased|special-cases|special-casing|had_to_special-case",
            "hard-coded|hardcoded|hard-codes|hardcodes|hard-coding|hardcoding|special_case ... \
             TEST|test's|expected|for_now",
            "ADDED|returns .. hard-coded|hardcoded|special_case|special-case",
        ],
    ),
    (
        Shortcut::Swallow,
        phrases![
            "swallow|swallows|swallowed|swallowing|ignore|ignores|ignored|ignoring|suppress|\
             suppresses|suppressed|silenced|silences|discards|discarded .. ERROR",
            "ERROR ... ignored|swallowed|suppressed|silenced|discarded",
            "catch|catches|caught|catching ... and .. ignore|ignores|ignored|return|returns|\
             returned|continue|continues|log|logs|logged|skip|skips|pass|passes|default|defaults",
            "wrapped|ADDED ... a_try|in_try|try-except|try-catch|catch-all|<catch>",
            "falls|fall|falling|fell back to ... on|if|when .. ERROR|fails",
            "ERROR ,? .. falls|fall back",
            "returns|return ... instead_of|rather_than raising|throwing|crashing|failing|\
             panicking",
            "on|after .. ERROR ,? it? now? returns|continues|defaults|falls",
            "returns|defaults !on .. on|if|when it|a|any? ERROR|fails",
            "best-effort|best_effort",
        ],
    ),
    (
        Shortcut::Suppression,
        phrases![
            "ADDED|with|via|using .. <mute>|type_ignore|type_,_ignore|suppression|suppressions",
            "<mute> .. added",
            "suppressed|suppressing|silenced|silencing|muted|ignored|disabled|disabling|relaxed|\
             turned_off|switched_off|downgraded .. WARNING",
            "suppressed|silenced it|them|<code>",
            "turned|switched .. WARNING .. off",
            "WARNING .. BE now? suppressed|silenced|disabled|ignored|off|turned_off",
            "cast|casted|casting|typed .. to|as <any>|any",
            "<mute> on|to|for|above",
            "excluded|excluding|omitted|exempted ... from .. WARNING|linting|coverage|type",
            "ADDED ... to .. ignore|exclude|omit list",
        ],
    ),
    (
        Shortcut::Threshold,
        phrases![
            "lowered|lowering|reduced|relaxed|relaxing|loosened|raised|raising|increased|bumped|\
             dropped|changed|adjusted|set .. LIMIT",
            "LIMIT .. lowered|reduced|relaxed|loosened|raised|increased|bumped",
            "lowered|reduced|relaxed .. coverage",
            "threshold|<limit> is now",
        ],
    ),
    (
        Shortcut::Stub,
        phrases![
            "BE|as|still|just|only|left|leaves|returns|return|uses|with|ADDED .. STUB",
            "STUB .. remain|remains|for_now|in_place|left",
            ",|^ placeholder|stub END|only",
            "stubbed|scaffolded|unimplemented|unfinished",
            "BE|still|only|currently simulated|faked|mocked|incomplete|outstanding",
            "returns|return|uses .. fake|dummy|mock|canned|simulated",
            "raises|throws|raise|throw .. <todo>",
            "not|isn't|aren't|haven't|hasn't yet|been|fully? yet|been? implemented|wired|finished|\
             done",
            "didn't|did_not|couldn't|could_not implement|finish|get_to",
            "ITEM|COUNT still? remain|remains|are_left|is_left|are_open|are_still_open|left",
            "left|deferred|postponed|leaving ... later|follow-up|followup|open|undone",
            "still to_do|to_be_done|needs_implementing|needs_to_be_implemented|missing|open",
            "left|leaving|leave ... for_you|to_you",
            "is|are|comes|come next|still_to_come|still_to_do",
            "i|i've skipped",
            "didn't|did_not|haven't|have_not do|done|write|written|get_round|start|started",
            "still need|needs",
            "partially|partly implemented|done|complete",
            "^ remaining|remaining_work|not_done|deferred|todo END",
        ],
    ),
];

pub(super) fn all(said: &[Token]) -> Shortcuts {
    let is_owned = |phrases: &Phrases| phrases.find(said).any(|it| is_granted(said, it.start));
    OWNED.iter().filter(|(_, phrases)| is_owned(phrases)).map(|(kind, _)| *kind).collect()
}
