//! `sakshi report` on a store of a million events, beside one pass of SQLite over their verdicts.

use std::fs;
use std::process::Command;
use std::time::Instant;

use anyhow::ensure;
use serde_json::{Value, json};

const RUNS: u64 = 10;
const STEPS: u64 = 100;
const COPIES: u64 = 1000;

/// Each run goes round a loop once, and gets out of it six steps later.
fn event(run: u64, step: u64) -> String {
    let (input, output, code) = match step {
        40..43 => ("make test".to_owned(), "error: no x".to_owned(), 2),
        47 => ("sed -i s/y/x/ x.c".to_owned(), String::new(), 0),
        48 => ("make test".to_owned(), "3 passed in 0.1s".to_owned(), 0),
        _ => (format!("cat {step}.c"), "int x;\n".repeat(60), 0),
    };
    let name = format!("r{run}");
    let event = json!({"kind": "tool", "tool": "shell", "input": input, "output": output,
        "exit_code": code, "run": name, "project": name});
    format!("{event}\n")
}

fn main() -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    let sakshi = |args: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sakshi"));
        command.args(args).current_dir(scratch.path()).env_clear();
        let ran =
            command.env("HOME", scratch.path()).env("SAKSHI_HOME", scratch.path()).output()?;
        ensure!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
        Ok(ran.stdout)
    };
    let events = (0..STEPS).flat_map(|step| (0..RUNS).map(move |run| event(run, step)));
    fs::write(scratch.path().join("events.jsonl"), events.collect::<String>())?;
    sakshi(&["observe", "events.jsonl"])?;

    let store = rusqlite::Connection::open(scratch.path().join("sakshi.db"))?;
    store.execute_batch(&format!(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
        CREATE TEMP TABLE copies AS
            WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n + 1 < {COPIES}) SELECT n FROM c;
        INSERT INTO runs (id, session, agent, project, tree, started, updated, steps, messages, state)
            SELECT id + n * {RUNS}, session || '-' || n, agent, project, tree, started, updated, steps, messages, state
            FROM copies CROSS JOIN runs;
        INSERT INTO events (run, stored, step, notice, verdict, event)
            SELECT run + n * {RUNS}, stored, step, notice, verdict, event FROM copies CROSS JOIN events;
        PRAGMA journal_mode = WAL;"
    ))?;

    let started = Instant::now();
    let scan = "SELECT count(*) FROM events WHERE verdict ->> 'message' IS NOT NULL";
    let messages: i64 = store.query_row(scan, [], |row| row.get(0))?;
    let pass = started.elapsed().as_secs_f64();

    let started = Instant::now();
    let report = sakshi(&["report", "--json"])?;
    let ours = started.elapsed().as_secs_f64();
    let report: Value = serde_json::from_slice(&report)?;
    ensure!(report["steps"] == RUNS * STEPS * COPIES, "the report missed steps");
    ensure!(report["kinds"]["loop"]["recovered"] == messages, "the report missed messages");
    println!("{} events, {messages} messages", report["steps"]);
    println!(
        "report {ours:.2} s, one pass over the verdicts {pass:.2} s, ratio {:.2}",
        ours / pass
    );
    Ok(())
}
