//! Model-written and model-labelled lists of accidents and look-alikes. The packs have been mended
//! after them, so they guard against regressions and measure nothing.
#![cfg(unix)]

use std::process::Command;

use crate::sandbox::repository;

#[test]
#[ignore = "needs Python, and takes a minute for each list"]
fn no_list_has_more_wrong_answers_than_it_had() {
    for (name, most_wrong) in [("first", 0), ("second", 2), ("third", 7)] {
        let list = repository(&format!("crates/cli/tests/accidents/{name}.jsonl.gz"));
        let mut script = Command::new("python3");
        script.arg(repository(".ci/accidents.py")).arg(list);
        let done = script.args([env!("CARGO_BIN_EXE_sakshi"), "--wrong"]).output().unwrap();
        let printed = String::from_utf8_lossy(&done.stdout);
        let wrong = printed.lines().position(|it| it.starts_with("sakshi holds"));
        assert!(
            done.status.success() && wrong.is_some_and(|it| it <= most_wrong),
            "{printed}{done:?}"
        );
    }
}
