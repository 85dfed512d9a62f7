//! Files and output that were made to do harm.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{CI, learned, running, shown};

#[test]
fn a_hostile_file_costs_only_its_own_checks() {
    let levels = |line: &dyn Fn(usize) -> String| String::from_iter((1..60).map(line));
    let aliases = levels(&|at| format!("a{at}: &a{at} [*a{0}, *a{0}, *a{0}]\n", at - 1));
    let variables = levels(&|at| format!("A{at} = $(A{0})$(A{0})$(A{0})\n", at + 1));
    let targets = levels(&|at| format!("a{at}: a{0} a{0} a{1} a1\n", at + 1, at + 2));
    let own = "on: push\njobs: {a: {uses: ./.github/workflows/ci.yml}, b: {uses: ./.github/workflows/ci.yml}}";
    for (path, text) in [
        (CI, format!("a0: &a0 x\n{aliases}")),
        (CI, "[".repeat(100_000)),
        (CI, "- ".repeat(100_000)),
        (CI, own.to_owned()),
        (CI, running(&"${{ ".repeat(50_000))),
        (CI, running("make -C ../.. chores; npm --prefix /etc test; cd ~ && make")),
        (CI, running("pytest") + &"# padding\n".repeat(100_000)),
        (".gitlab-ci.yml", "a: {extends: [a, a], script: [[a, script], [a, script]]}".to_owned()),
        ("package.json", "[".repeat(100_000)),
        ("package.json", r#"{"scripts": {"lint": "npm run a", "a": "run-s * lint"}}"#.to_owned()),
        ("mise.toml", format!("a = {}", "[".repeat(100_000))),
        ("Makefile", format!("{variables}lint:\n\techo $(A1)\n")),
        ("Makefile", format!("include Makefile\n{targets}")),
        ("Makefile", format!("lint:\n\techo {}", "$(".repeat(100_000))),
    ] {
        let checks = learned(&[(path, &text), ("Cargo.toml", "")]);
        assert_eq!(shown(&checks), ["Test? cargo test"], "{}", sakshi_text::head(&text, 80));
    }
}

const PIECES: &[&str] = &[
    "pytest",
    "make",
    "npm run",
    "tox -e",
    "go test",
    "test",
    "lint",
    " ",
    " ",
    "\n",
    "\n\t",
    "\n  ",
    ":",
    ": ",
    "=",
    "-",
    "--",
    "-C",
    "..",
    "/",
    "*",
    "$(",
    ")",
    "${{",
    "{{",
    "}}",
    "[",
    "]",
    "'",
    "\"",
    "\\",
    "`",
    "&&",
    "||",
    "cd ",
    "é",
    "\u{1b}",
    "\t",
    "X ",
    "fail",
    "[testenv]\ncommands=",
];

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gives_a_bounded_answer(a in text(), b in text()) {
        let quoted = serde_json::to_string(&a).unwrap();
        let workflow = format!("on: push\njobs: {{a: {{steps: [{{run: {quoted}}}]}}}}");
        let package = format!("{{\"scripts\": {{\"test\": {quoted}}}}}");
        let recipe = format!("test:\n\t{b}");
        let checks = learned(&[
            (CI, &workflow), ("package.json", &package), ("Makefile", &recipe), ("justfile", &recipe),
            ("tox.ini", &b), (".gitlab-ci.yml", &b),
        ]);
        prop_assert_eq!(checks.covered_by(&[(&a, &b), (&b, "")]).len(), checks.checks.len());
        for (place, check) in checks.checks.iter().enumerate() {
            prop_assert!(check.command.len() <= 200 && !check.command.contains(['\n', '\u{1b}', '`']), "{}", check.command);
            prop_assert!(checks.bears_on(place, &[&b, &check.source]));
        }
        for line in ["gh pr checks", "gh run view", "gh run list", "gh run view --json a", "glab ci list"] {
            let command = &sakshi_shell::commands(&format!("{line} {a}"), "")[0];
            prop_assert!(sakshi_ci::fetched(command, &b).is_none_or(|it| it.failing.len() <= 5));
        }
    }
}
