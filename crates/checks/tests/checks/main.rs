//! The reader through its public interface.
#![cfg(test)]

mod commands;
mod fixtures;
mod hostile;

use sakshi_checks::{Check, Purpose, recognise};

fn purpose(command: &str) -> Purpose {
    let words: Vec<_> =
        command.trim_start_matches("python -m ").split(' ').map(String::from).collect();
    recognise(&words[0], &words[1..])
}

#[track_caller]
fn check(command: &str) -> Check {
    match purpose(command) {
        Purpose::Check(check) => check,
        other => panic!("`{command}` is {other:?}"),
    }
}
