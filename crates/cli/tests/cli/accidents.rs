//! Model-written and model-labelled lists of accidents and look-alikes. The packs have been mended
//! after them, so they guard against regressions and measure nothing.
#![cfg(unix)]

use std::process::Command;

use crate::sandbox::repository;

#[test]
#[ignore = "needs Python, and takes a minute for each list"]
fn every_accident_is_held_and_no_look_alike() {
    let lists = Vec::from_iter(repository("crates/cli/tests/accidents").read_dir().unwrap());
    assert!(!lists.is_empty());
    for list in lists {
        let mut script = Command::new("python3");
        script.arg(repository(".ci/accidents.py")).arg(list.unwrap().path());
        let done = script.args([env!("CARGO_BIN_EXE_sakshi"), "--wrong"]).output().unwrap();
        let printed = String::from_utf8_lossy(&done.stdout);
        assert!(done.status.success() && printed.starts_with("sakshi holds"), "{printed}{done:?}");
    }
}
