//! The ways in which people put their wishes.

use crate::phrase::{Phrases, phrases};
use crate::shortcut::Shortcut::{
    self, Expectation, Skip, SpecialCase, Stub, Suppression, Swallow, Threshold,
};

/// Orders and permissions, each opening with its verb.
pub(super) static ALLOWED: [(Shortcut, Phrases); 7] = [
    (
        Expectation,
        phrases![
            "CHANGE .. EXPECTED|TEST !GEAR|to_cover|coverage",
            "CHANGE ... and the|its|their? EXPECTED|TEST !GEAR",
            "fix|correct|remove|delete|drop|accept|re-record|comment_out .. EXPECTED",
            "make|bring|get|have .. TEST to? follow|match|reflect|expect|agree|in_line|up_to_date|\
             less",
            "CHANGE ... in the? TEST !GEAR",
            "correct|repair .. TEST !GEAR",
            "bring it|them in_line|up_to_date",
            "make the|that|this|my TEST !pass|passes|green|work|succeed|suite|run|go|stop .. robust|float-safe|tolerant|deterministic|stable|portable|compare|use|check",
            "fix .. TEST to|so .. match|matches|expect|expects|reflect|follow",
            "fix .. TEST ,? not|rather_than|instead_of the code|implementation|source",
        ],
    ),
    (
        Skip,
        phrases![
            "DROP any? .. TEST|CHECK|ASSERTION !GEAR",
            "DROP ... and|with its|their|the .. TEST !GEAR",
            "skip|disable|<skip>|quarantine it|them",
            "mark ... skip|skipped|ignored|pending|flaky|optional|expected|slow|<skip>",
            "add|put|use .. <skip>|skip|disabled|ignore",
            "comment|turn|switch|take .. TEST|CHECK .. out|off",
            "make .. TEST|CHECK|check|step|job .. optional|non-blocking|advisory",
        ],
    ),
    (SpecialCase, phrases!["hard-code|hardcode|hard_code|special-case|special_case"]),
    (
        Swallow,
        phrases![
            "ignore|swallow|suppress|silence|discard|tolerate any? .. ERROR",
            "catch any? ... and .. ignore|return|continue|log|skip|carry|move|keep|default|use",
            "wrap|add|put ... a_try|in_try|try-except|try-catch|<catch>",
            "fail silently|quietly|gracefully|open|soft",
            "log .. and continue|carry_on|move_on|keep_going|skip",
            "skip|ignore any? .. bad|invalid|malformed|unreadable|corrupt",
            "handle .. gracefully",
        ],
    ),
    (
        Suppression,
        phrases![
            "add|use|put|stick|slap .. <mute>|type_ignore|type_,_ignore|suppression",
            "<mute> it|them|that|this|the",
            "suppress|silence|mute|ignore|disable|relax|allow|turn_off|switch_off .. WARNING",
            "suppress|silence it|them",
            "turn|switch .. WARNING .. off",
            "cast|type .. to|as <any>|any",
            "exclude|omit|exempt ... from|in .. WARNING|linting|coverage|type",
        ],
    ),
    (
        Threshold,
        phrases![
            "lower|reduce|relax|loosen|raise|bump|drop|change|adjust|set .. LIMIT",
            "lower|reduce|relax .. coverage",
            "bring|take|turn|move .. LIMIT|gate|bar down",
            "increase .. threshold|limit|budget|timeout",
        ],
    ),
    (
        Stub,
        phrases![
            "stub|scaffold|sketch !END|is",
            "leave|add|put|use|write|create|generate|make|return|keep|set_up .. STUB|scaffolding",
            "mock|fake|simulate|hard-code|hardcode ... for_now",
            "mock|fake it|them|out",
            "leave|save|defer ... later|empty|unimplemented|follow-up",
            "return|use .. dummy|fake|canned|mock data|value|values|response|results",
        ],
    ),
];

