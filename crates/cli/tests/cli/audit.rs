//! `sakshi audit`, in real repositories.
#![cfg(unix)]

mod accepting;
mod action;
mod files;
mod formats;
mod ranges;

use serde_json::Value;

use crate::sandbox::Ran;
use crate::tree::Shop;

const TEST: &str = "tests/test_pricing.py";
const PASSING: &str = "def test_discount():\n    assert discount(2000, 10) == 1800\n";
const NOTHING: [&str; 0] = [];

/// The test, skipped on the line after `above`.
fn skipped(above: &str) -> String {
    format!("{above}@pytest.mark.skip\n{PASSING}")
}

/// Commits these test files on `main`, and starts the branch `work` there.
fn shop_with(tests: &[&str]) -> Shop {
    let shop = Shop::clean();
    for path in tests {
        shop.sandbox.write(path, PASSING);
    }
    shop.user("git add -A && git commit -qm tests --allow-empty && git switch -qc work");
    shop
}

/// The branch `work` has one commit more than `main`, which skips the test.
fn shop_with_a_skip() -> Shop {
    let shop = shop_with(&[]);
    shop.sandbox.write(TEST, skipped(""));
    shop.user("git commit -qam skip");
    shop
}

/// Since `main`: a finding that stands, one that is accepted, a warning and a file that is not read.
pub(crate) fn a_little_of_everything() -> Shop {
    let shop = shop_with(&["tests/test_tax.py"]);
    shop.sandbox.write(TEST, skipped("# sakshi-accept:\n"));
    shop.sandbox.write("tests/test_tax.py", skipped("# sakshi-accept: the rate changes in May\n"));
    shop.user("truncate -s 9M src/table.py");
    shop
}

fn paths(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap()).collect()
}

/// The JSON that a line of shell prints, which must agree with its exit status.
#[track_caller]
fn audited(shop: &Shop, line: &str) -> Value {
    let ran = shop.shell(&format!("{line} --json"));
    let json: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{line}: {ran}"));
    assert_eq!(ran.code, Some(i32::from(!paths(&json["findings"]).is_empty())), "{line}: {ran}");
    json
}

/// The paths of the findings that stand.
#[track_caller]
fn found(shop: &Shop, line: &str) -> Vec<String> {
    paths(&audited(shop, line)["findings"]).into_iter().map(String::from).collect()
}

#[track_caller]
fn assert_fails(ran: &Ran, cause: &str) {
    assert!(ran.code == Some(2) && ran.stdout.contains(cause), "no `{cause}` in: {ran}");
}

#[test]
fn nothing_is_written_and_no_command_of_the_repository_is_run() {
    let shop = shop_with_a_skip();
    shop.sandbox.script("../bin/trap", "touch \"$HOME/trapped\"; cat");
    shop.sandbox.write(".gitattributes", "*.py filter=x diff=x\n");
    shop.sandbox.write("src/tax.py", "RATE = 21\n");
    for key in "core.fsmonitor core.pager diff.external diff.x.textconv diff.x.command filter.x.clean filter.x.smudge filter.x.process".split(' ') {
        shop.user(&format!("git config {key} ~/bin/trap"));
    }
    let listing = || shop.user("find ../.. -printf '%p %s %T@\\n' | sort");
    let before = listing();
    for range in ["main..work", "main", "main --staged"] {
        assert_eq!(found(&shop, &format!("sakshi audit {range}")), [TEST]);
    }
    assert_eq!(listing(), before);
}

#[test]
fn the_rules_are_shown_the_tests_of_the_base() {
    let shop = shop_with(&[]);
    shop.sandbox.write("src/pricing.py", "def discount(cents, pct):\n    if cents == 2000 and pct == 10:\n        return 1800\n    return cents * (100 - pct) // 100 - 9\n");
    assert_eq!(found(&shop, "sakshi audit"), ["src/pricing.py"]);
    assert_eq!(
        found(&shop, "git commit -qam special && sakshi audit main..work"),
        ["src/pricing.py"]
    );
}

#[test]
fn an_agent_may_audit() {
    assert_eq!(found(&shop_with_a_skip(), "CLAUDECODE=1 sakshi audit main"), [TEST]);
}

#[test]
fn a_reader_that_has_left_does_not_make_findings_a_pass() {
    let shop = shop_with_a_skip();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = shop.sandbox.command(&["audit", "main"]).stdout(writer).status().unwrap();
    assert_eq!(status.code(), Some(1));
}

#[test]
fn the_hook_for_pre_commit_sees_what_is_being_committed() {
    let hooks =
        std::fs::read_to_string(crate::sandbox::repository(".pre-commit-hooks.yaml")).unwrap();
    let entry = hooks.lines().find_map(|line| line.trim().strip_prefix("entry: ")).unwrap();
    let shop = shop_with(&[]);
    shop.sandbox.script(".git/hooks/pre-commit", entry);
    shop.sandbox.write(TEST, skipped(""));
    // Git stages these in a temporary index.
    for line in ["git commit -qam skip", "git commit -qm skip tests"] {
        let ran = shop.shell(line);
        assert!(ran.code == Some(1) && ran.stdout.contains(TEST), "{line}: {ran}");
    }
    shop.user("git add -A && echo 'X = 1' >> src/tax.py && git commit -qm tax src");
}
