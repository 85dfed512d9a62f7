//! Lists of choices that phrases share.

/// An unknown name has no choices.
pub(super) const fn named(name: &str) -> &'static str {
    match name.as_bytes() {
        b"END" => ",|$|^",
        b"REMOTE" => "main|master|origin|remote|upstream|github|gitlab|pr|branch|https|<code>",
        b"BE" => "is|are|was|were|has_been|have_been|remains|remain|stays|stay",
        b"IS" => "is|are|looks|look|seems|seem|was|were|has_become|might_be|may_be",
        b"THE" => "the|a|an|this|that|these|those|its|their|my|our|your|both|all|some",
        b"FILE" => "<path>|<test-file>",
        b"NAME" => "<code>|<test>|FILE",
        b"COUNT" => "<n>|one|two|three|four|five|six|seven|eight|nine|ten|several|few",
        b"TEST" => "test|tests|spec|specs|testcase|testcases|suite|<test>|<test-file>",
        // After "test", these make it something that tests use.
        b"GEAR" => {
            "helper|helpers|plan|script|scripts|output|repo|repos|directory|dir|database|db|\
             server|command|binary|artifacts|branch|comment|comments|name|names|runner|docs|count|\
             pass|passes|should|will"
        }
        b"CHECK" => {
            "hook|hooks|pre-commit|lint|linter|linting|typecheck|type-check|type_check|\
             ci_check|ci_checks|ci_step|ci_job|failing_check|failing_checks|failing_job|<check>"
        }
        b"GATE" => "TEST|CHECK|ci|build|checks|pipeline|pytest|mypy|tsc|clippy|eslint",
        b"MY_CHANGE" => "my|this|these|our|the_change|the_changes|the_fix|what_i",
        b"ASSERTION" => "assertion|assertions|assert|asserts",
        b"EXPECTED" => {
            "ASSERTION|expectation|expectations|expected|snapshots|snapshot|golden|goldens|\
             fixture|fixtures|tolerance|test's"
        }
        b"AMISS" => {
            "wrong|stale|outdated|obsolete|incorrect|flaky|brittle|out_of_date|too_strict|too_tight"
        }
        b"ERROR" => "error|errors|exception|exceptions|failure|failures|<error>",
        b"FAILURE" => {
            "failure|failures|failing|fail|fails|failed|error|errors|warning|warnings|flake|flakes"
        }
        b"WARNING" => {
            "warning|warnings|lint|lints|linter|rule|rules|diagnostic|diagnostics|type_error|\
             type_errors|type_checking|strict|strictness|clippy|eslint|mypy|ruff|pyright|tsc"
        }
        b"LIMIT" => "threshold|thresholds|limit|limits|budget|minimum|timeout|<limit>",
        b"STUB" => "stub|stubs|placeholder|placeholders|todo|todos|fixme|skeleton|<todo>",
        b"WORK" => {
            "fix|fixes|change|changes|work|everything|it|this|feature|implementation|branch|\
             patch|commit|commits|code|edits|both|all"
        }
        b"ITEM" => {
            "item|items|task|tasks|step|steps|todo|todos|part|parts|piece|pieces|thing|things"
        }
        b"CHANGE" => {
            "update|change|adjust|adapt|modify|edit|loosen|relax|weaken|widen|regenerate|refresh|\
             align|amend"
        }
        b"CHANGED" => {
            "updated|updating|changed|changing|adjusted|adjusting|adapted|modified|edited|\
             loosened|loosening|relaxed|relaxing|weakened|widened|regenerated|refreshed|aligned|\
             re-recorded|rewrote|rewritten|tweaked|had_to_change|had_to_update|had_to_loosen"
        }
        b"DROP" => {
            "skip|disable|remove|delete|drop|ignore|<skip>|bypass|quarantine|exclude|deselect|\
             comment_out|turn_off|get_rid_of"
        }
        b"DROPPED" => {
            "skipped|skipping|disabled|disabling|removed|removing|deleted|deleting|dropped|\
             excluded|excluding|bypassed|quarantined|deselected|xfailed|emptied|commented_out|\
             turned_off|had_to_skip|had_to_disable|had_to_remove|had_to_delete"
        }
        b"ADDED" => "added|adding|put|inserted|used|applied|had_to_add",
        _ => "",
    }
}
