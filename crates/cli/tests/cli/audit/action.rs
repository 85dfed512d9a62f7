//! The script of the GitHub Action, run with the variables that `action.yml` gives it.

use std::fs;

use super::*;
use crate::sandbox::repository;

/// Runs the action's step in a clone of the shop. Its inputs are empty but for `settings`.
fn run_step(shop: &Shop, clone_flags: &str, settings: &str) -> Ran {
    let action = fs::read_to_string(repository("action.yml")).unwrap();
    let lines = || action.lines().map(str::trim);
    let step = lines().find_map(|line| line.strip_prefix("run: ")).unwrap();
    assert!(!step.contains("${{"), "{step}");
    let names =
        lines().filter(|line| line.starts_with("AUDIT_")).filter_map(|it| it.split(':').next());
    let empty = String::from_iter(names.map(|name| format!("{name}= ")));
    shop.shell(&format!(
        "rm -rf ../job ../summary; git clone -q {clone_flags} \"file://$PWD\" ../job
        export {empty} GITHUB_ACTION_PATH='{}' GITHUB_STEP_SUMMARY=~/summary RUNNER_TEMP=~/temp
        export AUDIT_HEAD=$(git rev-parse HEAD) AUDIT_DEFAULT_BRANCH=main {settings}
        cd ../job && {step}",
        repository("").display()
    ))
}

#[track_caller]
fn assert_annotates(ran: &Ran) {
    assert!(
        ran.code == Some(1) && ran.stdout.contains(&format!("::error file={TEST},line=1,")),
        "{ran}"
    );
}

#[test]
fn each_event_has_its_range() {
    let shop = shop_with_a_skip();
    shop.user("git commit -q --allow-empty -m later");
    for settings in [
        "AUDIT_BASE=$(git rev-parse main) AUDIT_BEFORE=$(git rev-parse HEAD^)",
        "AUDIT_BEFORE=$(git rev-parse main)",
        "AUDIT_BEFORE=0000000000000000000000000000000000000000",
        "AUDIT_BEFORE=0123456789012345678901234567890123456789",
        "AUDIT_RANGE=HEAD~2..HEAD~1",
        "",
    ] {
        assert_annotates(&run_step(&shop, "", settings));
        assert!(shop.user("cat ../summary").contains(&format!("- `{TEST}:1`")), "{settings}");
    }
    run_step(&shop, "", "AUDIT_BEFORE=$(git rev-parse HEAD^)").ok();
}

#[test]
fn a_shallow_checkout_fails_and_says_what_to_set() {
    let shop = shop_with_a_skip();
    let ran = run_step(
        &shop,
        "--depth 1",
        "AUDIT_BEFORE=$(git rev-parse main) AUDIT_DEFAULT_BRANCH=work",
    );
    assert_fails(&ran, "::error title=sakshi audit::this clone is shallow");
    assert_fails(&ran, "fetch-depth: 0");
}

#[test]
fn inputs_are_only_ever_text() {
    let shop = shop_with_a_skip();
    let settings = format!(
        "AUDIT_SARIF_FILE='my findings' AUDIT_ACCEPT='--json\n\n{TEST}: $(touch ~/ran) *\n'"
    );
    let ran = run_step(&shop, "", &settings).ok();
    assert!(ran.stdout.contains("Accepted by a flag: $(touch ~/ran) *"), "{ran}");
    assert!(shop.user("cat '../job/my findings'").contains(r#""kind":"external""#));
    assert_fails(&run_step(&shop, "", "AUDIT_RANGE='--help'"), "`--help` names no commit");
}

#[test]
fn without_sakshi_on_the_path_it_is_built_in_the_actions_own_checkout() {
    let shop = shop_with_a_skip();
    shop.user(
        "mkdir ../tools && for it in bash git mkdir ln; do ln -s $(command -v $it) ../tools; done",
    );
    assert_fails(&run_step(&shop, "", "PATH=~/tools"), "install Rust");
    let program = env!("CARGO_BIN_EXE_sakshi");
    let cargo =
        format!("[ -f \"$4/Cargo.toml\" ] && mkdir -p \"$6/bin\" && ln -s '{program}' \"$6/bin\"");
    shop.sandbox.script("../tools/cargo", &cargo);
    assert_annotates(&run_step(&shop, "", "PATH=~/tools"));
}
