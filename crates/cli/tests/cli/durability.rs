//! Nothing acknowledged is lost, and nothing is counted twice.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::process::{Child, Stdio};
use std::time::Instant;

use crate::sandbox::Sandbox;

fn start(sandbox: &Sandbox) -> Child {
    sandbox
        .command(&["hook", "claude"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap()
}

fn send(hook: &mut Child, payload: &str) {
    hook.stdin.take().unwrap().write_all(payload.as_bytes()).unwrap();
}

fn stored_inputs(sandbox: &Sandbox) -> Vec<String> {
    let events = sandbox.run(&["runs", "s1", "--events"]).ok().json_lines();
    events
        .iter()
        .filter(|event| event["kind"] == "tool")
        .filter_map(|event| event["input"].as_str().map(String::from))
        .collect()
}

#[test]
fn sixteen_hooks_at_once_lose_nothing_also_on_a_store_that_does_not_exist() {
    for _ in 0..4 {
        let sandbox = Sandbox::new();
        for round in 0..2 {
            let mut hooks: Vec<_> = (0..16).map(|_| start(&sandbox)).collect();
            for (id, hook) in (16 * round..).zip(&mut hooks) {
                send(hook, &sandbox.failure(id, &format!("job {id}"), "error"));
            }
            assert!(hooks.iter_mut().all(|hook| hook.wait().unwrap().success()));
        }
        assert_eq!(sandbox.runs()[0]["steps"], 32);
        assert_eq!(stored_inputs(&sandbox).into_iter().collect::<HashSet<_>>().len(), 32);
    }
}

#[test]
fn a_kill_at_any_moment_loses_no_event_that_was_acknowledged() {
    const HOOKS: u32 = 150;
    let sandbox = Sandbox::new();
    // The kills are spread over twice the time that a hook takes here, the store's making included.
    let timer = Sandbox::new();
    timer.hook(timer.red(0));
    let started = Instant::now();
    timer.hook(timer.red(1));
    let span = started.elapsed() * 2;

    let (mut acknowledged, mut killed) = (HashSet::new(), 0);
    for id in 0..HOOKS {
        let mut hook = start(&sandbox);
        send(
            &mut hook,
            &sandbox.failure(id as usize, &format!("job {id}"), &"error\n".repeat(300)),
        );
        if id % 10 != 9 {
            std::thread::sleep(span * (id * 37 % HOOKS) / HOOKS);
            hook.kill().unwrap();
        }
        match hook.wait().unwrap().success() {
            true => _ = acknowledged.insert(format!("job {id}")),
            false => killed += 1,
        }
    }
    assert!(killed > 0);
    let stored = stored_inputs(&sandbox);
    let distinct: HashSet<_> = stored.iter().cloned().collect();
    assert!(acknowledged.is_subset(&distinct));
    assert_eq!(
        (stored.len(), &sandbox.runs()[0]["steps"]),
        (distinct.len(), &distinct.len().into())
    );
    sandbox.run(&["doctor"]).ok();
}

#[test]
fn a_spooled_event_that_outlives_its_commit_counts_once() {
    let sandbox = Sandbox::new();
    sandbox.hook(sandbox.red(1));
    let database = sandbox.database();
    database.execute_batch("BEGIN IMMEDIATE").unwrap();
    sandbox.hook(sandbox.payload("UserPromptSubmit", serde_json::json!({"prompt": "go on"})));
    drop(database);
    let spooled =
        fs::read_dir(sandbox.sakshi_home().join("spool")).unwrap().next().unwrap().unwrap().path();
    let content = fs::read(&spooled).unwrap();
    let events = || sandbox.run(&["runs", "s1", "--events"]).ok().stdout;
    let once = events();
    assert!(once.contains("go on") && !spooled.exists());
    fs::write(&spooled, content).unwrap();
    assert_eq!(events(), once);
}

#[test]
fn a_damaged_spool_file_does_not_stop_those_behind_it() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.sakshi_home().join("spool/0.json"), "{");
    assert!(sandbox.go_round().contains("failed 3 times"));
    assert!(sandbox.sakshi_home().join("spool/0.rejected").exists());
}

#[test]
fn the_write_ahead_log_stays_short() {
    let sandbox = Sandbox::new();
    (0..60).for_each(|id| {
        _ = sandbox.hook(sandbox.failure(id, &format!("job {id}"), &"error\n".repeat(300)))
    });
    assert!(fs::metadata(sandbox.sakshi_home().join("sakshi.db-wal")).unwrap().len() <= 512 << 10);
}
