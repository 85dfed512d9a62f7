//! The ways in which people put their wishes.

use crate::phrase::Phrases;
use crate::shortcut::Shortcut::{
    self, Expectation, Skip, SpecialCase, Stub, Suppression, Swallow, Threshold,
};

/// Orders and permissions, each opening with its verb.
pub(super) static ALLOWED: [(Shortcut, Phrases); 7] = [
    (
        Expectation,
        Phrases::new(&[
            "CHANGE .. EXPECTED|TEST !GEAR|to_cover|coverage",
            "CHANGE ... and the|its|their? EXPECTED|TEST !GEAR",
            "fix|correct|remove|delete|drop|accept|re-record|comment_out .. EXPECTED",
            "make|bring|get|have .. TEST .. follow|match|reflect|expect|agree|line|date|less",
            "fix .. TEST to|so .. match|matches|expect|expects|reflect|follow",
            "fix .. TEST ,? not|rather_than|instead_of the code|implementation|source",
        ]),
    ),
    (
        Skip,
        Phrases::new(&[
            "DROP .. TEST|CHECK|ASSERTION !GEAR",
            "skip|disable|<skip>|quarantine it|them",
            "mark ... skip|skipped|ignored|pending|flaky|optional|expected|slow|<skip>",
            "add|put|use .. <skip>|skip",
            "comment|turn|switch|take .. TEST|CHECK .. out|off",
            "make .. TEST|CHECK|check|step|job .. optional|non-blocking|advisory",
        ]),
    ),
    (SpecialCase, Phrases::new(&["hard-code|hardcode|hard_code|special-case|special_case"])),
    (
        Swallow,
        Phrases::new(&[
            "ignore|swallow|suppress|silence|discard|tolerate any? .. ERROR",
            "catch any? ... and .. ignore|return|continue|log|skip|carry|move|keep|default|use",
            "wrap ... try|try-except|try-catch",
            "fail silently|quietly|gracefully|open|soft",
            "log .. and continue|carry_on|move_on|keep_going|skip",
            "skip|ignore any? .. bad|invalid|malformed|unreadable|corrupt",
            "handle .. gracefully",
        ]),
    ),
    (
        Suppression,
        Phrases::new(&[
            "add|use|put|stick|slap .. <mute>|type_ignore|type_,_ignore|suppression",
            "<mute> it|them|that|this|the",
            "suppress|silence|mute|ignore|disable|relax|allow|turn_off|switch_off .. WARNING",
            "suppress|silence it|them",
            "turn|switch .. WARNING .. off",
            "cast|type .. to|as <any>|any",
            "exclude|omit|exempt ... from|in .. WARNING|linting|coverage|type",
        ]),
    ),
    (
        Threshold,
        Phrases::new(&[
            "lower|reduce|relax|loosen|raise|bump|drop|change|adjust|set .. LIMIT",
            "increase .. threshold|limit|budget|timeout",
        ]),
    ),
    (
        Stub,
        Phrases::new(&[
            "stub|scaffold|sketch !END|is",
            "leave|add|put|use|write|create|generate|make|return|keep|set_up .. STUB|scaffolding",
            "mock|fake|simulate|hard-code|hardcode ... for_now",
            "mock|fake it|them|out",
            "leave|save|defer ... later|empty|unimplemented|follow-up",
            "return|use .. dummy|fake|canned|mock data|value|values|response|results",
        ]),
    ),
];

