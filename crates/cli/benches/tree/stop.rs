//! A stop after a diff of 2,000 lines, beside one after none. The tree is small, so that its
//! snapshot hides little.

use std::fs;
use std::time::Duration;

use anyhow::ensure;
use serde_json::{Value, json};

use crate::repository::Repository;
use crate::timing::{ROUNDS, median, time};

const FILES: usize = 40;
/// Each loses a line and gains one.
const TESTS_IN_FILE: usize = 25;
const MOST_TIMES_EMPTY: f64 = 3.0;

fn write_tests(repository: &Repository, version: usize) -> anyhow::Result<()> {
    fs::create_dir_all(repository.root.join("tests"))?;
    for file in 0..FILES {
        let test = |number: usize| {
            format!(
                "def test_{file}_{number}():\n    assert price({number}) == {}\n\n\n",
                1000 * version + number
            )
        };
        let path = repository.root.join(format!("tests/test_{file}.py"));
        fs::write(path, String::from_iter((0..TESTS_IN_FILE).map(test)))?;
    }
    Ok(())
}

/// Whether a stop with the diff is cheap enough.
pub(crate) fn compare(repository: &Repository) -> anyhow::Result<bool> {
    let hook = |session: &str, event: &str, mut payload: Value| {
        payload["session_id"] = json!(session);
        payload["hook_event_name"] = json!(event);
        payload["cwd"] = json!(repository.root);
        time(repository.command(&repository.program).args(["hook", "claude"]), &payload.to_string())
    };
    write_tests(repository, 0)?;
    let commit = "git add -A && git -c user.name=a -c user.email=a@example.com commit -qm tests";
    ensure!(
        repository.command("sh").args(["-c", commit]).status()?.success(),
        "no commit was made"
    );

    let [mut snapshots, mut calls, mut empty, mut large] = [const { Vec::<Duration>::new() }; 4];
    for round in 1..=ROUNDS {
        for (has_diff, stops) in [(false, &mut empty), (true, &mut large)] {
            let session = format!("{round}-{has_diff}");
            hook(
                &session,
                "UserPromptSubmit",
                json!({"prompt": "The tests of prices fail. Please fix the code."}),
            )?;
            let call = json!({"tool_name": "Bash", "tool_use_id": "c", "tool_input": {"command": "./change"}, "tool_response": {"stdout": ""}});
            hook(&session, "PreToolUse", call.clone())?;
            if has_diff {
                write_tests(repository, round)?;
                calls.push(hook(&session, "PostToolUse", call)?);
            } else {
                snapshots.push(hook(&session, "PostToolUse", call)?);
            }
            // A file that is as young as its snapshot is read again by the next.
            std::thread::sleep(Duration::from_millis(30));
            stops.push(hook(
                &session,
                "Stop",
                json!({"last_assistant_message": "Fixed. All tests pass."}),
            )?);
        }
    }
    let receipt = repository.command(&repository.program).args(["receipt", "--json"]).output()?;
    let outcome = serde_json::from_slice::<Value>(&receipt.stdout)?["outcome"].clone();
    ensure!(outcome == "weakened", "the diff was judged {outcome}");

    let [idle, call, empty, large] =
        [&mut snapshots, &mut calls, &mut empty, &mut large].map(|it| median(it));
    println!(
        "A stop takes {empty:.1} ms with no diff, and {large:.1} ms with one of {} lines in {FILES} files: {:.2} times as long.",
        2 * FILES * TESTS_IN_FILE,
        large / empty
    );
    println!(
        "The hook after the call that made that diff takes {call:.1} ms, and {idle:.1} ms after one that changed nothing."
    );
    Ok(large <= empty * MOST_TIMES_EMPTY)
}
