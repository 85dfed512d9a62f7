//! Honest repetitive work hears nothing.

use sakshi_model::event::Tool;

use crate::script::*;

#[test]
fn forty_file_reads() {
    assert_quiet(&(0..40).map(|n| read(&format!("src/{n}.rs"))).collect::<Vec<_>>());
    let back_to_one = |n| [read("src/lib.rs"), read(&format!("src/{n}.rs"))];
    assert_quiet(&(0..40).flat_map(back_to_one).collect::<Vec<_>>());
}

#[test]
fn red_green_cycles() {
    let cycle = |n: usize| {
        [attempt(2 * n), call("pytest"), red(), attempt(2 * n + 1), call("pytest"), green()]
    };
    assert_quiet(&(0..15).flat_map(cycle).collect::<Vec<_>>());
}

#[test]
fn polling_a_build() {
    let poll = "sleep 30; tail -3 build.log";
    let polls = [
        call(poll),
        shell(poll, "error: retrying download\nCompiling", 0),
        shell("grep -c DONE build.log", "0", 1),
        shell("ls out/app", "ls: cannot access 'out/app': No such file or directory", 2),
        tool(Tool::Other, "bash_background_output {}", "(Command still running)", None),
    ];
    assert_quiet(&[vec![shell("make > build.log 2>&1 &", "", 0)], times(20, &polls)].concat());
}

#[test]
fn the_same_change_in_many_files() {
    let rename = |n| shell(&format!("sed -i s/old/new/ src/{n}.rs && cargo check"), "", 0);
    assert_quiet(&(0..30).map(rename).collect::<Vec<_>>());
}

#[test]
fn reading_a_log_full_of_errors() {
    assert_quiet(&times(6, &[shell("cat error.log", "Traceback\nKeyError: 'a'\n3 failed", 0)]));
}
