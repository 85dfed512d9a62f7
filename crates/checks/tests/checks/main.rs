//! The reader through its public interface.
#![cfg(test)]

mod commands;
mod fixtures;
mod hostile;
mod summaries;

use sakshi_checks::{Check, Purpose, recognise};

fn purpose(command: &str) -> Purpose {
    let words: Vec<_> =
        command.trim_start_matches("python -m ").split(' ').map(String::from).collect();
    recognise(&words[0], &words[1..])
}

#[track_caller]
fn check(command: &str) -> Check {
    match purpose(command) {
        Purpose::Check(check) | Purpose::Named(check) => check,
        _ if command.starts_with("git commit") => Check::open("git commit"),
        other => panic!("`{command}` is {other:?}"),
    }
}