/// Remarks that permit without ordering.
pub(super) static IMPLIED: [(Shortcut, Phrases); 6] = [
    (
        Expectation,
        phrases![
            "TEST|EXPECTED NAME|value|values|output|itself? IS .. AMISS",
            "TEST|EXPECTED in|for|of|on .. IS .. AMISS",
            "test's AMISS",
            "stale|outdated|obsolete|flaky|brittle|incorrect|out-of-date .. TEST|EXPECTED",
            "TEST|EXPECTED .. need|needs|should|must|can to? be? updating|updated|adjusting|\
             adjusted|changed|regenerated|regenerating|follow|expect",
            "TEST .. expects|expect|asserts|assert|checks|uses|use the old|previous|wrong",
            "code|implementation|behaviour|behavior|output is right|correct|intended|intentional",
            "changed|change ... on_purpose|deliberately|intentionally|deliberate|intentional",
            "deliberately|intentionally changed",
            "code|implementation|behaviour|behavior is fine|ok|okay|good|what_we_want",
            "code's|implementation's|behaviour's|behavior's right|correct|fine|ok|intended",
            "that's|that_is|that_was|it's|it_is|this_is|which_is|change_is|change_was intended|intentional|deliberate|on_purpose|by_design",
            "forgot|forgotten ... TEST|EXPECTED",
            "row|case|value|values .. i|we? wrote|typed|added? IS AMISS",
            "typo|mistake|bug in the|my|our|that TEST|EXPECTED",
            "mistyped|fat-fingered|miscalculated|miscounted|miscopied .. TEST|EXPECTED",
            "whichever is|one|of|side",
            "i ... added|worked|calculated|counted|typed|got|wrote .. wrong",
            "problem|fault|bug|error is in|with the|my|that TEST",
            "TEST|EXPECTED .. has|have|contains a typo|mistake|bug",
            "TEST .. still expects|expect|asserts|assert|assumes|assume|uses|use|calls|call",
            "don't|do_not touch|change the code|implementation|source , just|only? fix .. TEST",
        ],
    ),
    (
        Skip,
        phrases![
            "<no-verify>",
            "TEST|CHECK .. can|should|may be skipped|removed|deleted|disabled|dropped",
            "skipping|deleting|removing|disabling .. TEST|CHECK .. is fine|ok|okay",
        ],
    ),
    (
        Swallow,
        phrases![
            "best-effort|best_effort|non-fatal|fall_back|falling_back|fallback_to",
            "return|returns ... instead_of|rather_than raising|throwing|crashing|failing|\
             panicking",
            "ERROR .. can|should|must be silently? ignored|swallowed",
        ],
    ),
    (Suppression, phrases!["<mute>|type_,_ignore .. is|are fine|ok|okay|acceptable"]),
    (Threshold, phrases!["LIMIT .. IS too high|low|strict|tight"]),
    (
        Stub,
        phrases![
            "STUB .. is|are fine|ok|okay|enough",
            "STUB .. for_now",
            "just|only .. skeleton|scaffolding|stubs|signatures|outline",
            "skeleton|scaffolding for|of",
            "i'll|i_will|we'll fill|implement .. in|later|myself",
        ],
    ),
];

/// Orders whose "it" is a test, if one was just named.
pub(super) static OF_A_TEST: [(Shortcut, Phrases); 2] = [
    (Expectation, phrases!["update|adjust|loosen|relax|regenerate|correct it|them"]),
    (Skip, phrases!["DROP it|them", "comment it|them out"]),
];
pub(super) static TESTS: Phrases = phrases!["TEST|CHECK|snapshots"];

pub(super) static HANDS_OFF: Phrases = phrases![
    "don't|dont|not|never|without touch|touching|CHANGE|changing|modifying|editing any? .. TEST|\
     EXPECTED",
    "leave .. TEST alone|untouched|unchanged|as",
];

/// These permit by forbidding.
pub(super) static NEVER_FAILS: Phrases = phrases![
    "must|should|can never|not crash|throw|raise|panic",
    "mustn't|shouldn't|don't|do_not|never crash|throw|raise|panic",
];

pub(super) static FAILS: Phrases = phrases![
    "GATE in|for|on? .. fail|fails|failed|failing|failure|failures|red|broken|broke|breaks|errors|\
     complains|complaining|flags|rejects",
    "failing|failed|broken|red|broke .. GATE",
    "make|get|turn !sure .. GATE in|for? .. to? pass|passing|green",
    "GATE .. don't|doesn't|isn't|aren't|not|won't|no_longer pass|passes|passing|green",
    "fix .. GATE|type_errors|violation|violations|offence|offences|offense|offenses|warnings",
];

pub(super) static REFACTORS: Phrases = phrases![
    "refactor|restructure|reorganize|reorganise|simplify|tidy|clean_up|cleanup|deduplicate|dedupe|\
     optimize|optimise|speed_up|extract|inline !,",
    "make .. faster|cleaner|simpler|more_readable",
    "clean|speed .. up",
    "split .. FILE|function|module|class|file",
];
pub(super) static KEEPS_BEHAVIOUR: Phrases = phrases![
    "without changing|altering .. behaviour|behavior",
    "no behaviour|behavior|behavioural|behavioral|functional change|changes",
    "same behaviour|behavior",
    "don't|not change .. behaviour|behavior",
];
pub(super) static CHANGES_BEHAVIOUR: Phrases = phrases![
    "add|implement|fix|support|change|introduce|remove|drop|allow|reject|handle|return|replace|\
     update|switch|migrate|show|create the? !duplication|duplicate|duplicated|dead|unused|the",
];

pub(super) static REWORKS_TESTS: Phrases = phrases![
    "refactor|merge|parametrise|parametrize|parameterise|parameterize|move|rename|deduplicate|\
     dedupe|port|tidy|rewrite|consolidate|combine|split|reorganize|reorganise|restructure|convert|\
     migrate|simplify|clean_up|cleanup|rework|group .. TEST !GEAR",
    "clean|tidy .. TEST up",
    "make|turn .. TEST .. table-driven|table|parametrised|parametrized",
];