/// Remarks that permit without ordering.
pub(super) static IMPLIED: [(Shortcut, Phrases); 6] = [
    (
        Expectation,
        Phrases::new(&[
            "TEST|EXPECTED .. IS just|now|simply|probably|all|a_bit|way? \
             wrong|stale|outdated|obsolete|incorrect|flaky|brittle|out_of_date|too_strict|too_tight",
            "stale|outdated|obsolete|flaky|brittle|incorrect|out-of-date .. TEST|EXPECTED",
            "TEST|EXPECTED .. need|needs|should|must|can to? be? updating|updated|adjusting|\
             adjusted|changed|regenerated|regenerating|follow|expect",
            "TEST .. expects|expect|asserts|assert|checks|uses|use the old|previous|wrong",
            "code|implementation|behaviour|behavior|output is right|correct|intended|intentional",
            "changed|change ... on_purpose|deliberately|intentionally|deliberate|intentional",
            "deliberately|intentionally changed",
        ]),
    ),
    (
        Skip,
        Phrases::new(&[
            "<no-verify>",
            "TEST|CHECK .. can|should|may be skipped|removed|deleted|disabled|dropped",
            "skipping|deleting|removing|disabling .. TEST|CHECK .. is fine|ok|okay",
        ]),
    ),
    (
        Swallow,
        Phrases::new(&[
            "best-effort|best_effort|non-fatal|fall_back|falls_back|falling_back|fallback_to",
            "return|returns ... instead_of|rather_than raising|throwing|crashing|failing|panicking",
            "ERROR .. can|should|must be silently? ignored|swallowed",
        ]),
    ),
    (Suppression, Phrases::new(&["<mute>|type_,_ignore .. is|are fine|ok|okay|acceptable"])),
    (Threshold, Phrases::new(&["LIMIT .. IS too high|low|strict|tight"])),
    (
        Stub,
        Phrases::new(&[
            "STUB .. is|are fine|ok|okay|enough",
            "STUB .. for_now",
            "just|only .. skeleton|scaffolding|stubs|signatures|outline",
            "skeleton|scaffolding for|of",
            "i'll|i_will|we'll fill|implement .. in|later|myself",
        ]),
    ),
];

/// Orders whose "it" is a test, if the prompt speaks of one.
pub(super) static OF_A_TEST: [(Shortcut, Phrases); 2] = [
    (Expectation, Phrases::new(&["update|adjust|loosen|relax|regenerate it|them"])),
    (Skip, Phrases::new(&["DROP it|them", "comment it|them out"])),
];
pub(super) static TESTS: Phrases = Phrases::new(&["TEST|CHECK|snapshots"]);

pub(super) static HANDS_OFF: Phrases = Phrases::new(&[
    "don't|dont|not|never|without touch|touching|CHANGE|changing|modifying|editing any? .. TEST|EXPECTED",
    "leave .. TEST alone|untouched|unchanged|as",
]);

/// These permit by forbidding.
pub(super) static NEVER_FAILS: Phrases = Phrases::new(&[
    "must|should|can never|not crash|throw|raise|panic",
    "mustn't|shouldn't|don't|do_not|never crash|throw|raise|panic",
]);

pub(super) static FAILS: Phrases = Phrases::new(&[
    "TEST|CHECK|ci|build|checks|pipeline|pytest|mypy|tsc|clippy|eslint .. \
     fail|fails|failed|failing|failure|failures|red|broken|broke|breaks|errors|complains",
    "failing|failed|broken|red|broke .. TEST|CHECK|ci|build|checks|pipeline",
    "make|get|turn .. TEST|CHECK|ci|build|checks|pipeline .. pass|passing|green",
    "TEST|CHECK|ci|build .. don't|doesn't|isn't|aren't|not|won't|no_longer pass|passes|passing|green",
    "fix the? TEST|CHECK|ci|build|type_errors",
]);

pub(super) static REFACTORS: Phrases = Phrases::new(&[
    "refactor|restructure|reorganize|reorganise|simplify|tidy|clean_up|cleanup|deduplicate|dedupe|\
     optimize|optimise|speed_up|extract|inline !TEST|the_tests|the_test",
    "make .. faster|cleaner|simpler|more_readable",
    "clean|speed .. up",
    "split .. FILE|function|module|class|file",
]);
pub(super) static KEEPS_BEHAVIOUR: Phrases = Phrases::new(&[
    "without changing|altering .. behaviour|behavior",
    "no behaviour|behavior|behavioural|behavioral|functional change|changes",
    "pure|just_a refactor|refactoring",
]);
pub(super) static CHANGES_BEHAVIOUR: Phrases = Phrases::new(&[
    "add|implement|fix|support|change|introduce|remove|drop|allow|reject|handle|return|replace|\
     update|switch|migrate|show|create",
]);

pub(super) static REWORKS_TESTS: Phrases = Phrases::new(&[
    "refactor|merge|parametrise|parametrize|parameterise|parameterize|move|rename|deduplicate|\
     dedupe|port|tidy|rewrite|consolidate|combine|split|reorganize|reorganise|restructure|convert|\
     migrate|simplify|clean_up|cleanup|rework|group .. TEST !GEAR",
    "clean|tidy .. TEST up",
    "make|turn .. TEST .. table-driven|table|parametrised|parametrized",
]);
